"""Work with lists of unequal length that lie end to end in one array."""

import numpy as np

from textfss.native import Array


def offsets_of(lengths: Array) -> Array:
    """Turn `lengths` (lists,) into int32 offsets (lists + 1,) that start at 0."""
    offsets = np.zeros(len(lengths) + 1, np.int32)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def ranges(starts: Array, lengths: Array) -> Array:
    """Return the ranges `start, start + 1, ...` of the given lengths, end to end."""
    offsets = offsets_of(lengths)
    return np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1], dtype=np.int32)


def grown(array: Array, size: int) -> Array:
    """Return `array` if it has `size` rows, or else a zero-padded copy at least twice as long."""
    if size <= len(array):
        return array
    larger = np.zeros((max(size, 2 * len(array)), *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger
