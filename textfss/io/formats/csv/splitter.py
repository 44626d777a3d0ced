"""Split delimited text into cells. Unlike the library parsers, this finds every unclosed quote."""

from dataclasses import dataclass

import numpy as np

from textfss.arrays.strings import SLACK, copy_bytes, from_buffers
from textfss.io.files.blocks import (
    CR,
    LF,
    SPACE,
    Block,
    after_line_end,
    find_any,
    lines_between,
    pooled,
)
from textfss.io.sheets.grid import Rows
from textfss.native import Array, kernel
from textfss.native.primitives import count_ones, match_mask, trailing_zeros

NO_QUOTE = -1
_ONE = np.uint64(1)
_ROWS, _USED, _FAULT_LINE, _SPANS_LINES, _BLANKS = range(5)


@dataclass(frozen=True)
class Split:
    rows: Rows  # those before any fault
    used: int  # bytes; the rest is a row that goes on in the next block
    fault_line: int  # where a quote opens that does not close properly, or 0
    spans_lines: bool  # some quoted cell holds a line break


def split(block: Block, delimiter: str, quote: str, backslash: bool = False) -> Split:
    """Split a block. Inside quotes, a quote is doubled, or with `backslash` follows a backslash."""
    text = pooled(len(block.data) + SLACK)
    delimiters, breaks = (_count(block.data, *pair) for pair in ([ord(delimiter)] * 2, [LF, CR]))
    offsets = np.empty(delimiters + breaks + 3, np.int32)
    row_offsets, lines = np.empty(breaks + 3, np.int32), np.empty(breaks + 2, np.int64)
    blanks, state = np.empty((breaks + 2, 2), np.int64), np.zeros(5, np.int64)
    quote_byte = ord(quote) if quote else NO_QUOTE
    special = ord(delimiter), quote_byte, ord("\\") if backslash else quote_byte
    filled = text, offsets, row_offsets, lines, blanks, state
    _split(block.data, *special, block.line, block.is_last, *filled)
    count, used, fault_line, spans_lines, skipped = state.tolist()
    cells = from_buffers(text, offsets[: row_offsets[count] + 1])
    row_offsets = row_offsets[: count + 1].copy()
    rows = Rows(cells, row_offsets, lines[:count].copy(), blanks[:skipped].copy())
    return Split(rows, used, fault_line, bool(spans_lines))


@kernel
def _count(data: Array, first: int, second: int) -> int:
    """Count the bytes that equal `first` or `second`."""
    whole, count = len(data) - len(data) % 64, 0
    for at in range(0, whole, 64):
        count += count_ones(match_mask(data, at, first) | match_mask(data, at, second))
    for at in range(whole, len(data)):
        count += data[at] == first or data[at] == second
    return count


def _skip_spaces(data: Array, at: int, delimiter: int) -> int:
    while at < len(data) and data[at] == SPACE and delimiter != SPACE:
        at += 1
    return at


def _is_blank(text: Array, start: int, end: int) -> bool:
    while start < end and text[start] <= SPACE:
        start += 1
    return start == end


@kernel
def _split(
    data: Array,
    delimiter: int,
    quote: int,
    escape: int,
    line: int,
    is_last: bool,
    text: Array,
    offsets: Array,
    row_offsets: Array,
    lines: Array,
    blanks: Array,
    state: Array,
) -> None:
    """Fill `text` and the arrays after it, as `Rows` describes them; `state` gets the counts."""
    at = size = cells = rows = 0
    offsets[0] = row_offsets[0] = 0
    while at < len(data):
        lines[rows] = line
        row_start, was_quoted = size, False
        while True:
            while at + 64 <= len(data):  # the plain cells that end before any quote or line end
                stops = match_mask(data, at, LF) | match_mask(data, at, CR)
                stops |= match_mask(data, at, quote)
                ends, base = match_mask(data, at, delimiter) & (stops - _ONE) & ~stops, at
                while ends:
                    stop, ends = base + trailing_zeros(ends), ends & ends - _ONE
                    size, at = copy_bytes(data, at, stop - at, text, size), stop + 1
                    cells += 1
                    offsets[cells] = size
                if stops or at == base:
                    break
            opening = _skip_spaces(data, at, delimiter)
            if opening < len(data) and data[opening] == quote:
                was_quoted, at = True, opening + 1
                while True:
                    stop = find_any(data, at, quote, escape, escape)
                    if stop == len(data):
                        state[_FAULT_LINE] = line if is_last else 0
                        return
                    size, at = copy_bytes(data, at, stop - at, text, size), stop + 1
                    if data[stop] == escape and at < len(data) and data[at] in (quote, escape):
                        text[size], size, at = data[at], size + 1, at + 1
                    elif data[stop] == quote:
                        break
                    else:
                        text[size], size = escape, size + 1
                at = _skip_spaces(data, at, delimiter)
                if at < len(data) and data[at] != delimiter and data[at] != LF and data[at] != CR:
                    state[_FAULT_LINE] = line
                    return
                breaks = lines_between(data, opening, at)
                state[_SPANS_LINES] |= breaks > 0
                line += breaks
            else:
                stop = find_any(data, at, delimiter, LF, CR)
                size = copy_bytes(data, at, stop - at, text, size)
                at = stop
            cells += 1
            offsets[cells] = size
            if at == len(data) or data[at] != delimiter:
                break
            at += 1
        at = after_line_end(data, at)
        line += 1
        # A lone "" is how a one-column file writes an empty text.
        if _is_blank(text, row_start, size) and not (was_quoted and cells == row_offsets[rows] + 1):
            blanks[state[_BLANKS], 0] = lines[rows]
            blanks[state[_BLANKS], 1] = cells - row_offsets[rows]
            state[_BLANKS] += 1
            size, cells = row_start, row_offsets[rows] + 0
        else:
            rows += 1
            row_offsets[rows] = cells
        state[_ROWS], state[_USED] = rows, at
