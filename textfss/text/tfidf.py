"""Pass 2 keeps the terms with the best corpus Tf*IDF, and says how their counts are weighed."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textfss.arrays.interning import StringTable
from textfss.arrays.strings import string_array, take_strings
from textfss.data.align import align
from textfss.data.columns import Columns, Scheme, Terms
from textfss.data.dataset import Batch, Dataset, Recipe, Shards, Step
from textfss.data.labels import Classes
from textfss.data.order import ROUNDING, best_first
from textfss.data.presence import Presence
from textfss.data.spelling import with_classes
from textfss.native import Array
from textfss.options.registry import DEFAULT_VOCAB
from textfss.runtime import notes
from textfss.runtime.errors import DataError, counted, listed
from textfss.runtime.locks import cached_property
from textfss.runtime.parallel import ordered_map
from textfss.text.analyser import stemmer_release
from textfss.text.symbols import Census, Symbols, name_order
from textfss.text.tokenize import FAR_MORE, Tokenize, require_text, require_tokens

DocumentLimit = int | Fraction  # a count of documents, or a share of them
# Each line of a word list, its terms if it is stemmed, and those if it is stemmed already.
Entries = list[tuple[str, list[str], list[str]]]


@dataclass(frozen=True)
class TfidfOptions:
    vocab: int = DEFAULT_VOCAB
    min_docs: DocumentLimit = 1
    max_docs: DocumentLimit = Fraction(1)
    keep: Sequence[str] = ()
    drop: Sequence[str] = ()
    weight: Scheme = "tfidf"
    normalize: bool = True


@dataclass(frozen=True)
class Tfidf(Step):
    kind = "tfidf"

    columns: Columns
    keep: list[str]  # terms that later cuts must leave in
    is_whole: bool = True  # If not, it has just the terms that a model reads.

    def __post_init__(self) -> None:
        if self.columns.terms is None:
            raise ValueError("the columns are not terms")

    def describe(self) -> str:
        terms = self.columns.terms
        assert terms
        rows = "unit rows" if terms.normalize else "not normalised"
        fitted = counted(terms.documents, "document")
        return f"{counted(len(self.columns), 'term')} of {fitted}, weight {terms.weight}, {rows}"

    def check(self, recipe: Recipe) -> None:
        """Raise unless the fitted spellings still give their stems, which releases may change."""
        assert self.columns.terms
        if (settings := tokenizer_of(recipe)) in self._agrees_with:
            return
        fitted = list(zip(self.columns.terms.words, self.columns.names, strict=True))
        if settings.phrases:  # Those are not spelled word by word, and signs are not stemmed.
            fitted = [
                (word, term) for word, term in fitted if word[:1].isalpha() and " " not in term
            ]
        words, terms = (
            pc.split_pattern(string_array([pair[side] for pair in fitted]), " ").flatten()
            for side in (0, 1)
        )
        stems = settings.analyser().stem(words)
        if not stems.equals(terms):
            pairs = zip(words.to_pylist(), terms.to_pylist(), stems.to_pylist(), strict=False)
            word, then, now = next((p for p in pairs if p[1] != p[2]), ("", "", ""))
            raise DataError(
                f"the recipe's stemmer (PyStemmer {settings.stemmer_version}) made {then!r} of "
                f"{word!r}, but the installed {stemmer_release()} makes {now!r}; "
                "install that version, or fit again"
            )
        self._agrees_with.append(settings)

    @cached_property
    def _agrees_with(self) -> list[Tokenize]:
        return []

    @cached_property
    def _table(self) -> StringTable:
        return StringTable.of(string_array(self.columns.names))

    def transform(self, dataset: Dataset) -> Dataset:
        require_text(dataset)
        if dataset.has_columns:
            return replace(align(dataset, self.columns), columns=self.columns)
        table = self._table

        def cut(batch: Batch) -> Batch:
            assert batch.vocabulary
            new_column = table.find(batch.vocabulary.terms)
            return batch.with_cells(batch.cells.remap(new_column, len(table)))

        return dataset.map(cut, kind="sparse", columns=self.columns)

    def apply_to_new(self, dataset: Dataset) -> Dataset:
        """Apply the step, and report how much of the text lies outside the fitted terms."""
        if dataset.kind != "counts" or isinstance(dataset.batches, Shards) or not self.is_whole:
            return self.apply(dataset)

        def watched() -> Iterator[Batch]:
            tokens = unseen = 0
            for batch in dataset.batches:
                assert batch.vocabulary
                outside = self._table.find(batch.vocabulary.terms) < 0
                tokens += int(batch.cells.data.sum())
                unseen += int(np.sum(batch.cells.data * outside[batch.cells.indices]))
                yield batch
            if unseen:
                notes.notice(
                    f"{dataset.name}: {unseen:,} of {counted(tokens, 'token')} "
                    f"({unseen / tokens:.1%}) are unseen: not among the fitted vocabulary"
                )

        return self.apply(replace(dataset, batches=watched()))


def tokenizer_of(recipe: Recipe) -> Tokenize:
    for step in recipe.steps:
        if isinstance(step, Tokenize):
            return step
    raise DataError("the recipe has terms but no tokeniser")


def find_terms(entries: Entries, terms: StringTable, docs: Array, option: str) -> Array:
    """Return the numbers in `terms` of a word list's entries, which may be words or stems."""
    docs, numbers = np.append(docs, 0), [np.zeros(0, np.int32)]
    absent = []
    for word, *readings in entries:
        as_words, as_stems = (terms.find(string_array(reading)) for reading in readings)
        codes = np.where(docs[as_stems] > FAR_MORE * docs[as_words], as_stems, as_words)
        numbers.append(codes)
        if not len(codes) or (codes < 0).any():
            absent.append(word)
    if absent:
        notes.notice(f"{option}: stopped, or not among the terms: {listed(absent)}")
    return np.setdiff1d(np.concatenate(numbers), [-1])


