"""Splits a dataset into rows to fit on and rows to test on."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textfss.arrays.interning import StringTable
from textfss.arrays.offsets import offsets_of
from textfss.arrays.sparse import take_rows
from textfss.arrays.strings import string_array
from textfss.data.dataset import Batch, Dataset
from textfss.data.labels import Classes, label_lists, labels_per_row
from textfss.data.order import content_hashes, row_order
from textfss.learning.copies import copies_in
from textfss.learning.folds import grouped_folds
from textfss.learning.groups import group_numbers
from textfss.native import Array
from textfss.options.method import Method
from textfss.runtime import notes
from textfss.runtime.errors import DataError, counted, listed
from textfss.text.tokenize import Tokenize


@dataclass(frozen=True)
class Split:
    """`train` also has the rows without a label, which count for Tf*IDF."""

    train: Dataset
    test: Dataset
    repeat: int = 0


def in_memory(dataset: Dataset) -> Dataset:
    return replace(dataset, batches=[batch for batch in dataset.batches if len(batch)])


def against_rest(rest: str, target: str, batch: Batch) -> Batch:
    """Label each row as the target or the rest. Rows without a label stay so."""
    is_target = pc.equal(batch.labels.flatten(), target).to_numpy(zero_copy_only=False)
    lengths = labels_per_row(batch.labels)
    has_target = np.diff(offsets_of(is_target)[offsets_of(lengths)])[lengths > 0] > 0
    names = string_array([rest, target]).take(has_target.astype(np.int8))
    return replace(batch, labels=label_lists(offsets_of(lengths > 0), names))


def by_folds(dataset: Dataset, count: int, repeats: int, method: Method) -> Iterator[Split]:
    for repeat, folds in enumerate(fold_numbers(dataset, count, repeats, method)):
        for fold in range(folds.max() + 1):
            yield Split(dataset.where(folds != fold), dataset.where(folds == fold), repeat)


def fold_numbers(dataset: Dataset, count: int, repeats: int, method: Method) -> Iterator[Array]:
    """Yield each row's fold, or -1 if it has no label, for each repeat.

    Folds are stratified by the first label. Copies of a row share one, as do the rows of a group.
    """
    whole, grouped = _whole(dataset), bool(method.group)
    labelled = labels_per_row(whole.labels) > 0
    y = Classes().add(whole.labels)[1][offsets_of(labels_per_row(whole.labels))[:-1][labelled]]
    cells = whole.cells if labelled.all() else take_rows(whole.cells, np.flatnonzero(labelled))
    keys = [copies_in(cells, method.textbook, dataset.is_text)]
    if repeated := np.count_nonzero(keys[0] != np.arange(len(y))):
        notes.tally(copies_kept_in_one_fold=int(repeated))
    if grouped:
        numbers = group_numbers(whole.groups, dataset)[labelled]
        keys.append(np.where(numbers < 0, -1 - np.arange(len(y)), numbers))
    groups = _joined(keys, len(y))
    # A stock message that comes in every group would chain them all into one.
    if grouped and groups.max(initial=0) + 1 < count:
        groups = _joined(keys[1:], len(y))
    if (most := int(groups.max(initial=0)) + 1) < count:
        what = "groups" if grouped else "distinct labelled rows"
        if most < 2:
            raise DataError(f"{dataset.name}: cross-validation needs two {what} or more")
        notes.notice(f"{dataset.name}: it has only {most} {what}, so there are {most} folds")
    places = np.cumsum(labelled) - 1
    for repeat in range(repeats):
        order = row_order([whole], method.seed + repeat * 2**32)
        order = places[order[labelled[order]]]
        folds = np.full(len(whole), -1)
        dealt = grouped_folds(y[order], groups[order], min(count, most))
        folds[np.flatnonzero(labelled)[order]] = dealt
        yield folds


def by_ids(dataset: Dataset, column: str) -> Split:
    """Split the rows by their ids, which start with `train` or `test`."""
    ids = pc.utf8_lower(pa.concat_arrays([batch.ids for batch in dataset.batches]))
    train, test = (
        pc.starts_with(ids, word).to_numpy(zero_copy_only=False) for word in ("train", "test")
    )
    if not (train.any() and test.any()):
        found = listed(ids.unique().to_pylist(), 5)
        raise DataError(
            f"{dataset.name}: --split {column!r} must say train or test, and it has {found}"
        )
    if others := int(np.count_nonzero(~train & ~test)):
        notes.notice(
            f"{dataset.name}: left out {counted(others, 'row')} marked neither train nor test"
        )
    return Split(dataset.where(train), dataset.where(test))


def seen_in_training(split: Split, textbook: bool) -> int:
    """Count the test rows that are copies of training rows. In the very same table, all are."""
    train = in_memory(split.train).batches
    cells = _whole(replace(split.train, batches=[*train, *split.test.batches])).cells
    count, hashes = sum(map(len, train)), content_hashes(cells)
    if np.array_equal(np.sort(hashes[:count]), np.sort(hashes[count:])):
        return count
    return int(np.count_nonzero(copies_in(cells, textbook, split.train.is_text)[count:] < count))


def _whole(dataset: Dataset) -> Batch:
    """Join the batches. Raw text or counts get a column for each term, whatever the rows' order."""
    if dataset.has_columns:
        return dataset.whole()
    if dataset.kind == "corpus":
        dataset = in_memory(Tokenize.configure().transform(dataset))
    terms = StringTable()
    numbers = [terms.add(batch.vocabulary.terms) for batch in dataset.batches if batch.vocabulary]
    rank = np.argsort(pc.sort_indices(terms.view()).to_numpy()).astype(np.int32)
    pairs = zip(dataset.batches, numbers, strict=True)
    return Batch.stack(
        [batch.with_cells(batch.cells.remap(rank[codes], len(terms))) for batch, codes in pairs]
    )


def _joined(keys: list[Array], rows: int) -> Array:
    """Number the groups of rows that are linked by an equal key of any kind."""
    groups = np.arange(rows)
    numbered = [np.unique(key, return_inverse=True)[1] for key in keys]
    while True:
        before = groups
        for numbers in numbered:
            least = np.full(rows, rows)
            np.minimum.at(least, numbers, groups)
            groups = least[numbers]
        if np.array_equal(groups := groups[groups], before):
            return np.unique(groups, return_inverse=True)[1]
