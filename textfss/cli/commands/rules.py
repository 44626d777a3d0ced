from textfss.cli import options
from textfss.cli.command import REPORTS, command
from textfss.cli.job import Job
from textfss.cli.parameters import FILE
from textfss.options.option import Option
from textfss.runtime.errors import UsageError


@command(
    REPORTS,
    options.SAVE,
    options.LABELLED_INPUT,
    options.REPORT_OUTPUT,
    trace=Option(FILE, "For which: the top of the stack after each round."),
    examples="""
    textfss rules builds.csv
    textfss rules builds.csv --by which --target fail --effort lines --trace rounds.tsv
    """,
)
def rules(job: Job, save: str | None, trace: str | None) -> None:
    """Learn rules that people can read.

    The first rule that fires decides, and its counts are of the rows that reach it. It holds the
    matrix in memory.
    """
    from textfss.rules.learn import rules

    if trace and job.method.by != "which":
        raise UsageError("--trace follows the stack of --by which")
    write_model, write_trace = job.output.open_model(save), job.output.open_report(trace)
    data = job.input.read_labelled()
    learned = rules(data, job.method)
    write_model(learned.rules.saved(data.dataset))
    write_trace(learned.trace)
    job.output.write_report(learned.rules.table())
