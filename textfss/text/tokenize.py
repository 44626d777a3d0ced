"""Pass 1 turns text into term counts."""

import pickle
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import Stemmer

from textfss.arrays.strings import buffers, from_buffers, string_array
from textfss.data.dataset import Batch, Dataset, Recipe, Shards, Step, Vocabulary
from textfss.data.labels import labels_per_row
from textfss.native import Array
from textfss.options.registry import MAX_LENGTH, MAX_NGRAMS, STEMMERS, STRIPS
from textfss.runtime import notes
from textfss.runtime.errors import DataError, UsageError, listed
from textfss.runtime.locks import cached_property
from textfss.runtime.spool import memory
from textfss.text import kernel
from textfss.text.analyser import Analyser, built_in_stopwords, stemmer_release
from textfss.text.lexicon import Lexicon
from textfss.text.ngrams import add_ngrams
from textfss.text.strip import STRIPPERS
from textfss.text.symbols import Symbols, SymbolTable

WINDOW_BYTES = 2 << 20
_BETWEEN_WORDS = "[ \t\n.,]|。|、|，".encode()


@dataclass(frozen=True)
class Tokenize(Step):
    kind = "tokenize"

    language: str
    stemmer: str
    stemmer_version: str
    stopwords: list[str]
    min_length: int
    ngrams: int
    strip: list[str]

    def __post_init__(self) -> None:
        if not (1 <= self.ngrams <= MAX_NGRAMS and 1 <= self.min_length <= MAX_LENGTH):
            raise ValueError("ngrams or min_length is out of range")
        if self.stemmer not in STEMMERS or not set(self.strip) <= set(STRIPS):
            raise ValueError("unknown stemmer or strip")
        # Of the releases that we allow, only 3.0.0 calls itself 2.0.1, and stored recipes say so.
        if self.stemmer_version == "2.0.1":
            object.__setattr__(self, "stemmer_version", "3.0.0")

    @classmethod
    def configure(
        cls,
        language: str = "english",
        stemmer: str = "snowball",
        stopwords: Iterable[str] | None = None,
        min_length: int = 2,
        ngrams: int = 1,
        strip: Iterable[str] = (),
    ) -> "Tokenize":
        """Make the step from a user's options. `stopwords` replaces the built-in list."""
        if stemmer == "porter" and language != "english":
            raise UsageError(f"--stemmer porter is for English, not --language {language}")
        if stopwords is None and (stopwords := built_in_stopwords(language)) is None:
            notes.notice(f"no stop list is built in for {language}; give one with --stopwords FILE")
        words = Analyser(language, "none", (), 1).split(" ".join(stopwords or ()))
        strips = [name for name in STRIPS if name in set(strip)]
        version = stemmer_release()
        return cls(language, stemmer, version, sorted(set(words)), min_length, ngrams, strips)

    def describe(self) -> str:
        stemmer = "no stemmer" if self.stemmer == "none" else f"{self.stemmer} stemmer"
        parts = [self.language, stemmer, f"{len(self.stopwords)} stop words"]
        parts += [f"min length {self.min_length}", f"ngrams {self.ngrams}"]
        return ", ".join(parts + [f"strip {name}" for name in self.strip])

    def check(self, recipe: Recipe) -> None:
        if self.language not in Stemmer.algorithms():
            raise DataError(f"the installed PyStemmer has no {self.language!r}; upgrade it")
        if self.stemmer != "none" and self.stemmer_version != stemmer_release():
            notes.notice(
                f"the recipe was fitted with PyStemmer {self.stemmer_version}, and "
                f"{stemmer_release()} is installed; some words may now have other stems"
            )

    def analyser(self) -> Analyser:
        return self._analyser

    @cached_property
    def _analyser(self) -> Analyser:
        return Analyser(self.language, self.stemmer, self.stopwords, self.min_length)

    def terms_of(self, lines: list[str]) -> list[list[str]]:
        """Return the terms that each line of a word list names. A short phrase names one n-gram."""
        analysis = self.analyser().analyse(string_array(lines))
        found = pa.ListArray.from_arrays(analysis.offsets, analysis.terms).to_pylist()
        return [[" ".join(terms)] if 1 < len(terms) <= self.ngrams else terms for terms in found]

    def transform(self, dataset: Dataset) -> Dataset:
        require_corpus(dataset)
        return dataset.map(Tokenizer(self).count, kind="counts")


