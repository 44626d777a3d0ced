"""The wrapper (Kohavi and John 1997) scores a subset by a learner's cross-validated accuracy."""

import numpy as np

from textfss.learning.folds import Limit, stratified_folds
from textfss.learning.problem import Problem
from textfss.options.method import Method
from textfss.options.registry import DEFAULT_LEARNER, FAST_WRAPPERS, LEARNERS
from textfss.runtime import notes
from textfss.selection.subsets.criterion import Criterion, Subset

FOLDS = 5


def for_learner(method: Method) -> type[Criterion]:
    return FAST_WRAPPERS.get(str(method.learner or DEFAULT_LEARNER), Refitting)


class Refitting(Criterion):
    """Fits the learner again for each subset and fold, which works for any learner."""

    rows = Limit(3_000, 1_000)
    columns = Limit(40, 20)

    def __init__(self, problem: Problem, method: Method) -> None:
        super().__init__(problem, method)
        self._learner = LEARNERS[method.learner or DEFAULT_LEARNER]
        notes.aside(f"{method.learner} is refitted for every subset; nb and knn are much quicker")
        # Every subset gets the same folds, so that their merits can be compared.
        self._folds = stratified_folds(problem.y, FOLDS)

    def merit(self, subset: Subset) -> float:
        problem, right = self.problem.take_columns(sorted(subset)), 0
        for fold in np.unique(self._folds):
            held = self._folds == fold
            model = self._learner(problem.take_rows(np.flatnonzero(~held)), self.method)
            predicted = model.predict(problem.features.take_rows(np.flatnonzero(held)))
            right += int(np.count_nonzero(predicted == problem.y[held]))
        return right / len(problem.y)
