"""Attach the groups that a method is given, though the rows were read before it was called."""

from dataclasses import replace
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from textfss.api.containers import label_column
from textfss.data.columns import name_key
from textfss.data.dataset import Dataset
from textfss.io.sheets.retype import grouped_by
from textfss.options.values import GivenGroups
from textfss.runtime import notes
from textfss.runtime.errors import DataError, UsageError


def with_groups(dataset: Dataset, group: str | None) -> Dataset:
    if group is None:
        return dataset
    if isinstance(group, GivenGroups):
        return _attached(dataset, label_column(group.entries), getattr(group.entries, "index", ()))
    first = next(iter(dataset.batches), None)
    is_read = name_key(dataset.recipe.roles.group or "") == name_key(group)
    if first is None or (is_read and first.groups is not None):
        return dataset
    if grouped := grouped_by(dataset, group):
        return grouped
    if not dataset.reread:
        raise UsageError(
            f"{dataset.name} has no column {group!r}; give group= an entry for each row"
        )
    with notes.muted():
        keys = [(batch.ids, batch.groups) for batch in dataset.reread(group).batches]
    known, groups = (pa.concat_arrays(column) for column in zip(*keys, strict=True))
    if not (ids := pa.concat_arrays([batch.ids for batch in dataset.batches])).equals(known):
        rows = pc.index_in(ids, known)
        if rows.null_count or len(known.unique()) < len(known):
            raise DataError(
                f"{dataset.name}: its ids do not say which rows of its source these are; "
                "give group= an entry for each row"
            )
        groups = groups.take(rows)
    return _attached(dataset, groups)


def _attached(dataset: Dataset, groups: pa.Array, index: Any = ()) -> Dataset:
    batches, start = list(dataset.batches), 0
    if (rows := sum(map(len, batches))) != len(groups) or not pa.types.is_string(groups.type):
        raise DataError(f"{dataset.name}: group= needs one entry for each of the {rows:,} rows")
    if hasattr(index, "is_monotonic_increasing"):  # It is that of a pandas series.
        ids, names = (
            [key for batch in batches for key in batch.ids.to_pylist()],
            list(map(str, index)),
        )
        if ids != names and sorted(ids) == sorted(names):
            raise UsageError(
                "the groups have the rows' index in another order; pass groups.loc[rows.index], "
                "or groups.to_numpy() to match them by position"
            )
    for at, batch in enumerate(batches):
        own = groups[start : start + len(batch)]
        batches[at], start = replace(batch, groups=own), start + len(batch)
    return replace(dataset, batches=batches)
