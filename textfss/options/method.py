"""The user's choice of method, and its settings."""

from collections.abc import Sequence
from dataclasses import dataclass

from textfss.options.registry import DEFAULT_SEED


@dataclass(frozen=True)
class Method:
    """None leaves a setting to the method."""

    by: str = "infogain"
    search: str | None = None
    learner: str | None = None
    neighbours: int | None = None
    rows: int | None = None  # work on a sample of so many
    shortlist: int | None = None  # search among so many columns, the best by InfoGain
    per_class: bool = False
    target: Sequence[str] = ()  # classes, each to be told from the rest
    bins: int | None = None  # cut numbers into so many equal parts, not by MDL
    seed: int = DEFAULT_SEED


@dataclass(frozen=True)
class RuleOptions:
    """None leaves a setting to the learner."""

    min_support: int | None = None  # the fewest rows of its class that a rule may cover
    max_length: int | None = None
    beam: int | None = None
    ranges: int | None = None  # use only so many tests, the best by B-squared
    negation: bool | None = None
    objective: str | None = None  # for WHICH, as is the next
    effort: str | None = None
