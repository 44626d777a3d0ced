from textfss.cli import options
from textfss.cli.command import STAGES, command
from textfss.cli.job import Job


@command(
    STAGES,
    options.PLOT,
    options.MATRIX_INPUT,
    options.DATASET_OUTPUT,
    examples="""
    textfss select bugs.csv --top 50 | textfss fastmap --dims 3 -o map.csv
    """,
)
def fastmap(job: Job, dims: int | None, standardize: bool | None, plot: str | None) -> None:
    """Quick axes that run between far-apart rows.

    It takes two passes for each axis, and holds two numbers for each row.
    """
    job.project("fastmap", plot, dims=dims, standardize=standardize)
