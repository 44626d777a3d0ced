"""A list of rules as a model: how it reads, and how it classifies."""

import json
import re
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import pyarrow as pa

from textfss.arrays.offsets import offsets_of
from textfss.data.report import Report, from_rows
from textfss.learning.discretize import number_text
from textfss.native import Array, kernel
from textfss.rules.bits import members
from textfss.rules.model import Inputs, Model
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
    """A rule. Its counts are of the training rows for which it is the first to fire."""

    label: str
    tests: list[Test]
    covered: int
    correct: int

    @property
    def probability(self) -> float:
        return smoothed(self.correct, self.covered)


@dataclass(frozen=True)
class RuleSet(Model):
    """The first rule whose tests all pass decides. The last has no test."""

    kind = "rules"

    by: str
    rules: list[Verdict]

    def __post_init__(self) -> None:
        sizes = self.inputs.range_counts()
        tests = [test for rule in self.rules for test in rule.tests]
        fits = all(
            t.allowed and 0 <= min(t.allowed) <= max(t.allowed) < sizes.get(t.column, 0)
            for t in tests
        )
        has_default = self.rules and not self.rules[-1].tests
        if not (fits and has_default and all(0 <= r.correct <= r.covered for r in self.rules)):
            raise ValueError("the rules do not fit the columns")

    def describe(self) -> str:
        return f"{counted(len(self.rules) - 1, 'rule')} by {self.by}, and a default"

    def fired(self, codes: Array) -> Array:
        """For each row, the position of the rule that decides."""
        starts = offsets_of(np.array(list(self.inputs.range_counts().values())))
        parts = slices(codes.shape[1], max(_BITS_AT_ONCE // int(starts[-1]), 64)) or [slice(0)]
        return np.concatenate([self._fired(codes[:, part], starts) for part in parts])

    def _fired(self, codes: Array, starts: Array) -> Array:
        bits = np.zeros((starts[-1], -(-codes.shape[1] // 64)), np.uint64)
        _mark_ranges(np.ascontiguousarray(codes), starts, bits)
        fired, waiting = np.empty(64 * bits.shape[1], int), np.full(bits.shape[1], ~np.uint64(0))
        for position, rule in enumerate(self.rules):
            rows = waiting.copy()
            for test in rule.tests:
                rows &= np.bitwise_or.reduce(bits[starts[test.column] :][test.allowed])
            fired[members(rows)] = position
            waiting ^= rows
        return fired[: codes.shape[1]]

    def classify(self, codes: Array) -> Report:
        fired = self.fired(codes)
        return {
            name: pa.DictionaryArray.from_arrays(fired, own) for name, own in self._outcomes.items()
        }

    @cached_property
    def _outcomes(self) -> dict[str, pa.Array]:
        table = self.table()
        columns = {"predicted": "class", "probability": "probability", "rule": "rule"}
        return {name: pa.array(table[own]) for name, own in columns.items()}

    def table(self) -> Report:
        rows = [
            (r.label, rule_text(self.inputs, r.tests), r.covered, r.correct, r.probability)
            for r in self.rules
        ]
        return from_rows(("class", "rule", "covered", "correct", "probability"), rows)


def smoothed(correct: int, covered: int) -> float:
    """Precision with Laplace's correction."""
    return (correct + 1) / (covered + 2)


def rule_text(inputs: Inputs, tests: list[Test]) -> str:
    choices = [_alternatives(inputs, test) for test in tests]
    enclosed = "({})" if len(tests) > 1 else "{}"
    parts = (own[0] if len(own) == 1 else enclosed.format(" or ".join(own)) for own in choices)
    return " and ".join(parts) or OTHERWISE


def _alternatives(inputs: Inputs, test: Test) -> list[str]:
    name, allowed = inputs.columns.names[test.column], test.allowed
    if inputs.words:
        return [f'{"has" if allowed == [1] else "lacks"} "{inputs.words[test.column]}"']
    shown = _quoted(name)
    if levels := inputs.columns.levels.get(name):
        if len(allowed) < len(levels) < 2 * len(allowed):
            others = sorted(set(range(len(levels))).difference(allowed))
            return [" and ".join(f"{shown} != {_quoted(levels[code])}" for code in others)]
        return [f"{shown} = {_quoted(levels[code])}" for code in allowed]
    cuts = inputs.cuts[test.column]

    def bound(at: int) -> str | None:
        return number_text(cuts[at]) if 0 <= at < len(cuts) else None

    runs = (
        [code for _, code in run] for _, run in groupby(enumerate(allowed), lambda p: p[1] - p[0])
    )
    return [_interval(shown, bound(run[0] - 1), bound(run[-1])) for run in runs]


def _quoted(text: str) -> str:
    """In quotes where it could be taken for a part of the rule."""
    return json.dumps(text, ensure_ascii=False) if _SYNTAX.search(text) else text


def _interval(name: str, low: str | None, high: str | None) -> str:
    if low and high:
        return f"{low} < {name} <= {high}"
    return f"{name} > {low}" if low else f"{name} <= {high}" if high else f"{name} is known"


@kernel
def _mark_ranges(codes: Array, starts: Array, bits: Array) -> None:
    """For each range of each column, the rows that have it."""
    for column, own in enumerate(codes):
        for row, code in enumerate(own):
            if 0 <= code < starts[column + 1] - starts[column]:
                bits[starts[column] + code, row >> 6] |= np.uint64(1) << np.uint64(row & 63)
