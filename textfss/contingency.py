"""Counts of feature values by class, and the measures that are functions of them."""

from dataclasses import dataclass

import numpy as np

from textfss.coding import Coding
from textfss.locks import cached_property
from textfss.native import Array, kernel
from textfss.parallel import map_all
from textfss.runs import GAP, Block, Runs
from textfss.sparse import Sparse


@dataclass(frozen=True)
class Tables:
    """Every feature's contingency table, side by side: `counts[class, value]` counts rows."""

    coding: Coding
    counts: Array
    last_is_gap: bool = False  # the "classes" are another feature's values, and it has gaps

    @classmethod
    def from_marked(cls, coding: Coding, marked: Array, sizes: Array) -> "Tables":
        """From counts of marks alone. The rest of a class's rows have the unmarked value."""
        counts = marked.astype(float)
        counts[:, coding.unmarked] = sizes[:, None] - _by_feature(counts, coding)
        return cls(coding, counts)

    @classmethod
    def of_runs(cls, runs: Runs, level_counts: Array, coding: Coding) -> "Tables":
        assert coding.cuts
        marked = np.zeros((len(runs.sizes), len(coding)), np.int64)
        layout = level_counts, coding.starts, coding.cuts.offsets, coding.cuts.points

        def count(block: Block) -> None:
            _add_runs(block.columns.start, *block.arrays, runs.class_of, *layout, marked)

        map_all(count, runs.blocks)
        marked[:, coding.unmarked] = 0
        return cls.from_marked(coding, marked, runs.sizes)

    @classmethod
    def count(cls, coding: Coding, marks: Sparse, y: Array, classes: int) -> "Tables":
        marked = np.zeros((classes, len(coding)), np.int64)
        add_marks(marked, marks, np.arange(len(y) + 1, dtype=np.int32), y)
        return cls.from_marked(coding, marked, np.bincount(y, minlength=classes))

    def against_rest(self, number: int) -> "Tables":
        """The class is number 1, and the rest 0."""
        own = self.counts[number]
        return Tables(self.coding, np.stack([self._all_classes - own, own]))

    @cached_property
    def _all_classes(self) -> Array:
        return self.counts.sum(axis=0)

    @cached_property
    def sizes(self) -> Array:
        """The rows in each class."""
        return self.counts[:, : self.coding.starts[1]].sum(axis=1)

    @cached_property
    def shared(self) -> Array:
        """The counts with each gap shared among its feature's values, as frequent as they are."""
        coding, counts = self.coding, self.counts
        if not len(coding.gaps) and not self.last_is_gap:
            return counts
        counts, missing = counts.copy(), np.zeros((len(counts), len(coding.unmarked)))
        missing[:, coding.has_gap], counts[:, coding.gaps] = counts[:, coding.gaps], 0
        missing = missing[:, coding.feature_of]
        shared = counts + missing * self._shares(counts.sum(axis=0))
        if not self.last_is_gap:
            return shared
        # Rows that lack both go where the rows that have both are.
        classes = _ratio(self.sizes[:-1], self.sizes[:-1].sum())
        return shared[:-1] + np.outer(classes, counts[-1]) + missing[-1] * self._shares(counts[:-1])

    def information(self) -> Array:
        """H(class) - H(class | feature), in bits."""
        # Summed as n log(n / expected), so that a feature without information scores exactly 0.
        rows, terms = self._rows, np.zeros(len(self.coding))
        for counts, size in zip(self.shared, self._class_totals, strict=True):
            terms += counts * np.log2(_ratio(counts * rows, self._totals * size, where=counts))
        return self._summed(_ratio(terms, rows))

    def gain_ratio(self) -> Array:
        return _ratio(self.information(), self._value_entropy)

    def symmetric_uncertainty(self) -> Array:
        class_entropy = _surprise(_ratio(self._class_totals, self._rows)).sum(axis=0)
        class_entropy = np.broadcast_to(class_entropy, len(self.coding))[self.coding.starts[:-1]]
        return _ratio(2 * self.information(), self._value_entropy + class_entropy)

    def chi_squared(self) -> Array:
        rows, terms = self._rows, np.zeros(len(self.coding))
        for counts, size in zip(self.shared, self._class_totals, strict=True):
            expected = self._totals * size
            terms += _ratio((counts * rows - expected) ** 2, expected * rows)
        return self._summed(terms)

    @cached_property
    def _class_totals(self) -> Array:
        """For each class and value, the margin of that value's table. Mostly they are all alike."""
        if not self.last_is_gap:
            return self.sizes[:, None]
        return _by_feature(self.shared, self.coding)[:, self.coding.feature_of]

    @cached_property
    def _rows(self) -> Array:
        return self._class_totals.sum(axis=0)

    @cached_property
    def _totals(self) -> Array:
        return self.shared.sum(axis=0)

    @cached_property
    def _value_entropy(self) -> Array:
        return _by_feature(_surprise(_ratio(self._totals, self._rows)), self.coding)

    def _shares(self, counts: Array) -> Array:
        """Each count's share of all those of its feature."""
        totals = _by_feature(np.atleast_2d(counts).sum(axis=0), self.coding)
        return _ratio(counts, totals[self.coding.feature_of])

    def _summed(self, terms: Array) -> Array:
        """Shared gaps are fractions, whose rounding leaves a trace where a score is truly 0."""
        scores = _by_feature(terms, self.coding)
        return np.where(scores > 1e-15, scores, 0)


def add_marks(counts: Array, marks: Sparse, label_offsets: Array, labels: Array) -> None:
    """Count row i's marks for each class in `labels[label_offsets[i]:label_offsets[i + 1]]`."""
    cells = marks.indptr.view(np.uint32), marks.indices.view(np.uint32)
    _add_marks(*cells, label_offsets, labels, counts)


def _by_feature(values: Array, coding: Coding) -> Array:
    if coding.cuts is None:
        return values[..., ::2] + values[..., 1::2]
    return np.add.reduceat(values, coding.starts[:-1], axis=-1)


def _ratio(top: Array, bottom: Array, where: Array | None = None) -> Array:
    """0 where `bottom` is 0. Or, for a logarithm, 1 where `where` is 0."""
    result = np.zeros(top.shape) if where is None else np.ones(top.shape)
    return np.divide(top, bottom, out=result, where=(bottom if where is None else where) > 0)


def _surprise(shares: Array) -> Array:
    return -shares * np.log2(np.where(shares > 0, shares, 1))


@kernel
def _add_marks(
    indptr: Array, indices: Array, label_offsets: Array, labels: Array, counts: Array
) -> None:
    for row in range(len(indptr) - 1):
        for at in range(label_offsets[row], label_offsets[row + 1]):
            own = counts[labels[at]]
            for cell in range(indptr[row], indptr[row + 1]):
                own[indices[cell]] += 1


@kernel
def _add_runs(
    first: int,
    indptr: Array,
    values: Array,
    labels: Array,
    weights: Array,
    class_of: Array,
    level_counts: Array,
    starts: Array,
    offsets: Array,
    points: Array,
    counts: Array,
) -> None:
    for column in range(first, first + len(indptr) - 1):
        cuts, code = points[offsets[column] : offsets[column + 1]], 0
        for run in range(indptr[column - first], indptr[column - first + 1]):
            if values[run] == GAP:
                code = starts[column + 1] - starts[column] - 1
            elif level_counts[column] >= 0:
                code = int(values[run])
            while code < len(cuts) and values[run] > cuts[code]:
                code += 1
            counts[class_of[labels[run]], starts[column] + code] += weights[run]
