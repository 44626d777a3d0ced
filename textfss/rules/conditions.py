"""The tests that rules are made of, and the rows that pass each, as bits.

A set of rows is a Python integer. Rows are grouped by class, so most words hold one class only.
"""

from collections.abc import Iterable
from functools import cache

import numpy as np

from textfss.coding import Coding
from textfss.errors import DataError
from textfss.locks import cached_property
from textfss.native import Array, kernel
from textfss.native.primitives import count_ones, trailing_zeros
from textfss.order import best_first
from textfss.problem import Problem
from textfss.strings import string_array

Rule = tuple[int, ...]  # tests, all of which a row must pass
Ranges = dict[int, frozenset[int]]  # for each feature that a rule tests, the ranges that pass
MAX_BYTES = 2 << 30
_MARK_COST = 3  # of counting one mark, in words


class Conditions:
    """Test t passes the rows that have one value of `feature[t]`, or if negated, any other.

    A numeric value stands for its range and those below it. A gap passes no test. Bit i is the
    problem's row `order[i]`. Tests go by their features' names, which settles ties.
    """

    def __init__(self, problem: Problem, coding: Coding, order: Array, negation: bool) -> None:
        if len(coding) * len(order) // 8 > MAX_BYTES:
            raise DataError("the ranges of so many rows need over 2 GB; select fewer columns first")
        self.coding, self.columns, self.size = coding, problem.columns, len(order)
        self._problem = problem
        self.everything = (1 << self.size) - 1
        self.features, self.order, self.negation = problem.features, order, negation
        self.range_counts = np.diff(coding.starts) - coding.has_gap
        self.is_numeric = (self.features.level_counts < 0) & (coding.cuts is not None)
        self._marks = coding.marks(self.features)[order]
        self._layout = coding.starts, coding.unmarked, coding.has_gap, self.is_numeric
        self._bits = np.zeros((-(-self.size // 64), len(coding) + 1), np.uint64)  # words by values
        _set_bits(self._marks.indptr, self._marks.indices, *self._layout, self._bits)
        self._value, self.is_negated = self._tests()
        self.feature = coding.feature_of[self._value]
        # A feature without gaps gets the empty set that follows the values.
        self._gap = np.where(coding.has_gap, coding.starts[1:] - 1, len(coding))[self.feature]
        self.rows, self.rows_in = cache(self._rows), cache(self._rows_in)

    def __len__(self) -> int:
        return len(self.feature)

    @cached_property
    def possible(self) -> int:
        """All the tests that the data allows: a number may be cut at any of its values."""
        distinct = (
            self._problem.runs.distinct[self.is_numeric].sum() if self.is_numeric.any() else 0
        )
        return int(2 * distinct + np.count_nonzero(~self.is_numeric[self.feature]))

    def covered(self, rule: Iterable[int], rows: int) -> int:
        for test in rule:
            rows &= self.rows(test)
        return rows

    def within(self, ranges: Ranges, rows: int) -> int:
        for feature, codes in ranges.items():
            rows &= sum(self.rows_in(feature, code) for code in codes)  # ranges never overlap
        return rows

    def count(self, *sets: int) -> Array:
        """Sets by tests: how many of each set's rows pass each test."""
        bits, needed, tests = self._counted
        marks = self._marks.indptr.view(np.uint32), self._marks.indices.view(np.uint32)
        counts = np.empty((len(sets), len(self)), np.int64)
        scratch = np.empty(len(needed), np.int64), np.empty(len(self.coding) + 1, np.int64)
        _count(self.words(*sets), bits, needed, tests, *marks, *self._layout, *scratch, counts)
        return counts

    def words(self, *sets: int) -> Array:
        """A row of 64-bit words for each set."""
        packed = b"".join([rows.to_bytes(8 * len(self._bits), "little") for rows in sets])
        return np.frombuffer(packed, np.uint64).reshape(len(sets), len(self._bits))

    def ranges(self, rule: Rule) -> Ranges:
        ranges: Ranges = {}
        for test in rule:
            feature = int(self.feature[test])
            code = int(self._value[test] - self.coding.starts[feature])
            own = range(code + 1) if self.is_numeric[feature] else [code]
            so_far = ranges.get(feature, frozenset(range(self.range_counts[feature])))
            narrow = so_far.difference if self.is_negated[test] else so_far.intersection
            ranges[feature] = narrow(own)
        return ranges

    def _tests(self) -> tuple[Array, Array]:
        """Each test's value, and whether it is negated. No two say the same."""
        coding, feature = self.coding, self.coding.feature_of
        is_numeric, counts = self.is_numeric[feature], self.range_counts[feature]
        is_highest = is_numeric & (np.arange(len(coding)) == coding.starts[feature] + counts - 1)
        plain = coding.reportable(absent=False) & ~is_highest
        has_own_opposite = (counts == 2) & (coding.cuts is not None)
        negated = plain & (is_numeric | (self.negation & ~has_own_opposite))
        values = np.concatenate([np.flatnonzero(plain), np.flatnonzero(negated)])
        is_negated = np.arange(len(values)) >= plain.sum()
        names = string_array(self.columns.names)
        name_rank = np.argsort(best_first(np.zeros(len(names)), names))
        order = np.lexsort((values, name_rank[feature[values]], is_negated & ~is_numeric[values]))
        return values[order], is_negated[order]

    @cached_property
    def _counted(self) -> tuple[Array, Array, Array]:
        """Only the sets that tests need; and each test's own set, its gaps and its negation."""
        needed, places = np.unique(np.append(self._value, self._gap), return_inverse=True)
        layout = np.stack([places[: len(self)], places[len(self) :], self.is_negated])
        return self._bits.take(needed, axis=1), needed, layout.astype(np.uint32)

    def _rows(self, test: int) -> int:
        own = self._set(self._value[test])
        return (
            self.everything & ~own & ~self._set(self._gap[test]) if self.is_negated[test] else own
        )

    def _rows_in(self, feature: int, code: int) -> int:
        value = self.coding.starts[feature] + code
        below = self._set(value - 1) if code and self.is_numeric[feature] else 0
        return self._set(value) & ~below

    def _set(self, value: int) -> int:
        return int.from_bytes(self._bits[:, value].tobytes(), "little")


@kernel
def _set_bits(
    indptr: Array,
    marks: Array,
    starts: Array,
    unmarked: Array,
    has_gap: Array,
    is_numeric: Array,
    bits: Array,
) -> None:
    for word, own in enumerate(bits):
        present = np.uint64(0)
        for row in range(64 * word, min(64 * word + 64, len(indptr) - 1)):
            bit = np.uint64(1) << np.uint64(row & 63)
            present |= bit
            for value in marks[indptr[row] : indptr[row + 1]]:
                own[value] |= bit
        for feature in range(len(unmarked)):
            rest = present
            for value in range(starts[feature], starts[feature + 1]):
                rest &= ~own[value]
            own[unmarked[feature]] = rest
            if is_numeric[feature]:
                for value in range(starts[feature] + 1, starts[feature + 1] - has_gap[feature]):
                    own[value] |= own[value - 1]


def _count_marks(words: Array, indptr: Array, marks: Array, by_value: Array) -> None:
    for value in range(len(by_value)):
        by_value[value] = 0
    for at, word in enumerate(words):
        while word:
            row, word = 64 * at + trailing_zeros(word), word & (word - np.uint64(1))
            for cell in range(indptr[row], indptr[row + 1]):
                by_value[marks[cell]] += 1


def _count_bits(words: Array, bits: Array, stored: Array) -> None:
    for place in range(len(stored)):
        stored[place] = 0
    for at, word in enumerate(words):
        own = bits[at]
        for place in range(len(stored) if word else 0):
            stored[place] += count_ones(own[place] & word)


@kernel
def _count(
    sets: Array,
    bits: Array,
    needed: Array,
    tests: Array,
    indptr: Array,
    marks: Array,
    starts: Array,
    unmarked: Array,
    has_gap: Array,
    is_numeric: Array,
    stored: Array,
    by_value: Array,
    counts: Array,
) -> None:
    """By words, or by the rows' own marks where those are far fewer."""
    places, gaps, is_negated = tests[0], tests[1], tests[2]
    for side, words in enumerate(sets):
        total = used = 0
        for word in words:
            total, used = total + count_ones(word), used + (word != 0)
        cells = total * len(marks) / (len(indptr) - 1) + len(by_value)
        if _MARK_COST * cells > used * len(stored):
            _count_bits(words, bits, stored)
        else:
            _count_marks(words, indptr, marks, by_value)
            for feature in range(len(unmarked)):
                rest = total
                for value in range(starts[feature], starts[feature + 1]):
                    rest -= by_value[value]
                by_value[unmarked[feature]] = rest
                if is_numeric[feature]:
                    for value in range(starts[feature] + 1, starts[feature + 1] - has_gap[feature]):
                        by_value[value] += by_value[value - 1]
            for place, value in enumerate(needed):
                stored[place] = by_value[value]
        for test in range(len(places)):
            count = stored[places[test]]
            counts[side, test] = total - stored[gaps[test]] - count if is_negated[test] else count
