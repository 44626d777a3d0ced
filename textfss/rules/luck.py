"""Judges any learner's rules against chance, allowing for all the rules that it could have tried.

A rule's *luck* is the log of how many rules of its length would do as well on shuffled labels, at
most: Fisher's exact test with Bonferroni's correction.
"""

import math
from collections.abc import Iterator

import numpy as np

from textfss.native import Array
from textfss.options.method import Method
from textfss.rules.conditions import Ranges
from textfss.rules.finder import Finder

SIGNIFICANCE = 0.01  # for the best rule of a list
FEW_ROWS = 30  # with fewer, even a true and simple list of rules cannot be told from chance


class Guard:
    """Sees each class's rules in turn, and then says whether the list as a whole holds."""

    def __init__(self, method: Method, rows: int, classes: int, tries: int) -> None:
        self._tries = tries
        # Rules for the least effort need not be rich in their class.
        self.may_drop = rows >= FEW_ROWS and not method.effort
        self.offered, self.holds, self._textbook = 0, method.textbook, method.textbook
        # Of two classes, what tells one tells the other.
        self._significant = math.log(SIGNIFICANCE / (classes if classes > 2 else 1))

    def admitted(self, finder: Finder, rules: list[Ranges]) -> list[tuple[Ranges, bool]]:
        """Return the rules that stay, each with whether chance would give one such or more."""
        self.offered += len(rules)
        if self._textbook or not rules:
            return [(rule, False) for rule in rules]
        lucks = _lucks(finder, rules, self._tries)
        self.holds |= min(lucks) <= self._significant
        keeps_all = finder.is_exact or not self.may_drop
        pairs = zip(rules, lucks, strict=True)
        return [(rule, luck > 0) for rule, luck in pairs if luck <= 0 or keeps_all]


def _lucks(finder: Finder, rules: list[Ranges], tries: int) -> list[float]:
    """Return each rule's luck: that of its best part, or of the first rules if it is among them.

    Parts count since a narrow rule may refine a broad truth. The first rules count together since
    features that matter only in combination give many small rules.
    """
    tests, (wanted, others) = finder.tests, finder.split(finder.rows)
    limits = np.sort(_least_chances(tests.count(finder.rows)[0], wanted, others))

    def chance(rows: int) -> float:
        return log_fisher(*finder.split(rows), wanted, others)

    def luck(rows: int, length: int) -> float:
        found = chance(rows)
        if length > 1:
            return found + log_choices(length)
        # A test that passes too few rows, or too many, was no try at doing this well (Tarone 1990).
        unable = len(limits) - int(np.searchsorted(limits, found + 1e-6))
        return found + math.log(max(tries - unable, 1))

    def log_choices(length: int) -> float:
        return _log_subsets(max(tries, 2 * length), length)

    def of_parts(rule: Ranges) -> Iterator[float]:
        rows, length = finder.rows, 0
        for feature, codes in rule.items():
            alone, size = tests.within({feature: codes}, finder.rows), tests.size_of(feature, codes)
            rows, length = rows & alone, length + size
            yield min(luck(alone, size), luck(rows, length))

    found = np.array([min(of_parts(rule)) for rule in rules])
    together, flagged, choices = [], 0, 0.0
    for count, rule in enumerate(rules, 1):
        flagged |= tests.within(rule, finder.rows)
        choices += log_choices(sum(tests.size_of(*test) for test in rule.items()))
        together.append(chance(flagged) + choices - math.lgamma(count + 1))
    first = found[: np.argmin(together) + 1]
    np.minimum(first, min(together), out=first)
    return found.tolist()


def log_fisher(right: int, wrong: int, wanted: int, others: int) -> float:
    """Bound, closely, the log of the chance that `right + wrong` random rows hit `right` or more.

    Each term of the tail falls faster than the one before, so a geometric series is above it.
    """
    if right * others <= wrong * wanted:
        return 0.0
    first = _log_subsets(wanted, right) + _log_subsets(others, wrong)
    ratio = (wanted - right) * wrong / ((right + 1) * (others - wrong + 1))
    return min(first - _log_subsets(wanted + others, right + wrong) - math.log1p(-ratio), 0)


def _least_chances(passing: Array, wanted: int, others: int) -> Array:
    """Return the log of Fisher's chance at its least, for tests that pass so many rows."""
    counts, places = np.unique(passing, return_inverse=True)
    rights = np.minimum(counts, wanted)
    pairs = zip(rights.tolist(), (counts - rights).tolist(), strict=True)
    return np.array([log_fisher(*pair, wanted, others) for pair in pairs])[places]


def _log_subsets(total: int, size: int) -> float:
    return math.lgamma(total + 1) - math.lgamma(size + 1) - math.lgamma(total - size + 1)
