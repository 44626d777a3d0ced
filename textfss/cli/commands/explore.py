import os

import click

from textfss.cli import options
from textfss.cli.command import REPORTS, command
from textfss.cli.job import Job
from textfss.cli.parameters import STANDARD
from textfss.runtime.errors import UsageError


@command(
    REPORTS,
    options.LABELLED_INPUT,
    options.output("The page."),
    examples="""
    textfss explore bugs.csv -o bugs.html
    textfss explore builds.csv --by infogain,relieff,mst -o builds.html
    """,
)
def explore(job: Job, methods: list[str] | None, top: int | None, output: str) -> None:
    """Choose features by eye, in one HTML file.

    The page needs no server or network. It holds the matrix in memory.
    """
    from textfss.explore.build import explore

    if output == STANDARD and os.isatty(1):
        raise UsageError("the page is for a browser; save it with -o page.html")
    target, source = job.output.open(output), _as_typed({"inputs", *options.LABELLED_INPUT})
    dataset = job.input.with_best(job.input.read())
    target.write(explore(dataset, job.method, job.text, methods or (), top, source).encode())


def _as_typed(names: set[str]) -> list[str]:
    """Return the words of the command line that set these parameters."""
    context = click.get_current_context()
    given = context.command.make_parser(context).parse_args(list(context.meta["as typed"]))[0]
    words: list[str] = []
    for parameter in context.command.params:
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
