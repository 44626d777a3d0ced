"""Hold sparse rows in CSR form, without the cost of importing scipy."""

from collections.abc import Sequence, Sized
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from textfss.arrays.offsets import offsets_of
from textfss.native import Array, kernel
from textfss.native.primitives import prefetch
from textfss.runtime.parallel import map_all, slices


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
    def over(cls, values: "Matrix") -> "Sparse":
        """View `values` as sparse rows without a copy, so a dense table's zeros are stored."""
        if isinstance(values, Sparse):
            return values
        rows, width = values.shape
        indices = np.empty((rows, width), np.int32)
        _number_columns(indices)
        indptr = np.arange(rows + 1, dtype=np.int32) * np.int32(width)
        return cls(indptr, indices.ravel(), values.ravel(), width)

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
        indptr = offsets_of(lengths)
        if isinstance(rows, slice) and len(starts):
            cells = slice(starts[0], starts[0] + indptr[-1])
            return Sparse(indptr, self.indices[cells], self.data[cells], self.width)
        indices, data = (_spans(array, starts, indptr) for array in (self.indices, self.data))
        return Sparse(indptr, indices, data, self.width)

    def row_of_cells(self) -> Array:
        """Return the row of each stored cell, in the shape of `data`."""
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.indptr))

    def with_data(self, data: Array) -> "Sparse":
        return replace(self, data=data)

    def remap(self, new_column: Array, width: int) -> "Sparse":
        """Return (rows, width), with column j moved to `new_column[j]`, or dropped for -1."""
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
        """Return the number, from 1, of the first row that holds a column twice, or else 0."""
        unsigned = self.indptr.view(np.uint32), self.indices.view(np.uint32)
        return _first_repeat(*unsigned, np.zeros(self.width, np.int32))

    def without_zeros(self) -> "Sparse":
        stored = self.data != 0
        if stored.all():
            return self
        indptr = offsets_of(stored)[self.indptr]
        return Sparse(indptr, self.indices[stored], self.data[stored], self.width)

    def transposed(self) -> "Sparse":
        """Return the transpose (columns, rows), with the indices of each of its rows sorted."""
        indptr = offsets_of(np.bincount(self.indices, minlength=self.width))
        indices, data = np.empty_like(self.indices), np.empty_like(self.data)
        _transpose(self.indptr, self.indices, self.data, indptr.copy(), indices, data)
        return Sparse(indptr, indices, data, len(self))

    def sorted(self) -> "Sparse":
        if _rises(self.indptr, self.indices):
            return self
        return self.transposed().transposed()

    def summed(self, rows: Array, bounds: Array, weighed: bool = False) -> "Sparse":
        """Return int64 sums (groups, columns), where group g is `rows[bounds[g]:bounds[g + 1]]`.

        A cell counts 1, or if `weighed` its value, which must be a whole number above 0.
        """
        visited = self.indptr[1:][rows] - self.indptr[rows]
        room = min(int(visited.sum()), (len(bounds) - 1) * self.width) + 1
        indptr = np.zeros(len(bounds), np.int32)
        indices, data = np.empty(room, np.int32), np.empty(room, np.int64)
        weights = self.data if weighed else data[:0]
        given = self.indptr.view(np.uint32), self.indices.view(np.uint32), weights
        sums = np.zeros(self.width, np.int64), indptr, indices.view(np.uint32), data
        stored = _sum_rows(*given, np.asarray(rows, np.int32).view(np.uint32), bounds, *sums)
        return Sparse(indptr, indices[:stored], data[:stored], self.width)

    def moments(self, centre: Array | None = None) -> Array:
        """Return the count, sum and sum of squares (3, columns) of known cells less `centre`."""
        centre, sums = np.zeros(self.width) if centre is None else centre, np.zeros((self.width, 4))
        _add_moments(self.indices.view(np.uint32), np.asarray(self.data, float), centre, sums)
        stored, known, total, squares = sums.T
        zeros = len(self) - stored
        with np.errstate(over="ignore", invalid="ignore"):
            return np.array([known + zeros, total - zeros * centre, squares + zeros * centre**2])

    def squares(self) -> Array:
        """Return each column's sum of squares (columns,), without a copy of the cells."""
        sums = np.zeros(self.width)
        _add_squares(self.indices.view(np.uint32), self.data, sums)
        return sums

    def means(self) -> Array:
        return self.moments()[1] / max(len(self), 1)

    def deviations(self, means: Array) -> Array:
        """Return each column's root mean square distance from `means` (columns,)."""
        return np.sqrt(self.moments(means)[2] / max(len(self), 1))

    def rescaled(self, shift: Array, factors: Array, dtype: type = np.float64) -> "Sparse":
        """Map each stored cell to `(cell - shift) * factors`. Both arrays are (columns,)."""
        data: Array = np.empty(len(self.data), dtype)
        _rescale(self.indices.view(np.uint32), np.asarray(self.data, float), shift, factors, data)
        return self.with_data(data)

    def scatter(self, means: Array) -> Array:
        """Return the scatter matrix (columns, columns) of the rows about `means` (columns,)."""
        total = np.zeros((self.width, self.width))
        if 8 * len(self.data) < len(self) * self.width:
            _add_outer(self.indptr, self.indices.view(np.uint32), self.data, total)
            actual = self.means()
            shift = actual - means
            return total + len(self) * (np.outer(shift, shift) - np.outer(actual, actual))
        for part in slices(len(self), (1 << 22) // self.width):
            centred = self[part].dense()
            centred -= means
            total += centred.T @ centred
        return total

    def dense(self) -> Array:
        values = np.zeros(self.shape, self.data.dtype)
        _expand(self.indptr.view(np.uint32), self.indices.view(np.uint32), self.data, values)
        return values

    def to_scipy(self) -> Any:
        from scipy.sparse import csr_array

        ordered = self.sorted()
        return csr_array((ordered.data, ordered.indices, ordered.indptr), shape=self.shape)


Matrix = Sparse | Array


def as_sparse(values: Matrix) -> Sparse:
    """Return sparse rows in the form that files want: sorted, and with no stored zeros."""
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
    if isinstance(values, Sparse):
        return values[rows]
    result = np.empty((len(rows), values.shape[1]), values.dtype)
    map_all(lambda part: values.take(rows[part], 0, result[part], "wrap"), _row_parts(result))
    return result


def gather(parts: Sequence[Matrix], rows: Array) -> Matrix:
    """Return `stack(parts)[rows]` for distinct rows, without a stacked copy of a dense table."""
    dense = [part for part in parts if not isinstance(part, Sparse)]
    if len(dense) < 2:
        return take_rows(stack(parts), rows)
    places, result = np.full(sum(map(len, dense)), -1), np.empty((len(rows), dense[0].shape[1]))
    places[rows] = np.arange(len(rows))
    pairs = zip(map(np.ascontiguousarray, dense), split_like(places, dense), strict=True)
    map_all(lambda pair: _place(*pair, result), pairs)
    return result


def stack(parts: Sequence[Matrix], copy: bool = False) -> Matrix:
    """Join parts by rows. Dense ones are copied on all cores, in pieces as layouts may differ."""
    if len(parts) == 1 and not copy:
        return parts[0]
    if sparse := [part for part in parts if isinstance(part, Sparse)]:
        return Sparse.stack(sparse)
    dense = [part for part in parts if not isinstance(part, Sparse)]
    result = np.empty((sum(map(len, dense)), dense[0].shape[1]))
    pairs = zip(split_like(result, dense), dense, strict=True)
    pieces = [(target[rows], part[rows]) for target, part in pairs for rows in _row_parts(target)]
    map_all(lambda piece: np.copyto(*piece), pieces)
    return result


def split_like(rows: Array, parts: Sequence[Sized]) -> list[Array]:
    return np.split(rows, np.cumsum([len(part) for part in parts])[:-1])


def cells_and_columns(values: Matrix) -> tuple[Array, Array]:
    """Return the stored cells as (rows, n), or (1, n) if sparse, and their column numbers (n,)."""
    if isinstance(values, Sparse):
        return np.asarray(values.data, float)[None], values.indices
    return np.ascontiguousarray(values), np.arange(values.shape[1], dtype=np.int32)


def _spans(items: Array, starts: Array, bounds: Array) -> Array:
    """Copy the spans of `items` that begin at `starts`, end to end, to the offsets in `bounds`."""
    result, bits = np.empty(bounds[-1], items.dtype), f"u{items.itemsize}"
    _copy_spans(items.view(bits), starts.view(np.uint32), bounds.view(np.uint32), result.view(bits))
    return result


def _row_parts(values: Array) -> list[slice]:
    return slices(len(values), max((1 << 18) // max(values.shape[1], 1), 16))


@kernel
def _copy_spans(items: Array, starts: Array, bounds: Array, result: Array) -> None:
    for span, start in enumerate(starts):
        prefetch(items, starts[min(span + 8, len(starts) - 1)])
        for step in range(np.uint64(bounds[span + 1] - bounds[span])):
            result[bounds[span] + step] = items[start + step]


@kernel
def _number_columns(indices: Array) -> None:
    for row in indices:
        for column in range(len(row)):
            row[column] = column


@kernel
def _place(rows: Array, places: Array, result: Array) -> None:
    for row, place in enumerate(places):
        for column in range(rows.shape[1] if place >= 0 else 0):
            result[place, column] = rows[row, column]


@kernel
def _expand(indptr: Array, indices: Array, data: Array, values: Array) -> None:
    for row, dense_row in enumerate(values):
        for cell in range(indptr[row], indptr[row + 1]):
            dense_row[indices[cell]] = data[cell]


@kernel
def _add_moments(indices: Array, data: Array, centre: Array, sums: Array) -> None:
    """Add to `sums` (columns, 4): stored cells, known cells, their sum and their sum of squares."""
    for cell, column in enumerate(indices):
        is_known = data[cell] == data[cell]
        totals, apart = sums[column], data[cell] - centre[column] if is_known else 0.0
        totals[0], totals[1] = totals[0] + 1, totals[1] + is_known
        totals[2], totals[3] = totals[2] + apart, totals[3] + apart * apart


@kernel
def _add_squares(indices: Array, data: Array, sums: Array) -> None:
    for cell, column in enumerate(indices):
        sums[column] += data[cell] * data[cell]


@kernel
def _rescale(indices: Array, data: Array, shift: Array, factors: Array, result: Array) -> None:
    for cell, column in enumerate(indices):
        result[cell] = (data[cell] - shift[column]) * factors[column]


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
            # Always write, and step on only for a kept cell, so there is no branch to mispredict.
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


@kernel
def _sum_rows(
    indptr: Array,
    indices: Array,
    weights: Array,
    rows: Array,
    bounds: Array,
    sums: Array,
    new_indptr: Array,
    new_indices: Array,
    new_data: Array,
) -> int:
    """Do the work of `Sparse.summed`. `sums` (columns,) is all zeros, before and after."""
    stored = np.uint64(0)
    for group in range(len(bounds) - 1):
        first = stored
        for at in range(bounds[group], bounds[group + 1]):
            prefetch(indptr, rows[min(at + 32, len(rows) - 1)])
            ahead = rows[min(at + 12, len(rows) - 1)]
            prefetch(indices, indptr[ahead])
            prefetch(indices, indptr[ahead + 1])
            for cell in range(indptr[rows[at]], indptr[rows[at] + 1]):
                column = new_indices[stored] = indices[cell]
                stored += np.uint64(sums[column] == 0)
                sums[column] += weights[cell] if len(weights) else 1
        for cell in range(first, stored):
            new_data[cell] = sums[new_indices[cell]]
            sums[new_indices[cell]] = 0
        new_indptr[group + 1] = stored
    return int(stored)
