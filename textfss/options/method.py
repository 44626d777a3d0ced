"""Declares the options of the methods that select features and learn rules."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, TypedDict

from textfss.options import registry
from textfss.options.option import Option
from textfss.options.reading import Names
from textfss.options.registry import DEFAULT_LEARNER, DEFAULT_SEARCH, DEFAULT_SEED
from textfss.options.text import KEEP, VOCAB, Filters, FirstPass, Vocabulary
from textfss.options.values import (
    BINS,
    COLUMN,
    COUNT,
    COUNT_OR_ALL,
    FLAG,
    GROUPS,
    LEARNER,
    SWITCH,
    names,
    one_of,
    whole,
)

_option = partial(Option, section="Method")


def _selectors() -> str:
    scores, criteria = map(", ".join, (registry.SINGLE_SELECTORS, registry.CRITERIA))
    return f"A score: {scores}. Or a subset criterion: {criteria}. Default: {{default}}."


SEED = Option(
    whole(0, 2**32 - 1), "For all that is random. Default: {default}.", DEFAULT_SEED, "Running"
)
TARGET = _option(names("CLASS"), "A class to tell from the rest.")
ROWS = _option(COUNT_OR_ALL, "The sample of rows for a costly method. Default: the method's own.")
TEXTBOOK = _option(FLAG, "The formulas as published, with no guard against chance.")
METRIC = _option(
    one_of(registry.METRICS),
    "What a learner is judged by: {choices}. "
    "Default: accuracy; where a class is rare, auc for two classes and balanced for more.",
)
_NEIGHBOURS = _option(
    COUNT, "Default: 10 for relieff, and 5 for knn.", flags=("--neighbours", "--neighbors")
)
_SEARCH = _option(
    one_of(registry.SEARCHES), f"For a criterion: {{choices}}. Default: {DEFAULT_SEARCH}."
)


class Classes(TypedDict, total=False):
    target: Annotated[Names, TARGET]
    bins: Annotated[
        int | None, _option(BINS, "Cut numbers into N ranges of equal frequency. Default: by MDL.")
    ]
    textbook: Annotated[bool, TEXTBOOK]
    seed: Annotated[int, SEED]


class Judging(Classes, total=False):
    neighbours: Annotated[int | None, _NEIGHBOURS]
    rows: Annotated[int | str | None, ROWS]
    shortlist: Annotated[
        int | str | None,
        _option(
            COUNT_OR_ALL,
            "Search among the best N columns by InfoGain. Default: the criterion's own.",
        ),
    ]


class Ranking(Judging, total=False):
    by: Annotated[str, _option(one_of(registry.SELECTORS), _selectors, "infogain")]
    per_class: Annotated[bool, _option(FLAG, "Score each class against the rest.")]
    learner: Annotated[
        Any,
        _option(
            LEARNER,
            f"{{choices}}. Default: {registry.TEXT_LEARNER} for --top auto on text; else "
            f"{DEFAULT_LEARNER}, or by auc logistic if it is better.",
        ),
    ]
    metric: Annotated[str | None, METRIC]
    keep: Annotated[Names, KEEP]
    group: Annotated[
        Any, _option(GROUPS, "Prefer what holds in every group, such as a repository or an author.")
    ]


class Selecting(Ranking, total=False):
    search: Annotated[str | None, _SEARCH]


class Evaluating(Judging, FirstPass, Vocabulary, total=False):
    group: Annotated[
        Any, _option(GROUPS, "Rows that are equal there share a fold, and rank as in select.")
    ]
    metric: Annotated[str | None, METRIC]
    search: Annotated[str | None, _SEARCH]


class Training(FirstPass, Filters, total=False):
    vocab: Annotated[
        int,
        VOCAB._replace(
            help=f"How many terms, by Tf*IDF, to choose among. Default: {registry.CANDIDATES}."
        ),
    ]
    target: Annotated[Names, TARGET]
    metric: Annotated[
        str | None,
        METRIC._replace(
            help="What to choose by: {choices}. With balanced or macro-f1, rare classes are "
            "predicted more readily. Default: the likelihood."
        ),
    ]
    group: Annotated[
        Any, _option(GROUPS, "Prefer what holds in every group, and hold out whole groups.")
    ]
    seed: Annotated[int, SEED]


class Exploring(Classes, total=False):
    neighbours: Annotated[int | None, _NEIGHBOURS]
    rows: Annotated[
        int | None,
        _option(
            whole(10, 20_000),
            "The sample that is drawn, with its spanning tree. Default: 1000.",
        ),
    ]


class Learning(Classes, total=False):
    min_support: Annotated[
        int | None,
        _option(COUNT, "The fewest rows of its class for a rule. Default: 1; 2 for ripper."),
    ]
    max_length: Annotated[int | None, _option(COUNT, "The most tests in a rule.")]
    beam: Annotated[
        int | None, _option(whole(1, 1000), "How many rules to grow side by side. Default: 1.")
    ]
    ranges: Annotated[
        int | None, _option(COUNT, "Use only each class's best N ranges by B-squared.")
    ]
    negation: Annotated[
        bool | None, _option(SWITCH, "Allow != and lacks. Default: for ripper and induct.")
    ]
    objective: Annotated[
        str | None,
        _option(
            one_of(registry.OBJECTIVES),
            "For which: {choices}. Default: balance, or effort with --effort.",
        ),
    ]
    effort: Annotated[str | None, _option(COLUMN, "For which: what it costs to inspect a row.")]


@dataclass(frozen=True)
class Method:
    """Holds a method's name and its parsed options. None leaves a setting to the method."""

    by: str = "infogain"
    search: str | None = None
    learner: str | None = None
    metric: str | None = None
    neighbours: int | None = None
    rows: int | None = None
    shortlist: int | None = None
    per_class: bool = False
    target: Sequence[str] = ()
    bins: int | None = None
    group: str | None = None  # the column that the batches have as their `groups`
    textbook: bool = False
    seed: int = DEFAULT_SEED

    min_support: int | None = None
    max_length: int | None = None
    beam: int | None = None
    ranges: int | None = None
    negation: bool | None = None
    objective: str | None = None
    effort: str | None = None
