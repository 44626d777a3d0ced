from textfss.cli import options
from textfss.cli.command import STAGES, command
from textfss.cli.job import Job
from textfss.options.option import Option
from textfss.options.values import names
from textfss.runtime.errors import UsageError


@command(
    STAGES,
    options.TRACE,
    options.PLOT,
    options.LABELLED_INPUT,
    options.CLUSTER,
    options.DATASET_OUTPUT,
    feature=Option(names("NAME"), "Keep just these, as reports name them, in place of a method."),
    examples="""
    textfss tfidf bugs.csv | textfss select --top 20 -o top.tfss
    textfss select builds.csv --by wrapper --search floating --trace path.tsv -o few.csv
    """,
)
def select(
    job: Job, top: int | str | None, feature: list[str] | None, trace: str | None, plot: str | None
) -> None:
    """Pass 3: keep the best columns.

    They come out in ranked order, with their values unchanged. Count-based scores stream over
    terms; all else holds the matrix in memory.
    """
    from textfss.evaluation.choose import choose
    from textfss.selection.select import BY_NAME, by_name, keep_ranked

    method = job.method
    if feature and (
        top or method.by != "infogain" or method.search or method.per_class or method.group
    ):
        raise UsageError("--feature names the columns, so --top and a method do not apply")
    draw, write_trace = job.output.open_plot(plot), job.open_trace(trace)
    dataset = job.input.read_columns()
    if feature:
        ranking = by_name(dataset, feature, method.seed)
    else:
        ranking = choose(dataset, method, top, job.text.keep or ())
    write_trace(ranking.trace)
    draw("subset", ranking, method)
    job.output.write_dataset(keep_ranked(ranking, BY_NAME if feature else method.by))
