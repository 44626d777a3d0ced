"""Give terms, nominal values and numeric ranges one numbering, so that methods treat all alike."""

from dataclasses import dataclass, replace

import numpy as np

from textfss.arrays.offsets import offsets_of
from textfss.arrays.sparse import Sparse
from textfss.learning.counts.cuts import Cuts
from textfss.learning.features import Features
from textfss.native import Array, kernel
from textfss.runtime.locks import cached_property
from textfss.runtime.parallel import map_all


@dataclass(frozen=True)
class ValueIndex:
    """The values of all features are numbered in turn. "Missing" is its feature's last value.

    The value that a 0 falls in is implicit: it is never stored, which keeps sparse data sparse. The
    others are explicit. A term's implicit value is "absent", so each stored count is an indicator.
    """

    starts: Array  # feature f has the values from `starts[f]` up to `starts[f + 1]`
    implicit: Array  # for each feature, the value of a row that has no indicator for it
    has_missing: Array  # the last value stands for rows of which nothing is known
    cuts: Cuts | None  # None for terms, whose values are absent and present
    missing_is_value: Array  # the last value is "missing", and counts as any other does
    # Values that tell nothing by themselves form one pool in each feature, and are never reported.
    pooled: Array | None = None

    @classmethod
    def of_terms(cls, count: int) -> "ValueIndex":
        starts, never = np.arange(0, 2 * count + 1, 2, dtype=np.int32), np.zeros(count, bool)
        return cls(starts, starts[:-1], never, None, never)

    @classmethod
    def of_table(
        cls, levels: Array, missing: Array, cuts: Cuts, missing_is_value: Array | None = None
    ) -> "ValueIndex":
        """Number a table's values. `missing` masks the columns that have missing values."""
        known = np.where(levels < 0, np.diff(cuts.offsets) + 1, np.maximum(levels, 1))
        starts = offsets_of(known + missing)
        is_value = np.zeros_like(missing) if missing_is_value is None else missing_is_value
        return cls(starts, starts[:-1] + cuts.range_of_zero(), missing & ~is_value, cuts, is_value)

    def pooling(self, values: Array) -> "ValueIndex":
        """Return the index with these values, which rise, pooled."""
        return replace(self, pooled=values) if len(values) else self

    def __len__(self) -> int:
        return int(self.starts[-1])

    @cached_property
    def feature_of(self) -> Array:
        """Return the feature that each value belongs to."""
        return np.repeat(np.arange(len(self.implicit), dtype=np.int32), np.diff(self.starts))

    @cached_property
    def codes(self) -> Array:
        """Return each value's position among those of its feature."""
        return np.arange(len(self), dtype=np.int32) - self.starts[self.feature_of]

    @cached_property
    def counted_as(self) -> Array:
        """Return the value that gets each one's rows: in a pool the implicit one, or the first."""
        numbers = np.arange(len(self), dtype=np.int32)
        if (pooled := self.pooled) is not None:
            features = self.feature_of[pooled]
            firsts, implicit = pooled[np.searchsorted(features, features)], self.implicit[features]
            numbers[pooled] = np.where(np.isin(implicit, pooled), implicit, firsts)
        return numbers

    @cached_property
    def missing_values(self) -> Array:
        return self.starts[1:][self.has_missing] - 1

    def by_feature(self, amounts: Array) -> Array:
        """Sum over each feature's values, from (..., values) to (..., features)."""
        if self.cuts is None:
            return amounts[..., ::2] + amounts[..., 1::2]
        return np.add.reduceat(amounts, self.starts[:-1], axis=-1)

    def with_implicit(self, explicit: Array, rows: Array) -> Array:
        """Complete counts of explicit values, (..., values), given how many `rows` there are."""
        counts = explicit.astype(float)
        counts[..., self.implicit] = rows[..., None] - self.by_feature(counts)
        return counts

    def distinct_values(self) -> Array:
        """Count each feature's values, where a pool is one."""
        return self.by_feature((self.counted_as == np.arange(len(self))).astype(int))

    def cuts_of(self, feature: int) -> list[float]:
        return self.cuts[feature] if self.cuts else []

    def reportable(self, absent: bool) -> Array:
        """Mask the values to report: none unknown, pooled or alone, and absence if asked."""
        wanted = (np.diff(self.starts) - self.has_missing > 1)[self.feature_of]
        wanted[self.missing_values] = False
        if self.pooled is not None:
            wanted[self.pooled] = False
        if self.cuts is None and not absent:
            wanted[self.implicit] = False
        return wanted

    def indicators(self, features: Features) -> Sparse:
        """Return (rows, values) indicators. A missing value that the index lacks gets none."""
        if (cuts := self.cuts) is None:
            terms = features.by_row
            return _as_indicators(terms.indptr, 2 * terms.indices + 1, len(self))
        ends_in_missing = self.has_missing | self.missing_is_value
        if_missing = np.where(ends_in_missing, self.starts[1:] - 1, self.implicit)
        layout = self.starts, self.implicit, if_missing, self.counted_as

        def encode(rows: slice) -> Sparse:
            cells = Sparse.over(cuts.ranges_of(features.values[rows], features.level_counts))
            indptr, explicit = np.zeros_like(cells.indptr), np.empty(len(cells.data) + 1, np.int32)
            count = _indicate(cells.indptr, cells.indices, cells.data, *layout, indptr, explicit)
            return _as_indicators(indptr, explicit[:count], len(self))

        return Sparse.stack(map_all(encode, features.parts()))


def _as_indicators(indptr: Array, indices: Array, width: int) -> Sparse:
    return Sparse(indptr, indices, np.ones(len(indices), bool), width)


@kernel
def _indicate(
    indptr: Array,
    columns: Array,
    codes: Array,
    starts: Array,
    implicit: Array,
    if_missing: Array,
    counted_as: Array,
    new_indptr: Array,
    explicit: Array,
) -> int:
    count = 0
    for row in range(len(indptr) - 1):
        for cell in range(indptr[row], indptr[row + 1]):
            column, code = columns[cell], codes[cell]
            value = if_missing[column] if np.isnan(code) else counted_as[starts[column] + int(code)]
            explicit[count] = value
            count += value != implicit[column]
        new_indptr[row + 1] = count
    return count
