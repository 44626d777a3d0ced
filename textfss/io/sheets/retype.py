"""Apply `--nominal`, `--numeric` and `--ignore` to a table once read, and merge its spellings."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from textfss.arrays.strings import string_array
from textfss.data.align import looked_up, recode, rewrite
from textfss.data.columns import Columns, DateKind, name_key, positions
from textfss.data.dataset import Batch, Dataset, DateOrder, Roles
from textfss.data.spelling import commonest, label_key, look_alikes, report_merges, with_classes
from textfss.io.sheets.cells import may_hold_dates
from textfss.io.sheets.numbers import WORD, parse_numbers
from textfss.io.sheets.options import ReadOptions
from textfss.io.sheets.render import column_strings, value_strings
from textfss.io.sheets.roles import (
    date_orders,
    find_columns,
    fitted_features,
    report_unseen,
    with_nominal_label,
)
from textfss.io.sheets.sheet import ID, LABEL
from textfss.native import Array
from textfss.runtime.errors import DataError, UsageError, shown


def typed_roles(roles: Roles, columns: Columns) -> Roles:
    """Record each feature's type, and whether the label was declared nominal."""
    label = [name for name in roles.nominal if name == roles.label]
    numeric = [name for name in columns.names if name not in columns.levels]
    loose = [name for name in roles.loose if name in columns.levels]
    dates = {name: roles.dates.get(name, "ymd") for name in columns.dates}
    nominal = [*columns.levels, *label]
    return replace(roles, numeric=numeric, nominal=nominal, loose=loose, dates=dates)


def adjust(dataset: Dataset, options: ReadOptions) -> Dataset:
    """Apply the column options to a format whose ids and labels are not among its columns."""
    if options.group:
        if not (grouped := grouped_by(dataset, options.group)):
            raise UsageError(
                f"--group: {dataset.name} has no column {options.group!r}; pass the original "
                f"file, or give --id {options.group!r} to the command that reads it"
            )
        dataset = grouped
    roles, names = dataset.recipe.roles, dataset.columns.names
    label = roles.label or LABEL
    for option, given, fixed in (
        ("--label", [options.label], [label, LABEL]),
        (options.id_option, [options.id], [roles.id, ID]),
        ("--text", options.text, roles.text),
        ("--label-separator", [options.label_separator], [roles.label_separator]),
    ):
        if not {name_key(name) for name in given if name} <= {name_key(n) for n in fixed if n}:
            raise UsageError(
                f"{option} does not apply to {dataset.name}: its roles are fixed; "
                "pass data that has that column, such as the original file"
            )
    if options.fitted and fitted_features(options.fitted) and not dataset.recipe.steps:
        report_unseen(dataset.name, names, options.fitted)
        dataset = with_fitted_dates(dataset, options.fitted)
    nominal = [name for name in options.nominal if name_key(name) != name_key(label)]
    if len(nominal) < len(options.nominal):
        roles = with_nominal_label(roles, label)
        dataset = replace(dataset, recipe=replace(dataset.recipe, roles=roles))
    if not (options.ignore or nominal or options.numeric):
        return dataset
    if dataset.recipe.steps or not dataset.has_columns:
        raise UsageError(
            f"{dataset.name} has been through fitted steps; "
            "give --ignore, --nominal and --numeric to the command that reads the raw data"
        )
    ignored = set(find_columns(dataset.name, names, options.ignore, "--ignore"))
    nominal = find_columns(dataset.name, names, nominal, "--nominal")
    numeric = find_columns(dataset.name, names, options.numeric, "--numeric")
    kept = [position for position, name in enumerate(names) if name not in ignored]
    return retype(dataset.take(kept) if ignored else dataset, nominal, numeric)


def grouped_by(dataset: Dataset, name: str) -> Dataset | None:
    """Take the groups from the ids, or from a table's column, which is then no feature."""
    if name_key(name) in map(name_key, (dataset.recipe.roles.id or ID, ID)):
        return dataset.map(lambda batch: replace(batch, groups=batch.ids))
    columns = dataset.columns
    if dataset.is_text or (at := positions(columns.names, [name])[0]) is None:
        return None

    def grouped(batch: Batch) -> Batch:
        return replace(batch, groups=column_strings(dataset, batch, columns.names[at]))

    return dataset.map(grouped).take([other for other in range(len(columns)) if other != at])


