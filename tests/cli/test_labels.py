"""Labels and ids as other programs write them."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_diabetes, load_wine

from tests.support import corpus, fails, run, table


@pytest.mark.parametrize("command", ["rank", "lda", "discretize", "twosample", "evaluate"])
def test_a_whole_numbered_quantity_is_cut_unless_it_is_split(command):
    load_diabetes(as_frame=True).frame.to_csv("diabetes.csv", index=False)
    assert "the label is a quantity, so it is cut into 5 ranges" in run(command, "diabetes.csv").err
    assert run(command, "diabetes.csv", "--best", "high").data


def test_classes_that_pass_as_a_whole_pass_in_every_fold():
    y = np.arange(90) % 30
    rows = run("evaluate", table(a=y + 0.5, b=y % 7, label=y), "--top", 1, "--folds", 3).rows
    assert float(rows[-1]["accuracy"]) == 1


def test_a_first_column_of_row_numbers_is_no_feature():
    wine = load_wine(as_frame=True).frame
    wine.to_csv("plain.csv", index=False)
    wine.rename_axis("sample").to_csv("numbered.csv")
    result = run("rank", "numbered.csv")
    assert result.scores == run("rank", "plain.csv").scores
    assert "set aside as an id" in result.err
    assert "sample" in run("rank", "numbered.csv", "--numeric", "sample").scores


def test_test_labels_that_training_lacks():
    x = np.arange(12) * 1.5
    table(x=x, label=[0, 1] * 6)
    table("floats.csv", x=x, label=[0.0, 1.0] * 6)
    table("more.csv", x=x, label=[0, 1, 2] * 4)
    assert "'0.0', '1.0'" in fails("evaluate", "table.csv", "--test", "floats.csv", "--target", 1)
    assert "has the labels '2'" in run("evaluate", "table.csv", "--test", "more.csv").err
    said = run("rank", "table.csv", "floats.csv").err
    assert "look alike" in said


def test_a_list_as_numpy_prints_it():
    texts, labels = ["red fox", "red hen", "blue jay"], [["a", "it's"], ["a"], ["b", "c d"]]
    pd.DataFrame({"text": texts, "label": list(map(np.array, labels))}).to_csv("printed.csv")
    assert run("reduce", "printed.csv").out == run("reduce", corpus(texts, labels)).out


def test_labels_with_commas_and_scores_of_nothing_get_a_notice():
    said = run(
        "rank", table(a=[5] * 60, b=[6] * 60, label=[f"t{n % 30}, u" for n in range(60)])
    ).err
    assert "30 labels such as 't0, u'" in said
    assert "every column scores 0" in said
