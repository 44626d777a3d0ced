"""How to learn rules."""

from dataclasses import dataclass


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
