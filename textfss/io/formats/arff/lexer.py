"""Split ARFF lines into tokens as Weka does, in the header and the data alike."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from textfss.arrays.offsets import offsets_of
from textfss.arrays.strings import SLACK, copy_bytes, from_buffers
from textfss.io.files.blocks import CR, LF, SPACE, Block, after_line_end, find_any
from textfss.io.sheets.grid import Rows
from textfss.native import Array, kernel
from textfss.native.primitives import signed
from textfss.runtime.errors import DataError

OPENS_WITH_BRACE, LATER_BRACE, UNCLOSED_BRACE = 1, 2, 4
_COMMA, _PERCENT, _OPEN, _CLOSE, _SINGLE, _DOUBLE, _BACKSLASH, _QUESTION = b",%{}'\"\\?"
_ZERO, _THREE, _SEVEN = b"037"
_ESCAPED = np.frombuffer(bytes.maketrans(b"abfnrtv", b"\a\b\f\n\r\t\v"), np.uint8)
_VALUE, _MISSING, _NOTHING = range(3)  # the kinds of cell; the last lies between two commas


@dataclass(frozen=True)
class Tokens:
    rows: Rows  # a missing value, which is a bare ? or nothing between two commas, is null
    braces: Array  # (rows,) flags such as OPENS_WITH_BRACE
    is_nothing: Array  # (cells,) whether a cell is just the nothing between two commas

    def after(self, count: int) -> "Tokens":
        start = self.rows.offsets[count]
        return Tokens(self.rows.after(count), self.braces[count:], self.is_nothing[start:])

    def fitted_to(self, width: int) -> "Tokens":
        """Take several commas for one, as Weka does, in each row that then has `width` values."""
        rows = self.rows
        if not self.is_nothing.any():
            return self
        values = np.diff(offsets_of(~self.is_nothing)[rows.offsets])
        kept = ~(self.is_nothing & np.repeat(values == width, rows.widths))
        rows = Rows(rows.cells.filter(kept), offsets_of(kept)[rows.offsets], rows.lines)
        return Tokens(rows, self.braces, self.is_nothing[kept])


def tokens_of(name: str, block: Block) -> Tokens:
    size = len(block.data)
    text, kinds = np.empty(size + SLACK, np.uint8), np.empty(size + 2, np.uint8)
    offsets = np.zeros(size + 3, np.int32)
    row_offsets, lines, braces = np.zeros((3, size // 2 + 3), np.int32)
    count = _lex(block.data, text, offsets, kinds, row_offsets, lines, braces)
    if count < 0:
        raise DataError(f"{name}, line {block.line - 1 - count}: a quote is never closed")
    total = row_offsets[count]
    _, bounds, data = from_buffers(text, offsets[: total + 1]).buffers()
    valid = pa.py_buffer(np.packbits(kinds[:total] == _VALUE, bitorder="little"))
    cells = pa.StringArray.from_buffers(total, bounds, data, valid)
    rows = Rows(cells, row_offsets[: count + 1].copy(), lines[:count].astype(np.int64) + block.line)
    return Tokens(rows, braces[:count].copy(), kinds[:total] == _NOTHING)


def _ends_word(byte: int) -> bool:
    return byte <= SPACE or byte in (_COMMA, _OPEN, _CLOSE, _PERCENT)


def _unquote(data: Array, at: int, end: int, text: Array, size: int) -> tuple[int, int]:
    """Copy the quoted token at `at`. Return the position past it, or -1, and the new size."""
    quote = data[at]
    at += 1
    while True:
        stop = min(find_any(data, at, quote, _BACKSLASH, _BACKSLASH), end)
        size = copy_bytes(data, at, stop - at, text, size)
        if stop < end and data[stop] == quote:
            return stop + 1, size
        if stop + 1 >= end:
            return -1, size
        at, size = _unescape(data, stop + 1, end, text, size)


def _unescape(data: Array, at: int, end: int, text: Array, size: int) -> tuple[int, int]:
    """Read an escape as Weka and Java's StreamTokenizer do: a letter, or an octal code point."""
    if not _ZERO <= data[at] <= _SEVEN:
        text[size] = _ESCAPED[data[at]]
        return at + 1, size + 1
    code, end = 0, min(at + 2 + (data[at] <= _THREE), end)
    while at < end and _ZERO <= data[at] <= _SEVEN:
        code, at = 8 * code + signed(data[at]) - _ZERO, at + 1
    if code < 0x80:
        text[size] = code
        return at, size + 1
    text[size], text[size + 1] = 0xC0 | code >> 6, 0x80 | code & 0x3F
    return at, size + 2


@kernel
def _lex(
    data: Array,
    text: Array,
    offsets: Array,
    kinds: Array,
    row_offsets: Array,
    lines: Array,
    braces: Array,
) -> int:
    """Fill the arrays. Return the row count, or -1 minus the line, from 0, of an unclosed quote."""
    at = size = cells = rows = line = 0
    while at < len(data):
        end = find_any(data, at, LF, CR, CR)
        first, flags, after_comma = cells, 0, True
        while at < end and data[at] != _PERCENT:
            byte, start = data[at], at
            at += 1
            if byte == _OPEN:
                flags |= LATER_BRACE if cells > first or flags else OPENS_WITH_BRACE
                flags |= UNCLOSED_BRACE
            elif byte == _CLOSE:
                flags &= ~UNCLOSED_BRACE
            elif byte == _COMMA and (flags or not after_comma):
                after_comma = True
            elif byte > SPACE:
                kinds[cells] = _VALUE
                if byte in (_SINGLE, _DOUBLE):
                    at, size = _unquote(data, start, end, text, size)
                    if at < 0:
                        return -1 - line
                else:
                    while byte != _COMMA and at < end and not _ends_word(data[at]):
                        at += 1
                    if at == start + 1 and byte in (_COMMA, _QUESTION):
                        kinds[cells] = _NOTHING if byte == _COMMA else _MISSING
                    else:
                        size = copy_bytes(data, start, at - start, text, size)
                after_comma = byte == _COMMA
                cells += 1
                offsets[cells] = size
        if cells > first or flags:
            lines[rows], braces[rows] = line, flags
            rows += 1
            row_offsets[rows] = cells
        at = after_line_end(data, end)
        line += 1
    return rows
