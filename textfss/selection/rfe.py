"""Select by recursive elimination: drop what a linear machine weighs least, and fit again."""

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
    problems = sampled(problems, method)
    inputs = Inputs(features := problems[0].features)
    examples = Examples(inputs.of(features), members_of(problems))
    order, merits = eliminate(examples, PENALTY, 1, inputs.sources, kept)
    chosen = order[: top and max(top, len(kept))]
    return chosen, merits[chosen]


def sampled(problems: list[Problem], method: Method) -> list[Problem]:
    """Take one sample for problems that have the same rows."""
    if (rows := working_rows(problems[0].y, method.rows, ROWS, method.by)) is None:
        return problems
    features = problems[0].features.take_rows(rows)
    return [problem.with_rows(features, problem.y[rows], rows=rows) for problem in problems]
