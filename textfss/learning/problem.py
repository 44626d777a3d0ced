"""Present labelled data in the forms that the methods which learn from labels need."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from textfss.arrays.sparse import Sparse
from textfss.arrays.strings import string_array
from textfss.data.columns import Columns
from textfss.data.order import best_first
from textfss.learning.copies import copies_in
from textfss.learning.counts.chance import evidence
from textfss.learning.counts.contingency import Tables
from textfss.learning.counts.screening import Screening, few_values
from textfss.learning.counts.sorted_columns import SortedColumns
from textfss.learning.counts.value_index import ValueIndex
from textfss.learning.features import Features
from textfss.learning.folds import Limit, working_rows
from textfss.native import Array
from textfss.options.method import Method
from textfss.runtime import notes
from textfss.runtime.errors import counted
from textfss.runtime.locks import cached_property
from textfss.runtime.parallel import slices

LoadSorted = Callable[[], SortedColumns | None]  # None leaves it to the problem to sort its rows
_BLOCK_CELLS = 1 << 21
_MANY_COPIES = 0.25  # of the rows
_FEW_KINDS = 30  # distinct rows


def blocks_of(terms: Array, classes: int) -> list[Array]:
    """Split the terms into blocks so short that a (classes, terms) table of each is small."""
    return [terms[part] for part in slices(len(terms), _BLOCK_CELLS // classes)]


@dataclass(frozen=True)
class Loaders:
    """These load a problem's rows, and what may be had more cheaply without them."""

    features: Callable[[], Features]
    y: Callable[[], Array]
    tables: Callable[[Array], Tables] | None = None  # takes the positions of some terms
    sorted_columns: LoadSorted | None = None
    copies: Callable[[], Array] | None = None  # as judged on the problem that this was cut from


