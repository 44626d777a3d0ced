from textfss.cli import options
from textfss.cli.command import REPORTS, command
from textfss.cli.job import Job


@command(
    REPORTS,
    options.INPUT,
    options.REPORT_OUTPUT,
    examples="""
    textfss rules bugs.csv --save rules.tfss
    textfss predict rules.tfss new-bugs.csv
    """,
)
def predict(job: Job, fitted_path: str) -> None:
    """Classify new rows with a saved nomogram or rule set.

    FITTED holds the whole recipe, so the input is raw text or rows. They need no labels. Text
    streams.
    """
    from textfss.rules.model import model_of, predictions

    fitted = job.input.read_fitted(fitted_path)
    model_of(fitted)  # A file without a model fails now, before a long input is read.
    job.output.write_parts(predictions(fitted, job.input.read(fitted.recipe.roles)))
