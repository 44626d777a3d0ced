"""Judge a subset by the minimum spanning tree of the rows (Farah and Ray)."""

import numpy as np

from textfss.learning.folds import Limit
from textfss.learning.problem import Problem
from textfss.learning.spanning import Tree, points_of, tree_of
from textfss.native import Array
from textfss.options.method import Method
from textfss.runtime import notes
from textfss.selection.subsets.criterion import Criterion, Subset


class FriedmanRafsky(Criterion):
    """The merit is the share of the tree's edges that stay within a class."""

    rows = Limit(3_000, 1_500)
    columns = Limit(500, 100)

    def __init__(self, problem: Problem, method: Method) -> None:
        super().__init__(problem.distinct(), method)  # Copies would always be joined.
        self._columns = points_of(self.problem.features).transposed()
        low, high = problem.features.extremes
        self.useless = (low == high) & ~problem.features.has_missing

    def tree(self, subset: Subset) -> Tree:
        return tree_of(self._columns[np.sort(subset)], self.problem.features)

    def merit(self, subset: Subset) -> float:
        tree = self.tree(subset)
        return self.judge(tree, tree.crosses(self.problem.y)) if len(tree.lengths) else 0.0

    def judge(self, tree: Tree, crosses: Array) -> float:
        return float(1 - crosses.mean())


class Mst(FriedmanRafsky):
    """The merit J averages the share of edges within a class and b / (b + w).

    Here b is the mean length of the edges between classes, and w of those within one.
    """

    def __init__(self, problem: Problem, method: Method) -> None:
        super().__init__(problem, method)
        if problem.columns.terms:
            notes.notice(
                f"most documents are 0 apart on a few terms, so {method.by} favours very few; "
                "--by friedman-rafsky suits text better"
            )

    def judge(self, tree: Tree, crosses: Array) -> float:
        longer = 0.5
        if 0 < crosses.sum() < len(crosses) and tree.lengths.any():
            weights = self.weights(tree)
            sides = crosses, ~crosses
            between, within = (np.average(tree.lengths[s], weights=weights[s]) for s in sides)
            longer = between / (between + within)
        return (super().judge(tree, crosses) + longer) / 2

    def weights(self, tree: Tree) -> Array:
        return np.ones(len(tree.lengths))


class WeightedMst(Mst):
    """In this J, each end of an edge weighs one over its class's size, so small classes count."""

    def weights(self, tree: Tree) -> Array:
        return (1 / self.problem.sizes[self.problem.y[tree.ends]]).sum(axis=1)
