"""Count rows by their label and by the class that was predicted for them."""

from collections import Counter

import numpy as np
import pyarrow as pa

from textfss.data.report import Report, from_rows

Confusion = Counter[tuple[str, str]]


def pair_counts(labels: pa.Array, predicted: pa.Array) -> Confusion:
    """Count the pairs in two columns of strings."""
    one, other = (column.cast(pa.string()).dictionary_encode() for column in (labels, predicted))
    names, guesses = one.dictionary.to_pylist(), other.dictionary.to_pylist()
    keys = one.indices.to_numpy().astype(np.int64) * len(guesses) + other.indices.to_numpy()
    pairs = zip(*(part.tolist() for part in np.unique(keys, return_counts=True)), strict=True)
    return Counter({(names[k // len(guesses)], guesses[k % len(guesses)]): n for k, n in pairs})


def accuracies(confusion: Confusion) -> tuple[float, float]:
    """Return the share of the rows that are right, and the share of the commonest label."""
    sizes = Counter[str]()
    for (label, _), rows in confusion.items():
        sizes[label] += rows
    right = sum(rows for (label, predicted), rows in confusion.items() if label == predicted)
    return right / sizes.total(), max(sizes.values()) / sizes.total()


def confusion_report(confusion: Confusion) -> Report:
    """List the errors, the commonest first, and then the rows that are right."""
    rows = [(*pair, count) for pair, count in confusion.items()]
    rows.sort(key=lambda row: (row[0] == row[1], -row[2], row))
    return from_rows(("label", "predicted", "rows"), rows)
