"""Helpers for lists of unequal length that lie end to end in one array."""

import numpy as np

from textfss.native import Array


def offsets_of(lengths: Array) -> Array:
    offsets = np.zeros(len(lengths) + 1, np.int32)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def ranges(starts: Array, lengths: Array) -> Array:
    """The ranges `start, start + 1, ...` of the given lengths, end to end."""
    offsets = offsets_of(lengths)
    return np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1], dtype=np.int32)


def grown(array: Array, size: int) -> Array:
    """`array`, or a copy padded with zeros, with at least `size` rows. It grows geometrically."""
    if size <= len(array):
        return array
    larger = np.zeros((max(size, 2 * len(array)), *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger
