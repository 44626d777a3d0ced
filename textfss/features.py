"""A dataset's values in memory, in the forms that methods ask for. Each is made once."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from textfss.columns import Columns
from textfss.errors import DataError, shown
from textfss.native import Array, kernel
from textfss.native.primitives import prefetch
from textfss.parallel import ordered_map
from textfss.sparse import Matrix, Sparse, take_columns, take_rows, transposed

_BLOCK_CELLS = 1 << 14  # sorted together, inside the cache
_THIN = 0.08


def is_thin(values: Matrix) -> bool:
    """Whether sparse loops would beat dense ones, however the cells are stored."""
    cells = values.data if isinstance(values, Sparse) else values
    return bool(np.count_nonzero(cells) < _THIN * len(values) * values.shape[1])


@dataclass(frozen=True)
class Scaling:
    """Gives each numeric column a range of 1. A 0 in that range stays 0, and so stays unstored."""

    anchors: Array
    spans: Array
    middles: Array  # where the middle of the range lands

    def apply(self, values: Matrix) -> Matrix:
        if not isinstance(values, Sparse):
            return (values - self.anchors) / self.spans
        shifted = np.flatnonzero(self.anchors)
        if (np.bincount(values.indices, minlength=values.width)[shifted] < len(values)).any():
            return Sparse.from_matrix(self.apply(values.dense()))  # new rows, with new zeros
        columns = values.indices
        return values.with_data((values.data - self.anchors[columns]) / self.spans[columns])


@dataclass(frozen=True)
class Features:
    """`values` has NaN for a gap. A term is present wherever a cell is stored, even a 0."""

    columns: Columns
    values: Matrix

    def __len__(self) -> int:
        return len(self.values)

    def take_rows(self, rows: Array) -> "Features":
        return Features(self.columns, take_rows(self.values, rows))

    def take_columns(self, chosen: list[int]) -> "Features":
        return Features(self.columns.take(chosen), take_columns(self.values, chosen))

    @cached_property
    def level_counts(self) -> Array:
        return self.columns.level_counts()

    @cached_property
    def by_row(self) -> Sparse:
        if isinstance(self.values, Sparse):
            return self.values.with_data(np.asarray(self.values.data, float))
        return Sparse.from_dense(self.values)

    @cached_property
    def is_thin(self) -> bool:
        return is_thin(self.values)

    @cached_property
    def has_gap(self) -> Array:
        if not isinstance(cells := self.values, Sparse):
            return np.asarray(np.isnan(cells).any(axis=0))
        return np.bincount(cells.indices[np.isnan(cells.data)], minlength=cells.width) > 0

    @cached_property
    def presence(self) -> Sparse:
        return self.by_row.with_data(np.ones(len(self.by_row.data)))

    @cached_property
    def scaling(self) -> Scaling:
        low, high = (np.where(self.level_counts < 0, end, 0) for end in self.extremes)
        if (too_wide := high / 2 - low / 2 > np.finfo(float).max / 2).any():
            name = shown(self.columns.names[too_wide.argmax()])
            raise DataError(f"column {name}: its numbers are too far apart to subtract; rescale it")
        anchors, spans = np.clip(0, low, high), np.where(high > low, high - low, 1)
        return Scaling(anchors, spans, (low - anchors) / spans + 0.5)

    @cached_property
    def scaled(self) -> Sparse:
        return Sparse.from_matrix(self.scaling.apply(self.values))

    @cached_property
    def distinct(self) -> Array:
        """How many known values each column has."""

        def count(columns: Sparse) -> Array:
            owners, data = columns.row_of_cells(), columns.data
            is_new = np.append(True, (data[1:] != data[:-1]) | (owners[1:] != owners[:-1]))
            new = np.bincount(owners[is_new[: len(data)] & ~np.isnan(data)], minlength=len(columns))
            return new + (np.diff(columns.indptr) < len(self))

        return np.concatenate([count(columns) for _, columns in self.sorted_columns])

    @cached_property
    def by_column(self) -> Sparse:
        """Its rows are our columns."""
        return self.by_row.transposed()

    @cached_property
    def sorted_columns(self) -> list[tuple[slice, Sparse]]:
        """Blocks of columns as rows, each with its cells by rising value, and its gaps last."""
        whole = self.by_column if isinstance(self.values, Sparse) else transposed(self.values)
        starts = whole.indptr if isinstance(whole, Sparse) else np.arange(len(whole)) * len(self)
        marks = np.searchsorted(starts, np.arange(0, starts[-1] + 1, _BLOCK_CELLS))
        bounds = np.unique([0, *marks, len(whole)]).tolist()

        def sort(part: slice) -> tuple[slice, Sparse]:
            block = Sparse.from_matrix(whole[part])
            # numpy sorts several times faster where there is no NaN.
            order = np.argsort(np.fmin(block.data, np.inf))
            rows, data = np.empty_like(block.indices), np.empty_like(block.data)
            cells = block.row_of_cells(), block.indices, block.data
            _deal(order, *cells, block.indptr.copy(), rows, data)
            return part, Sparse(block.indptr, rows, data, block.width)

        return list(ordered_map(sort, (slice(*pair) for pair in pairwise(bounds))))

    @cached_property
    def extremes(self) -> tuple[Array, Array]:
        """Each column's least and greatest known value, or zeros if it has none."""
        if isinstance(self.values, Sparse):
            cells = self.by_row
            has_zero = np.bincount(cells.indices, minlength=cells.width) < len(self)
            low, high = np.tile(np.where(has_zero, 0, np.nan), (2, 1))
            with np.errstate(invalid="ignore"):
                np.fmin.at(low, cells.indices, cells.data)
                np.fmax.at(high, cells.indices, cells.data)
        else:
            low, high = (f.reduce(self.values, axis=0, initial=np.nan) for f in (np.fmin, np.fmax))
        return np.nan_to_num(low), np.nan_to_num(high)


@kernel
def _deal(
    order: Array,
    columns: Array,
    rows: Array,
    data: Array,
    cursor: Array,
    new_rows: Array,
    new_data: Array,
) -> None:
    for position, cell in enumerate(order):
        ahead = order[min(position + 16, len(order) - 1)]
        prefetch(columns, ahead)
        prefetch(rows, ahead)
        prefetch(data, ahead)
        at = cursor[columns[cell]]
        cursor[columns[cell]] = at + 1
        new_rows[at], new_data[at] = rows[cell], data[cell]
