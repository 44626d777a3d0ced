"""Samples a stream of labelled rows in bounded memory, whatever their order and however alike.

Rows fall into buckets by a hash of what they hold. One pass counts each bucket's rows, which sets
its quota, and another keeps that many. Keeping the least hashes would take all copies or none.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from textfss.arrays.sparse import Sparse
from textfss.data.dataset import Batch
from textfss.data.labels import Classes
from textfss.data.order import content_hashes, row_order, shuffled
from textfss.learning.features import Features
from textfss.learning.folds import even_limit
from textfss.learning.labelled import Labelled, has_class
from textfss.native import Array
from textfss.runtime.parallel import ordered_map, slices

MAX_BUCKETS = 1 << 18
LEAST_ROWS = 5  # of each class, where classes are too many for the size


@dataclass(frozen=True)
class Sample:
    features: Features
    membership: Sparse  # (rows, classes) indicators

    def has_class(self, number: int) -> Array:
        return has_class(self.membership, number)


def sample_of(data: Labelled, numbers: list[int], size: int) -> Sample:
    """Draw about `size` rows, as equally as can be from each of these classes and from the rest."""
    rarest_first = sorted(numbers, key=lambda number: (data.sizes[number], number))
    groups = np.full(len(data.classes) + 1, len(numbers))
    groups[rarest_first] = np.arange(len(numbers))
    per_group = max(min(MAX_BUCKETS, 4 * data.rows) // (len(numbers) + 1), 1)
    buckets = _Buckets(data.classes, groups, per_group, data.method.seed)
    counts = buckets.count(data.dataset.batches)
    quotas = _quotas(counts.reshape(-1, per_group)[:-1], size)
    rows = buckets.keep(np.append(quotas, np.zeros(per_group, int)), data.dataset.batches)
    rows = rows.take(row_order([rows], data.method.seed))
    offsets, codes = Classes(data.classes).add(rows.labels)
    membership = Sparse(offsets, codes, np.ones(len(codes), bool), len(groups))
    return Sample(Features(data.columns, data.dataset.values(rows)), membership)


@dataclass(frozen=True)
class _Buckets:
    """A row is in the first group that any of its classes has. The last is for those with none."""

    classes: list[str]
    groups: Array  # for each class, and then for `NO_CLASS`
    per_group: int
    seed: int

    def count(self, batches: Iterable[Batch]) -> Array:
        counts = np.zeros((self.groups[-1] + 2) * self.per_group, np.int64)
        for buckets, _ in ordered_map(self._of, _parts(batches)):
            np.add.at(counts, buckets, 1)
        return counts

    def keep(self, quotas: Array, batches: Iterable[Batch]) -> Batch:
        """Return each bucket's quota of rows with the least keys."""

        def least(batch: Batch) -> Batch:
            buckets, keys = self._of(batch)
            rows = np.flatnonzero(quotas[buckets])
            rows = rows[np.lexsort((keys[rows], buckets[rows]))]
            ranks = np.arange(len(rows)) - np.searchsorted(buckets[rows], buckets[rows])
            return batch.take(rows[ranks < quotas[buckets[rows]]])

        kept, room = list[Batch](), 2 * quotas.sum()
        for part in ordered_map(least, _parts(batches)):
            kept.append(part)
            if sum(map(len, kept)) > room:
                kept = [least(Batch.stack(kept))]
        return least(Batch.stack(kept))

    def _of(self, batch: Batch) -> tuple[Array, Array]:
        """Return each row's bucket, and its key within that."""
        offsets, codes = Classes(self.classes).add(batch.labels)
        rows = np.repeat(np.arange(len(batch)), np.diff(offsets))
        hashes, groups = content_hashes(batch.cells), np.full(len(batch), self.groups[-1] + 1)
        np.add.at(hashes, rows, shuffled(codes.astype(np.uint64), 1))
        np.minimum.at(groups, rows, self.groups[codes])
        keys = shuffled(hashes, self.seed)
        return groups * self.per_group + (keys % np.uint64(self.per_group)).astype(int), keys


def _quotas(counts: Array, size: int) -> Array:
    """Share `size` among (groups, buckets) counts: evenly by group, and then in proportion."""
    sizes = counts.sum(axis=1, keepdims=True)
    wanted = np.minimum(sizes, max(even_limit(sizes, size), LEAST_ROWS))
    return np.diff(counts.cumsum(axis=1) * wanted // np.maximum(sizes, 1), axis=1, prepend=0)


def _parts(batches: Iterable[Batch]) -> Iterable[Batch]:
    return (batch[rows] for batch in batches for rows in slices(len(batch), 1 << 15))