class Tokenizer:
    """A tokenizer puts the kernel and the analyser to work together. Threads may share one."""

    def __init__(self, settings: Tokenize) -> None:
        analyser = settings.analyser()
        self._settings = settings
        self._byte_table = analyser.byte_table()
        self._longest = max(memory() // 256, WINDOW_BYTES)  # bytes of a text analysed whole
        self.lexicon = Lexicon(analyser)

    def __reduce__(self) -> tuple[Any, ...]:
        """Send only the settings. A worker builds a tokenizer, and keeps it for later shards."""
        return _tokenizer, (pickle.dumps(self._settings), stemmer_release())

    def count(self, batch: Batch) -> Batch:
        vocabulary, tokens, starts = self._tokens(batch.cells)
        counts = kernel.count_tokens(tokens, starts, len(vocabulary.terms))
        return Batch(batch.ids, batch.labels, counts, vocabulary)

    def spell_out(self, batch: Batch) -> Batch:
        """Replace each text by its terms in order. An n-gram's terms are joined by `_`."""
        vocabulary, tokens, starts = self._tokens(batch.cells)
        terms = pc.replace_substring(vocabulary.terms, " ", "_").take(tokens)
        return batch.with_cells(pc.binary_join(pa.ListArray.from_arrays(starts, terms), " "))

    def _tokens(self, texts: pa.Array) -> tuple[Vocabulary, Array, Array]:
        for name in self._settings.strip:
            texts = STRIPPERS[name](texts)
        is_long = np.diff(buffers(texts)[1]).max(initial=0) > self._longest
        find_words = self._words_in_windows if is_long else self._words
        vocabulary, tokens, starts = find_words(texts)
        if (longest := self._settings.ngrams) > 1:
            terms, tokens, starts = add_ngrams(vocabulary.terms, tokens, starts, longest)
            vocabulary = replace(vocabulary, terms=terms)
        return vocabulary, tokens, starts

    def _words(self, texts: pa.Array) -> tuple[Vocabulary, Array, Array]:
        """Return the vocabulary, each token's term (tokens,) and the offsets (texts + 1,)."""
        pieces, numbers, starts = kernel.cut_pieces(texts, self._byte_table)
        words = self.lexicon.analyse(pieces)
        word_counts = np.repeat(kernel.occurrences(numbers, len(pieces)), np.diff(words.offsets))
        total = int(word_counts.sum())
        tokens, starts = kernel.expand(numbers, starts, words.offsets, words.word_terms, total)
        owners = pa.array(words.word_terms[words.spelled])
        counts = pa.array(word_counts[words.spelled].astype(np.int64))
        return Vocabulary(words.terms, words.spellings, owners, counts), tokens, starts

    def _words_in_windows(self, texts: pa.Array) -> tuple[Vocabulary, Array, Array]:
        """Run `_words` on windows, as text without spaces needs many times its size in memory."""
        data, offsets = buffers(texts)
        table, parts, starts = SymbolTable(), [], np.zeros(len(offsets), np.int32)
        start, last = int(offsets[0]), int(offsets[-1])
        while start < last:
            found = re.compile(_BETWEEN_WORDS).search(data.data, start + WINDOW_BYTES, last)
            end = found.start() if found else last
            window = from_buffers(data, offsets.clip(start, end))
            vocabulary, tokens, window_starts = self._words(window)
            uncounted = np.zeros((len(vocabulary.terms), 2), np.int64)
            parts.append(table.add(Symbols(vocabulary, uncounted))[tokens])
            starts += window_starts
            start = end
        return table.symbols().vocabulary, np.concatenate(parts), starts


@lru_cache(maxsize=1)
def _tokenizer(pickled: bytes, version: str) -> Tokenizer:
    if version != stemmer_release():
        raise DataError(f"a worker has PyStemmer {stemmer_release()}; install {version} there too")
    return Tokenizer(pickle.loads(pickled))


def require_corpus(dataset: Dataset) -> None:
    require_text(dataset)
    if dataset.kind != "corpus":
        raise DataError(f"{dataset.name}: it is tokenised already; pass the text itself")


def require_text(dataset: Dataset) -> None:
    if not dataset.is_text:
        names = dataset.columns.names + dataset.recipe.roles.unused
        raise DataError(
            f"{dataset.name}: it is a table, and this needs text; "
            f"pass --text NAME with one of {listed(names)}"
        )


def tokenize(corpus: Dataset, settings: Tokenize) -> Dataset:
    """Run pass 1 on training data, where a corpus without a single term is an error."""
    counts = settings.apply(corpus)

    def conclude(figures: Array) -> None:
        documents, tokens, unlabelled = figures.tolist()
        require_tokens(corpus.name, documents, tokens)
        notes.tally(documents=documents, tokens=tokens, rows_without_a_label=unlabelled)

    def batches() -> Iterator[Batch]:
        figures = _figures([])
        for batch in counts.batches:
            figures += _figures([batch])
            yield batch
        conclude(figures)

    if isinstance(counts.batches, Shards):
        shards = counts.batches.stored()
        conclude(shards.fold(_figures, lambda several: np.sum(several, axis=0)))
        return replace(counts, batches=shards)
    return replace(counts, batches=batches())


def _figures(batches: Iterable[Batch]) -> Array:
    """Count the documents, the tokens, and the documents without a label."""
    figures = np.zeros(3, np.int64)
    for batch in batches:
        figures += len(batch), batch.cells.data.sum(), np.sum(labels_per_row(batch.labels) == 0)
    return figures


def require_tokens(name: str, documents: int, tokens: int) -> None:
    if not documents:
        raise DataError(f"{name}: it has no documents")
    if not tokens:
        raise DataError(
            f"{name}: no term is left after dropping stop words, numbers and short words; "
            "check --text, or try --stopwords none"
        )
