"""List a term's or a phrase's hits in context, as the documents stream by."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from textfss.arrays.strings import string_array
from textfss.data.dataset import Batch, Dataset
from textfss.data.report import Report
from textfss.native import Array
from textfss.options.registry import SPACES, TOKENS
from textfss.options.text import TextOptions
from textfss.runtime import notes
from textfss.runtime.errors import UsageError
from textfss.runtime.parallel import ordered_map, slices
from textfss.runtime.spool import Spool
from textfss.text import passes
from textfss.text.hits import Query, Searched
from textfss.text.tokenize import FAR_MORE, Tokenize, require_corpus
from textfss.text.tokenizer import Tokenizer

COLUMNS = "id", "label", "before", "match", "after"
_PART_CHARACTERS = 1 << 24
Part = tuple[Array, Report]  # a mask of the hits that are the first in their document, and all


def concordance(
    corpus: Dataset, term: str, text: TextOptions, width: int, top: int | None = None
) -> Iterator[Report]:
    """Yield the report in parts, of which there is at least one. Reading ends at the `top` hit."""
    require_corpus(corpus)
    settings, corpus = passes.cleaned(corpus, text)
    hits = documents = 0
    for rows, part in _parts(corpus, term, _able_to_find(term, settings), width):
        if len(rows := rows[: top and top - hits]):
            hits, documents = hits + len(rows), documents + int(rows.sum())
            yield {name: column[: len(rows)] for name, column in part.items()}
        if hits == top:
            break
    if not hits:
        notes.notice(f"{corpus.name}: no document holds {term!r}")
        yield {name: [] for name in COLUMNS}
    notes.tally(hits=hits, documents_with_a_hit=documents)


def _able_to_find(term: str, settings: Tokenize) -> Tokenize:
    """Widen the settings as far as it takes to look for all that was typed."""
    if SPACES not in settings.tokens:
        kinds = [kind for kind in TOKENS if kind != SPACES]
        every = replace(settings, tokens=kinds, stopwords=[], min_length=1)
        for kind in set(every.tokens) - set(settings.tokens):
            fewer = replace(every, tokens=[other for other in every.tokens if other != kind])
            if _query(term, fewer) != _query(term, every):
                settings = replace(settings, tokens=[*settings.tokens, kind])
    if _query(term, with_short := replace(settings, min_length=1)) != _query(term, settings):
        settings = with_short
    literal = replace(settings, stopwords=[], min_length=1)
    typed, kept = _query(term, literal).terms, _query(term, settings).terms
    if not typed:
        raise UsageError(f"{term!r} holds no word, number, emoji, tag or mark to look for")
    return settings if kept and (kept[0], kept[-1]) == (typed[0], typed[-1]) else literal


def _query(term: str, settings: Tokenize) -> Query:
    texts = string_array([term.encode(errors="replace").decode()])
    return Searched(texts, Tokenizer(settings.analyser(), phrases=True)).as_query()


def _parts(corpus: Dataset, term: str, settings: Tokenize, width: int) -> Iterator[Part]:
    """Yield the hits.

    What was typed may be a stem, as `agre` is, which stemming again would change. So hits of both
    readings wait until the text has shown which is meant.
    """
    as_word, as_stem = _query(term, settings), _query(term, replace(settings, stemmer="none"))
    doubtful = sorted(unseen := set(as_stem.terms) - set(as_word.terms))
    focus = () if as_word.apart else {*as_word.terms, *as_stem.terms}
    tokenizer = Tokenizer(settings.analyser(), phrases=len(as_word.terms) > 1, focus=focus)

    def search(batch: Batch) -> tuple[list[str], list[list[Part]]]:
        searched, doubts = Searched(batch.cells, tokenizer), string_array(doubtful)
        seen = doubts.filter(pc.is_in(doubts, searched.vocabulary.spellings)).to_pylist()
        queries = [as_word, as_stem] if doubtful else [as_word]
        return seen, [list(_quoted(batch, searched, query, width)) for query in queries]

    waiting, counts = (Spool[Part](), Spool[Part]()), [0, 0]
    results, is_stem = ordered_map(search, corpus.batches), False
    for seen, readings in results:
        unseen.difference_update(seen)
        for reading, parts in enumerate(readings):
            for part in parts:
                waiting[reading].append(part)
                counts[reading] += len(part[0])
        is_plain = max(counts) > FAR_MORE * max(min(counts), FAR_MORE)
        is_stem = counts[1] > (0 if unseen and not is_plain else FAR_MORE * counts[0])
        if is_plain or not (unseen or is_stem):
            break
    if counts[not is_stem] and (other := next(iter(waiting[not is_stem]))[1]["match"][0]):
        notes.notice(f"{term!r} could also mean {str(other)!r}; type that for its hits")
    yield from waiting[is_stem]
    for _, readings in results:
        yield from readings[is_stem]


def _quoted(batch: Batch, searched: Searched, query: Query, width: int) -> Iterator[Part]:
    rows, hits = searched.find(query)
    is_first = np.diff(rows, prepend=-1) > 0
    for part in slices(len(rows), _PART_CHARACTERS // width):
        labels = batch.labels.take(rows[part])
        keys = batch.ids.take(rows[part]), pc.binary_join(labels, ", ")
        before, match, after = searched.quote(rows[part], hits[part], width)
        yield is_first[part], dict(zip(COLUMNS, (*keys, before, match, after), strict=True))
