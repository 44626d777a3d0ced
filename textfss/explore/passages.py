"""Chooses the passages that the page holds, so that they show most terms in most classes.

A passage is cut around one hit, and then serves every other term that it holds.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textfss.arrays.interning import StringTable
from textfss.arrays.offsets import offsets_of, ranges
from textfss.arrays.sparse import Sparse
from textfss.arrays.strings import own_buffers, string_array
from textfss.data.dataset import Dataset
from textfss.explore.packing import Content, sparse
from textfss.learning.folds import even_limit, rank_in_class
from textfss.learning.labelled import Labelled
from textfss.native import Array
from textfss.runtime.parallel import map_all, slices
from textfss.text.hits import Searched
from textfss.text.tfidf import tokenizer_of
from textfss.text.tokenizer import Tokenizer

MAX_BYTES = 1_500_000  # in all the passages
HITS = 4  # for a term in a class
CONTEXT, LEAST_CONTEXT = 85, 15  # bytes on each side of a hit
_WISHES = 100_000
_HOLDERS = 2_000_000  # pairs of a term and a document, among which the wishes are made
_SEARCHED = 30_000_000  # characters in all
_PART_ROWS = 1_000
_FIRST_SPACE, _LAST_SPACE = re.compile(rb"\s+"), re.compile(rb"\s+\S*\Z")
_DOTS = "…".encode()


@dataclass(frozen=True)
class _Hits:
    """Holds some documents end to end, and the hits of the listed terms in order of position."""

    text: bytes
    bounds: Array  # (documents + 1,) positions in `text`
    is_whole: Array  # (documents,) a very long one is cut short
    terms: Array
    starts: Array
    ends: Array

    def first_of(self, documents: Array, terms: Array) -> Array:
        """Return the first hit of each term in the document beside it, or -1."""
        owners = np.searchsorted(self.bounds, self.starts, "right") - 1
        keys, firsts = np.unique(owners << 32 | self.terms, return_index=True)
        places = np.searchsorted(keys, wanted := documents << 32 | terms)
        return np.where(np.isin(wanted, keys), np.append(firsts, -1)[places], -1)

    def around(self, hit: int, document: int) -> tuple[bytes, dict[int, tuple[int, int]]]:
        """Return a passage, and the start and length there of each term that has some context."""
        first, last = self.bounds[document : document + 2].tolist()
        start, end = int(self.starts[hit]), int(self.ends[hit])
        low, high = max(start - CONTEXT, first), min(end + CONTEXT, last)
        near = range(*self.starts.searchsorted(np.array([low, high], self.starts.dtype)).tolist())
        # Text without spaces is cut at a term.
        if cuts_start := low > first:
            space = _FIRST_SPACE.search(self.text, low - 1, start)
            low = space.end() if space else int(self.starts[near[0]])
        if cuts_end := high < last or not self.is_whole[document]:
            space = _LAST_SPACE.search(self.text, end, high + (high < last))
            high = space.start() if space else max(e for e in self.ends[near].tolist() if e <= high)
        least, most = low + LEAST_CONTEXT * cuts_start, high - LEAST_CONTEXT * cuts_end
        shift, part = len(_DOTS) * cuts_start - low, slice(near.start, near.stop)
        others = zip(*(a[part].tolist() for a in (self.terms, self.starts, self.ends)), strict=True)
        places = {term: (a + shift, b - a) for term, a, b in others if least <= a and b <= most}
        places[int(self.terms[hit])] = start + shift, end - start
        return _DOTS * cuts_start + self.text[low:high] + _DOTS * cuts_end, places


def passages(corpus: Dataset, data: Labelled, terms: list[int]) -> Content | None:
    """Return the passages, and each term's hits in them. `corpus` has the rows of `data`."""
    classes = _rarest_classes(data)
    wished_rows, wished_terms, ranks = _wishes(data, terms, classes)
    if not len(wished_rows):
        return None
    rows, documents = np.unique(wished_rows, return_inverse=True)
    ids, whole_texts, is_whole = _documents(corpus, data, rows)
    hits = _hits(whole_texts, is_whole, data, terms)
    firsts = hits.first_of(documents, wished_terms)
    plan = np.column_stack([firsts, documents, ranks, classes[wished_rows]])[firsts >= 0]
    texts, sources, found = list[bytes](), list[int](), list[tuple[int, ...]]()
    for document, text, places in _granted(hits, plan):
        found += [(term, len(texts), *place) for term, place in places.items()]
        texts.append(text)
        sources.append(document)
    by_term = np.array(sorted(found), np.int32).reshape(-1, 4).T.copy()
    indptr = offsets_of(np.bincount(by_term[0], minlength=len(terms)))
    cited = np.array(sources, int)
    return {
        "texts": string_array(texts),
        "ids": ids.take(cited),
        "labels": sparse(data.membership[rows[cited]]),
        "hits": sparse(Sparse(indptr, by_term[1], by_term[2], len(texts))),
        "hitLengths": by_term[3],
    }


