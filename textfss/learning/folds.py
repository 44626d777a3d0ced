"""Draw samples and folds that keep each class's share, from rows that `row_order` has shuffled."""

from typing import NamedTuple, Protocol

import numpy as np

from textfss.arrays.offsets import offsets_of
from textfss.native import Array, kernel
from textfss.runtime import notes


class Limit(NamedTuple):
    """By default a method takes all of an input up to size `whole`, and `part` of a larger one."""

    whole: int
    part: int

    def of(self, size: int) -> int:
        return size if size <= self.whole else self.part


class Rows(Protocol):
    """A `Problem` is one of these."""

    @property
    def y(self) -> Array: ...

    @property
    def copies(self) -> Array: ...


def folds_of(problem: Rows, count: int) -> Array:
    """Return each row's fold. Copies share one, so with very few rows a fold may be empty."""
    if np.bincount(problem.copies).max(initial=0) < 2:
        return stratified_folds(problem.y, count)
    return grouped_folds(problem.y, np.unique(problem.copies, return_inverse=True)[1], count)


def rank_in_class(y: Array) -> Array:
    """Count, for each row, the earlier rows that have the same class."""
    ranks = np.empty(len(y), np.int32)
    _rank(np.ascontiguousarray(y, np.int32), np.zeros(y.max(initial=0) + 1, np.int32), ranks)
    return ranks


def stratified_folds(y: Array, count: int) -> Array:
    """Return each row's fold. Rows are dealt class by class, so sizes differ by one at most."""
    return (offsets_of(np.bincount(y))[y] + rank_in_class(y)) % count


def grouped_folds(y: Array, groups: Array, count: int) -> Array:
    """Return each row's fold. Groups go largest first, each where its classes are scarcest."""
    first = np.unique(groups, return_index=True)[1]
    order = np.lexsort((first[groups], -np.bincount(groups)[groups]))
    folds, weights = np.empty(len(y), np.int64), 1 / np.maximum(np.bincount(y), 1)
    counts = np.zeros((count, len(weights)), np.int64), np.zeros(count, np.int64)
    _deal(order, y, groups, weights, *counts, folds)
    return folds


def stratified_sample(y: Array, size: int) -> Array:
    """Return the positions of `size` rows. Each class has one before any has two."""
    if size >= len(y):
        return np.arange(len(y))
    ranks = rank_in_class(y)
    turns = np.where(ranks == 0, 0, (ranks + 0.5) / np.bincount(y)[y])
    edge = np.partition(turns, size)[size]
    chosen = turns < edge
    chosen[np.flatnonzero(turns == edge)[: size - np.count_nonzero(chosen)]] = True
    return np.flatnonzero(chosen)


def even_limit(sizes: Array, total: int) -> int:
    """Return the highest limit on each size that keeps their sum within the total."""
    rising = np.sort(sizes, axis=None).astype(np.int64)
    return int(((total - (rising.cumsum() - rising)) // np.arange(len(rising), 0, -1)).max())


def working_rows(y: Array, wanted: int | None, limit: Limit | None, what: str) -> Array | None:
    """Return the positions of the rows that a costly method samples, or None for all."""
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


@kernel
def _deal(
    order: Array, y: Array, groups: Array, weights: Array, held: Array, sizes: Array, folds: Array
) -> None:
    start = 0
    while start < len(order):
        end = start
        while end < len(order) and groups[order[end]] == groups[order[start]]:
            end += 1
        best, least = 0, np.inf
        for fold in range(len(sizes)):
            crowding = 0.0
            for row in order[start:end]:
                crowding += held[fold, y[row]] * weights[y[row]]
            if crowding < least or (crowding == least and sizes[fold] < sizes[best]):
                best, least = fold, crowding
        for row in order[start:end]:
            folds[row] = best
            held[best, y[row]] += 1
        sizes[best] += end - start
        start = end
