"""The keyword arguments that methods share, named like the options, and their checks."""

import sys
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from numbers import Integral, Real
from typing import Any, TypedDict

import Stemmer

from textfss.options import registry
from textfss.options.formats import READERS
from textfss.options.values import count_or_share
from textfss.runtime.errors import UsageError
from textfss.text.analyser import MAX_LENGTH
from textfss.text.tokenize import MAX_NGRAMS

Names = str | Sequence[str]


class Reading(TypedDict, total=False):
    format: str
    label: Names  # several are 0/1 columns
    label_separator: str
    no_label: bool
    text: Names
    id: str
    ignore: Names
    nominal: Names
    numeric: Names
    where: Names
    header: bool
    delimiter: str
    quote: str
    decimal: str
    encoding: str
    sheet: str
    columns: Sequence[str]  # the names of an array's columns


class FirstPass(TypedDict, total=False):
    language: str
    stopwords: Sequence[str] | None  # replaces the language's list
    stemmer: str
    min_length: int
    ngrams: int
    strip: Names
    dedupe: bool


class SecondPass(TypedDict, total=False):
    min_docs: int | str  # a count, or a share such as "5%"
    max_docs: int | str
    keep: Names
    drop: Names
    weight: str
    normalize: bool


class Tuning(TypedDict, total=False):
    neighbours: int | None
    rows: int | str | None  # or "all"
    shortlist: int | str | None
    seed: int


class Classes(TypedDict, total=False):
    target: Names
    bins: int | None


class Judging(Tuning, Classes, total=False):
    pass


class Ranking(Judging, total=False):
    by: str
    per_class: bool
    learner: str | None
    keep: Names


class Selecting(Ranking, total=False):
    search: str | None


class Reducing(Reading, FirstPass, SecondPass, Selecting, total=False):
    vocab: int


class Evaluating(Judging, SecondPass, total=False):
    vocab: int
    search: str | None


class Learning(Classes, total=False):
    min_support: int | None
    max_length: int | None
    beam: int | None
    ranges: int | None
    negation: bool | None
    objective: str | None
    effort: str | None
    seed: int


def checked(
    given: Mapping[str, Any],
    allowed: type | None = None,
    **own: Collection[str] | Callable[[Any], Any],
) -> dict[str, Any]:
    """The arguments as the library takes them, without those that are None.

    `own` has choices or a check for names that mean something special here.
    """
    for name in given.keys() - allowed.__annotations__.keys() if allowed else ():
        hint = f"; it goes to {_TAKERS[name]}" if name in _TAKERS else ""
        raise TypeError(f"unexpected keyword argument {name!r}{hint}")
    checks = _CHECKS | {
        name: rule if callable(rule) else one_of(rule) for name, rule in own.items()
    }
    result = {}
    for name, value in given.items():
        try:
            if value is not None:
                result[name] = checks.get(name, lambda value: value)(value)
        except (TypeError, ValueError) as error:
            raise UsageError(f"{name}={value!r}: {error}") from None
    return result


def those_for(taker: type, given: Mapping[str, Any]) -> Any:
    return {name: value for name, value in given.items() if name in taker.__annotations__}


def one_of(choices: Collection[str]) -> Callable[[Any], Any]:
    def check(value: Any) -> Any:
        if not isinstance(value, str) or value not in choices:
            raise ValueError(f"not one of {', '.join(choices)}")
        return str(value)

    return check


def each_of(choices: Collection[str]) -> Callable[[Any], list[str]]:
    return lambda value: [one_of(choices)(name) for name in names(value)]


def sizes(value: Any) -> list[int | str]:
    several = isinstance(value, Iterable) and not isinstance(value, str)
    return [whole(auto=registry.AUTO)(size) for size in (value if several else [value])]


