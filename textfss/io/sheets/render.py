"""Write matrices as lines of text. orjson spells the numbers, and kernels weave them into rows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.compute as pc

from textfss.arrays.offsets import offsets_of
from textfss.arrays.sparse import Sparse, as_dense, take_columns
from textfss.arrays.strings import SLACK, buffers, copy_bytes, from_buffers, string_array
from textfss.data.columns import DateKind
from textfss.data.dataset import Batch, Dataset
from textfss.io.files.blocks import find_any
from textfss.native import Array, kernel

_COMMA, _CLOSE, _POINT, _ZERO = b",].0"
Cells = TypeVar("Cells", Array, Sparse)


@dataclass(frozen=True)
class Spelling:
    """A spelling has the words for cells that are not numbers: missing values and levels."""

    words: pa.Array  # the text for a missing value, then every level
    first_word: Array  # (columns,) where each column's levels start in `words`, or -1

    @classmethod
    def of(cls, missing: str, levels: pa.Array, level_counts: Array) -> "Spelling":
        starts = 1 + offsets_of(np.maximum(level_counts, 0))[:-1]
        starts[level_counts == 0] = 0  # a sparse row's zero has no level to stand for
        words = pa.concat_arrays([string_array([missing]), levels])
        return cls(words, np.where(level_counts < 0, -1, starts).astype(np.int64))

    @classmethod
    def numbers_only(cls, width: int) -> "Spelling":
        return cls.of("nan", string_array([]), np.full(width, -1))

    def with_texts(
        self, values: Cells, spellers: Mapping[int, Callable[[Array], pa.Array]]
    ) -> tuple[Cells, "Spelling"]:
        """Spell some columns of (rows, columns) `values` apart, by making each cell a level."""
        if not spellers:
            return values, self
        cells = np.array(values.data if isinstance(values, Sparse) else values, float)
        words, first_word = [self.words], self.first_word.copy()
        for column, spell in spellers.items():
            at = values.indices == column if isinstance(values, Sparse) else np.s_[:, column]
            first_word[column] = sum(map(len, words))
            words.append(spell(numbers := cells[at]).fill_null(""))
            cells[at] = np.where(np.isnan(numbers), np.nan, np.arange(len(numbers)))
        coded = values.with_data(cells) if isinstance(values, Sparse) else cells
        return coded, Spelling(pa.concat_arrays(words), first_word)

    def extra_bytes(self, values: Array, columns: Array | slice) -> int:
        """Return the most bytes that levels can take, on top of the numbers."""
        if len(self.words) == 1:
            return 0
        first = self.first_word[columns]
        nominal = (first >= 0) & ~np.isnan(values)
        return int(np.diff(buffers(self.words)[1])[(values + first)[nominal].astype(int)].sum())


def number_strings(values: Array) -> pa.Array:
    """Spell each number in the shortest text that reads back exactly. Whole ones have no ".0"."""
    text = _as_json(values)
    out, offsets = np.empty(len(text) + SLACK, np.uint8), np.zeros(len(values) + 1, np.int32)
    _strings(text, out, offsets)
    return from_buffers(out, offsets)


def value_strings(values: Array, kind: DateKind | None) -> pa.Array:
    """Spell the values of a column of numbers, or of dates of this kind."""
    if kind is None:
        return number_strings(values)
    from textfss.data.dates import date_strings

    return date_strings(values, kind)


def dense_lines(
    values: Array, spelling: Spelling, delimiter: str, before: pa.Array, after: pa.Array
) -> Array:
    """Write the bytes of (rows, columns) `values`, each row between its `before` and `after`."""
    values = np.ascontiguousarray(values, float)
    text = _as_json(values)
    size = len(text) + spelling.extra_bytes(values, slice(None)) + _bytes(before) + _bytes(after)
    out = np.empty(size + SLACK, np.uint8)
    words = *buffers(spelling.words), spelling.first_word
    around = *buffers(before), *buffers(after)
    return out[: _dense(values, text, *words, ord(delimiter), *around, out)]


def sparse_lines(
    values: Sparse,
    spelling: Spelling,
    keys: pa.Array,
    between: pa.Array,
    before: pa.Array,
    after: pa.Array,
) -> Array:
    """Write each row as its `before`, its `between` + key + value for each cell, and its `after`.

    `values` is (rows, columns), `keys` is (columns,), and the other three arrays are (rows,).
    """
    data = np.ascontiguousarray(values.data, float)
    text = _as_json(data)
    size = len(text) + spelling.extra_bytes(data, values.indices) + _bytes(before) + _bytes(after)
    size += int(np.diff(buffers(keys)[1]).max(initial=0)) * len(data)
    size += int(np.diff(buffers(between)[1]).astype(np.int64) @ np.diff(values.indptr))
    out = np.empty(size + SLACK, np.uint8)
    words = *buffers(spelling.words), spelling.first_word
    around = *buffers(keys), *buffers(between), *buffers(before), *buffers(after)
    return out[: _sparse(values.indptr, values.indices, data, text, *words, *around, out)]


def repeated(text: str, count: int) -> pa.Array:
    return pa.repeat(pa.scalar(text, pa.string()), count)


def concat(*parts: pa.Array | str) -> pa.Array:
    """Join the parts end to end, row by row."""
    return pc.binary_join_element_wise(*parts, "")


def joined(strings: pa.Array) -> Array:
    """Return the bytes of all the strings, end to end."""
    data, offsets = buffers(strings)
    return data[offsets[0] : offsets[-1]]


def _bytes(strings: pa.Array) -> int:
    return len(joined(strings))


def _as_json(values: Array) -> Array:
    """Spell the values as a flat JSON list, in which one byte follows each and NaN is `null`."""
    flat = np.ascontiguousarray(values, float).reshape(-1)
    return np.frombuffer(orjson.dumps(flat, option=orjson.OPT_SERIALIZE_NUMPY), np.uint8)[1:]


def _next_number(text: Array, start: int) -> tuple[int, int]:
    """Return the length of the number at `start`, less any ".0", and where the next one starts."""
    end = find_any(text, start, _COMMA, _CLOSE, _CLOSE)
    whole = text[end - 2] == _POINT and text[end - 1] == _ZERO
    return end - start - 2 * whole, end + 1


def _put_string(data: Array, offsets: Array, index: int, out: Array, at: int) -> int:
    return copy_bytes(data, offsets[index], offsets[index + 1] - offsets[index], out, at)


def _put_cell(
    value: float,
    first_word: int,
    text: Array,
    cursor: int,
    words: Array,
    bounds: Array,
    out: Array,
    at: int,
) -> tuple[int, int]:
    length, following = _next_number(text, cursor)
    if np.isnan(value):
        return following, _put_string(words, bounds, 0, out, at)
    if first_word >= 0:
        return following, _put_string(words, bounds, first_word + int(value), out, at)
    return following, copy_bytes(text, cursor, length, out, at)


@kernel
def _strings(text: Array, out: Array, offsets: Array) -> None:
    cursor = 0
    for index in range(len(offsets) - 1):
        length, following = _next_number(text, cursor)
        offsets[index + 1] = copy_bytes(text, cursor, length, out, offsets[index])
        cursor = following


@kernel
def _dense(
    values: Array,
    text: Array,
    words: Array,
    word_bounds: Array,
    first_word: Array,
    delimiter: int,
    before: Array,
    before_bounds: Array,
    after: Array,
    after_bounds: Array,
    out: Array,
) -> int:
    cursor = at = 0
    for row in range(len(values)):
        at = _put_string(before, before_bounds, row, out, at)
        for column in range(values.shape[1]):
            if column:
                out[at] = delimiter
                at += 1
            value, first = values[row, column], first_word[column]
            cursor, at = _put_cell(value, first, text, cursor, words, word_bounds, out, at)
        at = _put_string(after, after_bounds, row, out, at)
    return at


@kernel
def _sparse(
    indptr: Array,
    indices: Array,
    data: Array,
    text: Array,
    words: Array,
    word_bounds: Array,
    first_word: Array,
    keys: Array,
    key_bounds: Array,
    between: Array,
    between_bounds: Array,
    before: Array,
    before_bounds: Array,
    after: Array,
    after_bounds: Array,
    out: Array,
) -> int:
    cursor = at = 0
    for row in range(len(indptr) - 1):
        at = _put_string(before, before_bounds, row, out, at)
        for cell in range(indptr[row], indptr[row + 1]):
            column = indices[cell]
            at = _put_string(between, between_bounds, row, out, at)
            at = _put_string(keys, key_bounds, column, out, at)
            value, first = data[cell], first_word[column]
            cursor, at = _put_cell(value, first, text, cursor, words, word_bounds, out, at)
        at = _put_string(after, after_bounds, row, out, at)
    return at


def column_strings(dataset: Dataset, batch: Batch, name: str) -> pa.Array:
    """Spell one column of a batch. A missing value is null."""
    columns = dataset.columns
    values = as_dense(take_columns(dataset.values(batch), [columns.names.index(name)]))[:, 0]
    is_missing = np.isnan(values)
    if name in columns.levels:
        codes = pa.array(np.where(is_missing, 0, values).astype(int), mask=is_missing)
        return string_array(columns.levels[name]).take(codes)
    strings = value_strings(values.astype(float), columns.dates.get(name))
    return pc.if_else(is_missing, None, strings)
