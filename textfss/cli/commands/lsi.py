from textfss.cli import options
from textfss.cli.command import STAGES, command
from textfss.cli.job import Job


@command(
    STAGES,
    options.PLOT,
    options.MATRIX_INPUT,
    options.DATASET_OUTPUT,
    examples="""
    textfss tfidf bugs.csv | textfss lsi --dims 20 -o lsi.tfss
    textfss info lsi.tfss
    """,
)
def lsi(job: Job, dims: int | None, standardize: bool | None, plot: str | None) -> None:
    """Latent semantic indexing: the truncated SVD.

    It works in passes, and many rows wait in a temporary file.
    """
    job.project("lsi", plot, dims=dims, standardize=standardize)
