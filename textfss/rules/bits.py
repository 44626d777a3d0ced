"""Holds sets of rows as the bits of a Python integer, or of an array of 64-bit words."""

import numpy as np

from textfss.native import Array, kernel
from textfss.native.primitives import trailing_zeros


def as_bits(mask: Array) -> int:
    return int.from_bytes(np.packbits(mask, bitorder="little").tobytes(), "little")


def without(rows: int, others: int) -> int:
    """Return `rows & ~others`, several times faster since no negative number is made."""
    return rows ^ (rows & others)


def as_mask(bits: int, rows: int) -> Array:
    packed = np.frombuffer(bits.to_bytes(-(-rows // 8), "little"), np.uint8)
    return np.unpackbits(packed, count=rows, bitorder="little").view(bool)


def members(words: Array) -> Array:
    """Return the positions of the bits that are set, in rising order."""
    found = np.empty(int(np.bitwise_count(words).sum()), np.uint32)
    _list_bits(words, found)
    return found


@kernel
def _list_bits(words: Array, found: Array) -> None:
    count = 0
    for at, word in enumerate(words):
        while word:
            found[count] = 64 * at + trailing_zeros(word)
            count, word = count + 1, word & (word - np.uint64(1))
