"""Counts of feature values by class. Only the pairs of a value and a class that occur are held."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from textfss.arrays.sparse import Sparse
from textfss.learning.counts.association import Association, association
from textfss.learning.counts.sorted_columns import MISSING, Block, SortedColumns
from textfss.learning.counts.value_index import ValueIndex
from textfss.native import Array, kernel
from textfss.runtime.locks import cached_property
from textfss.runtime.parallel import map_all, slices

_BLOCK_CELLS = 1 << 18


class Cells(NamedTuple):
    """Some pairs of a class and a value, by class."""

    labels: Array
    values: Array
    counts: Array
    known: Array  # the rows of the class in which the value's feature is not missing


@dataclass(frozen=True)
class Tables:
    """Every feature's contingency table, side by side.

    `marked` is values by classes, and counts rows. It has nothing for a feature's unmarked value,
    which the rest of a class's rows have. Where the "classes" are another feature's values, some
    rows may lack one: those are in neither `marked` nor `sizes`, and `unlabelled` counts them.
    """

    coding: ValueIndex
    explicit: Sparse
    sizes: Array  # the rows in each class
    unlabelled: Array | None = None  # for each value

    @classmethod
    def from_explicit(cls, coding: ValueIndex, explicit: Array, sizes: Array) -> "Tables":
        """From dense counts of marks, classes by values."""
        return cls(coding, Sparse.from_dense(np.asarray(explicit, float)).transposed(), sizes)

    @classmethod
    def of_sorted(
        cls, sorted_columns: SortedColumns, level_counts: Array, coding: ValueIndex
    ) -> "Tables":
        assert coding.cuts
        layout = level_counts, coding.starts, coding.implicit
        cuts, classes = (coding.cuts.offsets, coding.cuts.points), len(sorted_columns.sizes)

        def count(block: Block) -> Sparse:
            values = int(coding.starts[block.columns.stop] - coding.starts[block.columns.start])
            room = min(len(block.values), values * classes)
            cells = np.zeros(values + 1, np.int32), np.empty(room, np.int32), np.zeros(room)
            given = block.columns.start, *block.arrays, sorted_columns.class_of, *layout, *cuts
            stored = _add_runs(*given, np.full(classes, -1), *cells)
            indptr = np.maximum.accumulate(cells[0])
            return Sparse(indptr, cells[1][:stored], cells[2][:stored], classes)

        return cls(
            coding, Sparse.stack(map_all(count, sorted_columns.blocks)), sorted_columns.sizes
        )

    @classmethod
    def count(cls, coding: ValueIndex, indicators: Sparse, y: Array, classes: int) -> "Tables":
        rows, labels = np.arange(len(y) + 1, dtype=np.int32), np.asarray(y, np.int32)
        membership = Sparse(rows, labels, np.ones(len(y), bool), classes)
        explicit = count_pairs(membership.transposed(), indicators).transposed()
        return cls(coding, explicit, np.bincount(y, minlength=classes))

    def against_rest(self, number: int) -> "Tables":
        """The class is number 1, and the rest 0."""
        own, size = self._by_class[number : number + 1].dense()[0], self.sizes[number]
        explicit = np.stack([self._all_classes - own, own])
        return Tables.from_explicit(
            self.coding, explicit, np.array([self.sizes.sum() - size, size])
        )

    @cached_property
    def counts(self) -> Array:
        """`counts[class, value]` counts rows. It is dense, so it is large if both are many."""
        return self.coding.with_implicit(self._by_class.dense(), self.sizes)

    @cached_property
    def totals(self) -> Array:
        """The rows that have each value."""
        return self.coding.with_implicit(self._all_classes, self.sizes.sum())

    def cells(self) -> Iterator[Cells]:
        """The pairs that occur, missing values aside, for a few classes at a time."""
        coding, width = self.coding, len(self.coding.implicit)
        for part in slices(len(self.sizes), _BLOCK_CELLS // width):
            own, sizes = self._by_class[part], self.sizes[part].repeat(width)
            places = own.row_of_cells() * width + coding.feature_of[own.indices]
            is_known = ~np.isin(own.indices, coding.missing_values)
            known = sizes - np.bincount(places[~is_known], own.data[~is_known], len(sizes))
            rest = sizes - np.bincount(places, own.data, len(sizes))
            explicit = places[is_known], own.indices[is_known], own.data[is_known]
            places = np.flatnonzero(rest)
            for at, values, counts in (
                explicit,
                (places, coding.implicit[places % width], rest[places]),
            ):
                yield Cells(part.start + at // width, values, counts, known[at])

    def information(self) -> Array:
        """H(class) - H(class | feature), in bits."""
        return self._association().score

    def gain_ratio(self) -> Array:
        found = self._association()
        return _ratio(found.score, found.value_entropy(self.coding))

    def symmetric_uncertainty(self) -> Array:
        found = self._association()
        return _ratio(2 * found.score, found.value_entropy(self.coding) + found.class_entropy)

    def chi_squared(self) -> Array:
        return self._association(squared=True).score

    def _association(self, squared: bool = False) -> Association:
        return association(self.coding, self.explicit, self.sizes, self.unlabelled, squared)

    @cached_property
    def _by_class(self) -> Sparse:
        return self.explicit.transposed()

    @cached_property
    def _all_classes(self) -> Array:
        return np.bincount(self._by_class.indices, self._by_class.data, len(self.coding))


def count_pairs(groups: Sparse, indicators: Sparse) -> Sparse:
    """Groups by values: how many rows of each mark each. `groups` is groups by rows."""
    counts = indicators.summed(groups.indices, groups.indptr)
    return counts.with_data(counts.data.astype(float))


def _ratio(top: Array, bottom: Array) -> Array:
    """0 where `bottom` is 0."""
    return np.divide(top, bottom, out=np.zeros(top.shape), where=bottom > 0)


@kernel
def _add_runs(
    first: int,
    indptr: Array,
    values: Array,
    labels: Array,
    weights: Array,
    class_of: Array,
    level_counts: Array,
    starts: Array,
    implicit: Array,
    offsets: Array,
    points: Array,
    latest: Array,
    ends: Array,
    classes: Array,
    counts: Array,
) -> int:
    """Runs come by value, so `latest`, each class's last cell, tells if a pair has one yet.

    `ends` is left as it is for a value that has no cell.
    """
    stored, opened, current = 0, 0, -1
    for column in range(first, first + len(indptr) - 1):
        cuts, code = points[offsets[column] : offsets[column + 1]], 0
        for run in range(indptr[column - first], indptr[column - first + 1]):
            if values[run] == MISSING:
                code = starts[column + 1] - starts[column] - 1
            elif level_counts[column] >= 0:
                code = int(values[run])
            while code < len(cuts) and values[run] > cuts[code]:
                code += 1
            value, label = starts[column] + code, class_of[labels[run]]
            if value == implicit[column]:
                continue
            if value != current:
                opened, current = stored, value
            if latest[label] < opened:
                latest[label], classes[stored] = stored, label
                stored += 1
                ends[value - starts[first] + 1] = stored
            counts[latest[label]] += weights[run]
    return stored
