"""Consistency (Liu and Setiono 1996): the share of rows in their value pattern's majority class."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from textfss.method import Method
from textfss.native import Array, kernel
from textfss.problem import Problem
from textfss.selection.criterion import Incremental, Subset


@dataclass(frozen=True)
class _Patterns:
    """Group g, `rows[starts[g]:starts[g + 1]]`, shares a pattern. Groups of one class are gone."""

    rows: Array
    starts: Array


class Consistency(Incremental[_Patterns]):
    def __init__(self, problem: Problem, method: Method) -> None:
        super().__init__(problem, method)
        coding = problem.coding
        self.useless = np.diff(coding.starts) < 2
        self._holders = problem.marks.transposed()
        self._split = lru_cache(1)(self._split_uncached)

    def empty(self) -> _Patterns:
        rows = len(self.problem.y)
        return _Patterns(np.arange(rows), np.array([0, rows]))

    def added(self, state: _Patterns, feature: int) -> _Patterns:
        first, end = self.problem.coding.starts[feature : feature + 2]
        holders, values = self._holders[first:end], np.full(len(self.problem.y), end - first)
        values[holders.indices] = holders.row_of_cells()
        groups = np.repeat(np.arange(len(state.starts) - 1), np.diff(state.starts))
        keys = groups * (end - first + 1) + values[state.rows]
        order = np.argsort(keys, kind="stable")
        rows, starts = state.rows[order], np.flatnonzero(np.diff(keys[order], prepend=-1))
        y, sizes = self.problem.y[rows], np.diff(starts, append=len(rows))
        mixed = np.minimum.reduceat(y, starts) < np.maximum.reduceat(y, starts)
        return _Patterns(rows[np.repeat(mixed, sizes)], np.append(0, np.cumsum(sizes[mixed])))

    def with_each(self, subset: Subset, candidates: Array) -> Array:
        return 1 - self._split(subset)[candidates, 0] / len(self.problem.y)

    def promise(self, subset: Subset, candidates: Array) -> Array:
        """The merit is often level. Parting rows of different classes still gets somewhere."""
        return self._split(subset)[candidates, 1]

    def _split_uncached(self, subset: Subset) -> Array:
        """For each feature: the rows that stay wrong, and the clashing pairs that it parts."""
        problem, state = self.problem, self.state(subset)
        coding, marks, classes = problem.coding, problem.marks, len(problem.classes)
        gains = np.zeros((len(problem.columns), 2), np.int64)
        counts = np.zeros((len(coding), classes), np.int32)
        scratch = np.zeros((2, classes), np.int32), np.zeros((2, len(gains)), np.int32)
        layout = coding.feature_of, coding.starts, coding.unmarked
        cells = marks.indptr, marks.indices, problem.y
        wrong = _split_all(state.rows, state.starts, *cells, *layout, counts, *scratch, gains)
        gains[:, 0] = wrong - gains[:, 0]
        return gains


@kernel
def _split_all(
    rows: Array,
    groups: Array,
    indptr: Array,
    marks: Array,
    y: Array,
    feature_of: Array,
    starts: Array,
    unmarked: Array,
    counts: Array,
    by_class: Array,
    by_feature: Array,
    gains: Array,
) -> int:
    """Returns the rows outside their group's majority, and what each feature would win back."""
    sizes, present, seen_in, touched = by_class[0], by_class[1], by_feature[0], by_feature[1]
    wrong = 0
    for group in range(1, len(groups)):
        classes = features = majority = 0
        for row in rows[groups[group - 1] : groups[group]]:
            label = y[row]
            if not sizes[label]:
                present[classes] = label
                classes += 1
            sizes[label] += 1
            majority = max(majority, sizes[label])
            for value in marks[indptr[row] : indptr[row + 1]]:
                counts[value, label] += 1
                if seen_in[feature_of[value]] != group:
                    seen_in[feature_of[value]], touched[features] = group, feature_of[value]
                    features += 1
        size = groups[group] - groups[group - 1]
        wrong, clashes = wrong + size - majority, size * size
        for label in present[:classes]:
            clashes -= sizes[label] * sizes[label]
        for feature in touched[:features]:
            for label in present[:classes]:
                rest = sizes[label] + 0
                for value in range(starts[feature], starts[feature + 1]):
                    rest -= counts[value, label]
                counts[unmarked[feature], label] = rest
            gains[feature, 0] -= majority
            gains[feature, 1] += clashes
            for value in range(starts[feature], starts[feature + 1]):
                most = total = squares = 0
                for label in present[:classes]:
                    own, counts[value, label] = counts[value, label], 0
                    most, total, squares = max(most, own), total + own, squares + own * own
                gains[feature, 0] += most
                gains[feature, 1] -= total * total - squares
        for label in present[:classes]:
            sizes[label] = 0
    return wrong
