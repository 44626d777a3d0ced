"""Read JSON Lines and JSON arrays, and write JSON Lines.

Arrow parses a block if it can do so faithfully. The standard library takes the rest: fields of
mixed type, NaN, lone surrogates, and broken text, whose place only it can name.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json as arrow_json

from textfss.arrays.strings import string_array
from textfss.data.columns import name_key
from textfss.data.dataset import Batch, Dataset
from textfss.data.labels import LABELS_TYPE
from textfss.io.files.blocks import CR, LF, SPACE, Block, TextBlocks, find_any
from textfss.io.files.source import Source
from textfss.io.files.target import Target
from textfss.io.sheets.arrow import ArrowChunk, flattened
from textfss.io.sheets.cells import needs_list, write_labels
from textfss.io.sheets.header import known_names
from textfss.io.sheets.options import ReadOptions
from textfss.io.sheets.quoting import json_strings
from textfss.io.sheets.render import concat, joined
from textfss.io.sheets.sheet import ID, LABEL, TEXT, Sheet, name_columns, restartable
from textfss.native import Array, kernel
from textfss.runtime.errors import DataError, UsageError
from textfss.runtime.parallel import ordered_map

_QUOTE, _BACKSLASH, _COMMA, _OPEN_LIST, _CLOSE_LIST, _OPEN_OBJECT, _CLOSE_OBJECT = b'"\\,[]{}'
_INFINITIES = {word: word for word in ("Infinity", "-Infinity")}  # unlike NaN, not missing values
# Before 27, pyarrow crashes on deep nesting and takes `null` for a record.
_ARROW_IS_FRAGILE, _DEEPEST = int(pa.__version__.partition(".")[0]) < 27, 100
_SPACES = re.compile(r"[\s\ufeff]*")


def read_lines(source: Source, options: ReadOptions) -> Sheet[ArrowChunk]:
    if source.peek(256).lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"["):
        return read_array(source, options)
    return _read(source, iter(TextBlocks(source, options.encoding)), options)


def read_array(source: Source, options: ReadOptions) -> Sheet[ArrowChunk]:
    """Blank an array's outer brackets and commas, which leaves a plain sequence of records."""
    reader = TextBlocks(source, options.encoding, whole_lines=False)

    def blocks() -> Iterator[Block]:
        in_array = np.zeros(1, np.int64)
        for block in reader:
            used = _blank_array(block.data, in_array)
            if block.is_last and in_array[0]:
                line = block.line_at(used)
                raise DataError(f"{source.name}, line {line}: the JSON array is cut off or broken")
            if not block.is_last:
                reader.use_only(used)
                block = Block(block.data[:used], block.line, False)
            yield block

    return _read(source, blocks(), options)


def write(dataset: Dataset, target: Target) -> None:
    if dataset.kind != "corpus":
        raise UsageError("JSON Lines holds a corpus or a report, not a matrix; try --to parquet")
    for text in ordered_map(_lines, dataset.batches):
        target.write(text)


def _lines(batch: Batch) -> Array:
    cells = write_labels(batch.labels)
    labels = pc.if_else(needs_list(batch.labels), cells, json_strings(cells)).fill_null("null")
    keys = f'{{"{ID}":', f',"{LABEL}":', f',"{TEXT}":'
    ids, texts = json_strings(batch.ids), json_strings(batch.cells)
    return joined(concat(keys[0], ids, keys[1], labels, keys[2], texts, "}\n"))


def _read(source: Source, blocks: Iterator[Block], options: ReadOptions) -> Sheet[ArrowChunk]:
    parser = _Parser(source.name)
    tables = filter(len, ordered_map(parser.parse, blocks))
    first = next(tables, pa.table({}))
    if len(first) == 1 and _is_whole_file(first.schema, known_names(options)):
        raise DataError(
            f"{source.name}: it is one JSON object, not a list of records; "
            "take the list out with jq, or save with orient='records'"
        )
    names = name_columns(first.column_names)[0]

    def chunks() -> Iterator[ArrowChunk]:
        rows = 0
        for table in chain([first], tables):
            table = table.rename_columns(name_columns(table.column_names)[0])
            yield ArrowChunk(table, source.name, rows + 1)
            rows += len(table)

    sheet = Sheet(source.name, source.id_prefix, names, restartable(chunks()))
    return replace(sheet, fields_vary=True, has_numbers=True)


def _is_whole_file(schema: pa.Schema, known: set[str]) -> bool:
    """Tell whether a lone object wraps a list of records, or has pandas' columns keyed by row."""
    lists = {field.name for field in schema if pa.types.is_list(field.type)}
    plain = [name for name in schema.names if name not in lists]
    if any("." in name for name in lists) and known.isdisjoint(map(name_key, plain)):
        return True
    is_split = {"columns", "data"} <= lists
    return is_split or (bool(plain) and all(n.rpartition(".")[2].isdigit() for n in schema.names))


