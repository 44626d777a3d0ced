"""Test `apply` in every format."""

import math

import pandas as pd
import pytest

from tests.io.samples import file, load
from tests.support import corpus, fails, run, table

ENDINGS = ["tfss", "csv", "tsv", "arff", "parquet", "mtx", "npz", "svm"]


@pytest.fixture
def fitted():
    source = table(noise=[1, 1, 1, 1], x=[1, 2, 8, 9], c=list("uuvv"), outcome=list("ppqq"))
    run("select", source, "--top", 2, "-o", "fitted.tfss")
    return "fitted.tfss"


def applied(fitted, path):
    said = run("apply", fitted, path, "-o", "out.tfss").err
    found = load("out.tfss")
    return [dict(zip(found.names, row, strict=True)) for row in found.rows], said


@pytest.mark.parametrize("ending", [*ENDINGS, "xlsx", "jsonl"])
def test_columns_match_by_name_and_unseen_values_are_reported(fitted, ending):
    frame = pd.DataFrame({"C": ["v", "new"], "extra": [0, 1], "X": [3, None], "noise": [1, 2]})
    frame.to_excel("new.xlsx", index=False)
    frame.to_json("new.jsonl", orient="records", lines=True)
    if ending in ENDINGS:
        run("convert", "new.jsonl", "--no-label", "-o", f"new.{ending}")
    rows, said = applied(fitted, f"new.{ending}")
    assert rows == [{"x": 3, "c": "v"}, {"x": None, "c": None}]
    assert "1 unseen value, taken as missing: 'new'" in said
    assert "left out unseen columns: 'extra'" in said


@pytest.mark.parametrize("ending", ENDINGS)
def test_the_training_data_gives_the_same_matrix(fitted, ending):
    run("convert", "table.csv", "-o", f"again.{ending}")
    run("apply", fitted, f"again.{ending}", "-o", "out.tfss")
    assert load("out.tfss") == load(fitted)


@pytest.mark.parametrize(
    ("path", "content"),
    [("e.csv", ""), ("e.csv", "noise,x,c\n"), ("e.jsonl", ""), ("e.json", "[]"), ("e.tsv", "\n")],
)
def test_no_rows_are_valid_input(fitted, path, content):
    assert applied(fitted, file(path, content))[0] == []


@pytest.mark.parametrize("ending", ENDINGS)
def test_no_rows_are_valid_output_and_read_back(fitted, ending):
    run("convert", "table.csv", "-o", "whole.tfss")
    run("apply", "whole.tfss", file("e.csv", ""), "-o", f"empty.{ending}")
    assert applied(fitted, f"empty.{ending}")[0] == []


@pytest.mark.parametrize("path", ["e.txt", "e.csv", "e.jsonl"])
def test_no_text_is_valid_input(path):
    run("tfidf", corpus(["ant", "bee"]), "-o", "fitted.tfss")
    assert applied("fitted.tfss", file(path, ""))[0] == []


def test_new_data_gets_the_fitted_types():
    run("convert", table(c=["1", "x", "x"], n=[1, 2, 3], label=list("pqq")), "-o", "fitted.tfss")
    assert applied("fitted.tfss", table(c=[1], n=[5]))[0] == [{"c": "1", "n": 5}]
    assert "line 2: 'x' in column 'n'" in fails("apply", "fitted.tfss", table(c=[1], n=["x"]))
    assert "lacks the columns 'n'" in fails("apply", "fitted.tfss", table(c=[1]))


def test_new_text_gets_the_fitted_columns_and_idf():
    source = table(body=["ant bee", "ant", "ant"], kind=list("pqq"))
    run("tfidf", source, "--text", "body", "--label", "kind", "--no-normalize", "-o", "fitted.tfss")
    expected = {"ant": 0, "bee": pytest.approx(math.log(3))}
    assert applied("fitted.tfss", table(Body=["bee cow"]))[0] == [expected]
    assert applied("fitted.tfss", table(kind=["p", "q"], body=["ant", "bee cow"]))[0][1] == expected
    assert load("out.tfss").labels == [["p"], ["q"]]


@pytest.mark.parametrize("first", [0, 1])
def test_svmlight_gets_the_fitted_width(first):
    run("convert", file("train.svm", f"1 {first}:1 3:1\n"), "-o", "fitted.tfss")
    zeros = {str(number): 0 for number in range(first, 4)}
    assert applied("fitted.tfss", file("narrow.svm", "1 2:5\n"))[0] == [zeros | {"2": 5}]
    rows, said = applied("fitted.tfss", file("wide.svm", "1 2:5 4:6\n"))
    assert rows == [zeros | {"2": 5}]
    assert "unseen columns: '4'" in said
