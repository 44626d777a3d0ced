"""Scores a feature's ranges by how much more often a class has one than the other classes do."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from textfss.arrays.strings import string_array
from textfss.data.order import best_first
from textfss.data.report import Report, stacked
from textfss.learning.best import targets
from textfss.learning.counts.contingency import Cells, Tables
from textfss.learning.labelled import Labelled
from textfss.learning.problem import Problem
from textfss.native import Array
from textfss.options.method import Method
from textfss.rules.model import Inputs
from textfss.runtime import notes
from textfss.selection.certainty import point_out

TOP_TERMS = 100


@dataclass(frozen=True)
class Likelihoods:
    """Counts the rows with each value, and with its feature known, in a class and in the rest."""

    count: Array
    total: Array
    rest_count: Array
    rest_total: Array

    @classmethod
    def of(cls, tables: Tables) -> "Likelihoods":
        """Count every value, from the tables of one class against the rest."""
        value_index, counts = tables.coding, tables.counts.copy()
        counts[:, value_index.missing_values] = 0
        totals = value_index.by_feature(counts)[:, value_index.feature_of]
        return cls(counts[1], totals[1], counts[0], totals[0])

    @classmethod
    def of_each_class(cls, tables: Tables) -> Iterator[tuple[Cells, "Likelihoods"]]:
        """Yield the counts for the pairs of a class and a value that occur, some at a time."""
        value_index, totals = tables.coding, tables.totals.copy()
        totals[value_index.missing_values] = 0
        known = value_index.by_feature(totals)[value_index.feature_of]
        for cells in tables.cells():
            rest = totals[cells.values] - cells.counts, known[cells.values] - cells.known
            yield cells, cls(cells.counts, cells.known, *rest)

    def __getitem__(self, at: Array) -> "Likelihoods":
        return Likelihoods(self.count[at], self.total[at], self.rest_count[at], self.rest_total[at])

    def shares(self) -> tuple[Array, Array]:
        """Return P(value | class) and P(value | the rest)."""
        best = self.count / np.maximum(self.total, 1)
        return best, self.rest_count / np.maximum(self.rest_total, 1)

    def b_squared(self) -> Array:
        best, rest = self.shares()
        return np.divide(best**2, best + rest, out=np.zeros(best.shape), where=best > rest)

    def log_odds_ratio(self) -> Array:
        """Where either count is 0, one more row is shared between the two sides by their sizes."""
        known = (self.total > 0) & (self.rest_total > 0)
        extra = (self.count * self.rest_count == 0) / np.maximum(self.total + self.rest_total, 1)
        best = (self.count + extra * self.total) * self.rest_total
        rest = (self.rest_count + extra * self.rest_total) * self.total
        seen = known & (self.count + self.rest_count > 0)
        return np.log(np.divide(best, rest, out=np.ones(best.shape), where=seen))

    def is_commonplace(self) -> Array:
        """Flag the values that are common in the rest, and under 1.5 times as common in the class.

        Like the absence of a rare word, such a word has a B-squared of up to 0.5 and says nothing.
        """
        common = self.rest_count >= np.maximum(self.rest_total / 10, 50)
        return common & (self.count * self.rest_total < 1.5 * self.rest_count * self.total)

    def scores(self, by: str) -> Array:
        return self.b_squared() if by == "b2" else self.log_odds_ratio()

    def report(self) -> Report:
        return {name: counts.astype(int).tolist() for name, counts in vars(self).items()}


def b_squared(problem: Problem, method: Method) -> Array:
    return problem.scored(partial(_best_range, problem.has_target, "b2"))


def log_odds_ratio(problem: Problem, method: Method) -> Array:
    return problem.scored(partial(_best_range, problem.has_target, "lor"))


def ranges(data: Labelled, method: Method, top: int | None = None, absent: bool = False) -> Report:
    """Report each target class's ranges by falling score. Terms need only one streaming pass."""
    data.require_classes()
    point_out(data, data.problems(targets(data.dataset, method.target)))
    columns, reports = data.columns, []
    names = string_array(columns.names)
    for number in notes.each(
        "each class", data.class_numbers(targets(data.dataset, method.target)), "class"
    ):
        problem = data.against_rest(number)
        value_index, likelihoods = problem.tables.coding, Likelihoods.of(problem.tables)
        scores = np.where(value_index.reportable(absent), likelihoods.scores(method.by), -np.inf)
        if columns.terms and method.by == "b2" and not absent:
            commonplace = likelihoods.is_commonplace() & (scores > -np.inf)
            if scores[commonplace].any():
                notes.notice("left out terms that are common in every class; --absent lists them")
            scores[commonplace] = -np.inf
        values = best_first(
            scores,
            names.take(value_index.feature_of),
            top or (TOP_TERMS if columns.terms else None),
        )
        features = value_index.feature_of[values]
        used, places = np.unique(features, return_inverse=True)
        inputs = Inputs.of(problem, value_index, used.tolist())
        named = [inputs.ranges(place) for place in range(len(used))]
        codes = values - value_index.starts[features]
        report: Report = {
            "class": [data.classes[number]] * len(values),
            "feature": [inputs.columns.names[place] for place in places],
            "range": [named[place][code] for place, code in zip(places, codes, strict=True)],
            "score": scores[values].tolist(),
        }
        report |= likelihoods[values].report()
        if inputs.words is not None:
            report["word"] = [inputs.words[place] for place in places]
        reports.append(report)
    if not any(report["score"] for report in reports):
        notes.notice(
            f"{data.dataset.name}: no column has ranges that differ by class; try --bins 4"
        )
    return stacked(reports)


def _best_range(has_target: bool, by: str, tables: Tables) -> Array:
    """Return the score of each feature's best range for the target, or for any class."""
    value_index = tables.coding

    def scored(likelihoods: Likelihoods) -> Array:
        scores = likelihoods.scores(by)
        if value_index.cuts is None and by == "b2":
            scores[likelihoods.is_commonplace()] = 0
        return scores

    if has_target:
        best = scored(Likelihoods.of(tables))
    else:
        # Some class scores at least 0 for each value, and one that never has it scores no more.
        best = np.zeros(len(value_index))
        for cells, likelihoods in Likelihoods.of_each_class(tables):
            np.maximum.at(best, cells.values, scored(likelihoods))
    best = np.where(value_index.reportable(absent=False), best, -np.inf)
    best = np.maximum.reduceat(best, value_index.starts[:-1])
    return np.where(best > -np.inf, best, 0)
