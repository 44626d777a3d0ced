"""Test what a URL names, on local files."""

from pathlib import Path

import pytest

from tests.support import fails, run
from textfss.io.files.endings import is_litter

pytest.importorskip("fsspec")
from textfss.io.files.urls import matches

LITTER = (
    ".a.csv Thumbs.db desktop.ini __MACOSX _SUCCESS _SUCCESS.crc _metadata _common_metadata "
    "_temporary _delta_log _spark_metadata _committed_12 _started_12 run_$folder$"
)
FILES = (
    "run[1]/a.csv run[1]/_b.csv run[1]/.c.csv run[1]/_SUCCESS run[1]/deep/d.csv run1/e.csv "
    "run?/f.csv .hidden/g.csv _temporary/0/h.csv top.csv"
)


@pytest.fixture
def root(tmp_path):
    for path in map(Path, FILES.split()):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("text,label\ncats,a\ndogs,b\n")
    return f"file://{tmp_path.as_posix()}/"


def test_litter():
    assert all(map(is_litter, LITTER.split()))
    assert not any(map(is_litter, ["_notes.txt", "_metadata.csv", "_SUCCESSION", "a.b", "_"]))


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("run[1]/*", "_b a"),
        ("run[1]/a.csv", "a"),
        ("run?/*.csv", "f"),
        ("*[1]/*.csv", "_b a"),
        ("*/*.csv", "e f _b a"),
        ("*/*/*.csv", "d"),
        ("**/*.csv", "e f _b a d top"),
        ("run[1]/**", "_b a d"),
        (".hidden/*.csv", "g"),
        ("*/.*.csv", ".c"),
        ("*/_SUCCESS", "_SUCCESS"),
        ("_temporary/*/*", "h"),
    ],
)
def test_only_a_star_is_special(root, pattern, expected):
    assert [Path(url).stem for url in matches(root + pattern)] == expected.split()


@pytest.mark.parametrize(
    ("source", "output"),
    [
        ("{}run[1]/*.csv", "{}run[1]/a.csv"),
        ("{}run[1]/*.csv", "run[1]/a.csv"),
        ("{}run[1]/a.csv", "{}run1/../run[1]/a.csv"),
        ("run[1]/a.csv", "{}run[1]/a.csv"),
    ],
)
def test_an_input_is_never_overwritten(root, source, output):
    assert "also an input" in fails("convert", source.format(root), "-o", output.format(root))


def test_what_is_no_input_may_be_written(root):
    for output in "run1/e.csv", "run[1]/deep/d.csv", "run[1]/.c.csv":
        run("convert", f"{root}run[1]/*.csv", "-o", root + output)
        assert Path(output).read_text().count("cats") == 2
