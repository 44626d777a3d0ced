from textfss.cli import options
from textfss.cli.command import STAGES, command
from textfss.cli.job import Job


@command(
    STAGES,
    options.INPUT,
    options.CLUSTER,
    options.DATASET_OUTPUT,
    examples="""
    textfss select bugs.csv --top 20 -o top.tfss
    textfss apply top.tfss new-bugs.csv -o new.mtx
    """,
)
def apply(job: Job, fitted_path: str, dedupe: bool | None) -> None:
    """Run a .tfss file's recipe on new data.

    The new rows get the columns and weights of FITTED, matched by name. They need no labels. Text
    streams.
    """
    from textfss.text.passes import as_fitted

    fitted = job.input.read_fitted(fitted_path)
    job.output.write_dataset(as_fitted(job.input.read(fitted.recipe.roles), fitted, bool(dedupe)))
