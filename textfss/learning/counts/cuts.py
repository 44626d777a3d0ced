"""Find where to cut numeric columns into ranges. A value on a cut belongs to the range below."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from textfss.arrays.offsets import offsets_of
from textfss.arrays.sparse import Matrix, Sparse, cells_and_columns
from textfss.learning.counts.sorted_columns import MISSING, Block, SortedColumns
from textfss.learning.features import extremes
from textfss.native import Array, kernel
from textfss.runtime.parallel import map_all

_TIE = 1e-11  # bits per row; closer entropies differ by rounding alone
_DIGITS = 14
_ROWS_AT_ONCE = 128
_ENTRIES_PER_CALL = 1 << 24  # signals wait while a kernel runs


@dataclass(frozen=True)
class Cuts:
    """Column j's cuts are `points[offsets[j]:offsets[j + 1]]`, rising."""

    offsets: Array
    points: Array

    @classmethod
    def of(cls, lists: list[list[float]]) -> "Cuts":
        lengths = np.array([len(points) for points in lists], int)
        return cls(offsets_of(lengths), np.array([p for points in lists for p in points], float))

    def without(self, columns: Array) -> "Cuts":
        """Leave the columns that the mask picks whole."""
        lengths = np.diff(self.offsets)
        return Cuts(offsets_of(lengths * ~columns), self.points[~columns.repeat(lengths)])

    def range_of_zero(self) -> Array:
        return np.diff(offsets_of(self.points < 0)[self.offsets])

    def __getitem__(self, column: int) -> list[float]:
        return self.points[self.offsets[column] : self.offsets[column + 1]].tolist()

    def ranges_of(self, values: Matrix, level_counts: Array) -> Any:
        """Replace each stored number by its range, from 0. Nominal and missing values stay."""
        cells, columns = cells_and_columns(values)
        codes, scratch = np.empty_like(cells), np.empty((2, _ROWS_AT_ONCE))
        _bin(cells, columns, level_counts, self.offsets, self.points, scratch, codes)
        return values.with_data(codes[0]) if isinstance(values, Sparse) else codes


def by_entropy(sorted_columns: SortedColumns, level_counts: Array) -> Cuts:
    """Cut recursively until minimum description length says stop (Fayyad and Irani 1993)."""
    found, is_refused = by_entropy_or_best(sorted_columns, level_counts)
    return found.without(is_refused)


def by_entropy_or_best(sorted_columns: SortedColumns, level_counts: Array) -> tuple[Cuts, Array]:
    """Do as `by_entropy` does, but give a column with no cut its best one. Mask those columns."""
    return _between_neighbours(sorted_columns, level_counts, 0)


def by_frequency(sorted_columns: SortedColumns, level_counts: Array, bins: int) -> Cuts:
    """Cut into ranges with about equal numbers of rows, and never between equal values."""
    return _between_neighbours(sorted_columns, level_counts, bins)[0]


def by_width(parts: list[Matrix], level_counts: Array, bins: int) -> Cuts:
    lows, highs = zip(*map_all(extremes, parts), strict=True)
    low, high = np.fmin.reduce(lows), np.fmax.reduce(highs)
    cut = (level_counts < 0) & (high > low)
    shares = np.arange(1, bins) / bins
    low, high = low[cut, None], high[cut, None]
    points = _tidied(low * (1 - shares) + high * shares, high / bins - low / bins)
    # Between numbers that are all but equal, rounding may even make the points fall.
    points = np.sort(points.clip(low, high), axis=1)
    rising = (np.diff(points, axis=1, prepend=-np.inf) > 0) & (points < high)
    counts = np.zeros(len(cut), int)
    counts[cut] = rising.sum(axis=1)
    return Cuts(offsets_of(counts), points[rising])


def _between_neighbours(
    sorted_columns: SortedColumns, level_counts: Array, bins: int
) -> tuple[Cuts, Array]:
    counts = np.arange(1 if bins else sorted_columns.sizes.sum() + 1)
    xlogx, classes = counts * np.log2(np.maximum(counts, 1)), len(sorted_columns.sizes)

    def cut(block: Block) -> tuple[Array, Array]:
        room = int(np.diff(block.indptr).max(initial=0)) + classes + 1
        scratch = np.empty(room), np.empty((5, room), np.int32), np.empty((2, classes), int)
        found, sides = np.zeros(len(block.indptr) - 1, int), np.empty((len(block.values) + 1, 2))
        numeric = level_counts[block.columns] < 0
        given = *block.arrays, numeric, sorted_columns.class_of, sorted_columns.sizes
        state, total = np.zeros(3, int), 0
        while state[0] < len(found):
            total = _cut(*given, bins, xlogx, *scratch, state, total, found, sides)
        return found, sides[:total].copy()

    results = map_all(cut, sorted_columns.blocks)
    below, above = np.concatenate([sides for _, sides in results]).T
    middle = _tidied(below / 2 + above / 2, above / 2 - below / 2)
    points = np.where((below <= middle) & (middle < above), middle, below)
    found = np.concatenate([found for found, _ in results])
    return Cuts(offsets_of(np.abs(found)), points), found < 0


