"""Files of each released format version still open whole, and their recipes still run."""

import pytest
from pytest import approx

from tests.support import ROOT, run

FOLDER = ROOT / "fixtures/format-1"
NOTES, PARTS = FOLDER / "notes.csv", FOLDER / "parts.csv"


def cells(*arguments):
    """Each row's cells, between its id and its label."""
    return [list(row.values())[1:-1] for row in run(*arguments, "--to", "tsv").rows]


def test_a_corpus():
    assert cells("convert", FOLDER / "corpus.tfss")[2] == ["Crashed twice"]


def test_counts():
    assert run("convert", FOLDER / "counts.tfss", "--to", "tsv").column("crash", int) == [
        1,
        0,
        1,
        0,
    ]


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        ("terms", NOTES, [["1", "0"], ["0", "1"], ["1", "0"], ["0", "0"]]),
        ("ranges", PARTS, [["(-inf, 5]", "red"]] * 2 + [["(5, inf)", "blue"], ["(5, inf)", ""]]),
        ("axes", PARTS, [["-4"], ["-3"], ["3"], ["4"]]),
    ],
)
def test_rows_and_recipes(name, source, expected):
    stored = FOLDER / f"{name}.tfss"
    assert cells("convert", stored) == cells("apply", stored, source) == expected


def test_rules():
    result = run("predict", FOLDER / "rules.tfss", PARTS)
    assert result.column("predicted") == result.column("label") == ["rest", "rest", "best", "best"]


def test_a_nomogram():
    # The prior odds are 2. With the zero counts smoothed, "crash" multiplies them by 4 or by 1/4.
    found = run("predict", FOLDER / "nomogram.tfss", NOTES).column("target_probability", float)
    assert found == approx([8 / 9, 1 / 3, 8 / 9, 1 / 3])
