"""Learns rules by WHICH (Menzies et al. 2010), which merges random picks from a sorted stack."""

import math
from bisect import insort
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from textfss.options.registry import OBJECTIVES
from textfss.rules.bits import as_mask
from textfss.rules.conditions import Ranges
from textfss.rules.effort import Inspection, effort_column, efforts
from textfss.rules.finder import Finder
from textfss.runtime.locks import cached_property

DRAWS = 200
PATIENCE = 5  # rounds
STACK = 100
SEEDS = 300
TEST_COST = 0.25
LEAST_COST = 0.01
BLUR = 0.3  # without it, the luck of a few rows decides the area under the curve


@dataclass(frozen=True)
class Outcome:
    """Holds the shares of the target class and of the other rows that a rule flags."""

    detected: float
    false_alarms: float
    precision: float
    inspection: Callable[[], float]


def balance(outcome: Outcome) -> float:
    return 1 - math.hypot(1 - outcome.detected, outcome.false_alarms) / math.sqrt(2)


def b_squared(outcome: Outcome) -> float:
    best, rest = outcome.detected, outcome.false_alarms
    return best**2 / (best + rest) if best > rest else 0.0


def f_measure(outcome: Outcome) -> float:
    return 2 * outcome.precision * outcome.detected / (outcome.precision + outcome.detected or 1)


def effort(outcome: Outcome) -> float:
    return outcome.inspection()


class _Entry(NamedTuple):
    loss: float  # the score, negated so that the best sorts first
    length: int
    rule: Ranges


class Which(Finder):
    describes_commonest = False
    bins = 4

    def find(self) -> list[Ranges]:
        """A rule cannot OR two features, so more are added while together they score better."""
        rules, flagged, score = list[Ranges](), 0, 0.0
        while (best := self._search(flagged, score)) is not None:
            rules.append(best)
            flagged |= self.tests.within(best, self.rows)
            score = self._score(flagged) + self._cost
        return rules

    def _search(self, flagged: int, to_beat: float) -> Ranges | None:
        """Return the best rule to add to those that flag these rows, if it beats their score."""
        stack, trace, lengths = list[_Entry](), [], dict[int, int]()
        rows = self.rows & ~flagged

        def offer(rule: Ranges) -> None:
            if not 0 < len(rule) <= (self.method.max_length or len(rule)):
                return
            new = self.tests.within(rule, rows)
            if (new & self.target).bit_count() < self.support:
                return
            if (length := self._length(rule)) < lengths.get(new, math.inf):
                lengths[new] = length
                if (score := self._score(new | flagged) * (1 - self._cost) ** length) > 0:
                    insort(stack, _Entry(-score, length, rule), key=itemgetter(0, 1))

        for seed in self._seeds(rows):
            offer(seed)
        seeds, stale = list(stack), 0
        while stack and stale < PATIENCE:
            best = stack[0]
            del stack[STACK:]
            # The seeds stay in the draw, or soon there are only one rule's variants.
            for one, other in zip(self._drawn(stack), self._drawn(stack + seeds), strict=True):
                offer(self._merged(one, other))
            for entry in () if stale else seeds:  # the draws seldom find a leader's last range
                offer(self._merged(best.rule, entry.rule))
            stale = 0 if stack[0].loss < best.loss - 1e-4 else stale + 1
            trace.append((-stack[0].loss, stack[0].rule))
        if not stack or -stack[0].loss <= to_beat:
            return None
        self.trace += trace
        return stack[0].rule

    def _seeds(self, rows: int) -> Iterator[Ranges]:
        """Yield the tests that most favour the class, and their numeric features' single ranges."""
        tests, best, rest = self.tests, *self.likelihoods(rows).shares()
        order = np.argsort(rest - best, kind="stable")
        chosen = np.sort(order[self.usable[order]][:SEEDS])
        yield from (tests.ranges((test,)) for test in chosen.tolist())
        for feature in () if self.method.ranges else np.unique(tests.feature[chosen]).tolist():
            if tests.is_numeric[feature]:
                inner = range(1, tests.known_counts[feature] - 1)
                yield from ({feature: frozenset([code])} for code in inner)
        if self.method.effort:  # reading everything is hard to beat
            size = effort_column(tests.columns, self.method.effort)
            yield {size: frozenset(range(tests.range_counts[size]))}

    def _length(self, rule: Ranges) -> int:
        """Count a rule's tests: one for each bound on a number, and one for each other feature."""
        length = 0
        for feature, codes in rule.items():
            length += self.tests.bounds(feature, codes) if self.tests.is_numeric[feature] else 1
        return max(length, 1)

    def _drawn(self, entries: list[_Entry]) -> list[Ranges]:
        chances = np.cumsum([-entry.loss for entry in entries])
        picks = np.searchsorted(chances, self.random.random(DRAWS) * chances[-1])
        return [entries[at].rule for at in picks.tolist()]

    def _merged(self, one: Ranges, other: Ranges) -> Ranges:
        merged = {f: one.get(f, frozenset()) | other.get(f, frozenset()) for f in one | other}
        return {f: codes for f, codes in merged.items() if len(codes) < self.tests.range_counts[f]}

    def _score(self, covered: int) -> float:
        (right, wrong), (wanted, others) = self.split(covered), self._totals

        def inspection() -> float:
            return self._inspection.score(as_mask(covered, self.tests.size))

        shares = right / wanted, wrong / max(others, 1), right / (right + wrong)
        return self._objective(Outcome(*shares, inspection))

    @cached_property
    def _totals(self) -> tuple[int, int]:
        return self.split(self.rows)

    @cached_property
    def _cost(self) -> float:
        """Return the cost of a test or a further rule. The fewer the rows, the more luck counts."""
        return max(TEST_COST / math.sqrt(self._totals[0]), LEAST_COST)

    @cached_property
    def _objective(self) -> Callable[[Outcome], float]:
        name = self.method.objective or ("effort" if self.method.effort else "balance")
        objective: Callable[[Outcome], float] = OBJECTIVES[name]
        return objective

    @cached_property
    def _inspection(self) -> Inspection:
        assert self.method.effort
        sizes = efforts(self.tests.features, self.method.effort)[self.tests.order]
        return Inspection(as_mask(self.target, self.tests.size), sizes, BLUR)
