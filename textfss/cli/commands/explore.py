import os
from typing import TYPE_CHECKING

import click

from textfss.cli.command import REPORTS, Section, command, option
from textfss.cli.job import Job
from textfss.cli.options import (
    BEST,
    BINS,
    INPUT,
    RUNNING,
    TARGET,
    method_options,
    output_option,
    own,
    text_passes,
)
from textfss.cli.values import COUNT, STANDARD, one_of
from textfss.options.registry import LEARNERS, SELECTORS
from textfss.runtime.errors import UsageError

if TYPE_CHECKING:
    from textfss.options.method import Method
    from textfss.text.passes import TextOptions

_TEXT = text_passes()


@command(
    REPORTS,
    own(
        option(
            "--by",
            type=one_of(SELECTORS, many=True),
            help="The rankings, from those of select. Default: a few quick ones.",
        ),
        option("--top", type=COUNT, metavar="N", help="How many features to list. Default: 500."),
    ),
    method_options(
        option("--learner", type=one_of(LEARNERS), help="It judges the subsets. Default: knn."),
        option(
            "--rows",
            type=click.IntRange(10, 20_000),
            metavar="N",
            help="The sample that subsets are drawn and judged on. Default: 600, or all of 800.",
        ),
        TARGET,
        BINS,
    ),
    BEST,
    _TEXT,
    INPUT,
    Section("Output", [output_option("The page.")]),
    RUNNING,
    examples="""
    textfss explore bugs.csv -o bugs.html
    textfss explore builds.csv --by infogain,relieff,mst -o builds.html
    """,
)
def explore(
    job: Job,
    by: list[str] | None,
    top: int | None,
    output: str,
    method: "Method",
    text: "TextOptions",
) -> None:
    """Choose features by eye, in one HTML file.

    The page needs no server or network. It holds the matrix in memory.
    """
    from textfss.explore.build import explore

    if output == STANDARD and os.isatty(1):
        raise UsageError("the page is for a browser; save it with -o page.html")
    target = job.output.open(output)
    source = _as_typed({p.name or "" for p in INPUT.options + _TEXT.options + BEST.options})
    page = explore(job.input.with_best(job.input.read()), method, text, by or (), top, source)
    target.write(page.encode())


def _as_typed(names: set[str]) -> list[str]:
    """The arguments that set these parameters."""
    context = click.get_current_context()
    given = context.command.make_parser(context).parse_args(list(context.meta["as typed"]))[0]
    words: list[str] = []
    for parameter in sorted(context.command.params, key=lambda p: isinstance(p, click.Option)):
        if parameter.name not in names:
            continue
        value = given.get(parameter.name or "")
        if isinstance(value, bool):
            words += (parameter.opts if value else parameter.secondary_opts)[-1:]
        for item in value if isinstance(value, list | tuple) else [value]:
            if isinstance(item, str) and isinstance(parameter, click.Option):
                words += [parameter.opts[-1], item]
            elif isinstance(item, str):
                words.append(f"./{item}" if item.startswith("-") and item != STANDARD else item)
    return words
