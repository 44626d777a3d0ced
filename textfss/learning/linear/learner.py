"""Classify by a linear support vector machine for each class against the rest."""

import numpy as np

from textfss.arrays.sparse import Sparse
from textfss.learning.features import Features
from textfss.learning.learners.learner import Learner
from textfss.learning.linear.encoding import Encoding
from textfss.learning.linear.examples import Examples, Penalty, margins, members_of
from textfss.learning.problem import Problem
from textfss.native import Array
from textfss.options.method import Method
from textfss.runtime.parallel import slices

TERMS, TABLE = Penalty(0.5), Penalty(2.0)
LIBLINEAR = Penalty(1.0, is_absolute=True)
_SCORES_AT_ONCE = 1 << 22
_NEVER = -1e3  # the bias of a class that has no rows


class Inputs:
    """This reads terms by the weights that they have, and encodes a table."""

    def __init__(self, features: Features) -> None:
        self._encoding = None if features.columns.terms else Encoding.fit(features)
        width = len(features.columns)
        self.sources = self._encoding.sources if self._encoding else np.arange(width)

    def of(self, features: Features) -> Sparse:
        if self._encoding:
            return self._encoding.encode(features.values)
        cells = Sparse.from_matrix(features.values)
        return cells.with_data(cells.data.astype(np.float32))


class LinearLearner(Learner):
    def __init__(self, problem: Problem, method: Method) -> None:
        self._inputs = Inputs(problem.features)
        examples = Examples(self._inputs.of(problem.features), members_of([problem]))
        usual = TERMS if problem.columns.terms else TABLE
        weights = examples.weights(LIBLINEAR if method.textbook else usual)
        self._weights = np.hstack([-weights, weights]) if self.class_count == 2 else weights
        self._weights[-1, problem.sizes == 0] = _NEVER

    def predict(self, features: Features) -> Array:
        cells = self._inputs.of(features)
        parts = slices(len(cells), _SCORES_AT_ONCE // self.class_count) or [slice(0)]
        return np.concatenate([margins(cells[p], self._weights).argmax(axis=1) for p in parts])

    def scores(self, features: Features) -> Array:
        return margins(self._inputs.of(features), self._weights)
