"""Add n-grams: sequences of neighbouring terms, named by their terms with spaces between."""

import numpy as np
import pyarrow as pa

from textfss.arrays.interning import StringTable
from textfss.arrays.offsets import offsets_of
from textfss.arrays.strings import SLACK, buffers, copy_bytes
from textfss.native import Array, kernel

_SPACE = 32
_SCRATCH_BYTES = 1 << 20


def add_ngrams(
    terms: pa.Array, tokens: Array, starts: Array, longest: int
) -> tuple[pa.Array, Array, Array]:
    """Follow each token with the n-grams, up to `longest`, that it starts. Terms keep their ids."""
    lengths = np.diff(starts)
    new_starts = offsets_of(np.maximum(lengths[:, None] - np.arange(longest), 0).sum(axis=1))
    table = StringTable(expected=len(terms) + int(new_starts[-1] - starts[-1]) * 3 // 4)
    table.add(terms)
    data, offsets = buffers(terms)
    longest_name = longest * (int(np.diff(offsets).max(initial=0)) + 1)
    names = np.empty(_SCRATCH_BYTES + longest_name + SLACK, np.uint8)
    bounds = np.empty(2 * _SCRATCH_BYTES, np.int32)
    ends = np.repeat(starts[1:], lengths)
    position = np.zeros(1, np.int64)
    parts = [np.zeros(0, np.int32)]
    while position[0] < len(tokens):
        made = _spell(data, offsets, tokens, ends, longest, position, names, bounds)
        parts.append(table.add_spans(names, bounds[: 2 * made]))
    return table.view(), np.concatenate(parts), new_starts


@kernel
def _spell(
    data: Array,
    offsets: Array,
    tokens: Array,
    ends: Array,
    longest: int,
    position: Array,
    names: Array,
    bounds: Array,
) -> int:
    """Spell n-grams from token `position` until `names` is full. Shorter ones are prefixes."""
    made = at = 0
    first = position[0]
    while first < len(tokens) and at < _SCRATCH_BYTES - longest:
        start = at
        for token in range(first, min(first + longest, ends[first])):
            term = tokens[token]
            at = copy_bytes(data, offsets[term], offsets[term + 1] - offsets[term], names, at)
            bounds[2 * made], bounds[2 * made + 1] = start, at
            made += 1
            names[at] = _SPACE
            at += 1
        first += 1
    position[0] = first
    return made
