"""Presents a dataset's rows as points, to pass over many times without holding them in memory."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from textfss.arrays.products import times, transposed_times
from textfss.arrays.sparse import Sparse
from textfss.data.dataset import Batch, Dataset
from textfss.learning.one_hot import OneHot
from textfss.native import Array
from textfss.runtime.errors import DataError
from textfss.runtime.parallel import ordered_map, slices
from textfss.runtime.spool import Spool

PART_CELLS = 1 << 18
_HELD_CELLS = 1 << 25  # more than these wait in a temporary file


@dataclass(frozen=True)
class Space:
    """A point is `(encoded row - shift) * factors`.

    A dense table's numbers are shifted to their mean, for precision. Nothing else is, so that
    indicators and sparse rows stay sparse.
    """

    dataset: Dataset
    one_hot: OneHot
    shift: Array
    factors: Array
    variances: Array  # of the points
    rows: int
    cells: int

    @classmethod
    def fit(cls, dataset: Dataset, standardize: bool) -> "Space":
        dataset = dataset.stored()
        values = dataset.map(lambda batch: batch.with_cells(dataset.values(batch))).batches
        one_hot = OneHot.fit(dataset.columns.level_counts(), (batch.cells for batch in values))
        means = one_hot.fill

        def measure(batch: Batch) -> tuple[int, int, Array]:
            cells = one_hot.encode(Sparse.over(dataset.values(batch)))
            return len(cells), len(cells.data), cells.moments(means)[2]

        rows, cells, squares = 0, 0, np.zeros(len(means))
        for batch_rows, batch_cells, batch_squares in ordered_map(measure, dataset.batches):
            rows, cells, squares = rows + batch_rows, cells + batch_cells, squares + batch_squares
        if not rows:
            raise DataError(f"{dataset.name}: it has no rows")
        if not (np.abs(means).max() < 1e100 and squares.max() < 1e200):
            raise DataError(f"{dataset.name}: its numbers are too large to square; rescale them")
        variances = np.where(squares > rows * (1e-14 * means) ** 2, squares / rows, 0)
        shift = np.where(one_hot.is_number & (dataset.kind == "dense"), means, 0)
        factors = np.ones(len(means))
        if standardize:
            factors = np.where(variances > 0, 1 / np.sqrt(np.where(variances > 0, variances, 1)), 0)
        return cls(dataset, one_hot, shift, factors, variances * factors**2, rows, cells)

    @property
    def width(self) -> int:
        return len(self.shift)

    @property
    def mean(self) -> Array:
        return (self.one_hot.fill - self.shift) * self.factors

    @property
    def origin(self) -> Array:
        """Return the point at which a row of true zeros would lie."""
        return (-self.one_hot.offsets - self.shift) * self.factors

    def points_of(self, batch: Batch, dtype: type = np.float64) -> Sparse:
        cells = self.one_hot.encode(Sparse.over(self.dataset.values(batch)))
        return cells.rescaled(self.shift, self.factors, dtype)

    def parts(self, dtype: type, once: bool = False) -> Iterable[Batch]:
        """Return the points in parts that share well among threads, and keep them unless `once`."""
        # Each part costs a result as long as the columns, so wide data has larger parts.
        size = max(PART_CELLS, 16 * self.width) * self.rows // max(self.cells, self.rows)

        def even() -> Iterator[Batch]:
            for batch in filter(len, self.dataset.batches):
                count = max(round(len(batch) / max(size, 1)), 1)
                yield from (batch[rows] for rows in slices(len(batch), -(-len(batch) // count)))

        parts = ordered_map(lambda batch: batch.with_cells(self.points_of(batch, dtype)), even())
        if once:
            return parts
        return list(parts) if self.cells <= _HELD_CELLS else Spool(parts)

    def of_rows(self, keep: Callable[[Batch], Array]) -> "Space":
        """Return the same space with only the rows that `keep` picks from each batch."""
        return replace(self, dataset=self.dataset.map(lambda batch: batch.take(keep(batch))))


def scatter_times(parts: Iterable[Batch], centre: Array, basis: Array) -> Array:
    """Return `X.T @ X @ basis` in one pass, shaped like `basis`. X is the points less `centre`."""
    start = (-centre @ basis).astype(basis.dtype)

    def product(part: Batch) -> tuple[Array, Array]:
        coordinates = times(part.cells, basis, start)
        return transposed_times(part.cells, coordinates), coordinates.sum(axis=0, dtype=float)

    total, sums = np.zeros_like(basis), np.zeros(basis.shape[1])
    for part_total, part_sums in ordered_map(product, parts):
        total += part_total
        sums += part_sums
    if centre.any():
        total -= np.outer(centre.astype(basis.dtype), sums.astype(basis.dtype))
    return total
