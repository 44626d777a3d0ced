"""Count each class's documents that hold each term. Only the pairs that occur take room."""

from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np

from textfss.arrays.offsets import offsets_of
from textfss.arrays.sparse import Sparse
from textfss.data.dataset import Batch, Dataset, Shards
from textfss.data.labels import Classes
from textfss.data.row_sample import RowSample
from textfss.native import Array

_FEWEST_TO_SUM = 1 << 20  # cells that may wait before they are added to the totals


class Presence:
    def __init__(self, width: int) -> None:
        self.classes = Classes()
        self.anywhere = np.zeros(width, np.int64)  # the labelled documents that hold each term
        self.sample = RowSample()
        self._width = width
        self._parts: list[tuple[Array, Sparse]] = []  # rows of counts, and the class of each

    @classmethod
    def of(cls, dataset: Dataset, width: int) -> "Presence":
        """Count `width` terms and the classes in one pass. A width of 0 counts only the classes."""
        if isinstance(dataset.batches, Shards):
            return dataset.batches.fold(partial(cls._count, width), cls._merge)
        return cls._count(width, dataset.batches)

    @classmethod
    def _count(cls, width: int, batches: Iterable[Batch]) -> "Presence":
        presence = cls(width)
        for batch in batches:
            offsets, codes = presence.classes.add(batch.labels)
            if width:
                presence._add_documents(batch.cells, np.diff(offsets), codes)
                presence.sample.add(batch.cells)
        presence.by_class()  # summed counts are smaller to send
        return presence

    @staticmethod
    def _merge(several: Sequence["Presence"]) -> "Presence":
        presence, *others = several
        for other in others:
            presence._add(presence.classes.absorb(other.classes), other.by_class())
            presence.anywhere += other.anywhere
            presence.sample.absorb(other.sample)
        presence.by_class()
        return presence

    def by_class(self) -> Sparse:
        """Sum the waiting counts, and return the totals as (classes, terms), by class number."""
        if not self._parts:
            empty = np.zeros(0, np.int32)
            indptr = np.zeros(len(self.classes) + 1, np.int32)
            return Sparse(indptr, empty, empty.astype(np.int64), self._width)
        if len(self._parts) > 1:
            codes = np.concatenate([codes for codes, _ in self._parts])
            stacked = Sparse.stack([counts for _, counts in self._parts])
            self._parts.clear()
            self._parts.append(_summed(stacked, np.arange(len(codes)), codes, weighed=True))
        return self._parts[0][1]  # every class has a row, since it came with a document

    def _add_documents(self, cells: Sparse, labels_per_row: Array, codes: Array) -> None:
        classes, counts = _summed(cells, np.repeat(np.arange(len(cells)), labels_per_row), codes)
        self._add(classes, counts)
        if labels_per_row.max(initial=0) > 1:
            labelled = np.flatnonzero(labels_per_row)
            counts = _summed(cells, labelled, np.zeros(len(labelled), np.int32))[1]
        np.add.at(self.anywhere, counts.indices, counts.data)

    def _add(self, codes: Array, counts: Sparse) -> None:
        if not self._width or not len(codes):
            return
        self._parts.append((codes, counts))
        summed, *waiting = (len(counts.data) for _, counts in self._parts)
        if sum(waiting) > max(summed // 2, _FEWEST_TO_SUM) or len(waiting) > 256:
            self.by_class()


def _summed(
    cells: Sparse, rows: Array, codes: Array, weighed: bool = False
) -> tuple[Array, Sparse]:
    """Return the distinct `codes`, and the sum of each one's `rows` as (codes, columns)."""
    distinct, sizes = np.unique(codes, return_counts=True)
    grouped = rows[np.argsort(codes, kind="stable")]
    return distinct, cells.summed(grouped, offsets_of(sizes), weighed)
