"""Put strings in quotes, with the escapes of CSV, ARFF or JSON."""

import json

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textfss.arrays.strings import SLACK, buffers, from_buffers, read_word
from textfss.io.files.blocks import pooled
from textfss.native import Array, kernel
from textfss.native.primitives import signed, store_word, trailing_zeros

_ONES, _HIGH_BITS = np.uint64(0x0101010101010101), np.uint64(0x8080808080808080)
_LONGEST_ESCAPE = 8


class Quoting:
    """Call this to quote strings. It can escape the quote, backslash and control characters."""

    def __init__(self, quote: str, escapes: dict[str, str]) -> None:
        self._quote = ord(quote)
        self._stop_below = 32 if min(escapes) < " " else 0
        written = [escapes.get(chr(byte), chr(byte)).encode("latin-1") for byte in range(256)]
        self._words = np.array([int.from_bytes(text, "little") for text in written], np.uint64)
        self._lengths = np.array([len(text) for text in written], np.int64)

    def __call__(self, texts: pa.Array, where: pa.Array | None = None) -> pa.Array:
        """Quote every string, or those for which `where` is true. Nulls stay."""
        data, offsets = buffers(texts)
        chosen = np.ones(len(texts), bool)
        if where is not None:
            if not where.true_count:
                return texts
            chosen = where.fill_null(False).to_numpy(zero_copy_only=False)
        escapes = self._quote, self._stop_below, self._words, self._lengths
        bounds = np.zeros(len(offsets), np.int32)
        size = int(offsets[-1] - offsets[0]) * 9 // 8 + 2 * len(texts) + 64
        while not _quote(data, offsets, chosen, *escapes, out := pooled(size), bounds):
            size *= 2
        quoted = from_buffers(out, bounds)
        return pc.if_else(texts.is_valid(), quoted, texts) if texts.null_count else quoted


csv_strings = Quoting('"', {'"': '""'})
arff_strings = Quoting("'", {"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r", "\t": "\\t"})
json_strings = Quoting('"', {c: json.dumps(c)[1:-1] for c in map(chr, (*range(32), *b'"\\'))})


def _below(word: np.uint64, limit: int) -> np.uint64:
    """Return a mask whose lowest set bit is in the word's first byte that is less than `limit`."""
    return (word - _ONES * np.uint64(limit)) & ~word & _HIGH_BITS


def _equal(word: np.uint64, byte: int) -> np.uint64:
    return _below(word ^ _ONES * np.uint64(byte), 1)


@kernel
def _quote(
    data: Array,
    offsets: Array,
    chosen: Array,
    quote: int,
    stop_below: int,
    words: Array,
    lengths: Array,
    out: Array,
    bounds: Array,
) -> int:
    """Copy the strings into `out`, quoting the (rows,) `chosen`. Return whether there was room."""
    size = 0
    for row in range(len(chosen)):
        at, end, quoted = signed(offsets[row]), signed(offsets[row + 1]), chosen[row]
        out[size] = quote
        size += quoted
        while True:
            if size + _LONGEST_ESCAPE + SLACK > len(out):
                return False
            if at >= end:
                break
            word = read_word(data, at)
            store_word(out, size, word)
            special = _equal(word, quote) | _equal(word, 92) | _below(word, stop_below)
            if at + 8 <= end and not (special and quoted):
                at, size = at + 8, size + 8
                continue
            plain = min(trailing_zeros(special) >> 3 if quoted else 8, end - at)
            at, size = at + plain, size + plain
            if at < end:
                store_word(out, size, words[data[at]])
                at, size = at + 1, size + lengths[data[at]]
        out[size] = quote
        size += quoted
        bounds[row + 1] = size
    return True
