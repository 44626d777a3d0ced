from typing import TYPE_CHECKING, Any

import click

from textfss.cli.command import REPORTS, Section, command, option
from textfss.cli.job import Job
from textfss.cli.options import (
    BEST,
    BINS,
    INPUT,
    REPORT_OUTPUT,
    RUNNING,
    SAVE,
    TARGET,
    by_option,
    listing,
    method_options,
    own,
    text_passes,
)
from textfss.cli.values import COUNT, FILE, one_of
from textfss.options.registry import OBJECTIVES, RULE_LEARNERS
from textfss.runtime.errors import UsageError

if TYPE_CHECKING:
    from textfss.options.method import Method, RuleOptions
    from textfss.text.passes import TextOptions


def _options(**given: Any) -> "RuleOptions":
    from textfss.options.method import RuleOptions

    return RuleOptions(**given)


_RULES = [
    option(
        "--min-support",
        type=COUNT,
        metavar="N",
        help="The fewest rows of its class for a rule. Default: 1; 2 for ripper.",
    ),
    option("--max-length", type=COUNT, metavar="N", help="The most tests in a rule."),
    option(
        "--beam",
        type=click.IntRange(1, 1000),
        metavar="N",
        help="How many rules to grow side by side. Default: 1.",
    ),
    option(
        "--ranges",
        type=COUNT,
        metavar="N",
        help="Use only each class's best N ranges by B-squared.",
    ),
    option(
        "--negation/--no-negation",
        default=None,
        help="Allow != and lacks. Default: for ripper and induct.",
    ),
    option(
        "--objective",
        type=one_of(OBJECTIVES),
        help=f"For which: {listing(OBJECTIVES)}. Default: balance, or effort with --effort.",
    ),
    option("--effort", metavar="COLUMN", help="For which: what it costs to inspect a row."),
]


@command(
    REPORTS,
    own(
        SAVE,
        option(
            "--trace",
            type=FILE,
            metavar="FILE",
            help="For which: the top of the stack after each round.",
        ),
    ),
    method_options(by_option(RULE_LEARNERS, "ripper"), TARGET, BINS),
    Section("Method", [*_RULES], "options", _options),
    BEST,
    text_passes(),
    INPUT,
    REPORT_OUTPUT,
    RUNNING,
    examples="""
    textfss rules builds.csv
    textfss rules builds.csv --by which --target fail --effort lines --trace rounds.tsv
    """,
)
def rules(
    job: Job,
    save: str | None,
    trace: str | None,
    method: "Method",
    options: "RuleOptions",
    text: "TextOptions",
) -> None:
    """Learn rules that people can read.

    The first rule that fires decides, and its counts are of the rows that reach it. It holds the
    matrix in memory.
    """
    from textfss.rules.learn import rules

    if trace and method.by != "which":
        raise UsageError("--trace follows the stack of --by which")
    write_model, write_trace = job.output.open_model(save), job.output.open_report(trace)
    data = job.input.read_labelled(text, method.seed, method.bins)
    learned = rules(data, method, options)
    write_model(learned.rules.saved(data.dataset))
    write_trace(learned.trace)
    job.output.write_report(learned.rules.table())
