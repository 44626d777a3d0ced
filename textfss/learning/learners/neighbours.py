"""Classify by a vote of the nearest neighbours, under ReliefF's distance."""

import numpy as np

from textfss.learning.distance import Distance
from textfss.learning.features import Features
from textfss.learning.learners.learner import Learner
from textfss.learning.problem import Problem
from textfss.native import Array, kernel
from textfss.options.method import Method
from textfss.runtime.parallel import map_all

NEIGHBOURS = 5
TIE = 1e-10


class Neighbours(Learner):
    """Equal distances go to the earlier row, and equal votes to the nearer neighbour."""

    weighted = False

    def __init__(self, problem: Problem, method: Method) -> None:
        self._distance = Distance(problem.features)
        self._y = problem.y
        self._count = min(method.neighbours or NEIGHBOURS, len(problem.y))
        self._last: tuple[Features, Array, Array] | None = None

    def predict(self, features: Features) -> Array:
        return self._voted(features, 0)[0]

    def scores(self, features: Features) -> Array:
        """Return each class's share of the votes."""
        return self._voted(features, self.class_count)[1].T

    def _voted(self, features: Features, classes: int) -> tuple[Array, Array]:
        predicted = np.empty(len(features), np.int32)
        shares = np.zeros((classes, len(features)), np.float32)
        votes = np.zeros(self.class_count)
        _vote_all(*self._nearest(features), self._y, self.weighted, votes, predicted, shares)
        return predicted, shares

    def _nearest(self, features: Features) -> tuple[Array, Array]:
        """Find the neighbours' distances and rows, once for both `predict` and `scores`."""
        if (last := self._last) is None or last[0] is not features:
            queries, shape = self._distance.scaled(features), (len(features), self._count)
            near, rows = np.empty(shape), np.empty(shape, np.int32)

            def find(part: slice) -> None:
                _find_nearest(self._distance.to_all(queries[part]), near[part], rows[part])

            map_all(find, self._distance.blocks(len(features)))
            last = self._last = features, near, rows
        return last[1:]


class WeightedNeighbours(Neighbours):
    """Each neighbour's vote weighs one over its distance."""

    weighted = True


def vote_buffers(count: int, classes: int) -> tuple[Array, Array, Array]:
    """Allocate room for the neighbours' distances and rows, and for each class's votes."""
    return np.empty(count), np.empty(count, np.int32), np.zeros(classes)


def clear_nearest(near: Array, rows: Array) -> None:
    """Empty the list of nearest rows. Kernels call this, and the functions below."""
    for at in range(len(near)):
        near[at], rows[at] = np.inf, -1


def _is_closer(distance: float, row: int, other_distance: float, other_row: int) -> bool:
    return distance < other_distance - TIE or (distance <= other_distance + TIE and row < other_row)


def offer(distance: float, row: int, near: Array, rows: Array) -> float:
    """Keep the row if it is among the nearest. Return how far away a later one may be."""
    at = len(near) - 1
    if _is_closer(distance, row, near[at], rows[at]):
        while at and _is_closer(distance, row, near[at - 1], rows[at - 1]):
            near[at], rows[at] = near[at - 1], rows[at - 1]
            at -= 1
        near[at], rows[at] = distance, row
    return near[len(near) - 1] + TIE


def offer_all(distances: Array, near: Array, rows: Array) -> None:
    """Offer every row. Few are near, so test 16 at a time, which takes a single comparison."""
    reach = np.inf
    for start in range(0, len(distances), 16):
        found = start + 16 > len(distances)
        if not found:
            for step in range(16):
                found |= distances[np.uint64(start + step)] < reach
        for row in range(start, min(start + 16, len(distances)) if found else 0):
            if distances[np.uint64(row)] < reach:
                reach = offer(distances[row], row, near, rows) - 2 * TIE  # a later tie loses


def vote(near: Array, rows: Array, y: Array, weighted: bool, votes: Array, shares: Array) -> int:
    """Return the class that the nearest rows vote for, and leave `votes` as zeros.

    Unless `shares` is empty, set the share of each class that has a vote.
    """
    total = 0.0
    for at in range(len(near)):
        if rows[at] >= 0:
            weight = 1 / max(near[at], TIE) if weighted else 1.0
            votes[y[rows[at]]] += weight
            total += weight
    winner, most = 0, 0.0
    for row in rows:
        if row >= 0:
            if votes[y[row]] > most:
                winner, most = y[row], votes[y[row]]
            if len(shares) and votes[y[row]]:
                shares[y[row]] = votes[y[row]] / total
            votes[y[row]] = 0
    return winner


@kernel
def _find_nearest(distances: Array, near: Array, rows: Array) -> None:
    for query in range(len(distances)):
        clear_nearest(near[query], rows[query])
        offer_all(distances[query], near[query], rows[query])


@kernel
def _vote_all(
    near: Array,
    rows: Array,
    y: Array,
    weighted: bool,
    votes: Array,
    predicted: Array,
    shares: Array,
) -> None:
    for query in range(len(near)):
        predicted[query] = vote(near[query], rows[query], y, weighted, votes, shares[:, query])
