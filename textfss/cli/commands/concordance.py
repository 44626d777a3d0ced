from textfss.cli import options
from textfss.cli.command import REPORTS, command
from textfss.cli.job import Job
from textfss.options.registry import DEFAULT_WIDTH


@command(
    REPORTS,
    options.INPUT,
    options.REPORT_OUTPUT,
    examples="""
    textfss concordance crash bugs.csv
    textfss concordance 'config file' bugs.csv --width 30 --top 5
    """,
)
def concordance(job: Job, term: str, width: int | None, top: int | None) -> None:
    """Show a term's or a phrase's hits in context.

    TERM is a word, a stem or a phrase, and is found in every spelling. It streams.
    """
    from textfss.cli.hits import Screen
    from textfss.text.concordance import concordance

    screen = Screen(width) if job.output.format == "aligned" else None
    width = width or (screen.columns // 2 if screen else DEFAULT_WIDTH)
    parts = concordance(job.input.read(), term, job.text, width, top)
    if screen:
        job.output.write_lines(line for part in parts for line in screen.lines(part))
    else:
        job.output.write_parts(parts)
