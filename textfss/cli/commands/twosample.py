from typing import TYPE_CHECKING

from textfss.cli.command import REPORTS, command, option
from textfss.cli.job import Job
from textfss.cli.options import BEST, INPUT, PLOT, REPORT_OUTPUT, ROWS, RUNNING, own, text_passes

if TYPE_CHECKING:
    from textfss.text.passes import TextOptions


@command(
    REPORTS,
    own(
        option(
            "--target",
            metavar="CLASS",
            multiple=True,
            help="With more than two classes: twice for a pair, or once for one against the rest.",
        ),
        ROWS,
        PLOT,
    ),
    BEST,
    text_passes(),
    INPUT,
    REPORT_OUTPUT,
    RUNNING,
    examples="""
    textfss twosample builds.csv --target pass
    textfss select bugs.csv --top 30 | textfss twosample --target crash --target docs
    """,
)
def twosample(
    job: Job, target: tuple[str, ...], rows: int | None, plot: str | None, text: "TextOptions"
) -> None:
    """Test whether two classes differ (Friedman and Rafsky).

    Few runs in the rows' spanning tree, and so a small p, mean that they do. It holds the matrix in
    memory.
    """
    from textfss.evaluation.twosample import twosample

    draw = job.output.open_plot(plot)
    data = job.input.read_labelled(text, job.seed)
    report = twosample(data, target, rows)
    draw("twosample", data, target)
    job.output.write_report(report)
