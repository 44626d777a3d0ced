"""Tests whether two samples come from one distribution (Friedman and Rafsky 1979)."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from textfss.arrays.offsets import offsets_of
from textfss.data.order import content_hashes
from textfss.data.report import Report, from_rows
from textfss.learning.folds import Limit
from textfss.learning.labelled import Labelled
from textfss.learning.leaks import refuse_seen_labels
from textfss.learning.problem import Problem
from textfss.learning.spanning import Tree, points_of, tree_of
from textfss.native import Array
from textfss.runtime import notes
from textfss.runtime.errors import DataError, UsageError, counted, listed

MAX_ROWS = 20_000
_MAX_WORK = 100 * MAX_ROWS**2  # dense columns times rows squared


def two_samples(data: Labelled, targets: Sequence[str]) -> Problem:
    """Take the data's two classes, two `targets`, or one and the rest. The first is class 1."""
    data.require_classes()
    numbers = list(dict.fromkeys(data.class_number(target) for target in targets))
    if data.ranges and not numbers:
        numbers = [0, len(data.classes) - 1]  # the lowest values against the highest
    if len(numbers) > 2 or (not numbers and len(data.classes) > 2):
        raise UsageError(
            "the test takes two classes; name both with --target, or one to test against the "
            f"rest, among {listed(data.classes)}"
        )
    first, *second = numbers or [0, 1]
    problem = data.against_rest(first)
    if second:
        problem = problem.take_rows(np.flatnonzero(problem.y != data.against_rest(second[0]).y))
        classes = [data.classes[number] for number in (*second, first)]
        problem = Problem.of(
            replace(problem.features, telling=None), problem.y, classes, data.method
        )
    if problem.columns.terms and not data.method.textbook:
        # An empty document is the nearest to nearly all others, so its label would decide the test.
        has_terms = content_hashes(problem.features.values) != 0
        if empty := int(np.count_nonzero(~has_terms)):
            notes.notice(f"left out {counted(empty, 'document')} with no term; see --textbook")
            problem = problem.take_rows(np.flatnonzero(has_terms))
    return problem.distinct()


def twosample(data: Labelled, targets: Sequence[str], rows: int | None) -> Report:
    refuse_seen_labels(data.dataset)
    problem = two_samples(data, targets)
    width = 1 if problem.features.is_mostly_zeros else len(problem.columns)
    most = min(MAX_ROWS, int(round(math.sqrt(_MAX_WORK / width), -2)))
    problem = problem.sampled(rows, Limit(most, most), "twosample")
    if len(problem.y) < 4 or not problem.sizes.all():
        raise DataError(
            f"{data.dataset.name}: the test needs four distinct rows, and some of each class"
        )
    points = points_of(problem.features)
    with notes.progress("spanning tree", len(problem.y) - 1, "edge") as advance:
        tree = tree_of(points.transposed(), problem.features, advance)
    tree = tree if data.method.textbook else _untied(tree, content_hashes(points), problem.y)
    runs, expected, variance = runs_test(tree, problem.y)
    z = (runs - expected) / math.sqrt(variance) if variance > 1e-12 else 0.0
    figures = runs, expected, z, math.erfc(-z / math.sqrt(2)) / 2, variance
    header = "runs", "expected", "z", "p", "variance", "first", "second", "m", "n"
    return from_rows(header, [(*figures, *problem.classes[::-1], *problem.sizes[::-1].tolist())])


def _untied(tree: Tree, places: Array, y: Array) -> Tree:
    """Return as short a tree, in which the rows at one place form a line and share its edges.

    Otherwise they hang from one row, whose label would decide the test. The draws are seeded by the
    labelled rows, so that no one order of ties favours every data set.
    """
    random = np.random.default_rng(int(places[y > 0].sum()))
    place = np.unique(places, return_inverse=True)[1]
    sizes, order = np.bincount(place), np.lexsort((random.random(len(y)), place))
    links = np.column_stack([order[:-1], order[1:]])[np.diff(place[order]) == 0]
    joined = place[tree.ends]
    is_within = joined[:, 0] == joined[:, 1]
    if len(links) != np.count_nonzero(is_within):  # Rounding has put other rows among them.
        return tree
    ends = order[offsets_of(sizes)[joined] + random.integers(sizes[joined])]
    ends[is_within] = links
    return Tree(ends, tree.lengths)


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
