from typing import TYPE_CHECKING

from textfss.cli.axes import project
from textfss.cli.command import STAGES, command
from textfss.cli.job import Job
from textfss.cli.options import (
    INPUT,
    PLOT,
    RUNNING,
    STANDARDIZE,
    dataset_output,
    dims_option,
    own,
    text_passes,
)
from textfss.options.registry import DEFAULT_DIMS

if TYPE_CHECKING:
    from textfss.text.passes import TextOptions


@command(
    STAGES,
    own(
        dims_option(DEFAULT_DIMS["lsi"]),
        STANDARDIZE,
        PLOT,
    ),
    text_passes(),
    INPUT,
    dataset_output(),
    RUNNING,
    examples="""
    textfss tfidf bugs.csv | textfss lsi --dims 20 -o lsi.tfss
    textfss info lsi.tfss
    """,
)
def lsi(
    job: Job, dims: int | None, standardize: bool | None, plot: str | None, text: "TextOptions"
) -> None:
    """Latent semantic indexing: the truncated SVD.

    It works in passes, and many rows wait in a temporary file.
    """
    project(job, "lsi", text, plot, dims=dims, standardize=standardize)
