import operator

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.io.samples import file, load
from tests.support import fails, run, table

FRAME = pd.DataFrame(
    {
        "text": list("abcd"),
        "repo": ["React", "vue", None, "react"],
        "stars": [10, 2.5, None, 1],
        "at": ["2024-01-31T23:00:00Z", "2024-02-01", None, "2023-05-05 10:00"],
        "labels": [["bug", "ui"], ["ui"], [], ["idea"]],
    }
)
SIGNS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}


@pytest.mark.parametrize("path", ["in.csv", "in.jsonl", "in.parquet"])
@pytest.mark.parametrize(
    ("conditions", "texts"),
    [
        (["repo=react"], "ad"),
        (["Repo = vue, react"], "abd"),
        (["repo!=vue"], "acd"),
        (["repo="], "c"),
        (["stars=1"], "d"),
        (["stars>=2.5", "repo!=vue"], "a"),
        (["at<=2024-01-31"], "ad"),
        (["at>2024-01-31T12:00"], "ab"),
        (["label=ui"], "ab"),
        (["labels!=ui,"], "d"),
    ],
)
def test_conditions(path, conditions, texts):
    FRAME.to_csv("in.csv", index=False)
    FRAME.to_json("in.jsonl", orient="records", lines=True)
    FRAME.to_parquet("in.parquet")
    found = load(path, where=conditions)
    assert found.rows == list(texts)
    assert found.ids == [f"{path}:{'abcd'.index(text) + 1}" for text in texts]


@pytest.mark.parametrize("ending", ["csv", "arff", "tfss", "mtx"])
@given(numbers=st.lists(st.integers(-3, 3), min_size=1), sign=st.sampled_from(list(SIGNS)))
def test_any_table_is_filtered_as_a_loop_would(ending, numbers, sign):
    source = table(x=numbers, c=(["u", "u", "v"] * len(numbers))[: len(numbers)])
    run("convert", source, "--no-label", "-o", path := f"out.{ending}")
    expected = [[x, "u"] for at, x in enumerate(numbers) if SIGNS[sign](x, 1) and at % 3 < 2]
    assert load(path, where=[f"x{sign}1", "c=u"]).rows == expected


def test_rows_that_are_left_out_have_no_say_in_types_or_ids():
    rows = range(1, 201)
    x = ["broken" if row % 2 else row % 7 for row in rows]
    path = table(n=rows, x=x, y=rows, z=rows, label=["ba"[row % 2] for row in rows])
    found = load(path, where=["label=b"])
    assert (found.ids[:2], found.rows[0]) == (["2", "4"], [2, 2, 2])


def test_mistakes_name_their_cause():
    FRAME.to_csv("in.csv", index=False)
    assert "no column 'x' for --where" in fails("info", "in.csv", "--where", "x=1")
    assert "line 2: 'React' in column 'repo' is not a number" in fails(
        "info", "in.csv", "--where", "repo<1"
    )
    assert "is not a date" in fails("info", "in.csv", "--where", "repo<2024-01-01")
    assert "write COLUMN=a,b" in fails("info", "in.csv", "--where", "repo", status=2)
    assert "neither a number nor a date" in fails("info", "in.csv", "--where", "at<May", status=2)
    said = run("reduce", "in.csv", "--where", "repo=svelte", status=1).err
    assert "keeps 0 of 4 rows; 'repo' has values such as 'React', 'vue'" in said
    assert "--decimal" in fails("info", file("in.csv", "text\tn\na\t1,234\n"), "--where", "n>5")


def test_it_is_no_part_of_the_recipe():
    run("convert", table(x=[1, 2], label="ab"), "--where", "x>1", "-o", "fitted.tfss")
    assert run("apply", "fitted.tfss", "table.csv", "--to", "tsv").column("x") == ["1", "2"]


@pytest.mark.parametrize(
    ("cells", "condition", "kept"),
    [
        (["0.50", "5e-1", "5"], "x=0.5", [0, 1]),
        (["1", "NA", ""], "x=", [1, 2]),
        (["EU", "NA", ""], "x=", [2]),
        (["01", "1", "1.0"], "x=1", [1, 2]),
        (["2.1", "2.1.0", "2.10"], "x=2.1", [0]),
        (["1.500", "2,5", "3"], "x>100", [0]),
        (["1,500", "3"], "x<2", [0]),
    ],
)
def test_numbers_are_read_as_in_a_table(cells, condition, kept):
    path = file("in.csv", "text;x\n" + "".join(f"row {at};{x}\n" for at, x in enumerate(cells)))
    assert load(path, where=[condition], no_label=True).rows == [f"row {at}" for at in kept]


def test_rows_that_are_left_out_still_show_the_decimal_mark():
    assert load(file("in.csv", "x;label\n1.500;a\n2,5;b\n"), where=["label=a"]).rows == [[1500]]
