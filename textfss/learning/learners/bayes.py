"""Classify by naive Bayes: Gaussian on numbers, add-one smoothed on nominals and term presence."""

from collections.abc import Iterator
from copy import copy

import numpy as np

from textfss.arrays.offsets import offsets_of
from textfss.arrays.sparse import Sparse
from textfss.learning.counts.cuts import count_below
from textfss.learning.counts.screening import few_values
from textfss.learning.features import Features
from textfss.learning.learners.learner import Learner
from textfss.learning.problem import Problem
from textfss.native import Array, kernel
from textfss.options.method import Method
from textfss.runtime.parallel import slices

SLOTTED = 64  # how many of a nominal column's levels have a slot, or row, in `table`
_SCORES_AT_ONCE = 1 << 20  # signals wait while a kernel runs
Cells = tuple[Array, Array, Array]


class NaiveBayes(Learner):
    """`table[slot, class]` holds each level's log probability, or a number's three parameters.

    The levels from `SLOTTED` on share one slot, which is for a class that never had them. `further`
    is (those levels, classes), with the log probabilities of the pairs that did occur.

    A table's column ends in a slot for a missing value, which is 0 unless being missing tells the
    class. Then the other slots include the log probability of being known.
    """

    def __init__(self, problem: Problem, method: Method, rows: Array | None = None) -> None:
        """Fit the model, on just the rows that the mask `rows` picks if it is given."""
        features, classes = problem.features, len(problem.classes)
        self._scaling = None if problem.columns.terms else features.scaling
        self.levels = features.level_counts if self._scaling else np.full(len(problem.columns), 2)
        slots = np.where(self.levels < 0, 3, np.clip(self.levels, 1, SLOTTED + 1))
        self.starts = offsets_of(slots + bool(self._scaling))
        self.further_starts = offsets_of(np.maximum(self.levels - SLOTTED, 0))
        y = problem.y if rows is None else np.where(rows, problem.y, -1).astype(np.int32)
        sizes = np.bincount(y[y >= 0], minlength=classes)
        with np.errstate(divide="ignore"):
            self.prior = np.log(sizes / max(int(sizes.sum()), 1))
        cells = self.cells(features)
        self.table = np.zeros((self.starts[-1], classes))
        missing = np.zeros((len(self.levels), classes))
        arguments = cells.indptr, cells.indices, cells.data, y, self.levels, self.starts
        _count(*arguments, self.table, missing)
        self._fit_levels(sizes - missing)
        self.further = self._fit_further(cells, y, sizes - missing)
        if (numeric := self.levels < 0).any():
            first, known = self.starts[:-1][numeric], (sizes - missing)[numeric]
            self.table[first] /= np.maximum(known, 1)
            _add_squares(*arguments, self.table)
            self._fit_numbers(first, known, least_deviations(problem)[numeric])
        if self._scaling:
            self.table[np.repeat(flat_columns(problem), np.diff(self.starts))] = 0
            self._fit_missing(_missing_apart(cells, features.missing_is_value), missing, sizes)

    def cells(self, features: Features) -> Sparse:
        """Return (rows, columns) as this model reads them: term presence, or scaled values."""
        if self._scaling is None:
            return features.presence
        return features.scaled_by(self._scaling)

    def on_first(self, count: int) -> "NaiveBayes":
        """Return the model as if fitted on the first `count` columns, since each stands alone."""
        model = copy(self)
        model.levels = self.levels[:count]
        return model

    def predict(self, features: Features) -> Array:
        return np.concatenate([joint.argmax(axis=1) for joint in self._joint(features)])

    def scores(self, features: Features) -> Array:
        return np.concatenate([log_odds(joint.T).T for joint in self._joint(features)])

    def _joint(self, features: Features) -> Iterator[Array]:
        """Yield the log probabilities of a row with a class, for some rows at a time."""
        cells, count = self.cells(features), len(self.levels)
        cells = cells.take_columns(range(count)) if count < cells.width else cells
        has_zeros = np.bincount(cells.indices, minlength=cells.width) < len(cells)
        base, model = self.prior.copy(), (self.levels, self.starts, self.table, has_zeros)
        _score_zeros(*model, base)
        further = self.further_starts, self.further.indptr, self.further.indices, self.further.data
        for part in slices(len(cells), _SCORES_AT_ONCE // len(base)) or [slice(0)]:
            rows = cells[part]
            joint = np.tile(base, (len(rows), 1))
            _score(rows.indptr, rows.indices, rows.data, *model, *further, joint)
            yield joint

    def _fit_levels(self, known: Array) -> None:
        column = np.repeat(np.arange(len(self.levels)), np.diff(self.starts))
        nominal, slots = self.levels >= 0, self.levels[column] >= 0
        others = np.add.reduceat(self.table, self.starts[:-1])
        self.table[self.starts[:-1][nominal]] += (known - others)[nominal]  # the unstored zeros
        self.table[self.starts[:-1][self.levels > SLOTTED] + SLOTTED] = 0
        totals = known + np.maximum(self.levels, 1)[:, None]
        self.table[slots] = np.log((self.table[slots] + 1) / totals[column[slots]])

    def _fit_further(self, cells: Sparse, y: Array, known: Array) -> Sparse:
        wide, classes = np.flatnonzero(self.levels > SLOTTED), len(self.prior)
        cells = cells.take_columns(wide)
        labels = y[cells.row_of_cells()]
        counted = (cells.data >= SLOTTED) & (labels >= 0)
        levels = (self.further_starts[wide[cells.indices]] + cells.data - SLOTTED)[counted]
        keys = levels.astype(int) * classes + labels[counted]
        pairs, counts = np.unique(keys, return_counts=True)
        levels, labels = np.divmod(pairs, classes)
        columns = np.searchsorted(self.further_starts, levels, "right") - 1
        logs = np.log((counts + 1) / (known[columns, labels] + self.levels[columns]))
        indptr = offsets_of(np.bincount(levels, minlength=self.further_starts[-1]))
        return Sparse(indptr, labels.astype(np.int32), logs, classes)

    def _fit_numbers(self, first: Array, known: Array, least: Array) -> None:
        means, squares, stored = (self.table[first + slot] for slot in range(3))
        variances = (squares + (known - stored) * means**2) / np.maximum(known, 1)
        shares = known / np.maximum(known.sum(axis=1, keepdims=True), 1)
        overall = (shares * means).sum(axis=1, keepdims=True)
        spread = (shares * (variances + (means - overall) ** 2)).sum(axis=1, keepdims=True)
        variances = np.maximum(np.where(known > 0, variances, spread), least[:, None] ** 2)
        self.table[first] = np.where(known > 0, means, overall)
        self.table[first + 1], self.table[first + 2] = 0.5 / variances, -0.5 * np.log(variances)

    def _fit_missing(self, telling: list[int], missing: Array, sizes: Array) -> None:
        self.table[self.starts[1:] - 1] = 0
        for column in telling:
            share = (missing[column] + 1) / (sizes + 2)
            first, last = self.starts[column], self.starts[column + 1] - 1
            self.table[last], known = np.log(share), np.log(1 - share)
            self.table[last - 1 if self.levels[column] < 0 else first : last] += known
            cells = slice(*self.further.indptr[self.further_starts[column : column + 2]])
            self.further.data[cells] += known[self.further.indices[cells]]


def flat_columns(problem: Problem) -> Array:
    """Mask the columns of many levels in which all rows have the first, as noise is left.

    They count for nothing, since smoothing alone would make them favour some classes.
    """
    has_many = problem.features.level_counts > few_values(len(problem.y))
    if problem.method.textbook or not has_many.any():
        return np.zeros_like(has_many)
    return has_many & (problem.features.extremes[1] == 0)


def least_deviations(problem: Problem) -> Array:
    """Return a sixth of each scaled column's mean step between values.

    No class's standard deviation is less, so one that is constant in the training rows does not
    rule out all else.
    """
    return 1 / np.maximum(problem.sorted_columns.distinct - 1, 1) / 6


def _missing_apart(cells: Sparse, telling: Array) -> list[int]:
    """List the telling columns, but only the first of any that are mostly missing together."""
    if not len(columns := np.flatnonzero(telling)):
        return []
    firsts: list[int] = []
    for at, twins in enumerate(missing_together(cells.take_columns(columns))):
        if not twins[firsts].any():
            firsts.append(at)
    return columns[firsts].tolist()


def missing_together(cells: Sparse) -> Array:
    """Mask the pairs of columns, (columns, columns), that are mostly missing together."""
    if not cells.width:
        return np.zeros((0, 0), bool)
    lacks = cells.with_data(np.isnan(cells.data).astype(float)).without_zeros()
    both = lacks.scatter(np.zeros(cells.width))
    return np.asarray(2 * both > both.diagonal() + both.diagonal()[:, None] - both)


def log_odds(joint: Array) -> Array:
    """Turn log probabilities, (..., classes, rows), into each class's log odds against the rest.

    Probabilities near 1 would all be equal. Odds are rounded, so that equal evidence ties in
    whatever order it was added up.
    """
    with np.errstate(divide="ignore", invalid="ignore"):
        if joint.shape[-2] == 2:
            odds = joint - joint[..., ::-1, :]
        else:
            odds = joint - joint.max(axis=-2, keepdims=True)
            is_best, rest = odds == 0, np.exp(odds)
            rest -= is_best  # The others' sum would be lost beside a 1.
            np.subtract(rest.sum(axis=-2, keepdims=True), rest, out=rest)
            rest += is_best.sum(axis=-2, keepdims=True) - is_best
            odds -= np.log(rest, out=rest)
    return odds.round(8, out=odds)


def gaussian(value: float, mean: float, sharpness: float, peak: float, if_missing: float) -> float:
    """Return the log density less a constant. Kernels call this, and the functions below."""
    return peak - sharpness * (value - mean) ** 2 if value == value else if_missing


def curve_of(first: int, table: Array, label: int) -> tuple[float, float, float, float]:
    slots = table[first:, label]
    return slots[0], slots[1], slots[2], slots[3]


def evidence(value: float, levels: int, first: int, table: Array, label: int) -> float:
    """Return the log probability of one column's value in a class."""
    if levels < 0:
        return gaussian(value, *curve_of(first, table, label))
    return table[
        first + (int(value) if value == value else max(min(levels, SLOTTED + 1), 1)), label
    ]


def further_evidence(level: int, further: Cells, label: int, unseen: float) -> float:
    """Return `evidence` for a level that has no slot, from its row in `further`."""
    indptr, labels, logs = further
    first, end = indptr[level], indptr[level + 1]
    at = first + count_below(labels[first:end], label)
    return logs[at] if at < end and labels[at] == label else unseen


@kernel
def _count(
    indptr: Array,
    indices: Array,
    data: Array,
    y: Array,
    levels: Array,
    starts: Array,
    table: Array,
    missing: Array,
) -> None:
    """Count levels and missing values. Sum numbers in their first slot; count them in the third."""
    for row, label in enumerate(y):
        for cell in range(indptr[row], indptr[row + 1] if label >= 0 else 0):
            column, value = indices[cell], data[cell]
            if np.isnan(value):
                missing[column, label] += 1
            elif levels[column] < 0:
                table[starts[column], label] += value
                table[starts[column] + 2, label] += 1
            else:
                table[starts[column] + min(int(value), SLOTTED), label] += 1


@kernel
def _add_squares(
    indptr: Array, indices: Array, data: Array, y: Array, levels: Array, starts: Array, table: Array
) -> None:
    for row, label in enumerate(y):
        for cell in range(indptr[row], indptr[row + 1] if label >= 0 else 0):
            if levels[indices[cell]] < 0 and not np.isnan(data[cell]):
                first = starts[indices[cell]]
                table[first + 1, label] += (data[cell] - table[first, label]) ** 2


@kernel
def _score_zeros(levels: Array, starts: Array, table: Array, has_zeros: Array, base: Array) -> None:
    for column in range(len(levels)):
        for label in range(len(base) if has_zeros[column] else 0):
            base[label] += evidence(0.0, levels[column], starts[column], table, label)


@kernel
def _score(
    indptr: Array,
    indices: Array,
    data: Array,
    levels: Array,
    starts: Array,
    table: Array,
    has_zeros: Array,
    further_starts: Array,
    further_indptr: Array,
    further_labels: Array,
    further_logs: Array,
    scores: Array,
) -> None:
    """Correct `scores`, (rows, classes), from those of a row of zeros for each stored cell."""
    further = further_indptr, further_labels, further_logs
    for row in range(len(scores)):
        for cell in range(indptr[row], indptr[row + 1]):
            column, value = indices[cell], data[cell]
            count, first, counted = levels[column], starts[column], has_zeros[column]
            if count > SLOTTED and value >= SLOTTED:
                level = further_starts[column] + int(value) - SLOTTED
                for label in range(scores.shape[1]):
                    log = further_evidence(level, further, label, table[first + SLOTTED, label])
                    scores[row, label] += log - (table[first, label] if counted else 0.0)
                continue
            for label in range(scores.shape[1]):
                zero = evidence(0.0, count, first, table, label) if counted else 0.0
                scores[row, label] += evidence(value, count, first, table, label) - zero
