"""Read ARFF, dense and sparse."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textfss.arrays.interning import StringTable
from textfss.arrays.offsets import offsets_of, ranges
from textfss.arrays.sparse import Matrix, Sparse, take_rows
from textfss.arrays.strings import string_array
from textfss.data.columns import Columns
from textfss.data.dataset import Dataset
from textfss.data.labels import tidy
from textfss.io.files.blocks import TextBlocks
from textfss.io.files.source import Source
from textfss.io.formats.arff.lexer import OPENS_WITH_BRACE, UNCLOSED_BRACE, Tokens, tokens_of
from textfss.io.sheets.interpret import read_corpus
from textfss.io.sheets.numbers import WHOLE, WORD, parse_numbers
from textfss.io.sheets.options import ReadOptions
from textfss.io.sheets.retype import retype
from textfss.io.sheets.roles import assign_roles, date_orders, guess_label
from textfss.io.sheets.sheet import Sheet, is_our_export, name_columns, restartable
from textfss.io.sheets.table import as_fitted, assemble
from textfss.io.sheets.view import View, viewed
from textfss.io.sheets.where import filter_sheet
from textfss.native import Array
from textfss.runtime import notes
from textfss.runtime.errors import DataError, counted, listed, shown
from textfss.runtime.parallel import map_all, ordered_map

if TYPE_CHECKING:
    from textfss.io.formats.arff.dates import DateAttribute


@dataclass
class _Header:
    names: list[str] = field(default_factory=list)
    types: list[str] = field(default_factory=list)  # numeric, nominal, string or date
    levels: list[list[str]] = field(default_factory=list)
    dates: dict[str, "DateAttribute"] = field(default_factory=dict)  # those that we can read

    def __post_init__(self) -> None:
        """Index the levels, so that all cells are looked up at once, by column and text."""
        self.words = StringTable()
        numbers = self.words.add(string_array(list(chain.from_iterable(self.levels))))
        counts = np.array([len(words) for words in self.levels], np.int64)
        keys = np.repeat(np.arange(len(counts)), counts) * len(self.words) + numbers
        order = np.argsort(keys, kind="stable")
        self.keys = np.append(keys[order], np.iinfo(np.int64).max)
        self.codes = np.append(ranges(np.zeros(len(counts), int), counts)[order], 0)
        self.is_nominal = np.array([kind == "nominal" for kind in self.types])
        self.is_numeric = np.array([kind == "numeric" for kind in self.types])


def read(source: Source, options: ReadOptions) -> Dataset:
    name = source.name
    parts = ordered_map(lambda block: tokens_of(name, block), TextBlocks(source, options.encoding))
    header, rest = _read_header(name, parts)
    names = header.names

    def chunks() -> Iterator[_ArffChunk]:
        short = 0
        for chunk in ordered_map(lambda part: _ArffChunk(name, header, part), chain([rest], parts)):
            short += chunk.short_rows
            if len(chunk):
                yield chunk
        if short:
            notes.notice(f"{name}: padded {counted(short, 'short row')} with missing values")

    typed = list(zip(names, header.types, header.levels, strict=True))
    levels = {column: list(map(tidy, words)) for column, kind, words in typed if kind == "nominal"}
    strings = [column for column, kind, _ in typed if kind == "string"]
    declared = Sheet(
        name, source.id_prefix, names, restartable(chunks()), levels=dict(levels), text=strings
    )
    respellers = {column: attribute.respelled for column, attribute in header.dates.items()}
    sheet = viewed(replace(declared, respellers=respellers), options)
    roles = assign_roles(sheet, options)
    free = [column for column in names if column not in {roles.id, *roles.text, *roles.unused}]
    if free and not (roles.label or options.no_label or options.fitted or is_our_export(names)):
        roles = guess_label(sheet, roles, free[-1], "the last column,")
    if roles.text:
        return read_corpus(sheet, roles, options)
    roles = as_fitted(sheet, roles, options)
    skipped = {roles.id, *roles.label_columns, *roles.unused}
    usable = header.is_nominal | header.is_numeric | np.array([n in header.dates for n in names])
    if others := [n for n, ok in zip(names, usable, strict=True) if not ok and n not in skipped]:
        notes.notice(f"{name}: left out strings, and dates in rare formats: {listed(others)}")
    chosen = [at for at, column in enumerate(names) if usable[at] and column not in skipped]
    loaded = list(filter_sheet(sheet, roles, options).chunks(names))
    sparse = any(view.chunk.is_sparse for view in loaded)
    dates = {
        column: attribute.kind([view.chunk.read_dates(attribute) for view in loaded])
        for column, attribute in header.dates.items()
        if column not in skipped
    }

    def cells_of(view: View) -> Matrix:
        cells = view.chunk.cells(chosen, sparse)
        return cells if view.rows is None else take_rows(cells, view.rows)

    cells = map_all(cells_of, loaded)
    columns = Columns(names, levels, dates=dates).take(chosen)
    dataset = assemble(sheet, loaded, cells, columns, roles)
    return retype(dataset, roles.nominal, roles.numeric, date_orders(names, options.fitted))


def _read_header(name: str, parts: Iterator[Tokens]) -> tuple[_Header, Tokens]:
    names: list[str] = []
    types: list[str] = []
    levels: list[list[str]] = []
    formats: dict[int, str] = {}
    for part in parts:
        rows = part.rows
        for row in range(len(rows)):
            words = rows.cells[rows.offsets[row] : rows.offsets[row + 1]].fill_null("?").to_pylist()
            keyword, place = "".join(words[:1]).lower(), f"{name}, line {rows.lines[row]}"
            kind = "nominal" if part.braces[row] else "".join(words[2:3]).lower().partition("[")[0]
            kind = "numeric" if kind in ("real", "integer") else kind
            if keyword == "@data" and names:
                distinct, _, repeated = name_columns(names)
                if repeated:
                    raise DataError(f"{name}: several attributes are named {min(repeated)!r}")
                return _Header(distinct, types, levels, _dates(distinct, formats)), part.after(
                    row + 1
                )
            if keyword == "@attribute" and len(words) > 1:
                if kind not in ("numeric", "nominal", "string", "date"):
                    raise DataError(f"{place}: attributes of type {shown(kind)} are not supported")
                values = words[2:] if kind == "nominal" else []
                if part.braces[row] & UNCLOSED_BRACE or len(set(map(tidy, values))) < len(values):
                    raise DataError(f"{place}: list the values once each, in braces on one line")
                if kind == "date":
                    formats[len(names)] = " ".join(words[3:])
                names.append(words[1])
                types.append(kind)
                levels.append(values)
            elif keyword != "@relation":
                raise DataError(f"{place}: expected @attribute, not {shown(' '.join(words))}")
    raise DataError(f"{name}: it has no @data line; is it ARFF?")


def _dates(names: list[str], formats: dict[int, str]) -> dict[str, "DateAttribute"]:
    if not formats:
        return {}
    from textfss.io.formats.arff.dates import DateAttribute

    found = (DateAttribute.of(names[at], format) for at, format in formats.items())
    return {attribute.name: attribute for attribute in found if attribute}


class _ArffChunk:
    """Dense and sparse rows alike are held as CSR: each cell has a column, a text and a value."""

    def __init__(self, source: str, header: _Header, tokens: Tokens) -> None:
        self.names = header.names
        tokens = tokens.fitted_to(len(self.names))
        self._source = source
        self._header = header
        self._lines = tokens.rows.lines
        self.is_sparse = bool(tokens.braces.any())
        rows, width = tokens.rows, len(self.names)
        sparse, counts = tokens.braces == OPENS_WITH_BRACE, rows.widths
        has_stray_brace = tokens.braces > OPENS_WITH_BRACE
        self._refuse(has_stray_brace, "row weights and stray braces are not supported")
        self._refuse(sparse & (counts % 2 == 1), "a sparse row must hold pairs of index and value")
        too_many = f"more values than the {width} attributes; quote those that hold spaces"
        self._refuse(~sparse & (counts > width), too_many)
        self.short_rows = int(np.count_nonzero(~sparse & (counts < width)))
        if self.short_rows * width > 1 << 28:
            self._refuse(counts < width, "the rows are far shorter than the header")
        lengths = np.where(sparse, counts // 2, width)
        self._indptr = offsets_of(lengths)
        self._columns = ranges(np.zeros(len(rows), np.int32), lengths)
        self._texts = rows.cells
        if self.is_sparse or self.short_rows:
            self._locate(tokens, np.repeat(np.arange(len(rows)), lengths))
        self._values = self._parse()

    def __len__(self) -> int:
        return len(self._lines)

    def place(self, row: int) -> str:
        return f"{self._source}, line {self._lines[row]}"

    def strings(self, name: str) -> pa.Array:
        column = self.names.index(name)
        cells = np.flatnonzero(self._columns == column)
        written = np.full(len(self), len(cells))
        written[np.searchsorted(self._indptr, cells, "right") - 1] = np.arange(len(cells))
        # A sparse row leaves out zeros, which for a nominal column means its first value.
        first_level = next(iter(self._header.levels[column]), None)
        zero = "0" if self._header.is_numeric[column] else first_level
        return pa.concat_arrays([self._texts.take(cells), string_array([zero])]).take(written)

    def read_dates(self, attribute: "DateAttribute") -> Array:
        """Give the attribute's cells their values, and return those."""
        cells = np.flatnonzero(self._columns == self.names.index(attribute.name))
        rows = np.searchsorted(self._indptr, cells, "right") - 1
        seconds = attribute.seconds(self._texts.take(cells), lambda at: self.place(rows[at]))
        self._values[cells] = seconds
        return seconds

    def cells(self, chosen: list[int], sparse: bool) -> Matrix:
        width = len(self.names)
        if not sparse:
            return self._values.reshape(len(self), width).take(chosen, axis=1)
        whole = Sparse(self._indptr, self._columns, self._values, width)
        return whole.take_columns(chosen).without_zeros()

    def _locate(self, tokens: Tokens, row_of: Array) -> None:
        rows, width = tokens.rows, len(self.names)
        sparse = (tokens.braces == OPENS_WITH_BRACE)[row_of]
        at = rows.offsets[row_of] + np.where(sparse, 2 * self._columns + 1, self._columns)
        self._texts = rows.cells.take(pa.array(at, mask=at >= rows.offsets[row_of + 1]))
        indices = parse_numbers(rows.cells.take(at[sparse] - 1))
        numbers = indices.values[:, 0]
        valid = (indices.kinds[:, 0] == WHOLE) & (numbers >= 0) & (numbers < width)
        if not valid.all():
            row = row_of[sparse][valid.argmin()]
            raise DataError(f"{self.place(row)}: an index is not a number from 0 to {width - 1}")
        self._columns[sparse] = numbers
        if row := Sparse(self._indptr, self._columns, self._columns, width).repeats_a_column():
            raise DataError(f"{self.place(row - 1)}: an index comes twice")

    def _parse(self) -> Array:
        header, texts = self._header, self._texts
        parsed = parse_numbers(texts)
        values = parsed.values[:, 0]
        wrong = (parsed.kinds[:, 0] == WORD) & header.is_numeric[self._columns]
        written = pc.is_valid(texts).to_numpy(zero_copy_only=False)
        nominal = np.flatnonzero(header.is_nominal[self._columns] & written)
        words = header.words.find(texts.take(nominal))
        keys = self._columns[nominal].astype(np.int64) * len(header.words) + words
        found = np.searchsorted(header.keys, keys)
        values[nominal] = header.codes[found]
        wrong[nominal] = (words < 0) | (header.keys[found] != keys)
        if wrong.any():
            cell = int(wrong.argmax())
            column, row = self._columns[cell], np.searchsorted(self._indptr, cell, "right") - 1
            levels = listed(header.levels[column], 5)
            allowed = "a number" if header.is_numeric[column] else f"one of {levels}"
            raise DataError(
                f"{self.place(int(row))}: {shown(texts[cell].as_py())} in column "
                f"{self.names[column]!r} is not {allowed}"
            )
        return values

    def _refuse(self, rows: Array, cause: str) -> None:
        if rows.any():
            raise DataError(f"{self.place(int(rows.argmax()))}: {cause}")
