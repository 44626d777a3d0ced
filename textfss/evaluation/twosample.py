"""Tests whether two samples come from one distribution (Friedman and Rafsky 1979)."""

import math
from collections.abc import Sequence

import numpy as np

from textfss.data.report import Report, from_rows
from textfss.learning.folds import Limit
from textfss.learning.labelled import Labelled
from textfss.learning.problem import Problem
from textfss.learning.spanning import Tree, points_of, spanning_tree
from textfss.native import Array
from textfss.runtime import notes
from textfss.runtime.errors import DataError, UsageError, listed

MAX_ROWS = 20_000
_MAX_WORK = 100 * MAX_ROWS**2  # dense columns times rows squared


def two_samples(data: Labelled, targets: Sequence[str]) -> Problem:
    """Take the data's two classes, two `targets`, or one and the rest. The first is class 1."""
    data.require_classes()
    numbers = list(dict.fromkeys(data.class_number(target) for target in targets))
    if len(numbers) > 2 or (not numbers and len(data.classes) > 2):
        raise UsageError(
            "the test takes two classes; name both with --target, or one to test against the "
            f"rest, among {listed(data.classes)}"
        )
    first, *second = numbers or [0, 1]
    problem = data.against_rest(first)
    if not second:
        return problem
    problem = problem.take_rows(np.flatnonzero(problem.y != data.against_rest(second[0]).y))
    return Problem.of(problem.features, problem.y, [data.classes[second[0]], data.classes[first]])


def twosample(data: Labelled, targets: Sequence[str], rows: int | None) -> Report:
    problem = two_samples(data, targets)
    width = 1 if problem.features.is_mostly_zeros else len(problem.columns)
    most = min(MAX_ROWS, int(round(math.sqrt(_MAX_WORK / width), -2)))
    problem = problem.sampled(rows, Limit(most, most), "twosample")
    if len(problem.y) < 4 or not problem.sizes.all():
        raise DataError(f"{data.dataset.name}: the test needs four rows, and some of each class")
    columns = points_of(problem.features).transposed()
    with notes.progress("spanning tree", len(problem.y) - 1, "edge") as advance:
        tree = spanning_tree(
            columns if problem.features.is_mostly_zeros else columns.dense(), advance
        )
    runs, expected, variance = runs_test(tree, problem.y)
    z = (runs - expected) / math.sqrt(variance) if variance > 1e-12 else 0.0
    figures = runs, expected, z, math.erfc(-z / math.sqrt(2)) / 2, variance
    header = "runs", "expected", "z", "p", "variance", "first", "second", "m", "n"
    return from_rows(header, [(*figures, *problem.classes[::-1], *problem.sizes[::-1].tolist())])


def runs_test(tree: Tree, y: Array) -> tuple[int, float, float]:
    """Return the number of runs, and its mean and variance over all ways to label this tree."""
    total, m = len(y), int(y.sum())
    mixed = 2 * m * (total - m)
    degrees = np.bincount(tree.ends.ravel())
    touching = int((degrees * (degrees - 1)).sum()) // 2
    pairs = total * (total - 1)
    shape = (touching - total + 2) * (pairs - 2 * mixed + 2) / ((total - 2) * (total - 3))
    variance = mixed / pairs * ((mixed - total) / total + shape)
    return int(tree.crosses(y).sum()) + 1, mixed / total + 1, variance