def entries_of(dataset: Dataset, words: Sequence[str]) -> Entries:
    if not words:
        return []
    settings = tokenizer_of(dataset.recipe)
    both = (one.terms_of(list(words)) for one in (settings, replace(settings, stemmer="none")))
    return list(zip(words, *both, strict=True))


@dataclass(frozen=True)
class _Corpus:
    documents: int
    tokens: int

    def tfidf(self, symbols: Symbols) -> Array:
        """Return each term's share of all tokens times ln(N / docs) (Menzies and Marcus 2008)."""
        share = symbols.occurrences / max(self.tokens, 1)
        return share * np.log(max(self.documents, 1) / np.maximum(symbols.docs, 1))


@dataclass(frozen=True)
class _Cut:
    corpus: _Corpus
    options: TfidfOptions
    keep: pa.Array
    drop: pa.Array

    def shortlist(self, symbols: Symbols) -> Symbols:
        """Keep the symbols that `choose` might need, whatever other terms the corpus has."""
        scores, keep = self._scores(symbols)
        wanted, top = scores > -np.inf, self.options.vocab
        if np.count_nonzero(wanted) > top:
            threshold = -np.partition(-scores, top)[top]
            # No score passes ln(N), so none that is further below could tie.
            wanted = scores >= threshold - 2 * ROUNDING * math.log(self.corpus.documents)
            for score in np.unique(scores[wanted & (scores <= threshold)]):
                tied = np.flatnonzero(scores == score)
                if len(tied) > top + 1:
                    first = pc.bottom_k_unstable(take_strings(symbols.terms, tied), top + 1)
                    wanted[np.delete(tied, first.to_numpy())] = False
        wanted[keep] = True
        return symbols.where(wanted)

    def choose(self, symbols: Symbols) -> Array:
        scores, keep = self._scores(symbols)
        return best_first(scores, symbols.terms, self.options.vocab, keep)

    def _scores(self, symbols: Symbols) -> tuple[Array, Array]:
        """Return scores (terms,), with -inf for those ruled out, and the positions to keep."""
        least, most = (
            limit * self.corpus.documents if isinstance(limit, Fraction) else limit
            for limit in (self.options.min_docs, self.options.max_docs)
        )
        allowed = (symbols.docs >= max(math.ceil(least), 1)) & (symbols.docs <= math.floor(most))
        keep, drop = (_positions(symbols.terms, named) for named in (self.keep, self.drop))
        allowed[drop] = False
        allowed[keep] = True
        return np.where(allowed, self.corpus.tfidf(symbols), -np.inf), keep


