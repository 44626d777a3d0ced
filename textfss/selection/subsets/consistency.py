"""Judge a subset by consistency (Liu and Setiono 1996).

The merit is the share of rows that are in the majority class of their pattern of values.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from textfss.arrays.offsets import offsets_of
from textfss.learning.problem import Problem
from textfss.native import Array, kernel
from textfss.options.method import Method
from textfss.selection.subsets.criterion import Incremental, Subset

# A value's tallies are its rows in this part and in this group, its most rows in any part, and the
# sum of their squares. A feature also has the largest part in which its value is always implicit.
_IN_PART, _IN_GROUP, _MOST, _SQUARES, _FIRST_WHOLE = range(5)


@dataclass(frozen=True)
class _Patterns:
    """Rows are grouped by their pattern of values, and groups of a single class are dropped.

    Group g has the parts from `groups[g]` up to `groups[g + 1]`, one for each class, largest first.
    Part p is the `sizes[p]` rows from `rows[firsts[p]]` on.
    """

    rows: Array
    keys: Array  # for each of the rows, its group
    groups: Array
    firsts: Array
    sizes: Array

    @classmethod
    def of(cls, rows: Array, keys: Array, y: Array) -> "_Patterns":
        """Group rows that are sorted by their patterns' keys, and then by their classes."""
        is_new = np.diff(keys, prepend=-1) != 0
        firsts = np.flatnonzero(is_new | (np.diff(y[rows], prepend=-1) != 0))
        sizes = np.diff(firsts, append=len(rows))
        parts = np.diff(np.flatnonzero(is_new[firsts]), append=len(firsts))
        mixed, parts = np.repeat(parts > 1, parts), parts[parts > 1]
        rows, sizes = rows[mixed.repeat(sizes)], sizes[mixed]
        keys = np.arange(len(parts)).repeat(parts)
        order = np.argsort(keys * len(rows) - sizes, kind="stable")
        firsts = offsets_of(sizes)[order]
        return cls(rows, keys.repeat(sizes), offsets_of(parts), firsts, sizes[order])


class Consistency(Incremental[_Patterns]):
    def __init__(self, problem: Problem, method: Method) -> None:
        super().__init__(problem, method)
        self.useless = problem.value_index.distinct_values() < 2
        self._holders = problem.indicators.transposed()
        self._split = lru_cache(1)(self._split_uncached)

    def empty(self) -> _Patterns:
        y = self.problem.y
        return _Patterns.of(np.argsort(y, kind="stable"), np.zeros(len(y), int), y)

    def added(self, state: _Patterns, feature: int) -> _Patterns:
        first, end = self.problem.value_index.starts[feature : feature + 2]
        holders, values = self._holders[first:end], np.full(len(self.problem.y), end - first)
        values[holders.indices] = holders.row_of_cells()
        keys = state.keys * (end - first + 1) + values[state.rows]
        order = np.argsort(keys, kind="stable")
        return _Patterns.of(state.rows[order], keys[order], self.problem.y)

    def with_each(self, subset: Subset, candidates: Array) -> Array:
        return 1 - self._split(subset)[candidates, 0] / len(self.problem.y)

    def promise(self, subset: Subset, candidates: Array) -> Array:
        """Count the clashing pairs that each candidate parts, as the merit is often level."""
        return self._split(subset)[candidates, 1]

    def _split_uncached(self, subset: Subset) -> Array:
        """Return (features, 2): rows left wrong, and pairs of different classes newly parted."""
        problem, state = self.problem, self.state(subset)
        value_index, indicators = problem.value_index, problem.indicators
        gains = np.zeros((len(problem.columns), 2), np.int64)
        scratch = (
            np.zeros((len(value_index), 4), np.int64),
            np.zeros((len(gains), 5), np.int64),
            np.empty((4, len(value_index) + 1), np.uint32),
        )
        patterns = state.rows, state.groups, state.firsts, state.sizes
        unsigned = indicators.indices.view(np.uint32), value_index.feature_of.view(np.uint32)
        wrong = _split_all(*patterns, indicators.indptr, *unsigned, *scratch, gains)
        gains[:, 0] = wrong - gains[:, 0]
        return gains


@kernel
def _split_all(
    rows: Array,
    groups: Array,
    firsts: Array,
    sizes: Array,
    indptr: Array,
    indicators: Array,
    feature_of: Array,
    by_value: Array,
    by_feature: Array,
    lists: Array,
    gains: Array,
) -> int:
    """Count the rows outside their group's majority, and put what each feature wins in `gains`.

    A feature's row in `by_feature` stands for its implicit value. Only explicit values are visited:
    a part that has none of a feature has the implicit value in all its rows.
    """
    part_values, part_features, values, features = lists[0], lists[1], lists[2], lists[3]
    wrong = 0
    for group in range(len(groups) - 1):
        part_sizes, value_count, feature_count = sizes[groups[group] : groups[group + 1]], 0, 0
        group_size = 0
        for part, size in enumerate(part_sizes):
            first, seen, touched = firsts[groups[group] + part], 0, 0
            for row in rows[first : first + size]:
                for value in indicators[indptr[row] : indptr[row + 1]]:
                    part_values[seen] = value
                    seen += by_value[value, _IN_PART] == 0
                    by_value[value, _IN_PART] += 1
            for value in part_values[:seen]:
                count, feature = by_value[value, _IN_PART], feature_of[value]
                values[value_count], part_features[touched] = value, feature
                value_count += by_value[value, _IN_GROUP] == 0
                touched += by_feature[feature, _IN_PART] == 0
                by_feature[feature, _IN_PART] += count
                _close_part(by_value, value, count, count * count)
            for feature in part_features[:touched]:
                rest = size - by_feature[feature, _IN_PART]
                features[feature_count] = feature
                feature_count += by_feature[feature, _IN_GROUP] == 0
                by_feature[feature, _FIRST_WHOLE] += by_feature[feature, _FIRST_WHOLE] == part
                _close_part(by_feature, feature, rest, rest * rest - size * size)
            group_size += size
        wrong += group_size - part_sizes[0]
        for value in values[:value_count]:
            count, most, squares = _close_group(by_value, value)
            gains[feature_of[value], 0] += most
            gains[feature_of[value], 1] -= count * count - squares
        for feature in features[:feature_count]:
            count, most, squares = _close_group(by_feature, feature)
            whole, by_feature[feature, _FIRST_WHOLE] = by_feature[feature, _FIRST_WHOLE], 0
            most = max(most, part_sizes[whole] if whole < len(part_sizes) else 0)
            gains[feature, 0] += most - part_sizes[0]
            gains[feature, 1] += group_size * group_size - (group_size - count) ** 2 + squares
    return wrong


def _close_part(tallies: Array, at: int, count: int, square: int) -> None:
    tallies[at, _IN_GROUP] += tallies[at, _IN_PART]
    tallies[at, _IN_PART], tallies[at, _MOST] = 0, max(tallies[at, _MOST], count)
    tallies[at, _SQUARES] += square


def _close_group(tallies: Array, at: int) -> tuple[int, int, int]:
    found = tallies[at, _IN_GROUP], tallies[at, _MOST], tallies[at, _SQUARES]
    tallies[at, _IN_GROUP] = tallies[at, _MOST] = tallies[at, _SQUARES] = 0
    return found
