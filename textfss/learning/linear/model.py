"""Hold a calibrated linear classifier as a step, which lists its weights and explains its rows."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textfss.arrays.offsets import offsets_of
from textfss.arrays.sparse import Sparse
from textfss.arrays.strings import string_array
from textfss.data.align import align
from textfss.data.columns import Columns
from textfss.data.dataset import Dataset
from textfss.data.labels import label_lists
from textfss.data.order import best_first
from textfss.data.packed import Packed
from textfss.data.report import Cell, Report, from_rows
from textfss.learning.because import because
from textfss.learning.linear.calibration import bent, decisions, probabilities
from textfss.learning.linear.encoding import UNSEEN, Encoding, term_cells
from textfss.learning.linear.examples import margins
from textfss.learning.model import Model, Rows
from textfss.learning.range_names import cut_text
from textfss.native import Array
from textfss.runtime.errors import DataError, counted
from textfss.runtime.locks import cached_property

LISTED = 10  # features of each class, in the report


@dataclass(frozen=True)
class Linear(Model):
    """Each of the `classes` has a sum: its bias, plus the cells times its weights. Its score, in
    log odds, is its offset plus that sum, or if the sum is below 0, `steepness` times it.

    With a `rest` there is one class, which is the target. Without an `encoding`, the cells are the
    `term_cells` of all the terms that the recipe gives.
    """

    kind = "linear"

    classes: list[str]
    rest: str | None
    encoding: Encoding | None
    weights: Packed  # (inputs, classes)
    biases: list[float]
    steepness: float
    offsets: list[float]
    leanings: list[float]  # These are added to the scores to decide, but not for probabilities.
    remarks: str
    multilabel: bool = False

    def __post_init__(self) -> None:
        count, shape = len(self.classes), self.weights.shape
        inputs = int(self.encoding.starts[-1]) if self.encoding else shape[0]
        fits = shape == [inputs, count] and {count} == {
            *map(len, (self.biases, self.offsets, self.leanings, set(self.classes)))
        }
        if not fits or (self.rest is not None and (count > 1 or self.multilabel)):
            raise ValueError("the weights do not fit the columns")

    @property
    def sides(self) -> tuple[str, str] | None:
        return None if self.rest is None else (self.classes[0], self.rest)

    @property
    def outcomes(self) -> list[str]:
        return list(self.sides or self.classes)

    @property
    def missing_is_value(self) -> list[str]:
        encoding = self.encoding
        return [encoding.columns.names[at] for at in encoding.flagged] if encoding else []

    @property
    def cells_per_row(self) -> int:
        return len(self.classes)

    def describe(self) -> str:
        size = counted(len(self.encoding.columns), "column") if self.encoding else None
        size = size or counted(self.weights.shape[0], "term")
        return f"{len(self.outcomes):,} classes, {size}; {self.remarks}"

    def reads(self, columns: Columns) -> bool:
        if self.encoding:
            return columns.codes_like(self.encoding.columns)
        return bool(columns.terms) and len(columns) == self.weights.shape[0]

    def transform(self, dataset: Dataset) -> Dataset:
        if self.encoding:
            return align(dataset, self.encoding.columns, self.missing_is_value)
        if not self.reads(dataset.columns):
            raise DataError(f"{dataset.name}: it lacks the terms that the model was fitted on")
        return dataset

    @cached_property
    def coefficients(self) -> Array:
        """Return (inputs + 1, outcomes), biases last. The rest has the target's, negated."""
        weights = np.vstack([self.weights.array, self.biases])
        return np.hstack([weights, -weights]) if self.sides else weights

    def scores(self, rows: Rows) -> Array:
        """Return the log odds, (rows, classes)."""
        return self._scores(self._cells(rows))

    def chances(self, scores: Array) -> Array:
        """Return the probabilities, (rows, outcomes)."""
        return probabilities(
            np.hstack([scores, -scores]) if self.sides else scores, self._is_softmax
        )

    def chosen(self, scores: Array) -> Array:
        """Mask the predicted classes, (rows, outcomes)."""
        found = decisions(scores + self.leanings, self._is_softmax)
        return np.hstack([found, ~found]) if self.sides else found

    def predict(self, rows: Rows, target: str | None, explain: int) -> Report:
        scores = self._scores(cells := self._cells(rows))
        chances, chosen = self.chances(scores), self.chosen(scores)
        owners, numbers = np.nonzero(chosen)
        names, offsets = string_array(self.outcomes).take(numbers), offsets_of(chosen.sum(axis=1))
        report: Report = {"predicted": names, "probability": chances[chosen].tolist()}
        if self.multilabel:
            report["predicted"] = label_lists(offsets, names)
            report["probability"] = np.where(chosen, chances, 1 - chances).prod(axis=1).tolist()
        if target is not None:
            report["target_probability"] = chances[:, self.outcomes.index(target)].tolist()
        report["label"] = []
        if explain:
            reasons = self._because(rows, cells[owners], owners, numbers, explain)
            if self.multilabel:
                reasons = label_lists(offsets, pc.binary_join_element_wise(names, reasons, ": "))
            report["because"] = pc.binary_join(reasons, "; ") if self.multilabel else reasons
        return report

    def table(self, columns: Columns) -> Report:
        """List each class's weightiest features. A number also counts if it weighs against it."""
        names = self.encoding.names if self.encoding else columns.names
        listed: list[list[Cell]] = []
        for name, weights in zip(self.outcomes, self.coefficients[:-1].T, strict=True):
            sizes = np.where(self._is_number, np.abs(weights), weights)
            for at in best_first(np.where(sizes > 0, sizes, -np.inf), string_array(names), LISTED):
                word = columns.terms.words[at : at + 1] if columns.terms else []
                listed.append([name, names[at], float(f"{weights[at]:.3g}"), *word])
        return from_rows(["class", "feature", "weight", *["word"] * bool(columns.terms)], listed)

    @property
    def _is_softmax(self) -> bool:
        return not (self.sides or self.multilabel)

    @cached_property
    def _is_number(self) -> Array:
        is_number = np.zeros(self.weights.shape[0], bool)
        if self.encoding:
            is_number[self.encoding.starts[:-1]] = self.encoding.columns.level_counts() < 0
        return is_number

    @cached_property
    def _machines(self) -> Array:
        return np.ascontiguousarray(self.coefficients[:, : len(self.classes)])

    def _scores(self, cells: Sparse) -> Array:
        return bent(margins(cells, self._machines), self.steepness) + self.offsets

    def _cells(self, rows: Rows) -> Sparse:
        if not self.encoding:
            return term_cells(Sparse.from_matrix(rows.cells))
        cells = Sparse.from_matrix(rows.cells)
        if rows.unseen:
            cells, owners = cells.with_data(cells.data.copy()), cells.row_of_cells()
            for column, is_unseen in rows.unseen.items():
                cells.data[(cells.indices == column) & is_unseen[owners]] = UNSEEN
        return self.encoding.encode(cells)

    def _because(
        self, rows: Rows, cells: Sparse, owners: Array, numbers: Array, count: int
    ) -> pa.Array:
        """Explain the class in `numbers` by each row of `cells`, which is one of the `owners`."""
        of_cells = cells.row_of_cells()
        parts = cells.with_data(cells.data * self.coefficients[cells.indices, numbers[of_cells]])

        def names_of(picked: Array) -> pa.Array:
            inputs = cells.indices[picked]
            if not self.encoding:
                assert rows.columns.terms
                return string_array(rows.columns.terms.words).take(inputs)
            names = np.array(self.encoding.names, object)[inputs]
            numeric = np.flatnonzero(self._is_number[inputs])
            sources = self.encoding.sources[inputs[numeric]]
            values = _values_at(rows, owners[of_cells[picked[numeric]]], sources)
            for name in set(names[numeric]):
                own = names[numeric] == name
                names[numeric[own]] = _facts(name, values[own], rows.columns)
            return string_array(names)

        return because(parts, count, names_of)


def _values_at(rows: Rows, owners: Array, columns: Array) -> Array:
    cells = Sparse.from_matrix(rows.cells)[owners]
    of_cells = cells.row_of_cells()
    is_wanted = cells.indices == columns[of_cells]
    return np.bincount(of_cells[is_wanted], cells.data[is_wanted], len(owners))


def _facts(name: str, values: Array, columns: Columns) -> Array:
    """Spell a column's numbers or dates as `nomogram --given` takes them."""
    distinct, places = np.unique(values, return_inverse=True)
    unit, numbers = columns.dates.get(name), distinct.tolist()
    texts = [cut_text(x if unit or x.is_integer() else float(f"{x:.6g}"), unit) for x in numbers]
    return np.array([f"{name}={text}" for text in texts], object)[places]