def _tidied(points: Array, spacing: Array) -> Array:
    """Remove the rounding noise that would print 0.15 as 0.15000000000000002."""
    with np.errstate(all="ignore"):
        scale = 10 ** (_DIGITS - 1 - np.floor(np.log10(np.maximum(np.abs(points), spacing))))
        rounded = np.round(points * scale) / scale
        return np.where(np.abs(rounded - points) < spacing * 1e-6, rounded, points) + 0.0


def _gather(
    column: tuple[Array, Array, Array],
    class_of: Array,
    sizes: Array,
    zeros: Array,
    values: Array,
    entries: Array,
) -> int:
    """Copy out a column's known entries, with those of the zeros that it omits. Count them."""
    data, labels, weights = column
    for label in range(len(sizes)):
        zeros[label] = sizes[label]
    for at in range(len(data)):
        zeros[class_of[labels[at]]] -= weights[at]
    count, pending = 0, True
    for at in range(len(data) + 1):
        if pending and (at == len(data) or data[at] >= 0):
            pending = False
            for label in range(len(sizes)):
                if zeros[label]:
                    values[count], entries[0, count], entries[1, count] = 0.0, label, zeros[label]
                    count += 1
        if at == len(data) or data[at] == MISSING:
            break
        values[count] = data[at]
        entries[0, count], entries[1, count] = class_of[labels[at]], weights[at]
        count += 1
    return count


def _count_classes(
    entries: Array, start: int, end: int, spare: Array, counts: Array, xlogx: Array
) -> tuple[int, int, float]:
    """Return the entries' rows, their number of classes, and the rows times the class entropy.

    Only the `counts` of the classes present are sure to be set. `spare` ends as 0 for those.
    """
    is_short = end - start < len(counts)  # then the entries are a quicker way to the classes
    visits = end - start if is_short else len(counts)
    for at in range(visits):
        label = entries[0, start + at] if is_short else at
        spare[label] = counts[label] = 0
    for at in range(start, end):
        spare[entries[0, at]] += entries[1, at]
    rows, present, terms = 0, 0, 0.0
    for at in range(visits):
        label = entries[0, start + at] if is_short else at
        count, spare[label] = spare[label], 0
        counts[label] += count
        rows, present, terms = rows + count, present + (count > 0), terms + xlogx[count]
    return rows, present, xlogx[rows] - terms


def _best_cut(
    values: Array, entries: Array, start: int, end: int, sides: Array, xlogx: Array
) -> int:
    """Return the first entry above the best cut, negated if the MDL test refuses it, or 0."""
    left, right = sides[0], sides[1]
    rows, classes, whole = _count_classes(entries, start, end, left, right, xlogx)
    if classes < 2:
        return 0
    terms, moved, candidates = xlogx[rows] - whole, 0, 0
    best, least = 0, np.inf
    for at in range(start, end - 1):
        label, weight = entries[0, at], entries[1, at]
        below, above = left[label], right[label]
        terms += xlogx[below + weight] - xlogx[below] + (xlogx[above - weight] - xlogx[above])
        left[label], right[label], moved = below + weight, above - weight, moved + weight
        if values[at] < values[at + 1]:
            candidates += 1
            entropy = xlogx[moved] + xlogx[rows - moved] - terms
            if entropy < least - _TIE * rows:
                best, least = at + 1, entropy
    if not best:
        return 0
    rows_1, classes_1, part_1 = _count_classes(entries, start, best, left, right, xlogx)
    rows_2, classes_2, part_2 = _count_classes(entries, best, end, left, right, xlogx)
    cost = np.log2(candidates) + classes * np.log2(3.0) + np.log2(1 - 2 / 3.0 ** float(classes))
    cost += classes_1 * part_1 / rows_1 + classes_2 * part_2 / rows_2 - classes * whole / rows
    return best if whole - part_1 - part_2 > cost else -best


