"""The options that commands share."""

from collections.abc import Callable, Collection
from typing import Any

import click

from textfss.cli import values
from textfss.cli.command import Section, option
from textfss.cli.job import Job
from textfss.cli.values import COUNT, FILE, STANDARD, OneOf, Parsed, WordList, one_of
from textfss.data.report import Report
from textfss.options.formats import READERS, REPORT_FORMATS, WRITERS
from textfss.options.registry import (
    CRITERIA,
    DEFAULT_LEARNER,
    DEFAULT_SEARCH,
    DEFAULT_SEED,
    DEFAULT_VOCAB,
    LEARNERS,
    SEARCHES,
    SELECTORS,
    SINGLE_SELECTORS,
    STEMMERS,
    STRIPS,
    WEIGHTS,
)
from textfss.options.values import count_or_share
from textfss.runtime.errors import UsageError


def listing(names: Any) -> str:
    return ", ".join(names)


def _column(name: str, help: str, multiple: bool = False) -> click.Option:
    return option(name, metavar="COLUMN", multiple=multiple, help=help + " Repeatable." * multiple)


_READING: list[click.Parameter] = [
    click.Argument(["inputs"], nargs=-1, type=FILE, metavar="[INPUT]..."),
    option(
        "--from",
        "format",
        type=one_of(READERS),
        help=f"The format, where the file name does not say: {listing(READERS)}.",
    ),
    _column(
        "--label",
        "The class, by name or 1-based number; or several 0/1 columns, as A,B,C. Default: label, "
        "labels or class; else a table's last column, or the only one beside the text.",
    ),
    option(
        "--label-separator",
        type=Parsed("char", values.separator),
        help="A label cell is a list, with this between its labels.",
    ),
    option("--no-label", is_flag=True, help="No column is the class."),
    _column("--text", "The text. Default: text.", multiple=True),
    _column(
        "--id", "The rows' names. Default: a pandas index, id, index, or an unnamed first column."
    ),
    _column("--ignore", "Leave a column out.", multiple=True),
    _column("--nominal", "Read a column as categories.", multiple=True),
    _column("--numeric", "Read a column as numbers.", multiple=True),
    option(
        "--where",
        metavar="COLUMN=A,B",
        multiple=True,
        help="Only these rows. Also !=, and for numbers and dates <, <=, > and >=. Repeatable.",
    ),
    option("--header/--no-header", default=None, help="Whether the first row holds names."),
    option(
        "--delimiter",
        type=Parsed("char", values.character),
        help="Default: whichever of , ; | and tab the file uses.",
    ),
    option(
        "--quote",
        type=Parsed("char", values.quote_mark),
        help='The quote mark, or none. Default: ".',
    ),
    option(
        "--decimal",
        type=one_of(".,"),
        metavar="CHAR",
        help="The decimal mark, where 1,234 is ambiguous.",
    ),
    option(
        "--encoding", type=Parsed("name", values.encoding), default="utf-8", help="Default: utf-8."
    ),
    option("--sheet", metavar="NAME", help="The sheet of a workbook. Default: the first."),
]
INPUT = Section("Input", _READING, sets=lambda job: job.input.set_source)
FITTED_INPUT = Section(
    "Input",
    [click.Argument(["fitted"], type=FILE), *_READING],
    sets=lambda job: job.input.set_source,
)

# It goes before the output's section, since it gives a meaning to a * in the output's name.
CLUSTER = Section(
    "Cluster",
    [
        option(
            "--scheduler",
            type=Parsed("address", values.address),
            help="Run on this Dask cluster. With a * in the name of the dataset's file, "
            "each worker writes its own parts.",
        )
    ],
    sets=lambda job: job.set_cluster,
)

