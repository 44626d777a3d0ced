"""Labels that are given beside the rows."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from textfss.dataset import Dataset
from textfss.errors import DataError, UsageError
from textfss.formats.cells import read_labels
from textfss.labels import LABELS_TYPE, Classes, take_labels
from textfss.native import Array


def with_labels(dataset: Dataset, labels: Any) -> Dataset:
    distinct, numbers = _distinct(_entries(labels))
    lists = read_labels(pa.array([_names_in(entry) for entry in distinct], LABELS_TYPE))
    column, start, batches = take_labels(lists, numbers), 0, []
    for batch in dataset.batches:
        batches.append(replace(batch, labels=column[start : start + len(batch)]))
        start += len(batch)
    if start != len(column):
        raise DataError(f"{dataset.name}: {start:,} rows, but {len(column):,} labels")
    classes = Classes()
    classes.add(lists)
    return replace(
        dataset, batches=batches, recipe=replace(dataset.recipe, classes=classes.ordered())
    )


def _entries(labels: Any) -> Any:
    if isinstance(labels, str | bytes) or not isinstance(labels, Iterable):
        raise UsageError("labels needs an entry for each row; to name a column, use label=")
    if len(getattr(labels, "shape", ())) == 2:
        labels = labels.toarray() if hasattr(labels, "toarray") else np.asarray(labels)
        if labels.shape[1] > 1 and labels.dtype.kind in "biuf" and np.isin(labels, (0, 1)).all():
            raise UsageError("labels is a matrix of 0 and 1; pass a list of each row's labels")
    return labels if hasattr(labels, "__len__") else list(labels)


def _distinct(entries: Any) -> tuple[list[Any], Array]:
    """The entries, without repeats if Arrow takes them as they are; and each row's place there."""
    kind = getattr(getattr(entries, "dtype", None), "kind", "O")
    entries = entries.tolist() if kind == "U" else entries  # Arrow would end them at a NUL
    with suppress(pa.ArrowException, TypeError, ValueError, OverflowError):
        array = entries.to_arrow() if hasattr(entries, "to_arrow") else pa.array(entries)
        array = array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array
        array = array.dictionary_decode() if pa.types.is_dictionary(array.type) else array
        is_text = array.type in (pa.string(), pa.large_string())
        if is_text or kind in "biuf" or set(map(type, entries)) == {int}:
            encoded = array.dictionary_encode("encode")
            return encoded.dictionary.to_pylist(), encoded.indices.to_numpy()
    listed = list(entries.tolist() if hasattr(entries, "tolist") else entries)
    return listed, np.arange(len(listed))


def _names_in(entry: Any) -> list[str]:
    if isinstance(entry, str):
        return [entry]
    if isinstance(entry, list | tuple | set | np.ndarray):
        return [name for label in entry for name in _names_in(label)]
    if entry is None or str(entry) in ("nan", "<NA>", "NaT"):
        return []
    return [str(entry).removesuffix(".0")]