def whole(least: int = 1, most: int = sys.maxsize, **words: Any) -> Callable[[Any], Any]:
    def check(value: Any) -> Any:
        if isinstance(value, str) and value in words:
            return words[value]
        if (
            isinstance(value, bool)
            or not isinstance(value, Integral)
            or not least <= int(value) <= most
        ):
            bounds = f"from {least} to {most:,}" if most < sys.maxsize else f"of {least} or more"
            raise ValueError(" or ".join([f"not a whole number {bounds}", *map(repr, words)]))
        return int(value)

    return check


def amount(least: int = 1) -> Callable[[Any], int | Fraction]:
    """A count, or a share as text. A float could mean either, so it is refused."""

    def check(value: Any) -> int | Fraction:
        if isinstance(value, float):
            raise ValueError('not a whole number, or a share such as "5%"')
        found = count_or_share(value) if isinstance(value, str) else whole(least)(value)
        if least and not found:
            raise ValueError("that is nothing")
        return found

    return check


def names(value: Any) -> list[str]:
    return [str(value)] if isinstance(value, str | Integral) else [str(name) for name in value]


def _flag(value: Any) -> bool:
    if isinstance(value, str) or value not in (False, True):
        raise ValueError("not True or False")
    return bool(value)


def _separator(value: Any) -> str:
    if not isinstance(value, str) or not value:
        raise ValueError("not a character")
    return str(value)


def _proportion(value: Any) -> float:
    if not isinstance(value, Real) or not 0 <= float(value) <= 1:
        raise ValueError("not a number from 0 to 1")
    return float(value)


def _character(value: str) -> str:
    if len(value) > 1 or not value.isascii() or (value and value in "\r\n"):
        raise ValueError("not one ASCII character")
    return str(value)


def _word_list(value: Any) -> list[str]:
    if isinstance(value, str) and value != "none":
        raise ValueError('not a list of words, or "none"')
    return [] if isinstance(value, str) else names(value)


_TAKERS = {
    **dict.fromkeys(Reading.__annotations__, "read()"),
    **dict.fromkeys(FirstPass.__annotations__, "tokenize()"),
    **dict.fromkeys(SecondPass.__annotations__, "tfidf()"),
    **dict.fromkeys(("best", "share"), "best()"),
    **{role: f'read() as id=, with evaluate(ids="{role}")' for role in ("group", "split")},
}
_CHECKS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(
        ("text", "ignore", "nominal", "numeric", "columns", "keep", "drop", "target", "where"),
        names,
    ),
    **dict.fromkeys(("id", "sheet", "encoding"), str),
    **dict.fromkeys(("no_label", "header", "dedupe", "normalize"), _flag),
    **dict.fromkeys(("standardize", "per_class", "negation"), _flag),
    "label": lambda value: ",".join(names(value)),
    "label_separator": _separator,
    **dict.fromkeys(("delimiter", "quote"), _character),
    **dict.fromkeys(
        ("jobs", "memory", "vocab", "neighbours", "repeats", "subsets", "dims"), whole()
    ),
    **dict.fromkeys(("top", "min_support", "max_length", "beam", "ranges"), whole()),
    **dict.fromkeys(("rows", "shortlist"), whole(all=sys.maxsize)),
    **dict.fromkeys(("min_docs", "max_docs"), amount(0)),
    **dict.fromkeys(("bins", "folds"), whole(2, 10_000)),
    "seed": whole(0, 2**32 - 1),
    "min_length": whole(1, MAX_LENGTH),
    "ngrams": whole(1, MAX_NGRAMS),
    "shrinkage": _proportion,
    "stopwords": _word_list,
    "strip": each_of(registry.STRIPS),
    "format": one_of(READERS),
    "decimal": one_of((".", ",")),
    "language": one_of(Stemmer.algorithms()),
    "stemmer": one_of(registry.STEMMERS),
    "weight": one_of(registry.WEIGHTS),
    "search": one_of(registry.SEARCHES),
    "learner": one_of(registry.LEARNERS),
    "objective": one_of(registry.OBJECTIVES),
}
