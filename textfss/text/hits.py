"""Find where terms and phrases stand in texts, and quote each hit with the text around it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textfss.arrays.interning import StringTable
from textfss.arrays.offsets import offsets_of, ranges
from textfss.arrays.strings import buffers, from_buffers, own_buffers, string_array
from textfss.native import Array, kernel
from textfss.runtime.locks import cached_property
from textfss.text.characters import pattern
from textfss.text.tokenizer import Tokenizer

_SPACE = 32
_DOTS = np.frombuffer("…".encode(), np.uint8)
_MATCH_WIDTH = 500  # characters; stop words may lie between a phrase's terms without end


@dataclass(frozen=True)
class Query:
    """These terms follow one another. Punctuation may stand only before those that are `apart`."""

    terms: Sequence[str]
    apart: Sequence[int] = ()


class Searched:
    """Holds a batch of texts with their tokens in place."""

    def __init__(self, texts: pa.Array, tokenizer: Tokenizer) -> None:
        self._analyser, self._tokens = tokenizer.analyser, tokenizer.tokens(texts)
        assert self._tokens.layout
        self._layout, self.vocabulary = self._tokens.layout, self._tokens.vocabulary
        self._data, self._offsets = own_buffers(texts)

    def as_query(self) -> Query:
        """Return the query that finds the first text. Pairs stand for the characters in them."""
        tokens, token = [], int(self._tokens.starts[0])
        bounds, last = self._layout.bounds, int(self._tokens.starts[1]) - 1
        token += token < last and bounds[token + 1, 0] == bounds[token, 0]
        while 0 <= token <= last:
            tokens.append(token)
            token = int(self._neighbours[token])
        apart = [at for at in range(1, len(tokens)) if self._successors[tokens[at - 1]] < 0]
        return Query(self.vocabulary.terms.take(self._tokens.terms[tokens]).to_pylist(), apart)

    def find(self, query: Query) -> tuple[Array, Array]:
        """Return each hit's text, and its first and last token (hits, 2)."""
        first, *others = (pc.index(self.vocabulary.terms, term).as_py() for term in query.terms)
        firsts = lasts = np.flatnonzero(self._tokens.terms == first)
        for at, term in enumerate(others, 1):
            lasts = (self._neighbours if at in query.apart else self._successors)[lasts]
            goes_on = (lasts >= 0) & (self._tokens.terms[lasts] == term)
            firsts, lasts = firsts[goes_on], lasts[goes_on]
        rows = np.searchsorted(self._tokens.starts, firsts, "right") - 1
        return rows, np.column_stack([firsts, lasts])

    def find_all(self, wanted: StringTable, longest: int) -> Array:
        """Find these terms, and phrases of up to `longest`, in order of position.

        Return each hit's number in `wanted`, and its first byte and end in the texts, as (3, hits).
        """
        words = self.vocabulary.terms.take(self._tokens.terms)
        names, firsts, found = words, np.arange(len(words)), []
        lasts = firsts
        for size in range(longest):
            if size:
                goes_on = np.flatnonzero(self._successors[lasts] >= 0)
                firsts, lasts = firsts[goes_on], self._successors[lasts[goes_on]]
                names = pc.binary_join_element_wise(names.take(goes_on), words.take(lasts), " ")
            hits = np.flatnonzero((numbers := wanted.find(names)) >= 0)
            ends = self._original(firsts[hits], 0), self._original(lasts[hits], 1)
            found.append(np.array([numbers[hits], *ends], np.int32))
        every = np.hstack(found)
        return every[:, np.argsort(every[1], kind="stable")]

    def quote(self, rows: Array, hits: Array, width: int) -> list[pa.Array]:
        """Return the text before each hit, the hit and the text after, each on one line."""
        starts, ends = self._original(hits[:, 0], 0), self._original(hits[:, 1], 1)
        sides = (
            (starts - 1, self._offsets[rows] - 1, -1, width),
            (starts, ends, 1, _MATCH_WIDTH),
            (ends, self._offsets[rows + 1], 1, width),
        )
        return [self._excerpts(*side) for side in sides]

    def _excerpts(self, starts: Array, limits: Array, step: int, width: int) -> pa.Array:
        room = int(np.minimum((limits - starts) * step, 4 * width).sum()) + 4 * len(starts) + 4
        data, offsets = np.empty(room, np.uint8), np.zeros(len(starts) + 1, np.int32)
        places = starts.astype(np.int32), limits.astype(np.int32)
        _excerpt(self._data, *places, step, width, _DOTS, data, offsets)
        return from_buffers(data, offsets)

    def _original(self, tokens: Array, side: int) -> Array:
        """Return where tokens start, or for side 1 end, in the texts as they were written."""
        layout = self._layout
        pieces = np.searchsorted(layout.places[:, 0], layout.bounds[tokens, 0], "right") - 1
        places, edges = layout.places[pieces], layout.edges[pieces]
        inside = layout.bounds[tokens, side] - places[:, 0]
        is_whole = layout.bounds[tokens, side] == places[:, side]
        found = np.where(is_whole, edges[:, side], edges[:, 0] + inside)
        if len(moved := np.flatnonzero(~is_whole & (np.diff(places) != np.diff(edges))[:, 0])):
            found[moved] = self._through_graphemes(pieces[moved], inside[moved], side)
        for _ in range(3):  # Changes of length may cancel out, and no character may be cut.
            is_inner = (found < edges[:, 1]) & (self._data.take(found, mode="clip") >> 6 == 2)
            found += is_inner * (1 if side else -1)
        return found

    def _through_graphemes(self, pieces: Array, inside: Array, side: int) -> Array:
        """Map places in pieces whose length changed when they were normalised."""
        distinct, owners = np.unique(pieces, return_inverse=True)
        starts, ends = self._layout.edges[distinct].T
        written = from_buffers(self._data[ranges(starts, ends - starts)], offsets_of(ends - starts))
        graphemes = string_array(pattern(r"\X").findall("\n".join(written.to_pylist())))
        encoded = graphemes.dictionary_encode()
        sizes = [
            len("".join(self._analyser.normalize(g)).encode())
            for g in encoded.dictionary.to_pylist()
        ]
        old, new = buffers(graphemes)[1], offsets_of(np.take(sizes, encoded.indices.to_numpy()))
        bases = offsets_of(ends - starts + 1)[owners]
        wanted = new[np.searchsorted(old, bases)] + inside
        at = np.searchsorted(new, wanted, "left" if side else "right") - (not side)
        return np.minimum(starts[owners] + old.take(at, mode="clip") - bases, ends[owners])

    @cached_property
    def _successors(self) -> Array:
        return self._layout.successors(self._tokens.starts)

    @cached_property
    def _neighbours(self) -> Array:
        return self._layout.successors(self._tokens.starts, anyhow=True)


