"""Holds what nomograms and rule sets share: they read each row as ranges, and they predict."""

from dataclasses import dataclass, field

import numpy as np

from textfss.arrays.sparse import as_dense
from textfss.data.align import align
from textfss.data.columns import Columns
from textfss.data.dataset import Dataset
from textfss.data.report import Report
from textfss.learning.counts.cuts import Cuts
from textfss.learning.counts.value_index import ValueIndex
from textfss.learning.features import Features
from textfss.learning.model import Model, Rows
from textfss.learning.problem import Problem
from textfss.learning.range_names import check_cuts, range_names
from textfss.native import Array
from textfss.runtime.locks import cached_property

TERM_RANGES = ["absent", "present"]
KNOWN, MISSING, OTHER = "known", "missing", "(other)"
DIGITS = 6


@dataclass(frozen=True)
class Inputs:
    """Names the columns that a model reads, and their ranges."""

    columns: Columns
    cuts: list[list[float]]  # for each column; only a numeric one has any
    words: list[str] | None  # the columns are terms, with these spellings
    missing_is_value: list[str] = field(default_factory=list)  # their last range is "missing"
    # These levels of a column tell nothing by themselves, and were counted as one.
    pooled: dict[str, list[int]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        check_cuts(self.columns, self.cuts)
        if self.words and len(self.words) != len(self.columns):
            raise ValueError("the words do not fit the columns")
        if not set(self.missing_is_value) <= set(() if self.words else self.columns.names):
            raise ValueError("the missing values do not fit the columns")
        for name, codes in self.pooled.items():
            if not (
                codes and 0 <= min(codes) <= max(codes) < len(self.columns.levels.get(name, ()))
            ):
                raise ValueError("the pooled values do not fit the columns")

    @classmethod
    def of(cls, problem: Problem, value_index: ValueIndex, chosen: list[int]) -> "Inputs":
        columns = problem.columns.take(chosen)
        cuts = [_readable(value_index.cuts_of(column), problem, column) for column in chosen]
        telling = [problem.columns.names[at] for at in chosen if value_index.missing_is_value[at]]
        pooled: dict[str, list[int]] = {}
        if (values := value_index.pooled) is not None:
            features = value_index.feature_of[values]
            for column in np.intersect1d(features, chosen).tolist():
                codes = value_index.codes[values[features == column]]
                pooled[problem.columns.names[column]] = codes.tolist()
        words = columns.terms.words if columns.terms else None
        return cls(columns.plain(), cuts, words, telling, pooled)

    def renamed(self, name_of: dict[str, str]) -> "Inputs":
        columns = self.columns.renamed(name_of)
        telling = [name_of[name] for name in self.missing_is_value]
        pooled = {name_of[name]: codes for name, codes in self.pooled.items()}
        return Inputs(columns, self.cuts, self.words and columns.names, telling, pooled)

    def ranges(self, column: int) -> list[str]:
        if self.words:
            return TERM_RANGES
        name, cuts = self.columns.names[column], self.cuts[column]
        known = self.columns.levels.get(name) or range_names(cuts, self.columns.dates.get(name))
        if self.missing_code(column) is None:
            return known
        known = known if cuts or self.columns.levels.get(name) else [KNOWN]
        name, taken = MISSING, set(map(str.casefold, known))
        while name in taken:
            name = f"({name})"
        return [*known, name]

    def shown(self, column: int) -> dict[int, str]:
        """Name the ranges to list, by position. A pool is listed once, and only if it tells."""
        named = dict(enumerate(self.ranges(column)))
        for code in self.pooled.get(self.columns.names[column], ()):
            del named[code]
        if (pool := self.unseen_code(column)) < 0:
            return named
        return {pool: KNOWN if len(named) == 1 else OTHER, **named}

    @cached_property
    def facts(self) -> list[str]:
        """Name every range of every column in turn, as something that is true of a row."""
        if self.words:
            return [fact for word in self.words for fact in (f"no {word}", word)]
        facts = []
        for column, name in enumerate(self.columns.names):
            shown = self.shown(column)
            pool = shown.get(self.unseen_code(column), OTHER)
            facts += [f"{name}={shown.get(code, pool)}" for code in range(len(self.ranges(column)))]
        return facts

    def missing_code(self, column: int) -> int | None:
        """Return the position of the range of missing values, if the column has one."""
        if (name := self.columns.names[column]) not in self.missing_is_value:
            return None
        return len(self.columns.levels.get(name, ())) or len(self.cuts[column]) + 1

    def unseen_code(self, column: int) -> int:
        """Return the range of a level that is new. It is known, as a pooled one is, and no more."""
        pool = self.pooled.get(self.columns.names[column])
        return pool[0] if pool and self.missing_code(column) is not None else -1

    def range_counts(self) -> dict[int, int]:
        return {column: len(self.ranges(column)) for column in range(len(self.columns))}

    def codes(self, features: Features) -> Array:
        """Return the position of each cell's range, or -1 if it is in none, as (columns, rows)."""
        if self.words:
            cells = features.by_row
            return cells.with_data(np.ones_like(cells.indices)).transposed().dense()
        codes = Cuts.of(self.cuts).ranges_of(as_dense(features.values), features.level_counts)
        codes = np.fmax(codes, -1).T.astype(np.int32, order="C")
        for column, column_codes in enumerate(codes if self.missing_is_value else ()):
            if (missing := self.missing_code(column)) is not None:
                column_codes[column_codes < 0] = missing
        return codes


@dataclass(frozen=True)
class RangeModel(Model):
    inputs: Inputs

    @property
    def missing_is_value(self) -> list[str]:
        return self.inputs.missing_is_value

    @property
    def cells_per_row(self) -> int:
        return 1 + len(self.inputs.columns) // 8

    def reads(self, columns: Columns) -> bool:
        return columns.codes_like(self.inputs.columns)

    def transform(self, dataset: Dataset) -> Dataset:
        return align(dataset, self.inputs.columns, self.missing_is_value)

    def predict(self, rows: Rows, target: str | None, explain: int) -> Report:
        codes = self.inputs.codes(Features(rows.columns, rows.cells))
        for column, is_unseen in rows.unseen.items():
            codes[column, is_unseen] = self.inputs.unseen_code(column)
        return self.classify(codes, target, explain)

    def classify(self, codes: Array, target: str | None, explain: int = 0) -> Report:
        """Do the work of `predict`, for (columns, rows) codes."""
        raise NotImplementedError


def _readable(points: list[float], problem: Problem, column: int) -> list[float]:
    """Round each cut to fewer digits, as long as it stays well between the same two values."""
    if problem.columns.names[column] in problem.columns.dates:
        from textfss.data.dates import rounded_cuts

        values = problem.sorted_columns.values_of(column)
        return rounded_cuts(points, values[np.isfinite(values)])
    if all(point == float(f"{point:.{DIGITS}g}") for point in points):
        return points
    values = np.sort(np.append(problem.sorted_columns.values_of(column), 0)) / 2
    halves = np.divide(points, 2)
    above = np.searchsorted(values, halves)
    rooms = np.abs(values.take([above - 1, above], mode="clip") - halves).min(axis=0)

    def shortened(point: float, room: float) -> float:
        choices = (float(f"{point:.{digits}g}") for digits in range(DIGITS, 17))
        return next((choice for choice in choices if abs(choice - point) < room), point)

    return list(map(shortened, points, rooms.tolist()))
