"""Sort each column by value, which is all that cuts and count-based scores need of a table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from textfss.arrays.offsets import offsets_of
from textfss.arrays.sparse import Matrix, Sparse, split_like, stack
from textfss.learning.folds import rank_in_class
from textfss.native import Array, kernel
from textfss.native.primitives import prefetch
from textfss.runtime.locks import cached_property
from textfss.runtime.parallel import map_all, slices

MISSING = np.inf  # sorts last; numpy sorts several times faster where there is no NaN
_BLOCK_CELLS = 1 << 14  # cells sorted together, few enough to stay in the cache
_LONG_CLASS = 256  # rows; classes this long on average are sorted one by one


@dataclass(frozen=True)
class Block:
    """A block holds some columns as entries: a value, a class, and how many rows have both."""

    columns: slice
    indptr: Array  # where each column's entries start in the three arrays below
    values: Array
    labels: Array
    weights: Array

    @property
    def arrays(self) -> tuple[Array, Array, Array, Array]:
        return self.indptr, self.values, self.labels, self.weights


@dataclass(frozen=True)
class SortedColumns:
    """Each column's entries rise by value. A row that no entry counts has a 0 in that column."""

    blocks: list[Block]
    class_of: Array  # the class that each of the blocks' labels stands for
    sizes: Array  # the rows in each class

    @classmethod
    def of(
        cls, parts: Sequence[Matrix], y: Array | None = None, classes: int = 1
    ) -> "SortedColumns":
        """Sort the columns of these batches. `y` has each row's class, or -1 to omit the row."""
        y = np.zeros(sum(map(len, parts)), np.int32) if y is None else y
        sizes = np.bincount(y + 1, minlength=classes + 1)[1:]
        dense = [part for part in parts if not isinstance(part, Sparse)]
        blocks = _of_dense(dense, y, sizes) if dense else _of_sparse(parts, y)
        return cls(blocks, np.arange(classes, dtype=np.int32), sizes)

    def against_rest(self, number: int) -> "SortedColumns":
        size = self.sizes[number]
        is_target = (self.class_of == number).astype(np.int32)
        return replace(self, class_of=is_target, sizes=np.array([self.sizes.sum() - size, size]))

    def take_columns(self, chosen: list[int]) -> "SortedColumns | None":
        """Return these columns, or None if they share blocks: then sorting again is quick."""
        if len(self.blocks) < self.blocks[-1].columns.stop:
            return None
        taken = [self.blocks[column] for column in chosen]
        blocks = [replace(block, columns=slice(at, at + 1)) for at, block in enumerate(taken)]
        return replace(self, blocks=blocks)

    def values_of(self, column: int) -> Array:
        block = next(block for block in self.blocks if column < block.columns.stop)
        return block.values[slice(*block.indptr[column - block.columns.start :][:2])]

    @cached_property
    def has_missing(self) -> Array:
        missing = [_column_sums(block, block.values == MISSING) for block in self.blocks]
        return np.concatenate(missing) > 0

    @cached_property
    def distinct(self) -> Array:
        """Count the distinct known values of each column."""

        def count(block: Block) -> Array:
            is_new = np.append(True, block.values[1:] != block.values[:-1])
            is_new[block.indptr[:-1][np.diff(block.indptr) > 0]] = True
            is_new = is_new[: len(block.values)] & (block.values != 0) & (block.values != MISSING)
            nonzero = _column_sums(block, block.weights * (block.values != 0))
            return _column_sums(block, is_new) + (nonzero < self.sizes.sum())

        return np.concatenate(map_all(count, self.blocks))


def _column_sums(block: Block, amounts: Array) -> Array:
    return np.diff(offsets_of(amounts)[block.indptr])


