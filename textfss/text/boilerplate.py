"""Find the lines that many documents repeat, and take them out. A line is known by its hash."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa

from textfss.arrays.strings import from_buffers, own_buffers, read_word
from textfss.data.dataset import Batch, Dataset, Shards
from textfss.native import Array, kernel
from textfss.native.primitives import match_mask, trailing_zeros
from textfss.runtime.locks import cached_property
from textfss.runtime.parallel import ordered_map
from textfss.runtime.spool import Spool, memory
from textfss.text.spans import STOP

MANY, FEWEST = 10, 3  # distinct documents with a line; a third of a small corpus will do
SHORT_MESSAGE = 280  # bytes
_PARTITIONS = 32
_SPACE, _LINE_FEED, _RETURN = b" \n\r"
_MIX, _HALF = np.uint64(0x9E3779B97F4A7C15), np.uint64(32)
_EACH_BYTE = 0x0101010101010101
_LOW_BITS, _HIGH_BITS = np.uint64(0x7F * _EACH_BYTE), np.uint64(0x80 * _EACH_BYTE)
_FROM_A, _PAST_Z = (np.uint64((0x80 - ord(first)) * _EACH_BYTE) for first in "A[")


@dataclass(frozen=True)
class Boilerplate:
    lines: list[int]  # hashes, rising
    corpus: int  # a hash of the fitted texts, so that shards fitted apart never count as alike

    def __post_init__(self) -> None:
        if not all(0 < line < 2**64 for line in self.lines):
            raise ValueError("a line's hash is out of range")

    @classmethod
    def fit(cls, corpus: Dataset) -> "Boilerplate":
        """Look at every text once. What does not fit in memory waits in temporary files."""
        figures = np.zeros(2, np.uint64)
        if isinstance(shards := corpus.batches, Shards):
            figures = corpus.total(lambda batches: sum((_uses(b)[1] for b in batches), figures))
            each = shards.fold_in_partitions(_summary, _merged, _split)
            parts = each(partial(_repeated, least=_least(figures)))
        else:

            def uses() -> Iterator[Array]:
                for pairs, more in ordered_map(_uses, corpus.batches):
                    np.add(figures, more, out=figures)
                    yield pairs

            parts = ordered_map(lambda part: _repeated(part, _least(figures)), _parted(uses()))
        lines = np.sort(np.concatenate(list(parts)))
        return cls(lines.tolist(), int(figures[1]))

    def strip(self, texts: pa.Array) -> pa.Array:
        """Take the lines out, except from a short message that has no others."""
        data, offsets = own_buffers(texts)
        hashes, bounds, starts = _lines(data, offsets)
        found, left = np.empty(len(hashes), bool), data.copy()
        _look_up(hashes, self._slots, found)
        _blank(found, bounds, starts, offsets, left)
        return from_buffers(left, offsets)

    @cached_property
    def _slots(self) -> Array:
        lines = np.array(self.lines, np.uint64)
        slots = np.zeros(4 << len(lines).bit_length(), np.uint64)
        _fill(lines, slots)
        return slots


def _least(figures: Array) -> int:
    return min(max(int(figures[0]) // 3, FEWEST), MANY)


def _lines(data: Array, offsets: Array) -> tuple[Array, Array, Array]:
    """Return the hash and the bounds of each line that is not blank, and each text's first."""
    starts, most = np.zeros_like(offsets), len(data) // 2 + len(offsets)
    hashes, bounds = np.empty(most, np.uint64), np.empty((most, 2), np.int32)
    count = _hash_lines(data, offsets, hashes, bounds, starts)
    return hashes[:count], bounds[:count], starts


def _uses(batch: Batch) -> tuple[Array, Array]:
    """Return a pair of hashes (lines, 2) for each line and its text; the texts; and their sum."""
    hashes, _, starts = _lines(*own_buffers(batch.cells))
    sums = np.append(np.uint64(0), np.cumsum(hashes))
    texts = np.diff(sums[starts])
    pairs = np.column_stack([hashes, texts.repeat(np.diff(starts))])
    return pairs, np.array([len(batch), sums[-1]], np.uint64)


def _summary(batches: Iterable[Batch]) -> Array:
    return _merged([_uses(batch)[0] for batch in batches])


def _merged(several: Iterable[Array]) -> Array:
    """Keep distinct pairs, and only as many for a line as it takes to tell that it is repeated."""
    return _thinned(np.concatenate([np.zeros((0, 2), np.uint64), *several]))[0]


def _repeated(pairs: Array, least: int) -> Array:
    _, lines, counts = _thinned(pairs)
    return lines[counts >= least]


def _thinned(pairs: Array) -> tuple[Array, Array, Array]:
    """Return the pairs that matter, and a hash table of the lines and of their distinct texts."""
    lines, seen = np.zeros((2, 2 << len(pairs).bit_length()), np.uint64)
    kept, counts = np.empty_like(pairs), np.zeros(len(lines), np.uint8)
    return kept[: _thin(pairs, lines, counts, seen, kept)], lines, counts


