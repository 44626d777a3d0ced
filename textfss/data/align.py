"""Fit one dataset to another's columns, by name."""

from collections.abc import Callable, Container
from dataclasses import replace

import numpy as np

from textfss.arrays.sparse import Sparse, as_dense
from textfss.data.columns import Columns, positions
from textfss.data.dataset import Batch, Dataset
from textfss.data.spelling import known_spelling
from textfss.native import Array
from textfss.runtime import notes
from textfss.runtime.errors import DataError, counted, listed


def align(dataset: Dataset, wanted: Columns, apart: Container[str] = ()) -> Dataset:
    """Give `dataset` the wanted columns, in order. Unseen nominal values become missing values.

    In the columns named in `apart` the caller tells the two from each other, as the notice says.
    """
    found = positions(dataset.columns.names, wanted.names)
    chosen = [position for position in found if position is not None]
    if len(chosen) < len(wanted):
        absent = [name for name, at in zip(wanted.names, found, strict=True) if at is None]
        raise DataError(f"{dataset.name}: it lacks the columns {listed(absent)}")
    if chosen != list(range(len(dataset.columns))):
        dataset = dataset.take(chosen)
    have = dataset.columns
    recodings, dates = {}, dict(wanted.dates)
    for position, (name, wanted_name) in enumerate(zip(have.names, wanted.names, strict=True)):
        levels, wanted_levels = have.levels.get(name), wanted.levels.get(wanted_name)
        # Plain numbers pass for dates, since a matrix holds those as seconds.
        if (kind := have.dates.get(name)) and wanted_levels is None:
            if {kind, dates.get(wanted_name)} == {"day", "moment"}:
                dates[wanted_name] = "moment"
            elif kind != dates.get(wanted_name):
                raise other_type(dataset, name, wanted.type_of(wanted_name), "--ignore")
        if levels == wanted_levels:
            continue
        if levels is None or wanted_levels is None:
            option = "--nominal" if levels is None else "--numeric"
            raise other_type(dataset, name, wanted.type_of(wanted_name), option)
        code_of = {level: code for code, level in enumerate(wanted_levels)}
        if wanted_name in dataset.recipe.roles.loose or name in dataset.recipe.roles.loose:
            levels = list(map(known_spelling(wanted_levels), levels))
        recodings[position] = np.array([code_of.get(level, np.nan) for level in levels], float)
        if unseen := [level for level in levels if level not in code_of]:
            fate = "kept apart from missing ones" if wanted_name in apart else "taken as missing"
            notes.notice(
                f"{dataset.name}: column {name!r} has {counted(len(unseen), 'unseen value')}, "
                f"{fate}: {listed(unseen, 5)}"
            )
    columns = Columns(wanted.names, wanted.levels, have.terms, dates)
    return recode(dataset, recodings, columns) if recodings else replace(dataset, columns=columns)


def other_type(dataset: Dataset, name: str, wanted: str, option: str) -> DataError:
    return DataError(
        f"{dataset.name}: column {name!r} is {dataset.columns.type_of(name)} here but "
        f"{wanted} elsewhere; pass {option} {name!r}"
    )


def widen(dataset: Dataset, names: list[str]) -> Dataset:
    """Give a sparse numeric table the columns `names`. Those that it lacks are all zeros."""
    new_column = np.array(positions(names, dataset.columns.names), np.int32)
    return dataset.map(
        lambda batch: batch.with_cells(batch.cells.remap(new_column, len(names))),
        columns=Columns(names),
    )


def recode(dataset: Dataset, recodings: dict[int, Array], columns: Columns) -> Dataset:
    """Replace each code c in the given columns by `recodings[column][c]`. NaN stays NaN."""

    def change(values: Array) -> Array:
        for position, new_value in recodings.items():
            values[:, position] = looked_up(values[:, position], new_value)
        return values

    return rewrite(dataset, change, columns)


def looked_up(codes: Array, values: Array) -> Array:
    """Return `values[codes]` in the shape of `codes`, where a missing value stays missing."""
    return np.append(values, np.nan)[np.nan_to_num(codes, nan=-1).astype(int)]


def rewrite(dataset: Dataset, change: Callable[[Array], Array], columns: Columns) -> Dataset:
    """Run `change` on dense copies (rows, columns), part by part. Sparse data stays sparse."""

    def rewritten(batch: Batch) -> Batch:
        if not isinstance(batch.cells, Sparse):
            return batch.with_cells(change(batch.cells.copy()))
        parts = batch.split(len(columns)) or [batch]
        changed = (change(as_dense(part.cells).astype(float)) for part in parts)
        return batch.with_cells(Sparse.stack([Sparse.from_dense(part) for part in changed]))

    return dataset.map(rewritten, columns=columns)
