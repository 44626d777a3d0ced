"""Hold a dataset's values in memory, in the forms that methods ask for. Each is made once."""

from dataclasses import dataclass

import numpy as np

from textfss.arrays.sparse import Matrix, Sparse, cells_and_columns, take_columns, take_rows
from textfss.data.columns import Columns
from textfss.native import Array, kernel
from textfss.runtime.errors import DataError, shown
from textfss.runtime.locks import cached_property
from textfss.runtime.parallel import slices

_PART_CELLS = 1 << 18
_THIN = 0.08  # the share of non-zero cells below which sparse loops win


def is_mostly_zeros(values: Matrix) -> bool:
    """Tell whether so few cells are non-zero that sparse loops win, however they are stored."""
    cells = values.data if isinstance(values, Sparse) else values
    return bool(np.count_nonzero(cells) < _THIN * len(values) * values.shape[1])


@dataclass(frozen=True)
class Scaling:
    """This gives each numeric column a range of 1. A 0 in that range stays 0, and so unstored."""

    anchors: Array
    spans: Array
    middles: Array  # where the middle of the range lands

    def apply(self, values: Matrix) -> Matrix:
        if not isinstance(values, Sparse):
            moved = values - self.anchors
            return np.divide(moved, self.spans, out=moved)
        shifted = np.flatnonzero(self.anchors)
        if (np.bincount(values.indices, minlength=values.width)[shifted] < len(values)).any():
            return Sparse.from_matrix(self.apply(values.dense()))  # new rows, with new zeros
        columns = values.indices
        return values.with_data((values.data - self.anchors[columns]) / self.spans[columns])


@dataclass(frozen=True)
class Features:
    """`values` is (rows, columns), NaN if missing. A term is present where stored, even as 0."""

    columns: Columns
    values: Matrix
    # This masks the columns in which being missing tells the class. A `Problem` sets it.
    telling: Array | None = None

    def __len__(self) -> int:
        return len(self.values)

    def take_rows(self, rows: Array) -> "Features":
        return Features(self.columns, take_rows(self.values, rows), self.telling)

    def take_columns(self, chosen: list[int]) -> "Features":
        telling = None if self.telling is None else self.telling[chosen]
        return Features(self.columns.take(chosen), take_columns(self.values, chosen), telling)

    def flattened(self, is_flat: Array) -> "Features":
        """Make every known value 0 in the masked columns."""
        if not isinstance(cells := self.values, Sparse):
            return Features(self.columns, cells * ~is_flat)
        cells = cells.with_data(cells.data * ~is_flat[cells.indices]).without_zeros()
        return Features(self.columns, cells)

    def parts(self) -> list[slice]:
        """Split the rows into slices for threads to share. There is always at least one."""
        cells = len(self.values.data) if isinstance(self.values, Sparse) else self.values.size
        return slices(len(self), _PART_CELLS * len(self) // max(cells, 1)) or [slice(0)]

    @cached_property
    def level_counts(self) -> Array:
        """Return each column's number of levels, or -1 if it is not nominal."""
        return self.columns.level_counts()

    @cached_property
    def by_row(self) -> Sparse:
        if isinstance(self.values, Sparse):
            return self.values.with_data(np.asarray(self.values.data, float))
        return Sparse.from_dense(self.values)

    @cached_property
    def is_mostly_zeros(self) -> bool:
        return is_mostly_zeros(self.values)

    @cached_property
    def has_missing(self) -> Array:
        if not isinstance(cells := self.values, Sparse):
            return np.asarray(np.isnan(cells).any(axis=0))
        return np.bincount(cells.indices[np.isnan(cells.data)], minlength=cells.width) > 0

    @cached_property
    def missing_is_value(self) -> Array:
        """Mask the columns in which being missing is a value of its own, not an unknown one."""
        return np.zeros(len(self.columns), bool) if self.telling is None else self.telling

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

    @property
    def scaled(self) -> Sparse:
        return self.scaled_by(self.scaling)

    def scaled_by(self, scaling: Scaling) -> Sparse:
        """Scale the rows, or recall them, since a model reads its test rows many times."""
        last = vars(self).get("_last_scaled")
        if last is None or last[0] is not scaling:
            last = vars(self)["_last_scaled"] = (
                scaling,
                Sparse.from_matrix(scaling.apply(self.values)),
            )
        return last[1]

    @cached_property
    def extremes(self) -> tuple[Array, Array]:
        """Return each column's least and greatest value, or zeros if it has no known value."""
        low, high = np.nan_to_num(extremes(self.values))
        return low, high


def extremes(values: Matrix) -> Array:
    """Return each column's least and greatest known value as (2, columns), or NaN if none."""
    bounds = np.array([[np.inf], [-np.inf]]).repeat(values.shape[1], axis=1)
    if isinstance(values, Sparse):
        bounds[:, np.bincount(values.indices, minlength=values.width) < len(values)] = 0
    _widen(*cells_and_columns(values), *bounds)
    return np.where(np.isinf(bounds), np.nan, bounds)


@kernel
def _widen(cells: Array, columns: Array, low: Array, high: Array) -> None:
    for row in cells:
        for at, column in enumerate(columns):
            if row[at] < low[column]:
                low[column] = row[at]
            if row[at] > high[column]:
                high[column] = row[at]
