"""Test the `.tfss` stream. `signed` follows docs/tfss-format.md, not our own code."""

import json
import struct
from pathlib import Path

import pyarrow as pa
import pytest
from xxhash import xxh3_128_hexdigest

from tests.io import samples
from tests.io.samples import file, load, save
from tests.support import ROOT, corpus, fails, run, table
from textfss.io.formats.reading import read
from textfss.io.sheets.options import ReadOptions
from textfss.runtime.errors import DataError

CHECKSUM, HEADER = b"textfss.checksum", b"textfss.header"


def signed(batch, header=None, version=b"1"):
    """Write a whole stream of one batch, with valid checksums."""
    header = json.dumps(header).encode() if header else batch.schema.metadata[HEADER]
    schema = batch.schema.with_metadata({b"textfss.version": version, HEADER: header})
    previous = xxh3_128_hexdigest(header).encode()
    closing = pa.RecordBatch.from_pylist([], schema)
    data = b""
    with pa.OSFile("draft", "wb") as sink, pa.ipc.new_stream(sink, schema) as stream:
        for rows, metadata in (batch, {}), (closing, {b"textfss.rows": b"%d" % len(batch)}):
            stream.write_batch(rows, custom_metadata={CHECKSUM: previous, **metadata})
            record = Path("draft").read_bytes()[len(data) :]
            checksum = xxh3_128_hexdigest(record).encode()
            data += record.replace(previous, checksum, 1)
            previous = checksum
    return data + b"\xff" * 4 + bytes(4)


def made(kind):
    text, numbers = corpus(["dogs cat", "cow"], ["a", "b"]), table(c=["u", "v"], label=["a", "b"])
    arguments = {
        "corpus": ("convert", text),
        "counts": ("tokenize", text, "--stopwords", "none"),
        "terms": ("tfidf", text, "--stopwords", "none"),
        "dense": ("convert", numbers),
    }
    return run(*arguments[kind]).data


def first_batch(kind):
    return pa.ipc.open_stream(made(kind)).read_next_batch()


def is_refused(data):
    try:
        list(read([file("in.tfss", data)], ReadOptions()).batches)
    except DataError:
        return True
    return False


def test_cut_at_any_byte():
    data = made("counts")
    assert [end for end in range(len(data) + 1) if not is_refused(data[:end])] == [len(data)]


def test_any_byte_flipped():
    data = made("counts")
    for at, byte in enumerate(data):
        assert is_refused(data[:at] + bytes([byte ^ 1 << at * 3 // 2 % 8]) + data[at + 1 :]), at


def test_messages_name_the_cause():
    data = made("terms")
    assert "cut off" in fails("info", stdin=data[:-8])
    assert "a checksum fails" in fails("info", stdin=data.replace(b"cow", b"sow"))
    assert "not cat" in fails("info", stdin=data * 2)
    assert "not a .tfss file" in fails("info", file("in.tfss", "text\nhi\n"))
    newer = signed(first_batch("terms"), version=b"2")
    assert "needs a newer textfss" in fails("info", stdin=newer)


def test_a_record_cannot_be_dropped_or_repeated():
    data = Path(save(samples.corpus()[0], "whole.tfss")).read_bytes()
    source, ends = pa.BufferReader(data), []
    for _ in pa.ipc.MessageReader.open_stream(source):
        ends.append(source.tell())
    _, first, second, _ = ends
    assert is_refused(data[:first] + data[second:])
    assert is_refused(data[:second] + data[first:])


@pytest.mark.parametrize("kind", ["corpus", "counts", "terms", "dense"])
def test_another_writer_can_follow_the_specification(kind):
    assert run("info", stdin=signed(first_batch(kind))).out == run("info", stdin=made(kind)).out


def test_a_text_may_hold_a_checksum():
    checksum = xxh3_128_hexdigest(first_batch("corpus").schema.metadata[HEADER])
    run("convert", corpus([checksum], ["a"]), "-o", "out.tfss")
    assert load("out.tfss").rows == [checksum]


def features(indices, terms=("cat", "cow", "dog"), offsets=(0, 2, 3)):
    codes = pa.DictionaryArray.from_arrays(pa.array(indices, pa.int32()), terms, safe=False)
    return pa.ListArray.from_arrays(offsets, codes)


def spelled(**entry):
    return [[{"word": "dogs", "term": 0, "count": 1} | entry], []]


@pytest.mark.parametrize(
    ("kind", "column", "cells"),
    [
        ("terms", "features", features([0, 1, 3])),
        ("terms", "features", features([0, -1, 2])),
        ("terms", "features", features([0, None, 2])),
        ("terms", "features", features([1, 1, 2])),
        ("terms", "features", features([0, 1, 3], list("abcd"))),
        ("terms", "features", features([0, 1, 2], offsets=(0, 1, 3))),
        ("terms", "counts", [[1, 0], [1]]),
        ("terms", "counts", [[1, None], [1]]),
        ("counts", "features", features([0, 1, 2**31 - 1])),
        ("counts", "features", features([0, 1, 2], ["cat", None, "dog"])),
        ("counts", "spellings", spelled(term=3)),
        ("counts", "spellings", spelled(term=-1)),
        ("counts", "spellings", spelled(word=None)),
        ("counts", "spellings", [[None], []]),
        ("dense", "values", [[0], [2]]),
        ("dense", "values", [[0], [0.5]]),
        ("dense", "values", [[0], [float("inf")]]),
        ("dense", "labels", [["a"], [None]]),
        ("corpus", "text", ["a", None]),
        ("corpus", "text", pa.array([b"a", b"\xff"]).view(pa.string())),
    ],
)
def test_forged_cells_with_valid_checksums(kind, column, cells):
    batch = first_batch(kind)
    field = batch.schema.field(column)
    cells = cells if isinstance(cells, pa.Array) else pa.array(cells, field.type)
    forged = batch.set_column(batch.schema.get_field_index(column), field, cells)
    message = fails("info", stdin=signed(forged))
    assert "damaged" in message
    assert "checksum" not in message


def test_forged_offsets_with_valid_checksums():
    batch = first_batch("corpus")
    text = batch["text"]
    forged = text.buffers()[1]
    memory = bytearray(forged.to_pybytes())
    cells = pa.StringArray.from_buffers(2, pa.py_buffer(memory), text.buffers()[2])
    batch = batch.set_column(2, "text", cells)
    struct.pack_into("<i", memory, 4, 1 << 30)
    assert "damaged" in fails("info", stdin=signed(batch))


@pytest.mark.parametrize(
    "forge",
    [
        lambda header: header.update(kind="dense"),
        lambda header: header["columns"]["names"].pop(),
        lambda header: header["columns"]["terms"].update(docs=[1, 0, 1]),
        lambda header: header["columns"].update(levels={"cat": []}),
        lambda header: header["steps"][0].__setitem__(1, 5),
    ],
)
def test_forged_headers_with_valid_checksums(forge):
    batch = first_batch("terms")
    forge(header := json.loads(batch.schema.metadata[HEADER]))
    assert "damaged" in fails("info", stdin=signed(batch, header))


def test_the_documented_check_passes_our_files_and_fails_damaged_ones():
    page = (ROOT / "docs/tfss-format.md").read_text()
    exec(page.split("```python")[1].split("```")[0], defined := {})
    defined["verify"](data := made("counts"))
    with pytest.raises(AssertionError):
        defined["verify"](data.replace(b"cow", b"sow"))