def _cut_by_entropy(
    values: Array,
    entries: Array,
    count: int,
    pending: int,
    sides: Array,
    xlogx: Array,
    allowed: int,
) -> tuple[int, int]:
    """Cut the stretches on the stack. Return how many are left, and the work still allowed."""
    is_cut, starts, ends = entries[2], entries[3], entries[4]
    while pending and allowed > 0:
        pending -= 1
        start, end = starts[pending], ends[pending]
        at, allowed = _best_cut(values, entries, start, end, sides, xlogx), allowed - (end - start)
        if at < 0 and end - start == count:
            is_cut[-at] = -1
        elif at > 0:
            is_cut[at], ends[pending] = True, at
            starts[pending + 1], ends[pending + 1] = at, end
            pending += 2
    return pending, allowed


def _cut_by_frequency(values: Array, entries: Array, count: int, bins: int) -> None:
    """Close a range where it comes nearest to an equal share of the rows that remain."""
    remaining = held = at = 0
    for entry in range(count):
        remaining += entries[1, entry]
    while at < count and bins > 1:
        end, equal = at, 0
        while end < count and values[end] == values[at]:
            equal += entries[1, end]
            end += 1
        if held and (2 * held + equal) * bins > 2 * remaining:
            entries[2, at], remaining, held, bins = True, remaining - held, 0, bins - 1
        held, at = held + equal, end


@kernel
def _cut(
    indptr: Array,
    data: Array,
    labels: Array,
    weights: Array,
    numeric: Array,
    class_of: Array,
    sizes: Array,
    bins: int,
    xlogx: Array,
    values: Array,
    entries: Array,
    sides: Array,
    state: Array,
    total: int,
    found: Array,
    neighbours: Array,
) -> int:
    """Write the values on either side of each cut, after `total` others. Return the new total.

    `found` counts each column's cuts, where -1 is a best cut that MDL refuses.

    `bins` is 0 to cut by entropy. `entries` is (5, room): each entry's class, its weight and
    whether a cut lies below it, then the starts and ends of a stack of stretches. The kernel pauses
    after a while, and `state` says where: the column, its entries, and the height of its stack.
    """
    column, count, pending, allowed = state[0], state[1], state[2], _ENTRIES_PER_CALL
    while column < len(found) and allowed > 0:
        if numeric[column]:
            if not pending:
                span = slice(indptr[column], indptr[column + 1])
                stored = data[span], labels[span], weights[span]
                count = _gather(stored, class_of, sizes, sides[0], values, entries)
                for at in range(count):
                    entries[2, at] = False
                entries[3, 0], entries[4, 0], pending = 0, count, 0 if bins else 1
                allowed -= count
            if bins:
                _cut_by_frequency(values, entries, count, bins)
            pending, allowed = _cut_by_entropy(
                values, entries, count, pending, sides, xlogx, allowed
            )
            if pending:
                break
            for at in range(1, count):
                if entries[2, at]:
                    neighbours[total, 0], neighbours[total, 1] = values[at - 1], values[at]
                    found[column] += entries[2, at]
                    total += 1
        column += 1
    state[0], state[1], state[2] = column, count, pending
    return total


@kernel
def _bin(
    cells: Array,
    columns: Array,
    level_counts: Array,
    offsets: Array,
    points: Array,
    scratch: Array,
    codes: Array,
) -> None:
    """Write each cell's range to `codes`, which is (rows, columns) like `cells`.

    Comparing a few rows with every cut vectorises, and beats a search unless the cuts are many.
    """
    for start in range(0, len(cells), _ROWS_AT_ONCE):
        rows, found = cells[start : start + _ROWS_AT_ONCE], codes[start:]
        values, ranges = scratch[0, : len(rows)], scratch[1, : len(rows)]
        for at, column in enumerate(columns):
            cuts = points[offsets[column] : offsets[column + 1]]
            compared = cuts if len(cuts) <= 2 * len(rows) else cuts[:0]
            for row in range(len(rows)):
                values[row], ranges[row] = rows[row, at], 0
            for point in compared:
                for row in range(len(rows)):
                    ranges[row] += 1.0 if values[row] > point else 0.0
            for row in range(len(rows) if len(compared) < len(cuts) else 0):
                ranges[row] = count_below(cuts, values[row])
            for row, value in enumerate(values):
                is_cut = (level_counts[column] < 0) & (value == value)
                found[row, at] = ranges[row] if is_cut else value


def count_below(points: Array, value: float) -> int:
    """Count the rising `points` that are less than `value`. Kernels may call this."""
    low, high = 0, len(points)
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if value > points[middle] else (low, middle)
    return low
