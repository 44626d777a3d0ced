from textfss.cli.command import STAGES, command, option
from textfss.cli.job import Job
from textfss.cli.options import INPUT, RUNNING, dataset_output, own
from textfss.runtime.errors import UsageError


@command(
    STAGES,
    own(
        option(
            "--no-rows", is_flag=True, help="Write the recipe alone: a small model file for apply."
        )
    ),
    INPUT,
    dataset_output(),
    RUNNING,
    examples="""
    textfss convert bugs.csv -o bugs.parquet
    textfss select bugs.csv --top 20 | textfss convert --no-rows -o model.tfss
    """,
)
def convert(job: Job, no_rows: bool) -> None:
    """Change the format, and nothing else."""
    if no_rows and job.output.format != "tfss":
        raise UsageError("--no-rows keeps the recipe, which only .tfss can hold")
    dataset = job.input.read()
    job.output.write_dataset(dataset.without_rows() if no_rows else dataset)