class Problem:
    """A problem's rows have one class each. They come in `row_order`, and load on first use."""

    def __init__(
        self,
        columns: Columns,
        classes: list[str],
        loaders: Loaders,
        has_target: bool = False,
        method: Method | None = None,
    ) -> None:
        """Of the method, `bins` and `textbook` say how values are counted."""
        self.has_target = has_target  # class 1 is the one of interest, and class 0 the rest
        self.method = method or Method()
        self.columns = columns
        self.classes = classes
        self._loaders = loaders

    @classmethod
    def of(
        cls, features: Features, y: Array, classes: list[str], method: Method | None = None
    ) -> "Problem":
        return cls(features.columns, classes, Loaders(lambda: features, lambda: y), method=method)

    @cached_property
    def features(self) -> Features:
        """Return the rows, in which a column whose many values tell nothing has just one."""
        features = self._loaded
        if self.columns.terms or features.telling is not None:
            return features
        if self.noise.any():
            features = features.flattened(self.noise)
        if features.has_missing.any():
            features = replace(features, telling=self.screening.missing_is_value)
        return features

    @cached_property
    def _loaded(self) -> Features:
        return self._loaders.features()

    @cached_property
    def y(self) -> Array:
        """Return each row's position in `classes`, as int32."""
        return self._loaders.y()

    @cached_property
    def sizes(self) -> Array:
        return np.bincount(self.y, minlength=len(self.classes))

    @cached_property
    def copies(self) -> Array:
        """Return a number for each row, which only its copies share."""
        if self._loaders.copies:
            return self._loaders.copies()
        return copies_in(self._loaded.values, self.method.textbook, bool(self.columns.terms))

    @cached_property
    def sorted_columns(self) -> SortedColumns:
        ready = self._loaders.sorted_columns() if self._loaders.sorted_columns else None
        return ready or SortedColumns.of([self._loaded.values], self.y, len(self.classes))

    @cached_property
    def screening(self) -> Screening:
        """Decide which of a table's values count. Numbers are cut by MDL, or into `bins`."""
        columns, levels, method = self.sorted_columns, self.columns.level_counts(), self.method
        has_tests = columns.has_missing.any() or levels.max() > few_values(columns.sizes.sum())
        judge = self._without_copies if has_tests or self.is_inflated else None
        return Screening(columns, levels, method.bins, method.textbook, judge, self.is_inflated)

    @cached_property
    def _without_copies(self) -> Screening | None:
        if (rows := self.distinct_rows) is None:
            return None
        parts = [self._loaded.take_rows(rows).values]
        columns = SortedColumns.of(parts, self.y[rows], len(self.classes))
        return Screening(columns, self.columns.level_counts())

    @cached_property
    def value_index(self) -> ValueIndex:
        return ValueIndex.of_terms(len(self.columns)) if self.columns.terms else self.tables.coding

    @cached_property
    def indicators(self) -> Sparse:
        """Return which explicit values each row has, as (rows, values)."""
        return self.value_index.indicators(self.features)

    @cached_property
    def tables(self) -> Tables:
        return self.tables_by(self.value_index) if self.columns.terms else self.screening.tables

    def tables_by(self, value_index: ValueIndex) -> Tables:
        """Count these classes by the ranges of another problem that has the same rows."""
        if not self.columns.terms:
            return Tables.of_sorted(self.sorted_columns, self.columns.level_counts(), value_index)
        if self._loaders.tables:
            return self._loaders.tables(np.arange(len(self.columns)))
        return Tables.count(value_index, self.indicators, self.y, len(self.classes))

    def scored(self, measure: Callable[[Tables], Array]) -> Array:
        """Return `measure(self.tables)`, less what chance gives to a column of many values."""
        found = self._of_terms(measure) if self.columns.terms else measure(self.tables)
        return found * self.earned

    @property
    def is_guarded(self) -> Array:
        """Mask the features that keep their many values, and so earn only a part of a score."""
        return (
            np.zeros(len(self.columns), bool) if self.columns.terms else self.screening.is_guarded
        )

    @property
    def earned(self) -> Array:
        """Return the share of each feature's score that is beyond chance. Mostly that is all."""
        return np.ones(len(self.columns)) if self.columns.terms else self.screening.earned

    def p_values(self) -> Array:
        """Return the chance that shuffled labels would make each feature look as telling."""
        if self.columns.terms:
            return self._of_terms(lambda tables: evidence(tables).p_values())
        if self._without_copies:
            return self._without_copies.p_values()
        if self.method.bins:  # The test is the same for every method.
            return Screening(self.sorted_columns, self.columns.level_counts()).p_values()
        return self.screening.p_values()

    def _of_terms(self, measure: Callable[[Tables], Array]) -> Array:
        """Measure the terms without making a table of them all by all classes."""
        if not (tables := self._loaders.tables):
            return measure(self.tables)
        blocks = blocks_of(np.arange(len(self.columns)), len(self.classes))
        return np.concatenate([measure(tables(block)) for block in blocks])

    def with_rows(
        self,
        features: Features,
        y: Array,
        sorted_columns: LoadSorted | None = None,
        rows: Array | slice = slice(None),
    ) -> "Problem":
        """Return a problem with these features and classes, which are those of our `rows`."""
        loaders = Loaders(
            lambda: features, lambda: y, None, sorted_columns, lambda: self.copies[rows]
        )
        return Problem(features.columns, self.classes, loaders, self.has_target, self.method)

    def take_rows(self, rows: Array) -> "Problem":
        return self.with_rows(self.features.take_rows(rows), self.y[rows], rows=rows)

    def distinct(self) -> "Problem":
        """Keep one of each row's copies, for a method that takes rows to be independent."""
        if (rows := self.distinct_rows) is None:
            return self
        repeats = counted(len(self.y) - len(rows), "row")
        notes.notice(f"copies count once, which leaves out {repeats}; see --textbook")
        return self.take_rows(rows)

    @property
    def is_inflated(self) -> bool:
        """Tell whether there are so many copies that cuts and rules would be fitted to them.

        A handful of distinct rows are rather kinds of row, which new data will repeat.
        """
        rows = self.distinct_rows
        return rows is not None and _FEW_KINDS < len(rows) <= (1 - _MANY_COPIES) * len(self.copies)

    @cached_property
    def distinct_rows(self) -> Array | None:
        """Return the first of each row's copies, or None if every row counts."""
        if self.method.textbook or np.bincount(self.copies).max(initial=0) < 2:
            return None
        return np.sort(np.unique(self.copies, return_index=True)[1])

    @property
    def noise(self) -> Array:
        """Mask the columns of many values that tell nothing, not even by being missing."""
        if self.columns.level_counts().max() <= few_values(len(self.y)):
            return np.zeros(len(self.columns), bool)
        return self.screening.is_noise & ~self.screening.missing_is_value

    def sampled(self, wanted: int | None, limit: Limit | None, what: str) -> "Problem":
        """Return the problem on the rows that a costly method samples."""
        sample = working_rows(self.y, wanted, limit, what)
        return self if sample is None else self.take_rows(sample)

    def take_columns(self, chosen: list[int]) -> "Problem":
        whole = self._loaders.sorted_columns

        def narrowed() -> SortedColumns | None:
            sorted_columns = whole() if whole else None
            return sorted_columns and sorted_columns.take_columns(chosen)

        return self.with_rows(self.features.take_columns(chosen), self.y, narrowed)


def mean_infogain(problems: list[Problem]) -> Array:
    return np.mean([problem.scored(Tables.information) for problem in problems], axis=0)


def best_columns(
    problems: list[Problem], scores: Array, top: int | None = None, keep: Array | None = None
) -> Array:
    """Do as `best_first` does, but order the columns that score 0 by G, at their best cuts."""
    first, names = problems[0], string_array(problems[0].columns.names)
    if not (first.columns.terms or first.method.textbook or np.count_nonzero(scores == 0) < 2):
        gains = sum(problem.screening.gains() for problem in problems) * (scores == 0)
        names = pa.array(np.argsort(best_first(gains, names)))
    return best_first(scores, names, top, keep)


def on_columns(problems: list[Problem], columns: Array) -> list[Problem]:
    """Narrow problems that have the same rows to these columns, of which they share one copy."""
    # What is noise, and whether being missing tells the class, is for each problem to say.
    features = replace(problems[0]._loaded.take_columns(columns.tolist()), telling=None)
    return [problem.with_rows(features, problem.y) for problem in problems]
