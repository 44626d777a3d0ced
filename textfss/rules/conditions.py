"""Lists the tests that rules are made of, and finds and counts the rows that pass each.

A set of rows is the bits of a Python integer. Rows are grouped by class, so most 64-bit words
hold one class only.
"""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from textfss.arrays.strings import string_array
from textfss.data.order import best_first
from textfss.learning.counts.value_index import ValueIndex
from textfss.learning.problem import Problem
from textfss.native import Array, kernel
from textfss.native.primitives import count_ones, trailing_zeros
from textfss.runtime.locks import cached_property

Rule = tuple[int, ...]  # tests, all of which a row must pass
Ranges = dict[int, frozenset[int]]  # for each feature that a rule tests, the ranges that pass
_CACHED_BYTES = 32 << 20  # for each cache of sets
_FEW_RANGES = 64
_DISTINCT_CUTS = 32
_INDICATOR_COST = 3  # counting one indicator takes as long as counting this many words
_FREE_WORDS = 1 << 22  # a table of this many words is too small to matter


class Conditions:
    """Test t passes the rows that have one value of `feature[t]`, or if negated, any other.

    A numeric value stands for its range and those below it. A missing value passes only the test
    "is missing", which a feature has if that tells the class. Bit i is the problem's row
    `order[i]`. Tests are sorted by their features' names, which settles ties.
    """

    def __init__(
        self, problem: Problem, value_index: ValueIndex, order: Array, negation: bool
    ) -> None:
        self.value_index, self.columns, self.size = value_index, problem.columns, len(order)
        self._problem = problem
        self.everything = (1 << self.size) - 1
        self.features, self.order, self.negation = problem.features, order, negation
        self.range_counts = np.diff(value_index.starts) - value_index.has_missing
        self.is_numeric = (self.features.level_counts < 0) & (value_index.cuts is not None)
        self._indicators = value_index.indicators(self.features)[order]
        starts = value_index.starts
        has_missing = value_index.has_missing | value_index.missing_is_value
        self.known_counts = np.diff(starts) - has_missing
        self._layout = starts, value_index.implicit, has_missing, self.is_numeric
        self._holders, self._word_count = self._indicators.transposed(), -(-self.size // 64)
        self._value, self.is_negated = self._tests()
        self.feature = value_index.feature_of[self._value]
        # A negated test leaves out the missing values, or the empty set after the last value.
        missing = np.where(has_missing, starts[1:] - 1, len(value_index))[self.feature]
        self._missing = np.where(missing == self._value, len(value_index), missing)
        cached = lru_cache(max(_CACHED_BYTES // (8 * self._word_count), 4 * _FEW_RANGES))
        self.rows, self._rows_in = cached(self._passing), cached(self._having)

    def __len__(self) -> int:
        return len(self.feature)

    @cached_property
    def possible(self) -> int:
        """Count all the tests that the data allows, if a number may be cut at any of its values."""
        return self._allowed(cuts=self.size)

    def effective_among(self, offered: int) -> int:
        """Count the tests that differ enough to give luck a new try, which near cuts do not.

        If the labels had a say in the columns, each of the `offered` ones had its tries.
        """
        each = 1 if self.columns.terms else _DISTINCT_CUTS
        return max(self._allowed(cuts=_DISTINCT_CUTS), offered * each * (1 + self.negation))

    def covered(self, rule: Iterable[int], rows: int) -> int:
        for test in rule:
            rows &= self.rows(test)
        return rows

    def within(self, ranges: Ranges, rows: int) -> int:
        for feature, codes in ranges.items():
            if len(codes) > _FEW_RANGES:
                rows &= self._having(feature, *codes)
            else:
                rows &= sum(self._rows_in(feature, code) for code in codes)  # ranges never overlap
        return rows

    def count(self, *sets: int) -> Array:
        """Count the rows of each set that pass each test, as (sets, tests)."""
        bits, needed, tests = self._counted
        cells = self._indicators.indptr.view(np.uint32), self._indicators.indices.view(np.uint32)
        counts = np.empty((len(sets), len(self)), np.int64)
        scratch = np.empty(len(needed), np.int64), np.empty(len(self.value_index) + 1, np.int64)
        _count(self.words(*sets), bits, needed, tests, *cells, *self._layout, *scratch, counts)
        return counts

    def words(self, *sets: int) -> Array:
        """Return the sets as 64-bit words, (sets, words)."""
        packed = b"".join([rows.to_bytes(8 * self._word_count, "little") for rows in sets])
        return np.frombuffer(packed, np.uint64).reshape(len(sets), self._word_count)

    def ranges(self, rule: Rule) -> Ranges:
        passing: dict[int, Array] = {}
        for test in rule:
            feature, mask = int(self.feature[test]), self._passing_ranges(test)
            passing[feature] = mask & passing.get(feature, True)
        return {feature: frozenset(mask.nonzero()[0].tolist()) for feature, mask in passing.items()}

    def bounds(self, feature: int, codes: frozenset[int]) -> int:
        """Count the bounds of some ranges of a number. Being missing, or known, counts as one."""
        known = int(self.known_counts[feature])
        edges = (codes ^ {code + 1 for code in codes}) - {0, known, known + 1}
        return len(edges) + (known in codes) or int(self.range_counts[feature] > known)

    def size_of(self, feature: int, codes: frozenset[int]) -> int:
        """Count the tests that it takes to name these ranges."""
        if self.is_numeric[feature]:
            return max(self.bounds(feature, codes), 1)
        return max(min(len(codes), int(self.known_counts[feature]) - len(codes)), 1)

    def _allowed(self, cuts: int) -> int:
        distinct = self._problem.sorted_columns.distinct if self.is_numeric.any() else 0
        numeric = 2 * (np.minimum(distinct, cuts) * self.is_numeric).sum()
        return int(numeric + np.count_nonzero(~self.is_numeric[self.feature]))

    def _tests(self) -> tuple[Array, Array]:
        """Return each test's value, and whether it is negated. No two tests say the same."""
        value_index, feature = self.value_index, self.value_index.feature_of
        is_numeric, counts = self.is_numeric[feature], self.known_counts[feature]
        is_last, is_missing = value_index.codes == counts - 1, value_index.codes == counts
        plain = value_index.reportable(absent=False) & ~(is_last & (is_numeric | (counts == 1)))
        is_binary = (counts == 2) & (value_index.cuts is not None)
        negated = plain & (is_numeric | is_missing | (self.negation & ~is_binary))
        values = np.concatenate([np.flatnonzero(plain), np.flatnonzero(negated)])
        is_negated = np.arange(len(values)) >= plain.sum()
        names = string_array(self.columns.names)
        name_rank = np.argsort(best_first(np.zeros(len(names)), names))
        order = np.lexsort((values, name_rank[feature[values]], is_negated & ~is_numeric[values]))
        return values[order], is_negated[order]

    @cached_property
    def _counted(self) -> tuple[Array, Array, Array]:
        """Return the bits, (words, needed), of the values that tests need, then those, and a map.

        The map, (3, tests), has the places of a test's value and of its feature's missing value,
        and whether it is negated. No bits are made if values are too many for them ever to pay.
        """
        needed, places = np.unique(np.append(self._value, self._missing), return_inverse=True)
        layout = np.stack([places[: len(self)], places[len(self) :], self.is_negated])
        cells, values = self._indicators, len(self.value_index) + 1
        pays = self._word_count * len(needed) < _INDICATOR_COST * len(cells.indices) + _FREE_WORDS
        bits = np.zeros((self._word_count * pays, values), np.uint64)  # words by values
        _set_bits(cells.indptr, cells.indices, *self._layout, bits)
        return bits.take(needed, axis=1), needed, layout.astype(np.uint32)

    def _passing_ranges(self, test: int) -> Array:
        """Return a mask of the ranges of the test's feature that pass it."""
        feature = self.feature[test]
        code = self._value[test] - self.value_index.starts[feature]
        known = self.known_counts[feature]
        passing = np.arange(self.range_counts[feature]) < known * self.is_negated[test]
        first = 0 if self.is_numeric[feature] and code < known else code
        passing[first : code + 1] = not self.is_negated[test]
        return passing

    def _passing(self, test: int) -> int:
        return self._set(self.feature[test], self._passing_ranges(test))

    def _having(self, feature: int, *codes: int) -> int:
        return self._set(feature, np.array(codes))

    def _set(self, feature: int, ranges: Array) -> int:
        """Return the rows in some ranges; if one is implicit, as the rows not in the others."""
        first, end = self.value_index.starts[feature : feature + 2]
        chosen = np.zeros(end - first, bool)
        chosen[: self.range_counts[feature]][ranges] = True
        has_implicit = chosen[self.value_index.implicit[feature] - first]
        bounds, words = self._holders.indptr[first : end + 1], np.zeros(self._word_count, np.uint64)
        _set_holder_bits(chosen != has_implicit, bounds, self._holders.indices, words)
        rows = int.from_bytes(words.tobytes(), "little")
        return self.everything ^ rows if has_implicit else rows


@kernel
def _set_holder_bits(chosen: Array, bounds: Array, holders: Array, words: Array) -> None:
    for value in range(len(chosen)):
        for at in range(bounds[value], bounds[value + 1] if chosen[value] else 0):
            words[holders[at] >> 6] |= np.uint64(1) << np.uint64(holders[at] & 63)


@kernel
def _set_bits(
    indptr: Array,
    indicators: Array,
    starts: Array,
    implicit: Array,
    has_missing: Array,
    is_numeric: Array,
    bits: Array,
) -> None:
    """Fill `bits`, (words, values), with the rows that have each value, or a lower range."""
    for word, by_value in enumerate(bits):
        present = np.uint64(0)
        for row in range(64 * word, min(64 * word + 64, len(indptr) - 1)):
            bit = np.uint64(1) << np.uint64(row & 63)
            present |= bit
            for value in indicators[indptr[row] : indptr[row + 1]]:
                by_value[value] |= bit
        for feature in range(len(implicit)):
            rest = present
            for value in range(starts[feature], starts[feature + 1]):
                rest &= ~by_value[value]
            by_value[implicit[feature]] = rest
            if is_numeric[feature]:
                for value in range(starts[feature] + 1, starts[feature + 1] - has_missing[feature]):
                    by_value[value] |= by_value[value - 1]


def _count_indicators(words: Array, indptr: Array, indicators: Array, by_value: Array) -> None:
    for value in range(len(by_value)):
        by_value[value] = 0
    for at, word in enumerate(words):
        while word:
            row, word = 64 * at + trailing_zeros(word), word & (word - np.uint64(1))
            for cell in range(indptr[row], indptr[row + 1]):
                by_value[indicators[cell]] += 1


def _count_bits(words: Array, bits: Array, stored: Array) -> None:
    for place in range(len(stored)):
        stored[place] = 0
    for at, word in enumerate(words):
        word_bits = bits[at]
        for place in range(len(stored) if word else 0):
            stored[place] += count_ones(word_bits[place] & word)


@kernel
def _count(
    sets: Array,
    bits: Array,
    needed: Array,
    tests: Array,
    indptr: Array,
    indicators: Array,
    starts: Array,
    implicit: Array,
    has_missing: Array,
    is_numeric: Array,
    stored: Array,
    by_value: Array,
    counts: Array,
) -> None:
    """Fill `counts`, (sets, tests), by words, or by the rows' indicators if those are far fewer."""
    places, missing, is_negated = tests[0], tests[1], tests[2]
    for side, words in enumerate(sets):
        total = used = 0
        for word in words:
            total, used = total + count_ones(word), used + (word != 0)
        cells = total * len(indicators) / (len(indptr) - 1) + len(by_value)
        if len(bits) and _INDICATOR_COST * cells > used * len(stored):
            _count_bits(words, bits, stored)
        else:
            _count_indicators(words, indptr, indicators, by_value)
            for feature in range(len(implicit)):
                rest = total
                for value in range(starts[feature], starts[feature + 1]):
                    rest -= by_value[value]
                by_value[implicit[feature]] = rest
                if is_numeric[feature]:
                    for value in range(
                        starts[feature] + 1, starts[feature + 1] - has_missing[feature]
                    ):
                        by_value[value] += by_value[value - 1]
            for place, value in enumerate(needed):
                stored[place] = by_value[value]
        for test in range(len(places)):
            count = stored[places[test]]
            counts[side, test] = (
                total - stored[missing[test]] - count if is_negated[test] else count
            )
