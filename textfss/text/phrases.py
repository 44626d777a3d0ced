"""Add n-grams: sequences of neighbouring terms, named by their terms with spaces between."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textfss.arrays.interning import StringTable
from textfss.arrays.offsets import offsets_of, ranges
from textfss.arrays.strings import SLACK, buffers, copy_bytes, from_buffers, read_word
from textfss.data.dataset import Vocabulary
from textfss.native import Array, kernel
from textfss.native.primitives import signed
from textfss.text.layout import Layout

_SPACE = 32
_SCRATCH_BYTES = 1 << 20


def add_ngrams(
    words: Vocabulary, tokens: Array, starts: Array, layout: Layout | None, longest: int
) -> tuple[Vocabulary, Array, Array]:
    """Follow each token with the n-grams, up to `longest`, that it starts. Terms keep their ids.

    With a layout they are phrases, and have spellings. Without, any neighbours form one.
    """
    successors = layout.successors(starts) if layout else _neighbours(starts)
    sizes, lasts = _reach(successors, longest)
    offsets = offsets_of(sizes + 1)
    terms, names = _named(words.terms, tokens, successors, longest, len(lasts))
    firsts = np.repeat(np.arange(len(tokens), dtype=np.int32), sizes)
    mixed = np.empty(offsets[-1], np.int32)
    mixed[offsets[:-1]] = tokens
    mixed[ranges(offsets[:-1] + 1, sizes)] = names
    spellings = [words.spellings, words.spelling_terms, words.spelling_counts]
    if layout:
        bounds = np.column_stack([layout.bounds[firsts, 0], layout.bounds[lasts, 1]])
        more = _spellings(layout.text, bounds, terms, names)
        spellings = [pa.concat_arrays(pair) for pair in zip(spellings, more, strict=True)]
    return Vocabulary(terms, *spellings), mixed, offsets[starts]


def _neighbours(starts: Array) -> Array:
    successors = np.arange(1, starts[-1] + 1, dtype=np.int32)
    successors[starts[starts > 0] - 1] = -1
    return successors


def _reach(successors: Array, longest: int) -> tuple[Array, Array]:
    """Return how many n-grams each token starts, and the last token of each n-gram."""
    sizes, lasts = np.zeros_like(successors), np.empty(len(successors) * (longest - 1), np.int32)
    return sizes, lasts[: _follow(successors, longest, sizes, lasts)]


def _named(
    words: pa.Array, tokens: Array, successors: Array, longest: int, count: int
) -> tuple[pa.Array, Array]:
    """Return the words followed by the n-grams' names, and each n-gram's position in those."""
    table = StringTable(expected=len(words) + count * 3 // 4)
    table.add(words)
    data, offsets = buffers(words)
    longest_name = longest * (int(np.diff(offsets).max(initial=0)) + 1)
    names = np.empty(_SCRATCH_BYTES + longest_name + SLACK, np.uint8)
    bounds = np.empty(2 * _SCRATCH_BYTES, np.int32)
    position = np.zeros(1, np.int64)
    parts = [np.zeros(0, np.int32)]
    while position[0] < len(tokens):
        made = _name(data, offsets, tokens, successors, longest, position, names, bounds)
        parts.append(table.add_spans(names, bounds[: 2 * made]))
    return table.view(), np.concatenate(parts)


def _spellings(text: Array, bounds: Array, terms: pa.Array, names: Array) -> list[pa.Array]:
    """Return the phrases as written, where that is not their name; their terms; their counts.

    Only a term's latest spelling is looked up, so another may be listed more than once.
    """
    data, offsets = buffers(terms)
    spelled = np.empty(int(np.diff(bounds).sum()) + SLACK, np.uint8)
    ends, owners = np.zeros(len(names) + 1, np.int32), np.empty_like(names)
    counts, latest = np.zeros(len(names), np.int64), np.full(len(terms), -1, np.int32)
    made = _spell(text, bounds, names, data, offsets, latest, spelled, ends, owners, counts)
    spellings = from_buffers(spelled, ends[: made + 1])
    if b"  " in spelled[: ends[made]].tobytes():  # as a no-break space beside a plain one gives
        spellings = pc.replace_substring_regex(spellings, "  +", " ")
        counts[:made] *= np.array(pc.not_equal(spellings, terms.take(owners[:made])), bool)
    return [spellings, pa.array(owners[:made]), pa.array(counts[:made])]


def _are_equal(one: Array, start: int, other: Array, other_start: int, length: int) -> bool:
    for step in range(0, length, 8):
        difference = read_word(one, start + step) ^ read_word(other, other_start + step)
        if difference << np.uint64(8 * max(step + 8 - length, 0)):
            return False
    return True


@kernel
def _spell(
    text: Array,
    bounds: Array,
    names: Array,
    terms: Array,
    offsets: Array,
    latest: Array,
    spelled: Array,
    ends: Array,
    owners: Array,
    counts: Array,
) -> int:
    made = 0
    for at in range(len(names)):
        name, start = names[at], signed(ends[made])
        end = copy_bytes(text, bounds[at, 0], bounds[at, 1] - bounds[at, 0], spelled, start)
        length, known = end - start, latest[name]
        if length == offsets[name + 1] - offsets[name] and _are_equal(
            spelled, start, terms, offsets[name], length
        ):
            continue
        is_known = known >= 0 and length == ends[known + 1] - ends[known]
        if not (is_known and _are_equal(spelled, start, spelled, ends[known], length)):
            known = latest[name] = made
            owners[made], ends[made + 1] = name, end
            made += 1
        counts[known] += 1
    return made


@kernel
def _follow(successors: Array, longest: int, sizes: Array, lasts: Array) -> int:
    made = 0
    for first in range(len(successors)):
        token = successors[first]
        while token >= 0 and sizes[first] < longest - 1:
            lasts[made] = token
            sizes[first] += 1
            made, token = made + 1, successors[token]
    return made


@kernel
def _name(
    data: Array,
    offsets: Array,
    tokens: Array,
    successors: Array,
    longest: int,
    position: Array,
    names: Array,
    bounds: Array,
) -> int:
    """Name n-grams from token `position` until `names` is full. Shorter ones are prefixes."""
    made = at = 0
    first = position[0]
    while first < len(tokens) and at < _SCRATCH_BYTES - longest:
        start, token, size = at, first, 0
        while token >= 0 and size < longest:
            term = tokens[token]
            at = copy_bytes(data, offsets[term], offsets[term + 1] - offsets[term], names, at)
            bounds[2 * made], bounds[2 * made + 1] = start, at
            made += size > 0
            names[at] = _SPACE
            at, token, size = at + 1, successors[token], size + 1
        first += 1
    position[0] = first
    return made
