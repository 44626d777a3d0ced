"""Lay out a batch's text as the analyser sees it, to know which tokens may form a phrase."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from textfss.arrays.offsets import offsets_of
from textfss.arrays.strings import SLACK, buffers, copy_bytes
from textfss.native import Array, kernel
from textfss.native.primitives import signed
from textfss.text.kernel import Pieces
from textfss.text.lexicon import Words
from textfss.text.spans import LINKS, STOP

_SPACE, _TAB, _LINE_FEED, _RETURN, _A, _Z = b" \t\n\rAZ"
# These are known of each distinct piece, side by side so that one load brings them all.
_SURFACE, _LENGTH, _FIRST_WORD, _WORDS, _FROM, _TO, _IS_BLANK = range(7)


@dataclass(frozen=True)
class Layout:
    """Holds the pieces' surfaces end to end, with a space or a STOP for the text between two."""

    text: Array
    bounds: Array  # (tokens, 2) positions in `text`
    places: Array  # (pieces, 2) positions in `text`
    edges: Array  # (pieces, 2) positions in the original texts, end to end

    @classmethod
    def of(cls, pieces: Pieces, words: Words, counts: Array, tokens: int) -> "Layout":
        """`counts` says how often each distinct piece occurs."""
        assert words.bounds is not None
        data, offsets = buffers(words.surfaces)
        text = np.empty(int(counts @ (np.diff(offsets) + 1)) + 1 + SLACK, np.uint8)
        bounds, places = np.empty((tokens + 1, 2), np.int32), np.empty_like(pieces.edges)
        firsts = np.append(words.bounds, bounds[:1], axis=0)[words.offsets[:-1]]
        is_blank = np.diff(offsets_of(data[: offsets[-1]] != _SPACE)[offsets]) == 0
        spans = (part for ends in (offsets, words.offsets) for part in (ends[:-1], np.diff(ends)))
        known = np.column_stack([*spans, firsts, is_blank]).astype(np.int32)
        source = pieces.data, pieces.edges, pieces.numbers, np.append(data, np.uint8(STOP))
        used = _lay_out(*source, known, words.bounds, text, bounds, places)
        return cls(text[:used], bounds[:tokens], places, pieces.edges)

    @classmethod
    def join(cls, windows: Sequence["Layout"], starts: Sequence[int]) -> "Layout":
        """Join windows on the texts, which begin at the `starts`, each just after a piece."""
        shifts = np.cumsum([0, *(len(window.text) for window in windows)]).tolist()
        return cls(
            np.concatenate([window.text for window in windows]),
            np.concatenate([w.bounds + by for w, by in zip(windows, shifts, strict=False)]),
            np.concatenate([w.places + by for w, by in zip(windows, shifts, strict=False)]),
            np.concatenate([w.edges + by for w, by in zip(windows, starts, strict=True)]),
        )

    def successors(self, starts: Array, anyhow: bool = False) -> Array:
        """Return the next token (tokens,) in each one's phrase, or `anyhow` in its text, or -1."""
        successors = np.full(len(self.bounds), -1, np.int32)
        _link(self.text, self.bounds, starts, anyhow, successors)
        return successors


def _is_capital(byte: int) -> bool:
    return _A <= byte <= _Z


def _lines_in_gap(source: Array, start: int, end: int, lines: int) -> int:
    """Count on the line ends up to a piece. Whatever else ends a phrase counts as two."""
    for at in range(start, end):
        if source[at] == _RETURN:
            lines += source[at + 1] != _LINE_FEED
        elif source[at] == _LINE_FEED:
            lines += 1
        elif source[at] != _SPACE and source[at] != _TAB:
            return 2
    return lines


def _starts_afresh(source: Array, edges: Array, index: int) -> bool:
    """Tell whether a line's first piece opens an indented paragraph, or follows a headline."""
    start, end = edges[index, 0], edges[index, 1]
    if start < 2 or not _is_capital(source[start]):
        return False
    if source[start - 1] == _TAB or source[start - 1] == source[start - 2] == _SPACE:
        return True
    if index == 0 or end - start < 2 or source[start + 1] <= _Z:
        return False
    start, end = edges[index - 1, 0], edges[index - 1, 1]
    return end - start > 1 and _is_capital(source[end - 1]) and _is_capital(source[end - 2])


@kernel
def _lay_out(
    source: Array,
    edges: Array,
    pieces: Array,
    surfaces: Array,
    known: Array,
    word_bounds: Array,
    text: Array,
    bounds: Array,
    places: Array,
) -> int:
    """Fill the last three, and return the length of `text`."""
    at = made = read = lines = 0
    for index in range(len(pieces)):
        piece, start = np.uint32(pieces[index]), signed(edges[index, 0])
        text[np.uint64(at)] = _SPACE
        if start != read + 1 or source[np.uint64(read)] != _SPACE or lines > 1:
            is_tight = start == read + 1 and at > 0 and text[at - 1] != _SPACE
            if is_tight and source[read] in LINKS and surfaces[known[piece, _SURFACE]] != _SPACE:
                text[at] = source[read]
            else:
                lines = _lines_in_gap(source, read, start, lines)
                lines += lines == 1 and _starts_afresh(source, edges, index)
                text[np.uint64(at)] = STOP if lines > 1 else _SPACE
        read, at = signed(edges[index, 1]), at + 1
        first, count = known[piece, _FIRST_WORD], known[piece, _WORDS]
        lines *= known[piece, _IS_BLANK]  # A line may hold just a no-break space.
        # Writing a first word that may not be there beats a loop that mispredicts.
        bounds[np.uint64(made), 0] = at + known[piece, _FROM]
        bounds[np.uint64(made), 1] = at + known[piece, _TO]
        for word in range(1, count):
            bounds[made + word, 0] = at + word_bounds[first + word, 0]
            bounds[made + word, 1] = at + word_bounds[first + word, 1]
        made += count
        places[index, 0] = at
        at = copy_bytes(surfaces, known[piece, _SURFACE], known[piece, _LENGTH], text, at)
        places[index, 1] = at
    return at


@kernel
def _link(text: Array, bounds: Array, starts: Array, anyhow: int, successors: Array) -> None:
    """Link neighbours with no STOP between. A Han character inside a pair is passed over."""
    for row in range(len(starts) - 1):
        last, final = -1, starts[row + 1] - 1
        for token in range(starts[row], final + 1):
            start, end = bounds[token, 0], bounds[token, 1]
            if token < final and bounds[token + 1, 0] == start:
                continue
            if last >= 0:
                if end == bounds[last, 1]:
                    continue
                is_open = text[bounds[last, 0]] != STOP and text[start] != STOP
                for position in range(bounds[last, 1], start):
                    is_open &= text[position] != STOP
                successors[last] = token if is_open or anyhow else -1
            last = token
