"""Holds the samplers. Each takes a problem and a size; most keep the classes' shares."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from textfss.arrays.offsets import offsets_of
from textfss.arrays.products import sums_by_group
from textfss.arrays.sparse import Matrix, Sparse, stack
from textfss.learning.features import Features, is_mostly_zeros
from textfss.learning.folds import rank_in_class, stratified_sample
from textfss.learning.one_hot import OneHot
from textfss.learning.problem import Problem
from textfss.native import Array, kernel
from textfss.rules.ranges import Likelihoods
from textfss.runtime import notes
from textfss.sampling.kmeans import Clusters, kmeans

MAX_CLUSTERS = 2_000  # at a time, since k-means costs rows times clusters


@dataclass(frozen=True)
class MadeUp:
    values: Matrix
    y: Array


def random_rows(problem: Problem, size: int, seed: int) -> Array:
    return stratified_sample(problem.y, size)


def balanced(problem: Problem, size: int, seed: int) -> Array:
    """Take the same number of rows from each class, so no more than the smallest has."""
    each, smallest = max(size // len(problem.classes), 1), int(problem.sizes.min())
    if each > smallest and size < len(problem.y):
        name = problem.classes[problem.sizes.argmin()]
        notes.notice(f"class {name!r} has only {smallest:,} rows, so every class gives that many")
    return np.flatnonzero(rank_in_class(problem.y) < min(each, smallest))


def cliff(problem: Problem, size: int, seed: int) -> Array:
    """Keep the rows whose ranges have the most B-squared for their class (Peters and Menzies)."""
    value_index, y, powers = problem.value_index, problem.y, np.zeros(len(problem.y))
    reportable, by_class = value_index.reportable(absent=False), np.argsort(y, kind="stable")
    indicators = problem.indicators
    rows = by_class, offsets_of(problem.sizes), indicators.indptr, indicators.indices
    implicit, scratch = value_index.implicit[value_index.feature_of], np.zeros(len(value_index))
    for cells, likelihoods in Likelihoods.of_each_class(problem.tables):
        scores = likelihoods.b_squared() * reportable[cells.values]
        _add_powers(cells.labels, cells.values, scores, *rows, implicit, scratch, powers)
    order = np.argsort(-np.round(powers, 12), kind="stable")
    return order[rank_in_class(y[order]) < _quotas(problem, size)[y[order]]]


def prototypes(problem: Problem, size: int, seed: int) -> Array:
    clustered = _clusters(problem, size, seed)
    return np.concatenate([rows[found.nearest_rows()] for rows, found in clustered])


def centroids(problem: Problem, size: int, seed: int) -> MadeUp:
    parts, y = [], []
    for rows, found in _clusters(problem, size, seed):
        parts.append(_typical(problem.features.take_rows(rows), found.of_row))
        y += [problem.y[rows[0]]] * len(parts[-1])
    return MadeUp(stack(parts), np.array(y))


def _quotas(problem: Problem, size: int) -> Array:
    chosen = problem.y[stratified_sample(problem.y, size)]
    return np.bincount(chosen, minlength=len(problem.classes))


def _groups(problem: Problem, size: int) -> Iterator[tuple[Array, int]]:
    """Yield rows to cluster together, and their number of clusters. A huge class is split up."""
    for label, quota in enumerate(_quotas(problem, size).tolist()):
        rows, parts = np.flatnonzero(problem.y == label), math.ceil(quota / MAX_CLUSTERS)
        for part in range(parts):
            yield rows[part::parts], len(range(part, quota, parts))


def _clusters(problem: Problem, size: int, seed: int) -> Iterator[tuple[Array, Clusters]]:
    """Yield rows of one class, and their clusters. A table's numbers are scaled to a range of 1."""
    features = problem.features

    def scaled(rows: Array | slice) -> Matrix:
        values = features.values[rows]
        return values if features.columns.terms else features.scaling.apply(values)

    one_hot = OneHot.fit(features.level_counts, map(scaled, features.parts()))
    with notes.progress("clustering", len(features), "row") as advance:
        for number, (rows, count) in enumerate(_groups(problem, size)):
            points = one_hot.encode(scaled(rows))
            points = points.take_columns(_used_columns(points))
            random = np.random.default_rng([seed, number])
            yield rows, kmeans(points if is_mostly_zeros(points) else points.dense(), count, random)
            advance(len(rows))


def _used_columns(cells: Sparse) -> Array:
    """Return the columns with a cell, and the first lest there be none. A class has few terms."""
    return np.flatnonzero(np.bincount(np.append(cells.indices, 0)))


def _typical(features: Features, of_row: Array) -> Matrix:
    """Return the means of numbers and the modes of nominals, as (clusters, columns)."""
    cells, count = features.by_row, int(of_row.max()) + 1
    used = _used_columns(cells)
    cells, sizes = cells.take_columns(used), np.bincount(of_row)[:, None]
    missing = np.isnan(cells.data)
    known = sizes - sums_by_group(cells.with_data(missing.astype(float)), of_row, count)
    sums = sums_by_group(cells.with_data(np.where(missing, 0, cells.data)), of_row, count)
    typical = sums / np.where(known, known, np.nan)
    if (is_nominal := features.level_counts[used] >= 0).any():
        nominal = is_nominal[cells.indices] & ~missing
        places = (of_row[cells.row_of_cells()] * cells.width + cells.indices)[nominal]
        at, levels = _commonest(places, cells.data[nominal].astype(int), known.ravel())
        typical.flat[at] = levels
    result = Sparse.from_dense(typical).remap(used.astype(np.int32), len(features.columns))
    return result if isinstance(features.values, Sparse) else result.dense()


def _commonest(places: Array, levels: Array, known: Array) -> tuple[Array, Array]:
    """Return each place and its commonest level, the first of equals. Level 0 is implicit."""
    span = levels.max(initial=0) + 1
    pairs, counts = np.unique(places * span + levels, return_counts=True)
    places, levels = np.divmod(pairs, span)
    implicit = known - np.bincount(places, counts, len(known))
    order = np.lexsort((-counts, places))
    best = order[np.unique(places[order], return_index=True)[1]]
    return places[best], np.where(counts[best] > implicit[places[best]], levels[best], 0)


@kernel
def _add_powers(
    labels: Array,
    values: Array,
    scores: Array,
    rows: Array,
    bounds: Array,
    indptr: Array,
    indicators: Array,
    implicit: Array,
    by_value: Array,
    powers: Array,
) -> None:
    """Add each cell's score to the rows that have its class and its value. Cells come by class."""
    start = 0
    while start < len(labels):
        label, end, implicit_sum = labels[start], start, 0.0
        while end < len(labels) and labels[end] == label:
            by_value[values[end]] = scores[end]
            implicit_sum += scores[end] * (values[end] == implicit[values[end]])
            end += 1
        for row in rows[bounds[label] : bounds[label + 1]]:
            power = implicit_sum
            for value in indicators[indptr[row] : indptr[row + 1]]:
                power += by_value[value] - by_value[implicit[value]]
            powers[row] += power
        for value in values[start:end]:
            by_value[value] = 0
        start = end
