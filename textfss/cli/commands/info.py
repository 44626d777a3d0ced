from textfss.cli import options
from textfss.cli.command import REPORTS, command
from textfss.cli.job import Job


@command(REPORTS, options.INPUT, options.REPORT_OUTPUT, examples="textfss info bugs.csv")
def info(job: Job) -> None:
    """Show the shape, classes, column types and recipe.

    It fits nothing, so it shows how a file is read.
    """
    from textfss.data.info import info

    job.output.write_report(info(job.input.read()))
