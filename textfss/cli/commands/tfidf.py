from textfss.cli import options
from textfss.cli.command import STAGES, command
from textfss.cli.job import Job


@command(
    STAGES,
    options.PLOT,
    options.CORPUS_INPUT,
    options.CLUSTER,
    options.DATASET_OUTPUT,
    examples="""
    textfss tokenize bugs.csv | textfss tfidf --top 500 -o terms.tfss
    textfss tfidf bugs.csv --min-docs 2 --max-docs 50% -o terms.mtx
    """,
)
def tfidf(job: Job, plot: str | None) -> None:
    """Pass 2: keep the top terms by Tf*IDF, and weight the cells.

    It streams, and what does not fit in --memory waits in temporary files.
    """
    from textfss.text.passes import weighted_terms

    draw = job.output.open_plot(plot)
    terms = weighted_terms(job.input.read(), job.text)
    draw("falloff", terms)
    job.output.write_dataset(terms)
