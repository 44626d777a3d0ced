from typing import TYPE_CHECKING

import click

from textfss.cli.command import STAGES, command, option
from textfss.cli.job import Job
from textfss.cli.options import BEST, INPUT, RUNNING, dataset_output, own, text_passes
from textfss.cli.values import one_of
from textfss.options.registry import DEFAULT_BINS

if TYPE_CHECKING:
    from textfss.text.passes import TextOptions


@command(
    STAGES,
    own(
        option(
            "--by",
            type=one_of(("mdl", "width", "frequency")),
            help="mdl cuts where the classes change; width and frequency make equal ranges. "
            "Default: mdl.",
        ),
        option(
            "--bins",
            type=click.IntRange(2, 10_000),
            metavar="N",
            help=f"For width and frequency. Default: {DEFAULT_BINS}.",
        ),
    ),
    BEST,
    text_passes(),
    INPUT,
    dataset_output(),
    RUNNING,
    examples="""
    textfss discretize builds.csv | textfss info
    textfss discretize builds.csv --by frequency --bins 4 -o quartiles.csv
    """,
)
def discretize(job: Job, by: str | None, bins: int | None, text: "TextOptions") -> None:
    """Turn numbers into ranges.

    Nominal columns and gaps stay as they are. It holds the matrix in memory.
    """
    from textfss.learning.discretize import discretize

    job.output.write_dataset(discretize(job.input.read_columns(text), by or "mdl", bins, job.seed))
