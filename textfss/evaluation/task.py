"""Pose the task of `train`, and cut a sample of its rows into the trials that tune it."""

from dataclasses import dataclass, replace

import numpy as np

from textfss.arrays.sparse import Sparse, take_rows
from textfss.data.dataset import Dataset
from textfss.data.order import content_hashes, row_order, shuffled
from textfss.evaluation.emphasis import Emphasis
from textfss.evaluation.held_out import Exam
from textfss.evaluation.splits import fold_numbers, in_memory
from textfss.evaluation.tuning import Space, Trial, Tuned, tune
from textfss.learning.best import targets
from textfss.learning.copies import copies_in
from textfss.learning.features import Features
from textfss.learning.folds import stratified_sample
from textfss.learning.labelled import Labelled
from textfss.learning.linear.encoding import Encoding
from textfss.learning.linear.learner import refuse_too_many
from textfss.learning.metrics import BALANCED
from textfss.learning.quantity import as_classes
from textfss.native import Array
from textfss.options.method import Method
from textfss.options.registry import DEFAULT_FOLDS
from textfss.options.text import TextOptions
from textfss.runtime import notes
from textfss.runtime.errors import DataError, UsageError
from textfss.selection.groups import Parts
from textfss.selection.ranking import holds_across

TUNING_CELLS, TUNING_ROWS = 10_000_000, 100_000  # Beyond either, a sample makes the choices.
ENOUGH_HELD_OUT = 3_000  # No further fold is tried once so many rows have been held out.
_HELD_OUT_SCORES, _LEAST_HELD_OUT = 1_000_000, 1_000  # Among many classes, fewer rows are scored.


@dataclass(frozen=True)
class Task:
    """Each of the classes in `numbers` gets a machine. With a `rest` there is just one."""

    data: Labelled
    numbers: list[int]
    rest: str | None

    @classmethod
    def of(cls, data: Labelled, method: Method) -> "Task":
        numbers = data.class_numbers(named := targets(data.dataset, method.target))
        if named and len(numbers) > 1 and not data.multilabel:
            raise UsageError("train takes one --target, or none for every class")
        refuse_too_many(len(numbers))
        if not named and len(numbers) == 2 and not data.multilabel:
            numbers = [int(1 - data.sizes[::-1].argmin())]
        if len(numbers) == 1 and data.sizes[numbers[0]] == data.rows:
            raise DataError(f"{data.dataset.name}: every row has the target class")
        if len(numbers) > 1 and data.multilabel and method.metric == BALANCED:
            raise UsageError(
                "--metric balanced would give most rows most labels; use --metric macro-f1"
            )
        return cls(data, numbers, data.rest_of(numbers[0]) if len(numbers) == 1 else None)

    @property
    def names(self) -> list[str]:
        return [self.data.classes[number] for number in self.numbers]

    @property
    def multilabel(self) -> bool:
        return self.data.multilabel and self.rest is None


def tuning_sample(data: Labelled, membership: Sparse, order: Array, hashes: Array) -> Dataset:
    """Load the labelled rows to tune on. If they are too many, copies go first, unless empty."""
    terms, dataset = data.columns.terms, data.dataset
    if terms and dataset.recipe.reads_text:
        cells_per_row = sum(terms.docs) / terms.documents
    else:
        stored = (b.cells.data if isinstance(b.cells, Sparse) else b.cells for b in dataset.batches)
        cells_per_row = sum(map(np.count_nonzero, stored)) / len(hashes)
    size = max(min(int(TUNING_CELLS / max(cells_per_row, 1)), TUNING_ROWS), 2 * len(data.classes))
    if terms and len(order) > size:
        is_kept = np.hstack([np.diff(Sparse.over(b.cells).indptr) == 0 for b in dataset.batches])
        is_kept[order[np.unique(hashes[order], return_index=True)[1]]] = True
        order = order[is_kept[order]]
    wanted = np.zeros(len(hashes), bool)
    wanted[order[stratified_sample(membership.indices[membership.indptr[order]], size)]] = True
    return in_memory(dataset if wanted.all() else dataset.where(wanted))


