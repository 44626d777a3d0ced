"""Run the wrapper quickly for naive Bayes, whose evidence adds up column by column."""

import numpy as np

from textfss.arrays.sparse import Sparse
from textfss.learning.folds import Limit
from textfss.learning.learners.bayes import (
    SLOTTED,
    NaiveBayes,
    curve_of,
    evidence,
    further_evidence,
    gaussian,
    log_odds,
)
from textfss.learning.problem import Problem
from textfss.native import Array, kernel
from textfss.options.method import Method
from textfss.runtime.parallel import jobs, slices
from textfss.selection.subsets.criterion import Incremental, Subset, step_map
from textfss.selection.subsets.wrapper import FOLDS, Examiner

_CELLS_PER_CALL = 1 << 18  # so that the answers are still in the cache when they are marked


class BayesWrapper(Incremental[Array]):
    """The state is (classes, rows): log probabilities by the model fitted on the other folds."""

    columns = Limit(1_000, 300)

    @classmethod
    def row_limit(cls, problem: Problem) -> Limit:
        rows = max(100_000 // len(problem.classes), 2_000)
        return Limit(rows, rows)

    def __init__(self, problem: Problem, method: Method) -> None:
        super().__init__(problem, method)
        self._examiner = Examiner(problem, method, by_fold=True)
        folds, order = self._examiner.folds, self._examiner.order
        models = [NaiveBayes(problem, method, folds != fold) for fold in range(FOLDS)]
        self._bounds = np.searchsorted(folds[order], range(FOLDS + 1))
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
        return self._answers(state, np.array([feature]), 1.0, len(state))[1][0]

    def with_each(self, subset: Subset, candidates: Array) -> Array:
        return self._try_all(self.state(subset), candidates, 1.0)

    def without_each(self, subset: Subset) -> Array:
        return self._try_all(self.state(subset), np.array(subset), -1.0)

    def _try_all(self, state: Array, features: Array, sign: float) -> Array:
        scored = self._examiner.scored

        def merits(some: Array) -> Array:
            predicted, joint = self._answers(state, some, sign, scored)
            return self._examiner.merits(predicted, log_odds(joint) if scored else joint)

        room = _CELLS_PER_CALL // (state.shape[1] * max(scored, 1))
        size = min(max(len(features) // jobs() + 1, 16), room)
        parts = [features[part] for part in slices(len(features), size)]
        return np.concatenate(list(step_map(merits, parts)))

    def _answers(
        self, state: Array, features: Array, sign: float, scored: int
    ) -> tuple[Array, Array]:
        rows = state.shape[1]
        answers = np.empty((len(features), rows), np.int32), np.empty((len(features), scored, rows))
        problem = *self._cells, *self._model, *self._further, self._bounds
        _try_bayes(state, features, sign, *problem, np.zeros((3, rows)), *answers)
        return answers


@kernel
def _try_bayes(
    state: Array,
    features: Array,
    sign: float,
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
    bounds: Array,
    scratch: Array,
    winners: Array,
    joint: Array,
) -> None:
    """Add or remove each feature's evidence. Fill `joint` with the result, or else `winners`."""
    further = further_indptr, further_labels, further_logs
    for position, feature in enumerate(features):
        count, first = levels[feature], starts[feature]
        cells = range(column_starts[feature], column_starts[feature + 1])
        for cell in cells:
            scratch[0, holders[cell]] = data[cell]
        for fold, table in enumerate(tables):
            part = slice(bounds[fold], bounds[fold + 1])
            values, best, winner = scratch[0, part], scratch[1, part], winners[position, part]
            for label in range(len(state)):
                known = state[label, part]
                new = joint[position, label, part] if joint.size else scratch[2, part]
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
                for at in range(0 if joint.size else len(new)):
                    wins = label == 0 or new[at] > best[at] + 1e-9
                    best[at], winner[at] = (new[at], label) if wins else (best[at], winner[at] + 0)
        for cell in cells:
            scratch[0, holders[cell]] = 0
