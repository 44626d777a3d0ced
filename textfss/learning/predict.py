"""Run a saved model on new rows, wherever they are, and count how often it is right."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textfss.arrays.sparse import Sparse, as_dense, take_columns
from textfss.data.columns import Columns, positions
from textfss.data.dataset import BATCH_CELLS, Batch, Dataset
from textfss.data.labels import NO_CLASS, tidy
from textfss.data.report import Report, joined
from textfss.data.spelling import known_spelling, number_key
from textfss.io.sheets.cells import write_labels
from textfss.learning.confusion import Confusion, accuracies, pair_counts
from textfss.learning.model import Model, Rows, model_of, narrowed
from textfss.native import Array
from textfss.runtime import notes
from textfss.runtime.errors import DataError, UsageError, listed
from textfss.runtime.parallel import slices
from textfss.text.passes import as_fitted, for_its_terms

_BETWEEN = "\x1f"  # the labels of one row, while they are counted


@dataclass(frozen=True)
class _Predicted:
    """This takes the place of a batch's cells."""

    report: Report  # It lacks the ids, which a cluster may still renumber.
    pairs: Confusion


class Predictions:
    """Each batch of `dataset` has become its report. `parts` yields those, and counts them."""

    def __init__(
        self, fitted: Dataset, raw: Dataset, target: Sequence[str] = (), explain: int | None = None
    ) -> None:
        self._model = model = model_of(fitted)
        self._classes, self._name = fitted.recipe.classes, raw.name
        self._untargeted = set(self._classes) - set(model.outcomes)
        # A frame writes the class 1 as 1.0 as soon as one of its labels is missing.
        is_exact = fitted.recipe.roles.label_match == "exact"
        self._spelled = known_spelling(self._classes, str if is_exact else number_key)
        asked = _target(model, target, fitted.name), explain or 0
        columns = (dataset := model_rows(fitted, raw)).columns
        self.dataset = dataset.map(partial(_predicted, model, *asked))
        nothing = Rows(columns, Sparse.from_dense(np.zeros((0, len(columns)))))
        self.header: Report = {name: [] for name in ("id", *model.predict(nothing, *asked))}
        self._pairs: Confusion = Counter()

    def parts(self) -> Iterator[Report]:
        """Yield the report in parts, of which the first has no rows."""
        yield from reports(self.header, self._counted(self.dataset.batches))

    def count(self, stored: Dataset) -> None:
        """Count the rows of `dataset` without fetching their reports, which went elsewhere."""
        bare = stored.map(lambda b: replace(b, cells=replace(b.cells, report={})))
        for _ in self._counted(bare.batches):
            pass

    def confusion(self) -> Confusion:
        """Count the labelled rows so far, by their label and by what was predicted."""
        found: Confusion = Counter()
        for (label, predicted), rows in self._pairs.items():
            found[self._as_posed(label, predicted)] += rows
        return found

    def _counted(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        rows = 0
        for batch in batches:
            rows += len(batch)
            self._pairs += batch.cells.pairs
            yield batch
        notes.tally(rows=rows)
        if confusion := self.confusion():
            right, guessed = accuracies(confusion)
            labelled = {"rows_with_a_label": confusion.total()} if confusion.total() < rows else {}
            notes.tally(**labelled, accuracy=f"{right:.1%}", majority=f"{guessed:.1%}")
            self._point_out_new_labels()

    def _point_out_new_labels(self) -> None:
        known = {*self._classes, *self._model.outcomes}
        labels = {name for label, _ in self._pairs for name in self._names_in(label)}
        if self._classes and (new := sorted(labels - known)):
            notes.notice(f"{self._name}: no training row had the labels {listed(new, 5)}")

    def _names_in(self, key: str) -> list[str]:
        return sorted({self._spelled(name) for name in key.split(_BETWEEN) if name != NO_CLASS})

    def _as_posed(self, label: str, predicted: str) -> tuple[str, str]:
        """Restate a row's labels as the model would have to, in order to be right."""
        labels = self._names_in(label)
        if self._model.multilabel:
            asked = [name for name in labels if name not in self._untargeted]
            return _as_list(asked), _as_list(self._names_in(predicted))
        target, rest = self._model.sides or ("", "")
        if target in labels or rest == f"not {target}":
            return target if target in labels else rest, predicted
        return predicted if predicted in labels else _as_list(labels), predicted


def model_rows(fitted: Dataset, raw: Dataset) -> Dataset:
    """Run the recipe on new data. Each batch of the result has `Rows` for its cells."""
    # The recipe makes an unseen level a missing value, so only the raw rows tell the two apart.
    doubtful = _telling_levels(model_of(fitted), fitted.columns, raw.columns)
    raw = raw.stored() if doubtful else raw
    dataset = as_fitted(raw, fitted if raw.recipe.steps else for_its_terms(narrowed(fitted)))
    columns = dataset.columns
    if not doubtful:
        return dataset.map(lambda batch: batch.with_cells(Rows(columns, batch.cells)))
    pairs = zip(dataset.batches, raw.batches, strict=True)
    return replace(dataset, batches=(_told_apart(columns, doubtful, *pair) for pair in pairs))


def reports(header: Report, batches: Iterable[Batch]) -> Iterator[Report]:
    yield header
    yield from ({"id": batch.ids, **batch.cells.report} for batch in batches)


def _as_list(labels: list[str]) -> str:
    return labels[0] if len(labels) == 1 else json.dumps(labels, ensure_ascii=False)


def _told_apart(columns: Columns, doubtful: dict[int, int], batch: Batch, as_read: Batch) -> Batch:
    def is_missing(of: Batch, column: int) -> Array:
        return np.isnan(as_dense(take_columns(of.cells, [column]))[:, 0])

    unseen = {at: is_missing(batch, at) & ~is_missing(as_read, was) for at, was in doubtful.items()}
    return batch.with_cells(Rows(columns, batch.cells, unseen))


def _predicted(model: Model, target: str | None, explain: int, batch: Batch) -> Batch:
    parts = slices(len(batch), BATCH_CELLS // model.cells_per_row) or [slice(0)]
    found = [model.predict(batch.cells[part], target, explain) for part in parts]
    report = joined(found)
    predicted: pa.Array = report["predicted"]
    keys = predicted
    if pa.types.is_list(predicted.type):
        report["predicted"], keys = write_labels(_with_no_class(predicted)), _keys(predicted)
    labelled = pc.greater(batch.labels.value_lengths(), 0)
    pairs = pair_counts(_keys(batch.labels).filter(labelled), keys.filter(labelled))
    return batch.with_cells(_Predicted(report | {"label": write_labels(batch.labels)}, pairs))


def _with_no_class(predicted: pa.Array) -> pa.Array:
    """Give `NO_CLASS` to the rows that have no class, so that they are written as empty lists."""
    nothing = pa.scalar([NO_CLASS], predicted.type)
    return pc.if_else(pc.equal(predicted.value_lengths(), 0), nothing, predicted)


def _keys(labels: pa.Array) -> pa.Array:
    return pc.binary_join(labels, _BETWEEN)


def _target(model: Model, named: Sequence[str], source: str) -> str | None:
    if not named:
        return model.sides and model.sides[0]
    if len(named) > 1:
        raise UsageError("predict takes one --target")
    if (place := positions(model.outcomes, [tidy(named[0])])[0]) is None:
        raise DataError(f"{source}: no class {named[0]!r}; there are {listed(model.outcomes, 25)}")
    return model.outcomes[place]


def _telling_levels(model: Model, columns: Columns, raw: Columns) -> dict[int, int]:
    """Map each nominal column in which being missing is a value to its position in `raw`."""
    names = model.missing_is_value
    pairs = zip(positions(columns.names, names), positions(raw.names, names), strict=True)
    return {
        column: place
        for column, place in pairs
        if column is not None and place is not None and raw.names[place] in raw.levels
    }
