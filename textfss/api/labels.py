"""Labels that are given beside the rows."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from textfss.dataset import Dataset
from textfss.errors import DataError, UsageError
from textfss.formats.cells import read_labels
from textfss.labels import LABELS_TYPE, Classes


def with_labels(dataset: Dataset, labels: Any) -> Dataset:
    lists = [_names_in(entry) for entry in _entries(labels)]
    column, start, batches = read_labels(pa.array(lists, LABELS_TYPE)), 0, []
    for batch in dataset.batches:
        batches.append(replace(batch, labels=column[start : start + len(batch)]))
        start += len(batch)
    if start != len(column):
        raise DataError(f"{dataset.name}: {start:,} rows, but {len(column):,} labels")
    classes = Classes()
    classes.add(column)
    return replace(
        dataset, batches=batches, recipe=replace(dataset.recipe, classes=classes.ordered())
    )


def _entries(labels: Any) -> list[Any]:
    if isinstance(labels, str | bytes) or not isinstance(labels, Iterable):
        raise UsageError("labels needs an entry for each row; to name a column, use label=")
    if len(getattr(labels, "shape", ())) == 2:
        labels = labels.toarray() if hasattr(labels, "toarray") else np.asarray(labels)
        if labels.shape[1] > 1 and labels.dtype.kind in "biuf" and np.isin(labels, (0, 1)).all():
            raise UsageError("labels is a matrix of 0 and 1; pass a list of each row's labels")
    return list(labels.tolist() if hasattr(labels, "tolist") else labels)


def _names_in(entry: Any) -> list[str]:
    if isinstance(entry, str):
        return [entry]
    if isinstance(entry, list | tuple | set | np.ndarray):
        return [name for label in entry for name in _names_in(label)]
    if entry is None or str(entry) in ("nan", "<NA>", "NaT"):
        return []
    return [str(entry).removesuffix(".0")]
