"""How a command is declared: options in sections that arrive as one value each, and examples."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import click

from textfss.cli.job import Job

STAGES = "Stages (a dataset to a dataset)"
REPORTS = "Reports (a dataset to a table of text)"


@dataclass(frozen=True)
class Section:
    """Options that belong together. The command gets `build(**their values)` as `name`."""

    heading: str
    options: list[click.Parameter]
    name: str | None = None  # without a name, the command gets each value by itself
    build: Callable[..., Any] = dict
    sets: Callable[[Job], Callable[..., None]] | None = None  # or a setter of the job gets them


class _Option(click.Option):
    def __init__(
        self, names: tuple[str, ...], help: str | Callable[[], str] = "", **settings: Any
    ) -> None:
        """Help that lists plug-ins is a function, since looking for them takes time."""
        super().__init__(names, **settings)
        self._write_help = help if callable(help) else lambda: help

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        self.help = self._write_help()
        return super().get_help_record(ctx)

    def get_help_extra(self, ctx: click.Context) -> Any:
        """Without the likes of [1<=x<=2147483647]. The error for a bad number gives the range."""
        extra = super().get_help_extra(ctx)
        extra.pop("range", None)
        return extra


def option(*names: str, **settings: Any) -> click.Option:
    return _Option(names, **settings)


class Command(click.Command):
    def __init__(
        self, function: Callable[..., None], heading: str, sections: list[Section], examples: str
    ) -> None:
        parameters = [parameter for section in sections for parameter in section.options]
        super().__init__(function.__name__, params=parameters, help=function.__doc__)
        self.heading = heading
        self.sections = sections
        self.examples = examples
        self._function = function

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["as typed"] = list(args)
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> None:
        values = dict(ctx.params)
        with Job(ctx.meta.get("other inputs", [])) as job:
            arguments: dict[str, Any] = {}
            for section in self.sections:
                own = {p.name: values.pop(p.name) for p in section.options if p.name}
                if section.sets:
                    section.sets(job)(**own)
                else:
                    arguments |= {section.name: section.build(**own)} if section.name else own
            self._function(job, **arguments)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        write_examples(formatter, self.examples)
        for heading, rows in self.option_help(ctx).items():
            with formatter.section(heading):
                formatter.write_dl(rows, col_max=24)

    def option_help(self, ctx: click.Context) -> dict[str, list[tuple[str, str]]]:
        """Under each heading, every option's spelling and meaning."""
        rows: dict[str, list[tuple[str, str]]] = {}
        for section in self.sections:
            for parameter in section.options:
                if (record := parameter.get_help_record(ctx)) and record[1]:
                    rows.setdefault(section.heading, []).append(record)
        return rows


def command(
    heading: str, *sections: Section, examples: str
) -> Callable[[Callable[..., None]], Command]:
    return lambda function: Command(function, heading, list(sections), examples)


def write_examples(formatter: click.HelpFormatter, examples: str) -> None:
    with formatter.section("Examples"):
        for line in examples.strip().splitlines():
            formatter.write(f"  {line.strip()}\n")
