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
        self._y, self._classes = problem.y, len(problem.classes)
        self._count = min(method.neighbours or NEIGHBOURS, len(problem.y))

    def predict(self, features: Features) -> Array:
        queries, predicted = self._distance.scaled(features), np.empty(len(features), np.int32)

        def classify(part: slice) -> None:
            distances = self._distance.to_all(queries[part])
            scratch = vote_buffers(self._count, self._classes)
            _classify(distances, self._y, self.weighted, *scratch, predicted[part])

        map_all(classify, self._distance.blocks(len(features)))
        return predicted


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


def vote(near: Array, rows: Array, y: Array, weighted: bool, votes: Array) -> int:
    """Return the class that the nearest rows vote for, and leave `votes` as zeros."""
    for at in range(len(near)):
        if rows[at] >= 0:
            votes[y[rows[at]]] += 1 / max(near[at], TIE) if weighted else 1.0
    winner, most = 0, 0.0
    for row in rows:
        if row >= 0:
            if votes[y[row]] > most:
                winner, most = y[row], votes[y[row]]
            votes[y[row]] = 0
    return winner


@kernel
def _classify(
    distances: Array,
    y: Array,
    weighted: bool,
    near: Array,
    rows: Array,
    votes: Array,
    predicted: Array,
) -> None:
    for query in range(len(distances)):
        clear_nearest(near, rows)
        offer_all(distances[query], near, rows)
        predicted[query] = vote(near, rows, y, weighted, votes)
