from textfss.cli import options
from textfss.cli.command import REPORTS, command
from textfss.cli.job import Job


@command(
    REPORTS,
    options.LABELLED_INPUT,
    options.REPORT_OUTPUT,
    examples="""
    textfss ranges bugs.csv --target crash --top 5
    textfss ranges builds.csv --label queue_s --best low --bins 3 --top 5
    """,
)
def ranges(job: Job, top: int | None, absent: bool | None) -> None:
    """Score the ranges that set a class apart.

    B-squared favours ranges that are common in the class and rare outside it. The log odds ratio
    looks at the ratio alone. It streams over terms; a table is held in memory.
    """
    from textfss.rules.ranges import ranges

    job.output.write_report(ranges(job.input.read_labelled(), job.method, top, bool(absent)))
