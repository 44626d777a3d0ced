"""Measures, on held-out rows, how much of a nomogram's sums of log odds ratios to believe."""

from typing import NamedTuple

import numpy as np

from textfss.arrays.strings import string_array
from textfss.learning.counts.contingency import Tables
from textfss.learning.folds import folds_of
from textfss.learning.problem import Problem
from textfss.native import Array
from textfss.rules.lines import Candidates

FOLDS = 5
SLOPES = np.geomspace(0.01, 1.5, 64)  # beforehand these are together as likely as a slope of 0


class Calibration(NamedTuple):
    slopes: tuple[float, float]  # for a sum below 0, and for one above
    tells: bool  # the held-out sums more likely follow the class than not


def calibrations(problem: Problem, ys: list[Array], top: int, asked: Array) -> list[Calibration]:
    """Fit anew in each fold a chart for each 0/1 class in `ys`, all by the problem's cuts."""
    folds, names = folds_of(problem, FOLDS), string_array(problem.columns.names)
    totals = np.zeros((len(ys), len(folds)))
    for fold in np.unique(folds) if np.ptp(folds) else ():
        train, test = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        shared = problem.take_rows(train)
        held_out = shared.value_index.indicators(problem.features.take_rows(test))
        for y, of_class in zip(ys, totals, strict=True):
            tables = Tables.count(shared.value_index, shared.indicators, y[train], 2)
            candidates = Candidates(tables, shared, names)
            chosen, _ = candidates.distinct(top, shared.indicators, y[train])
            of_class[test] = candidates.totals(np.union1d(chosen, asked), held_out)
    return list(map(calibration, totals, ys))


def calibration(totals: Array, y: Array) -> Calibration:
    """Fit the log odds of `y` as those of its share, plus a slope times the total.

    An intercept would move the probability when nothing is known, so each side of 0 has a slope
    instead. Each is a posterior mean, which few rows or a perfect split cannot make extreme.
    """
    sums, places = np.unique(totals, return_inverse=True)
    hits, rows = np.bincount(places, y), np.bincount(places)
    prior = np.log(max(hits.sum(), 0.5) / max(len(y) - hits.sum(), 0.5))
    moves = np.outer(SLOPES, sums)
    gains = hits * moves - rows * (np.logaddexp(0, prior + moves) - np.logaddexp(0, prior))
    gains /= 2  # Two rows that agree by luck count twice, as each is held out from the other.
    sides = np.array([gains[:, sums < 0].sum(axis=1), gains[:, sums > 0].sum(axis=1)])
    evidence = np.logaddexp.reduce(sides, axis=1)
    log_odds = (evidence - np.log(len(SLOPES))).sum()
    weights = np.exp(sides - evidence[:, None] - np.logaddexp(0, -log_odds))
    below, above = (weights * SLOPES).sum(axis=1).tolist()
    return Calibration((below, above), bool(log_odds > np.log(3)))
