from textfss.cli import options
from textfss.cli.command import REPORTS, command
from textfss.cli.job import Job
from textfss.cli.parameters import INPUT_FILE
from textfss.options.option import Option
from textfss.options.values import COLUMN


@command(
    REPORTS,
    options.PLOT,
    options.CONFUSION,
    options.LABELLED_INPUT,
    options.REPORT_OUTPUT,
    split=Option(COLUMN, "It says train or test; in place of folds."),
    test=Option(INPUT_FILE, "Test on this; in place of folds."),
    examples="""
    textfss evaluate bugs.csv --by infogain,joint,none --top 10,50,200
    textfss evaluate bugs.csv --test new-bugs.csv --top auto --per-class
    """,
)
def evaluate(
    job: Job, test: str | None, by_class: bool | None, plot: str | None, confusion: str | None
) -> None:
    """Measure accuracy against the number of features.

    Everything is fitted inside each fold, so pass the raw data. It holds the term counts or the
    table in memory.
    """
    from textfss.evaluation.evaluate import Plan, evaluate

    draw, plan = job.output.open_plot(plot), job.settings.make(Plan)
    write_confusion = job.output.open_report(confusion)
    dataset = job.input.with_best(job.input.read(adjust=plan.reading))
    held_out = job.input.read(dataset.recipe.roles, [test]) if test else None
    result = evaluate(dataset, plan, job.method, job.text, held_out)
    draw("accuracy", result)
    if confusion:
        write_confusion(result.confusion())
    job.output.write_report(result.report(bool(by_class)))
