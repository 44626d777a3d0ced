"""Run the wrapper quickly for a logistic regression, which starts from a near subset's weights."""

import numpy as np

from textfss.learning.folds import Limit
from textfss.learning.learners.newton import fitted, suits_newton, with_ones
from textfss.learning.learners.scikit import Numbers
from textfss.learning.problem import Problem
from textfss.native import Array
from textfss.options.method import Method
from textfss.runtime.parallel import serial_blas
from textfss.selection.subsets.criterion import Criterion, Subset, step_map
from textfss.selection.subsets.wrapper import FOLDS, Examiner, Refitting

ROWS = Limit(5_000, 5_000)


class LogisticWrapper(Refitting):
    """On a narrow table of two classes it fits all the folds at once. Elsewhere it refits."""

    def __new__(cls, problem: Problem, method: Method) -> Criterion:  # type: ignore[misc]
        return (_Narrow if suits_newton(problem) else Refitting)(problem, method)

    @classmethod
    def row_limit(cls, problem: Problem) -> Limit | None:
        return ROWS if suits_newton(problem) else cls.rows


class _Narrow(Criterion):
    def __init__(self, problem: Problem, method: Method) -> None:
        super().__init__(problem, method)
        self._examiner, numbers = Examiner(problem, method), Numbers(problem.features)
        self._columns = with_ones(numbers.cells(problem.features).dense())
        self._source = np.append(-1, numbers.one_hot.source)
        self._used = self._examiner.folds != np.arange(FOLDS)[:, None]
        # To weigh a number's penalty by its variance is to standardise it.
        variances = np.array(
            [
                self._columns[:, rows].var(axis=1) if rows.any() else self._source
                for rows in self._used
            ]
        )
        is_scaled = np.append(False, numbers.one_hot.is_number) & (variances > 1e-24)
        self._penalties = np.where(is_scaled, variances, self._source >= 0)

    def with_each(self, subset: Subset, candidates: Array) -> Array:
        return self._near(subset, [(*subset, candidate) for candidate in candidates.tolist()])

    def without_each(self, subset: Subset) -> Array:
        return self._near((), [subset[:at] + subset[at + 1 :] for at in range(len(subset))])

    def _near(self, shared: Subset, subsets: list[Subset]) -> Array:
        def merit(subset: Subset) -> float:
            odds = self._fitted(subset, start) @ self._columns
            odds = odds[self._examiner.folds, np.arange(odds.shape[1])].round(8)
            return float(self._examiner.merits(odds[None] > 0, np.array([[-odds, odds]]))[0])

        with serial_blas():
            start = self._fitted(shared, np.zeros(self._penalties.shape))
            return np.fromiter(step_map(merit, subsets), float)

    def _fitted(self, subset: Subset, start: Array) -> Array:
        """Return each fold's weights for all the columns, which are 0 outside the subset."""
        taken, weights = np.isin(self._source, (-1, *subset)), np.zeros_like(start)
        given = self._columns[taken], self.problem.y, self._used, self._penalties[:, taken]
        weights[:, taken] = fitted(*given, start[:, taken])
        return weights
