"""Put the kernel and the analyser to work together on a batch of texts."""

import re
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textfss.arrays.offsets import offsets_of
from textfss.arrays.strings import buffers, from_buffers, string_array
from textfss.data.dataset import Batch, Vocabulary
from textfss.native import Array
from textfss.runtime.spool import memory
from textfss.text import kernel
from textfss.text.analyser import Analyser
from textfss.text.layout import Layout
from textfss.text.lexicon import Lexicon
from textfss.text.phrases import add_ngrams
from textfss.text.spans import LINKS
from textfss.text.symbols import Symbols, SymbolTable

WINDOW_BYTES = 2 << 20


@dataclass(frozen=True)
class Tokens:
    vocabulary: Vocabulary
    terms: Array  # (tokens,) positions in the vocabulary
    starts: Array  # (texts + 1,) offsets into those
    layout: Layout | None = None


class Tokenizer:
    """A tokenizer that has a `focus`, or makes `phrases`, knows where each token stands.

    A focus has the only terms that must be found. Threads may share a tokenizer.
    """

    def __init__(
        self,
        analyser: Analyser,
        ngrams: int = 1,
        phrases: bool = False,
        focus: Collection[str] = (),
    ) -> None:
        self.analyser, self._ngrams, self._phrases = analyser, ngrams, phrases
        self._focus = string_array(list(focus))
        self._byte_table = analyser.byte_table()
        self._longest = max(memory() // 256, WINDOW_BYTES)  # bytes of a text analysed whole
        # A window ends just after a piece, or before the punctuation of a text without spaces.
        # A capital or a link there would have a say in a phrase that goes on.
        cuts = np.flatnonzero(self._byte_table == 0).astype(np.uint8).tobytes()
        plain = cuts.translate(None, bytes(LINKS))
        self._window_end = b"(?<![%sA-Z])[%s]" % (re.escape(cuts), re.escape(plain))
        self._window_end += b"" if analyser.is_split else "|。|、|，(?![0-9])".encode()
        self.lexicon = Lexicon(analyser, placed=phrases or bool(focus))

    def count(self, batch: Batch) -> Batch:
        vocabulary, tokens, starts = self._with_ngrams(batch.cells)
        counts = kernel.count_tokens(tokens, starts, len(vocabulary.terms))
        return batch.with_cells(counts, vocabulary)

    def spell_out(self, batch: Batch) -> Batch:
        """Replace each text by its terms in order. An n-gram's terms are joined by `_`."""
        vocabulary, tokens, starts = self._with_ngrams(batch.cells)
        terms = pc.replace_substring(vocabulary.terms, " ", "_").take(tokens)
        return batch.with_cells(pc.binary_join(pa.ListArray.from_arrays(starts, terms), " "))

    def tokens(self, texts: pa.Array) -> Tokens:
        is_long = np.diff(buffers(texts)[1]).max(initial=0) > self._longest
        return self._in_windows(texts) if is_long else self._tokens(texts)

    def _with_ngrams(self, texts: pa.Array) -> tuple[Vocabulary, Array, Array]:
        found = self.tokens(texts)
        plain = found.vocabulary, found.terms, found.starts
        return add_ngrams(*plain, found.layout, self._ngrams) if self._ngrams > 1 else plain

    def _pieces(self, texts: pa.Array) -> kernel.Pieces:
        has_decimals = bool(self._byte_table[ord(".")]) and not self.analyser.is_split
        return kernel.cut_pieces(texts, self._byte_table, has_decimals)

    def _tokens(self, texts: pa.Array) -> Tokens:
        pieces = self._pieces(texts)
        words = self.lexicon.analyse(pieces.distinct)
        if len(self._focus):
            is_wanted = pc.is_in(words.terms, self._focus).to_numpy(zero_copy_only=False)
            wanted = np.diff(offsets_of(is_wanted[words.word_terms])[words.offsets]) > 0
            # Stop words may stand inside a phrase, and any other piece that is left out ends one.
            pieces = pieces.only(wanted | (self._phrases & (np.diff(words.offsets) == 0)))
        piece_counts = kernel.occurrences(pieces.numbers, len(pieces.distinct))
        word_counts = np.repeat(piece_counts, np.diff(words.offsets))
        total = int(word_counts.sum())
        tokens, starts = kernel.expand(
            pieces.numbers, pieces.starts, words.offsets, words.word_terms, total
        )
        owners = pa.array(words.word_terms[words.spelled])
        counts = pa.array(word_counts[words.spelled].astype(np.int64))
        layout = None if words.bounds is None else Layout.of(pieces, words, piece_counts, total)
        vocabulary = Vocabulary(words.terms, words.spellings, owners, counts)
        return Tokens(vocabulary, tokens, starts, layout)

    def _in_windows(self, texts: pa.Array) -> Tokens:
        """Work on windows, as text without spaces needs many times its size in memory."""
        data, offsets = buffers(texts)
        table, parts, starts = SymbolTable(), [], np.zeros(len(offsets), np.int32)
        start, last = int(offsets[0]), int(offsets[-1])
        layouts, shifts = [], []
        while start < last:
            found = re.compile(self._window_end).search(data.data, start + WINDOW_BYTES, last)
            end = found.start() if found else last
            window = self._tokens(from_buffers(data, offsets.clip(start, end)))
            uncounted = np.zeros((len(window.vocabulary.terms), 2), np.int64)
            parts.append(table.add(Symbols(window.vocabulary, uncounted))[window.terms])
            starts += window.starts
            layouts += [window.layout] if window.layout else []
            shifts.append(start - int(offsets[0]))
            start = end
        layout = Layout.join(layouts, shifts) if layouts else None
        return Tokens(table.symbols().vocabulary, np.concatenate(parts), starts, layout)
