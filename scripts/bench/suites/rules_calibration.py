"""Compares a nomogram's Brier score on held-out rows with that of a constant, the class's share."""

import numpy as np
from bench import inputs, loaded

from textfss.learning.features import Features
from textfss.learning.labelled import Labelled
from textfss.options.method import Method
from textfss.rules.nomogram import nomogram
from textfss.runtime.errors import DataError

DEFECTS = "jm1", "pc1", "kc1", "kc2", "kc3", "cm1", "mw1", "ar3", "ar4", "ar5"
TABLES = [*(f"{name}.arff" for name in (*DEFECTS, "credit-g", "diabetes")), "titanic.csv"]
CORPORA = {
    "20ng": "sci.space",
    "reuters-r8": "acq",
    "reuters-modapte": "grain",
    "tweet-emotion": "joy",
    "movie-sentences": None,
}


def briers(train, test, target=None):
    """Returns the scores of the default, of --textbook and of the training rows' share."""
    scores = []
    for textbook in False, True:
        method = Method("lor", target=[target] if target else (), textbook=textbook)
        model, _ = nomogram(Labelled(train, method), method)
        new, (chart,) = model.transform(test), model.charts
        rows = new.whole()
        codes = model.inputs.codes(Features(new.columns, new.values(rows)))
        labels = rows.labels.to_pylist()
        is_labelled = np.array(list(map(bool, labels)))
        truth = np.array([chart.target in names for names in labels])
        errors = model.classify(codes, chart.target)["target_probability"] - truth * 1.0
        scores.append(np.mean(errors[is_labelled] ** 2))
    return [*scores, np.mean((chart.prior - truth[is_labelled]) ** 2)]


def halves(data, target, repeats):
    """Yields the scores of each half on the other, unless it has no feature to chart."""
    for seed in range(repeats):
        first = np.random.default_rng(seed).permutation(len(data.whole())) % 2 == 0
        for half in first, ~first:
            try:
                yield briers(data.where(half), data.where(~half), target)
            except DataError:
                continue


def row(name, figures):
    print(f"| {name} | {' | '.join(f'{figure:.3f}' for figure in figures)} |", flush=True)


def run(bench):
    print("| Brier score | default | `--textbook` | constant |")
    print("|---|---|---|---|")
    tables = {name: loaded.dataset(inputs.DATA / "tables" / name) for name in TABLES}
    row("jm1, tested on pc1", briers(tables["jm1.arff"], tables["pc1.arff"]))
    for name, data in tables.items():
        row(name, np.mean(list(halves(data, None, 5)), axis=0))
    for name, target in CORPORA.items():
        data = loaded.dataset(inputs.DATA / f"text/{name}.jsonl.gz")
        row(f"{name} {target or ''}", np.mean(list(halves(data, target, 1)), axis=0))
