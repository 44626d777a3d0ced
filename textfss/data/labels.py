"""Labels are text. Each row has a list of them: none, one, or several for multi-label data."""

import unicodedata
from collections.abc import Callable, Iterable

import numpy as np
import pyarrow as pa

from textfss.arrays.interning import StringTable
from textfss.arrays.offsets import grown, offsets_of
from textfss.arrays.strings import string_array, take_strings
from textfss.native import Array

LABELS_TYPE = pa.list_(pa.string())
# This is the one label of a row known to have none of the classes. Unlike a row without a label,
# such a row counts against each of them. No real label is empty.
NO_CLASS = ""


def tidy(text: str) -> str:
    """Trim and compose (NFC) a label, a nominal value or a column name, so it has one spelling."""
    return unicodedata.normalize("NFC", text.strip())


def label_lists(offsets: Array, names: pa.Array) -> pa.Array:
    return pa.ListArray.from_arrays(pa.array(offsets, pa.int32()), names)


def no_labels(rows: int) -> pa.Array:
    return label_lists(np.zeros(rows + 1, np.int32), string_array([]))


def labels_per_row(labels: pa.Array) -> Array:
    return np.diff(labels.offsets.to_numpy())


def take_labels(labels: pa.Array, rows: Array) -> pa.Array:
    """Do what Arrow's `take` does, several times faster where each row has one label."""
    if len(rows) < 1000 or (labels_per_row(labels) != 1).any():
        return labels.take(rows)
    offsets = np.arange(len(rows) + 1, dtype=np.int32)
    return label_lists(offsets, take_strings(labels.flatten(), rows))


def first_labels(labels: pa.Array) -> pa.Array:
    """Return each row's first label, or null for a row without one."""
    lengths = labels_per_row(labels)
    return labels.flatten().take(pa.array(offsets_of(lengths)[:-1], mask=lengths == 0))


def rename_labels(labels: pa.Array, new_name: Callable[[str], str | None]) -> pa.Array:
    """Rename each label. Drop one whose new name is None, or that its row then has twice."""
    encoded = labels.flatten().fill_null("").dictionary_encode()
    names = string_array([new_name(name) for name in encoded.dictionary.to_pylist()])
    renamed = names.take(encoded.indices)
    codes = names.dictionary_encode("encode").indices.to_numpy()[encoded.indices.to_numpy()]
    rows = np.repeat(np.arange(len(labels)), labels.value_lengths().fill_null(0).to_numpy())
    first = np.sort(np.unique(rows * len(names) + codes, return_index=True)[1])
    kept = first[renamed.is_valid().to_numpy(zero_copy_only=False)[first]]
    offsets = offsets_of(np.bincount(rows[kept], minlength=len(labels)))
    return label_lists(offsets, renamed.take(kept))


class Classes:
    """This numbers and counts the classes in a stream of batches."""

    def __init__(self, known: Iterable[str] = ()) -> None:
        self._table = StringTable.of(string_array(list(known)))
        self._known = len(self._table)
        self._sizes = np.zeros(len(self._table), np.int64)
        self.rows = 0
        self.unlabelled = 0
        self._has_several = False

    @classmethod
    def of(cls, labels: Iterable[pa.Array], known: Iterable[str] = ()) -> "Classes":
        classes = cls(known)
        for part in labels:
            classes.add(part)
        return classes

    def __len__(self) -> int:
        return len(self._table)

    @property
    def multilabel(self) -> bool:
        """Tell whether some row has several classes, or is known to have none."""
        return self._has_several or bool(self._table.find(string_array([NO_CLASS]))[0] >= 0)

    @property
    def names(self) -> list[str]:
        """Return the names in the order of their class numbers, `NO_CLASS` included."""
        return self._table.view().to_pylist()

    @property
    def sizes(self) -> Array:
        return self._sizes[: len(self)]

    def ordered(self) -> list[str]:
        """List the known classes and then the rest by name, so that row order cannot matter."""
        names = self.names
        return names[: self._known] + sorted(set(names[self._known :]) - {NO_CLASS})

    def absorb(self, other: "Classes") -> Array:
        """Add the counts of `other`, and return our number for each of its classes."""
        codes = self._table.add(other._table.view())
        self._sizes = grown(self._sizes, len(self))
        self._sizes[codes] += other.sizes
        self.rows += other.rows
        self.unlabelled += other.unlabelled
        self._has_several |= other._has_several
        return codes

    def add(self, labels: pa.Array) -> tuple[Array, Array]:
        """Count a batch's labels. Return the rows' offsets (rows + 1,) and the class numbers."""
        lengths = labels_per_row(labels)
        codes = self._table.add(labels.flatten(), repeating=True)
        self._sizes = grown(self._sizes, len(self))
        self._sizes[: len(self)] += np.bincount(codes, minlength=len(self))
        self.rows += len(lengths)
        self.unlabelled += int(np.count_nonzero(lengths == 0))
        self._has_several |= bool((lengths > 1).any())
        return offsets_of(lengths), codes
