from typing import TYPE_CHECKING

from textfss.cli import values
from textfss.cli.axes import project
from textfss.cli.command import STAGES, command, option
from textfss.cli.job import Job
from textfss.cli.options import INPUT, PLOT, RUNNING, STANDARDIZE, dataset_output, own, text_passes
from textfss.cli.values import Parsed
from textfss.options.registry import DEFAULT_DIMS

if TYPE_CHECKING:
    from fractions import Fraction

    from textfss.text.passes import TextOptions


@command(
    STAGES,
    own(
        option(
            "--dims",
            type=Parsed("N|N%", values.amount),
            help=f"How many axes, or the share of the variance to keep. "
            f"Default: {DEFAULT_DIMS['pca']}.",
        ),
        STANDARDIZE,
        PLOT,
    ),
    text_passes(),
    INPUT,
    dataset_output(),
    RUNNING,
    examples="""
    textfss pca builds.csv --dims 95% -o pca.csv
    """,
)
def pca(
    job: Job,
    dims: "int | Fraction | None",
    standardize: bool | None,
    plot: str | None,
    text: "TextOptions",
) -> None:
    """Principal components.

    Sparse data is centred without being made dense. It works in passes, and many rows wait in a
    temporary file.
    """
    project(job, "pca", text, plot, dims=dims, standardize=standardize)
