"""Fit a logistic regression on a narrow table of two classes, as scikit-learn would but sooner."""

import numpy as np

from textfss.learning.problem import Problem
from textfss.native import Array

MAX_WIDTH = 64  # numbers and nominal values, whose square sets the time of a step
_FREE = 1e-8  # the intercept's penalty, which only keeps it finite where a class has no rows
_SETTLED = 1e-4  # A step that gains less is the last, and leaves an error of about its square.
_MAX_STEPS = 60


def suits_newton(problem: Problem) -> bool:
    if problem.columns.terms or len(problem.classes) != 2:
        return False
    return bool(np.maximum(problem.columns.level_counts(), 1).sum() <= MAX_WIDTH)


def fitted(columns: Array, y: Array, used: Array, penalties: Array, start: Array) -> Array:
    """Fit several models at once by Newton's method, and return their (models, columns) weights.

    `columns` is (columns, rows), and its first is all ones. `used`, (models, rows), masks the rows
    of each model. `penalties` weighs the square of each weight.
    """
    penalties = np.maximum(penalties, _FREE)

    def tried(weights: Array) -> tuple[Array, Array]:
        odds = weights @ columns
        small = np.exp(-np.abs(odds))
        losses = ((np.log1p(small) + np.maximum(odds, 0) - y * odds) * used).sum(axis=1)
        chances = np.where(odds > 0, 1, small) / (1 + small)
        return losses + (penalties * weights**2).sum(axis=1) / 2, chances

    weights, (loss, chances) = start, tried(start)
    for _ in range(_MAX_STEPS):
        slopes = ((chances - y) * used) @ columns.T + penalties * weights
        curves = np.array([(columns * by) @ columns.T for by in chances * (1 - chances) * used])
        curves += penalties[:, :, None] * np.eye(len(columns))
        step = np.linalg.solve(curves, slopes[:, :, None])[:, :, 0]
        if (slopes * step).sum(axis=1).max() < _SETTLED:
            return weights - step
        while (overshoots := (found := tried(weights - step))[0] > loss * (1 + 1e-9) + 1e-9).any():
            step[overshoots] /= 2
        weights, (loss, chances) = weights - step, found
    return weights


def with_ones(cells: Array) -> Array:
    """Turn (rows, columns) into the `columns` that `fitted` takes."""
    return np.ascontiguousarray(np.vstack([np.ones(len(cells)), cells.T]))


class Newton:
    """This stands in for scikit-learn's `LogisticRegression` at its defaults."""

    def fit(self, cells: Array, y: Array) -> None:
        columns = with_ones(cells)
        penalties = (np.arange(len(columns)) > 0)[None] * 1.0
        self._weights = fitted(columns, y, np.ones((1, len(y))), penalties, 0 * penalties)[0]

    def decision_function(self, cells: Array) -> Array:
        return np.round(cells @ self._weights[1:] + self._weights[0], 8)  # so that equal rows tie

    def predict(self, cells: Array) -> Array:
        return (self.decision_function(cells) > 0).astype(int)
