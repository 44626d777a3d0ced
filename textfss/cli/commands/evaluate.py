from typing import TYPE_CHECKING, Any

import click

from textfss.cli import values
from textfss.cli.command import REPORTS, Section, command, option
from textfss.cli.job import Job
from textfss.cli.options import (
    BEST,
    BINS,
    INPUT,
    PLOT,
    REPORT_OUTPUT,
    RUNNING,
    SEARCH,
    TARGET,
    TUNING,
    listing,
    method_options,
    own,
    text_passes,
)
from textfss.cli.values import Parsed, one_of
from textfss.options.registry import DEFAULT_FOLDS, DEFAULT_LEARNER, EVALUATED, LEARNERS

if TYPE_CHECKING:
    from textfss.evaluation.evaluate import Plan
    from textfss.options.method import Method
    from textfss.text.passes import TextOptions


def _plan(**given: Any) -> "Plan":
    from textfss.evaluation.evaluate import Plan

    return Plan(**{name: value for name, value in given.items() if value is not None})


_SIZES = Parsed("N|auto,...", lambda text: [values.count_or_auto(part) for part in text.split(",")])
_PLAN: list[click.Parameter] = [
    option(
        "--by",
        type=one_of(EVALUATED, many=True),
        help=lambda: f"Any of {listing(EVALUATED)}. Default: infogain.",
    ),
    option(
        "--top",
        type=_SIZES,
        help="Numbers of features. Default: a range, or where a criterion's search stops.",
    ),
    option(
        "--learner",
        "learners",
        type=one_of(LEARNERS, many=True),
        help=lambda: f"Any of {listing(LEARNERS)}. Default: {DEFAULT_LEARNER}.",
    ),
    option(
        "--folds", type=click.IntRange(2, 10_000), metavar="N", help=f"Default: {DEFAULT_FOLDS}."
    ),
    option(
        "--repeats",
        type=click.IntRange(1, 1_000),
        metavar="N",
        help="With new folds each time. Default: 1.",
    ),
    option("--group", metavar="COLUMN", help="Rows that are equal there share a fold."),
    option("--split", metavar="COLUMN", help="It says train or test; in place of folds."),
]


@command(
    REPORTS,
    Section("Options", _PLAN, "plan", _plan),
    own(
        option(
            "--test",
            type=values.OtherInput(),
            metavar="FILE",
            help="Test on this; in place of folds.",
        ),
        option("--per-class", is_flag=True, help="Add each class's precision, recall and F1."),
        PLOT,
    ),
    method_options(TARGET, SEARCH, *TUNING, BINS),
    BEST,
    text_passes(),
    INPUT,
    REPORT_OUTPUT,
    RUNNING,
    examples="""
    textfss evaluate bugs.csv --by infogain,joint,none --top 10,50,200
    textfss evaluate bugs.csv --test new-bugs.csv --top auto --per-class
    """,
)
def evaluate(
    job: Job,
    plan: "Plan",
    test: str | None,
    per_class: bool,
    plot: str | None,
    method: "Method",
    text: "TextOptions",
) -> None:
    """Measure accuracy against the number of features.

    Everything is fitted inside each fold, so pass the raw data. It holds the term counts or the
    table in memory.
    """
    from textfss.evaluation.evaluate import evaluate

    draw = job.output.open_plot(plot)
    dataset = job.input.with_best(job.input.read(adjust=plan.reading))
    held_out = job.input.read(dataset.recipe.roles, [test]) if test else None
    result = evaluate(dataset, plan, method, text, held_out)
    draw("accuracy", result)
    job.output.write_report(result.report(per_class))
