from textfss.cli import options
from textfss.cli.command import STAGES, command
from textfss.cli.job import Job


@command(
    STAGES,
    options.PLOT,
    options.LABELLED_INPUT,
    options.DATASET_OUTPUT,
    examples="textfss lda builds.csv | textfss info",
)
def lda(job: Job, dims: int | None, shrinkage: float | None, plot: str | None) -> None:
    """Fisher's linear discriminant: the axes that part the classes.

    It works in passes, and many rows wait in a temporary file.
    """
    job.project("lda", plot, dims=dims, shrinkage=shrinkage)
