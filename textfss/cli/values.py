"""The kinds of value that options take."""

import codecs
import sys
from collections.abc import Callable, Collection
from typing import Any

import click
from click.shell_completion import CompletionItem

from textfss.options.registry import AUTO
from textfss.options.values import count_or_share
from textfss.runtime.errors import DataError

FILE = click.Path(allow_dash=True, readable=False)
STANDARD = "-"  # in place of a file
COUNT = click.IntRange(min=1, max=2**31 - 1)


class Parsed(click.ParamType):  # type: ignore[type-arg]
    """A value from a function that raises ValueError for bad text."""

    def __init__(self, name: str, parse: Callable[[str], Any]) -> None:
        self.name = name
        self._parse = parse

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._parse(value) if isinstance(value, str) else value
        except ValueError as error:
            self.fail(f"{error}.", param, ctx)


class OneOf(Parsed):
    """A choice in any letter case, or with `many` several with commas between."""

    def __init__(self, choices: Callable[[], Collection[str]], many: bool = False) -> None:
        super().__init__("name,..." if many else "name", self._choose)
        self._choices = choices
        self._many = many

    def _choose(self, text: str) -> str | list[str]:
        names = [name.strip().lower() for name in (text.split(",") if self._many else [text])]
        for name in names:
            if name not in self._choices():
                raise ValueError(f"{name!r} is not one of {', '.join(self._choices())}")
        return list(dict.fromkeys(names)) if self._many else names[0]

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        done, comma, last = incomplete.rpartition(",")
        return [CompletionItem(done + comma + c) for c in self._choices() if c.startswith(last)]


class OtherInput(click.Path):
    """A file that an option names, and that no output may therefore replace."""

    def __init__(self) -> None:
        super().__init__(readable=False)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if ctx is not None:
            ctx.meta.setdefault("other inputs", []).append(value)
        return value


class WordList(OtherInput):
    """A file's lines, without comments."""

    def __init__(self, empty: str | None = None) -> None:
        super().__init__()
        self._empty = empty

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if ctx is None or ctx.resilient_parsing or value == self._empty:
            return []
        from textfss.text.analyser import split_word_list

        super().convert(value, param, ctx)
        try:
            with open(value, encoding="utf-8-sig") as file:
                return split_word_list(file.read())
        except UnicodeDecodeError:
            raise DataError(f"{value}: a word list must be UTF-8; save it as that") from None


def one_of(choices: Collection[str], many: bool = False) -> OneOf:
    return OneOf(lambda: choices, many)


def share(text: str) -> Any:
    if "%" not in text or not 0 < (found := count_or_share(text)) < 1:
        raise ValueError(f"{text!r} is not a share such as 30%, above 0% and below 100%")
    return found


def proportion(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise ValueError(f"{text!r} is not from 0 to 1")
    return float(text)


def amount(text: str) -> Any:
    if not (found := count_or_share(text)):
        raise ValueError(f"{text!r} is nothing")
    return found


def count_or_auto(text: str) -> int | str:
    if (word := text.strip().lower()) == AUTO:
        return AUTO
    if not word.isdecimal() or not 1 <= int(word) < 2**31:
        raise ValueError(f"{text!r} is neither a count nor auto")
    return int(word)


def count_or_all(text: str) -> int:
    if text.lower() == "all":
        return sys.maxsize
    if not text.isdecimal() or int(text) < 1:
        raise ValueError(f"{text!r} is neither a count nor all")
    return min(int(text), sys.maxsize)


def size(text: str) -> int:
    """`500M` or `1.5G`, in bytes."""
    plain = text.strip().upper().removesuffix("B").removesuffix("I")
    number, shift = plain[:-1].strip(), {"M": 20, "G": 30, "T": 40}.get(plain[-1:])
    if not shift or not number.replace(".", "", 1).isdecimal() or not 0 < float(number) < 1e9:
        raise ValueError(f"{text!r} is not a size such as 500M or 2G")
    return max(int(float(number) * (1 << shift)), 1)


def address(text: str) -> str:
    host, _, port = text.removeprefix("tcp://").removeprefix("tls://").rpartition(":")
    if not host or "/" in host or not port.isdecimal() or not 0 < int(port[:6]) < 65536:
        raise ValueError(f"{text!r} is not an address such as tcp://HOST:8786")
    return text


def separator(text: str) -> str:
    names = {"\\t": "\t", "tab": "\t", "comma": ",", "semicolon": ";", "space": " ", "pipe": "|"}
    if not text:
        raise ValueError("it is empty")
    return names.get(text.lower(), text)


def character(text: str) -> str:
    found = text and separator(text)
    if len(found) != 1 or not found.isascii() or found in "\r\n":
        raise ValueError(f"{text!r} is not one ASCII character")
    return found


def quote_mark(text: str) -> str:
    return "" if text.lower() in ("", "none") else character(text)


def encoding(text: str) -> str:
    try:
        "".encode(codecs.lookup(text).name)
    except (LookupError, UnicodeError):
        raise ValueError(f"{text!r} is not a text encoding") from None
    return text


def languages() -> list[str]:
    import Stemmer

    return Stemmer.algorithms()
