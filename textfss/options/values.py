"""Each kind of value has one parser, which takes a command line's text and Python's objects."""

import codecs
import sys
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from fractions import Fraction
from numbers import Integral
from typing import Any, NamedTuple

from textfss.options.languages import language_named
from textfss.options.registry import AUTO, LEARNERS, Estimator

MOST = 2**31 - 1  # Positions are 32-bit.
_SEPARATORS = {"\\t": "\t", "tab": "\t", "comma": ",", "semicolon": ";", "space": " ", "pipe": "|"}


class BadValue(Exception):
    """Its message starts with the value, so that each door can put the option's name before it."""


class Value(NamedTuple):
    """Parses a kind of value. `convert` refuses one by None, ValueError or TypeError."""

    metavar: str
    convert: Callable[[Any], Any]
    expected: str = ""  # It completes "... is not". By default the choices are listed.
    choices: Callable[[], Collection[str]] = tuple
    repeats: bool = False  # The option may come several times on a command line.
    empty_is_absent: bool = False  # False or an empty list is the same as no value.

    def parse(self, given: Any) -> Any:
        with suppress(TypeError, ValueError):
            if (value := self.convert(given)) is not None:
                return value
        raise BadValue(f"{given!r} is not {self.expected or 'one of ' + ', '.join(self.choices())}")


class GivenGroups(str):
    """Stands among columns' names for the groups that a caller passes apart from the rows."""

    entries: Any


def one_of(choices: Collection[str] | Callable[[], Collection[str]]) -> Value:
    """Accept a name in any letter case. Choices that are slow to find are given as a function."""
    known = choices if callable(choices) else lambda: choices
    return Value(
        "NAME", lambda given: name if (name := _word(given)) in known() else None, "", known
    )


def several(item: Value, repeats: bool = False) -> Value:
    """Accept a list of distinct items, where text has commas between them."""

    def convert(given: Any) -> list[Any]:
        is_list = isinstance(given, Iterable) and not (isinstance(given, str) or _can_fit(given))
        parts = (
            one.split(",") if isinstance(one, str) else [one]
            for one in (given if is_list else [given])
        )
        return list(dict.fromkeys(item.parse(one) for part in parts for one in part))

    metavar = f"{item.metavar},..."
    return item._replace(metavar=metavar, convert=convert, repeats=repeats, empty_is_absent=True)


def whole(least: int = 1, most: int = MOST, **words: Any) -> Value:
    """Accept a whole number, or a word that stands for a value."""

    def convert(given: Any) -> Any:
        if isinstance(given, str) and _word(given) in words:
            return words[_word(given)]
        is_whole = isinstance(given, str | Integral) and not isinstance(given, bool)
        return int(given) if is_whole and least <= int(given) <= most else None

    expected = " or ".join([f"a whole number from {least} to {most:,}", *map(repr, words)])
    return Value("|".join(["N", *words]), convert, expected)


def names(metavar: str) -> Value:
    """Accept one name or a list of them. A name may hold a comma."""
    return Value(metavar, _names, "a name or a list of names", repeats=True, empty_is_absent=True)


def _word(given: str) -> str:
    return str.strip(given).lower()


def _names(given: Any) -> list[str]:
    return [str(given)] if isinstance(given, str | Integral) else [str(name) for name in given]


def _flag(given: Any) -> bool | None:
    return bool(given) if given in (False, True) else None


def _amount(given: Any) -> int | Fraction | None:
    """Return a count as an int and "5%" as a Fraction. A float could mean either, so it is bad."""
    if not isinstance(given, str) or "%" not in given:
        return whole(0, sys.maxsize).convert(given)
    number = given.strip().removesuffix("%")
    is_share = number.replace(".", "", 1).strip().isdecimal() and float(number) <= 100
    return Fraction(number) / 100 if is_share else None


def _share(given: Any) -> Fraction | None:
    return share if isinstance(share := _amount(given), Fraction) and 0 < share < 1 else None


