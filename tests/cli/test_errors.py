import os
from pathlib import Path

import pytest

from tests.cli.support import files
from tests.support import BUGS, corpus, fails, run, table
from textfss.runtime.errors import TextfssError, import_extra

GOOD = '{"label": "a", "text": "cat"}\n'


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        (GOOD + '{"label": "b", "text": \n' + GOOD, [], "line 2"),
        (GOOD, ["--label", "kind"], "'kind'"),
        (GOOD, ["--text", "body"], "'body'"),
        (GOOD * 2, [], "only one class, 'a'"),
        ('{"text": "cat", "kind": "a"}\n', [], "--label"),
        ('{"label": "a", "text": "the 42"}\n{"label": "b", "text": "x"}\n', [], "--stopwords none"),
        ("", [], "empty"),
        (None, [], "No such file"),
    ],
)
def test_bad_input_gives_one_line_and_no_file(content, options, expected):
    if content is not None:
        Path("in.jsonl").write_text(content)
    before = files()
    result = run("reduce", "in.jsonl", *options, "--matrix", "m.mtx", "-o", "terms.tsv", status=1)
    (message,) = result.err.splitlines()
    assert message.startswith("textfss: error: in.jsonl")
    assert expected in message
    assert len(message) < 200
    assert files() == before


@pytest.mark.parametrize("command", ["tfidf", "select", "reduce", "convert", "info"])
def test_a_cut_off_stream_is_refused(command):
    counts = run("tokenize", BUGS).data
    for size in 100, len(counts) // 2, len(counts) - 8:
        assert "cut off" in fails(command, "-o", "out", stdin=counts[:size])
    assert "command before" in fails(command, "-o", "out")
    assert not files()


@pytest.mark.parametrize("command", ["tokenize", "tfidf", "reduce"])
def test_a_text_command_refuses_a_table(command):
    assert "--text NAME" in fails(command, table(x=[1, 2], label="ab"))


@pytest.mark.parametrize(
    "arguments",
    [
        ["nonsense"],
        ["reduce", "--top", 0],
        ["reduce", "--tpo", 5],
        ["reduce", "--language", "klingon"],
        ["reduce", "--max-docs", "0.5"],
        ["reduce", "--strip", "html,xml"],
        ["reduce", "-o", "terms.mtx"],
    ],
)
def test_bad_usage(arguments):
    assert len(run(*arguments, BUGS, status=2).err.splitlines()) == 1


def test_bad_word_lists():
    assert "absent.txt: No such file" in fails("reduce", BUGS, "--keep", "absent.txt")
    Path("latin.txt").write_bytes(b"caf\xe9")
    assert "UTF-8" in fails("reduce", BUGS, "--stopwords", "latin.txt")


def test_messages_cannot_steer_the_terminal():
    assert "\x1b" not in fails("reduce", "\x1b[2J.csv")
    assert fails("reduce", os.fsdecode(b"\xff.csv")).isascii()


def test_summary_and_quiet():
    path = corpus(["cats and dogs", "a cat", "hens"], ["a", "b", None])
    summary = "documents 3; tokens 4; distinct terms 3; terms kept 2; rows without a label 1"
    assert run("reduce", path, "--top", 2).err.splitlines()[-1] == f"textfss: {summary}"
    assert "documents" not in run("reduce", path, "--quiet").err


def test_a_missing_extra_installs_from_the_checkout():
    with pytest.raises(TextfssError, match=r"checkout.*pip install -e '\.\[excel\]'"):
        import_extra("textfss.absent", "excel", "reading xlsx")
