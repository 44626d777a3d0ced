import gzip
import json
import os

import pandas as pd
import pytest

from tests.io.samples import Plain, file, load
from tests.support import corpus, fails, run

RECORDS = [
    {"id": "a", "title": "One", "body": 'say "café",\nthen go', "label": "01"},
    {"id": "b", "title": "Two", "body": None, "label": None},
]


@pytest.mark.parametrize(
    ("path", "save"),
    [
        ("in.csv.bz2", lambda frame, path: frame.to_csv(path, index=False)),
        ("in.tsv.xz", lambda frame, path: frame.to_csv(path, sep="\t", index=False)),
        ("in.parquet", lambda frame, path: frame.to_parquet(path, row_group_size=1)),
        ("in.xlsx", lambda frame, path: frame.to_excel(path, index=False)),
        ("in.json", lambda frame, path: frame.to_json(path, orient="records", indent=2)),
        ("in.jsonl.gz", lambda frame, path: frame.to_json(path, orient="records", lines=True)),
    ],
)
def test_corpora_from_pandas_with_joined_text(path, save):
    save(pd.DataFrame(RECORDS), path)
    expected = Plain(["a", "b"], [["01"], []], ['One\n\nsay "café",\nthen go', "Two\n\n"])
    assert load(path, text=["title", "body"]) == expected


@pytest.mark.parametrize("path", ["in.csv", "in.parquet", "in.jsonl"])
def test_a_list_of_labels_is_multi_label(path):
    frame = pd.DataFrame({"text": list("xyz"), "labels": [["a", " b", "a"], [], ["it's"]]})
    frame.to_csv("in.csv", index=False)
    frame.to_parquet("in.parquet")
    frame.to_json("in.jsonl", orient="records", lines=True)
    assert load(path).labels == [["a", "b"], [], ["it's"]]


@pytest.mark.parametrize("size", [1, 1 << 20])
@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (["1", '"a"', "true", "null"], [["1"], ["a"], ["true"], []]),
        (['"2020-01-02"', '"2020-01-03T04:05"'], [["2020-01-02"], ["2020-01-03T04:05"]]),
        (['["2020-01-02"]', '"b"', "[1, 2]"], [["2020-01-02"], ["b"], ["1", "2"]]),
        (["12345678901234567890123", "1.0", "NaN"], [["12345678901234567890123"], ["1"], []]),
        (['"a\\ud83d"', '"b\\ude00"', '"\\ud83d\\ude00"'], [["a?"], ["b?"], ["😀"]]),
    ],
)
def test_json_labels_stay_as_written(written, expected, size, block_size):
    block_size(size)
    lines = "".join(f'{{"text": "x", "label": {label}}}\n' for label in written)
    assert load(file("in.jsonl", lines)).labels == expected


def test_json_fields_may_nest_vary_and_come_late(block_size):
    block_size(1)
    records = [{"doc": {"body": "x"}}] * 60 + [{"Label": "a", "doc": {"body": "y"}}, {}]
    found = load(file("in.json", json.dumps(records)), text=["doc.body"])
    assert (found.rows[-3:], found.labels[-3:]) == (["x", "y", ""], [[], ["a"], []])


def test_a_json_array_of_strings():
    assert load(file("in.json", '["a]", "b"]')).rows == ["a]", "b"]


@pytest.mark.parametrize(
    ("path", "content", "message"),
    [
        ("in.jsonl", '{"text": "a"}\n\n{"text": "b\n', "in.jsonl, line 3: not valid JSON"),
        ("in.jsonl", '{"text": "a"}\n5\n', "line 2: not valid JSON: a record must be an object"),
        ("in.jsonl", '{"text": "a"}\nnull\n', "line 2: not valid JSON: a record must be an object"),
        ("in.json", '[{"text": "a"},\n{"text": "b"}', "the JSON array is cut off"),
        ("in.json", '{"data": [{"text": "a"}]}', "one JSON object, not a list of records"),
        ("in.json", '{"text": {"0": "a"}}', "orient='records'"),
        ("in.jsonl.gz", gzip.compress(b'{"text": "a"}\n', mtime=0)[:-5], "gzip data is cut off"),
        ("in.dat", "some words\n", "cannot tell its format"),
    ],
)
def test_errors_name_the_place_and_cause(path, content, message):
    assert message in fails("info", file(path, content))


@pytest.mark.parametrize("compression", ["gz", "bz2", "xz", "zst"])
def test_compressed_files_may_be_concatenated_but_not_cut(compression):
    run("convert", corpus(["one", "two"]), "-o", path := f"in.jsonl.{compression}")
    with open(path, "rb") as whole:
        data = whole.read()
    assert load(file(path, data * 2)).rows == ["one", "two"] * 2
    assert "cut off or damaged" in fails("info", file(path, data[:-3]))


def test_lines_are_documents():
    source = file("in.txt", '\ufeff"one", too\r\n\n two\rthree')
    expected = Plain(
        ["in.txt:1", "in.txt:3", "in.txt:4"], [[]] * 3, ['"one", too', " two", "three"]
    )
    assert load(source) == expected


def test_a_folder_has_a_subfolder_for_each_class():
    file("top/b/deep/2.txt.gz", gzip.compress(b"packed"))
    file("top/a/1.txt", "\ufefftwo\nlines")
    file("top/a/.DS_Store", b"\xff")
    file("top/loose", "")
    os.symlink("..", "top/a/loop")
    ids = ["a/1.txt", "b/deep/2.txt.gz", "loose"]
    assert load("top") == Plain(ids, [["a"], ["b"], []], ["two\nlines", "packed", ""])


def test_a_folder_names_the_file_that_is_not_utf8():
    file("top/a/1", b"fine\ncaf\xe9")
    assert "top/a/1, line 2: byte 0xe9" in fails("info", "top")
    assert load("top", encoding="latin-1").rows == ["fine\ncafé"]


def test_several_corpora_in_different_formats():
    file("top/c/1", "three")
    paths = corpus(["one"], ["a"], "x.jsonl"), file("y.csv", "Class,Text\nb,two\n"), "top"
    ids = ["x.jsonl:1", "y.csv:1", "c/1"]
    assert load(*paths) == Plain(ids, [["a"], ["b"], ["c"]], ["one", "two", "three"])


def test_files_of_one_name_give_distinct_ids():
    assert load(file("a/x.txt", "one"), file("b/x.txt", "two")).ids == ["a/x.txt:1", "b/x.txt:1"]
