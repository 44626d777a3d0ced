from textfss.cli import options
from textfss.cli.command import STAGES, command
from textfss.cli.job import Job
from textfss.options.formats import WRITERS


@command(
    STAGES,
    options.INPUT,
    options.CLUSTER,
    options.output_as([*WRITERS, "tokens"], "tfss"),
    examples="""
    textfss tokenize bugs.csv --ngrams 2 -o counts.tfss
    textfss tokenize bugs.csv --to tokens | tr ' ' '\\n' | sort | uniq -c | sort -rn | head
    """,
)
def tokenize(job: Job) -> None:
    """Pass 1: turn text into term counts.

    Splits words, drops stop words and stems the rest. It streams. With --to tokens it prints each
    document's terms on a line.
    """
    from textfss.text.passes import spelled_out, term_counts
    from textfss.text.tokenize import require_corpus

    corpus = job.input.read()
    require_corpus(corpus)
    tokenized = spelled_out if job.output.format == "tokens" else term_counts
    job.output.write_dataset(tokenized(corpus, job.text))
