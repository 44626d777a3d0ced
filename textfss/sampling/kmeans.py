"""Clusters rows by k-means, with Lloyd's iteration from a k-means++ start."""

from dataclasses import dataclass

import numpy as np

from textfss.arrays.products import dots, squared_lengths, sums_by_group, times
from textfss.arrays.sparse import Matrix, Sparse, as_dense
from textfss.native import Array
from textfss.runtime.parallel import ordered_map, serial_blas, slices

MAX_ITERATIONS = 30
TOLERANCE = 1e-3  # of the summed squared distances
_SEEDING_ROUNDS = 16
_BLOCK_CELLS = 1 << 17  # few enough to stay in the processor's cache


@dataclass(frozen=True)
class Clusters:
    """No cluster is empty, so there are fewer than were asked for if rows repeat."""

    of_row: Array
    squares: Array  # each row's squared distance from its cluster's mean

    def nearest_rows(self) -> Array:
        """Return the row nearest each cluster's mean. Of equally near rows, the first wins."""
        order = np.lexsort((np.round(self.squares / (self.squares.max() or 1), 9), self.of_row))
        return order[np.unique(self.of_row[order], return_index=True)[1]]


@serial_blas()
def kmeans(points: Matrix, count: int, random: np.random.Generator) -> Clusters:
    """Cluster (rows, columns) points into at most `count` clusters."""
    cells = Sparse.over(points)
    norms = squared_lengths(cells)
    of_row, squares = _assign(points, norms, as_dense(points[np.zeros(1, int)]))
    # Drawing several seeds at a time keeps the number of rounds fixed.
    for size in np.diff(np.unique(np.geomspace(1, count, _SEEDING_ROUNDS).round().astype(int))):
        weights = np.where(squares > 1e-12 * norms, squares, 0)
        if size := min(size, np.count_nonzero(weights)):
            seeds = random.choice(len(cells), size, replace=False, p=weights / weights.sum())
            nearest, new_squares = _assign(points, norms, as_dense(points[seeds]))
            of_row = np.where(new_squares < squares, of_row.max() + 1 + nearest, of_row)
            squares = np.minimum(squares, new_squares)
    for _ in range(MAX_ITERATIONS):
        before = squares.sum()
        of_row, squares = _assign(points, norms, means_of(cells, of_row))
        if squares.sum() >= before * (1 - TOLERANCE):
            break
    of_row = np.unique(of_row, return_inverse=True)[1]
    means = means_of(cells, of_row)
    along = dots(cells, means, of_row)
    return Clusters(of_row, np.maximum(norms - 2 * along + (means**2).sum(axis=1)[of_row], 0))


def means_of(cells: Sparse, of_row: Array) -> Array:
    """Return the means of the clusters that have rows, as (clusters, columns)."""
    sizes = np.bincount(of_row)
    return sums_by_group(cells, of_row, len(sizes))[sizes > 0] / sizes[sizes > 0, None]


def _assign(points: Matrix, norms: Array, centres: Array) -> tuple[Array, Array]:
    """Return each point's nearest of the (clusters, columns) centres, and its squared distance."""
    weights, lengths = np.ascontiguousarray(-2 * centres.T), (centres**2).sum(axis=1)

    def nearest(rows: slice) -> tuple[Array, Array]:
        block = points[rows]
        if isinstance(block, Sparse):
            apart = times(block, weights, lengths)
        else:
            apart = block @ weights
            apart += lengths
        best = apart.argmin(axis=1)
        return best, apart[np.arange(len(best)), best]

    blocks = slices(len(points), _BLOCK_CELLS // len(centres))
    best, apart = zip(*ordered_map(nearest, blocks), strict=True)
    return np.concatenate(best), np.maximum(np.concatenate(apart) + norms, 0)
