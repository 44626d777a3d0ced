import json
import subprocess

import pytest

from tests.io.samples import file, load
from tests.support import PROGRAM, fails, table
from textfss.io.files import blocks
from textfss.io.formats import plain

BANNER = "%%MatrixMarket matrix coordinate real general\n"


@pytest.mark.parametrize("ending", ["csv", "jsonl", "json", "arff", "txt"])
def test_a_document_of_64_mb_is_within_the_limits(ending):
    text = "several words, " * ((64 << 20) // 15 + 1)
    around = {
        "csv": ('text\n"', '"\n'),
        "jsonl": ('{"text": "', '"}\n'),
        "json": ('[{"text": "', '"}]'),
        "arff": ("@relation r\n@attribute t string\n@data\n'", "'\n"),
        "txt": ("", "\n"),
    }
    (found,) = load(file(f"in.{ending}", text.join(around[ending]))).rows
    assert len(found) == len(text)


@pytest.mark.parametrize(
    ("path", "start"), [("in.csv", 'text\n"'), ("in.jsonl", '\n{"text": "'), ("in.txt", "a\n")]
)
def test_a_row_past_the_limit(path, start, monkeypatch, block_size):
    block_size(1 << 18)
    monkeypatch.setattr(blocks, "MAX_ROW_BYTES", 1 << 20)
    message = fails("info", file(path, start + "x" * (2 << 20)))
    assert "line 2: this row passes the limit of 1 MB" in message


def test_a_file_in_a_folder_past_the_limit():
    with open(file("top/a/huge", ""), "wb") as huge:
        huge.truncate(plain.MAX_ROW_BYTES + 1)
    assert "huge: this document passes the limit of 256 MB" in fails("info", "top")


@pytest.mark.parametrize(
    ("path", "content", "message"),
    [
        ("in.mtx", BANNER + "2000000000 2 0\n", "passes the limit of 50,000,000 rows"),
        ("in.mtx", BANNER + "2 2000000000 0\n", "20,000,000 columns"),
        ("in.mtx", BANNER + "2 2 2000000000\n", "cut off"),
        ("in.mtx", BANNER.replace("coordinate", "array") + "40000 40000\n", "cut off"),
        ("in.svm", "1 99999999999999999999:1\n", "an index of at most 20,000,000"),
    ],
)
def test_a_small_file_cannot_claim_a_huge_matrix(path, content, message):
    assert message in fails("info", file(path, content))


def test_too_many_columns_for_a_dense_format():
    source = file("in.svm", "1 200001:1\n")
    assert "limit of 200,000" in fails("convert", source, "--to", "csv")


def test_a_reserved_name_is_not_exported():
    source = table(x=[1], _id=[2], label=["a"])
    assert "reserve the name" in fails("convert", source, "--nominal", "_id", "--to", "csv")


@pytest.mark.parametrize("opening", ['{"a":', '{"a":['])
def test_deeply_nested_json(opening):
    """This uses a separate process, since a parser that recurses would take pytest with it."""
    closing = "}" if opening.endswith(":") else "]}"
    deep = opening * 100_000 + "1" + closing * 100_000
    source = file("in.jsonl", json.dumps({"text": "fine"}) + "\n" + deep + "\n")
    done = subprocess.run([*PROGRAM, "info", source], capture_output=True, text=True, timeout=60)
    assert done.returncode == 1
    assert done.stderr.startswith("textfss: error: in.jsonl, line 2: ")
