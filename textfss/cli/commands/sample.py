from typing import TYPE_CHECKING

from textfss.cli import values
from textfss.cli.command import STAGES, command, option
from textfss.cli.job import Job
from textfss.cli.options import BEST, INPUT, RUNNING, by_option, dataset_output, own, text_passes
from textfss.cli.values import Parsed
from textfss.options.registry import SAMPLERS

if TYPE_CHECKING:
    from fractions import Fraction

    from textfss.text.passes import TextOptions


@command(
    STAGES,
    own(
        by_option(SAMPLERS, "random"),
        option(
            "--rows",
            type=Parsed("N|N%", values.amount),
            help="How many to keep in all. Default: 10%; for balanced, as many as can be.",
        ),
    ),
    BEST,
    text_passes(),
    INPUT,
    dataset_output(),
    RUNNING,
    examples="""
    textfss sample builds.csv --by balanced -o balanced.csv
    textfss sample bugs.csv --by prototypes --rows 20 -o typical.tfss
    """,
)
def sample(job: Job, by: str, rows: "int | Fraction | None", text: "TextOptions") -> None:
    """Keep fewer rows.

    Real rows keep their ids; a centroid's id starts with "centroid:". It holds the matrix in
    memory.
    """
    from textfss.sampling.sample import sample

    job.output.write_dataset(sample(job.input.read_columns(text), by, rows, job.seed))
