from textfss.cli import options
from textfss.cli.command import STAGES, command
from textfss.cli.job import Job
from textfss.options.option import Option
from textfss.options.values import FLAG
from textfss.runtime.errors import UsageError


@command(
    STAGES,
    options.INPUT,
    options.DATASET_OUTPUT,
    no_rows=Option(FLAG, "Write the recipe alone: a small model file for apply."),
    examples="""
    textfss convert bugs.csv -o bugs.parquet
    textfss select bugs.csv --top 20 | textfss convert --no-rows -o model.tfss
    """,
)
def convert(job: Job, no_rows: bool | None) -> None:
    """Change the format, and nothing else."""
    if no_rows and job.output.format != "tfss":
        raise UsageError("--no-rows keeps the recipe, which only .tfss can hold")
    dataset = job.input.read()
    job.output.write_dataset(dataset.without_rows() if no_rows else dataset)
