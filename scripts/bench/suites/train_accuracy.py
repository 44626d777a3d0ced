"""Tests `train` beside a linear SVM on every word, and measures how well it is calibrated."""

import csv
import tempfile
from pathlib import Path

import numpy as np
from bench import inputs
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import textfss

HEADER = "corpus", "test rows", "baseline", "`train`", "error", "`--top all`", "error"


def calibration_error(chances, are_right):
    """Sums, over ten bins of equal width, how far the rows that are right differ from the claim."""
    bins = np.minimum(10 * np.array(chances), 9).astype(int)
    return np.abs(np.bincount(bins, np.array(chances) - are_right)).sum() / len(bins)


def figures(train, test):
    baseline = make_pipeline(TfidfVectorizer(sublinear_tf=True), LinearSVC(random_state=0))
    found = [baseline.fit(*train).score(*test)]
    for top in None, "all":
        report = textfss.read(*train).train(top).data.predict(textfss.read(*test))
        are_right = np.equal(report["predicted"], report["label"])
        found += [are_right.mean(), calibration_error(report["probability"], are_right)]
    return 100 * np.array(found)


def random_split(name, options):
    data = textfss.read(inputs.DATA / "text" / name, **options)
    with tempfile.TemporaryDirectory() as folder:
        data.save(path := Path(folder, "rows.csv"))
        with open(path, newline="") as file:
            rows = list(csv.reader(file))[1:]
    distinct = {text: label for _, text, label in rows if text and label}
    parts = train_test_split(list(distinct), list(distinct.values()), test_size=0.3, random_state=0)
    return parts[::2], parts[1::2]


def print_rows(splits):
    rows = []
    for name, (train, test) in splits:
        rows.append(figures(train, test))
        print_row(name, f"{len(test[0]):,}", rows[-1])
    print_row("mean", "", np.mean(rows, axis=0))


def print_row(name, size, row):
    print(f"| {name} | {size} | {' | '.join(f'{cell:.1f}' for cell in row)} |", flush=True)


def run(bench):
    print(f"| {' | '.join(HEADER)} |\n" + "|---" * len(HEADER) + "|")
    print_rows((name, inputs.published_split(name)) for name in inputs.TUNED)
    print_rows((n.partition(".")[0], random_split(n, o)) for n, o in inputs.UNTUNED.items())
