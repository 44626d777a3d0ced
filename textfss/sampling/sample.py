"""Defines the stage that keeps fewer rows. It holds the matrix in memory."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np
import pyarrow as pa

from textfss.arrays.sparse import Sparse, gather
from textfss.arrays.strings import string_array
from textfss.data.dataset import Batch, Dataset, Step
from textfss.data.labels import LABELS_TYPE, Classes, labels_per_row
from textfss.data.order import row_order
from textfss.learning.features import Features
from textfss.learning.folds import rank_in_class
from textfss.learning.labelled import Labelled
from textfss.learning.problem import Loaders, Problem
from textfss.native import Array
from textfss.options.method import Method
from textfss.options.registry import SAMPLERS
from textfss.runtime import notes
from textfss.runtime.errors import DataError, counted
from textfss.sampling.samplers import MadeUp

DEFAULT_SHARE = Fraction(1, 10)


@dataclass(frozen=True)
class Sample(Step):
    """This step drops no new row. Centroids of terms hold weights, so new rows get weights too."""

    kind = "sample"

    by: str
    rows: int
    of: int

    @property
    def uses_labels(self) -> bool:
        return self.by not in ("random", "balanced")

    def describe(self) -> str:
        return f"{self.rows:,} of {counted(self.of, 'row')} by {self.by}"

    def transform(self, dataset: Dataset) -> Dataset:
        if self.by != "centroids" or not dataset.columns.terms:
            return dataset

        def weighed(batch: Batch) -> Batch:
            weights = Features(dataset.columns, dataset.values(batch)).by_row
            return batch.with_cells(weights.without_zeros())

        return dataset.map(weighed, columns=dataset.columns.plain())


def sample(dataset: Dataset, method: Method, rows: int | Fraction | None = None) -> Dataset:
    """Real rows keep their ids and their order. Rows without a label are a class of their own."""
    by, seed = method.by, method.seed
    traits = SAMPLERS.entry(by)
    data = Labelled(replace(dataset, batches=dataset.loaded()), method, traits.needs_labels)
    dataset = replace(data.dataset, batches=(batches := data.dataset.loaded()))
    order = row_order(batches, seed)
    labels, total = pa.concat_arrays([batch.labels for batch in batches]), len(order)
    if traits.needs_labels or (data.ranges and not traits.takes_any_labels):
        data.require_classes()
        order = order[labels_per_row(labels)[order] > 0]
    classes, y = _strata(data, labels, order, by)

    def features() -> Features:
        cells = gather([batch.cells for batch in batches], order)
        return Features(dataset.columns, dataset.columns.values(cells))

    # Where the labels play no part, nothing need be screened by them.
    counting = method if traits.needs_labels else Method(textbook=True)
    problem = Problem(dataset.columns, classes, Loaders(features, lambda: y), method=counting)
    default = Fraction(1) if by == "balanced" else DEFAULT_SHARE
    found = SAMPLERS[by](problem, _size(dataset.name, rows or default, len(y)), seed)
    if isinstance(found, MadeUp):
        kept = _made_up_rows(found, classes)
        dataset = replace(dataset, columns=dataset.columns.averaged())
    else:
        dataset = data.as_given
        kept = dataset.where(np.bincount(order[found], minlength=total) > 0).whole()
    notes.tally(rows=total, rows_kept=len(kept))
    cells = len(kept.cells.data) if isinstance(kept.cells, Sparse) else kept.cells.size
    return Sample(by, len(kept), total).apply(
        replace(dataset, batches=kept.split(cells / len(kept)))
    )


def _strata(data: Labelled, labels: pa.Array, rows: Array, by: str) -> tuple[list[str], Array]:
    """Return the names of the groups whose shares the sample keeps, and each row's group."""
    able = [name for name in SAMPLERS if SAMPLERS.entry(name).takes_any_labels]
    if not (data.multilabel or (data.ranges and by in able)):
        names = [""] * (data.rows < len(rows)) + data.classes
        groups = np.zeros(len(labels), np.int32)
        groups[labels_per_row(labels) > 0] = Classes(names).add(labels)[1]
        return names, groups[rows]
    # Most such groups would be tiny, and a row from each would leave no room for the common ones.
    if by in able:
        return [""], np.zeros(len(rows), np.int32)
    raise DataError(
        f"{data.dataset.name}: --by {by} needs one label in each row, and here rows have several "
        f"labels; use --by {' or '.join(able)}"
    )


def _size(name: str, wanted: int | Fraction, rows: int) -> int:
    size = math.floor(wanted * rows + Fraction(1, 2)) if isinstance(wanted, Fraction) else wanted
    if size > rows:
        notes.notice(f"{name}: it has only {counted(rows, 'row')} to choose from")
    return min(max(size, 1), rows)


def _made_up_rows(found: MadeUp, classes: list[str]) -> Batch:
    numbered = zip(found.y.tolist(), rank_in_class(found.y).tolist(), strict=True)
    ids = [f"centroid:{classes[label]}:{number + 1}" for label, number in numbered]
    labels = pa.array([[name] if name else [] for name in classes], LABELS_TYPE)
    return Batch(string_array(ids), labels.take(found.y), found.values)
