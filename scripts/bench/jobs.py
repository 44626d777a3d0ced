"""Describes every command as a job, on a corpus and on a table."""

import gzip
import json
import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from bench import rivals
from bench.inputs import DATA, made_once, write_records

CORPUS_SIZES = 200, 10_000, 100_000
TABLE_SIZES = 200, 100_000, 1_000_000
FITTED_ROWS = 5_000


class Job(NamedTuple):
    """A job with `fits` uses a model: ours by that command, and the rival's by that function."""

    command: str
    call: Callable | None  # of a `Data`; or with `fits`, of the model and the rows
    rival: Callable | None = None
    fits: tuple[str, Callable] | None = None


def _listed(sizes):
    return ",".join(map(str, sizes))


def _shared(top, dims, sizes):
    centres = rivals.CENTRES
    return [
        Job("rank", lambda d: d.rank(), rivals.scores),
        Job(f"select --top {top}", lambda d: d.select(top).matrix(), rivals.best),
        Job(
            "apply",
            lambda model, rows: model.apply(rows).matrix(),
            rivals.transform,
            (f"select --top {top} -o", rivals.scores),
        ),
        Job(f"lsi --dims {dims}", lambda d: d.lsi(dims).matrix(), rivals.svd),
        Job("pca", lambda d: d.pca().matrix(), rivals.pca),
        Job("lda", lambda d: d.lda().matrix(), rivals.lda),
        Job("fastmap", lambda d: d.fastmap().matrix(), rivals.plane),
        Job("sample", lambda d: d.sample().matrix(), rivals.stratified),
        Job(
            f"sample --by centroids --rows {centres}",
            lambda d: d.sample(centres, "centroids").matrix(),
            rivals.kmeans,
        ),
        Job("sample --by cliff", lambda d: d.sample(by="cliff").matrix()),
        Job("ranges", lambda d: d.ranges(), rivals.bayes),
        Job("nomogram", lambda d: d.nomogram(), rivals.bayes),
        Job("rules", lambda d: d.rules(), rivals.tree),
        Job(
            "predict",
            lambda model, rows: model.predict(rows),
            rivals.predict,
            ("rules --save", rivals.tree),
        ),
        Job(f"evaluate --top {_listed(sizes)}", lambda d: d.evaluate(top=sizes), rivals.search),
        Job("compare --subsets 50", None),
        Job("explore", None),
        Job("convert --to parquet", None, rivals.to_parquet),
    ]


CORPUS_JOBS = [
    Job("tokenize", lambda d: d.tokenize().matrix(), rivals.counts),
    Job("tfidf", lambda d: d.tfidf().matrix(), rivals.tfidf),
    *_shared(100, 100, rivals.TERM_SIZES),
    Job("twosample --target earn", None),
]
TABLE_JOBS = [
    Job("discretize", lambda d: d.discretize().matrix(), rivals.quantiles),
    Job(
        "discretize --by frequency", lambda d: d.discretize("frequency").matrix(), rivals.quantiles
    ),
    Job("discretize --by width", lambda d: d.discretize("width").matrix(), rivals.widths),
    *_shared(10, 10, rivals.TABLE_SIZES),
    Job("twosample --target late", lambda d: d.twosample("late"), rivals.spanning_tree),
    Job("info", None, rivals.describe),
]


@made_once("stories-{}.jsonl")
def corpus(path, documents):
    """Each story is a few phrases from the Reuters R8 stories of its class, so none repeats."""
    with gzip.open(DATA / "text/reuters-r8.jsonl.gz", "rt") as file:
        records = [json.loads(line) for line in file]
    phrases = {}
    for record in records:
        class_phrases = phrases.setdefault(record["label"], [])
        class_phrases += re.findall(r"(?:\S+\s+){12}", record["text"])
    random = np.random.default_rng(0)

    def story(number):
        label = records[random.integers(len(records))]["label"]
        picks = random.integers(len(phrases[label]), size=random.integers(2, 16)).tolist()
        return {"label": label, "text": "".join(phrases[label][at] for at in picks) + f"r{number}"}

    write_records(path, map(story, range(documents)))


@made_once("orders-{}.csv")
def table(path, rows):
    """Writes 16 numeric columns of several kinds, some with missing values, and 4 nominal ones."""
    random = np.random.default_rng(0)
    y = random.choice(4, rows, p=[0.55, 0.25, 0.15, 0.05])
    shifts = random.normal(size=(20, 4)) * (np.arange(20) % 3 == 0)[:, None]
    frame = pd.DataFrame(index=range(rows))
    for number, shift in enumerate(shifts):
        values = random.normal(size=rows) + shift[y]
        if number < 8:
            values = np.where(random.random(rows) < 0.03 * (number % 2), np.nan, values.round(4))
        elif number < 12:
            values = np.exp(3 + values).round(2)
        elif number < 16:
            values = random.poisson(np.exp(values / 2))
        else:
            names = np.array([f"kind {n}" for n in range(3 * (number - 15))])
            values = names[np.searchsorted(np.linspace(-1.5, 1.5, len(names) - 1), values)]
        frame[f"x{number}"] = values
    frame["label"] = np.array(["on time", "late", "returned", "lost"])[y]
    frame.to_csv(path, index=False)


KINDS = [("corpus", corpus, CORPUS_SIZES, CORPUS_JOBS), ("table", table, TABLE_SIZES, TABLE_JOBS)]
