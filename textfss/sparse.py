"""Sparse rows (CSR) without the cost of importing scipy."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from textfss.native import Array, kernel
from textfss.parallel import ordered_map, slices
from textfss.strings import offsets_of, ranges


@dataclass(frozen=True)
class Sparse:
    """Row i holds `data[indptr[i]:indptr[i + 1]]` at the same slice of `indices`, in any order.

    `indptr` starts at 0, and it and `indices` are int32. Kernels trust that every index is below
    `width`, so a reader checks that before it makes one of these.
    """

    indptr: Array
    indices: Array
    data: Array
    width: int

    @classmethod
    def from_dense(cls, values: Array) -> "Sparse":
        values = np.ascontiguousarray(values)
        indptr = np.zeros(len(values) + 1, np.int32)
        indices, data = np.empty(values.size + 1, np.int32), np.empty(values.size + 1, values.dtype)
        stored = _compress(values, indptr, indices, data)
        return cls(indptr, indices[:stored], data[:stored], values.shape[1])

    @classmethod
    def from_matrix(cls, values: "Matrix") -> "Sparse":
        return values if isinstance(values, Sparse) else cls.from_dense(values)

    @classmethod
    def from_scipy(cls, matrix: Any) -> "Sparse":
        rows = matrix.tocsr()
        rows.sum_duplicates()
        indptr, indices = (np.asarray(part, np.int32) for part in (rows.indptr, rows.indices))
        return cls(indptr, indices, np.asarray(rows.data, float), rows.shape[1])

    @classmethod
    def stack(cls, parts: Sequence["Sparse"]) -> "Sparse":
        return cls(
            offsets_of(np.concatenate([np.diff(part.indptr) for part in parts])),
            np.concatenate([part.indices for part in parts]),
            np.concatenate([part.data for part in parts]),
            max(part.width for part in parts),
        )

    def __len__(self) -> int:
        return len(self.indptr) - 1

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), self.width

    def __getitem__(self, rows: slice | Array) -> "Sparse":
        starts = self.indptr[:-1][rows]
        lengths = self.indptr[1:][rows] - starts
        cells: slice | Array
        if isinstance(rows, slice) and len(starts):
            cells = slice(starts[0], starts[-1] + lengths[-1])
        else:
            cells = ranges(starts, lengths)
        return Sparse(offsets_of(lengths), self.indices[cells], self.data[cells], self.width)

    def row_of_cells(self) -> Array:
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.indptr))

    def with_data(self, data: Array) -> "Sparse":
        return replace(self, data=data)

    def remap(self, new_column: Array, width: int) -> "Sparse":
        """Move column j to `new_column[j]`, or drop it where that is -1."""
        indptr = np.zeros_like(self.indptr)
        indices = np.empty(len(self.indices) + 1, np.int32)
        data = np.empty(len(indices), self.data.dtype)
        old = self.indptr.view(np.uint32), self.indices.view(np.uint32), self.data
        kept = _remap(*old, new_column, indptr, indices, data)
        return Sparse(indptr, indices[:kept], data[:kept], width)

    def take_columns(self, chosen: Sequence[int] | Array) -> "Sparse":
        new_column = np.full(self.width, -1, np.int32)
        new_column[chosen] = np.arange(len(chosen))
        return self.remap(new_column, len(chosen))

    def repeats_a_column(self) -> int:
        """The number, from 1, of the first row that holds some column twice, or else 0."""
        unsigned = self.indptr.view(np.uint32), self.indices.view(np.uint32)
        return _first_repeat(*unsigned, np.zeros(self.width, np.int32))

    def without_zeros(self) -> "Sparse":
        stored = self.data != 0
        if stored.all():
            return self
        return Sparse(
            offsets_of(stored)[self.indptr], self.indices[stored], self.data[stored], self.width
        )

    def transposed(self) -> "Sparse":
        """Its rows come out sorted."""
        indptr = offsets_of(np.bincount(self.indices, minlength=self.width))
        indices, data = np.empty_like(self.indices), np.empty_like(self.data)
        _transpose(self.indptr, self.indices, self.data, indptr.copy(), indices, data)
        return Sparse(indptr, indices, data, len(self))

    def sorted(self) -> "Sparse":
        if _rises(self.indptr, self.indices):
            return self
        return self.transposed().transposed()

    def means(self) -> Array:
        return np.bincount(self.indices, self.data, self.width) / max(len(self), 1)

    def deviations(self, means: Array) -> Array:
        """Each column's root mean square distance from `means`."""
        squares = np.bincount(self.indices, (self.data - means[self.indices]) ** 2, self.width)
        zeros = len(self) - np.bincount(self.indices, minlength=self.width)
        return np.sqrt((squares + zeros * means**2) / max(len(self), 1))

    def scatter(self, means: Array) -> Array:
        """The sum of the outer products of the rows less `means`."""
        total = np.zeros((self.width, self.width))
        if 8 * len(self.data) < len(self) * self.width:
            _add_outer(self.indptr, self.indices.view(np.uint32), self.data, total)
            own = self.means()
            return total + len(self) * (np.outer(own - means, own - means) - np.outer(own, own))
        for part in slices(len(self), (1 << 22) // self.width):
            centred = self[part].dense() - means
            total += centred.T @ centred
        return total

    def dense(self) -> Array:
        values = np.zeros(self.shape, self.data.dtype)
        values[self.row_of_cells(), self.indices] = self.data
        return values

    def to_scipy(self) -> Any:
        from scipy.sparse import csr_array

        ordered = self.sorted()
        return csr_array((ordered.data, ordered.indices, ordered.indptr), shape=self.shape)


Matrix = Sparse | Array


def as_sparse(values: Matrix) -> Sparse:
    """In the form that files want: sorted, and with no stored zeros."""
    if isinstance(values, Sparse):
        return values.without_zeros().sorted()
    return Sparse.from_dense(values)


def as_dense(values: Matrix) -> Array:
    return values.dense() if isinstance(values, Sparse) else np.ascontiguousarray(values)


def take_columns(values: Matrix, chosen: Sequence[int] | Array) -> Matrix:
    return (
        values.take_columns(chosen) if isinstance(values, Sparse) else values.take(chosen, axis=1)
    )


def take_rows(values: Matrix, rows: Array) -> Matrix:
    return (
        values[rows]
        if isinstance(values, Sparse)
        else _filled_in_parts(
            np.empty((len(rows), values.shape[1]), values.dtype),
            lambda part: values.take(rows[part], axis=0),
        )
    )


def transposed(values: Array) -> Array:
    """As a C-contiguous copy."""
    return _filled_in_parts(np.empty(values.shape, values.dtype, order="F"), values.__getitem__).T


def _filled_in_parts(result: Array, rows_of: Callable[[slice], Array]) -> Array:
    """On all cores, and a part at a time so that a change of layout stays within the cache."""

    def fill(part: slice) -> None:
        result[part] = rows_of(part)

    parts = slices(len(result), max((1 << 17) // max(result.shape[1], 1), 16))
    list(ordered_map(fill, parts) if len(parts) > 1 else map(fill, parts))
    return result


def stack(parts: Sequence[Matrix]) -> Matrix:
    sparse = [part for part in parts if isinstance(part, Sparse)]
    return Sparse.stack(sparse) if sparse else np.concatenate([as_dense(part) for part in parts])


@kernel
def _compress(values: Array, indptr: Array, indices: Array, data: Array) -> int:
    stored = np.uint64(0)
    for row in range(len(values)):
        for column in range(values.shape[1]):
            indices[stored], data[stored] = column, values[row, column]
            stored += np.uint64(values[row, column] != 0)
        indptr[row + 1] = stored
    return int(stored)


@kernel
def _add_outer(indptr: Array, indices: Array, data: Array, total: Array) -> None:
    for row in range(len(indptr) - 1):
        cells = range(np.uint64(indptr[row]), np.uint64(indptr[row + 1]))
        for one in cells:
            sums, value = total[indices[one]], data[one]
            for other in cells:
                sums[indices[other]] += value * data[other]


@kernel
def _remap(
    indptr: Array,
    indices: Array,
    data: Array,
    new_column: Array,
    new_indptr: Array,
    new_indices: Array,
    new_data: Array,
) -> int:
    kept = np.uint64(0)
    for row in range(len(indptr) - 1):
        for cell in range(indptr[row], indptr[row + 1]):
            column = new_column[indices[cell]]
            # Always write, and step on only for a kept cell: no branch to mispredict.
            new_indices[kept], new_data[kept] = column, data[cell]
            kept += np.uint64(column >= 0)
        new_indptr[row + 1] = kept
    return int(kept)


@kernel
def _transpose(
    indptr: Array, indices: Array, data: Array, cursor: Array, new_indices: Array, new_data: Array
) -> None:
    for row in range(len(indptr) - 1):
        for cell in range(indptr[row], indptr[row + 1]):
            at = cursor[indices[cell]]
            cursor[indices[cell]] = at + 1
            new_indices[at], new_data[at] = row, data[cell]


@kernel
def _rises(indptr: Array, indices: Array) -> int:
    for row in range(len(indptr) - 1):
        for cell in range(indptr[row] + 1, indptr[row + 1]):
            if indices[cell] <= indices[cell - 1]:
                return False
    return True


@kernel
def _first_repeat(indptr: Array, indices: Array, last_row: Array) -> int:
    for row in range(1, len(indptr)):
        for cell in range(indptr[row - 1], indptr[row]):
            if last_row[indices[cell]] == row:
                return row
            last_row[indices[cell]] = row
    return 0