RUNNING = Section(
    "Running",
    [
        option(
            "-j",
            "--jobs",
            type=click.IntRange(1, 1024),
            metavar="N",
            help="Threads. Default: the cores that we may use.",
        ),
        option(
            "--memory",
            type=Parsed("size", values.size),
            help="What the text passes may use, such as 1G; the rest goes to temporary files. "
            "Default: half of the machine's.",
        ),
        option(
            "--seed",
            type=click.IntRange(0, 2**32 - 1),
            metavar="N",
            default=DEFAULT_SEED,
            help=f"For all that is random. Default: {DEFAULT_SEED}.",
        ),
        option("-q", "--quiet", is_flag=True, help="No progress bars or summary."),
    ],
    sets=lambda job: job.set_up,
)


def output_option(meaning: str) -> click.Option:
    help = f"{meaning} Default: standard output."
    return option("-o", "--output", type=FILE, metavar="FILE", default=STANDARD, help=help)


def _output(formats: list[str], default: str) -> list[click.Parameter]:
    return [
        output_option("Written whole or not at all."),
        option(
            "--to",
            type=one_of(formats),
            help=f"{listing(formats)}. Default: by the file's ending, else {default}.",
        ),
    ]


def dataset_output(*more_formats: str) -> Section:
    return Section(
        "Output",
        _output([*WRITERS, *more_formats], "tfss"),
        sets=lambda job: job.output.set_dataset,
    )


REPORT_OUTPUT = Section(
    "Output", _output([*REPORT_FORMATS], "tsv"), sets=lambda job: job.output.set_report
)

DEDUPE = option(
    "--dedupe",
    is_flag=True,
    default=None,
    help="Drop documents that repeat an earlier text and label.",
)
_FIRST_PASS: list[click.Parameter] = [
    option(
        "--language", type=OneOf(values.languages), help="Any Snowball language. Default: english."
    ),
    option(
        "--stopwords",
        type=WordList("none"),
        metavar="none|FILE",
        help="Replaces the language's stop list.",
    ),
    option("--stemmer", type=one_of(STEMMERS), help=f"{listing(STEMMERS)}. Default: snowball."),
    option(
        "--min-length",
        type=click.IntRange(1, 64),
        metavar="N",
        help="The shortest word kept. Default: 2.",
    ),
    option(
        "--ngrams",
        type=click.IntRange(1, 3),
        metavar="N",
        help="Also count runs of up to N terms (at most 3). Default: 1.",
    ),
    option(
        "--strip",
        type=one_of(STRIPS, many=True),
        multiple=True,
        help=f"Take out any of {listing(STRIPS)}.",
    ),
    DEDUPE,
]


def _second_pass(top: str) -> list[click.Parameter]:
    limit = Parsed("N|N%", count_or_share)
    return [
        option(
            top,
            "vocab",
            type=COUNT,
            metavar="N",
            help=f"How many terms to keep by Tf*IDF. Default: {DEFAULT_VOCAB}.",
        ),
        option("--min-docs", type=limit, help="Drop terms that are in fewer documents."),
        option("--max-docs", type=limit, help="Drop terms that are in more documents."),
        option(
            "--keep",
            type=WordList(),
            metavar="FILE",
            help="Words, or a table's columns, that stay through every cut; one on each line.",
        ),
        option(
            "--drop", type=WordList(), metavar="FILE", help="Words to leave out; one on each line."
        ),
        option(
            "--weight", type=one_of(WEIGHTS), help=f"The cells: {listing(WEIGHTS)}. Default: tfidf."
        ),
        option(
            "--normalize/--no-normalize",
            default=None,
            help="Give each row unit length. Default: yes.",
        ),
    ]


def _text_options(strip: tuple[list[str], ...], dedupe: bool | None, **given: Any) -> Any:
    from textfss.text.passes import TextOptions

    strips = [name for names in strip for name in names]
    return TextOptions(strip=strips or None, dedupe=dedupe or None, **given)