def _split(pairs: Array, partitions: int, depth: int = 0) -> list[Array]:
    assigned = ((pairs[:, 0] >> np.uint64(56 - 8 * depth)) % np.uint64(partitions)).astype(np.uint8)
    ends = np.cumsum(np.bincount(assigned, minlength=partitions))
    return np.split(pairs.take(np.argsort(assigned, kind="stable"), axis=0), ends[:-1])


def _parted(several: Iterable[Array], depth: int = 0) -> Iterator[Array]:
    """Sort pairs into parts that share no line, and are small enough to count in memory."""
    spools: list[Spool[Array]] = [Spool() for _ in range(_PARTITIONS)]
    sizes = np.zeros(_PARTITIONS, int)
    # A part that was too large may be one line's, which only thinning makes smaller.
    thinned = (_merged([pairs]) for pairs in several) if depth else several
    for parts in ordered_map(partial(_split, partitions=_PARTITIONS, depth=depth), thinned):
        sizes += [part.nbytes for part in parts]
        for spool, part in zip(spools, parts, strict=True):
            spool.append(part)
    for spool, size in zip(spools, sizes, strict=True):
        if size > max(memory() // 64, 1 << 16) and depth < 3:
            yield from _parted(spool, depth + 1)
        else:
            yield np.concatenate([np.zeros((0, 2), np.uint64), *spool])


def _slot(slots: Array, key: np.uint64) -> int:
    """Return where a hash table of open addressing has this key, or else where it would go."""
    wrap = len(slots) - 1
    slot = np.int64(key >> np.uint64(1)) & wrap
    while slots[slot] != 0 and slots[slot] != key:
        slot = (slot + 1) & wrap
    return int(slot)


def _line_end(data: Array, at: int, end: int) -> int:
    while at < end and at + 64 <= len(data):
        breaks = match_mask(data, at, _LINE_FEED) | match_mask(data, at, _RETURN)
        if breaks != 0:
            return min(at + trailing_zeros(breaks), end)
        at += 64
    while at < end and data[at] != _LINE_FEED and data[at] != _RETURN:
        at += 1
    return min(at, end)


def _hash(data: Array, start: int, end: int) -> np.uint64:
    """Hash eight bytes at a time, with A to Z in lower case. Stored recipes depend on this."""
    mixed = np.uint64(end - start)
    for at in range(start, end, 8):
        word = read_word(data, at) & ~np.uint64(0) >> np.uint64(8 * max(at + 8 - end, 0))
        low = word & _LOW_BITS
        capitals = (low + _FROM_A) & ~(low + _PAST_Z) & ~word & _HIGH_BITS
        mixed = (mixed ^ (word | capitals >> np.uint64(2))) * _MIX
        mixed ^= mixed >> _HALF
    mixed *= _MIX
    return (mixed ^ mixed >> _HALF) | np.uint64(1)


@kernel
def _hash_lines(data: Array, offsets: Array, hashes: Array, bounds: Array, starts: Array) -> int:
    count = 0
    for text in range(len(offsets) - 1):
        at, last = offsets[text] + 0, offsets[text + 1] + 0
        while at < last:
            if data[at] <= _SPACE:
                at += 1
                continue
            end = after = _line_end(data, at, last)
            while data[end - 1] <= _SPACE:
                end -= 1
            hashes[count], bounds[count, 0], bounds[count, 1] = _hash(data, at, end), at, end
            count, at = count + 1, after + 1
        starts[text + 1] = count
    return count


@kernel
def _thin(pairs: Array, lines: Array, counts: Array, seen: Array, kept: Array) -> int:
    count = 0
    for at in range(len(pairs)):
        line, text = pairs[at, 0], pairs[at, 1]
        slot = _slot(lines, line)
        if counts[slot] < MANY:
            use = (line + (text ^ text >> _HALF) * _MIX) | np.uint64(1)
            place = _slot(seen, use)
            if seen[place] == 0:
                lines[slot], seen[place], kept[count, 0], kept[count, 1] = line, use, line, text
                counts[slot] += 1
                count += 1
    return count


@kernel
def _fill(keys: Array, slots: Array) -> None:
    for key in keys:
        slots[_slot(slots, key)] = key


@kernel
def _look_up(keys: Array, slots: Array, found: Array) -> None:
    for at in range(len(keys)):
        found[at] = slots[_slot(slots, keys[at])] != 0


@kernel
def _blank(found: Array, bounds: Array, starts: Array, offsets: Array, data: Array) -> None:
    """Overwrite the found lines with white space that no phrase crosses."""
    for text in range(len(starts) - 1):
        is_spared = offsets[text + 1] - offsets[text] <= SHORT_MESSAGE
        for line in range(starts[text], starts[text + 1]):
            is_spared &= found[line]
        for line in range(starts[text], starts[text + 1]):
            if found[line] and not is_spared:
                for at in range(bounds[line, 0], bounds[line, 1]):
                    data[at] = STOP
