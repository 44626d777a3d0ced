"""Learns by separate and conquer: grow a rule, prune it, remove the rows it covers, and repeat.

A learner is a `Covering` with its own `score`, `learn_one` and `learn`.
"""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from textfss.data.order import ROUNDING
from textfss.native import Array
from textfss.rules.conditions import Ranges, Rule
from textfss.rules.finder import Finder


class Covering(Finder):
    """Without overrides, this learner is PRISM (Cendrowska 1987)."""

    is_exact = True

    def find(self) -> list[Ranges]:
        return [self.tests.ranges(rule) for rule in self.learn()]

    def learn(self) -> list[Rule]:
        return list(self.cover(self.rows))

    def cover(self, rows: int) -> Iterator[Rule]:
        while rows & self.target and (rule := self.learn_one(rows)):
            yield rule
            rows ^= self.tests.covered(rule, rows)

    def learn_one(self, rows: int) -> Rule:
        """Return the next rule, or an empty one to stop."""
        return self.grow((), rows)

    def score(self, right: Array, wrong: Array, right_before: int, wrong_before: int) -> Array:
        """Score each test from the rows that the rule would then cover. A score of 0 rejects it."""
        return right / (right + wrong)

    def grow(self, rule: Rule, rows: int) -> Rule:
        """Add tests until no other class is covered, or none helps."""
        beam, finished = [(rule, self.tests.covered(rule, rows))], []
        while beam:
            offers = []
            for rule, covered in beam:
                tests = self._best_tests(covered) if len(rule) != self.method.max_length else []
                offers += [
                    (merit, (*rule, test), covered & self.tests.rows(test)) for merit, test in tests
                ]
                finished += [] if tests else [(rule, covered)]
            offers.sort(key=lambda offer: offer[0], reverse=True)
            distinct = {covered: rule for _, rule, covered in reversed(offers)}
            best = dict.fromkeys(covered for _, _, covered in offers)
            beam = [(distinct[covered], covered) for covered in best][: self.method.beam or 1]
        if len(finished) == 1:
            return finished[0][0]
        right, wrong = np.array([self.split(covered) for _, covered in finished]).T
        return finished[np.lexsort((-right, -self.score(right, wrong, *self.split(rows))))[0]][0]

    def prefixes(self, rule: Rule, rows: int) -> Iterator[int]:
        """Yield the rows that are still covered after each of the rule's tests."""
        return (rows := rows & self.tests.rows(test) for test in rule)

    def _best_tests(self, rows: int) -> list[tuple[tuple[float, int], int]]:
        """Return a beam's width of (merit, test). Of equal scores, the one covering more wins."""
        right_before, wrong_before = self.split(rows)
        if not wrong_before or right_before < self.support:
            return []
        right, wrong = self.tests.count(in_class := rows & self.target, rows ^ in_class)
        (tests,) = ((right >= self.support) & (wrong < wrong_before) & self.usable).nonzero()
        right = right[tests]
        scores = self.score(right, wrong[tests], right_before, wrong_before)
        found: list[tuple[tuple[float, int], int]] = []
        while len(found) < (self.method.beam or 1) and (top := scores.max(initial=0)) > 0:
            at = (right * (scores >= top * (1 - ROUNDING))).argmax()
            found.append(((float(top), int(right[at])), int(tests[at])))
            scores[at] = 0
        return found


class Induct(Covering):
    """INDUCT (Gaines 1991) grows as PRISM does, and drops last tests while luck explains less."""

    is_exact = False
    negation = True
    SIGNIFICANCE = 0.05

    def learn(self) -> list[Rule]:
        """Keep only the rules that are mostly right, and beyond luck, on the rows that they add."""
        kept, rows = [], self.rows
        for rule in self.cover(rows):
            covered = self.tests.covered(rule, rows)
            right, wrong = self.split(covered)
            if right > wrong and self._luck(covered) < math.log(self.SIGNIFICANCE):
                kept.append(rule)
                rows &= ~covered
        return kept

    def learn_one(self, rows: int) -> Rule:
        rule = self.grow((), rows)
        luck = [self._luck(covered) for covered in self.prefixes(rule, rows)]
        while len(rule) > 1 and luck[len(rule) - 2] <= luck[len(rule) - 1]:
            rule = rule[:-1]
        return rule

    def _luck(self, covered: int) -> float:
        return log_chance(*self.split(covered), self.target.bit_count() / self.rows.bit_count())


@lru_cache(1 << 16)
def log_chance(right: int, wrong: int, share: float) -> float:
    """Return the log of the chance that `right + wrong` random rows have `right` hits or more."""
    total, hits = right + wrong, np.arange(right, right + wrong)
    first = math.lgamma(total + 1) - math.lgamma(right + 1) - math.lgamma(wrong + 1)
    first += right * math.log(share) + wrong * math.log1p(-share)
    steps = np.log((total - hits) / (hits + 1) * share / (1 - share))
    return first + float(np.logaddexp.reduce(np.append(0, np.cumsum(steps))))
