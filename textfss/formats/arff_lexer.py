"""Splits ARFF lines into tokens, as Weka does: header and data alike."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from textfss.errors import DataError
from textfss.formats.blocks import CR, LF, SPACE, TAB, Block, after_line_end, find_any
from textfss.formats.grid import Rows
from textfss.native import Array, kernel
from textfss.strings import SLACK, copy_bytes, from_buffers

OPENS_WITH_BRACE, LATER_BRACE, UNCLOSED_BRACE = 1, 2, 4
_COMMA, _PERCENT, _OPEN, _CLOSE, _SINGLE, _DOUBLE, _BACKSLASH, _QUESTION = b",%{}'\"\\?"
_N, _R, _T = b"nrt"


@dataclass(frozen=True)
class Tokens:
    rows: Rows  # a gap, which is a bare ? or nothing between two commas, is null
    braces: Array  # flags for each row

    def after(self, count: int) -> "Tokens":
        return Tokens(self.rows.after(count), self.braces[count:])


def tokens_of(name: str, block: Block) -> Tokens:
    size = len(block.data)
    text, present = np.empty(size + SLACK, np.uint8), np.empty(size + 2, np.bool_)
    offsets = np.zeros(size + 3, np.int32)
    row_offsets, lines, braces = np.zeros((3, size // 2 + 3), np.int32)
    count = _lex(block.data, text, offsets, present, row_offsets, lines, braces)
    if count < 0:
        raise DataError(f"{name}, line {block.line - 1 - count}: a quote is never closed")
    total = row_offsets[count]
    _, bounds, data = from_buffers(text, offsets[: total + 1]).buffers()
    valid = pa.py_buffer(np.packbits(present[:total], bitorder="little"))
    cells = pa.StringArray.from_buffers(total, bounds, data, valid)
    rows = Rows(cells, row_offsets[: count + 1].copy(), lines[:count].astype(np.int64) + block.line)
    return Tokens(rows, braces[:count].copy())


def _ends_word(byte: int) -> bool:
    return byte <= SPACE or byte in (_COMMA, _OPEN, _CLOSE, _PERCENT)


def _unquote(data: Array, at: int, end: int, text: Array, size: int) -> tuple[int, int]:
    """Copy the quoted token at `at`. Returns the position past it, or -1, and the new size."""
    quote = data[at]
    at += 1
    while True:
        stop = min(find_any(data, at, quote, _BACKSLASH, _BACKSLASH), end)
        size = copy_bytes(data, at, stop - at, text, size)
        if stop < end and data[stop] == quote:
            return stop + 1, size
        if stop + 1 >= end:
            return -1, size
        escaped = data[stop + 1]
        text[size] = (
            LF if escaped == _N else CR if escaped == _R else TAB if escaped == _T else escaped
        )
        at, size = stop + 2, size + 1


@kernel
def _lex(
    data: Array,
    text: Array,
    offsets: Array,
    present: Array,
    row_offsets: Array,
    lines: Array,
    braces: Array,
) -> int:
    """Returns the number of rows, or -1 minus the line, from 0, of an unclosed quote."""
    at = size = cells = rows = line = 0
    while at < len(data):
        end = find_any(data, at, LF, CR, CR)
        first, flags, after_comma = cells, 0, True
        while at < end and data[at] != _PERCENT:
            byte, start = data[at], at
            at += 1
            if byte == _OPEN:
                flags |= UNCLOSED_BRACE | (
                    LATER_BRACE if cells > first or flags else OPENS_WITH_BRACE
                )
            elif byte == _CLOSE:
                flags &= ~UNCLOSED_BRACE
            elif byte == _COMMA and (flags or not after_comma):
                after_comma = True
            elif byte > SPACE:
                present[cells] = True
                if byte in (_SINGLE, _DOUBLE):
                    at, size = _unquote(data, start, end, text, size)
                    if at < 0:
                        return -1 - line
                else:
                    while byte != _COMMA and at < end and not _ends_word(data[at]):
                        at += 1
                    if at == start + 1 and byte in (_COMMA, _QUESTION):
                        present[cells] = False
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
