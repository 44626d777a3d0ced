from typing import TYPE_CHECKING

from textfss.cli.command import REPORTS, command, option
from textfss.cli.job import Job
from textfss.cli.options import (
    BEST,
    CLUSTER,
    COUNT_OR_AUTO,
    INPUT,
    PLOT,
    REPORT_OUTPUT,
    RUNNING,
    SELECTING,
    TRACE,
    open_trace,
    own,
    text_passes,
)
from textfss.cli.values import FILE
from textfss.options.registry import DEFAULT_TOP

if TYPE_CHECKING:
    from textfss.options.method import Method
    from textfss.text.passes import TextOptions


@command(
    REPORTS,
    own(
        option(
            "--top",
            type=COUNT_OR_AUTO,
            default=DEFAULT_TOP,
            help=f"How many terms to keep; auto cross-validates. Default: {DEFAULT_TOP}.",
        ),
        option(
            "--matrix",
            type=FILE,
            metavar="FILE",
            help="Also write documents by kept terms, in the format of the file's ending.",
        ),
        TRACE,
        PLOT,
    ),
    SELECTING,
    BEST,
    text_passes(),
    INPUT,
    CLUSTER,
    REPORT_OUTPUT,
    RUNNING,
    examples="""
    textfss reduce bugs.csv --top 20
    textfss reduce bugs.csv --top 50 --matrix top.mtx -o terms.tsv
    """,
)
def reduce(
    job: Job,
    top: int | str,
    matrix: str | None,
    trace: str | None,
    plot: str | None,
    method: "Method",
    text: "TextOptions",
) -> None:
    """Cut a corpus down to its top terms: the main job.

    Runs tokenize, tfidf and select in one go. It streams, and what does not fit in --memory
    waits in temporary files.
    """
    from textfss.evaluation.choose import choose
    from textfss.selection.select import keep_ranked
    from textfss.text.passes import with_columns
    from textfss.text.tokenize import require_text

    write_matrix = job.output.open_dataset(matrix)
    draw = job.output.open_plot(plot)
    corpus = job.input.read()
    require_text(corpus)
    write_trace = open_trace(job, trace, method.by)
    ranking = choose(job.input.with_best(with_columns(corpus, text)), method, top, text.keep or ())
    write_trace(ranking.trace)
    write_matrix(keep_ranked(ranking, method.by))
    draw("ranking", [ranking], method.by)
    job.output.write_report(ranking.report())
