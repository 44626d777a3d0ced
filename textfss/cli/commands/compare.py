from textfss.cli import options
from textfss.cli.command import REPORTS, command
from textfss.cli.job import Job


@command(
    REPORTS,
    options.PLOT,
    options.LABELLED_INPUT,
    options.REPORT_OUTPUT,
    examples="textfss compare builds.csv --top 3",
)
def compare(
    job: Job, methods: list[str] | None, top: int | None, subsets: int, plot: str | None
) -> None:
    """See how well each subset criterion agrees with a classifier.

    The last row is the subset on which the classifier does best. It holds the matrix in memory.
    """
    from textfss.evaluation.compare import compare

    draw = job.output.open_plot(plot)
    result = compare(job.input.read_labelled(), job.method, methods or (), top, subsets)
    draw("agreement", result)
    job.output.write_report(result.report())
