"""Read files as other programs write them."""

import json

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from openpyxl import Workbook

from tests.io.samples import Plain, file, load
from tests.support import fails, run

FRAME = pd.DataFrame({"pulse": [81.5, 79, 85], "ward": [5, 105, 5], "label": list("ppq")})
ARFF = "@relation r\n@attribute a {}\n@attribute b real\n@attribute class {{x,y}}\n@data\n"
ISSUES = [
    {"title": "Crash", "labels": [{"name": "bug", "color": "f00"}], "comments": []},
    {"title": "Slow", "labels": [], "comments": [{"body": "Me too"}, {"body": "Same"}]},
    {"title": "Theme", "labels": [{"name": "idea"}, {"name": "ui"}], "comments": []},
]


def from_hugging_face(features, **columns):
    described = {"huggingface": json.dumps({"info": {"features": features}})}
    pq.write_table(pa.table(columns).replace_schema_metadata(described), "in.parquet")
    return "in.parquet"


def classes(*names):
    return {"names": names, "_type": "ClassLabel"}


def test_hugging_face_names_its_classes():
    features = {
        "label": classes("neg", "pos"),
        "tags": {"feature": classes("a", "b", "c"), "_type": "List"},
        "about": {"kind": classes("u", "v")},
    }
    about = [{"kind": 1}, {"kind": 0}, None]
    path = from_hugging_face(
        features, text=list("xyz"), label=[1, 0, -1], tags=[[0, 2], [], [1]], about=about
    )
    assert load(path).labels == [["pos"], ["neg"], []]
    assert load(path, label="tags").labels == [["a", "c"], [], ["b"]]
    assert load(path, label="about.kind").labels == [["v"], ["u"], []]
    assert load(path, numeric=["label"]).labels == [["1"], ["0"], ["-1"]]


def test_a_class_that_hugging_face_does_not_name():
    path = from_hugging_face({"label": classes("neg")}, text=["x"], label=[1])
    assert "holds 1, but the metadata names 1 classes" in fails("info", path)


@pytest.mark.parametrize(
    ("index", "ids"),
    [
        (pd.Index([1000, 1007, 1014], name="patient"), ["1000", "1007", "1014"]),
        (pd.Index([7, 3, 4]), ["7", "3", "4"]),
        (pd.RangeIndex(1200, 1206, 2), ["1200", "1202", "1204"]),
        (pd.RangeIndex(3, name="n"), ["0", "1", "2"]),
        (pd.RangeIndex(3), ["in.parquet:1", "in.parquet:2", "in.parquet:3"]),
        (pd.MultiIndex.from_arrays([[1, 1, 2], list("aba")]), ["1, a", "1, b", "2, a"]),
    ],
)
def test_a_pandas_index_is_the_id_and_a_category_is_nominal(index, ids):
    FRAME.astype({"ward": "category"}).set_index(index).to_parquet("in.parquet", row_group_size=2)
    rows = [[81.5, "5"], [79, "105"], [85, "5"]]
    assert load("in.parquet") == Plain(ids, [["p"], ["p"], ["q"]], rows, ["pulse", "ward"])


def test_an_option_beats_the_index():
    FRAME.astype({"ward": "category"}).set_index("pulse").to_parquet("in.parquet")
    assert load("in.parquet", numeric=["pulse", "ward"]).rows[0] == [5, 81.5]
    FRAME.set_index("label").to_parquet("in.parquet")
    assert load("in.parquet").labels == [["p"], ["p"], ["q"]]


def test_indexes_that_pandas_left_in_a_csv_file_are_no_features():
    FRAME.to_csv("again.csv")
    for _ in range(2):
        pd.read_csv("again.csv").to_csv("again.csv")
    FRAME.reset_index().reset_index().to_csv("reset.csv", index=False)
    FRAME.set_index([[1, 1, 2], [1, 2, 1]]).to_csv("levels.csv")
    for path in "again.csv", "reset.csv", "levels.csv":
        assert load(path).names == ["pulse", "ward"]


@pytest.mark.parametrize("path", ["in.json", "in.parquet", "python.json"])
@pytest.mark.parametrize("label", [None, "labels", "labels.name"])
def test_labels_that_are_objects(path, label):
    file("in.json", json.dumps(ISSUES))
    file("python.json", json.dumps([ISSUES[0] | {"n": "1"}, ISSUES[1] | {"n": 1}, ISSUES[2]]))
    pq.write_table(pa.Table.from_pylist(ISSUES), "in.parquet")
    found = load(path, text=["title", "comments.body"], label=label)
    assert found.labels == [["bug"], [], ["idea", "ui"]]
    assert found.rows == ["Crash\n\n", "Slow\n\nMe too\n\nSame", "Theme\n\n"]


def test_label_objects_may_come_late_or_alone(block_size):
    assert load(file("one.json", json.dumps(ISSUES[:1])), text=["title"]).labels == [["bug"]]
    block_size(1)
    late = file("late.json", json.dumps(ISSUES[1:]))
    assert load(late, text=["title"]).labels == [[], ["idea", "ui"]]


def test_the_other_fields_of_a_label_are_no_features():
    records = [{"size": n, "labels": issue["labels"]} for n, issue in enumerate(ISSUES)]
    assert load(file("in.json", json.dumps(records))).names == ["size"]


