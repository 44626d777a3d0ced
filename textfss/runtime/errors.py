"""These errors are the user's to mend. Each message names the place, the cause and the cure."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any


class TextfssError(Exception):
    """Every error that textfss raises for the user derives from this one."""


class DataError(TextfssError):
    """The input is broken, or does not suit the method."""


class TooManyAxes(DataError):
    def __init__(self, message: str, most: int) -> None:
        super().__init__(message)
        self.most = most


class UsageError(TextfssError):
    """The options contradict each other or the input."""


class MissingExtra(TextfssError, ImportError):
    """An optional part of textfss is not installed."""


def printable(text: str) -> str:
    """Escape control characters, so that a user's text cannot steer a terminal."""
    if text.isprintable():
        return text
    return "".join(c if _is_shown(c) else c.encode("unicode_escape").decode() for c in text)


def _is_shown(character: str) -> bool:
    """Words and emoji need joiners and a flag's tags, and prose has several kinds of space."""
    is_harmless = character in "\xa0\u202f\u3000\u200c\u200d"
    return character.isprintable() or is_harmless or "\U000e0020" <= character <= "\U000e007f"


def shown(text: str, limit: int = 60) -> str:
    """Quote a user's text, and cut it short to fit a one-line message."""
    return repr(text if len(text) <= limit else text[:limit] + "...")


def listed(names: Sequence[str], limit: int = 12) -> str:
    more = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(shown(name, 40) for name in names[:limit]) + more


def counted(number: int, noun: str) -> str:
    plural = "" if number == 1 else "es" if noun.endswith("s") else "s"
    return f"{number:,} {noun}{plural}"


def missing_extra(extra: str, purpose: str) -> MissingExtra:
    return MissingExtra(
        f"{purpose} needs the {extra!r} extra; in your checkout of textfss, "
        f"run: pip install -e '.[{extra}]'"
    )


def import_extra(module: str, extra: str, purpose: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        raise missing_extra(extra, purpose) from None