@kernel
def _excerpt(
    source: Array,
    starts: Array,
    limits: Array,
    step: int,
    width: int,
    dots: Array,
    data: Array,
    offsets: Array,
) -> None:
    """Copy up to `width` characters from each start toward its limit, with single spaces.

    A longer text is cut at a space if one is near, and gets `dots`.
    """
    made = 0
    for hit in range(len(starts)):
        at, first, characters, space, is_after_space = starts[hit] + 0, made, 0, -1, False
        while at != limits[hit]:
            byte = source[at]
            is_inner = at != starts[hit] and source[at + (step < 0)] >> 6 == 2
            if byte <= _SPACE:
                is_after_space = True
            else:
                if is_after_space or not is_inner:
                    characters += 1 + is_after_space
                    space = made if is_after_space and 2 * characters > width else space
                    if characters > width:
                        break
                data[made] = _SPACE
                made += is_after_space
                data[made], made, is_after_space = byte, made + 1, False
            at += step
        if at != limits[hit]:
            made = space if space >= 0 else made
            for index in range(len(dots)):
                data[made + index] = dots[index if step > 0 else len(dots) - 1 - index]
            made += len(dots)
        for index in range((made - first) // 2 if step < 0 else 0):
            data[first + index], data[made - 1 - index] = (
                data[made - 1 - index],
                data[first + index],
            )
        offsets[hit + 1] = made
