from textfss.cli import options
from textfss.cli.command import REPORTS, command
from textfss.cli.job import Job
from textfss.runtime import notes


@command(
    REPORTS,
    options.CONFUSION,
    options.INPUT,
    options.CLUSTER,
    options.REPORT_OUTPUT,
    examples="""
    textfss train bugs.csv --save model.tfss
    textfss predict model.tfss new-bugs.csv --explain 3 --confusion errors.tsv
    """,
)
def predict(job: Job, fitted_path: str, explain: int | None, confusion: str | None) -> None:
    """Classify new rows with a model that train, rules or nomogram saved.

    FITTED holds the whole recipe, so the input is raw text or rows. They need no labels, but where
    they have some it reports the accuracy. Text streams.
    """
    from textfss.learning.confusion import confusion_report
    from textfss.learning.model import model_of
    from textfss.learning.predict import Predictions

    write_confusion = job.output.open_report(confusion)
    fitted = job.input.read_fitted(fitted_path)
    model_of(fitted)  # A file without a model fails now, before a long input is read.
    raw = job.input.read(fitted.recipe.roles)
    predictions = Predictions(fitted, raw, job.method.target, explain)

    def conclude() -> None:
        if confusion and not predictions.confusion():
            notes.notice(f"{raw.name}: no row has a label, so --confusion is empty")
        write_confusion(confusion_report(predictions.confusion()))

    job.output.write_predictions(predictions, conclude)
