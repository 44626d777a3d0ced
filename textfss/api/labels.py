"""Attach labels that the caller passes apart from the rows, such as scikit-learn's `y`."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from textfss.api.containers import as_column, as_table, is_frame, label_column
from textfss.data.dataset import Dataset
from textfss.data.labels import Classes, label_lists, take_labels
from textfss.data.spelling import with_classes
from textfss.io.sheets.cells import read_labels
from textfss.io.sheets.options import ReadOptions
from textfss.io.sheets.roles import with_nominal_label
from textfss.io.sheets.sheet import LABEL
from textfss.runtime.errors import DataError, UsageError


def with_labels(dataset: Dataset, labels: Any, options: ReadOptions) -> Dataset:
    given = as_column(_entries(labels))
    cells, rows = label_column(given), None
    if not pa.types.is_list(cells.type):  # each is one label, even if it looks like a list
        encoded = cells.dictionary_encode("encode")
        cells = label_lists(np.arange(len(encoded.dictionary) + 1), encoded.dictionary)
        rows = encoded.indices.to_numpy()
    column = read_labels(cells, separator=options.label_separator)
    column, start, batches = column if rows is None else take_labels(column, rows), 0, []
    for batch in dataset.batches:
        batches.append(replace(batch, labels=column[start : start + len(batch)]))
        start += len(batch)
    if start != len(column):
        raise DataError(f"{dataset.name}: {start:,} rows, but {len(column):,} labels")
    roles = replace(dataset.recipe.roles, label_match="text")
    if pa.types.is_dictionary(given.type) or LABEL in options.nominal:
        roles = with_nominal_label(roles, LABEL)
    dataset = replace(dataset, batches=batches, recipe=replace(dataset.recipe, roles=roles))
    # New rows take their spellings from the recipe.
    return dataset if options.fitted else with_classes(dataset, Classes.of([column]))


def _entries(labels: Any) -> Any:
    if isinstance(labels, str | bytes) or not np.iterable(labels):
        raise UsageError("labels needs an entry for each row; to name a column, use label=")
    shape: Any = getattr(labels, "shape", ())
    if len(shape) != 2:
        return labels
    if shape[1] == 1 and not hasattr(labels, "toarray"):
        return as_table(labels).column(0) if is_frame(labels) else np.asanyarray(labels).ravel()
    labels = labels.toarray() if hasattr(labels, "toarray") else np.asanyarray(labels)
    if shape[1] > 1 and labels.dtype.kind in "biuf" and np.isin(labels, (0, 1)).all():
        raise UsageError(
            "labels is a matrix of 0 and 1; pass a list of each row's labels, "
            "or name a frame's columns with label=[...]"
        )
    return labels
