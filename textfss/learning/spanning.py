"""Build exact Euclidean minimum spanning trees by Prim's method, in memory linear in the rows."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from textfss.arrays.sparse import Sparse
from textfss.learning.features import Features
from textfss.native import Array, kernel
from textfss.native.primitives import signed
from textfss.runtime.errors import DataError
from textfss.runtime.notes import Advance
from textfss.runtime.parallel import slices

# A squared distance and a row's number share one integer, so that one comparison settles ties too.
_ROW_BITS = 20
MAX_ROWS = 1 << _ROW_BITS
_ROW, _FAR = MAX_ROWS - 1, 2**63 - 1
_APART = -2  # at least 1 from every level and every scaled number
_CELLS_PER_CALL = 1 << 27  # signals and progress bars wait while a kernel runs


@dataclass(frozen=True)
class Tree:
    ends: Array  # (edges, 2): the rows that each edge joins
    lengths: Array

    def crosses(self, y: Array) -> Array:
        """Mask the edges that join rows of different classes."""
        return y[self.ends[:, 0]] != y[self.ends[:, 1]]


def points_of(features: Features) -> Sparse:
    """Return (rows, columns) points, with numbers scaled to a range of 1.

    A missing value is one more level, but a number that tells nothing by being missing becomes the
    mean. A column adds at most 1 to a squared distance, so any two levels are 1 apart. Terms share
    one scale, or else the shortest documents would be the nearest to all the others.
    """
    if features.columns.terms:
        weights = features.by_row
        return weights.with_data(weights.data / (weights.data.max(initial=0) or 1))
    cells = features.scaled
    if not (missing := np.isnan(cells.data)).any():
        return cells
    known = len(cells) - np.bincount(cells.indices[missing], minlength=cells.width)
    sums = np.bincount(cells.indices[~missing], cells.data[~missing], cells.width)
    is_level = (features.level_counts >= 0) | features.missing_is_value
    fill = np.where(is_level, _APART, sums / np.maximum(known, 1))
    return cells.with_data(np.where(missing, fill[cells.indices], cells.data))


def tree_of(columns: Sparse, features: Features, advance: Advance = lambda edges: None) -> Tree:
    """Return the tree on some columns of the features' points, by the loop that suits them."""
    return spanning_tree(columns if features.is_mostly_zeros else columns.dense(), advance)


def spanning_tree(columns: Sparse | Array, advance: Advance = lambda edges: None) -> Tree:
    """Return the tree of points given as (coordinates, points). Ties go by position."""
    count = columns.shape[1]
    if count > MAX_ROWS:
        raise DataError(f"a spanning tree takes at most {MAX_ROWS:,} rows; pass --rows")
    if isinstance(columns, Sparse):
        rows = columns.transposed()
        norms = np.bincount(columns.indices, np.minimum(columns.data**2, 1), count).astype(float)
        cells = rows.indptr, rows.indices, rows.data, columns.indptr, columns.indices, columns.data
        grow, edge_cost = partial(_grow_sparse, *cells, norms), count + len(columns.data)
    else:
        padded = np.zeros((-(-len(columns) // 4) * 4, count))
        padded[: len(columns)] = columns
        grow, edge_cost = partial(_grow_dense, padded), padded.size
    edges = max(count - 1, 0)
    ends, squares = np.empty((edges, 2), np.int32), np.empty(edges, np.int64)
    state = np.zeros(count), np.full(count, _FAR), np.arange(count), np.arange(count)
    newest = 0
    for part in slices(edges, _CELLS_PER_CALL // max(edge_cost, 1)):
        newest = grow(newest, edges - part.start, edges - part.stop, *state, ends, squares)
        advance(part.stop - part.start)
    return Tree(ends, np.sqrt(squares.view(np.float64)))


def _square(difference: float) -> float:
    square = difference * difference
    return square if square < 1.0 else 1.0


def _leave(at: int, last: int, nearest: Array, rows: Array, places: Array) -> None:
    """Move a row into the tree. Those outside stay in front, so that each pass gets shorter."""
    nearest[at], rows[at], rows[last] = nearest[last], rows[last], rows[at]
    places[rows[at]], places[rows[last]] = at, last


def _relax(squares: Array, newest: int, nearest: Array, rows: Array) -> int:
    """Offer the newest row to all outside, and clear `squares`. Return the next row to join."""
    least = _FAR
    for at in range(len(squares)):
        offered = (np.float64(squares[at]).view(np.int64) + (_ROW >> 1)) & ~_ROW | newest
        nearest[at] = min(nearest[at], offered)
        least = min(least, nearest[at] & ~_ROW | rows[at])
        squares[at] = 0
    return least & _ROW


def _record(at: int, row: int, edge: int, ends: Array, lengths: Array) -> None:
    ends[at, 0], ends[at, 1], lengths[at] = edge & _ROW, row, edge & ~_ROW


@kernel
def _grow_dense(
    columns: Array,
    newest: int,
    before: int,
    after: int,
    squares: Array,
    nearest: Array,
    rows: Array,
    places: Array,
    ends: Array,
    lengths: Array,
) -> int:
    """Grow the tree from `before` rows outside it to `after`. Return the row that joined last."""
    for outside in range(before, after, -1):
        at = places[newest]
        _leave(at, outside, nearest, rows, places)
        for group in range(0, len(columns), 4):
            a, b, c, d = columns[group], columns[group + 1], columns[group + 2], columns[group + 3]
            new = a[at], b[at], c[at], d[at]
            a[at], b[at], c[at], d[at] = a[outside], b[outside], c[outside], d[outside]
            for other in range(outside):
                low = _square(a[other] - new[0]) + _square(b[other] - new[1])
                squares[other] += low + (_square(c[other] - new[2]) + _square(d[other] - new[3]))
        newest = _relax(squares[:outside], newest, nearest, rows)
        _record(outside - 1, newest, nearest[places[newest]], ends, lengths)
    return newest


@kernel
def _grow_sparse(
    indptr: Array,
    indices: Array,
    data: Array,
    column_starts: Array,
    holders: Array,
    values: Array,
    norms: Array,
    newest: int,
    before: int,
    after: int,
    squares: Array,
    nearest: Array,
    rows: Array,
    places: Array,
    ends: Array,
    lengths: Array,
) -> int:
    """Grow the tree from `before` rows outside it to `after`. Return the row that joined last."""
    for outside in range(before, after, -1):
        _leave(places[newest], outside, nearest, rows, places)
        for cell in range(indptr[newest], indptr[newest + 1]):
            value = data[cell]
            for at in range(column_starts[indices[cell]], column_starts[indices[cell] + 1]):
                shared = _square(value - values[at]) - _square(value) - _square(values[at])
                squares[places[signed(holders[at])]] += shared
        for at in range(outside):
            both = norms[newest] + norms[rows[at]]
            square = both + squares[at]
            squares[at] = square if square > 1e-13 * both else 0.0  # equal rows, but for rounding
        newest = _relax(squares[:outside], newest, nearest, rows)
        _record(outside - 1, newest, nearest[places[newest]], ends, lengths)
    return newest