def _of_dense(parts: Sequence[Array], y: Array, sizes: Array) -> list[Block]:
    """Sort dense columns. A long class is first sorted by itself, which spares a slow argsort."""
    bounds, width = offsets_of(sizes), parts[0].shape[1]
    places = np.where(y < 0, -1, bounds[y] + rank_in_class(y + 1))
    columns = np.empty((width, bounds[-1]))
    pieces = [
        (np.ascontiguousarray(part[rows]), part_places[rows])
        for part, part_places in zip(parts, split_like(places, parts), strict=True)
        for rows in slices(len(part), max(16 * _BLOCK_CELLS // width, 64))
    ]
    map_all(lambda piece: _transpose(*piece, columns), pieces)
    by_class = bounds[-1] >= _LONG_CLASS * len(sizes)

    def sort(part: slice) -> Block:
        cells = columns[part]
        for start, end in pairwise(bounds.tolist()) if by_class else ():
            cells[:, start:end].sort(axis=1)
        values, indptr = cells.reshape(-1), np.zeros(len(cells) + 1, np.int32)
        labels, weights = np.empty((2, cells.size), np.int32)
        count = _join_equals(values, bounds, indptr, labels, weights)
        block = Block(part, indptr, values[:count], labels[:count], weights[:count])
        return _sorted(block, merging=by_class and len(cells) == 1 and len(sizes) <= 16)

    return map_all(sort, slices(width, _BLOCK_CELLS // max(bounds[-1], 1)))


def _of_sparse(parts: Sequence[Matrix], y: Array) -> list[Block]:
    rows = Sparse.from_matrix(stack(parts))
    columns, y = (rows if y.min(initial=0) >= 0 else rows[y >= 0]).transposed(), y[y >= 0]
    firsts = np.searchsorted(columns.indptr, np.arange(0, len(columns.data) + 1, _BLOCK_CELLS))

    def sort(part: slice) -> Block:
        cells = columns[part]
        values, ones = np.fmin(cells.data, MISSING, dtype=float), np.ones_like(cells.indices)
        return _sorted(Block(part, cells.indptr, values, y[cells.indices], ones), merging=False)

    bounds = np.unique([0, *firsts, len(columns)]).tolist()
    return map_all(sort, [slice(*pair) for pair in pairwise(bounds)])


def _sorted(block: Block, merging: bool) -> Block:
    """Sort each column. numpy's stable sort is faster only for `merging` a few sorted stretches."""
    order = np.argsort(block.values, kind="stable" if merging else None)
    column_of = np.repeat(np.arange(len(block.indptr) - 1, dtype=np.int32), np.diff(block.indptr))
    result = Block(block.columns, block.indptr, *map(np.empty_like, block.arrays[1:]))
    _order_in_columns(order, column_of, *block.arrays[1:], block.indptr.copy(), *result.arrays[1:])
    return result


@kernel
def _transpose(rows: Array, places: Array, columns: Array) -> None:
    """Copy row r to `columns[:, places[r]]`, a few rows at a time so that they stay cached."""
    for start in range(0, len(rows), 64):
        for column in range(rows.shape[1]):
            for row in range(np.uint64(start), np.uint64(min(start + 64, len(rows)))):
                value = rows[row, column]
                if places[row] >= 0:
                    columns[column, np.uint64(places[row])] = value if value < MISSING else MISSING


@kernel
def _join_equals(values: Array, bounds: Array, indptr: Array, labels: Array, weights: Array) -> int:
    """Merge equal neighbours into entries, in place. A column's classes lie between `bounds`."""
    count, one = np.uint64(0), np.uint64(1)
    for column in range(len(indptr) - 1):
        first = column * bounds[len(bounds) - 1]
        for label in range(len(bounds) - 1):
            last, weight = np.nan, 0
            for at in range(np.uint64(first + bounds[label]), np.uint64(first + bounds[label + 1])):
                value = values[at]
                count += np.uint64(value != last)
                last, weight = value, weight * (value == last) + 1
                values[count - one], labels[count - one] = value, label
                weights[count - one] = weight
        indptr[column + 1] = count
    return int(count)


@kernel
def _order_in_columns(
    order: Array,
    column_of: Array,
    values: Array,
    labels: Array,
    weights: Array,
    cursor: Array,
    new_values: Array,
    new_labels: Array,
    new_weights: Array,
) -> None:
    for position, entry in enumerate(order):
        ahead = order[min(position + 16, len(order) - 1)]
        prefetch(values, ahead)
        prefetch(labels, ahead)
        at = cursor[column_of[entry]]
        cursor[column_of[entry]] = at + 1
        value, label, weight = values[entry], labels[entry], weights[entry]
        new_values[at], new_labels[at], new_weights[at] = value, label, weight
