"""Finds the command and runs it, and turns whatever happens into a message and a status."""

import gc
import io
import os
import signal
import sys
import threading
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

import click

from textfss import __version__
from textfss.cli.command import Documented, write_examples
from textfss.cli.terminal import clear_line, say
from textfss.options.entries import Registry
from textfss.runtime import drafts
from textfss.runtime.errors import TextfssError, UsageError
from textfss.runtime.streams import Stream

CLEARING_SECONDS = 10  # after a signal, since a remote store may not answer
_STOPPING = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
_SIGNALS = [getattr(signal, name) for name in _STOPPING if hasattr(signal, name)]

EXAMPLES = """
textfss reduce bugs.csv --top 20
textfss tokenize bugs.csv | textfss tfidf | textfss select --top 20 -o top.tfss
"""


def _command_names() -> list[str]:
    return sorted(module.stem for module in Path(__file__).with_name("commands").glob("[!_]*.py"))


def _command(name: str) -> Documented:
    return getattr(import_module(f"textfss.cli.commands.{name}"), name)


def commands_by_heading() -> dict[str, list[Documented]]:
    commands = [_command(name) for name in _command_names()]
    headings = sorted({command.heading for command in commands}, reverse=True)
    return {heading: [c for c in commands if c.heading == heading] for heading in headings}


class _Program(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return _command_names()

    def get_command(self, ctx: click.Context, cmd_name: str) -> Documented | None:
        return _command(cmd_name) if cmd_name in _command_names() else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, commands in commands_by_heading().items():
            with formatter.section(heading):
                formatter.write_dl([(c.name or "", c.get_short_help_str(70)) for c in commands])

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        write_examples(formatter, EXAMPLES)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with suppress(BrokenPipeError):  # from --help
            return super().parse_args(ctx, args)
        raise click.exceptions.Exit

    def invoke(self, ctx: click.Context) -> Any:
        # click would make it a failure, but a reader that has seen enough is none.
        with suppress(BrokenPipeError):
            return super().invoke(ctx)


@click.group(cls=_Program, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="textfss %(version)s")
def program() -> None:
    """Find the few words and columns that matter in labelled data."""


def main(arguments: list[str] | None = None) -> int:
    """Run a command line, and return its exit status."""
    try:
        return program.main(arguments, "textfss", standalone_mode=False) or 0
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return 2
    except click.UsageError as error:
        help_line = f" See `{error.ctx.command_path} --help`." if error.ctx else ""
        say(f"error: {' '.join(error.format_message().split())}{help_line}")
        return 2
    except TextfssError as error:
        say(f"error: {error}")
        return 2 if isinstance(error, UsageError) else 1
    except OSError as error:
        place = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        say(f"error: {place}{error.strerror or error}")
    except MemoryError:
        say("error: out of memory; keep fewer rows or columns, or use fewer --jobs")
    return 1


def _stop(number: int, frame: object) -> None:
    """Clear away drafts and die. An exception might be swallowed by a finaliser or a callback."""
    for other in _SIGNALS:
        signal.signal(other, signal.SIG_IGN)
    with suppress(RuntimeError):  # no thread can be started
        threading.Timer(CLEARING_SECONDS, os._exit, [128 + number]).start()
    drafts.remove_all()
    clear_line()
    # Die of the signal itself, so that a shell loop or make stops too.
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
    os._exit(128 + number)  # A container's first process is immune to it.


def run() -> NoReturn:
    # Idle BLAS threads otherwise spin for a tenth of a second, on the cores that we need.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")
    # Arrow's own allocator holds on to a quarter more memory, and is no faster for us.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    gc.set_threshold(100_000)  # Our data is in arrays, and the collector would stop every thread.
    sys.meta_path.insert(0, _WithoutPandas())
    for number in _SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _stop)
    # Were a standard stream closed, the first file that we open would take its place.
    while (spare := os.open(os.devnull, os.O_RDONLY)) <= 2:
        pass
    os.close(spare)
    if sys.platform == "win32" and sys.stdout and not sys.stdout.isatty():  # for `--help | head`
        pipe = io.BufferedWriter(Stream(1, "w", closefd=False))
        sys.stdout = io.TextIOWrapper(pipe, sys.stdout.encoding)
    status = main()
    for stream in sys.stdout, sys.stderr:
        with suppress(OSError, AttributeError):
            stream.flush()
    os._exit(status)  # Everything is written, and tearing down the libraries takes 50 ms.


class _WithoutPandas:
    """pyarrow imports pandas, if it is installed, to see whether a list is a Series: 0.2 s.

    A plug-in may want it at any time. It is named in the options, which are read before pyarrow
    first looks, and so before pyarrow could remember that there is no pandas.
    """

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name == "pandas" and not Registry.plug_in_is_named:
            raise ModuleNotFoundError("the command line does not use pandas", name=name)
