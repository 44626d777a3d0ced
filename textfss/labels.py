"""Labels are text. Each row has a list of them: none, one, or several for multi-label data."""

import unicodedata
from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from textfss.native import Array
from textfss.string_table import StringTable
from textfss.strings import grown, offsets_of, string_array, take_strings

LABELS_TYPE = pa.list_(pa.string())


def tidy(text: str) -> str:
    """The one spelling of a label, a nominal value or a column name."""
    return unicodedata.normalize("NFC", text.strip())


def label_lists(offsets: Array, names: pa.Array) -> pa.Array:
    return pa.ListArray.from_arrays(pa.array(offsets, pa.int32()), names)


def no_labels(rows: int) -> pa.Array:
    return label_lists(np.zeros(rows + 1, np.int32), string_array([]))


def labels_per_row(labels: pa.Array) -> Array:
    return np.diff(labels.offsets.to_numpy())


def take_labels(labels: pa.Array, rows: Array) -> pa.Array:
    """Like Arrow's `take`, and several times faster where each row has one label."""
    if len(rows) < 1000 or (labels_per_row(labels) != 1).any():
        return labels.take(rows)
    offsets = np.arange(len(rows) + 1, dtype=np.int32)
    return label_lists(offsets, take_strings(labels.flatten(), rows))


def first_labels(labels: pa.Array) -> pa.Array:
    """One string for each row, and null for a row without a label."""
    lengths = labels_per_row(labels)
    return labels.flatten().take(pa.array(offsets_of(lengths)[:-1], mask=lengths == 0))


class Classes:
    """Numbers and counts the classes of a stream of batches."""

    def __init__(self, known: Iterable[str] = ()) -> None:
        self._table = StringTable.of(string_array(list(known)))
        self._known = len(self._table)
        self._sizes = np.zeros(len(self._table), np.int64)
        self.rows = 0
        self.unlabelled = 0
        self.multilabel = False

    def __len__(self) -> int:
        return len(self._table)

    @property
    def names(self) -> list[str]:
        """By class number."""
        return self._table.view().to_pylist()

    @property
    def sizes(self) -> Array:
        return self._sizes[: len(self)]

    def ordered(self) -> list[str]:
        """The known classes and then the rest by name: an order that rows do not change."""
        names = self.names
        return names[: self._known] + sorted(names[self._known :])

    def absorb(self, other: "Classes") -> Array:
        """Count its rows too. Returns our number for each of its classes."""
        codes = self._table.add(other._table.view())
        self._sizes = grown(self._sizes, len(self))
        self._sizes[codes] += other.sizes
        self.rows += other.rows
        self.unlabelled += other.unlabelled
        self.multilabel |= other.multilabel
        return codes

    def add(self, labels: pa.Array) -> tuple[Array, Array]:
        """Row i's class numbers are `codes[offsets[i]:offsets[i + 1]]`."""
        lengths = labels_per_row(labels)
        codes = self._table.add(labels.flatten(), repeating=True)
        self._sizes = grown(self._sizes, len(self))
        self._sizes[: len(self)] += np.bincount(codes, minlength=len(self))
        self.rows += len(lengths)
        self.unlabelled += int(np.count_nonzero(lengths == 0))
        self.multilabel |= bool((lengths > 1).any())
        return offsets_of(lengths), codes
