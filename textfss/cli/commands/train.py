from textfss.cli import options
from textfss.cli.command import REPORTS, command
from textfss.cli.job import Job
from textfss.options.commands import BEST


@command(
    REPORTS,
    options.SAVE,
    options.INPUT,
    BEST,
    options.REPORT_OUTPUT,
    examples="""
    textfss train bugs.csv --save model.tfss
    textfss train builds.csv --target fail --top 3 --metric balanced
    """,
)
def train(job: Job, top: int | None, save: str | None) -> None:
    """Fit a small linear classifier, and list its weightiest features.

    It chooses its own terms and settings on held-out rows, and says how accurate it was on those.
    It holds a sample in memory, and then all the rows on the features that it keeps.
    """
    from textfss.evaluation.train import train

    write_model = job.output.open_model(save)
    trained = train(job.input.with_best(job.input.read()), job.method, job.text, top)
    write_model(trained.fitted)
    job.output.write_report(trained.report())
