from typing import TYPE_CHECKING

import click

from textfss.cli.command import REPORTS, command, option
from textfss.cli.job import Job
from textfss.cli.options import (
    BEST,
    BINS,
    INPUT,
    PLOT,
    REPORT_OUTPUT,
    RUNNING,
    TARGET,
    TUNING,
    listing,
    method_options,
    own,
    text_passes,
)
from textfss.cli.values import COUNT, one_of
from textfss.options.registry import CRITERIA, DEFAULT_SUBSETS, LEARNERS

if TYPE_CHECKING:
    from textfss.options.method import Method
    from textfss.text.passes import TextOptions


@command(
    REPORTS,
    own(
        option(
            "--by",
            type=one_of(CRITERIA, many=True),
            help=lambda: f"Any of {listing(CRITERIA)}. Default: all but wrapper.",
        ),
        option("--top", type=COUNT, metavar="N", help="Only subsets of N columns."),
        option(
            "--subsets",
            type=click.IntRange(2, 1 << 20),
            metavar="N",
            default=DEFAULT_SUBSETS,
            help=f"The most to try. Default: {DEFAULT_SUBSETS}.",
        ),
        PLOT,
    ),
    method_options(
        option(
            "--learner", type=one_of(LEARNERS), help=lambda: f"{listing(LEARNERS)}. Default: knn."
        ),
        TARGET,
        *TUNING,
        BINS,
    ),
    BEST,
    text_passes(),
    INPUT,
    REPORT_OUTPUT,
    RUNNING,
    examples="textfss compare builds.csv --top 3",
)
def compare(
    job: Job,
    by: list[str] | None,
    top: int | None,
    subsets: int,
    plot: str | None,
    method: "Method",
    text: "TextOptions",
) -> None:
    """See how well each subset criterion agrees with a classifier.

    The last row is the subset on which the classifier does best. It holds the matrix in memory.
    """
    from textfss.evaluation.compare import compare

    draw = job.output.open_plot(plot)
    data = job.input.read_labelled(text, method.seed, method.bins)
    result = compare(data, method, by or (), top, subsets)
    draw("agreement", result)
    job.output.write_report(result.report())
