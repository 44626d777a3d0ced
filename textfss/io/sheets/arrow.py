"""Present Arrow tables as sheets, for JSON, Parquet and data frames."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textfss.arrays.offsets import offsets_of
from textfss.arrays.strings import string_array
from textfss.data.columns import DateKind, positions
from textfss.data.dataset import Roles
from textfss.data.labels import LABELS_TYPE, label_lists
from textfss.io.sheets.numbers import MISSING, WHOLE, WORD, Numbers, parse_numbers
from textfss.io.sheets.options import ReadOptions
from textfss.io.sheets.sheet import Sheet, name_columns, single_strings
from textfss.runtime.errors import DataError

NO_CLASS_KEY = b"textfss.no_class"  # in an export's metadata: an empty list is not a missing label
PANDAS_INDEX = "__index_level_0__"
_PER_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}


def is_number_type(kind: pa.DataType) -> bool:
    return pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind)


def is_time_type(kind: pa.DataType) -> bool:
    return pa.types.is_temporal(kind) and not pa.types.is_interval(kind)


def _seconds(column: pa.Array) -> pa.Array:
    """Count the seconds of dates, times or durations, to the microsecond."""
    column = column.cast(pa.timestamp("ms")) if pa.types.is_date(column.type) else column
    counts = column.view(pa.int32() if column.type.bit_width == 32 else pa.int64())
    whole, per_second = counts.fill_null(0).to_numpy(), _PER_SECOND[column.type.unit]
    if column.type.unit == "ns" and not pa.types.is_duration(column.type):
        whole, per_second = whole // 1000, 10**6
    return pa.array(whole / per_second, mask=column.is_null().to_numpy(zero_copy_only=False))


def _duration_strings(kind: pa.DataType, counts: pa.Array) -> pa.Array:
    return _seconds(counts.cast(pa.int64()).view(kind)).cast(pa.string())


def is_list_type(kind: pa.DataType) -> bool:
    return isinstance(kind, pa.ListType | pa.LargeListType | pa.FixedSizeListType)


def one_array(column: Any) -> pa.Array:
    if isinstance(column, pa.Array):
        return column
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def with_items(lists: pa.Array, items: pa.Array) -> pa.Array:
    """Group `items` into lists that are as long as those in `lists`."""
    return label_lists(offsets_of(pc.list_value_length(lists).fill_null(0).to_numpy()), items)


def flattened(table: pa.Table) -> pa.Table:
    """Make a column `outer.inner` for each field of a struct, or of a list of structs."""
    if not any(map(_has_fields, table.schema.types)):
        return table
    pairs = zip(table.column_names, table.columns, strict=True)
    leaves = [leaf for name, column in pairs for leaf in _leaves(name, column)]
    return pa.table([column for _, column in leaves], [name for name, _ in leaves])


def _has_fields(kind: pa.DataType) -> bool:
    return pa.types.is_struct(kind.value_type if is_list_type(kind) else kind)


def _leaves(name: str, column: Any) -> Iterator[tuple[str, Any]]:
    if not _has_fields(column.type):
        yield name, column
    elif pa.types.is_struct(column.type):
        for field, inner in zip(column.type, column.flatten(), strict=True):
            yield from _leaves(f"{name}.{field.name}", inner)
    else:
        lists = one_array(column)
        fields = {leaf: with_items(lists, items) for leaf, items in _leaves(name, lists.flatten())}
        if f"{name}.name" in fields:  # a list of named objects stands for their names
            yield name, fields[f"{name}.name"]
        yield from fields.items()


class ArrowChunk:
    """This chunk has typed columns. A column that it lacks reads as all missing values."""

    def __init__(self, table: pa.Table, source: str, first_row: int) -> None:
        self.names: list[str] = table.column_names
        self._table = table
        self._source = source
        self._first_row = first_row
        self._position = {name: position for position, name in enumerate(self.names)}

    def __len__(self) -> int:
        return self._table.num_rows

    def place(self, row: int) -> str:
        return f"{self._source}, row {self._first_row + row}"

    def strings(self, name: str) -> pa.Array:
        column = self._column(name)
        if pa.types.is_floating(column.type):
            column = pc.if_else(pc.is_nan(column), None, column)
        nested = pa.types.is_nested(column.type)
        try:
            return column.cast(LABELS_TYPE if nested else pa.string())
        except (pa.ArrowInvalid, pa.ArrowNotImplementedError, pa.ArrowTypeError):
            raise DataError(
                f"{self._source}: column {name!r} holds neither UTF-8 text nor numbers; "
                f"pass --ignore {name!r}"
            ) from None

    def numbers(self, names: list[str]) -> Numbers:
        values = np.empty((len(names), len(self)))
        kinds = np.empty(values.shape, np.uint8)
        for position, name in enumerate(names):
            column = self._column(name)
            column = _seconds(column) if is_time_type(column.type) else column
            if is_number_type(column.type):
                numbers = column.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
                values[position], kinds[position] = numbers, WHOLE
                if not np.isfinite(numbers).all():
                    kinds[position, np.isnan(numbers)] = MISSING
                    kinds[position, np.isinf(numbers)] = WORD
            else:
                parsed = parse_numbers(single_strings(self.strings(name)).fill_null(""))
                values[position], kinds[position] = parsed.values[:, 0], parsed.kinds[:, 0]
        return Numbers(np.ascontiguousarray(values.T), np.ascontiguousarray(kinds.T))

    def _column(self, name: str) -> pa.Array:
        position = self._position.get(name)
        if position is None and (position := positions(self.names, [name])[0]) is None:
            return pa.nulls(len(self), pa.string())
        column = one_array(self._table.column(position))
        return column.dictionary_decode() if pa.types.is_dictionary(column.type) else column


def typed_sheet(
    name: str,
    id_prefix: str,
    schema: pa.Schema,
    rows: int,
    tables: Callable[[list[int]], Iterator[pa.Table]],
    options: ReadOptions,
) -> Sheet[ArrowChunk]:
    """Make a sheet of declared columns. `tables(positions)` yields those columns, in parts."""
    leaves = [
        (leaf, kind, position)
        for position, field in enumerate(schema)
        for leaf, kind in _leaf_types(field)
    ]
    names, unnamed, repeated = name_columns([leaf for leaf, _, _ in leaves])
    types = {column: kind for column, (_, kind, _) in zip(names, leaves, strict=True)}
    stored_in = {column: position for column, (_, _, position) in zip(names, leaves, strict=True)}
    index = _Index(_metadata(schema, b"pandas"), names, rows)
    class_names = {
        column: classes
        for column, classes in _class_names(schema)
        if column in types and _holds_codes(types[column]) and not _as_numbers(column, options)
    }

    # A recipe that took a duration for a plain number has its cuts in the unit of the type.
    fitted = options.fitted or Roles()
    plain = positions(names, list(set(fitted.numeric).difference(fitted.durations)))
    ticks = {names[at] for at in plain if at is not None and pa.types.is_duration(leaves[at][1])}
    types |= dict.fromkeys(ticks, pa.int64())

    def chunks(wanted: list[str]) -> Iterator[ArrowChunk]:
        is_made = not set(wanted).isdisjoint(index.made)
        wanted = wanted + index.levels * is_made
        needed = {stored_in[column] for column in wanted if column in stored_in}
        done = 0
        for table in tables(sorted(needed)):
            table = flattened(table).rename_columns([n for n in names if stored_in[n] in needed])
            for column in class_names.keys() & table.column_names:
                decoded = _decoded(name, column, one_array(table[column]), class_names[column])
                table = table.set_column(table.column_names.index(column), column, decoded)
            for column in ticks.intersection(table.column_names):
                at = table.column_names.index(column)
                table = table.set_column(at, column, table[column].cast(pa.int64()))
            table = index.added_to(table, name, done) if is_made else table
            yield ArrowChunk(table, name, done + 1)
            done += len(table)

    nominal = [column for column, kind in types.items() if pa.types.is_dictionary(kind)]
    times = {column: kind for column, kind in types.items() if is_time_type(kind)}
    durations = {column: kind for column, kind in times.items() if pa.types.is_duration(kind)}
    dates: dict[str, DateKind] = {
        column: "time" if pa.types.is_time(kind) else "moment"
        for column, kind in times.items()
        if column not in durations
    }
    return Sheet(
        name,
        id_prefix,
        [*index.made, *names],
        chunks,
        unnamed,
        repeated,
        levels=dict.fromkeys([*nominal, *index.categorical]) | class_names,
        strings=frozenset(
            c for c, kind in types.items() if not (is_number_type(kind) or c in times)
        ),
        dates=dates,
        respellers={c: partial(_duration_strings, kind) for c, kind in durations.items()},
        index=[*index.made, *index.levels],
        empty_is_missing=NO_CLASS_KEY not in (schema.metadata or {}),
    )


def _leaf_types(field: pa.Field) -> list[tuple[str, pa.DataType]]:
    if not _has_fields(field.type):
        return [(field.name, field.type)]
    return [(name, leaf.type) for name, leaf in _leaves(field.name, pa.nulls(0, field.type))]


def _metadata(schema: pa.Schema, writer: bytes) -> dict[str, Any]:
    with suppress(KeyError, ValueError):
        if isinstance(found := json.loads((schema.metadata or {})[writer]), dict):
            return found
    return {}


class _Index:
    """This holds what pandas' metadata says of the rows' names and the categorical columns."""

    def __init__(self, described: dict[str, Any], names: list[str], rows: int) -> None:
        entries = described.get("index_columns", [])
        self.levels = [entry for entry in entries if entry in names]
        self.categorical = [
            column["field_name"]
            for column in described.get("columns", [])
            if column.get("pandas_type") == "categorical" and column.get("field_name") in names
        ]
        made = [", ".join(self.levels)] * (len(self.levels) > 1)
        self._range = None
        for entry in (entry for entry in entries if isinstance(entry, dict)):
            numbers = range(entry["start"], entry["stop"], entry["step"])
            # A part of a table carries the whole's range. Plain row numbers name nothing.
            if len(numbers) == rows and (entry["name"] or numbers != range(rows)):
                self._range, made = numbers, [str(entry["name"] or PANDAS_INDEX)]
        self.made = [name for name in made if name not in names]  # a column that is not stored

    def added_to(self, table: pa.Table, source: str, rows_before: int) -> pa.Table:
        if self._range:
            part = self._range[rows_before : rows_before + len(table)]
            ids = pa.array(np.arange(part.start, part.stop, part.step))
        else:
            parts = map(ArrowChunk(table, source, rows_before + 1).strings, self.levels)
            ids = pc.binary_join_element_wise(*parts, ", ", null_handling="replace")
        return table.add_column(0, self.made[0], ids)


def _class_names(schema: pa.Schema) -> Iterator[tuple[str, list[str]]]:
    """Yield each column that Hugging Face stores as class numbers, with the classes' names."""

    def within(feature: Any, column: str) -> Iterator[tuple[str, list[str]]]:
        if isinstance(feature, list):
            for item in feature:
                yield from within(item, column)
        elif isinstance(feature, dict) and feature.get("_type") == "ClassLabel":
            if feature.get("names"):
                yield column, list(map(str, feature["names"]))
        elif isinstance(feature, dict) and isinstance(feature.get("_type"), str):
            yield from within(feature.get("feature"), column)
        elif isinstance(feature, dict):
            for field, inner in feature.items():
                yield from within(inner, f"{column}.{field}" if column else field)

    return within(_metadata(schema, b"huggingface").get("info", {}).get("features"), "")


def _holds_codes(kind: pa.DataType) -> bool:
    return pa.types.is_integer(kind.value_type if is_list_type(kind) else kind)


def _as_numbers(column: str, options: ReadOptions) -> bool:
    """Tell whether the user asks for a column's codes, or a recipe was fitted on them."""
    fitted = options.fitted or Roles()
    numeric = [name for entry in options.numeric for name in entry.split(",")] + fitted.numeric
    if fitted.label and fitted.label_match == "exact" and fitted.label not in fitted.nominal:
        numeric.append(fitted.label)
    return 0 in positions([column], numeric)


def _decoded(source: str, column: str, codes: pa.Array, names: list[str]) -> pa.Array:
    """Replace class numbers by their names. A number below 0 is a missing value."""
    if is_list_type(codes.type):
        return with_items(codes, _decoded(source, column, codes.flatten(), names))
    if (highest := pc.max(codes).as_py() or 0) >= len(names):
        raise DataError(
            f"{source}: column {column!r} holds {highest}, but the metadata names {len(names)} "
            f"classes; pass --numeric {column!r} to keep the numbers"
        )
    return string_array(names).take(pc.if_else(pc.less(codes, 0), None, codes))
