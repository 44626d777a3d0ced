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
        dims_option(DEFAULT_DIMS["fastmap"]),
        STANDARDIZE,
        PLOT,
    ),
    text_passes(),
    INPUT,
    dataset_output(),
    RUNNING,
    examples="""
    textfss select bugs.csv --top 50 | textfss fastmap --dims 3 -o map.csv
    """,
)
def fastmap(
    job: Job, dims: int | None, standardize: bool | None, plot: str | None, text: "TextOptions"
) -> None:
    """Quick axes that run between far-apart rows.

    It takes two passes for each axis, and holds two numbers for each row.
    """
    project(job, "fastmap", text, plot, dims=dims, standardize=standardize)