def with_fitted_dates(dataset: Dataset, fitted: Roles) -> Dataset:
    """Give a table that was read by itself dates in just the columns where the fit had them."""
    columns = dataset.columns
    if dataset.recipe.steps or not (columns.dates or fitted.dates):
        return dataset
    were_nominal = [
        columns.names[at] for at in positions(columns.names, fitted.nominal) if at is not None
    ]
    orders = date_orders(columns.names, fitted)
    return retype(dataset, [n for n in were_nominal if n in columns.dates], list(orders), orders)


def retype(
    dataset: Dataset,
    nominal: list[str],
    numeric: list[str],
    fitted_orders: dict[str, DateOrder] | None = None,
) -> Dataset:
    columns = dataset.columns
    position = {name: at for at, name in enumerate(columns.names)}
    levels, dates, orders = (
        dict(columns.levels),
        dict(columns.dates),
        dict(dataset.recipe.roles.dates),
    )
    distinct: dict[int, Array] = {}
    figures: dict[int, Array] = {}
    for name in nominal:
        if name in position and name not in levels:
            dataset = dataset.stored()
            values = np.unique(dataset.column(name))
            distinct[position[name]] = values[~np.isnan(values)]
            levels[name] = value_strings(
                distinct[position[name]], dates.pop(name, None)
            ).to_pylist()
    for name in numeric:
        if name in position and name in levels:
            words, fitted = string_array(levels.pop(name)), (fitted_orders or {}).get(name)
            if found := as_dates(words, f"{dataset.name}, column {name!r}", fitted):
                figures[position[name]], dates[name], orders[name] = found
                continue
            parsed = parse_numbers(words)
            if (kinds := parsed.kinds[:, 0]).max(initial=0) == WORD:
                word, noun = shown(words[kinds.argmax()].as_py()), "date" if fitted else "number"
                raise DataError(f"{dataset.name}: {word} in column {name!r} is not a {noun}")
            figures[position[name]] = parsed.values[:, 0]

    def change(values: Array) -> Array:
        for at, known in distinct.items():
            column = values[:, at]
            values[:, at] = np.where(np.isnan(column), np.nan, np.searchsorted(known, column))
        for at, figure in figures.items():
            values[:, at] = looked_up(values[:, at], figure)
        return values

    levels = {name: levels[name] for name in position if name in levels}
    columns = Columns(columns.names, levels, dates=dates)
    if distinct or figures:
        dataset = rewrite(dataset, change, columns)
    roles = typed_roles(replace(dataset.recipe.roles, dates=orders), columns)
    return replace(dataset, recipe=replace(dataset.recipe, roles=roles))


def as_dates(
    words: pa.Array, source: str, fitted: DateOrder | None = None
) -> tuple[Array, DateKind, DateOrder] | None:
    if not may_hold_dates(words):
        return None
    from textfss.io.sheets.dates import read_dates, shared_order

    found = read_dates(words, source, fitted)
    return found and (*found, shared_order([words]) or "ymd")


def merge_table(table: Dataset) -> Dataset:
    """Give one spelling to each class, and to each value of a column that declares no values."""
    recipe, names, levels = table.recipe, table.columns.names, dict(table.columns.levels)
    if look_alikes(recipe.classes, label_key(recipe.roles)):
        table = with_classes(table)
    recodings = {}
    for name in recipe.roles.loose:
        if not look_alikes(values := levels.get(name, [])):
            continue
        table, position = table.stored(), names.index(name)
        codes = table.column(name)
        counts = np.bincount(codes[~np.isnan(codes)].astype(int), minlength=len(values))
        new_names = commonest(dict(zip(values, counts.tolist(), strict=True)))
        report_merges(table.name, new_names, name)
        levels[name] = [value for value in values if value not in new_names]
        code_of = {value: code for code, value in enumerate(levels[name])}
        recodings[position] = np.array([code_of[new_names.get(v, v)] for v in values], float)
    return recode(table, recodings, replace(table.columns, levels=levels)) if recodings else table
