"""Compares `joint`, `rfe` and InfoGain, by the accuracy of logistic regression on term presence."""

import numpy as np
from bench import inputs

import textfss

METHODS, SIZES = ["joint", "rfe", "infogain"], [25, 100, 1000]


def accuracies(data, **plan):
    report = data.evaluate(METHODS, SIZES, "logistic", weight="binary", normalize=False, **plan)
    return 100 * np.array(report["accuracy"][1:]).reshape(len(METHODS), -1).T


def print_rows(found):
    rows = []
    for name, row in found:
        rows.append(row)
        print_row(name, row)
    print_row("mean", np.mean(rows, axis=0))


def print_row(name, row):
    cells = (" / ".join(f"{accuracy:.1f}" for accuracy in cell) for cell in row)
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def run(bench):
    print(f"| {' / '.join(METHODS)} | {' | '.join(f'{size:,} terms' for size in SIZES)} |")
    print("|---" * (len(SIZES) + 1) + "|")
    text = inputs.DATA / "text"
    print_rows(
        (name, accuracies(textfss.read(text / f"{name}.jsonl.gz", id="split"), ids="split"))
        for name in inputs.TUNED
    )
    print_rows(
        (name.partition(".")[0], accuracies(textfss.read(text / name, **options)))
        for name, options in inputs.UNTUNED.items()
    )
