"""These loops touch every byte and every token of a corpus, and know nothing about language."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from textfss.arrays.interning import StringTable
from textfss.arrays.sparse import Sparse
from textfss.arrays.strings import own_buffers
from textfss.native import Array, kernel
from textfss.native.primitives import count_ones, match_mask, signed, trailing_zeros

ONE, ALL_BITS = np.uint64(1), np.uint64(2**64 - 1)
_POINT, _COMMA, _ZERO, _NINE = b".,09"


class Pieces(NamedTuple):
    distinct: pa.Array
    numbers: Array  # (pieces,) positions in `distinct`, in the order of the text
    starts: Array  # (texts + 1,) offsets into those
    edges: Array  # (pieces, 2) positions in `data`
    data: Array  # the texts, end to end

    def only(self, wanted: Array) -> "Pieces":
        """Keep the uses of the distinct pieces that this mask picks."""
        kept = np.flatnonzero(wanted.take(self.numbers))
        starts = np.searchsorted(kept, self.starts).astype(np.int32)
        return Pieces(self.distinct, self.numbers[kept], starts, self.edges[kept], self.data)


def cut_pieces(texts: pa.Array, byte_table: Array, has_decimals: bool) -> Pieces:
    """Cut texts at the bytes that the table maps to 0.

    If it keeps points and commas only for decimals, also cut at those that no digit can follow.
    """
    data, offsets = own_buffers(texts)
    folded = np.empty(len(data) + 64, np.uint8)
    _fold(data, byte_table, folded)
    if has_decimals:
        folded[len(data)] = 0
        _cut_at_stops(folded[1 : len(data) + 1].copy(), folded)
    edges = np.empty(len(data) + len(texts) + 64, np.int32)
    starts = np.zeros(len(offsets), np.int32)
    found = _find_edges(folded, offsets, edges, starts)
    table = StringTable(expected=found // 24)
    numbers = table.add_spans(folded, edges[:found])
    return Pieces(table.view(), numbers, starts, edges[:found].reshape(-1, 2), data)


def occurrences(numbers: Array, size: int) -> Array:
    counts = np.zeros(size, np.int32)
    _tally(numbers.view(np.uint32), counts)
    return counts


def expand(
    pieces: Array, starts: Array, offsets: Array, terms: Array, total: int
) -> tuple[Array, Array]:
    """Replace each piece p by `terms[offsets[p]:offsets[p + 1]]`.

    Return the tokens (total,) and each text's offset (texts + 1,) into them.
    """
    lengths = np.diff(offsets)
    # One lookup settles the usual piece: its term, or -1 for none, or -2 for several.
    only = np.where(lengths == 1, np.append(terms, 0)[offsets[:-1]], -1 - (lengths > 1))
    tokens, token_starts = np.empty(total + 1, np.int32), np.zeros_like(starts)
    unsigned = pieces.view(np.uint32), starts.view(np.uint32)
    _expand(*unsigned, only.astype(np.int32), offsets, terms, tokens, token_starts)
    return tokens[:total], token_starts


def count_tokens(tokens: Array, starts: Array, width: int) -> Sparse:
    """Count tokens into (texts, width). A row lists its terms in the order of first appearance."""
    indptr = np.zeros_like(starts)
    indices, counts = np.empty((2, len(tokens) + 1), np.int32)
    unsigned = tokens.view(np.uint32), starts.view(np.uint32)
    stored = _count(*unsigned, np.zeros(width, np.int32), indptr, indices.view(np.uint32), counts)
    return Sparse(indptr, indices[:stored], counts[:stored], width)


@kernel
def _fold(data: Array, table: Array, folded: Array) -> None:
    for at in range(len(data)):
        folded[at] = table[data[at]]


@kernel
def _cut_at_stops(following: Array, folded: Array) -> None:
    for at in range(len(following)):
        is_stop = (folded[at] == _POINT) | (folded[at] == _COMMA)
        may_be_digit = ((following[at] >= _ZERO) & (following[at] <= _NINE)) | (following[at] > 127)
        folded[at] = 0 if is_stop & ~may_be_digit else folded[at]


@kernel
def _find_edges(folded: Array, offsets: Array, edges: Array, starts: Array) -> int:
    """Write each piece's start and end, and count them. `folded` and `edges` need 64 to spare."""
    found = np.uint64(0)
    for text in range(len(offsets) - 1):
        end = signed(offsets[text + 1])
        carry = np.uint64(0)
        for at in range(offsets[text], end + 1, 64):
            inside = ~match_mask(folded, at, 0)
            if end - at < 64:
                inside &= ~(ALL_BITS << np.uint64(end - at))
            changes = inside ^ (inside << ONE | carry)
            carry = inside >> np.uint64(63)
            slot = found
            found += np.uint64(count_ones(changes))
            while slot < found:
                # Writing a fixed number, some of them rubbish, beats a loop that mispredicts.
                for _ in range(14):
                    edges[slot] = at + trailing_zeros(changes)
                    changes &= changes - ONE
                    slot += ONE
        starts[text + 1] = found >> ONE
    return int(found)


@kernel
def _tally(numbers: Array, counts: Array) -> None:
    for at in range(len(numbers)):
        counts[numbers[at]] += 1


@kernel
def _expand(
    pieces: Array,
    starts: Array,
    only: Array,
    offsets: Array,
    terms: Array,
    tokens: Array,
    token_starts: Array,
) -> None:
    made = np.uint64(0)
    for text in range(len(starts) - 1):
        for at in range(starts[text], starts[text + 1]):
            piece = pieces[at]
            term = only[piece]
            tokens[made] = term
            made += np.uint64(term >= 0)
            if term == -2:
                for entry in range(offsets[piece], offsets[piece + 1]):
                    tokens[made] = terms[entry]
                    made += ONE
        token_starts[text + 1] = made


@kernel
def _count(
    tokens: Array, starts: Array, seen: Array, indptr: Array, indices: Array, counts: Array
) -> int:
    """Do the work of `count_tokens`. `seen` (width,) is all zeros, before and after."""
    stored = np.uint64(0)
    for text in range(len(starts) - 1):
        first = stored
        for at in range(starts[text], starts[text + 1]):
            term = tokens[at]
            indices[stored] = term
            stored += np.uint64(seen[term] == 0)
            seen[term] += 1
        for cell in range(first, stored):
            counts[cell] = seen[indices[cell]]
            seen[indices[cell]] = 0
        indptr[text + 1] = stored
    return int(stored)
