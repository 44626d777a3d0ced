"""Score a feature by the rise in a forest's out-of-bag error when it is permuted (Breiman 2001)."""

import numpy as np

from textfss.learning.folds import Limit
from textfss.learning.learners.scikit import Numbers, decision_tree
from textfss.learning.problem import Problem
from textfss.native import Array, kernel
from textfss.options.method import Method
from textfss.runtime import notes
from textfss.runtime.parallel import ordered_map

TREES = 100
ROWS = Limit(10_000, 5_000)
_LEAF = -1


def forest(problem: Problem, method: Method) -> Array:
    # A row is not out of the bag while its copy is in it.
    problem = problem.distinct().sampled(method.rows, ROWS, "forest")
    numbers, y = Numbers(problem.features), problem.y
    cells = numbers.cells(problem.features).sorted()
    cells = cells.with_data(cells.data.astype(np.float32))  # as the trees see them
    matrix = numbers.matrix(cells)
    matrix = np.asfortranarray(matrix) if isinstance(matrix, np.ndarray) else matrix.tocsc()
    width = len(problem.columns)

    def grow(number: int) -> Array:
        random = np.random.default_rng([method.seed, number])
        draws = np.bincount(random.integers(len(y), size=len(y)), minlength=len(y))
        seed = int(random.integers(2**31))
        model = decision_tree("--by forest", max_features="sqrt", random_state=seed)
        tree = model.fit(matrix, y, sample_weight=draws, check_input=False).tree_
        children = np.column_stack([tree.children_left, tree.children_right])
        labels = model.classes_[tree.value[:, 0].argmax(axis=1)]
        nodes = children, tree.feature.copy(), tree.threshold.copy(), labels
        unseen, rises = np.flatnonzero(draws == 0), np.zeros(width)
        rows = cells.indptr, cells.indices, cells.data, numbers.one_hot.source, y
        _permute(*rows, *nodes, unseen, random.permutation(unseen), np.full(width, -1), rises)
        return rises / max(len(unseen), 1)

    total = np.zeros(width)
    with notes.progress("forest", TREES, "tree") as advance:
        for rises in ordered_map(grow, range(TREES)):
            total += rises
            advance(1)
    return total / TREES


def _value(indptr: Array, indices: Array, data: Array, row: int, column: int) -> float:
    """Look up one cell of sparse rows whose indices are sorted."""
    low, high = indptr[row] + 0, indptr[row + 1] + 0
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if indices[middle] < column else (low, middle)
    return data[low] if low < indptr[row + 1] and indices[low] == column else 0.0


@kernel
def _permute(
    indptr: Array,
    indices: Array,
    data: Array,
    source: Array,
    y: Array,
    children: Array,
    columns: Array,
    thresholds: Array,
    labels: Array,
    rows: Array,
    donors: Array,
    diverted: Array,
    rises: Array,
) -> None:
    """Add to `rises`, (features,), the errors made when each row takes a feature from its donor.

    Only the features on a row's path can change its class, and only where the donor's path forks.
    """

    def step(node: int, row: int) -> int:
        above = _value(indptr, indices, data, row, columns[node]) > thresholds[node]
        return children[node, 1 if above else 0]

    for position, row in enumerate(rows):
        leaf = node = 0
        while children[leaf, 0] != _LEAF:
            leaf = step(leaf, row)
        while node != leaf:
            feature, other = source[columns[node]], step(node, donors[position])
            node = step(node, row)
            if other != node and diverted[feature] != row:
                diverted[feature] = row
                while children[other, 0] != _LEAF:
                    permuted = source[columns[other]] == feature
                    other = step(other, donors[position] if permuted else row)
                rises[feature] += int(labels[other] != y[row]) - int(labels[leaf] != y[row])
