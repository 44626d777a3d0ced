"""Splits a dataset into rows to fit on and rows to test on."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textfss.arrays.interning import StringTable
from textfss.data.dataset import Batch, Dataset
from textfss.data.labels import Classes, labels_per_row
from textfss.data.order import content_hashes, row_order
from textfss.native import Array, kernel
from textfss.runtime import notes
from textfss.runtime.errors import DataError, counted, listed


@dataclass(frozen=True)
class Split:
    """`train` also has the rows without a label, which count for Tf*IDF."""

    train: Dataset
    test: Dataset
    repeat: int = 0


def in_memory(dataset: Dataset) -> Dataset:
    return replace(dataset, batches=[batch for batch in dataset.batches if len(batch)])


def by_folds(
    dataset: Dataset, count: int, repeats: int, seed: int, grouped: bool = False
) -> Iterator[Split]:
    """Yield stratified folds. Identical documents share a fold, as do equal ids if `grouped`."""
    whole = _whole(dataset)
    labelled = labels_per_row(whole.labels) > 0
    y = Classes().add(whole.labels)[1]
    keys = [whole.ids.dictionary_encode().indices.to_numpy()] if grouped else []
    if dataset.is_text:
        # Empty documents are alike by accident, and give nothing away.
        is_empty = np.diff(whole.cells.indptr) == 0
        keys.append(
            np.where(is_empty, np.arange(len(whole), dtype=np.uint64), content_hashes(whole.cells))
        )
    groups = _joined([key[labelled] for key in keys], len(y))
    if (most := int(groups.max(initial=0)) + 1) < count:
        what = "groups" if grouped else "distinct labelled rows"
        if most < 2:
            raise DataError(f"{dataset.name}: cross-validation needs two {what} or more")
        notes.notice(f"{dataset.name}: it has only {most} {what}, so there are {most} folds")
    places = np.cumsum(labelled) - 1
    for repeat in range(repeats):
        order = row_order([whole], seed + repeat * 2**32)
        order = places[order[labelled[order]]]
        folds = np.full(len(whole), -1)
        folds[np.flatnonzero(labelled)[order]] = _dealt(y[order], groups[order], min(count, most))
        for fold in range(min(count, most)):
            yield Split(dataset.where(folds != fold), dataset.where(folds == fold), repeat)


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


def _whole(dataset: Dataset) -> Batch:
    """Join the batches. Raw counts get a column for each term, whatever the order of the rows."""
    if dataset.has_columns:
        return dataset.whole()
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


def _dealt(y: Array, groups: Array, count: int) -> Array:
    """Return each row's fold. Groups go largest first, each where its classes are scarcest."""
    first = np.unique(groups, return_index=True)[1]
    order = np.lexsort((first[groups], -np.bincount(groups)[groups]))
    folds, weights = np.empty(len(y), np.int64), 1 / np.bincount(y)
    counts = np.zeros((count, len(weights)), np.int64), np.zeros(count, np.int64)
    _deal(order, y, groups, weights, *counts, folds)
    return folds


@kernel
def _deal(
    order: Array, y: Array, groups: Array, weights: Array, held: Array, sizes: Array, folds: Array
) -> None:
    start = 0
    while start < len(order):
        end = start
        while end < len(order) and groups[order[end]] == groups[order[start]]:
            end += 1
        best, least = 0, np.inf
        for fold in range(len(sizes)):
            crowding = 0.0
            for row in order[start:end]:
                crowding += held[fold, y[row]] * weights[y[row]]
            if crowding < least or (crowding == least and sizes[fold] < sizes[best]):
                best, least = fold, crowding
        for row in order[start:end]:
            folds[row] = best
            held[best, y[row]] += 1
        sizes[best] += end - start
        start = end
