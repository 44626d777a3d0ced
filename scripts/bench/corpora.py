"""Splits the public corpora for tests of accuracy, and prints a table with a row for each."""

import csv
import tempfile
from pathlib import Path

import numpy as np
from bench import inputs
from sklearn.model_selection import KFold

import textfss

# These seven set the constants of `train` and `joint`, by their training rows.
TUNED = "github-issues", "banking77", "tweet-emotion", "trec", "movie-sentences", "ohsumed", "20ng"
_PITS = {"text": ["Subject", "Description"], "label": "Severity", "encoding": "latin-1"}
UNTUNED = {f"pits{name}.csv": _PITS for name in "ABCDE"} | {
    "SMSSpamCollection.tsv": {"header": False, "label": "1", "text": "2"},
    "ReutersCorn-train.arff": {},
    "waimai_10k.csv": {"text": "review"},
    "reuters-r8.jsonl.gz": {},
}


def published_split(name):
    """Yields one pair: the texts and labels of the training rows, and those of the test rows."""
    rows = inputs.records(name)
    parts = ([row for row in rows if row["split"] == part] for part in ("train", "test"))
    yield [([row["text"] for row in part], [row["label"] for row in part]) for part in parts]


def folds(name):
    """Yields five such pairs, of the distinct texts."""
    with tempfile.TemporaryDirectory() as folder:
        textfss.read(inputs.DATA / "text" / name, **UNTUNED[name]).save(
            path := Path(folder, "a.csv")
        )
        with open(path, newline="") as file:
            rows = list(csv.reader(file))[1:]
    rows = np.array([*{text: label for _, text, label in rows if text and label}.items()], object)
    for parts in KFold(shuffle=True, random_state=0).split(rows):
        yield [rows[part].T.tolist() for part in parts]


def print_table(header, figures):
    """`figures` turns a corpus's splits into a share for each column."""

    def print_row(name, cells):
        print(f"| {name} | {' | '.join(cells)} |", flush=True)

    print_row("corpus", header)
    print("|---" * (len(header) + 1) + "|")
    for names, splits in (TUNED, published_split), (UNTUNED, folds):
        rows = []
        for name in names:
            rows.append(100 * np.array(figures(list(splits(name)))))
            print_row(name.partition(".")[0], (f"{cell:.1f}" for cell in rows[-1]))
        print_row("mean", (f"{cell:.1f}" for cell in np.mean(rows, axis=0)))
