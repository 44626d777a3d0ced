"""Where -o may point, and what it leaves there."""

import errno
import gzip
import json
import os
import shutil
from pathlib import Path

import pytest

from tests.cli.support import files, shell
from tests.support import BUGS, corpus, fails, run
from textfss.io.files import target
from textfss.io.formats.reports import render_report


@pytest.fixture(params=["nameless", "named"])
def either_draft(request, monkeypatch):
    """Not every system has files without a name."""

    def unsupported():
        raise OSError(errno.ENOENT, "no /proc")

    if request.param == "named":
        monkeypatch.setattr(target, "_open_files", unsupported)


@pytest.mark.parametrize(
    "command",
    [
        "reduce bugs.csv -o bugs.csv",
        "reduce bugs.csv --matrix ./bugs.csv",
        "tokenize bugs.csv -o soft",
        "tokenize bugs.csv -o hard",
        "reduce bugs.csv --keep words -o words",
        "reduce bugs.csv --drop words -o words",
        "tokenize bugs.csv --stopwords words -o words",
        "apply fit.tfss bugs.csv -o fit.tfss",
        "tokenize folder -o folder/a/one.txt",
    ],
)
def test_an_input_is_never_overwritten(command):
    shutil.copy(BUGS, ".")
    os.symlink("bugs.csv", "soft")
    os.link("bugs.csv", "hard")
    os.makedirs("folder/a")
    for name in "words", "folder/a/one.txt":
        Path(name).write_text("crash")
    run("tfidf", BUGS, "-o", "fit.tfss")
    before = files()
    assert "also an input" in fails(*command.split())
    assert files() == before


def test_nor_through_a_redirection():
    shutil.copy(BUGS, ".")
    for command in "convert -o bugs.csv < bugs.csv", "convert bugs.csv --to csv >> bugs.csv":
        assert "also an input" in shell(f"textfss {command}").stderr
    assert files() == {"bugs.csv": BUGS.read_bytes()}


@pytest.mark.usefixtures("either_draft")
@pytest.mark.parametrize(
    ("path", "cause"),
    [("absent/x", "folder does not exist"), (".", "directory"), ("x/", "directory"), ("", "direc")],
)
def test_an_impossible_output_fails_before_the_work(path, cause):
    assert cause in fails("reduce", "unread.csv", "-o", path)
    assert not files()


def test_two_outputs_need_two_names():
    assert "two outputs" in fails("reduce", BUGS, "--matrix", "x.csv", "-o", "./x.csv")
    assert "two outputs" in fails("reduce", BUGS, "--matrix", "-")
    assert not files()


@pytest.mark.usefixtures("either_draft")
def test_a_file_keeps_its_mode_and_its_links():
    Path("real").write_text("old")
    os.chmod("real", 0o640)
    os.symlink("real", "link")
    fails("reduce", corpus(["cat"], "a"), "-o", "link")
    assert Path("real").read_text() == "old"
    run("reduce", BUGS, "-o", "link")
    assert Path("real").read_bytes() == run("reduce", BUGS).data
    assert os.stat("real").st_mode & 0o777 == 0o640
    assert set(files()) == {"real", "link", "corpus.jsonl"}


@pytest.mark.parametrize("format", ["tfss", "mtx", "svmlight", "parquet", "npz"])
def test_the_null_device_stays_a_device(format):
    assert not run("tfidf", BUGS, "--to", format, "-o", os.devnull).data
    assert Path(os.devnull).is_char_device()
    assert not list(Path("/dev").glob("null?*"))


def test_companions_come_before_their_file(monkeypatch):
    published, replace = [], os.replace
    monkeypatch.setattr(os, "replace", lambda old, new: published.append(new) or replace(old, new))
    run("tfidf", BUGS, "-o", "m.mtx")
    assert [Path(path).name for path in published if "m.mtx" in str(path)][2:] == ["m.mtx"]


def test_the_ending_picks_format_and_compression():
    run("reduce", BUGS, "--top", 1, "-o", "terms.jsonl.gz")
    row = json.loads(gzip.decompress(Path("terms.jsonl.gz").read_bytes()))
    assert " ".join(row) == "rank feature score word class docs tfidf class_docs q"


@pytest.mark.parametrize(
    ("format", "expected"),
    [
        ("tsv", 'name\tscore\n猫\t0.333333\n"a\tb"\t\n\t0\n'),
        ("csv", 'name,score\n猫,0.333333\n"a\tb",\n,0\n'),
        (
            "jsonl",
            '{"name":"猫","score":0.333333333333}\n{"name":"a\\tb","score":null}\n'
            '{"name":null,"score":0.0}\n',
        ),
        ("aligned", "name     score\n猫    0.333333\na\\tb\n             0\n"),
    ],
)
def test_reports(format, expected):
    report = {"name": ["猫", "a\tb", None], "score": [1 / 3, float("nan"), -0.0]}
    assert render_report(report, format).decode() == expected
