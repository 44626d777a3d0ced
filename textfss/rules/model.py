"""Holds what nomograms and rule sets share: they read each row as ranges, and they predict."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from textfss.arrays.sparse import as_dense, take_columns
from textfss.data.align import align
from textfss.data.columns import Columns, positions
from textfss.data.dataset import Batch, Dataset, Step
from textfss.data.report import Report
from textfss.io.sheets.cells import write_labels
from textfss.learning.counts.cuts import Cuts
from textfss.learning.counts.value_index import ValueIndex
from textfss.learning.discretize import Discretize
from textfss.learning.features import Features
from textfss.learning.problem import Problem
from textfss.learning.range_names import check_cuts, range_names
from textfss.native import Array
from textfss.runtime import notes
from textfss.runtime.errors import DataError
from textfss.runtime.parallel import ordered_map
from textfss.text.passes import as_fitted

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
class Model(Step):
    """A model is the last step of a recipe that `predict` can run."""

    inputs: Inputs

    @property
    def uses_labels(self) -> bool:
        return True

    def transform(self, dataset: Dataset) -> Dataset:
        return align(dataset, self.inputs.columns, self.inputs.missing_is_value)

    def classify(self, codes: Array) -> Report:
        """Report `predicted`, `probability` and what explains them, for (columns, rows) codes."""
        raise NotImplementedError

    def saved(self, dataset: Dataset) -> Dataset:
        """Return a dataset that has the whole recipe and no rows."""
        return replace(self.apply(replace(dataset, batches=[])), batches=[])


def model_of(fitted: Dataset) -> Model:
    steps = fitted.recipe.steps
    if not steps or not isinstance(steps[-1], Model):
        raise DataError(
            f"{fitted.name}: it holds no classifier; rules and nomogram make one, with --save"
        )
    return steps[-1]


def predictions(fitted: Dataset, raw: Dataset) -> Iterator[Report]:
    """Yield the report on new rows, in parts."""
    model = model_of(fitted)
    inputs, cells_per_row = model.inputs, len(model.inputs.columns) / 8
    # The recipe makes an unseen level a missing value, so only the raw rows tell the two apart.
    doubtful = _telling_levels(inputs, raw.columns)
    raw = raw.stored() if doubtful else raw
    dataset = as_fitted(raw, fitted if raw.recipe.steps else _narrowed(fitted, model))

    def classify(pair: tuple[Batch, Batch]) -> Report:
        batch, as_read = pair
        codes = inputs.codes(Features(dataset.columns, dataset.values(batch)))
        for column, place in doubtful.items():
            was_known = ~np.isnan(as_dense(take_columns(as_read.cells, [place]))[:, 0])
            is_unseen = was_known & (codes[column] == inputs.missing_code(column))
            codes[column, is_unseen] = inputs.unseen_code(column)
        return {"id": batch.ids, **model.classify(codes), "label": write_labels(batch.labels)}

    empty = model.classify(np.zeros((len(dataset.columns), 0), np.int32))
    yield {"id": [], **empty, "label": []}
    pairs = (
        zip(dataset.batches, raw.batches, strict=True)
        if doubtful
        else ((batch, batch) for batch in dataset.batches)
    )
    parts = (
        part
        for batch, as_read in pairs
        for part in zip(batch.split(cells_per_row), as_read.split(cells_per_row), strict=True)
    )
    rows = 0
    for report in ordered_map(classify, parts):
        rows += len(report["id"])
        yield report
    notes.tally(rows=rows)


def _telling_levels(inputs: Inputs, raw: Columns) -> dict[int, int]:
    """Map each nominal column in which being missing is a value to its position in `raw`."""
    names = inputs.missing_is_value
    pairs = zip(positions(inputs.columns.names, names), positions(raw.names, names), strict=True)
    return {
        column: place
        for column, place in pairs
        if column is not None and place is not None and raw.names[place] in raw.levels
    }


def _narrowed(fitted: Dataset, model: Model) -> Dataset:
    """A recipe that works column by column needs only the columns that its model reads."""
    steps, columns = list[Step](), model.inputs.columns
    for step in fitted.recipe.steps[:-1]:
        if isinstance(step, Discretize):
            used = [at for at in positions(step.columns.names, columns.names) if at is not None]
            cuts = [step.cuts[at] for at in used]
            steps.append(replace(step, columns=step.columns.take(used), cuts=cuts))
        elif step.kind in ("best", "ranges", "sample"):
            steps.append(step)
        elif step.kind != "select":
            return fitted
    return replace(fitted, recipe=replace(fitted.recipe, steps=(*steps, model)))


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
