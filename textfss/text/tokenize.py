"""Pass 1 turns text into term counts."""

import pickle
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import Stemmer

from textfss.arrays.strings import string_array
from textfss.data.dataset import Batch, Dataset, Recipe, Shards, Step
from textfss.data.labels import labels_per_row
from textfss.native import Array
from textfss.options.registry import (
    BOILERPLATE,
    DEFAULT_TOKENS,
    MAX_LENGTH,
    MAX_NGRAMS,
    SPACES,
    STEMMERS,
    STRIPS,
    TOKENS,
)
from textfss.runtime import notes
from textfss.runtime.errors import DataError, UsageError, counted, listed
from textfss.runtime.locks import cached_property
from textfss.runtime.spool import Spool
from textfss.text.advice import with_advice
from textfss.text.analyser import Analyser, stemmer_release
from textfss.text.boilerplate import Boilerplate
from textfss.text.languages import built_in_stopwords
from textfss.text.strip import STRIPPERS
from textfss.text.tokenizer import Tokenizer

# What a user types is a word, unless the corpus has it this many times as often as a stem.
FAR_MORE = 10


@dataclass(frozen=True)
class Tokenize(Step):
    """The defaults of the fields are what a stored recipe means by leaving them out."""

    kind = "tokenize"

    language: str
    stemmer: str
    stemmer_version: str
    stopwords: list[str]
    min_length: int
    ngrams: int
    strip: list[str]
    tokens: list[str] = field(default_factory=lambda: ["words"])
    suffixes: bool = False  # whether c++ and c# are words
    entities: bool = False  # whether &amp; and its like are passed over
    phrases: bool = False  # whether n-grams end at punctuation
    boilerplate: Boilerplate | None = None

    def __post_init__(self) -> None:
        if not (1 <= self.ngrams <= MAX_NGRAMS and 1 <= self.min_length <= MAX_LENGTH):
            raise ValueError("ngrams or min_length is out of range")
        is_known = set(self.strip) <= set(STRIPS) and set(self.tokens) <= set(TOKENS)
        if self.stemmer not in STEMMERS or not is_known:
            raise ValueError("unknown stemmer, strip or tokens")
        # Of the releases that we allow, only 3.0.0 calls itself 2.0.1, and stored recipes say so.
        if self.stemmer_version == "2.0.1":
            object.__setattr__(self, "stemmer_version", "3.0.0")

    @classmethod
    def configure(
        cls,
        language: str = "english",
        stemmer: str = "snowball",
        stopwords: Iterable[str] | None = None,
        min_length: int | None = None,
        ngrams: int = 1,
        strip: Iterable[str] = (),
        tokens: Iterable[str] = DEFAULT_TOKENS,
    ) -> "Tokenize":
        """Make the step from a user's options. `stopwords` replaces the built-in list."""
        if stemmer == "porter" and language != "english":
            raise UsageError(f"--stemmer porter is for English, not --language {language}")
        kinds = [name for name in TOKENS if name in set(tokens)]
        if SPACES in kinds and len(kinds) > 1:
            raise UsageError("--tokens spaces takes every token as it is, so it stands alone")
        if stopwords is None and (stopwords := built_in_stopwords(language)) is None:
            notes.notice(f"no stop list is built in for {language}; give one with --stopwords FILE")
        words = Analyser(language, "none", (), 1, kinds, True, True).split(
            " ".join(stopwords or ())
        )
        strips = [name for name in STRIPS if name in set(strip)]
        shortest = min_length or (1 if SPACES in kinds else 2)
        settings = stemmer_release(), sorted(set(words)), shortest, ngrams, strips, kinds
        return cls(language, stemmer, *settings, suffixes=True, entities=True, phrases=True)

    def fit(self, corpus: Dataset) -> tuple["Tokenize", Dataset]:
        """Return the step with the corpus's boilerplate, if that is wanted, and the clean texts."""
        fitted, clean = self, self.cleaned(corpus)
        if BOILERPLATE in self.strip:
            if len(self.strip) > 1 and not isinstance(clean.batches, Shards):
                clean = replace(clean, batches=Spool(clean.batches))  # The others run just once.
            fitted = replace(self, boilerplate=Boilerplate.fit(clean := clean.stored()))
            clean = replace(fitted, strip=[BOILERPLATE]).cleaned(clean)
        uses_language = self.stemmer != "none" or self.stopwords
        return fitted, with_advice(clean, self.language if uses_language else None, self.strip)

    def describe(self) -> str:
        stemmer = "no stemmer" if self.stemmer == "none" else f"{self.stemmer} stemmer"
        parts = [self.language, stemmer, f"{len(self.stopwords)} stop words"]
        parts += [f"min length {self.min_length}", f"ngrams {self.ngrams}"]
        parts += [f"tokens {' '.join(self.tokens)}", *(f"strip {name}" for name in self.strip)]
        lines = f" ({counted(len(self.boilerplate.lines), 'line')})" if self.boilerplate else ""
        return ", ".join(parts) + lines

    def check(self, recipe: Recipe) -> None:
        if self.language not in Stemmer.algorithms():
            raise DataError(f"the installed PyStemmer has no {self.language!r}; upgrade it")
        if self.stemmer != "none" and self.stemmer_version != stemmer_release():
            notes.notice(
                f"the recipe was fitted with PyStemmer {self.stemmer_version}, and "
                f"{stemmer_release()} is installed; some words may now have other stems"
            )

    @cached_property
    def _analyser(self) -> Analyser:
        sifting = self.stopwords, self.min_length, self.tokens, self.suffixes, self.entities
        return Analyser(self.language, self.stemmer, *sifting)

    def analyser(self) -> Analyser:
        return self._analyser

    def tokenizer(self) -> Tokenizer:
        return Tokenizer(self.analyser(), self.ngrams, self.phrases and self.ngrams > 1)

    def terms_of(self, lines: list[str]) -> list[list[str]]:
        """Return the terms that each line of a word list names. A short phrase names one n-gram."""
        analysis = self.analyser().analyse(string_array(lines))
        found = pa.ListArray.from_arrays(analysis.offsets, analysis.terms).to_pylist()
        return [[" ".join(terms)] if 1 < len(terms) <= self.ngrams else terms for terms in found]

    def clean(self, batch: Batch) -> Batch:
        texts = batch.cells
        for name in self.strip:
            if name != BOILERPLATE:
                texts = STRIPPERS[name](texts)
        return batch.with_cells(self.boilerplate.strip(texts) if self.boilerplate else texts)

    def cleaned(self, corpus: Dataset) -> Dataset:
        return corpus.map(self.clean) if self.strip else corpus

    def transform(self, dataset: Dataset) -> Dataset:
        require_corpus(dataset)
        return self.cleaned(dataset).map(_Counter(self), kind="counts")


