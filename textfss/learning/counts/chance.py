"""Test whether a feature's table shows more of the class than shuffled labels would.

This is the G-test. Its chi-squared tail holds only where cells are well filled, which rare terms,
rare classes and many values all spoil. So the tail is fitted to the exact mean of G over all
shuffles, and is never taken to be less than the exact chance of the very table that was seen.
"""

import math
from typing import NamedTuple

import numpy as np

from textfss.learning.counts.contingency import Tables
from textfss.native import Array, kernel

_WELL_FILLED = 20.0  # rows expected in a cell, from which a series gives its mean term
_ACCURACY = 1e-12


class Evidence(NamedTuple):
    """Each array has a figure for each feature."""

    g: Array  # twice the log likelihood ratio, or 2 ln(2) times the rows times the InfoGain
    by_chance: Array  # the mean of `g` over all shuffles of the labels
    freedom: Array
    log_probability: Array  # of this very table, among those shuffles
    of_values: Array  # the `g` of the feature against itself
    of_classes: Array  # and that of the class against itself

    def beyond(self, coarser: "Evidence") -> "Evidence":
        """Return what these tables show that the same ones, with values pooled, do not."""
        return Evidence(*(fine - coarse for fine, coarse in zip(self, coarser, strict=True)))

    def earned(self) -> Array:
        """Return the share of `g` that is beyond chance: none at its mean, and all at its most.

        This is the adjusted mutual information of Vinh et al. (2010), over the plain one.
        """
        most = np.minimum(self.of_values, self.of_classes)
        room = (most - self.by_chance) * self.g
        return ((self.g - self.by_chance) * most / np.maximum(room, _ACCURACY)).clip(0, 1)

    def p_values(self) -> Array:
        """Return the chance of so large a `g`, by a gamma tail with its mean."""
        shapes, tails = np.minimum(self.by_chance, self.freedom) / 2, np.ones(len(self.g))
        _gamma_tails(shapes, self.g * shapes / np.maximum(self.by_chance, _ACCURACY), tails)
        return np.clip(tails, np.exp(np.minimum(self.log_probability, 0)), 1)


def evidence(tables: Tables) -> Evidence:
    """Gather what the test needs. A missing value is one more value here."""
    index, sizes, totals = tables.coding, tables.sizes.astype(int), tables.totals.astype(int)
    rows, cells = int(sizes.sum()), tables.explicit
    logs = np.log(np.maximum(np.arange(rows + 1), 1))
    x_log_x, log_factorials = logs * np.arange(rows + 1), logs.cumsum()

    def within_classes(function: Array) -> Array:
        sums, scratch = np.zeros(len(index.implicit)), np.zeros(len(sizes), int)
        layout = index.starts, cells.indptr, cells.indices, cells.data
        _sum_cells(function, *layout, sizes, scratch, sums)
        return sums

    def overall(function: Array) -> Array:
        return index.by_feature(function[totals]) - function[rows]

    distinct, means = np.flatnonzero(np.bincount(totals)), np.zeros(rows + 1)
    _mean_terms(distinct, *np.unique(sizes, return_counts=True), rows, x_log_x, means)
    freedom = (index.by_feature((totals > 0).astype(int)) - 1) * (np.count_nonzero(sizes) - 1)
    of_values = -2 * overall(x_log_x)
    return Evidence(
        np.maximum(of_values + 2 * within_classes(x_log_x), 0),
        2 * index.by_feature(means[totals]),
        freedom.astype(float),
        overall(log_factorials) - within_classes(log_factorials),
        of_values,
        np.full(len(freedom), 2 * (x_log_x[rows] - x_log_x[sizes].sum())),
    )


def q_values(p_values: Array) -> Array:
    """Return the least false discovery rate at which each counts (Benjamini and Hochberg 1995)."""
    falling, found = np.argsort(-p_values), np.empty(len(p_values))
    rates = p_values[falling] * len(p_values) / np.arange(len(p_values), 0, -1)
    found[falling] = np.minimum.accumulate(np.minimum(rates, 1))
    return found


@kernel
def _sum_cells(
    function: Array,
    starts: Array,
    indptr: Array,
    labels: Array,
    counts: Array,
    sizes: Array,
    explicit: Array,
    sums: Array,
) -> None:
    """Sum over each table's cells, less over its classes. Those with no explicit value cancel."""
    for feature in range(len(sums)):
        cells, total = range(indptr[starts[feature]], indptr[starts[feature + 1]]), 0.0
        for cell in cells:
            total += function[int(counts[cell])]
            explicit[labels[cell]] += int(counts[cell])
        for cell in cells:
            size = sizes[labels[cell]]
            total += function[size - explicit[labels[cell]]] - function[size]
            explicit[labels[cell]] = 0
        sums[feature] = total


def _mean_term(total: int, size: int, rows: int, x_log_x: Array) -> float:
    """Return the mean of k ln(k / expected), for a cell whose count k is hypergeometric."""
    expected = total * size / rows
    if expected > _WELL_FILLED:
        return (1 - total / rows) * (rows - size) / (rows - 1) / 2 * (1 + 1 / (6 * expected))
    count, weight, weights, terms = max(total + size - rows, 0), 1.0, 0.0, 0.0
    while weight > _ACCURACY * weights:
        weights, terms = weights + weight, terms + weight * x_log_x[count]
        weight *= (total - count) * (size - count)
        count += 1
        weight /= count * (rows - total - size + count)
    return terms / weights - expected * np.log(expected) if expected else 0.0


@kernel
def _mean_terms(
    totals: Array, sizes: Array, classes: Array, rows: int, x_log_x: Array, means: Array
) -> None:
    """Set `means[total]` for a value with so many rows. `classes` counts those of each size."""
    for total in totals:
        for at, size in enumerate(sizes):
            means[total] += classes[at] * _mean_term(total, size, max(rows, 1), x_log_x)


def _gamma_tail(shape: float, x: float) -> float:
    """Return Q(shape, x), by its series or continued fraction (DLMF 8.7.1 and 8.9.2).

    Importing scipy's would take half as long as a run on 20 Newsgroups does.
    """
    front = np.exp(shape * np.log(x) - x - math.lgamma(shape))
    if x < shape + 1:
        total = term = 1 / shape
        while term > _ACCURACY * total:
            shape += 1
            term *= x / shape
            total += term
        return 1 - front * total
    fraction = 0.0
    for depth in range(40 + int(np.sqrt(shape)), 0, -1):
        fraction = depth * (depth - shape) / (x + 2 * depth + 1 - shape - fraction)
    return front / (x + 1 - shape - fraction)


@kernel
def _gamma_tails(shapes: Array, xs: Array, tails: Array) -> None:
    for at in range(len(tails)):
        if shapes[at] > _ACCURACY and xs[at] > 0:
            tails[at] = _gamma_tail(shapes[at], xs[at])
