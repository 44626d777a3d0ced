"""Count a few known terms, without the cost of finding every phrase of the text.

Words are counted as usual. Phrases can only stand where two of their words are neighbours, so just
those excerpts go through the tokenizer that makes phrases.
"""

from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa

from textfss.arrays.interning import StringTable
from textfss.arrays.offsets import offsets_of
from textfss.arrays.sparse import Sparse
from textfss.arrays.strings import SLACK, buffers, from_buffers, string_array
from textfss.data.dataset import Batch
from textfss.native import Array, kernel
from textfss.native.primitives import signed
from textfss.text.kernel import Pieces, count_tokens, expand, occurrences
from textfss.text.lexicon import Lexicon, Words
from textfss.text.symbols import unspelled
from textfss.text.tokenize import Tokenize
from textfss.text.tokenizer import WINDOW_BYTES, Tokenizer

# A piece that is one word of a wanted phrase has that word's number, and any other one of these.
_OTHER, _WORDLESS, _SEVERAL = -1, -2, -3
_LINE_FEED = 10


@dataclass(frozen=True)
class Sparing(Tokenize):
    """This counts the `wanted` terms as `Tokenize` does, and may leave any other out."""

    wanted: list[str] = field(default_factory=list)

    def tokenizer(self) -> Tokenizer:
        if not any(" " in term for term in self.wanted):
            return Tokenizer(self.analyser())
        return _SparingTokenizer(self) if self.phrases else super().tokenizer()


class _SparingTokenizer(Tokenizer):
    def __init__(self, settings: Sparing) -> None:
        super().__init__(settings.analyser(), settings.ngrams, phrases=True)
        self._words = Lexicon(self.analyser, placed=False)
        self._wanted = StringTable.of(string_array(settings.wanted))
        self._is_phrase = np.array([*(" " in term for term in settings.wanted), False])
        pairs = [pair for term in settings.wanted for pair in pairwise(term.split(" "))]
        self._parts = StringTable()
        sides = (self._parts.add(string_array(side)) for side in zip(*pairs, strict=True))
        # A few other pairs fall into the same slots, which only makes the excerpts longer.
        self._is_pair = np.zeros(1 << (64 * len(pairs)).bit_length(), bool)
        firsts, seconds = (side.astype(int) for side in sides)
        self._is_pair[_slot(firsts, seconds, len(self._is_pair))] = True

    def count(self, batch: Batch) -> Batch:
        if np.diff(buffers(batch.cells)[1]).max(initial=0) > WINDOW_BYTES:
            return super().count(batch)
        pieces = self._pieces(batch.cells)
        words = self._words.analyse(pieces.distinct)
        found = super().count(replace(batch, cells=self._excerpts(pieces, words)))
        assert found.vocabulary
        columns = self._wanted.find(found.vocabulary.terms)
        columns[~self._is_phrase[columns]] = -1
        both = Sparse.stack([self._word_counts(pieces, words), found.cells.remap(columns, 0)])
        rows = np.arange(len(both)).reshape(2, -1).T.ravel()
        counts = both.summed(rows, np.arange(0, len(both) + 1, 2, dtype=np.int32), weighed=True)
        counts = counts.with_data(counts.data.astype(np.int32))
        return batch.with_cells(counts, unspelled(self._wanted.view()))

    def _word_counts(self, pieces: Pieces, words: Words) -> Sparse:
        columns = self._wanted.find(words.terms)[words.word_terms]
        offsets = offsets_of(columns >= 0)[words.offsets]
        total = int((occurrences(pieces.numbers, len(pieces.distinct)) * np.diff(offsets)).sum())
        tokens, starts = expand(
            pieces.numbers, pieces.starts, offsets, columns[columns >= 0], total
        )
        return count_tokens(tokens, starts, len(self._wanted))

    def _excerpts(self, pieces: Pieces, words: Words) -> pa.Array:
        """Return for each text the stretches that may hold a phrase, with blank lines between."""
        parts, sizes = self._parts.find(words.terms)[words.word_terms], np.diff(words.offsets)
        kinds = np.append(parts, np.int32(_OTHER))[words.offsets[:-1]]
        has_part = np.diff(offsets_of(parts >= 0)[words.offsets]) > 0
        kinds[(sizes > 1) & has_part], kinds[sizes == 0] = _SEVERAL, _WORDLESS
        data = np.empty(len(pieces.data) + 2 * len(pieces.numbers) + SLACK, np.uint8)
        offsets = np.zeros_like(pieces.starts)
        source = pieces.data, pieces.edges, pieces.numbers.view(np.uint32), pieces.starts
        _copy_excerpts(*source, kinds, self._is_pair, data, offsets)
        return from_buffers(data, offsets)


def _slot(first: Any, second: Any, size: int) -> Any:
    return ((first * 0x2F0B4C47 + second * 0x5BD1E995) >> 7) & (size - 1)


@kernel
def _copy_excerpts(
    text: Array,
    edges: Array,
    pieces: Array,
    starts: Array,
    kinds: Array,
    is_pair: Array,
    excerpts: Array,
    offsets: Array,
) -> None:
    made = 0
    for row in range(len(starts) - 1):
        last, last_kind, copied = -1, _OTHER, -1  # the piece before, and the last that was copied
        for at in range(signed(starts[row]), signed(starts[row + 1])):
            kind = signed(kinds[pieces[np.uint64(at)]])
            if kind == _WORDLESS:
                continue
            slot = np.uint64(_slot(last_kind, kind, len(is_pair)))
            is_linked = is_pair[slot] & (min(last_kind, kind) >= 0)
            is_linked |= (
                (min(last_kind, kind) == _SEVERAL) & (last_kind != _OTHER) & (kind != _OTHER)
            )
            if is_linked | (kind == _SEVERAL):
                first = last if is_linked else at
                if copied != first:
                    excerpts[made] = excerpts[made + 1] = _LINE_FEED
                    made += 2
                for byte in range(edges[first, 1 if copied == first else 0], edges[at, 1]):
                    excerpts[made] = text[byte]
                    made += 1
                copied = at
            last, last_kind = at, kind
        offsets[row + 1] = made
