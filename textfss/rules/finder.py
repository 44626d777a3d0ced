"""Defines `Finder`, the base of the rule learners that `registry.RULE_LEARNERS` lists."""

from typing import ClassVar

import numpy as np

from textfss.native import Array
from textfss.options.method import Method
from textfss.rules.conditions import Conditions, Ranges
from textfss.rules.ranges import Likelihoods
from textfss.runtime.locks import cached_property


class Finder:
    """Tells the rows in `target` from the other `rows`. Both are bits, as in `Conditions`."""

    is_ordered: ClassVar[bool] = False  # classes go rarest first, and each takes its rows away
    describes_commonest: ClassVar[bool] = True  # of two classes; else that one is the default
    is_exact: ClassVar[bool] = False  # its rules together restate the rows, so none can be spared
    negation: ClassVar[bool] = False
    min_support: ClassVar[int] = 1
    bins: ClassVar[int | None] = None  # cuts to try beside those of MDL

    def __init__(
        self,
        tests: Conditions,
        rows: int,
        target: int,
        method: Method,
        random: np.random.Generator,
    ) -> None:
        self.tests, self.rows, self.target, self.random = tests, rows, target & rows, random
        self.method = method
        self.support = method.min_support or self.min_support
        self.trace: list[tuple[float, Ranges]] = []  # the best score and rule after each round

    def find(self) -> list[Ranges]:
        raise NotImplementedError

    def split(self, rows: int) -> tuple[int, int]:
        """Count the rows that have the class, and those that do not."""
        right = (rows & self.target).bit_count()
        return right, rows.bit_count() - right

    def likelihoods(self, rows: int) -> Likelihoods:
        """Count how many of these rows pass each test, in the class and in the rest."""
        right, wrong = (np.full(len(self.tests), total) for total in self.split(rows))
        passing = self.tests.count(rows & self.target, rows & ~self.target)
        return Likelihoods(passing[0], right, passing[1], wrong)

    @cached_property
    def usable(self) -> Array:
        """Return a mask of the tests to use: all, or the best `method.ranges` by B-squared."""
        usable = np.full(len(self.tests), not self.method.ranges)
        if self.method.ranges:
            likelihoods = self.likelihoods(self.rows)
            scores = likelihoods.b_squared()
            if self.tests.columns.terms:
                scores[self.tests.is_negated | likelihoods.is_commonplace()] = 0
            best = np.argsort(-scores, kind="stable")[: self.method.ranges]
            usable[best] = scores[best] > 0
        return usable
