from textfss.cli import options
from textfss.cli.command import STAGES, command
from textfss.cli.job import Job


@command(
    STAGES,
    options.LABELLED_INPUT,
    options.DATASET_OUTPUT,
    examples="""
    textfss discretize builds.csv | textfss info
    textfss discretize builds.csv --by frequency --bins 4 -o quartiles.csv
    """,
)
def discretize(job: Job, by: str, bins: int | None, seed: int) -> None:
    """Turn numbers into ranges.

    Nominal columns and missing values stay as they are. It holds the matrix in memory.
    """
    from textfss.learning.discretize import discretize

    job.output.write_dataset(discretize(job.input.read_columns(), by, bins, seed))
