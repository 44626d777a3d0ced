"""Join several inputs into one dataset."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from textfss.data.align import align, other_type, widen
from textfss.data.columns import Columns, DateKind, name_key, positions
from textfss.data.dataset import Dataset, DateOrder
from textfss.io.sheets.retype import typed_roles
from textfss.runtime.errors import DataError, listed


def join(first: Dataset, others: Iterator[Dataset], count: int) -> Dataset:
    name = joint_name(first, count)
    others = (checked(other, first) for other in others)
    if first.is_text:
        rest = (batch for other in others for batch in other.batches)
        return replace(first, name=name, batches=chain(first.batches, rest))
    tables = [first, *others]
    if len({table.kind for table in tables}) > 1:
        raise DataError(f"{name}: sparse and dense tables cannot be read together")
    if all(map(_has_numbered_columns, tables)):
        names = sorted({name for table in tables for name in table.columns.names}, key=int)
        tables = [widen(table, names) for table in tables]
    tables = (
        [table.stored() for table in tables] if any(t.columns.dates for t in tables) else tables
    )
    columns = _shared_columns(tables)
    batches = [batch for table in tables for batch in align(table, columns).batches]
    classes = _merged([table.recipe.classes for table in tables])
    every = [table.recipe.roles for table in tables]
    # The first table that put the day or the month first sets the order for new data.
    orders: dict[str, DateOrder] = {
        n: o for r in reversed(every) for n, o in r.dates.items() if o != "ymd"
    }
    roles = first.recipe.roles
    roles = roles if first.recipe.steps else typed_roles(replace(roles, dates=orders), columns)
    # Values that any of the tables declares stay apart.
    loose_keys = [set(map(name_key, table_roles.loose)) for table_roles in every]
    loose = [name for name in roles.loose if all(name_key(name) in keys for keys in loose_keys)]
    is_exact = any(table_roles.label_match == "exact" for table_roles in every)
    roles = replace(roles, loose=loose, label_match="exact" if is_exact else roles.label_match)
    recipe = replace(first.recipe, roles=roles, classes=classes)
    return Dataset(name, first.kind, batches, columns, recipe)


def joint_name(first: Dataset, count: int) -> str:
    return f"{first.name} and {count - 1:,} more" if count > 1 else first.name


def checked(other: Dataset, first: Dataset) -> Dataset:
    for step, usual in zip(other.recipe.steps, first.recipe.steps, strict=False):
        if step.kind == usual.kind == "tokenize" and step != usual:
            settings = step.__getstate__()
            names = [name for name, value in settings.items() if value != getattr(usual, name)]
            if names == ["boilerplate"]:
                raise DataError(
                    f"{other.name}: it cannot join {first.name}: --strip boilerplate must see all "
                    "the texts at once; tokenize them in one job, or apply one's recipe to the rest"
                )
            raise DataError(
                f"{other.name}: it cannot join {first.name}: they were tokenised with different "
                f"settings ({', '.join(names).replace('_', ' ')}); tokenize both alike"
            )
    if other.recipe.steps != first.recipe.steps or other.is_text != first.is_text:
        raise DataError(
            f"{other.name}: it cannot join {first.name}: they were made by different steps "
            "or settings, or one is a table and the other text"
        )
    return other


def _has_numbered_columns(table: Dataset) -> bool:
    """Tell whether a table may be from svmlight, where a file is as wide as its largest index."""
    columns = table.columns
    numbered = all(name.isdecimal() and len(name) < 9 for name in columns.names)
    return table.kind == "sparse" and numbered and not columns.levels


def _shared_columns(tables: list[Dataset]) -> Columns:
    """Return the first table's columns, with the levels and dates of all the tables."""
    first = tables[0]
    own_names: dict[str, list[tuple[Dataset, str]]] = {name: [] for name in first.columns.names}
    for table in tables:
        found = positions(first.columns.names, table.columns.names)
        pairs = list(zip(table.columns.names, found, strict=True))
        if extra := [name for name, at in pairs if at is None]:
            raise DataError(f"{table.name}: {first.name} lacks its columns {listed(extra)}")
        for name, at in pairs:
            if at is not None:
                own_names[first.columns.names[at]].append((table, name))
    levels = {
        name: _merged([table.columns.levels.get(own, []) for table, own in own_names[name]])
        for name in first.columns.levels
    }
    kinds = {name: _date_kind(parts) for name, parts in own_names.items() if name not in levels}
    return Columns(first.columns.names, levels, dates={n: k for n, k in kinds.items() if k})


def _date_kind(parts: list[tuple[Dataset, str]]) -> DateKind | None:
    """Return a column's kind of date in these tables. One with only missing values has no say."""
    kinds: list[DateKind] = [t.columns.dates[name] for t, name in parts if name in t.columns.dates]
    for table, name in parts if kinds else ():
        if table.columns.type_of(name) == "numeric" and not np.isnan(table.column(name)).all():
            raise other_type(table, name, "dates", "--ignore")
    return "moment" if "moment" in kinds else next(iter(kinds), None)


def _merged(lists: list[list[str]]) -> list[str]:
    """Return the sorted union, or the first list, whose order may be declared, if it has all."""
    every = set(chain.from_iterable(lists))
    return lists[0] if len(every) == len(lists[0]) else sorted(every)
