"""Run the wrapper quickly for naive Bayes, whose evidence adds up column by column."""

import numpy as np

from textfss.arrays.sparse import Sparse
from textfss.learning.folds import Limit, stratified_folds
from textfss.learning.learners.bayes import (
    SLOTTED,
    NaiveBayes,
    curve_of,
    evidence,
    further_evidence,
    gaussian,
)
from textfss.learning.problem import Problem
from textfss.native import Array, kernel
from textfss.options.method import Method
from textfss.runtime.parallel import jobs, slices
from textfss.selection.subsets.criterion import Incremental, Subset, step_map
from textfss.selection.subsets.wrapper import FOLDS

_CELLS_PER_CALL = 1 << 26  # signals and progress bars wait while a kernel runs


class BayesWrapper(Incremental[Array]):
    """The state is (classes, rows): log probabilities by the model fitted on the other folds."""

    columns = Limit(1_000, 300)

    @classmethod
    def row_limit(cls, problem: Problem) -> Limit:
        rows = max(100_000 // len(problem.classes), 2_000)
        return Limit(rows, rows)

    def __init__(self, problem: Problem, method: Method) -> None:
        super().__init__(problem, method)
        folds = stratified_folds(problem.y, FOLDS)
        models = [NaiveBayes(problem, method, folds != fold) for fold in range(FOLDS)]
        order = np.argsort(folds, kind="stable")
        self._y, self._bounds = problem.y[order], np.searchsorted(folds[order], range(FOLDS + 1))
        self._priors = np.ascontiguousarray(np.array([m.prior for m in models])[folds[order]].T)
        columns = models[0].cells(problem.features)[order].transposed()
        tables = np.array([model.table for model in models])
        self._cells = columns.indptr, columns.indices, columns.data
        self._model = models[0].levels, models[0].starts, tables
        further = Sparse.stack([model.further for model in models])
        self._further = models[0].further_starts, further.indptr, further.indices, further.data

    def empty(self) -> Array:
        return self._priors

    def added(self, state: Array, feature: int) -> Array:
        result = state.copy()
        self._try(result, np.array([feature]), 1.0, keep=True)
        return result

    def with_each(self, subset: Subset, candidates: Array) -> Array:
        return self._try_all(self.state(subset), candidates, 1.0)

    def without_each(self, subset: Subset) -> Array:
        return self._try_all(self.state(subset), np.array(subset), -1.0)

    def _try_all(self, state: Array, features: Array, sign: float) -> Array:
        size = min(max(len(features) // jobs() + 1, 16), _CELLS_PER_CALL // state.size)
        parts = [features[part] for part in slices(len(features), size)]
        return np.concatenate(list(step_map(lambda some: self._try(state, some, sign), parts)))

    def _try(self, state: Array, features: Array, sign: float, keep: bool = False) -> Array:
        right, rows = np.zeros(len(features), np.int64), len(self._y)
        scratch = np.zeros((3, rows)), np.zeros(rows, np.int32)
        problem = *self._cells, *self._model, *self._further, self._y, self._bounds
        _try_bayes(state, features, sign, keep, *problem, *scratch, right)
        return right / rows


@kernel
def _try_bayes(
    state: Array,
    features: Array,
    sign: float,
    keep: bool,
    column_starts: Array,
    holders: Array,
    data: Array,
    levels: Array,
    starts: Array,
    tables: Array,
    further_starts: Array,
    further_indptr: Array,
    further_labels: Array,
    further_logs: Array,
    y: Array,
    bounds: Array,
    scratch: Array,
    winners: Array,
    right: Array,
) -> None:
    """Count the rows that are classified right with each feature's evidence added or removed."""
    further = further_indptr, further_labels, further_logs
    for position, feature in enumerate(features):
        count, first = levels[feature], starts[feature]
        cells = range(column_starts[feature], column_starts[feature + 1])
        for cell in cells:
            scratch[0, holders[cell]] = data[cell]
        for fold, table in enumerate(tables):
            part = slice(bounds[fold], bounds[fold + 1])
            values, best, new = scratch[0, part], scratch[1, part], scratch[2, part]
            winner = winners[part]
            for label in range(len(state)):
                known = state[label, part]
                if count < 0:
                    curve = curve_of(first, table, label)
                    for at in range(len(new)):
                        new[at] = known[at] + sign * gaussian(values[at], *curve)
                elif count == 2:  # as `evidence`, but without a lookup, so that it vectorises
                    absent, present = sign * table[first, label], sign * table[first + 1, label]
                    missing = sign * table[starts[feature + 1] - 1, label]
                    for at in range(len(new)):
                        value = values[at]
                        change = absent if value == 0 else present if value == 1 else missing
                        new[at] = known[at] + change
                elif count > SLOTTED:
                    offset = fold * further_starts[len(levels)] + further_starts[feature] - SLOTTED
                    unseen = table[first + SLOTTED, label]
                    for at, value in enumerate(values):
                        new[at] = known[at] + sign * (
                            further_evidence(offset + int(value), further, label, unseen)
                            if value >= SLOTTED
                            else evidence(value, count, first, table, label)
                        )
                else:
                    for at in range(len(new)):
                        change = sign * evidence(values[at], count, first, table, label)
                        new[at] = known[at] + change
                for at in range(len(new)):
                    wins = label == 0 or new[at] > best[at] + 1e-9
                    best[at], winner[at] = (new[at], label) if wins else (best[at], winner[at] + 0)
                for at in range(len(new) if keep else 0):
                    known[at] = new[at]
        total = 0
        for row in range(len(y)):
            total += winners[row] == y[row]
        right[position] = total
        for cell in cells:
            scratch[0, holders[cell]] = 0
