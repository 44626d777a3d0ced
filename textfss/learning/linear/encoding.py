"""Turn a table's rows into a linear model's inputs, with at most one cell for each value.

So a cell times its weight is all that the value does for a class. `OneHot` spreads a value over
several cells, which suits axes but would explain nothing.
"""

from dataclasses import dataclass

import numpy as np

from textfss.arrays.offsets import offsets_of
from textfss.arrays.sparse import Matrix, Sparse
from textfss.data.columns import Columns
from textfss.data.packed import Packed
from textfss.learning.features import Features
from textfss.native import Array, kernel
from textfss.native.primitives import signed
from textfss.runtime.locks import cached_property

UNSEEN = -1.0  # This stands for a nominal value that is known, but is none of the levels.
FENCE = 3  # A number may lie this many times the span of its usual range beyond that.
_TRIAL_CELLS = 1 << 18  # The fences are set on so many.
_FEW_VALUES = 10  # Fewer give no usual range.


@dataclass(frozen=True)
class Encoding:
    """A number becomes `(clip(value, low, high) - shift) / spread`, and a level an indicator.

    A 0, or a first level, gets a cell only in a column that is `filled`, so wide sparse tables
    stay sparse. A missing value gets one only in a column that is `flagged`. A column whose spread
    is 0 was constant, and its known values get none.
    """

    columns: Columns
    filled: list[int]
    flagged: list[int]
    scales: Packed  # (4, columns): low, high, shift and spread

    def __post_init__(self) -> None:
        width = len(self.columns)
        are_columns = all(0 <= at < width for at in (*self.filled, *self.flagged))
        is_distinct = len(set(self.filled)) == len(self.filled)
        if self.scales.shape != [4, width] or not (are_columns and is_distinct):
            raise ValueError("the encoding does not fit the columns")

    @classmethod
    def fit(cls, features: Features) -> "Encoding":
        """The rows must be shuffled, since the first of them set the fences."""
        scaling, cells = features.scaling, features.by_row  # The first refuses huge numbers.
        stored = np.bincount(cells.indices, minlength=cells.width)
        is_filled = (2 * stored > len(cells)) | (not features.is_mostly_zeros)
        low, high = (bound.copy() for bound in features.extremes)
        is_number, varies = features.level_counts < 0, low < high
        least, most = _usual_ranges(
            cells[: max(_TRIAL_CELLS * len(cells) // max(stored.sum(), 1), 100)]
        )
        reach = FENCE * np.minimum(most / 2 - least / 2, np.finfo(float).max / 16) * 2
        fenced = is_number & (reach > 0)
        with np.errstate(over="ignore"):
            low[fenced] = np.maximum(low, least - reach)[fenced]
            high[fenced] = np.minimum(high, most + reach)[fenced]
        # Moments are taken in a range of about 1, so that no square overflows or is lost.
        anchors, spans = np.clip(0, low, high), np.where(fenced, high - low, scaling.spans)
        spans = np.where(varies, np.maximum(spans, 1e-300), 1)
        fences = np.clip(cells.data, low[cells.indices], high[cells.indices])
        small = cells.with_data(fences).rescaled(anchors, 1 / spans)
        known, sums, _ = small.moments()
        means = np.where(is_filled, sums / np.maximum(known, 1), 0)
        counted = np.where(is_filled, known, known - (len(cells) - stored))
        spreads = np.sqrt(small.moments(means)[2] / np.maximum(counted, 1)) * spans
        shifts = np.where(is_filled, anchors + means * spans, 0)
        scales = np.array([low, high, shifts, np.where(is_number, spreads, 1) * varies])
        is_flagged = features.has_missing & (known > 0)
        filled, flagged = (np.flatnonzero(mask).tolist() for mask in (is_filled, is_flagged))
        return cls(features.columns.plain(), filled, flagged, Packed.of(scales))

    @cached_property
    def starts(self) -> Array:
        """Column j becomes the inputs from `starts[j]` up to `starts[j + 1]`."""
        widths = np.maximum(self.columns.level_counts(), 1)
        return offsets_of(widths + np.isin(np.arange(len(widths)), self.flagged))

    @cached_property
    def sources(self) -> Array:
        """Return the column that each input comes from."""
        return np.repeat(np.arange(len(self.columns), dtype=np.int32), np.diff(self.starts))

    @cached_property
    def names(self) -> list[str]:
        """Name each input. Only a number's input has the name of its column."""
        names, flagged = [], set(self.flagged)
        for at, name in enumerate(self.columns.names):
            names += [f"{name}={level}" for level in self.columns.levels.get(name, ())] or [name]
            names += [f"{name} is missing"] * (at in flagged)
        return names

    def tells_rows_apart(self) -> Array:
        """Mask the columns that were neither constant nor always missing."""
        return (self.scales.array[3] > 0) | np.isin(np.arange(len(self.columns)), self.flagged)

    def take(self, chosen: Array) -> "Encoding":
        filled, flagged = (
            np.flatnonzero(np.isin(chosen, some)).tolist() for some in (self.filled, self.flagged)
        )
        scales = Packed.of(self.scales.array[:, chosen])
        return Encoding(self.columns.take(chosen.tolist()), filled, flagged, scales)

    def encode(self, values: Matrix) -> Sparse:
        """Turn (rows, columns) into float32 (rows, inputs)."""
        cells, filled = Sparse.from_matrix(values), np.array(self.filled, np.int32)
        is_filled = np.isin(np.arange(cells.width), filled)
        room = len(cells) * len(filled) + int(np.count_nonzero(~is_filled[cells.indices])) + 1
        made = np.zeros_like(cells.indptr), np.empty(room, np.int32), np.empty(room, np.float32)
        given = cells.indptr, cells.indices, np.asarray(cells.data, float)
        scales = np.ascontiguousarray(self.scales.array.T, float)
        layout = filled, is_filled, self.columns.level_counts(), self.starts, scales
        stored = _encode(*given, *layout, np.zeros(cells.width), *made)
        return Sparse(made[0], made[1][:stored], made[2][:stored], int(self.starts[-1]))


def _usual_ranges(cells: Sparse) -> Array:
    """Return each column's least and greatest values, but for the outermost at either end.

    Those are a twentieth of the values that differ from the median, which is often 0.
    """
    is_known, width = ~np.isnan(cells.data), cells.width
    columns, values = cells.indices[is_known], cells.data[is_known]
    rising = np.append(values[np.lexsort((values, columns))], 0)
    starts = offsets_of(counts := np.bincount(columns, minlength=width))[:-1]
    zeros = len(cells) - np.bincount(cells.indices, minlength=width)
    negatives, sizes = np.bincount(columns[values < 0], minlength=width), counts + zeros

    def ranked(ranks: Array) -> Array:
        is_zero = (negatives <= ranks) & (ranks < negatives + zeros)
        places = starts + np.where(ranks < negatives, ranks, ranks - zeros)
        return np.where(is_zero, 0, rising.take(places, mode="clip"))

    medians = ranked(sizes // 2)
    others = np.bincount(columns[values != medians[columns]], minlength=width)
    others += zeros * (medians != 0)
    outer = np.maximum(others // 20, 1)
    return np.where(others < _FEW_VALUES, 0, [ranked(outer), ranked(sizes - 1 - outer)])


def term_cells(counts: Sparse) -> Sparse:
    """Turn counts into `1 + ln(count)`, in float32 rows of unit length. Weights stay as they are.

    There is no IDF, which a weight can take in, and the length is over these terms alone. So a
    model needs to know nothing of the terms that it does not use.
    """
    data = counts.data.astype(np.float32)
    _dampen(counts.indptr, counts.data.dtype.kind == "i", data)
    return counts.with_data(data)


def _input(
    value: float, column: int, levels: Array, starts: Array, scales: Array
) -> tuple[int, float]:
    """Return a value's input and its cell, which is 0 if it has none."""
    first, spread = signed(starts[column]), scales[column, 3]
    if np.isnan(value):
        last = signed(starts[column + 1]) - 1
        return last, 1.0 if last - first == max(levels[column], 1) else 0.0
    if spread == 0 or (levels[column] >= 0 and value == UNSEEN):
        return first, 0.0
    if levels[column] >= 0:
        return first + signed(value), 1.0
    value = min(max(value, scales[column, 0]), scales[column, 1])
    return first, (value - scales[column, 2]) / spread


@kernel
def _encode(
    indptr: Array,
    indices: Array,
    data: Array,
    filled: Array,
    is_filled: Array,
    levels: Array,
    starts: Array,
    scales: Array,
    waiting: Array,
    new_indptr: Array,
    new_indices: Array,
    new_data: Array,
) -> int:
    """Do the work of `Encoding.encode`. `waiting` (columns,) is all zeros, before and after."""
    at = 0
    for row in range(len(indptr) - 1):
        for cell in range(indptr[row], indptr[row + 1]):
            column = indices[cell]
            if is_filled[column]:
                waiting[column] = data[cell]
            elif data[cell] != 0:
                new_indices[at], new_data[at] = _input(data[cell], column, levels, starts, scales)
                at += new_data[at] != 0
        for column in filled:
            new_indices[at], new_data[at] = _input(waiting[column], column, levels, starts, scales)
            at += new_data[at] != 0
            waiting[column] = 0
        new_indptr[row + 1] = at
    return at


@kernel
def _dampen(indptr: Array, are_counts: int, data: Array) -> None:
    for row in range(len(indptr) - 1):
        cells, squares = range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])), 0.0
        for cell in cells:
            if are_counts and data[cell] > 1:
                data[cell] = 1 + np.log(np.float64(data[cell]))
            squares += data[cell] * data[cell]
        factor = 1 / np.sqrt(squares) if squares else 0.0
        for cell in cells:
            data[cell] *= factor
