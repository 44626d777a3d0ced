from textfss.cli.command import REPORTS, command
from textfss.cli.job import Job
from textfss.cli.options import FITTED_INPUT, REPORT_OUTPUT, RUNNING


@command(
    REPORTS,
    FITTED_INPUT,
    REPORT_OUTPUT,
    RUNNING,
    examples="""
    textfss rules bugs.csv --save rules.tfss
    textfss predict rules.tfss new-bugs.csv
    """,
)
def predict(job: Job) -> None:
    """Classify new rows with a saved nomogram or rule set.

    FITTED holds the whole recipe, so the input is raw text or rows. They need no labels. Text
    streams.
    """
    from textfss.rules.model import model_of, predictions

    fitted = job.input.read_fitted()
    model_of(fitted)  # before reading what may be a long input
    job.output.write_parts(predictions(fitted, job.input.read(fitted.recipe.roles)))