class _Parser:
    def __init__(self, name: str) -> None:
        self._name = name

    def parse(self, block: Block) -> pa.Table:
        with suppress(pa.ArrowException):
            if (table := self._with_arrow(block.data)) is not None:
                return table
        return self._with_python(block)

    def _with_arrow(self, data: Array) -> pa.Table | None:
        if not data[:4096].tobytes().lstrip().startswith(b"{"):
            return None
        if _ARROW_IS_FRAGILE and not _suits_arrow(data):
            return None
        table = _arrow_table(data, None)
        if dates := [f.name for f in table.schema if pa.types.is_timestamp(f.type)]:
            as_written = pa.schema(dict.fromkeys(dates, pa.string()))
            table = _arrow_table(data, as_written).select(table.column_names)
        table = flattened(table)
        distinct = len(set(map(name_key, table.column_names))) == table.num_columns > 0
        return table if distinct and all(map(_is_faithful, table.columns)) else None

    def _with_python(self, block: Block) -> pa.Table:
        columns: dict[str, dict[int, Any]] = {}
        spelling: dict[str, str] = {}
        rows = 0
        for record in self._records(block):
            for name, value in _flattened(record, ""):
                if name not in spelling:
                    alike = (known for known in columns if name_key(known) == name_key(name))
                    spelling[name] = next(alike, name)
                # Keys that differ in looks are one column, unless a record has both.
                if rows in columns.setdefault(spelling[name], {}):
                    spelling[name] = name
                columns.setdefault(spelling[name], {})[rows] = value
            rows += 1
        if rows and not columns:
            columns = {"text": {}}
        return pa.table({_valid(name): _column(cells, rows) for name, cells in columns.items()})

    def _records(self, block: Block) -> Iterator[dict[str, Any]]:
        text = str(block.data.data, "utf-8")
        decode = json.JSONDecoder(parse_int=str, parse_constant=_INFINITIES.get).raw_decode
        at = 0
        while (at := _SPACES.match(text, at).end()) < len(text):  # type: ignore[union-attr]
            try:
                record, end = decode(text, at)
                if not isinstance(record, dict | str) or text[at] not in '{"':
                    raise ValueError("a record must be an object")
            except (ValueError, RecursionError) as error:
                line = block.line_at(len(text[:at].encode()))
                cause = getattr(error, "msg", str(error)).removesuffix(" at").lower()
                raise DataError(f"{self._name}, line {line}: not valid JSON: {cause}") from None
            yield record if isinstance(record, dict) else {"text": record}
            at = end


def _arrow_table(data: Array, schema: pa.Schema | None) -> pa.Table:
    whole = arrow_json.ReadOptions(use_threads=False, block_size=len(data) + 1)
    parsing = arrow_json.ParseOptions(explicit_schema=schema, newlines_in_values=True)
    return arrow_json.read_json(pa.BufferReader(pa.py_buffer(data)), whole, parsing)


def _is_faithful(column: pa.ChunkedArray) -> bool:
    """Check that Arrow made no timestamps of strings, nor floats of huge whole numbers."""
    if pa.types.is_floating(column.type):
        return (pc.max(pc.abs(column)).as_py() or 0) < 2**53
    return not pa.types.is_timestamp(getattr(column.type, "value_type", column.type))


def _flattened(record: dict[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for name, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        elif isinstance(value, list) and any(isinstance(item, dict) for item in value):
            fields: dict[str, list[Any]] = {}
            for item in value:
                for field, inner in _flattened({name: item}, prefix):
                    fields.setdefault(field, []).append(inner)
            # As in `flattened`, a list of named objects stands for their names.
            if names := fields.get(f"{prefix}{name}.name"):
                fields = {prefix + name: []} | fields
                fields[prefix + name] += names
            yield from fields.items()
        else:
            yield prefix + name, value


def _column(cells: dict[int, Any], rows: int) -> pa.Array:
    values = [cells.get(row) for row in range(rows)]
    if not any(isinstance(value, list) for value in cells.values()):
        return string_array([_as_text(value) for value in values])
    lists = (value if isinstance(value, list | None) else [value] for value in values)
    return pa.array([items and [_as_text(item) for item in items] for items in lists], LABELS_TYPE)


def _as_text(value: Any) -> str | None:
    if isinstance(value, str):
        return _valid(value)
    return None if value is None else json.dumps(value).removesuffix(".0")


def _valid(text: str) -> str:
    """Replace lone surrogates, which a text cut in the middle of an emoji has."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _closing_quote(data: Array, at: int) -> int:
    at = find_any(data, at + 1, _QUOTE, _BACKSLASH, _BACKSLASH)
    while at < len(data) and data[at] == _BACKSLASH:
        at = find_any(data, min(at + 2, len(data)), _QUOTE, _BACKSLASH, _BACKSLASH)
    return at


@kernel
def _suits_arrow(data: Array) -> int:
    """Tell whether every record is an object, and none is nested very deeply."""
    at = depth = 0
    while at < len(data):
        byte = data[at]
        if depth > _DEEPEST or (depth == 0 and byte > SPACE and byte != _OPEN_OBJECT):
            return False
        if byte == _QUOTE:
            at = _closing_quote(data, at)
        depth += (byte == _OPEN_OBJECT) + (byte == _OPEN_LIST)
        depth -= (byte == _CLOSE_OBJECT) + (byte == _CLOSE_LIST)
        at += 1
    return True


@kernel
def _blank_array(data: Array, in_array: Array) -> int:
    """Blank the outer array's punctuation, and return the end of the last whole record."""
    at = used = depth = 0
    while at < len(data):
        byte = data[at]
        if byte == _QUOTE:
            at = _closing_quote(data, at)
            if at == len(data):
                break
        elif depth == 0 and byte == (_CLOSE_LIST if in_array[0] else _OPEN_LIST):
            data[at], in_array[0] = SPACE, not in_array[0]
        elif depth == 0 and byte == _COMMA and in_array[0]:
            data[at] = SPACE
        elif byte in (_OPEN_OBJECT, _OPEN_LIST):
            depth += 1
        elif byte in (_CLOSE_OBJECT, _CLOSE_LIST):
            depth = max(depth - 1, 0)
        at += 1
        if depth == 0 and not (byte == CR and at < len(data) and data[at] == LF):
            used = at
    return used
