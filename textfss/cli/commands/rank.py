from textfss.cli import options
from textfss.cli.command import REPORTS, command
from textfss.cli.job import Job


@command(
    REPORTS,
    options.TRACE,
    options.PLOT,
    options.LABELLED_INPUT,
    options.REPORT_OUTPUT,
    examples="""
    textfss rank bugs.csv --top 5 --per-class
    textfss rank builds.csv --by relieff --top 3 --stability 20
    """,
)
def rank(
    job: Job, top: int | None, stability: int | None, trace: str | None, plot: str | None
) -> None:
    """Score every column, best first.

    A subset criterion gives the order of forward selection, with the merit of each prefix.
    Count-based scores stream over terms; all else holds the matrix in memory.
    """
    from textfss.data.report import stacked
    from textfss.evaluation.choose import rank
    from textfss.selection.ranking import traces

    draw, write_trace = job.output.open_plot(plot), job.open_trace(trace)
    rankings = rank(job.input.read_columns(), job.method, top, job.text.keep or (), stability)
    write_trace(traces(rankings))
    draw("ranking", rankings, job.method.by)
    job.output.write_report(stacked([ranking.report() for ranking in rankings]))
