from fractions import Fraction

from textfss.cli import options
from textfss.cli.command import STAGES, command
from textfss.cli.job import Job


@command(
    STAGES,
    options.PLOT,
    options.MATRIX_INPUT,
    options.DATASET_OUTPUT,
    examples="""
    textfss pca builds.csv --dims 95% -o pca.csv
    """,
)
def pca(job: Job, dims: int | Fraction | None, standardize: bool | None, plot: str | None) -> None:
    """Principal components.

    Sparse data is centred without being made dense. It works in passes, and many rows wait in a
    temporary file.
    """
    job.project("pca", plot, dims=dims, standardize=standardize)
