from fractions import Fraction

from textfss.cli import options
from textfss.cli.command import STAGES, command
from textfss.cli.job import Job


@command(
    STAGES,
    options.LABELLED_INPUT,
    options.DATASET_OUTPUT,
    examples="""
    textfss sample builds.csv --by balanced -o balanced.csv
    textfss sample bugs.csv --by prototypes --rows 20 -o typical.tfss
    """,
)
def sample(job: Job, size: int | Fraction | None) -> None:
    """Keep fewer rows.

    Real rows keep their ids; a centroid's id starts with "centroid:". It holds the matrix in
    memory.
    """
    from textfss.sampling.sample import sample

    job.output.write_dataset(sample(job.input.read_columns(), job.method, size))
