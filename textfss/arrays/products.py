"""Multiply sparse rows by a few dense columns. A row's result never depends on its batch."""

import numpy as np

from textfss.arrays.sparse import Sparse
from textfss.native import Array, kernel

LANES = 16  # widths that are multiples of this leave no scalar remainder


def times(cells: Sparse, dense: Array, start: Array) -> Array:
    """Return `start + cells @ dense` as (rows, k) in `start`'s type. `dense` is (columns, k)."""
    result = np.empty((len(cells), len(start)), start.dtype)
    _times(*_unsigned(cells), np.ascontiguousarray(dense), start, result)
    return result


def transposed_times(cells: Sparse, dense: Array) -> Array:
    """Return `cells.T @ dense` as (columns, k), where `dense` is (rows, k)."""
    result = np.zeros((cells.width, dense.shape[1]), dense.dtype)
    _transposed_times(*_unsigned(cells), dense, result)
    return result


def dots(cells: Sparse, vectors: Array, of_row: Array | None = None) -> Array:
    """Return each row's dot product with a vector (columns,), or with `vectors[of_row[row]]`."""
    result = np.empty(len(cells))
    choices = np.zeros(len(cells), np.int64) if of_row is None else of_row
    _dots(*_unsigned(cells), np.atleast_2d(vectors), choices, result)
    return result


def squared_lengths(cells: Sparse) -> Array:
    return dots(cells.with_data(np.square(cells.data)), np.ones(cells.width))


def sums_by_group(cells: Sparse, groups: Array, count: int) -> Array:
    """Sum the rows by group into (count, columns). `groups` (rows,) numbers them from 0."""
    result = np.zeros((count, cells.width))
    _add_by_group(*_unsigned(cells), np.ascontiguousarray(groups, np.int64), result)
    return result


def _unsigned(cells: Sparse) -> tuple[Array, Array, Array]:
    return cells.indptr.view(np.uint32), cells.indices.view(np.uint32), cells.data


@kernel
def _times(
    indptr: Array, indices: Array, data: Array, dense: Array, start: Array, result: Array
) -> None:
    for row in range(len(result)):
        sums, cell, end = result[row], np.int64(indptr[row]), np.int64(indptr[row + 1])
        for at in range(len(sums)):
            sums[at] = start[at]
        while cell + 4 <= end:  # four at once, so that the sums are seldom loaded and stored
            a, b = dense[indices[cell]], dense[indices[cell + 1]]
            c, d = dense[indices[cell + 2]], dense[indices[cell + 3]]
            weights = data[cell], data[cell + 1], data[cell + 2], data[cell + 3]
            for at in range(len(sums)):
                low = weights[0] * a[at] + weights[1] * b[at]
                sums[at] += low + (weights[2] * c[at] + weights[3] * d[at])
            cell += 4
        for rest in range(cell, end):
            a, weight = dense[indices[rest]], data[rest]
            for at in range(len(sums)):
                sums[at] += weight * a[at]


@kernel
def _transposed_times(
    indptr: Array, indices: Array, data: Array, dense: Array, result: Array
) -> None:
    for row in range(len(dense)):
        factors = dense[row]
        for cell in range(indptr[row], indptr[row + 1]):
            sums, weight = result[indices[cell]], data[cell]
            for at in range(len(factors)):
                sums[at] += weight * factors[at]


@kernel
def _dots(
    indptr: Array, indices: Array, data: Array, vectors: Array, of_row: Array, result: Array
) -> None:
    for row in range(len(result)):
        total, vector = 0.0, vectors[of_row[row]]
        for cell in range(indptr[row], indptr[row + 1]):
            total += data[cell] * vector[indices[cell]]
        result[row] = total


@kernel
def _add_by_group(indptr: Array, indices: Array, data: Array, groups: Array, result: Array) -> None:
    for row, group in enumerate(groups):
        sums = result[group]
        for cell in range(indptr[row], indptr[row + 1]):
            sums[indices[cell]] += data[cell]
