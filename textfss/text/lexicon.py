"""Keep a bounded cache in front of the analyser, so that each distinct piece is analysed once."""

import os
import threading
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textfss.arrays.interning import StringTable
from textfss.arrays.offsets import grown, offsets_of, ranges
from textfss.arrays.strings import StringList, buffers, take_strings
from textfss.native import Array, kernel
from textfss.native.primitives import prefetch
from textfss.runtime.spool import memory
from textfss.text.analyser import Analyser, Analysis

MAX_PIECE_BYTES = 64  # a longer piece is a sentence without spaces, and will not come again
MAX_PIECES = 4_000_000
# Each cached piece, and each byte in the analyser at once, takes this many bytes of the budget.
_BUDGET_PER_PIECE, _BUDGET_PER_BYTE = 2048, 1024
_AHEAD = 16


@dataclass(frozen=True)
class Words:
    """Piece i gave the words from `offsets[i]` up to `offsets[i + 1]`."""

    offsets: Array
    word_terms: Array  # each word's position in `terms`
    terms: pa.Array  # distinct, in the order of first appearance
    spelled: Array  # the words that differ from their terms
    spellings: pa.Array  # how those words are spelled
    surfaces: pa.Array = None  # of the pieces, if the words were placed
    bounds: Array | None = None  # (words, 2) in those


class Lexicon:
    """A lexicon gives the words that `Analyser.analyse` gives, cached. Threads may share one."""

    def __init__(self, analyser: Analyser, placed: bool, max_pieces: int | None = None) -> None:
        self._analyser, self._placed = analyser, placed
        if max_pieces is None:
            max_pieces = min(MAX_PIECES, memory() // _BUDGET_PER_PIECE)
        self._max_pieces = max_pieces
        self._max_bytes = max(memory() // _BUDGET_PER_BYTE, 1 << 16)
        self._cache = _Cache(placed)

    def analyse(self, pieces: pa.Array) -> Words:
        # A fork may catch the cache locked and half written, so a child starts its own.
        if len(cache := self._cache) > self._max_pieces or cache.process != os.getpid():
            cache = self._cache = _Cache(self._placed)  # a thread at work keeps the old one
        with cache.lock:
            numbers = cache.pieces.find(pieces)
            places = cache.places.take(numbers, axis=0)
        unknown = np.flatnonzero(numbers < 0)
        is_short = np.diff(buffers(pieces)[1])[unknown] <= MAX_PIECE_BYTES
        new, passing = unknown[is_short], unknown[~is_short]
        # Two threads may analyse the same new piece, which costs less than waiting in turn.
        new_pieces = take_strings(pieces, new)
        learned, passed = self._analyses(new_pieces), self._analyses(pieces.take(passing))
        with cache.lock:
            places[new] = cache.keep(new_pieces, learned)
            places[passing] = cache.write(passed)
            starts, lengths = places.T[:2]
            entries = cache.words.take(ranges(starts, lengths), axis=0)
            word_terms, distinct = entries[:, 0].copy(), np.empty(len(entries) + 1, np.int32)
            cache.seen = grown(cache.seen, len(cache.terms))
            count = _renumber(word_terms, cache.seen, distinct)
            all_terms, all_spellings = cache.terms.view(), cache.spellings.view()
            placing: tuple[Any, ...] = ()
            if self._placed:
                placing = take_strings(cache.surfaces.view(), places[:, 2]), entries[:, 2:].copy()
        spelled = np.flatnonzero(entries[:, 1] >= 0)
        terms = take_strings(all_terms, distinct[:count])
        as_spelled = take_strings(all_spellings, entries[spelled, 1])
        return Words(offsets_of(lengths), word_terms, terms, spelled, as_spelled, *placing)

    def _analyses(self, pieces: pa.Array) -> list[Analysis]:
        offsets = buffers(pieces)[1]
        cuts = np.searchsorted(offsets, np.arange(offsets[0], offsets[-1], self._max_bytes))
        bounds = pairwise(sorted({*cuts.tolist(), len(pieces)}))
        return [self._analyser.analyse(pieces[start:end], self._placed) for start, end in bounds]


class _Cache:
    def __init__(self, placed: bool) -> None:
        self.lock, self.process = threading.Lock(), os.getpid()
        self.pieces, self.terms, self.spellings = StringTable(), StringTable(), StringList()
        self.surfaces = StringList()
        # A piece has its first word, how many, and if placed its surface.
        self.places: Array = np.zeros((1, 2 + placed), np.int32)
        # A word has its term, its spelling or -1, and if placed its bounds.
        self.words: Array = np.zeros((0, 2 + 2 * placed), np.int32)
        self.seen: Array = np.zeros(0, np.int32)  # scratch space for `_renumber`
        self._kept_words = self._kept_surfaces = 0

    def __len__(self) -> int:
        return max(len(self.pieces), len(self.terms), len(self.spellings))

    def keep(self, pieces: pa.Array, analyses: list[Analysis]) -> Array:
        places, numbers = self.write(analyses), self.pieces.add(pieces)
        self.places = grown(self.places, len(self.pieces))
        self.places[numbers] = places
        self._kept_words += int(places[:, 1].sum())
        self._kept_surfaces = len(self.surfaces)
        return places

    def write(self, analyses: list[Analysis]) -> Array:
        """Store the words, and return the pieces' places. The next write erases any not kept."""
        start, places = self._kept_words, [self.places[:0]]
        self.surfaces.truncate(self._kept_surfaces)
        for analysis in analyses:
            words, terms, end = analysis.spellings, analysis.stems, start + len(analysis.numbers)
            differs = pc.not_equal(words, terms).to_numpy(zero_copy_only=False)
            entries = np.empty((len(words), 2), np.int32)
            entries[:, 0] = self.terms.add(terms)
            entries[:, 1] = np.where(differs, len(self.spellings) + np.cumsum(differs) - 1, -1)
            self.spellings.extend(words.filter(differs))
            self.words = grown(self.words, end)
            self.words[start:end, :2] = entries.take(analysis.numbers, axis=0)
            columns = [start + analysis.offsets[:-1], np.diff(analysis.offsets)]
            if analysis.bounds is not None:
                self.words[start:end, 2:] = analysis.bounds
                columns.append(len(self.surfaces) + np.arange(len(analysis.surfaces)))
                self.surfaces.extend(analysis.surfaces)
            places.append(np.column_stack(columns))
            start = end
        return np.concatenate(places)


@kernel
def _renumber(numbers: Array, seen: Array, distinct: Array) -> int:
    """Renumber `numbers` from 0 by first appearance. `seen` is all zeros, before and after."""
    count = 0
    for at in range(len(numbers)):
        prefetch(seen, numbers[min(at + _AHEAD, len(numbers) - 1)])
        number = distinct[count] = numbers[at]
        is_new = seen[number] == 0
        count += is_new
        seen[number] += count * is_new
        numbers[at] = seen[number] - 1
    for at in range(count):
        seen[distinct[at]] = 0
    return count
