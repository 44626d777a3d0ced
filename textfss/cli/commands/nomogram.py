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
    """,
)
def nomogram(
    job: Job, top: int | None, given: list[str] | None, plot: str | None, save: str | None
) -> None:
    """Give each range points, which add up to a probability.

    With --given it shows the probability after each fact. It streams over terms; a table is held in
    memory.
    """
    from textfss.rules.nomogram import nomogram

    if save and job.method.by != "lor":
        raise UsageError("sums of B-squared are no probabilities, so --save needs --by lor")
    write_model, draw = job.output.open_model(save), job.output.open_plot(plot)
    data = job.input.read_labelled()
    model, facts = nomogram(data, job.method, top, given or ())
    write_model(model.saved(data.dataset))
    draw("nomogram", model, facts)
    job.output.write_report(model.what_if(facts) if facts else model.table())
