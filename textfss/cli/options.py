"""Declares the options that only the command line has, and the groups that commands add."""

from textfss.cli.parameters import FILE, STANDARD
from textfss.options import commands, text, values
from textfss.options.formats import REPORT_FORMATS, WRITERS
from textfss.options.method import SEED
from textfss.options.option import Option, Options, declared
from textfss.options.reading import Reading


def output(meaning: str) -> Options:
    help = f"{meaning} Default: standard output."
    return declared(output=Option(FILE, help, STANDARD, "Output", ("-o", "--output")))


def output_as(formats: list[str], default: str) -> Options:
    help = f"{{choices}}. Default: by the file's ending, else {default}."
    to = Option(values.one_of(formats), help, section="Output")
    return output("Written whole or not at all.") | {"to": to}


DATASET_OUTPUT = output_as([*WRITERS], "tfss")
REPORT_OUTPUT = output_as([*REPORT_FORMATS], "tsv")

# In Python these go to earlier calls: `read`, then `tokenize` and `tfidf`, then `best`.
INPUT = declared(Reading)
CORPUS_INPUT = INPUT | declared(text.FirstPass)
MATRIX_INPUT = CORPUS_INPUT | declared(text.Vocabulary)
LABELLED_INPUT = MATRIX_INPUT | commands.BEST

RUNNING = commands.LIMITS | declared(
    seed=SEED,
    quiet=Option(
        values.FLAG, "No progress bars or summary.", section="Running", flags=("-q", "--quiet")
    ),
)
CLUSTER = declared(
    scheduler=Option(
        values.ADDRESS,
        "Run on this Dask cluster. With a * in the name of the output, "
        "each worker writes its own parts.",
        section="Cluster",
    )
)
PLOT = declared(plot=Option(FILE, "Also draw it, as .png, .svg or .pdf."))
SAVE = declared(save=Option(FILE, "Save the model and its recipe, for predict."))
CONFUSION = declared(confusion=Option(FILE, "Also count the rows by label and predicted class."))
TRACE = declared(trace=Option(FILE, "Keep the search's path, as a report."))
