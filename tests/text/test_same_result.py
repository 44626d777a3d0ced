"""The main job gives the same result in whichever way it is run."""

import csv
import random
from pathlib import Path

import numpy as np
import pytest

from tests.support import BUGS, corpus, run
from tests.text.support import matrix
from textfss.io.files import blocks

OPTIONS = [[], ["--ngrams", 2, "--strip", "html,urls", "--dedupe"]]


@pytest.fixture
def rows():
    """Return the bug reports, with repeats, missing labels, an empty text and a second label."""
    with open(BUGS, newline="", encoding="utf-8") as file:
        bugs = [(row["text"], [row["label"]]) for row in csv.DictReader(file)]
    unlabelled = [(text + " again", []) for text, _ in bugs[:9]]
    return [*bugs[:1] * 40, *bugs, *unlabelled, ("", ["docs"]), ("slow guide", ["docs", "crash"])]


def reduced(rows, *options):
    report = run("reduce", corpus(*zip(*rows, strict=True)), *options, "--matrix", "top.tfss").out
    return report, matrix("top.tfss")


@pytest.mark.parametrize("first_pass", OPTIONS)
@pytest.mark.parametrize("format", ["tfss", "csv"])
def test_reduce_equals_the_pipe(first_pass, format, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 5000)
    run("reduce", BUGS, *first_pass, "--vocab", 300, "--top", 40, "--matrix", f"top.{format}")
    weighted = run("tfidf", "--top", 300, stdin=run("tokenize", BUGS, *first_pass).data).data
    piped = run("select", "--top", 40, "--to", format, stdin=weighted).data
    assert piped == Path(f"top.{format}").read_bytes()


@pytest.mark.parametrize("options", OPTIONS)
@pytest.mark.parametrize("size", [300, 5000])
def test_block_size_changes_nothing(rows, options, size, monkeypatch):
    expected = reduced(rows, *options)
    monkeypatch.setattr(blocks, "BLOCK_BYTES", size)
    np.testing.assert_equal(reduced(rows, *options), expected)


@pytest.mark.parametrize("command", ["tokenize", "tfidf", "select", "reduce"])
def test_jobs_change_no_byte(command, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 1000)
    assert len({run(command, BUGS, "--ngrams", 2, "--jobs", jobs).data for jobs in (1, 2, 7)}) == 1


@pytest.mark.parametrize("options", OPTIONS)
def test_row_order_changes_nothing(rows, options):
    results = []
    for ordered in rows, random.Random(0).sample(rows, len(rows)):
        report, (names, values, _, labels) = reduced(ordered, *options)
        results.append((report, names, sorted(zip(values.tolist(), labels, strict=True))))
    assert results[0] == results[1]
