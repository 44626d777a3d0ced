"""Makes a command of a function, its options and its examples."""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any

import click

from textfss.cli.job import Job
from textfss.cli.options import RUNNING
from textfss.cli.parameters import Parameter, file_argument
from textfss.options.commands import OPTIONS
from textfss.options.option import Option, Options, Settings, declared
from textfss.options.text import FirstPass, Vocabulary

STAGES = "Stages (a dataset to a dataset)"
REPORTS = "Reports (a dataset to a table of text)"
_SECTIONS = "Options", "Method", "Numeric labels", "Text", "Input", "Cluster", "Output", "Running"
# Within a section these come first, so that the text passes are listed in their order.
_FIRST = "by", "search", *declared(FirstPass), "top", "learner", *declared(Vocabulary)
_shared_parameter = cache(Parameter)  # Most options belong to many commands.


class Documented(click.Command):
    """Shows its examples and its options in sections, and is listed under a heading."""

    def __init__(self, *arguments: Any, heading: str, examples: str, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self.heading, self.examples = heading, examples

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        write_examples(formatter, self.examples)
        for heading, rows in self.option_help(ctx).items():
            with formatter.section(heading):
                formatter.write_dl(rows, col_max=24)

    def option_help(self, ctx: click.Context) -> dict[str, list[tuple[str, str]]]:
        """Return every option's spelling and meaning, under its heading."""
        rows: dict[str, list[tuple[str, str]]] = {}
        for parameter in self.params:
            if isinstance(parameter, Parameter) and (record := parameter.get_help_record(ctx)):
                rows.setdefault(parameter.option.section, []).append(record)
        return rows


class Command(Documented):
    """Runs a function on data. It gets the job, and the settings that its other parameters name."""

    def __init__(self, function: Callable[..., None], options: Options, **texts: str) -> None:
        self._function, name = function, function.__name__
        _, *self._wanted = inspect.signature(function).parameters
        self.options = options = OPTIONS.get(name, {}) | options | RUNNING
        known = {option.setting or keyword for keyword, option in options.items()}
        assert known >= {*self._wanted} - {"fitted_path", "term"}, f"{name} has no such setting"
        ordered = dict.fromkeys(keyword for keyword in (*_FIRST, *options) if keyword in options)
        keywords = sorted(ordered, key=lambda keyword: _SECTIONS.index(options[keyword].section))
        parameters = [
            *[file_argument("fitted_path", "FITTED")] * ("fitted_path" in self._wanted),
            *[click.Argument(["term"])] * ("term" in self._wanted),
            file_argument("inputs", "[INPUT]...", -1),
            *(_shared_parameter(keyword, options[keyword]) for keyword in keywords),
        ]
        super().__init__(name, params=parameters, help=function.__doc__, **texts)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["as typed"] = list(args)
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> None:
        values = dict(ctx.params)
        # Each time that an option is repeated it gives a list, and together they are one.
        for name in (name for name, option in self.options.items() if option.value.repeats):
            values[name] = [item for items in values[name] for item in items]
        settings = Settings.of(self.options, values)
        settings.update({name: values[name] for name in values.keys() - self.options.keys()})
        with Job(settings, ctx.meta.get("other inputs", [])) as job:
            job.set_up(self._function.__name__)
            if "to" in self.options:
                output = settings["output"], settings.get("to")
                if self.heading == STAGES:
                    job.output.set_dataset(*output)
                else:  # A report on new rows has a line for each, so workers may write it.
                    job.output.set_report(*output, in_parts="fitted_path" in self._wanted)
            self._function(job, *map(settings.get, self._wanted))


def command(
    heading: str, *groups: Options, examples: str, **more: Option
) -> Callable[[Callable[..., None]], Command]:
    """Make a command of a function. It has these options beside its entry in `OPTIONS`."""
    options = more | {name: option for group in groups for name, option in group.items()}
    return lambda function: Command(function, options, heading=heading, examples=examples)


def write_examples(formatter: click.HelpFormatter, examples: str) -> None:
    with formatter.section("Examples"):
        for line in examples.strip().splitlines():
            formatter.write(f"  {line.strip()}\n")
