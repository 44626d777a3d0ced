"""Select by recursive elimination: drop what a linear machine weighs least, and fit again."""

import numpy as np

from textfss.data.columns import unit_rows
from textfss.learning.folds import Limit, working_rows
from textfss.learning.linear.elimination import eliminate
from textfss.learning.linear.examples import Examples, Penalty, members_of
from textfss.learning.linear.learner import Inputs
from textfss.learning.problem import Problem
from textfss.native import Array
from textfss.options.method import Method

ROWS = Limit(60_000, 40_000)
PENALTY = Penalty(0.3, is_absolute=True)


def rfe(
    problems: list[Problem], method: Method, top: int | None, kept: Array
) -> tuple[Array, Array]:
    """Return the columns, the last to go first, and each one's merit when it went."""
    examples, sources = examples_of(sampled(problems, method))
    order, merits = eliminate(examples, PENALTY, 1, sources, kept)
    chosen = order[: top and max(top, len(kept))]
    return chosen, merits[chosen]


def examples_of(problems: list[Problem]) -> tuple[Examples, Array]:
    """Return the machines' inputs, and the column of each. Terms get IDF and unit rows."""
    inputs = Inputs(features := problems[0].features)
    cells = inputs.of(features)
    if terms := features.columns.terms:
        if terms.weight in ("binary", "count"):
            cells.data[:] *= (1 + np.log(terms.documents / np.array(terms.docs)))[cells.indices]
        cells = unit_rows(cells)
    return Examples(cells, members_of(problems)), inputs.sources


def sampled(problems: list[Problem], method: Method) -> list[Problem]:
    """Take one sample for problems that have the same rows."""
    if (rows := working_rows(problems[0].y, method.rows, ROWS, method.by)) is None:
        return problems
    features = problems[0].features.take_rows(rows)
    return [problem.with_rows(features, problem.y[rows], rows=rows) for problem in problems]
