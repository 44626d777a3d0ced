"""Count feature values by class, and hold only the pairs of a value and a class that occur."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from textfss.arrays.offsets import offsets_of
from textfss.arrays.sparse import Sparse
from textfss.learning.counts.association import Association, association
from textfss.learning.counts.sorted_columns import MISSING, Block, SortedColumns
from textfss.learning.counts.value_index import ValueIndex
from textfss.native import Array, kernel
from textfss.runtime.locks import cached_property
from textfss.runtime.parallel import map_all, slices

_BLOCK_CELLS = 1 << 18


class Cells(NamedTuple):
    """Each position holds a pair of a class and a value that occurs, and its number of rows."""

    labels: Array
    values: Array
    counts: Array
    known: Array  # the rows of the class in which the value's feature is not missing


@dataclass(frozen=True)
class Tables:
    """This holds every feature's contingency table, side by side.

    `explicit` is (values, classes), and counts rows. It omits each feature's implicit value, which
    the rest of a class's rows have. Where the "classes" are another feature's values, some rows may
    lack one: those are in neither `explicit` nor `sizes`, and `unlabelled` counts them.
    """

    coding: ValueIndex  # plug-ins know it by this name
    explicit: Sparse
    sizes: Array  # the rows in each class
    unlabelled: Array | None = None  # the rows without a class that have each value

    @classmethod
    def from_explicit(cls, index: ValueIndex, explicit: Array, sizes: Array) -> "Tables":
        """Build the tables from dense counts of the explicit values, (classes, values)."""
        return cls(index, Sparse.from_dense(np.asarray(explicit, float)).transposed(), sizes)

    @classmethod
    def of_sorted(cls, columns: SortedColumns, level_counts: Array, index: ValueIndex) -> "Tables":
        assert index.cuts
        layout = level_counts, index.starts, index.implicit
        cuts, classes = (index.cuts.offsets, index.cuts.points), len(columns.sizes)

        def count(block: Block) -> Sparse:
            values = int(index.starts[block.columns.stop] - index.starts[block.columns.start])
            room = min(len(block.values), values * classes)
            cells = np.zeros(values + 1, np.int32), np.empty(room, np.int32), np.zeros(room)
            given = block.columns.start, *block.arrays, columns.class_of, *layout, *cuts
            stored = _count_entries(*given, np.full(classes, -1), *cells)
            indptr = np.maximum.accumulate(cells[0])
            return Sparse(indptr, cells[1][:stored], cells[2][:stored], classes)

        tables = cls(index, Sparse.stack(map_all(count, columns.blocks)), columns.sizes)
        return tables if index.pooled is None else tables.regrouped(index)

    @classmethod
    def count(cls, index: ValueIndex, indicators: Sparse, y: Array, classes: int) -> "Tables":
        """Count the tables from (rows, values) indicators, and each row's class in `y`."""
        rows, labels = np.arange(len(y) + 1, dtype=np.int32), np.asarray(y, np.int32)
        membership = Sparse(rows, labels, np.ones(len(y), bool), classes)
        explicit = count_pairs(membership.transposed(), indicators).transposed()
        return cls(index, explicit, np.bincount(y, minlength=classes))

    def regrouped(self, index: ValueIndex, numbers: Array | None = None) -> "Tables":
        """Count by a coarser index, in which our values have these `numbers`, or else their own."""
        numbers = index.counted_as if numbers is None else index.counted_as[numbers]
        values = np.argsort(numbers, kind="stable")
        values = values[numbers[values] != index.implicit[self.coding.feature_of[values]]]
        bounds = offsets_of(np.bincount(numbers[values], minlength=len(index)))
        counts = self.explicit.with_data(self.explicit.data.astype(np.int64))
        counts = counts.summed(values, bounds, weighed=True)
        return Tables(index, counts.with_data(counts.data.astype(float)), self.sizes)

    def against_rest(self, number: int) -> "Tables":
        """Return the tables for two classes: this one as class 1, and all the rest as class 0."""
        in_class, size = self._by_class[number : number + 1].dense()[0], self.sizes[number]
        explicit = np.stack([self._all_classes - in_class, in_class])
        sizes = np.array([self.sizes.sum() - size, size])
        return Tables.from_explicit(self.coding, explicit, sizes)

    @cached_property
    def counts(self) -> Array:
        """Count the rows in a dense (classes, values) array, which is large if both are many."""
        return self.coding.with_implicit(self._by_class.dense(), self.sizes)

    @cached_property
    def totals(self) -> Array:
        """Count the rows that have each value."""
        return self.coding.with_implicit(self._all_classes, self.sizes.sum())

    def cells(self) -> Iterator[Cells]:
        """Yield the pairs that occur, missing values aside, for a few classes at a time."""
        index, width = self.coding, len(self.coding.implicit)
        for part in slices(len(self.sizes), _BLOCK_CELLS // width):
            stored, sizes = self._by_class[part], self.sizes[part].repeat(width)
            places = stored.row_of_cells() * width + index.feature_of[stored.indices]
            is_known = ~np.isin(stored.indices, index.missing_values)
            known = sizes - np.bincount(places[~is_known], stored.data[~is_known], len(sizes))
            rest = sizes - np.bincount(places, stored.data, len(sizes))
            explicit = places[is_known], stored.indices[is_known], stored.data[is_known]
            places = np.flatnonzero(rest)
            implicit = places, index.implicit[places % width], rest[places]
            for at, values, counts in explicit, implicit:
                yield Cells(part.start + at // width, values, counts, known[at])

    def information(self) -> Array:
        """Return each feature's information gain, H(class) - H(class | feature), in bits."""
        return self._association().score

    def gain_ratio(self) -> Array:
        """Return each feature's information gain divided by H(feature)."""
        found = self._association()
        return _ratio(found.score, found.value_entropy(self.coding))

    def symmetric_uncertainty(self) -> Array:
        """Return twice each feature's information gain divided by H(feature) + H(class)."""
        found = self._association()
        return _ratio(2 * found.score, found.value_entropy(self.coding) + found.class_entropy)

    def chi_squared(self) -> Array:
        """Return each feature's sum of (observed - expected)^2 / expected over its table."""
        return self._association(squared=True).score

    def _association(self, squared: bool = False) -> Association:
        return association(self.coding, self.explicit, self.sizes, self.unlabelled, squared)

    @cached_property
    def _by_class(self) -> Sparse:
        return self.explicit.transposed()

    @cached_property
    def _all_classes(self) -> Array:
        return np.bincount(self.explicit.row_of_cells(), self.explicit.data, len(self.coding))


def count_pairs(groups: Sparse, indicators: Sparse) -> Sparse:
    """Multiply (groups, rows) by (rows, values), which counts each group's rows by value."""
    counts = indicators.summed(groups.indices, groups.indptr)
    return counts.with_data(counts.data.astype(float))


def _ratio(top: Array, bottom: Array) -> Array:
    """Divide, with 0 as the result where `bottom` is 0."""
    return np.divide(top, bottom, out=np.zeros(top.shape), where=bottom > 0)


@kernel
def _count_entries(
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
    """Add a block's entries into sparse (values, classes) cells, and return how many are used.

    Entries come by value, so `latest`, each class's last cell, tells whether a pair has one yet.
    `ends` is left as it is for a value that has no cell.
    """
    stored, opened, current = 0, 0, -1
    for column in range(first, first + len(indptr) - 1):
        cuts, code = points[offsets[column] : offsets[column + 1]], 0
        for entry in range(indptr[column - first], indptr[column - first + 1]):
            if values[entry] == MISSING:
                code = starts[column + 1] - starts[column] - 1
            elif level_counts[column] >= 0:
                code = int(values[entry])
            while code < len(cuts) and values[entry] > cuts[code]:
                code += 1
            value, label = starts[column] + code, class_of[labels[entry]]
            if value == implicit[column]:
                continue
            if value != current:
                opened, current = stored, value
            if latest[label] < opened:
                latest[label], classes[stored] = stored, label
                stored += 1
                ends[value - starts[first] + 1] = stored
            counts[latest[label]] += weights[entry]
    return stored
