"""Encode any columns as numbers: nominals as indicators, and a missing value as the mean."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from textfss.arrays.offsets import offsets_of
from textfss.arrays.sparse import Matrix, Sparse
from textfss.data.columns import Columns
from textfss.native import Array, kernel
from textfss.runtime.locks import cached_property
from textfss.runtime.parallel import ordered_map


@dataclass(frozen=True)
class OneHot:
    """Sparse rows stay sparse, since a first level's indicator is stored less 1: see `offsets`."""

    level_counts: Array
    fill: Array  # each new column's mean, as stored, which replaces a missing value
    flagged: Array | bool = False  # These columns end in an indicator of being missing.

    @classmethod
    def fit(
        cls, level_counts: Array, parts: Iterable[Matrix], flagged: Array | bool = False
    ) -> "OneHot":
        width = int(_widths(level_counts, flagged).sum())
        with_missing = cls(level_counts, np.full(width, np.nan), flagged)
        moments = ordered_map(lambda part: with_missing.encode(Sparse.over(part)).moments(), parts)
        known, sums, _ = sum(moments, np.zeros((3, width)))
        fill = np.where(with_missing._is_flag, 1, sums / np.maximum(known, 1))
        return cls(level_counts, fill, flagged)

    @cached_property
    def starts(self) -> Array:
        """Column j becomes the new columns from `starts[j]` up to `starts[j + 1]`."""
        return offsets_of(_widths(self.level_counts, self.flagged))

    @cached_property
    def source(self) -> Array:
        """Return the column that each new column comes from."""
        return np.repeat(np.arange(len(self.level_counts), dtype=np.int32), np.diff(self.starts))

    @cached_property
    def offsets(self) -> Array:
        """Return what to add to each new column's stored cells to get true indicators."""
        offsets = np.zeros(len(self.fill))
        offsets[self.starts[:-1][self.level_counts >= 0]] = 1
        return offsets

    @cached_property
    def is_number(self) -> Array:
        """Mask the new columns that hold a number, and not an indicator."""
        return (self.level_counts[self.source] < 0) & ~self._is_flag

    @cached_property
    def _is_flag(self) -> Array:
        is_flag = np.zeros(len(self.fill), bool)
        is_flag[self.starts[1:] - 1] = self.flagged
        return is_flag

    def names(self, columns: Columns) -> list[str]:
        levels = columns.levels
        parts = ([f"{n}={v}" for v in levels[n]] if levels.get(n) else [n] for n in columns.names)
        return [name for part in parts for name in part]

    def encode(self, values: Matrix) -> Sparse:
        """Turn (rows, columns) into (rows, new columns), as stored."""
        cells = Sparse.from_matrix(values)
        data = np.asarray(cells.data, float)
        if self.is_number.all() and not np.isnan(data.min(initial=0)):
            return cells.with_data(data)
        missing = cells.indices[np.isnan(data)]
        nominal = min(len(cells) * int(self.offsets.sum()), len(data))
        room = len(data) + nominal + int(np.diff(self.starts)[missing].sum())
        indptr = np.zeros_like(cells.indptr)
        indices, encoded = np.empty(room, np.int32), np.empty(room)
        layout = self.level_counts, self.starts, self.fill
        stored = _encode(cells.indptr, cells.indices, data, *layout, indptr, indices, encoded)
        return Sparse(indptr, indices[:stored], encoded[:stored], len(self.fill))


def _widths(level_counts: Array, flagged: Array | bool) -> Array:
    return np.maximum(level_counts, 1) + flagged


@kernel
def _encode(
    indptr: Array,
    indices: Array,
    data: Array,
    level_counts: Array,
    starts: Array,
    fill: Array,
    new_indptr: Array,
    new_indices: Array,
    new_data: Array,
) -> int:
    at = 0
    for row in range(len(indptr) - 1):
        for cell in range(indptr[row], indptr[row + 1]):
            column, value = indices[cell], data[cell]
            first = starts[column]
            if np.isnan(value):
                for new in range(first, starts[column + 1]):
                    new_indices[at], new_data[at] = new, fill[new]
                    at += 1
            elif level_counts[column] < 0:
                new_indices[at], new_data[at] = first, value
                at += 1
            elif value:
                new_indices[at], new_data[at] = first, -1
                new_indices[at + 1], new_data[at + 1] = first + int(value), 1
                at += 2
        new_indptr[row + 1] = at
    return at