@pytest.mark.parametrize("orient", ["table", "split", "columns"])
def test_one_object_is_not_one_row(orient):
    assert "orient='records'" in fails("info", file("in.json", FRAME.to_json(orient=orient)))


def test_parquet_structs_are_named_as_in_json():
    docs = [{"text": "one", "at": {"page": 1}}, None]
    pq.write_table(pa.table({"doc": docs, "label": ["a", "b"]}), "in.parquet")
    assert load("in.parquet", text=["doc.text"]).rows == ["one", ""]
    assert load("in.parquet", ignore=["doc.text"]).rows == [[1], [None]]


def test_a_merged_cell_holds_for_all_its_rows():
    book = Workbook()
    rows = [["car", "a"], [None, "b"], ["boat", "c"], [], [None, "d"]]
    for row in [], ["Faults"], ["label", "text"], *rows:
        book.active.append([None, *row])
    for cells in "B2:C2", "B4:B5", "B6:B7", "C6:C7", "F20:F30":
        book.active.merge_cells(cells)
    book.save("in.xlsx")
    found = load("in.xlsx")
    assert (found.rows, found.labels) == (list("abcd"), [["car"], ["car"], ["boat"], []])


@pytest.mark.parametrize("path", ["in.csv", "in.tsv", "in.xlsx"])
def test_qualtrics_has_further_header_rows(path):
    rows = [
        ["Start Date", "Would you come again?", "Why?"],
        *[[json.dumps({"ImportId": name}) for name in ("startDate", "QID1", "QID2_TEXT")]]
        * (path != "in.xlsx"),
        ["2026-03-01", "No", "slow service"],
        ["2026-03-02", "Yes", "good value"],
    ]
    frame = pd.DataFrame(rows, columns=["StartDate", "Q1", "Q2"])
    frame.to_csv("in.csv", index=False)
    frame.to_csv("in.tsv", index=False, sep="\t")
    frame.to_excel("in.xlsx", index=False)
    found = load(path, text=["Q2"], label="Q1")
    assert (found.rows, found.labels) == (["slow service", "good value"], [["No"], ["Yes"]])


def test_jira_repeats_a_column_for_each_value():
    header = "Summary,Labels,Labels,Comment,Comment\n"
    path = file("in.csv", header + "Login,auth,api,Seen,Expired\nExport,,ui,,Soon\n")
    found = load(path, text=["Summary,Comment"])
    assert found.rows == ["Login\n\nSeen\n\nExpired", "Export\n\nSoon"]
    assert found.labels == [["auth", "api"], ["ui"]]
    found = load(path, text=["4"], label="2")
    assert (found.rows, found.labels) == (["Seen", ""], [["auth"], []])
    assert load(path, ignore=["Comment"]).names == ["Summary"]
    assert load(path, text=["Summary"], where=["Comment=soon"]).rows == ["Export"]

    run("tokenize", path, "--text", "Summary,Comment", "-o", "fitted.tfss")
    new = file("new.csv", "Comment,Summary,Comment,Comment\nant,bee,cow,dog\n")
    header = list(run("apply", "fitted.tfss", new, "--to", "tsv").rows[0])
    assert header[1:-1] == ["ant", "bee", "cow", "dog"]


@pytest.mark.parametrize("path", ["in.txt", "cooking.train"])
def test_fasttext(path):
    lines = (
        "__label__a __label__b-c Why so\r\nplain x__label__y\n\nlast\t__label__a one\n__label__d"
    )
    found = load(file(path, lines))
    assert found.labels == [["a", "b-c"], [], ["a"], ["d"]]
    assert found.rows == ["Why so", "plain x__label__y", "last one", ""]
    assert load(path, format="lines").labels == [[]] * 4
    assert load(file("in.dat", "one\ntwo __label__a\n"), format="fasttext").labels == [[], ["a"]]


@pytest.mark.parametrize("size", [20, 1 << 20])
def test_spark_puts_a_backslash_before_a_quote(size, block_size):
    block_size(size)
    lines = ["text,label", r"a \ b,p", r'"say \"hi\", c:\\dir\\",q', '"two', r'\"lines\"",p']
    expected = ["a \\ b", 'say "hi", c:\\dir\\', 'two\n"lines"']
    assert load(file("in.csv", "\n".join(lines))).rows == expected
    assert load(file("in.csv", 'text,label\n"c:\\",p\n')).rows == ["c:\\"]


def test_excel_declares_its_delimiter():
    path = file("in.csv", "sep=:\r\na,b:p\r\nc,d:q\r\n")
    assert load(path, header=False, text=["1"]).rows == ["a,b", "c,d"]


@pytest.mark.parametrize(
    ("written", "text"),
    [(r"caf\351", "café"), (r"\101\60\1234\777", "A0S4?7"), (r"\a\b\f\v\z\\351", "\a\b\f\vz\\351")],
)
def test_arff_escapes_are_wekas(written, text):
    assert load(file("in.arff", ARFF.format("string") + f"'{written}',1,x\n")).rows == [text]


def test_in_arff_several_commas_are_one_where_that_fits():
    path = file("in.arff", ARFF.format("real") + "1,,2,x\n,3,,?,y,,\n5,,y\n")
    assert load(path).rows == [[1, 2], [3, None], [5, None]]
    assert "more values" in fails("info", file("in.arff", ARFF.format("real") + "1,,,,x\n"))
