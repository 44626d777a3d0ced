"""Samples and folds that keep each class's share. They take rows in the shared order."""

from typing import NamedTuple

import numpy as np

from textfss.arrays.offsets import offsets_of
from textfss.native import Array, kernel
from textfss.runtime import notes


class Limit(NamedTuple):
    """What a method takes whole by default, and how much of a larger input it takes."""

    whole: int
    part: int

    def of(self, size: int) -> int:
        return size if size <= self.whole else self.part


def rank_in_class(y: Array) -> Array:
    """How many earlier rows have the same class."""
    ranks = np.empty(len(y), np.int32)
    _rank(np.ascontiguousarray(y, np.int32), np.zeros(y.max(initial=0) + 1, np.int32), ranks)
    return ranks


def stratified_folds(y: Array, count: int) -> Array:
    """Each row's fold. Rows are dealt class by class, so that the folds differ by one at most."""
    return (offsets_of(np.bincount(y))[y] + rank_in_class(y)) % count


def stratified_sample(y: Array, size: int) -> Array:
    """The positions of `size` rows. Each class has one before any has two."""
    if size >= len(y):
        return np.arange(len(y))
    ranks = rank_in_class(y)
    turns = np.where(ranks == 0, 0, (ranks + 0.5) / np.bincount(y)[y])
    edge = np.partition(turns, size)[size]
    chosen = turns < edge
    chosen[np.flatnonzero(turns == edge)[: size - np.count_nonzero(chosen)]] = True
    return np.flatnonzero(chosen)


def working_rows(y: Array, wanted: int | None, limit: Limit | None, what: str) -> Array | None:
    """The sample that a costly method works on, or None for all the rows."""
    size = wanted or (limit.of(len(y)) if limit else len(y))
    classes = int(np.count_nonzero(np.bincount(y)))
    size = max(size, 2 * classes)  # a lone row tells nothing of a class
    if size >= len(y):
        return None
    notes.notice(f"{what} uses a sample of {size:,} of the {len(y):,} rows; --rows changes that")
    return stratified_sample(y, size)


@kernel
def _rank(y: Array, seen: Array, ranks: Array) -> None:
    for row, label in enumerate(y):
        ranks[row] = seen[label]
        seen[label] += 1