class _Counter:
    """This counts the terms of clean texts, in any thread or on any worker."""

    def __init__(self, settings: Tokenize) -> None:
        self._settings = replace(settings, boilerplate=None)
        self._tokenizer = settings.tokenizer()

    def __call__(self, batch: Batch) -> Batch:
        return self._tokenizer.count(batch)

    def __reduce__(self) -> tuple[Any, ...]:
        """Send only the settings. A worker builds a tokenizer, and keeps it for later shards."""
        return _counter, (pickle.dumps(self._settings), stemmer_release())


@lru_cache(maxsize=1)
def _counter(pickled: bytes, version: str) -> _Counter:
    if version != stemmer_release():
        raise DataError(f"a worker has PyStemmer {stemmer_release()}; install {version} there too")
    return _Counter(pickle.loads(pickled))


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


def tokenize(settings: Tokenize, corpus: Dataset) -> Dataset:
    """Count the terms of what `fit` gave. A corpus without a single term is an error."""
    recipe = replace(corpus.recipe, steps=(*corpus.recipe.steps, settings))
    counts = corpus.map(_Counter(settings), kind="counts", recipe=recipe)
    if settings.boilerplate:
        notes.tally(repeated_lines_stripped=len(settings.boilerplate.lines))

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
        conclude((counts := counts.stored()).total(_figures))
        return counts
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
            "check --text and --tokens, or try --stopwords none"
        )
