"""Hold many strings in Arrow's layout, without a Python object for each."""

import numpy as np
import pyarrow as pa

from textfss.arrays.offsets import grown, offsets_of
from textfss.native import Array, kernel
from textfss.native.primitives import load_word, prefetch, store_word
from textfss.runtime.errors import DataError

MAX_BYTES = 2**31 - 64  # offsets are 32-bit
_LONG = 64  # the mean length in bytes above which Arrow's `take` is used
SLACK = 16  # bytes past a string's end that `copy_bytes` may overwrite


def buffers(strings: pa.Array) -> tuple[Array, Array]:
    """View an Arrow string array as two arrays: string i is `data[offsets[i]:offsets[i + 1]]`."""
    if not len(strings):
        return np.zeros(0, np.uint8), np.zeros(1, np.int32)
    _, offsets, data = strings.buffers()
    bounds = np.frombuffer(offsets, np.int32, len(strings) + 1, 4 * strings.offset)
    return np.frombuffer(data or b"", np.uint8), bounds


def own_buffers(strings: pa.Array) -> tuple[Array, Array]:
    """Do as `buffers` does, but leave out the bytes around a slice, so that offsets start at 0."""
    data, offsets = buffers(strings)
    return data[offsets[0] : offsets[-1]], offsets - offsets[0]


def from_buffers(data: Array, offsets: Array) -> pa.Array:
    used = pa.py_buffer(data[: offsets[-1]])
    return pa.StringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), used)


def string_array(values: object) -> pa.Array:
    return pa.array(values, pa.string())


def take_strings(strings: pa.Array, chosen: Array) -> pa.Array:
    """Do what Arrow's `take` does, several times faster on short strings far apart in memory."""
    data, offsets = buffers(strings)
    if offsets[-1] - offsets[0] > _LONG * len(strings):
        return strings.take(chosen)
    starts = offsets.take(chosen)
    new_offsets = offsets_of(offsets[1:].take(chosen) - starts)
    new_data = np.empty(int(new_offsets[-1]) + SLACK, np.uint8)
    _gather(data, starts, new_data, new_offsets)
    return from_buffers(new_data, new_offsets)


def numbered(before: str, numbers: Array, after: str = "") -> pa.Array:
    """Spell each non-negative integer between two texts, which may come from a file's name."""
    head, tail = (np.frombuffer(t.encode(errors="replace"), np.uint8) for t in (before, after))
    longest = len(head) + len(str(numbers.max(initial=0))) + len(tail)
    if len(numbers) * longest > MAX_BYTES:
        raise DataError("the names of so many rows pass the limit of 2 GB")
    data = np.empty(len(numbers) * longest + SLACK, np.uint8)
    offsets = np.zeros(len(numbers) + 1, np.int32)
    _spell(head, np.ascontiguousarray(numbers, np.int64).view(np.uint64), tail, data, offsets)
    return from_buffers(data, offsets)


class StringList:
    """This list of strings grows at its end, and earlier views of it stay valid."""

    def __init__(self) -> None:
        self._data = np.zeros(1 << 16, np.uint8)
        self._offsets = np.zeros(1 << 10, np.int32)
        self._count = 0

    def __len__(self) -> int:
        return self._count

    @property
    def nbytes(self) -> int:
        return int(self._offsets[self._count])

    def view(self) -> pa.Array:
        """Return the strings so far as an Arrow array, without copying them."""
        return from_buffers(self._data, self._offsets[: self._count + 1])

    def extend(self, strings: pa.Array) -> None:
        data, offsets = own_buffers(strings)
        start, size = self.nbytes, len(data)
        self._reserve(len(strings), size)
        self._data[start : start + size] = data
        self._offsets[self._count : self._count + len(offsets)] = offsets + start
        self._count += len(strings)

    def truncate(self, count: int) -> None:
        """Keep the first strings only. Views of the others are then no longer valid."""
        self._count = count

    def _reserve(self, strings: int, size: int) -> None:
        if self.nbytes + size > MAX_BYTES:
            raise DataError("the distinct strings of this input pass the limit of 2 GB")
        self._data = grown(self._data, self.nbytes + size + SLACK)
        self._offsets = grown(self._offsets, self._count + strings + 1)


def read_word(data: Array, at: int) -> np.uint64:
    """Read eight bytes as `load_word` does, with zeros for those past the end of `data`."""
    if at + 8 <= len(data):
        return load_word(data, at)
    word = np.uint64(0)
    for index in range(len(data) - 1, at - 1, -1):  # downward, or LLVM unrolls it into pages
        word = word << np.uint64(8) | np.uint64(data[np.uint64(index)])
    return word


def copy_bytes(source: Array, start: int, length: int, target: Array, at: int) -> int:
    """Copy eight bytes at a time, and return the new end. `target` needs `SLACK` to spare."""
    store_word(target, at, read_word(source, start))
    for step in range(8, length, 8):
        store_word(target, at + step, read_word(source, start + step))
    return at + length


@kernel
def _gather(data: Array, starts: Array, new_data: Array, new_offsets: Array) -> None:
    for at in range(len(starts)):
        prefetch(data, starts[min(at + 16, len(starts) - 1)])
        length = new_offsets[at + 1] - new_offsets[at]
        copy_bytes(data, starts[at], length, new_data, new_offsets[at])


@kernel
def _spell(head: Array, numbers: Array, tail: Array, data: Array, offsets: Array) -> None:
    at, ten = 0, np.uint64(10)
    for row, number in enumerate(numbers):
        at, rest = copy_bytes(head, 0, len(head), data, at) + 1, number
        while rest >= ten:
            at, rest = at + 1, rest // ten
        for place in range(at - 1, offsets[row] + len(head) - 1, -1):
            data[np.uint64(place)], number = np.uint64(48) + number % ten, number // ten
        at = offsets[row + 1] = copy_bytes(tail, 0, len(tail), data, at)
