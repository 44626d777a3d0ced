from typing import TYPE_CHECKING

from textfss.cli.command import REPORTS, command, option
from textfss.cli.job import Job
from textfss.cli.options import (
    BEST,
    BINS,
    COUNT_OR_ALL,
    INPUT,
    REPORT_OUTPUT,
    RUNNING,
    TARGET,
    by_option,
    method_options,
    own,
    text_passes,
)

if TYPE_CHECKING:
    from textfss.options.method import Method
    from textfss.text.passes import TextOptions


@command(
    REPORTS,
    own(
        option(
            "--top",
            type=COUNT_OR_ALL,
            help="For each class. Default: all of a table's, or 100 terms.",
        ),
        option(
            "--absent",
            is_flag=True,
            help="Also score the absence of terms, and terms that are common in every class.",
        ),
    ),
    method_options(by_option(("b2", "lor"), "b2"), TARGET, BINS),
    BEST,
    text_passes(),
    INPUT,
    REPORT_OUTPUT,
    RUNNING,
    examples="""
    textfss ranges bugs.csv --target crash --top 5
    textfss ranges builds.csv --label queue_s --best low --bins 3 --top 5
    """,
)
def ranges(job: Job, top: int | None, absent: bool, method: "Method", text: "TextOptions") -> None:
    """Score the ranges that set a class apart.

    B-squared favours ranges that are common in the class and rare outside it. The log odds ratio
    looks at the ratio alone. It streams over terms; a table is held in memory.
    """
    from textfss.rules.ranges import ranges

    data = job.input.read_labelled(text, method.seed, method.bins)
    job.output.write_report(ranges(data, method, top, absent))
