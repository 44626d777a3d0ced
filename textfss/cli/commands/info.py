from textfss.cli.command import REPORTS, command
from textfss.cli.job import Job
from textfss.cli.options import INPUT, REPORT_OUTPUT, RUNNING


@command(REPORTS, INPUT, REPORT_OUTPUT, RUNNING, examples="textfss info bugs.csv")
def info(job: Job) -> None:
    """Show the shape, classes, column types and recipe.

    It fits nothing, so it shows how a file is read.
    """
    from textfss.data.info import info

    job.output.write_report(info(job.input.read()))
