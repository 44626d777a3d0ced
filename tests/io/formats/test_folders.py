"""Read folders of documents, and folders that hold the parts of a table."""

import pandas as pd
import polars as pl
import pytest

from tests.io.samples import Plain, file, load
from tests.support import fails, run

FRAME = pd.DataFrame({"x": [1, 2, 3], "year": [2024, 2025, 2025], "label": ["a/b", "a/b", "c"]})


def documents(*paths):
    for path in paths:
        file(f"top/{path}", "engine stalls" if "car" in path.lower() else "sail tears")
    return "top"


@pytest.mark.parametrize(
    ("train", "test"),
    [("train", "test"), ("news-bydate-train", "news-bydate-test"), ("Training", "Test_set")],
)
def test_the_classes_lie_inside_the_splits(train, test):
    top = documents(
        f"{train}/car/1", f"{train}/boat/1", f"{test}/car/2", f"{test}/Boat/2", f"{train}/boat/3"
    )
    found = load(top)
    assert sorted(found.labels) == [["boat"]] * 3 + [["car"]] * 2
    assert load(top, where=["split=test"]).ids == [f"{test}/Boat/2", f"{test}/car/2"]
    assert run("evaluate", top, "--split", "split", "--top", 2).column("accuracy") == ["0.5", "1"]
    assert sorted(load(top, label="split").labels) == [["test"]] * 2 + [["train"]] * 3


def test_files_beside_the_classes_have_no_label():
    top = documents("README", "test/1", "train/car/1", "unsup/2")
    assert load(top).labels == [[], [], ["car"], []]


@pytest.mark.parametrize(
    "classes", [("boat", "car", "train"), ("car", "train"), ("dev", "ops", "test")]
)
def test_a_class_may_be_named_like_a_split(classes):
    assert load(documents(*(f"{name}/deep/1" for name in classes))).labels == [[c] for c in classes]


def test_splits_without_classes_are_the_classes():
    assert load(documents("test/1", "train/1", "_SUCCESS")).labels == [["test"], ["train"]]


@pytest.mark.parametrize(
    "save",
    [
        lambda: FRAME.to_parquet("top", partition_cols=["year", "label"]),
        lambda: pl.from_pandas(FRAME).write_parquet("top", partition_by=["year", "label"]),
    ],
    ids=["pandas", "polars"],
)
def test_partitions_are_columns(save):
    save()
    file("top/_SUCCESS", "")
    found = load("top")
    assert (found.names, found.rows) == (["x", "year"], [[1, 2024], [2, 2025], [3, 2025]])
    assert found.labels == [["a/b"], ["a/b"], ["c"]]
    assert len(set(found.ids)) == 3
    assert load("top", where=["year>2024", "label!=c"]).rows == [[2, 2025]]


def test_json_parts_as_spark_writes_them():
    file("top/label=__HIVE_DEFAULT_PARTITION__/part-00000.json", '{"text": "one", "n": 1}\n')
    file("top/label=a/part-00000.json", "")
    file("top/label=a/part-00001.json", '{"text": "two"}\n')
    file("top/label=a/.part-00001.json.crc", b"\xff")
    found = load("top")
    assert (found.rows, found.labels) == (["one", "two"], [[], ["a"]])


def test_the_parts_of_a_table_get_their_types_together():
    file("top/part-00000.csv", "size,label\n1,a\n2,A b\n")
    file("top/part-00001.csv", "size,label\n")
    file("top/part-00002.csv", "label,size\n" + "a b,big\n" * 3)
    found = load("top")
    assert found.rows == [["1"], ["2"], ["big"], ["big"], ["big"]]
    assert found.labels == [["a"]] + [["a b"]] * 4
    file("top/part-00003.csv", "other,label\n1,a\n")
    assert "part-00003.csv: its columns, 'other', 'label', are not" in fails("info", "top")


def test_a_repository_of_splits_beside_a_readme():
    file("top/README.md", "# Data")
    for split in "train", "test":
        file(f"top/data/{split}-00000-of-00001.parquet", FRAME.to_parquet())
    assert load("top").names == ["x", "year"]
    assert len(load("top", where=["split=test"]).rows) == 3
    assert "no part of the data: 'README.md'" in run("info", "top").err


def test_an_option_says_whether_files_are_documents():
    file("top/a/1.csv", "text\none\ntwo\n")
    assert load("top") == Plain(["a/1.csv"], [["a"]], ["text\none\ntwo\n"])
    assert "--from csv reads their rows" in run("info", "top").err
    assert load("top", format="csv").rows == load("top/a").rows == ["one", "two"]
    assert load("top/a", format="lines").rows == ["text\none\ntwo\n"]


def test_a_table_with_a_log_of_deletions_is_refused():
    file("top/part-00000.parquet", FRAME.to_parquet())
    file("top/_delta_log/00000000000000000000.json", "{}")
    assert "Delta, Hudi or Iceberg" in fails("info", "top")


@pytest.mark.parametrize("ending", ["csv", "parquet"])
def test_parts_without_rows_lose_none_of_the_others(ending):
    frame = pd.DataFrame({"text": ["one", "two"], "mood": ["p", "n"]})
    for number, rows in enumerate([0, 2, 0, 2, 2]):
        content = frame[:rows].to_csv(index=False) if ending == "csv" else frame[:rows].to_parquet()
        file(f"top/part-0000{number}.{ending}", content)
    assert load("top").labels == [["p"], ["n"]] * 3


@pytest.mark.parametrize("ending", ["csv", "jsonl", "parquet"])
def test_a_test_split_may_lack_the_label(ending):
    file("top/README.md", "# Data")
    frame = FRAME[["label", "x", "year"]]
    for split, rows in ("train", frame[:2]), ("test", frame[2:].drop(columns="label")):
        as_json = rows.to_json(orient="records", lines=True)
        saved = {"csv": rows.to_csv(index=False), "jsonl": as_json, "parquet": rows.to_parquet()}
        file(f"top/{split}.{ending}", saved[ending])
    found = load("top")
    assert found.labels == [["a/b"], ["a/b"], []]
    assert found.rows == [[1, 2024], [2, 2025], [3, 2025]]


def test_a_partition_is_not_guessed_to_be_the_label():
    FRAME.rename(columns={"label": "y"}).to_parquet("top", partition_cols=["year"])
    assert load("top").names == ["x", "year"]
