"""Compressed files are read whole, or refused."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.io.samples import file, load
from tests.support import fails, run
from textfss.io.files import compression
from textfss.io.files.source import open_source

PACKERS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zst": lambda data: pa.compress(data, "zstd", asbytes=True),
}
CSV = "text,label\nengine stalls,car\nsail tears,boat\n"


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize("ending", PACKERS)
@given(
    streams=st.lists(st.tuples(st.binary(max_size=40), st.sampled_from([0, 4, 64])), min_size=1),
    step=st.sampled_from([1, 7, 1 << 17]),
)
def test_padded_streams_are_read_whole(ending, streams, step):
    packed = b"".join(PACKERS[ending](data) + bytes(padding) for data, padding in streams)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(compression, "_STEP_BYTES", step)
        with open_source(file(f"in.{ending}", packed)) as source:
            assert source.read() == b"".join(data for data, _ in streams)


@pytest.mark.parametrize("ending", PACKERS)
@pytest.mark.parametrize("harm", ["first byte", "header", "cut", "junk"])
def test_a_damaged_later_stream_is_an_error(ending, harm):
    first, later = PACKERS[ending](CSV.encode()), PACKERS[ending](b"hull leaks,boat\n" * 9)
    later = {
        "first byte": b"?" + later[1:],
        "header": later[:2] + b"??????" + later[8:],
        "cut": later[:2],
        "junk": later + b"junk",
    }[harm]
    assert "cut off or damaged" in fails("info", file(f"in.csv.{ending}", first + later))


def test_zstd_with_a_window_of_2_gb():
    # `zstd --long=31` writes such a frame from a pipe. This one has one raw block.
    header = b"\x28\xb5\x2f\xfd\x00" + bytes([(31 - 10) << 3])
    block = (len(CSV) << 3 | 1).to_bytes(3, "little") + CSV.encode()
    assert load(file("in.csv.zst", header + block)).rows == ["engine stalls", "sail tears"]


def test_a_zip_of_one_file_is_that_file():
    members = {"data/": "", "data/notes.csv": CSV, "__MACOSX/data/._notes.csv": "\0"}
    found = load(zipped("download.zip", members))
    assert (found.ids, found.labels) == (["notes.csv:1", "notes.csv:2"], [["car"], ["boat"]])
    with open("download.zip", "rb") as archive:
        assert run("convert", "--to", "tsv", stdin=archive.read()).column("_id") == found.ids


def test_a_zipped_binary_file():
    content = pd.read_csv(io.StringIO(CSV)).to_parquet()
    assert load(zipped("in.zip", {"notes.parquet": content})).labels == [["car"], ["boat"]]


def test_other_archives_name_the_cause():
    assert "'a.csv', 'b.csv', not one" in fails("info", zipped("2.zip", {"a.csv": "", "b.csv": ""}))
    with open(zipped("1.zip", {"a.csv": CSV}), "rb") as archive:
        whole = archive.read()
    assert "cut off" in fails("info", file("cut.zip", whole[:50]))
    assert "damaged" in fails("info", file("bad.zip", whole[:40] + b"??" + whole[42:]))
    with tarfile.open("in.tar.gz", "w:gz") as archive:
        archive.add(file("a.csv", CSV))
    assert "a tar archive" in fails("info", "in.tar.gz")


def test_a_member_without_an_ending_or_compressed_again():
    table = "a,b\n1,x\n"
    assert load(zipped("in.csv.zip", {"data": table})).rows == [[1]]
    assert load(zipped("in.zip", {"a.csv.gz": gzip.compress(table.encode())})).rows == [[1]]
