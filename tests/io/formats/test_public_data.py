"""Every public file loads as it was published."""

import gzip
import re

import pytest

from tests.support import fails, public, run

PITS = "--text", "Subject,Description", "--label", "Severity"
LATIN = "--encoding", "latin-1"
CORPORA = {
    "20ng.jsonl.gz": ((), {"rows": 18_846, "classes": 20}),
    "reuters-r8.jsonl.gz": ((), {"rows": 7_674, "classes": 8}),
    "reuters-modapte.jsonl.gz": ((), {"rows": 12_902, "classes": 118, "unlabelled rows": 2_108}),
    "ReutersCorn-train.arff": ((), {"rows": 1_554, "classes": 2}),
    "ReutersCorn-test.arff": ((), {"rows": 604, "classes": 2}),
    "pitsA.csv": (PITS, {"rows": 965}),
    "pitsB.csv": (PITS, {"rows": 1_650, "unlabelled rows": 663}),
    "pitsC.csv": (PITS + LATIN, {"rows": 323}),
    "pitsD.csv": (PITS + LATIN, {"rows": 182}),
    "pitsE.csv": (PITS, {"rows": 825}),
    "SMSSpamCollection.tsv": (
        ("--no-header", "--label", 1, "--text", 2),
        {"rows": 5_574, "classes": 2},
    ),
    "spam.csv": (("--label", "v1", "--text", "v2", *LATIN), {"rows": 5_572, "classes": 2}),
    "waimai_10k.csv": (("--text", "review"), {"rows": 11_987, "classes": 2}),
}


def figures(*arguments):
    rows = run("info", *arguments).rows
    return {
        r["name"]: int(r["value"]) for r in rows if r["section"] == "data" and r["value"].isdigit()
    }


@pytest.mark.parametrize("name", CORPORA)
def test_corpus(name):
    options, expected = CORPORA[name]
    assert figures(public(f"text/{name}"), *options).items() >= expected.items()


def test_every_table_has_a_row_for_each_line_of_data():
    paths = sorted(public("tables").iterdir())
    if not paths:
        pytest.skip("TEXTFSS_DATA has no tables")
    for path in paths:
        text = (gzip.open if path.suffix == ".gz" else open)(path, "rt").read()
        if ".arff" in path.suffixes:
            text = re.split(r"(?im)^@data", text)[1]
        lines = [line for line in text.splitlines() if line.strip()[:1] not in ("", "%")]
        assert figures(path)["rows"] == len(lines) - (".csv" in path.suffixes), path.name


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("titanic.csv", {"rows": 2_201}),
        ("madelon.csv", {"rows": 2_600, "columns": 500}),
        ("heart_scale.svm", {"columns": 13, "classes": 2}),
    ],
)
def test_table(name, expected):
    assert figures(public(f"tables/{name}")).items() >= expected.items()


def test_quirks():
    assert "padded 64 short rows" in run("info", public("text/pitsA.csv"), *PITS).err
    assert "--text 'Subject,Description'" in fails("info", public("text/pitsA.csv"))
    assert "--encoding" in fails("info", public("text/pitsC.csv"), *PITS)
    assert "missing" not in run("info", public("tables/anneal.arff")).out
    crabs = run("info", public("tables/crabs.csv"), "--label", "sp").rows
    assert "index" not in [row["name"] for row in crabs if row["section"] == "column"]