def _bytes(given: Any) -> int | None:
    if not isinstance(given, str):
        return whole(1, sys.maxsize).convert(given)
    plain = given.strip().upper().removesuffix("B").removesuffix("I")
    number, shift = plain[:-1].strip(), {"M": 20, "G": 30, "T": 40}.get(plain[-1:])
    if not shift or not number.replace(".", "", 1).isdecimal() or not 0 < float(number) < 1e9:
        return None
    return max(int(float(number) * (1 << shift)), 1)


def _address(text: str) -> str | None:
    host, _, port = text.removeprefix("tcp://").removeprefix("tls://").rpartition(":")
    is_valid = host and "/" not in host and port.isdecimal() and 0 < int(port[:6]) < 65536
    return text if is_valid else None


def _separator(text: str) -> str | None:
    return _SEPARATORS.get(str.lower(text), str(text)) or None


def _character(text: str) -> str | None:
    found = _separator(text) or ""
    return found if len(found) == 1 and found.isascii() and found not in "\r\n" else None


def _encoding(name: str) -> str | None:
    with suppress(LookupError):
        "".encode(codecs.lookup(name).name)  # Some codecs, such as base64, are not for text.
        return str(name)
    return None


def _stopwords(given: Any) -> list[str] | None:
    if isinstance(given, str):
        return [] if _word(given) == "none" else None
    return _names(given)


def _facts(given: Any) -> list[str]:
    return [f"{k}={v}" for k, v in given.items()] if hasattr(given, "items") else _names(given)


def _groups(given: Any) -> str | None:
    if isinstance(given, str | Integral):
        return str(given)
    name = GivenGroups("the groups")
    name.entries = given
    return name if isinstance(given, Iterable) else None


def _languages() -> list[str]:
    import Stemmer

    return Stemmer.algorithms()


def _language(given: str) -> str | None:
    return one_of(_languages).convert(language_named(_word(given)))


def _can_fit(given: Any) -> bool:
    return hasattr(given, "fit") and hasattr(given, "predict") and not isinstance(given, type)


def _learner(given: Any) -> str | None:
    return Estimator.of(given) if _can_fit(given) else one_of(LEARNERS).convert(given)


FLAG = Value("", _flag, "True or False", empty_is_absent=True)
SWITCH = Value("", _flag, "True or False")  # On a command line it has a --no- form.
COUNT = whole()
COUNT_OR_AUTO = whole(auto=AUTO)
COUNT_OR_ALL = whole(most=sys.maxsize, all=sys.maxsize)
BINS = whole(2, 10_000)
DOCUMENTS = Value("N|N%", _amount, "a count such as 5 or a share such as '5%'")
AMOUNT = DOCUMENTS._replace(convert=lambda given: _amount(given) or None)
SHARE = Value("N%", _share, "a share such as '30%', above 0% and below 100%")
PROPORTION = Value("0..1", lambda x: float(x) if 0 <= float(x) <= 1 else None, "from 0 to 1")
BYTES = Value("SIZE", _bytes, "a size such as '500M' or '2G'")
ADDRESS = Value("ADDRESS", _address, "an address such as tcp://HOST:8786")
NAME = Value("NAME", str)
COLUMN = Value("COLUMN", str)
GROUPS = Value("COLUMN", _groups, "a column's name, or an entry for each row")
JOINED_COLUMNS = Value("COLUMN", lambda given: ",".join(_names(given)), "a name or a list of names")
SEPARATOR = Value("CHAR", _separator, "a character")
CHARACTER = Value("CHAR", _character, "one ASCII character")
QUOTE = CHARACTER._replace(convert=lambda q: "" if str.lower(q) in ("", "none") else _character(q))
DECIMAL = one_of((".", ","))._replace(metavar="CHAR", expected="'.' or ','")
ENCODING = Value("NAME", _encoding, "a text encoding")
FACTS = names("FEATURE=VALUE")._replace(convert=_facts)
LANGUAGE = one_of(_languages)._replace(convert=_language)
LEARNER = one_of(LEARNERS)._replace(convert=_learner)
# On a command line these name a file, whose lines are the list.
WORDS = Value("FILE", _names, "a word or a list of words", empty_is_absent=True)
STOPWORDS = Value("none|FILE", _stopwords, "a list of words, or 'none'")
