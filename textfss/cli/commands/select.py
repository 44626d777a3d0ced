from typing import TYPE_CHECKING

from textfss.cli.command import STAGES, command, option
from textfss.cli.job import Job
from textfss.cli.options import (
    BEST,
    CLUSTER,
    COUNT_OR_AUTO,
    INPUT,
    PLOT,
    RUNNING,
    SELECTING,
    TRACE,
    dataset_output,
    open_trace,
    own,
    text_passes,
)
from textfss.options.registry import DEFAULT_TOP
from textfss.runtime.errors import UsageError

if TYPE_CHECKING:
    from textfss.options.method import Method
    from textfss.text.passes import TextOptions


@command(
    STAGES,
    own(
        option(
            "--top",
            type=COUNT_OR_AUTO,
            help=f"How many columns to keep; auto cross-validates. "
            f"Default: {DEFAULT_TOP} for a score; a search stops by itself.",
        ),
        option(
            "--feature",
            metavar="NAME",
            multiple=True,
            help="Keep just these, as reports name them, in place of a method. Repeatable.",
        ),
        TRACE,
        PLOT,
    ),
    SELECTING,
    BEST,
    text_passes(),
    INPUT,
    CLUSTER,
    dataset_output(),
    RUNNING,
    examples="""
    textfss tfidf bugs.csv | textfss select --top 20 -o top.tfss
    textfss select builds.csv --by wrapper --search floating --trace path.tsv -o few.csv
    """,
)
def select(
    job: Job,
    top: int | str | None,
    feature: tuple[str, ...],
    trace: str | None,
    plot: str | None,
    method: "Method",
    text: "TextOptions",
) -> None:
    """Pass 3: keep the best columns.

    They come out in ranked order, with their values unchanged. Count-based scores stream over
    terms; all else holds the matrix in memory.
    """
    from textfss.evaluation.choose import choose
    from textfss.selection.select import BY_NAME, by_name, keep_ranked

    if feature and (top or method.by != "infogain" or method.search or method.per_class):
        raise UsageError("--feature names the columns, so --top and a method do not apply")
    draw = job.output.open_plot(plot)
    write_trace = open_trace(job, trace, method.by)
    dataset = job.input.read_columns(text)
    if feature:
        ranking = by_name(dataset, feature, method.seed)
    else:
        ranking = choose(dataset, method, top, text.keep or ())
    write_trace(ranking.trace)
    draw("subset", ranking, method)
    job.output.write_dataset(keep_ranked(ranking, BY_NAME if feature else method.by))
