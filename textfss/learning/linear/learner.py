"""Classify by a linear support vector machine for each class against the rest."""

import numpy as np

from textfss.arrays.sparse import Sparse
from textfss.data.columns import unit_rows
from textfss.learning.features import Features
from textfss.learning.learners.learner import Learner
from textfss.learning.linear.encoding import Encoding
from textfss.learning.linear.examples import Examples, Penalty, margins, members_of
from textfss.learning.problem import Problem
from textfss.native import Array
from textfss.options.method import Method
from textfss.options.registry import MAX_LINEAR_CLASSES
from textfss.runtime.errors import DataError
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


def refuse_too_many(classes: int) -> None:
    if classes > MAX_LINEAR_CLASSES:
        raise DataError(
            f"there are {classes:,} classes, and a linear model takes {MAX_LINEAR_CLASSES:,}; "
            "check --label, or name one with --target"
        )


class LinearLearner(Learner):
    def __init__(self, problem: Problem, method: Method) -> None:
        refuse_too_many(self.class_count)
        self._inputs, terms = Inputs(problem.features), problem.columns.terms
        self._dampens = terms and terms.weight in ("count", "tfidf") and not method.textbook
        examples = Examples(self._cells(problem.features), members_of([problem]))
        usual = TERMS if terms else TABLE
        weights = examples.weights(LIBLINEAR if method.textbook else usual)
        self._weights = np.hstack([-weights, weights]) if self.class_count == 2 else weights
        self._weights[-1, problem.sizes == 0] = _NEVER

    def predict(self, features: Features) -> Array:
        cells = self._cells(features)
        parts = slices(len(cells), _SCORES_AT_ONCE // self.class_count) or [slice(0)]
        return np.concatenate([margins(cells[p], self._weights).argmax(axis=1) for p in parts])

    def scores(self, features: Features) -> Array:
        return margins(self._cells(features), self._weights)

    def _cells(self, features: Features) -> Sparse:
        """Take the roots of weights that grow with the count, or repeats would drown a row."""
        cells = self._inputs.of(features)
        return unit_rows(cells.with_data(np.sqrt(np.abs(cells.data)))) if self._dampens else cells
