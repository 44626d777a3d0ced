from typing import TYPE_CHECKING

from textfss.cli.command import REPORTS, command, option
from textfss.cli.job import Job
from textfss.cli.options import (
    BEST,
    BINS,
    INPUT,
    PLOT,
    REPORT_OUTPUT,
    RUNNING,
    SAVE,
    TARGET,
    by_option,
    method_options,
    own,
    text_passes,
)
from textfss.cli.values import COUNT
from textfss.options.registry import DEFAULT_FEATURES
from textfss.runtime.errors import UsageError

if TYPE_CHECKING:
    from textfss.options.method import Method
    from textfss.text.passes import TextOptions


@command(
    REPORTS,
    own(
        option(
            "--top",
            type=COUNT,
            metavar="N",
            help=f"How many features, by InfoGain. Default: {DEFAULT_FEATURES}.",
        ),
        option(
            "--given",
            metavar="FEATURE=VALUE",
            multiple=True,
            help="A known fact; a word alone is present. Repeatable.",
        ),
        PLOT,
        SAVE,
    ),
    method_options(by_option(("lor", "b2"), "lor"), TARGET, BINS),
    BEST,
    text_passes(),
    INPUT,
    REPORT_OUTPUT,
    RUNNING,
    examples="""
    textfss nomogram builds.csv --target timeout --given cache=cold --given tests=700
    textfss nomogram bugs.csv --target crash --plot crash.svg --save crash.tfss
    """,
)
def nomogram(
    job: Job,
    top: int | None,
    given: tuple[str, ...],
    plot: str | None,
    save: str | None,
    method: "Method",
    text: "TextOptions",
) -> None:
    """Give each range points, which add up to a probability.

    With --given it shows the probability after each fact. It streams over terms; a table is held in
    memory.
    """
    from textfss.rules.nomogram import nomogram

    if save and method.by != "lor":
        raise UsageError("sums of B-squared are no probabilities, so --save needs --by lor")
    write_model, draw = job.output.open_model(save), job.output.open_plot(plot)
    data = job.input.read_labelled(text, method.seed, method.bins)
    model, facts = nomogram(data, method, top, given)
    write_model(model.saved(data.dataset))
    draw("nomogram", model, facts)
    job.output.write_report(model.what_if(facts) if facts else model.table())
