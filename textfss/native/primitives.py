"""Kernels call these for single machine instructions, which the compiler swaps for the bodies."""

from typing import Any

import numpy as np

from textfss.native.types import Array

LANES = 16  # float32 numbers that are worked on at once, and that fill a cache line


def load_word(data: Array, at: int) -> np.uint64:
    """Read eight bytes, which must all lie inside `data`, as a little-endian integer."""
    return np.uint64(int.from_bytes(data[at : at + 8].tobytes(), "little"))


def store_word(data: Array, at: int, word: np.uint64) -> None:
    """Write `word` as eight little-endian bytes, which must all lie inside `data`."""
    data[at : at + 8] = np.frombuffer(int(word).to_bytes(8, "little"), np.uint8)


def match_mask(data: Array, at: int, byte: int) -> np.uint64:
    """Return a mask whose bit i is `data[at + i] == byte`. All 64 bytes must lie inside `data`."""
    return load_word(np.packbits(data[at : at + 64] == byte, bitorder="little"), 0)


def trailing_zeros(bits: np.uint64) -> int:
    return (int(bits) & -int(bits)).bit_length() - 1 if bits else 64


def count_ones(bits: np.uint64) -> int:
    return int(bits).bit_count()


def prefetch(data: Array, index: int | np.integer[Any]) -> None:
    """Start to bring `data[index]` into the cache. Any index is safe."""


def signed(value: Any) -> int:
    """Convert to int64. Under numba, `int` would keep an unsigned type unsigned."""
    wide: Any = np.int64(value)
    return wide


def load_lanes(table: Array, row: int | np.integer[Any]) -> Array:
    """Read a row of a float32 table of the shape (rows, LANES), to hold it in registers."""
    return table[row].copy()


def store_lanes(table: Array, row: int | np.integer[Any], lanes: Array) -> None:
    table[row] = lanes


def add_lanes(total: Array, lanes: Array, factor: float) -> Array:
    """Return `total + lanes * factor`. It rounds twice, so that every processor agrees."""
    return total + lanes * np.float32(factor)


def multiply_lanes(one: Array, other: Array) -> Array:
    return one * other
