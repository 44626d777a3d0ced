from typing import TYPE_CHECKING

from textfss.cli.command import STAGES, command
from textfss.cli.job import Job
from textfss.cli.options import CLUSTER, INPUT, PLOT, RUNNING, dataset_output, own, text_passes

if TYPE_CHECKING:
    from textfss.text.passes import TextOptions


@command(
    STAGES,
    own(PLOT),
    text_passes(top="--top"),
    INPUT,
    CLUSTER,
    dataset_output(),
    RUNNING,
    examples="""
    textfss tokenize bugs.csv | textfss tfidf --top 500 -o terms.tfss
    textfss tfidf bugs.csv --min-docs 2 --max-docs 50% -o terms.mtx
    """,
)
def tfidf(job: Job, plot: str | None, text: "TextOptions") -> None:
    """Pass 2: keep the top terms by Tf*IDF, and weight the cells.

    It streams, and what does not fit in --memory waits in temporary files.
    """
    from textfss.text.passes import weighted_terms

    draw = job.output.open_plot(plot)
    terms = weighted_terms(job.input.read(), text)
    draw("falloff", terms)
    job.output.write_dataset(terms)
