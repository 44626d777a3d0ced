"""RIPPER (Cohen 1995)."""

from functools import reduce
from math import log2
from operator import or_

import numpy as np

from textfss.native import Array
from textfss.rules.conditions import Rule, as_bits, as_mask
from textfss.rules.covering import Covering
from textfss.rules.ruleset import smoothed

SURPLUS_BITS = 64
REVISIONS = 2


class Ripper(Covering):
    is_ordered = True
    negation = True
    min_support = 2
    bins = 32

    def learn(self) -> list[Rule]:
        rules = self._thinned(self._extended([]))
        for _ in range(REVISIONS):
            for position in range(len(rules)):
                rules[position] = self._revised(rules, position)
            rules = self._thinned(self._extended(rules))
        return rules

    def score(self, right: Array, wrong: Array, right_before: int, wrong_before: int) -> Array:
        """FOIL's gain."""
        before = right_before / (right_before + wrong_before)
        return right * np.log2(right / ((right + wrong) * before))

    def learn_one(self, rows: int) -> Rule:
        growing, pruning = self._parted(rows)
        rule = self.grow((), growing)
        counts = [self.split(covered) for covered in self.prefixes(rule, pruning)]
        # (p - n) / (p + n) rises with p / (p + n), which is smoothed here since p + n may be 0.
        merits = [smoothed(right, right + wrong) for right, wrong in counts]
        rule = rule[: merits.index(max(merits)) + 1] if rule else rule
        right, wrong = self.split(self.tests.covered(rule, rows))
        return rule if right > wrong else ()

    def _extended(self, rules: list[Rule]) -> list[Rule]:
        """With rules for the rows not yet covered, until the description is far from its least."""
        rules, least = list(rules), self._length(rules)
        for rule in self.cover(self.rows & ~self._union(rules)):
            length = self._length([*rules, rule])
            if length > least + SURPLUS_BITS:
                break
            rules.append(rule)
            least = min(least, length)
        return rules

    def _revised(self, rules: list[Rule], position: int) -> Rule:
        """The best of a rule, a replacement grown anew, and a revision grown from it."""
        earlier, old, later = rules[:position], rules[position], rules[position + 1 :]
        growing, pruning = self._parted(self.rows & ~self._union(earlier))
        pruning &= ~self._union(later)
        choices = [old]
        for start in (), old:
            if rule := self.grow(start, growing):
                counts = (self.split(covered) for covered in self.prefixes(rule, pruning))
                gains = [right - wrong for right, wrong in counts]
                choices.append(rule[: gains.index(max(gains)) + 1])
        return min(
            dict.fromkeys(choices),
            key=lambda rule: self._length(self._thinned([*earlier, rule, *later], position + 1)),
        )

    def _thinned(self, rules: list[Rule], first: int = 0) -> list[Rule]:
        """Without those from `first` on that lengthen the description, the last going first."""
        covers = [self.tests.covered(rule, self.rows) for rule in rules]
        before = [0]
        for covered in covers:
            before.append(before[-1] | covered)
        kept: list[Rule] = []
        after = 0
        for at in reversed(range(first, len(rules))):
            others = before[at] | after
            saved = self._error_bits(others) - self._error_bits(others | covers[at])
            if saved > self._rule_bits(rules[at]):
                kept.append(rules[at])
                after |= covers[at]
        return rules[:first] + kept[::-1]

    def _length(self, rules: list[Rule]) -> float:
        return sum(map(self._rule_bits, rules)) + self._error_bits(self._union(rules))

    def _rule_bits(self, rule: Rule) -> float:
        """Which tests of all possible; halved, since many choices say the same."""
        size, possible = len(rule), max(self.tests.possible, len(rule) + 1)
        return (
            log2(size)
            + 2 * log2(max(log2(size), 1))
            + _subset_bits(possible, size, size / possible)
        ) / 2

    def _error_bits(self, covered: int) -> float:
        """Which rows the rules get wrong (Quinlan 1995)."""
        (right, false_hits), total = self.split(covered), self.rows.bit_count()
        misses, inside = self.target.bit_count() - right, right + false_hits
        share, errors = self.target.bit_count() / total, false_hits + misses
        sides = [
            (inside, false_hits, share * errors),
            (total - inside, misses, (1 - share) * errors),
        ]
        # The larger side's error rate is not sent, but taken to be as expected.
        (large, large_errors, expected), (small, small_errors, _) = (
            sides if 2 * inside > total else sides[::-1]
        )
        bits = _subset_bits(large, large_errors, expected / large)
        return (
            log2(total + 1) + bits + _subset_bits(small, small_errors, small_errors / max(small, 1))
        )

    def _union(self, rules: list[Rule]) -> int:
        return reduce(or_, (self.tests.covered(rule, self.rows) for rule in rules), 0)

    def _parted(self, rows: int) -> tuple[int, int]:
        """Two thirds of each side to grow on, and the rest to prune on."""
        held = np.zeros(self.tests.size, bool)
        for side in rows & self.target, rows & ~self.target:
            members = np.flatnonzero(as_mask(side, self.tests.size))
            chosen = self.random.choice(members, len(members) // 3, replace=False, shuffle=False)
            held[chosen] = True
        pruning = as_bits(held)
        return rows & ~pruning, pruning


def _subset_bits(total: int, chosen: int, chance: float) -> float:
    chance = min(max(chance, 1e-12), 1 - 1e-12)
    return -chosen * log2(chance) - (total - chosen) * log2(1 - chance)
