"""Holds a list of rules as a model, which prints itself and classifies rows."""

import json
import re
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np
import pyarrow as pa

from textfss.arrays.offsets import offsets_of
from textfss.data.report import Report, from_rows
from textfss.learning.range_names import cut_text
from textfss.native import Array, kernel
from textfss.rules.bits import members
from textfss.rules.model import KNOWN, MISSING, Inputs, RangeModel
from textfss.runtime.errors import counted
from textfss.runtime.locks import cached_property
from textfss.runtime.parallel import slices

OTHERWISE = "otherwise"
_BITS_AT_ONCE = 1 << 28  # ranges times rows
_SYNTAX = re.compile(r"\s(and|or|[!<>]?=|[<>])\s")


@dataclass(frozen=True)
class Test:
    column: int
    allowed: list[int]  # positions among its ranges, rising


@dataclass(frozen=True)
class Verdict:
    """A verdict is a rule, with counts of the training rows for which it is the first to fire."""

    label: str
    tests: list[Test]
    covered: int
    correct: int

    @property
    def probability(self) -> float:
        return smoothed(self.correct, self.covered)


@dataclass(frozen=True)
class RuleSet(RangeModel):
    """The first rule whose tests all pass decides. The last has no test."""

    kind = "rules"

    by: str
    rules: list[Verdict]
    # These are the training rows of each class. Of two, the target is the first.
    sizes: dict[str, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        sizes = self.inputs.range_counts()
        tests = [test for rule in self.rules for test in rule.tests]
        fits = all(
            t.allowed and 0 <= min(t.allowed) <= max(t.allowed) < sizes.get(t.column, 0)
            for t in tests
        )
        has_default = self.rules and not self.rules[-1].tests
        fits &= {rule.label for rule in self.rules} <= set(self.outcomes)
        if not (fits and has_default and all(0 <= r.correct <= r.covered for r in self.rules)):
            raise ValueError("the rules do not fit the columns")

    def describe(self) -> str:
        return f"{counted(len(self.rules) - 1, 'rule')} by {self.by}, and a default"

    def fired(self, codes: Array) -> Array:
        """Return the position of the rule that decides each row, for (columns, rows) codes."""
        starts = offsets_of(np.array(list(self.inputs.range_counts().values())))
        parts = slices(codes.shape[1], max(_BITS_AT_ONCE // int(starts[-1]), 64)) or [slice(0)]
        return np.concatenate([self._fired(codes[:, part], starts) for part in parts])

    def _fired(self, codes: Array, starts: Array) -> Array:
        bits = np.zeros((starts[-1], -(-codes.shape[1] // 64)), np.uint64)
        _set_range_bits(np.ascontiguousarray(codes), starts, bits)
        fired, waiting = np.empty(64 * bits.shape[1], int), np.full(bits.shape[1], ~np.uint64(0))
        for position, rule in enumerate(self.rules):
            rows = waiting.copy()
            for test in rule.tests:
                rows &= np.bitwise_or.reduce(bits[starts[test.column] :][test.allowed])
            fired[members(rows)] = position
            waiting ^= rows
        return fired[: codes.shape[1]]

    @cached_property
    def outcomes(self) -> list[str]:
        return list(self.sizes or dict.fromkeys(rule.label for rule in self.rules))

    @property
    def sides(self) -> tuple[str, str] | None:
        names = self.outcomes
        return (names[0], names[1]) if len(names) == 2 else None

    def classify(self, codes: Array, target: str | None, explain: int = 0) -> Report:
        table = self._table
        by_rule: Report = {"predicted": table["class"], "probability": table["probability"]}
        by_rule |= {"rule": table["rule"], "label": [None] * len(self.rules)}
        if target is not None:
            by_rule["target_probability"] = self.chances[:, self.outcomes.index(target)].tolist()
        if explain:
            by_rule["because"] = [
                ", ".join(rule_text(self.inputs, [test]) for test in rule.tests[:explain])
                for rule in self.rules
            ]
        fired = self.fired(codes)
        return {name: pa.DictionaryArray.from_arrays(fired, by_rule[name]) for name in by_rule}

    @cached_property
    def chances(self) -> Array:
        """Return (rules, outcomes): a rule's precision, and what is left shared by class size."""
        is_own = np.equal.outer([rule.label for rule in self.rules], self.outcomes)
        right = np.array([rule.correct + 1 for rule in self.rules]) @ is_own
        others = np.where(is_own, 0, list(self.sizes.values()) or right)
        shares = others / np.maximum(others.sum(axis=1, keepdims=True), 1)
        precision = np.array([[rule.probability] for rule in self.rules])
        return np.where(is_own, precision, (1 - precision) * shares)

    @cached_property
    def _table(self) -> Report:
        return self.table()

    def table(self) -> Report:
        rows = [
            (r.label, rule_text(self.inputs, r.tests), r.covered, r.correct, r.probability)
            for r in self.rules
        ]
        return from_rows(("class", "rule", "covered", "correct", "probability"), rows)


def smoothed(correct: int, covered: int) -> float:
    """Return the precision with Laplace's correction."""
    return (correct + 1) / (covered + 2)


def rule_text(inputs: Inputs, tests: list[Test]) -> str:
    choices = [_alternatives(inputs, test) for test in tests]
    enclosed = "({})" if len(tests) > 1 else "{}"
    parts = (alts[0] if len(alts) == 1 else enclosed.format(" or ".join(alts)) for alts in choices)
    return " and ".join(parts) or OTHERWISE


def _alternatives(inputs: Inputs, test: Test) -> list[str]:
    if inputs.words:
        return [f'{"has" if test.allowed == [1] else "lacks"} "{inputs.words[test.column]}"']
    shown, missing = _quoted(inputs.columns.names[test.column]), inputs.missing_code(test.column)
    known = [code for code in test.allowed if code != missing]
    if len(known) == missing:
        return [f"{shown} is {KNOWN}"]
    or_missing = [f"{shown} is {MISSING}"] if missing in test.allowed else []
    return _of_known(inputs, test.column, known) + or_missing


def _of_known(inputs: Inputs, column: int, allowed: list[int]) -> list[str]:
    name = inputs.columns.names[column]
    shown = _quoted(name)
    if levels := inputs.columns.levels.get(name):
        if len(allowed) < len(levels) < 2 * len(allowed):
            others = sorted(set(range(len(levels))).difference(allowed))
            return [" and ".join(f"{shown} != {_quoted(levels[code])}" for code in others)]
        return [f"{shown} = {_quoted(levels[code])}" for code in allowed]
    cuts = inputs.cuts[column]

    def bound(at: int) -> str | None:
        return cut_text(cuts[at], inputs.columns.dates.get(name)) if 0 <= at < len(cuts) else None

    adjacent = groupby(enumerate(allowed), lambda pair: pair[1] - pair[0])
    spans = ([code for _, code in pairs] for _, pairs in adjacent)
    return [_interval(shown, bound(span[0] - 1), bound(span[-1])) for span in spans]


def _quoted(text: str) -> str:
    """Quote a name or a value that could be taken for a part of the rule."""
    return json.dumps(text, ensure_ascii=False) if _SYNTAX.search(text) else text


def _interval(name: str, low: str | None, high: str | None) -> str:
    if low and high:
        return f"{low} < {name} <= {high}"
    return f"{name} > {low}" if low else f"{name} <= {high}" if high else f"{name} is {KNOWN}"


@kernel
def _set_range_bits(codes: Array, starts: Array, bits: Array) -> None:
    """Fill `bits`, (ranges, words), with each range's rows, from (columns, rows) codes."""
    for column, column_codes in enumerate(codes):
        for row, code in enumerate(column_codes):
            if 0 <= code < starts[column + 1] - starts[column]:
                bits[starts[column] + code, row >> 6] |= np.uint64(1) << np.uint64(row & 63)
