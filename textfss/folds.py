"""Samples and folds that keep each class's share. They take rows in the shared order."""

from typing import NamedTuple

import numpy as np

from textfss import notes
from textfss.native import Array
from textfss.strings import offsets_of


class Limit(NamedTuple):
    """What a method takes whole by default, and how much of a larger input it takes."""

    whole: int
    part: int

    def of(self, size: int) -> int:
        return size if size <= self.whole else self.part


def rank_in_class(y: Array) -> Array:
    """How many earlier rows have the same class."""
    order = np.argsort(y, kind="stable")
    ranks = np.empty(len(y), np.int64)
    ranks[order] = np.arange(len(y)) - offsets_of(np.bincount(y))[y[order]]
    return ranks


def stratified_folds(y: Array, count: int) -> Array:
    """Each row's fold. Rows are dealt class by class, so that the folds differ by one at most."""
    folds = np.empty(len(y), np.int32)
    folds[np.argsort(y, kind="stable")] = np.arange(len(y)) % count
    return folds


def stratified_sample(y: Array, size: int) -> Array:
    """The positions of `size` rows. Each class has one before any has two."""
    ranks = rank_in_class(y)
    turns = np.where(ranks == 0, 0, (ranks + 0.5) / np.bincount(y)[y])
    return np.sort(np.argsort(turns, kind="stable")[:size])


def working_rows(y: Array, wanted: int | None, limit: Limit | None, what: str) -> Array | None:
    """The sample that a costly method works on, or None for all the rows."""
    size = wanted or (limit.of(len(y)) if limit else len(y))
    size = max(size, 2 * len(np.unique(y)))  # a lone row tells nothing of a class
    if size >= len(y):
        return None
    notes.notice(f"{what} uses a sample of {size:,} of the {len(y):,} rows; --rows changes that")
    return stratified_sample(y, size)
