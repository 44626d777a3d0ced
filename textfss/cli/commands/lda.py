from typing import TYPE_CHECKING

from textfss.cli import values
from textfss.cli.axes import project
from textfss.cli.command import STAGES, command, option
from textfss.cli.job import Job
from textfss.cli.options import (
    BEST,
    INPUT,
    PLOT,
    RUNNING,
    dataset_output,
    dims_option,
    own,
    text_passes,
)
from textfss.cli.values import Parsed

if TYPE_CHECKING:
    from textfss.text.passes import TextOptions


@command(
    STAGES,
    own(
        dims_option("one fewer than the classes"),
        option(
            "--shrinkage",
            type=Parsed("0..1", values.proportion),
            help="Steadies the covariance. Default: 0, or 0.5 for wide data.",
        ),
        PLOT,
    ),
    BEST,
    text_passes(),
    INPUT,
    dataset_output(),
    RUNNING,
    examples="textfss lda builds.csv | textfss info",
)
def lda(
    job: Job, dims: int | None, shrinkage: float | None, plot: str | None, text: "TextOptions"
) -> None:
    """Fisher's linear discriminant: the axes that part the classes.

    It works in passes, and many rows wait in a temporary file.
    """
    project(job, "lda", text, plot, dims=dims, shrinkage=shrinkage)
