from textfss.cli import options
from textfss.cli.command import REPORTS, command
from textfss.cli.job import Job
from textfss.runtime.errors import UsageError


@command(
    REPORTS,
    options.PLOT,
    options.SAVE,
    options.LABELLED_INPUT,
    options.REPORT_OUTPUT,
    examples="""
    textfss nomogram builds.csv --target timeout --given cache=cold --given tests=700
    textfss nomogram bugs.csv --target crash --plot crash.svg --save crash.tfss
    textfss nomogram crash.tfss --given crashes
    """,
)
def nomogram(
    job: Job, top: int | None, given: list[str] | None, plot: str | None, save: str | None
) -> None:
    """Give each range points, which add up to a probability.

    With --given it shows the probability after each fact. The input may also be a chart that --save
    wrote. It streams over terms; a table is held in memory.
    """
    from textfss.rules.nomogram import charted

    if save and job.method.by != "lor":
        raise UsageError("sums of B-squared are no probabilities, so --save needs --by lor")
    write_model, draw = job.output.open_model(save), job.output.open_plot(plot)
    model, facts, fitted = charted(job.input.read_columns(), job.method, top, given or ())
    write_model(fitted)
    draw("nomogram", model, facts)
    job.output.write_report(model.what_if(facts) if facts else model.table())
