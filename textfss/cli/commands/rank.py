from typing import TYPE_CHECKING

from textfss.cli.command import REPORTS, command, option
from textfss.cli.job import Job
from textfss.cli.options import (
    BEST,
    INPUT,
    PLOT,
    RANKING,
    REPORT_OUTPUT,
    RUNNING,
    TRACE,
    open_trace,
    own,
    text_passes,
)
from textfss.cli.values import COUNT
from textfss.data.report import stacked

if TYPE_CHECKING:
    from textfss.options.method import Method
    from textfss.text.passes import TextOptions


@command(
    REPORTS,
    own(option("--top", type=COUNT, metavar="N", help="List only the best N."), TRACE, PLOT),
    RANKING,
    BEST,
    text_passes(),
    INPUT,
    REPORT_OUTPUT,
    RUNNING,
    examples="""
    textfss rank bugs.csv --top 5 --per-class
    textfss rank builds.csv --by relieff
    """,
)
def rank(
    job: Job,
    top: int | None,
    trace: str | None,
    plot: str | None,
    method: "Method",
    text: "TextOptions",
) -> None:
    """Score every column, best first.

    A subset criterion gives the order of forward selection, with the merit of each prefix.
    Count-based scores stream over terms; all else holds the matrix in memory.
    """
    from textfss.selection.ranking import rank

    draw = job.output.open_plot(plot)
    write_trace = open_trace(job, trace, method.by)
    rankings = rank(job.input.read_columns(text), method, top, text.keep or ())
    write_trace(stacked([ranking.trace for ranking in rankings]))
    draw("ranking", rankings, method.by)
    job.output.write_report(stacked([ranking.report() for ranking in rankings]))