BEST = Section(
    "Numeric labels",
    [
        option(
            "--best",
            type=one_of(("high", "low")),
            metavar="high|low",
            help="Split a numeric label into the classes best and rest.",
        ),
        option(
            "--share", type=Parsed("N%", values.share), help="How many rows are best. Default: 20%."
        ),
    ],
    sets=lambda job: job.input.set_best,
)


def text_passes(top: str | None = "--vocab") -> Section:
    """Pass 1, and pass 2 unless `top`, the name of its size, is None."""
    return Section("Text", _FIRST_PASS + (_second_pass(top) if top else []), "text", _text_options)


def _method(**given: Any) -> Any:
    from textfss.options.method import Method

    return Method(**given, seed=click.get_current_context().params["seed"])


COUNT_OR_AUTO = Parsed("N|auto", values.count_or_auto)
COUNT_OR_ALL = Parsed("N|all", values.count_or_all)
BY = option(
    "--by",
    type=one_of(SELECTORS),
    default="infogain",
    help=lambda: (
        f"A score: {listing(SINGLE_SELECTORS)}. "
        f"Or a subset criterion: {listing(CRITERIA)}. "
        "Default: infogain."
    ),
)
PER_CLASS = option("--per-class", is_flag=True, help="Score each class against the rest.")
SEARCH = option(
    "--search",
    type=one_of(SEARCHES),
    help=lambda: f"For a criterion: {listing(SEARCHES)}. Default: {DEFAULT_SEARCH}.",
)
LEARNER = option(
    "--learner",
    type=one_of(LEARNERS),
    help=lambda: f"{listing(LEARNERS)}. Default: {DEFAULT_LEARNER}.",
)
ROWS = option(
    "--rows",
    type=COUNT_OR_ALL,
    help="The sample of rows for a costly method. Default: the method's own.",
)
TUNING = (
    option(
        "--neighbours",
        "--neighbors",
        type=COUNT,
        metavar="K",
        help="Default: 10 for relieff, and 5 for knn.",
    ),
    ROWS,
    option(
        "--shortlist",
        type=COUNT_OR_ALL,
        help="Search among the best N columns by InfoGain. Default: the criterion's own.",
    ),
)
TRACE = option("--trace", type=FILE, metavar="FILE", help="Keep the search's path, as a report.")


TARGET = option("--target", metavar="CLASS", multiple=True, help="A class to tell from the rest.")
BINS = option(
    "--bins",
    type=click.IntRange(2, 10_000),
    metavar="N",
    help="Cut numbers into N ranges of equal frequency. Default: by MDL.",
)
STANDARDIZE = option(
    "--standardize/--no-standardize",
    default=None,
    help="Give each column unit variance first. Default: only for pca on a table.",
)
PLOT = option("--plot", type=FILE, metavar="FILE", help="Also draw it, as .png, .svg or .pdf.")
SAVE = option(
    "--save", type=FILE, metavar="FILE", help="Save the model and its recipe, for predict."
)


def by_option(choices: Collection[str], default: str) -> click.Option:
    return option(
        "--by",
        type=one_of(choices),
        default=default,
        help=f"{listing(choices)}. Default: {default}.",
    )


def dims_option(default: object) -> click.Option:
    return option("--dims", type=COUNT, metavar="N", help=f"How many axes. Default: {default}.")


def method_options(*options: click.Parameter) -> Section:
    return Section("Method", list(options), "method", _method)


RANKING = method_options(BY, PER_CLASS, TARGET, LEARNER, *TUNING, BINS)
SELECTING = method_options(BY, PER_CLASS, TARGET, SEARCH, LEARNER, *TUNING, BINS)


def own(*options: click.Parameter) -> Section:
    return Section("Options", list(options))


def open_trace(job: Job, path: str | None, by: str) -> Callable[[Report], object]:
    if path and by not in CRITERIA:
        raise UsageError(f"--trace follows a search, and --by {by} has none; try --by cfs")
    return job.output.open_report(path)
