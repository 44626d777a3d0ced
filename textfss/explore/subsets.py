"""Works out the subsets that the page can show with a tree, on one sample of the rows."""

from dataclasses import replace
from itertools import combinations

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import breadth_first_order

from textfss.evaluation.compare import judged, spearman, subsets_to_try
from textfss.explore.features import Listing
from textfss.explore.html import Content, packed, rounded
from textfss.learning.folds import Limit
from textfss.learning.spanning import Tree
from textfss.native import Array
from textfss.options.method import Method
from textfss.options.registry import DEFAULT_JUDGE
from textfss.plots.views import (
    Axis,
    class_axis,
    column_axis,
    principal_axes,
    sampled,
    shown_problem,
)
from textfss.selection.subsets.criterion import Subset
from textfss.selection.subsets.trees import FriedmanRafsky

ROWS = Limit(800, 600)
MAX_ROWS = 20_000
MIXED = 20  # other subsets are drawn from so many of the best features
DRAWN = 200
PAIRED = 25  # every pair of so many of the best features has its tree
MAX_LEVELS = 30  # named on an axis
_POINTS = 150_000  # rows times subsets, up to which all subsets are tried rather than drawn


def tried(listing: Listing, method: Method) -> Content:
    whole = shown_problem(listing.data, method).distinct()
    rows = min(method.rows or ROWS.of(len(whole.y)), MAX_ROWS)
    problem = sampled(whole, rows).take_columns(listing.columns)
    width, features = len(problem.columns), problem.features
    mixed = min(width, MIXED)
    count = 2**mixed if 2**mixed * len(problem.y) <= _POINTS and mixed <= 9 else DRAWN
    others = subsets_to_try(mixed, None, count, np.random.default_rng(method.seed))
    offered = (tuple(sorted(offer)) for by in listing.rankings for offer in listing.offers(by))
    subsets = sorted({*others, *offered}, key=lambda subset: (len(subset), subset))
    result = judged(problem, replace(method, rows=len(problem.y), target=()), (), subsets)
    small = (few for size in (1, 2) for few in combinations(range(min(width, PAIRED)), size))
    trees = FriedmanRafsky(problem, method)

    def view(subset: Subset) -> Content:
        axes = principal_axes(features.take_columns(list(subset))) if len(subset) > 2 else []
        return _tree(trees.tree(subset), problem.y) | {"axes": [_axis(axis) for axis in axes]}

    return {
        "sample": {
            "classes": problem.classes,
            "y": problem.y.tolist(),
            "classAxis": _axis(class_axis(problem.y, problem.classes)),
            "axes": [_axis(column_axis(features, column)) for column in range(width)],
            "paired": min(width, PAIRED),
            "mixed": mixed,
        },
        "views": {",".join(map(str, key)): view(key) for key in sorted({*subsets, *small})},
        "tried": {
            "subsets": subsets,
            "learner": method.learner or DEFAULT_JUDGE,
            "accuracies": list(map(rounded, result.accuracies.tolist())),
            "majority": rounded(result.majority),
            "criteria": [
                {
                    "name": name,
                    "merits": list(map(rounded, merits.tolist())),
                    "spearman": rounded(spearman(merits, result.accuracies)),
                    "pick": result.pick(merits),
                }
                for name, merits in result.merits.items()
            ],
        },
    }


def _tree(tree: Tree, y: Array) -> Content:
    """Store each edge as the parent of a row, which halves the size."""
    edges = coo_array((np.ones(len(tree.ends)), tuple(tree.ends.T)), shape=(len(y), len(y)))
    parents = breadth_first_order(edges, 0, directed=False)[1].clip(0)  # row 0 hangs from itself
    return {"parents": packed(parents), "crossings": int(tree.crosses(y).sum())}


def _axis(axis: Axis) -> Content:
    low, high = float(axis.values.min()), float(axis.values.max())
    low, high = (-0.5, len(axis.levels) - 0.5) if axis.levels else (low, high)
    places = (axis.values - low) / (high - low or 1)
    step = -(-len(axis.levels) // MAX_LEVELS) or 1
    return {
        "title": axis.title,
        "low": low,
        "high": high,
        "levels": list(enumerate(axis.levels))[::step],
        "ticks": axis.ticks,
        "places": packed(np.rint(places * 0xFFFF)),
    }
