from textfss.cli import options
from textfss.cli.command import REPORTS, command
from textfss.cli.job import Job


@command(
    REPORTS,
    options.PLOT,
    options.LABELLED_INPUT,
    options.REPORT_OUTPUT,
    examples="""
    textfss twosample builds.csv --target pass
    textfss twosample bugs.csv --target crash --target docs
    """,
)
def twosample(job: Job, plot: str | None) -> None:
    """Test whether two classes differ (Friedman and Rafsky).

    Few runs in the rows' spanning tree, and so a small p, mean that they do. Columns chosen by
    these labels would fake that, so pass the raw data. It holds the matrix in memory.
    """
    from textfss.evaluation.twosample import twosample

    draw, data = job.output.open_plot(plot), job.input.read_labelled()
    report = twosample(data, job.method.target, job.method.rows)
    draw("twosample", data, job.method.target)
    job.output.write_report(report)
