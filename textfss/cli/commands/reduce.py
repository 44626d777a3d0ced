from textfss.cli import options
from textfss.cli.command import REPORTS, command
from textfss.cli.job import Job
from textfss.cli.parameters import FILE
from textfss.options.option import Option


@command(
    REPORTS,
    options.TRACE,
    options.PLOT,
    options.LABELLED_INPUT,
    options.CLUSTER,
    options.REPORT_OUTPUT,
    matrix=Option(FILE, "Also write documents by kept terms, in the format of the file's ending."),
    examples="""
    textfss reduce bugs.csv --top 20
    textfss reduce bugs.csv --top 50 --matrix top.mtx -o terms.tsv
    """,
)
def reduce(
    job: Job,
    top: int | str,
    stability: int | None,
    matrix: str | None,
    trace: str | None,
    plot: str | None,
) -> None:
    """Cut a corpus down to its top terms: the main job.

    Runs tokenize, tfidf and select in one go. It streams, and what does not fit in --memory
    waits in temporary files.
    """
    from textfss.evaluation.choose import choose
    from textfss.selection.select import keep_ranked
    from textfss.text.passes import with_columns
    from textfss.text.tokenize import require_text

    write_matrix, draw = job.output.open_dataset(matrix), job.output.open_plot(plot)
    corpus = job.input.read()
    require_text(corpus)
    write_trace = job.open_trace(trace)
    terms = job.input.with_best(with_columns(corpus, job.text))
    ranking = choose(terms, job.method, top, job.text.keep or (), stability)
    write_trace(ranking.trace)
    write_matrix(keep_ranked(ranking, job.method.by))
    draw("ranking", [ranking], job.method.by)
    job.output.write_report(ranking.report())
