"""Learns an ordered list of rules by RIPPER (Cohen 1995)."""

from functools import cache, reduce
from itertools import accumulate, compress
from math import log2
from operator import or_

import numpy as np

from textfss.native import Array, kernel
from textfss.native.primitives import count_ones
from textfss.rules.bits import as_bits, members, without
from textfss.rules.conditions import Rule
from textfss.rules.covering import Covering
from textfss.rules.ruleset import smoothed

SURPLUS_BITS = 64
REVISIONS = 2


class Ripper(Covering):
    is_ordered = True
    is_exact = False
    negation = True
    min_support = 2
    bins = 32

    def learn(self) -> list[Rule]:
        self._target_words, self._sizes = self.tests.words(self.target)[0], self.split(self.rows)
        self._covered = cache(lambda rule: self.tests.covered(rule, self.rows))
        self._words = cache(lambda rule: self.tests.words(self._covered(rule)))
        rules = self._thinned(self._extended([]))[0]
        for _ in range(REVISIONS):
            later = list(accumulate(map(self._covered, rules[:0:-1]), or_, initial=0))
            rows = self.rows
            for position in range(len(rules)):
                rules[position] = self._revised(rules, position, rows, later.pop())
                rows = without(rows, self._covered(rules[position]))
            rules = self._thinned(self._extended(rules))[0]
        return rules

    def score(self, right: Array, wrong: Array, right_before: int, wrong_before: int) -> Array:
        """Return FOIL's information gain for each test."""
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
        """Add rules for the rows not yet covered, until the description is far above its least."""
        rules, least = list(rules), self._length(rules)
        for rule in self.cover(reduce(without, map(self._covered, rules), self.rows)):
            length = self._length([*rules, rule])
            if length > least + SURPLUS_BITS:
                break
            rules.append(rule)
            least = min(least, length)
        return rules

    def _revised(self, rules: list[Rule], position: int, rows: int, of_later: int) -> Rule:
        """Return the best of a rule, a replacement grown anew, and a revision grown from it."""
        earlier, old, later = rules[:position], rules[position], rules[position + 1 :]
        growing, pruning = self._parted(rows)
        pruning = without(pruning, of_later)
        choices = [old]
        for start in (), old:
            if rule := self.grow(start, growing):
                counts = (self.split(covered) for covered in self.prefixes(rule, pruning))
                gains = [right - wrong for right, wrong in counts]
                choices.append(rule[: gains.index(max(gains)) + 1])
        return min(
            dict.fromkeys(choices),
            key=lambda rule: self._thinned([*earlier, rule, *later], position + 1)[1],
        )

    def _thinned(self, rules: list[Rule], first: int = 0) -> tuple[list[Rule], float]:
        """Drop the rules from `first` on that lengthen the description, the last going first.

        Return the rules that are left, and the description's length in bits.
        """
        covers = np.concatenate([self.tests.words(), *map(self._words, rules)])
        is_kept, counts = np.ones(len(rules), bool), np.empty((len(rules) + 1, 2), np.int64)
        scratch = np.empty((2, len(self._target_words)), np.uint64)

        def coverage(end: int) -> list[list[int]]:
            _count_covered(covers, is_kept, first, end, self._target_words, scratch, counts)
            return counts.tolist()

        *alone, (right, wrong) = coverage(len(rules))
        for at in reversed(range(first, len(rules))):
            fewer = right - alone[at][0], wrong - alone[at][1]
            saved = self._error_bits(*fewer) - self._error_bits(right, wrong)
            if saved <= self._rule_bits(rules[at]):
                is_kept[at] = False
                *alone, (right, wrong) = coverage(at)
        rules = list(compress(rules, is_kept))
        return rules, sum(map(self._rule_bits, rules)) + self._error_bits(right, wrong)

    def _length(self, rules: list[Rule]) -> float:
        return self._thinned(rules, first=len(rules))[1]

    def _rule_bits(self, rule: Rule) -> float:
        """Return the bits that name a rule's tests, halved since many choices say the same."""
        size, possible = len(rule), max(self.tests.possible, len(rule) + 1)
        return (
            log2(size)
            + 2 * log2(max(log2(size), 1))
            + _subset_bits(possible, size, size / possible)
        ) / 2

    def _error_bits(self, right: int, false_hits: int) -> float:
        """Return the bits that name the rows that the rules get wrong (Quinlan 1995)."""
        total, misses, inside = sum(self._sizes), self._sizes[0] - right, right + false_hits
        share, errors = self._sizes[0] / total, false_hits + misses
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

    def _parted(self, rows: int) -> tuple[int, int]:
        """Split the class, and the rest, into two thirds to grow on and a third to prune on."""
        held = np.zeros(self.tests.size, bool)
        for side in self.tests.words(rows & self.target, without(rows, self.target)):
            found = members(side)
            held[self.random.choice(found, len(found) // 3, replace=False, shuffle=False)] = True
        pruning = as_bits(held)
        return rows ^ pruning, pruning


def _subset_bits(total: int, chosen: int, chance: float) -> float:
    chance = min(max(chance, 1e-12), 1 - 1e-12)
    return -chosen * log2(chance) - (total - chosen) * log2(1 - chance)


def _split_words(rows: Array, but: Array, target: Array) -> tuple[int, int]:
    right = total = 0
    for at in range(len(rows)):
        total += count_ones(rows[at] & ~but[at])
        right += count_ones(rows[at] & ~but[at] & target[at])
    return right, total - right


@kernel
def _count_covered(
    covers: Array,
    is_kept: Array,
    first: int,
    end: int,
    target: Array,
    scratch: Array,
    counts: Array,
) -> None:
    """Count the right and the wrong rows that only one rule covers, for rules `first` to `end`.

    `covers` is (rules, words). `counts` is (rules + 1, 2), and ends with what any kept rule covers.
    """
    once, twice = scratch[0], scratch[1]
    for at in range(len(target)):
        once[at] = twice[at] = 0
    for rule, words in enumerate(covers):
        for at in range(len(words) if is_kept[rule] else 0):
            twice[at] |= once[at] & words[at]
            once[at] |= words[at]
    for rule in range(first, end):
        counts[rule, 0], counts[rule, 1] = _split_words(covers[rule], twice, target)
    for at in range(len(target)):
        twice[at] = 0
    counts[len(covers), 0], counts[len(covers), 1] = _split_words(once, twice, target)
