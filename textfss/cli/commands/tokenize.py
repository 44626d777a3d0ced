from typing import TYPE_CHECKING

from textfss.cli.command import STAGES, command
from textfss.cli.job import Job
from textfss.cli.options import CLUSTER, INPUT, RUNNING, dataset_output, text_passes

if TYPE_CHECKING:
    from textfss.text.passes import TextOptions


@command(
    STAGES,
    text_passes(top=None),
    INPUT,
    CLUSTER,
    dataset_output("tokens"),
    RUNNING,
    examples="""
    textfss tokenize bugs.csv --ngrams 2 -o counts.tfss
    textfss tokenize bugs.csv --to tokens | tr ' ' '\\n' | sort | uniq -c | sort -rn | head
    """,
)
def tokenize(job: Job, text: "TextOptions") -> None:
    """Pass 1: turn text into term counts.

    Splits words, drops stop words and stems the rest. It streams. With --to tokens it prints each
    document's terms on a line.
    """
    from textfss.text.passes import spelled_out, term_counts
    from textfss.text.tokenize import require_corpus

    corpus = job.input.read()
    require_corpus(corpus)
    job.output.write_dataset(
        (spelled_out if job.output.format == "tokens" else term_counts)(corpus, text)
    )
