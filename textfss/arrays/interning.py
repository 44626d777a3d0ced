"""Intern strings: a hash table gives each distinct string a number."""

import numpy as np
import pyarrow as pa

from textfss.arrays.strings import SLACK, StringList, buffers, copy_bytes, read_word
from textfss.native import Array, kernel
from textfss.native.primitives import load_word, prefetch, signed

Key = tuple[np.uint64, np.uint64, np.uint64]

_MIX_A = np.uint64(0x9E3779B97F4A7C15)
_MIX_B = np.uint64(0xC2B2AE3D27D4EB4F)
_MIX_C = np.uint64(0x165667B19E3779F9)
_ONE, _TWO, _THREE, _HALF = map(np.uint64, (1, 2, 3, 32))
_GROUP = 128  # strings hashed together, so that their cache misses overlap
_KEY_BYTES = 24
_RECENT_BITS = 14
# The three words from 4 * n on mask the first n bytes.
_MASKS = (255 * np.tri(_KEY_BYTES + 1, 32, -1, np.uint8)).view(np.uint64).reshape(-1)


class StringTable(StringList):
    """A table numbers distinct strings from 0, in the order in which `add` first meets them."""

    def __init__(self, expected: int = 0) -> None:
        super().__init__()
        # Addressing is open. A slot is 0, or 32 bits of hash above the string's number plus one.
        self._slots = np.zeros(1 << max(10, (2 * expected).bit_length()), np.uint64)
        # This caches short strings, each as three words and its length plus one above its number.
        # Running text is mostly these, and one load with no branch settles each of them.
        self._recent = np.zeros(4, np.uint64)

    @classmethod
    def of(cls, strings: pa.Array) -> "StringTable":
        table = cls(len(strings))
        table.add(strings)
        return table

    def add(self, strings: pa.Array, repeating: bool = False) -> Array:
        """Return each string's number, adding new ones. Say `repeating` if most are repeats."""
        return self._add(*buffers(strings), 1, repeating)

    def add_spans(self, data: Array, bounds: Array) -> Array:
        """Number the strings `data[bounds[2 * i]:bounds[2 * i + 1]]`, which often repeat."""
        return self._add(data, bounds, 2, repeating=True)

    def find(self, strings: pa.Array) -> Array:
        """Return each string's number, or -1 if it is absent. Many threads may do so at once."""
        numbers = np.empty(len(strings), np.int32)
        self._look_up(*buffers(strings), 1, numbers, 0, insert=False)
        return numbers

    def _add(self, data: Array, bounds: Array, stride: int, repeating: bool) -> Array:
        numbers = np.empty((len(bounds) + stride - 2) // stride, np.int32)
        if repeating and len(self._recent) == 4 and len(numbers) > 1 << _RECENT_BITS:
            self._recent = np.zeros(4 << _RECENT_BITS, np.uint64)
        done = 0
        while (done := self._look_up(data, bounds, stride, numbers, done, True)) < len(numbers):
            if 2 * (self._count + 1) > len(self._slots):
                old, self._slots = self._slots, np.zeros(2 * len(self._slots), np.uint64)
                _rehash(old, self._slots)
            length = int(bounds[done * stride + 1] - bounds[done * stride])
            self._reserve(len(self._slots) // 2 - self._count, length)
        return numbers

    def _look_up(
        self, data: Array, bounds: Array, stride: int, numbers: Array, first: int, insert: bool
    ) -> int:
        count = np.array([self._count])
        strings = data, bounds.view(np.uint32), stride
        table = self._recent, self._slots, self._data, self._offsets.view(np.uint32), count
        misses, tags = np.empty((2, _GROUP), np.uint64)
        done = _number(*strings, numbers, first, insert, _MASKS, misses, tags, *table)
        if insert:
            self._count = int(count[0])
        return done


def partitions_of(strings: pa.Array, partitions: int, salt: int) -> Array:
    """Hash each string to one of at most 256 partitions, the same one in every process."""
    assigned = np.empty(len(strings), np.uint8)
    _partition(*buffers(strings), partitions, salt, _MASKS, assigned)
    return assigned


def _masked(one: np.uint64, two: np.uint64, three: np.uint64, length: int, masks: Array) -> Key:
    row = np.uint64(4 * min(length, _KEY_BYTES))
    return one & masks[row], two & masks[row + _ONE], three & masks[row + _TWO]


def _whole_key(data: Array, start: int, length: int, masks: Array) -> Key:
    """Return what `_key` does, but faster, where 24 bytes can be read from `start`."""
    words = load_word(data, start), load_word(data, start + 8), load_word(data, start + 16)
    return _masked(*words, length, masks)


def _key(data: Array, start: int, length: int, masks: Array) -> Key:
    """Return a string's first 24 bytes as three words, padded with zeros."""
    words = read_word(data, start), read_word(data, start + 8), read_word(data, start + 16)
    return _masked(*words, length, masks)


def _line(key: Key, recent: Array) -> np.uint64:
    mixed = (key[0] + key[1] * np.uint64(9) + key[2]) * _MIX_A
    return mixed >> np.uint64(62 - _RECENT_BITS) & np.uint64(len(recent) - 4)


def _hash(data: Array, start: int, length: int, key: Key, masks: Array) -> np.uint64:
    mixed = key[0] * _MIX_A ^ key[1] * _MIX_B ^ key[2] * _MIX_C
    for step in range(_KEY_BYTES, length, 8):
        word = read_word(data, start + step) & masks[np.uint64(4 * min(length - step, 8))]
        mixed = (mixed ^ mixed >> np.uint64(29) ^ word) * _MIX_B
    return (mixed ^ mixed >> _HALF) * _MIX_A >> _HALF


def _same_tail(
    data: Array, start: int, pool: Array, stored: int, length: int, masks: Array
) -> bool:
    for step in range(_KEY_BYTES, length, 8):
        difference = read_word(data, start + step) ^ load_word(pool, stored + step)
        if difference & masks[np.uint64(4 * min(length - step, 8))]:
            return False
    return True


@kernel
def _number(
    data: Array,
    bounds: Array,
    stride: int,
    numbers: Array,
    first: int,
    insert: bool,
    masks: Array,
    misses: Array,
    tags: Array,
    recent: Array,
    slots: Array,
    pool: Array,
    offsets: Array,
    count: Array,
) -> int:
    """Fill `numbers` (strings,) from `first` until the table is full. Return how far it got."""
    wrap = np.uint64(len(slots) - 1)
    room = min(len(slots) // 2, len(offsets) - 1)
    for group in range(first, len(numbers), _GROUP):
        missed = np.uint64(0)
        for index in range(np.uint64(group), np.uint64(min(group + _GROUP, len(numbers)))):
            at = index * np.uint64(stride)
            start = signed(bounds[at])
            length = signed(bounds[at + _ONE]) - start
            differs = _ONE
            if start + _KEY_BYTES <= len(data):
                key = _whole_key(data, start, length, masks)
                line = _line(key, recent)
                differs = recent[line] ^ key[0] | recent[line + _ONE] ^ key[1]
                differs |= recent[line + _TWO] ^ key[2]
                entry = recent[line + _THREE]
                differs |= entry >> _HALF ^ np.uint64(length + 1)
                numbers[index] = entry
            misses[missed] = index
            missed += np.uint64(differs != 0)
        for miss in range(missed):
            at = misses[miss] * np.uint64(stride)
            start = signed(bounds[at])
            length = signed(bounds[at + _ONE]) - start
            tags[miss] = _hash(data, start, length, _key(data, start, length, masks), masks)
            prefetch(slots, tags[miss] & wrap)
        for miss in range(missed):
            prefetch(offsets, np.uint32(slots[tags[miss] & wrap]))
        for miss in range(missed):
            after = np.uint32(slots[tags[miss] & wrap])
            prefetch(pool, offsets[after - np.uint64(after > 0)])
        for miss in range(missed):
            index, tag = misses[miss], tags[miss]
            at = index * np.uint64(stride)
            start = signed(bounds[at])
            length = signed(bounds[at + _ONE]) - start
            key = _key(data, start, length, masks)
            slot, number = tag & wrap, -1
            while slots[slot]:
                if slots[slot] >> _HALF == tag:
                    after = np.uint32(slots[slot])
                    stored = signed(offsets[after - _ONE])
                    known = _key(pool, stored, length, masks)
                    differs = (known[0] ^ key[0]) | (known[1] ^ key[1]) | (known[2] ^ key[2])
                    differs |= np.uint64(signed(offsets[after]) - stored - length)
                    if not differs and _same_tail(data, start, pool, stored, length, masks):
                        number = signed(after) - 1
                        break
                slot = (slot + _ONE) & wrap
            if number < 0 and insert:
                number = count[0]
                end = signed(offsets[number])
                if number >= room or end + length + SLACK > len(pool):
                    return signed(index)
                offsets[number + 1] = copy_bytes(data, start, length, pool, end)
                slots[slot] = tag << _HALF | np.uint64(number + 1)
                count[0] = number + 1
            numbers[index] = number
            if insert and length <= _KEY_BYTES:
                line = _line(key, recent)
                recent[line], recent[line + _ONE], recent[line + _TWO] = key
                recent[line + _THREE] = np.uint64(length + 1) << _HALF | np.uint64(number)
    return len(numbers)


@kernel
def _partition(
    data: Array, offsets: Array, partitions: int, salt: int, masks: Array, assigned: Array
) -> None:
    for at in range(len(assigned)):
        start = signed(offsets[at])
        length = signed(offsets[at + 1]) - start
        tag = _hash(data, start, length, _key(data, start, length, masks), masks)
        # Mix again, or the strings of one partition would crowd into a few of a table's slots.
        mixed = (tag + np.uint64(salt) * _MIX_C) * _MIX_A
        assigned[at] = ((mixed ^ mixed >> _HALF) * _MIX_B >> _HALF) * np.uint64(partitions) >> _HALF


@kernel
def _rehash(old: Array, new: Array) -> None:
    wrap = np.uint64(len(new) - 1)
    for entry in old:
        if entry:
            slot = entry >> _HALF & wrap
            while new[slot]:
                slot = (slot + _ONE) & wrap
            new[slot] = entry
