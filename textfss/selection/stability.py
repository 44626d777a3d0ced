"""Measure how often each feature would be chosen again, from a random half of the rows."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import repeat

import numpy as np
import pyarrow as pa

from textfss.data.labels import first_labels
from textfss.data.order import row_order
from textfss.learning.folds import rank_in_class
from textfss.learning.labelled import Labelled
from textfss.options.method import Method
from textfss.options.registry import SELECTORS
from textfss.runtime import notes
from textfss.runtime.errors import UsageError
from textfss.selection.ranking import Ranking


def with_stability(
    rankings: list[Ranking],
    again: Callable[[Labelled, Method], list[Ranking]],
    top: int,
    count: int,
) -> list[Ranking]:
    """Add the share of `count` half-samples in which `again` lists each feature, for its class."""
    data, hits = rankings[0].data, Counter[tuple[str | None, int]]()
    if not SELECTORS.entry(data.method.by).needs_labels:
        raise UsageError(f"--stability needs a method that uses labels, not --by {data.method.by}")
    if top >= len(data.columns):
        notes.notice(
            f"all {len(data.columns):,} make the top, so --stability needs a smaller --top"
        )
    targets = [data.classes[number] for number in data.class_numbers(data.method.target)]
    with notes.progress("stability", count, "sample") as advance, notes.muted():
        for half in _halves(data, count):
            # A rare one of several labels may be in none of these rows.
            present = sorted(set(targets) & set(half.classes)) if data.method.target else []
            if present or not data.method.target:
                for ranking in again(half, replace(data.method, target=present)):
                    hits.update(_listed(ranking))
            advance(1)
    shares = (np.array([hits[entry] for entry in _listed(r)]) / count for r in rankings)
    return [replace(r, stability=share) for r, share in zip(rankings, shares, strict=True)]


def _listed(ranking: Ranking) -> Iterator[tuple[str | None, int]]:
    return zip(ranking.classes or repeat(None), ranking.chosen.tolist(), strict=False)


def _halves(data: Labelled, count: int) -> Iterator[Labelled]:
    """Yield halves of each class's rows, rounded up. A row's first label is its class here."""
    batches = data.dataset.loaded()
    labels = first_labels(pa.concat_arrays([batch.labels for batch in batches]))
    y = labels.dictionary_encode("encode").indices.to_numpy()
    order, random = row_order(batches, data.method.seed), np.random.default_rng(data.method.seed)
    for _ in range(count):
        rows, wanted = random.permutation(order), np.zeros(len(y), bool)
        wanted[rows] = rank_in_class(y[rows]) % 2 == 0
        yield data.where(wanted)