def tuned_on(
    task: Task, sample: Dataset, method: Method, text: TextOptions, top: int, kept: Array
) -> tuple[Tuned, Exam, Encoding | None, str]:
    """Also return the held-out rows' classes, a table's encoding, and the kinds of term used."""
    whole, columns = sample.whole(), sample.columns
    sample = replace(sample, batches=[whole])
    order = row_order([whole], method.seed)
    cells, members = take_rows(whole.cells, order), task.data.membership_in([whole])[order]
    emphasis, encoding, compared = None, None, sample
    if columns.terms:
        docs = np.bincount(Sparse.from_matrix(cells).indices, minlength=len(columns))
        emphasis, is_open = Emphasis(sample, text, docs, kept), docs > 0
        if text.min_docs is None:  # A lone phrase predicts nothing, and would quote its document.
            is_open = docs > [" " in name for name in columns.names]
        # Texts that differ only in a ticket's number or a date are copies too.
        words = in_memory(sample.take(emphasis.plain_words().tolist()))
        if len(np.unique(content_hashes(words.whole().cells))) >= 2 * len(task.data.classes) + 2:
            compared = words
    else:
        encoding = Encoding.fit(Features(columns, cells))
        is_open = encoding.tells_rows_apart()
    space = Space(cells, members.take_columns(task.numbers), encoding)
    [folds] = fold_numbers(compared, DEFAULT_FOLDS, 1, method)
    counted = _counted_once(compared, order, space.members)

    def trial(is_held: Array, most: int) -> Trial:
        allowed = is_open & _believable(task, sample, ~is_held, method)
        allowed = np.union1d(np.flatnonzero(allowed if allowed.any() else ~allowed), kept)
        fitted = space.take_rows(np.flatnonzero(~is_held[order])) if is_held.any() else space
        return Trial(fitted, space.take_rows(counted[is_held[order[counted]]][:most]), allowed)

    held_out = np.cumsum(np.bincount(folds[order[counted]]))
    count = len(held_out) if method.group else np.count_nonzero(held_out[:-1] < ENOUGH_HELD_OUT) + 1
    most = max(_HELD_OUT_SCORES // len(task.numbers), _LEAST_HELD_OUT) // int(count)
    everything = trial(np.zeros(len(whole), bool), 0)
    with notes.muted():
        trials = [trial(folds == fold, most) for fold in range(count)]
    truth = Sparse.stack([trial.test.members for trial in trials]).dense()
    sizes = np.bincount(space.members[counted].indices, minlength=len(task.numbers))
    exam = Exam(truth, sizes, len(counted), task.multilabel, method.metric)
    tuned = tune(everything, trials, exam, emphasis, top, kept)
    return tuned, exam, encoding, emphasis.used(tuned.columns) if emphasis else ""


def _counted_once(rows: Dataset, order: Array, members: Sparse) -> Array:
    """Return the places in `order` of the rows that are no copy of an earlier one of their classes.

    A stock message would otherwise fill its fold, and so decide everything.
    """
    copies = copies_in(rows.whole().cells, is_text=rows.is_text)[order]
    keys = shuffled(copies.astype(np.uint64), 0) + content_hashes(members)
    return np.sort(np.unique(keys, return_index=True)[1])


def _believable(task: Task, sample: Dataset, is_fitted: Array, method: Method) -> Array | bool:
    """Mask the columns that are no noise of many values in these rows, and hold across groups."""
    if not (method.group or sample.columns.levels):
        return True
    with notes.muted():
        data = Labelled(as_classes(sample.where(is_fitted)), method)
    names = [name for name in task.names if name in data.classes]
    if len(data.classes) < 2 or not names:
        return True
    problems = data.problems(names if task.rest or task.multilabel else ())
    is_open = ~np.all([problem.noise for problem in problems], axis=0)
    if not method.group:
        return is_open
    groups = Parts(data)
    if is_fitted.all():
        groups.require_several(sample.name)
    return is_open & holds_across(groups, problems, method)
