"""Turns the declaration of an option into a parameter for click."""

from typing import Any

import click
from click.shell_completion import CompletionItem

from textfss.options import values
from textfss.options.option import Option
from textfss.options.values import BadValue, Value
from textfss.runtime.errors import DataError

STANDARD = "-"  # in place of a file
FILE = Value("FILE", str)
INPUT_FILE = Value("FILE", lambda path: path)  # No output may replace it.
_WORD_LISTS = values.WORDS, values.STOPWORDS


class _Type(click.ParamType):  # type: ignore[type-arg]
    def __init__(self, value: Value) -> None:
        self.name, self._value = value.metavar, value

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if ctx is None or ctx.resilient_parsing:  # Completion must not read files.
            return value
        is_list = self._value in _WORD_LISTS and (self._value, value) != (values.STOPWORDS, "none")
        if is_list or self._value is INPUT_FILE:
            ctx.meta.setdefault("other inputs", []).append(value)
        try:
            return self._value.parse(_word_list(value) if is_list else value)
        except BadValue as error:
            self.fail(f"{error}.", param, ctx)

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        if self.name.endswith("FILE"):
            return [CompletionItem(incomplete, type="file")]
        done, comma, last = incomplete.rpartition(",")
        choices = self._value.choices()
        return [CompletionItem(done + comma + name) for name in choices if name.startswith(last)]


class Parameter(click.Option):
    def __init__(self, keyword: str, option: Option) -> None:
        self.option, value, flags = option, option.value, option.flags_for(keyword)
        if value is values.SWITCH:
            super().__init__([f"{flags[0]}/--no-{flags[0][2:]}", keyword], default=None)
        elif value is values.FLAG:
            super().__init__([*flags, keyword], is_flag=True)
        else:
            kind, repeats = _Type(value), value.repeats
            super().__init__([*flags, keyword], type=kind, metavar=kind.name, multiple=repeats)

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        self.help = self.option.meaning() + " Repeatable." * self.multiple
        self.help += " The file has one on each line." * (self.option.value is values.WORDS)
        return super().get_help_record(ctx)


def file_argument(name: str, metavar: str, count: int = 1) -> click.Argument:
    return click.Argument([name], type=_Type(FILE), metavar=metavar, nargs=count)


def _word_list(path: str) -> list[str]:
    from textfss.text.languages import split_word_list

    try:
        with open(path, encoding="utf-8-sig") as file:
            return split_word_list(file.read())
    except UnicodeDecodeError:
        raise DataError(f"{path}: a word list must be UTF-8; save it as that") from None