def _positions(terms: pa.Array, wanted: pa.Array) -> Array:
    return np.flatnonzero(StringTable.of(wanted).find(terms) >= 0 if len(wanted) else False)


def tfidf(counts: Dataset, options: TfidfOptions) -> Dataset:
    counts, corpus, census = _tabulate(counts)
    require_tokens(counts.name, corpus.documents, corpus.tokens)
    keep = _named(counts, census, options.keep, "--keep")
    drop = _named(counts, census, options.drop, "--drop")
    if both := sorted(set(keep) & set(drop)):
        raise DataError(f"--keep and --drop both hold {listed(both)}")
    cut = _Cut(corpus, options, string_array(keep), string_array(drop))
    best = census.sift(cut.shortlist)
    if not len(best):
        raise DataError(f"{counts.name}: no term is left after --min-docs, --max-docs and --drop")
    chosen = cut.choose(best)
    notes.tally(distinct_terms=census.distinct, terms_kept=len(chosen))
    columns = _columns(counts, corpus, census, best, chosen, options)
    return Tfidf(columns, keep).apply(counts)


def every_term(counts: Dataset) -> Dataset:
    """Return raw counts as one matrix, with a column for each term in the order of their names."""
    counts, corpus, census = _tabulate(counts)
    symbols, raw = census.whole(), TfidfOptions(weight="count", normalize=False)
    chosen = name_order(symbols.terms)
    notes.tally(distinct_terms=len(chosen))
    return Tfidf(_columns(counts, corpus, census, symbols, chosen, raw), []).transform(counts)


def _tabulate(counts: Dataset) -> tuple[Dataset, _Corpus, Census]:
    require_text(counts)
    counts = counts.stored()
    classes, fixed = Classes(counts.recipe.classes), string_array(counts.columns.names)
    spells_later = _spells_later(counts)

    def symbols() -> Iterator[Symbols]:
        for batch in counts.batches:
            classes.add(batch.labels)
            found = Symbols.of(batch, fixed)
            yield found.unspelled() if spells_later else found

    if isinstance(counts.batches, Shards):
        classes.absorb(Presence.of(counts, width=0).classes)
        census = Census.of_shards(counts.batches, fixed)
    else:
        census = Census.of(symbols())
    corpus = _Corpus(classes.rows, census.tokens)
    notes.tally(
        documents=classes.rows, tokens=census.tokens, rows_without_a_label=classes.unlabelled
    )
    return with_classes(counts, classes), corpus, census


def _spells_later(counts: Dataset) -> bool:
    """Phrases have so many spellings that another pass, for the kept terms alone, costs less."""
    is_local = counts.kind == "counts" and not isinstance(counts.batches, Shards)
    return is_local and (settings := tokenizer_of(counts.recipe)).phrases and settings.ngrams > 1


def _named(counts: Dataset, census: Census, words: Sequence[str], option: str) -> list[str]:
    """Return the corpus's terms that a word list names."""
    if not words:
        return []
    entries = entries_of(counts, words)
    found = census.among(term for _, as_words, as_stems in entries for term in as_words + as_stems)
    found = found.where(found.docs > 0)  # A fold's batches still name the other folds' terms.
    numbers = find_terms(entries, StringTable.of(found.terms), found.docs, option)
    return sorted(found.terms.take(numbers).to_pylist())


def _columns(
    counts: Dataset,
    corpus: _Corpus,
    census: Census,
    symbols: Symbols,
    chosen: Array,
    options: TfidfOptions,
) -> Columns:
    names = symbols.terms.take(chosen).to_pylist()
    if fitted := counts.columns.terms:
        word_of = dict(zip(counts.columns.names, fitted.words, strict=True))
        words = [word_of[name] for name in names]
    else:
        if _spells_later(counts):
            kept = StringTable.of(terms := string_array(names))
            census = Census.of(
                ordered_map(lambda b: Symbols.of(b, terms).among(kept), counts.batches)
            )
        words = census.words(names, tokenizer_of(counts.recipe).phrases)
    docs, scores = symbols.docs[chosen].tolist(), corpus.tfidf(symbols)[chosen].tolist()
    figures = Terms(words, docs, scores, corpus.documents, options.weight, options.normalize)
    return Columns(names, terms=figures)