def _rarest_classes(data: Labelled) -> Array:
    """Return each row's smallest class, or the number of classes if it is in none."""
    members, by_size = data.membership, np.argsort(data.sizes, kind="stable")
    ranks = np.full(data.rows, len(by_size))
    np.minimum.at(ranks, members.row_of_cells(), np.argsort(by_size)[members.indices])
    return np.append(by_size, len(by_size))[ranks]


def _wishes(data: Labelled, terms: list[int], classes: Array) -> Array:
    """Return (3, wishes): a row, a term, and how many of its hits in that class come before.

    Each term first gets a hit where it is commonest. Then go the classes that have it most.
    """
    holders = data.features.by_row.transposed()
    starts, docs = holders.indptr[terms], np.diff(holders.indptr)[terms]
    docs = np.minimum(docs, even_limit(docs, _HOLDERS))
    rows, owners = holders.indices[ranges(starts, docs)], np.repeat(np.arange(len(terms)), docs)
    keys = owners * (len(data.classes) + 1) + classes[rows]
    _, pairs, counts = np.unique(keys, return_inverse=True, return_counts=True)
    ranks = rank_in_class(pairs)
    rows, owners, pairs, ranks = (a[ranks < HITS] for a in (rows, owners, pairs, ranks))
    most = np.zeros(len(terms), int)
    np.maximum.at(most, owners, counts[pairs])
    worth = counts[pairs] ** 2 / most[owners] / (1 + ranks) ** 2
    commonest = np.flatnonzero(counts[pairs] == most[owners])
    worth[commonest[np.unique(owners[commonest], return_index=True)[1]]] = np.inf
    return np.array([rows, owners, ranks])[:, np.argsort(-worth, kind="stable")[:_WISHES]]


def _documents(corpus: Dataset, data: Labelled, rows: Array) -> tuple[pa.Array, pa.Array, Array]:
    """Return these rows' ids and clean texts, and mask those that did not have to be cut short."""
    is_wanted = np.zeros(sum(map(len, corpus.batches)), bool)
    is_wanted[places := data.order[rows]] = True
    batches = tokenizer_of(data.dataset.recipe).cleaned(corpus.where(is_wanted)).loaded()
    lengths = np.concatenate([pc.utf8_length(batch.cells).to_numpy() for batch in batches])
    limit = even_limit(lengths, _SEARCHED)
    texts = pa.concat_arrays([pc.utf8_slice_codeunits(b.cells, 0, limit) for b in batches])
    order = np.argsort(np.argsort(places))
    ids = pa.concat_arrays([batch.ids for batch in batches])
    return ids.take(order), texts.take(order), lengths[order] <= limit


def _hits(texts: pa.Array, is_whole: Array, data: Labelled, terms: list[int]) -> _Hits:
    settings, names = tokenizer_of(data.dataset.recipe), data.columns.take(terms).names
    tokenizer, table = (
        Tokenizer(settings.analyser(), phrases=True),
        StringTable.of(string_array(names)),
    )
    text, bounds = own_buffers(texts)

    def search(rows: slice) -> Array:
        found = Searched(texts[rows], tokenizer).find_all(table, settings.ngrams)
        return np.asarray(found + np.array([[0], [1], [1]], np.int32) * bounds[rows.start])

    found = np.hstack(map_all(search, slices(len(texts), _PART_ROWS)))
    found = found[:, ~np.isin(found[2], bounds[1:][~is_whole])]  # These may be half a word.
    return _Hits(text.tobytes(), bounds, is_whole, *found)


def _granted(hits: _Hits, plan: Array) -> Iterator[tuple[int, bytes, dict[int, tuple[int, int]]]]:
    """Go through the wishes while there is room, and skip those that earlier passages meet."""
    shown: dict[tuple[int, int], set[int]] = defaultdict(set)  # the documents of a term in a class
    seen, room = set[tuple[int, bytes]](), MAX_BYTES
    for hit, document, rank, label in plan.tolist():
        documents = shown[int(hits.terms[hit]), label]
        if len(documents) > rank or document in documents:
            continue
        text, places = hits.around(hit, document)
        if (label, text) in seen:
            continue
        if (room := room - len(text)) < 0:
            return
        seen.add((label, text))
        for term in list(places):
            if len(documents := shown[term, label]) < HITS and document not in documents:
                documents.add(document)
            else:
                del places[term]
        yield document, text, places
