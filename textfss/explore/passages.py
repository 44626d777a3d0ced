"""Finds a few passages in which each term is used."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import regex

from textfss.arrays.strings import string_array
from textfss.data.dataset import Batch, Dataset
from textfss.data.labels import first_labels
from textfss.data.order import row_order
from textfss.explore.html import Content
from textfss.learning.favour import favoured_classes
from textfss.learning.labelled import Labelled
from textfss.native import Array
from textfss.options.registry import DEFAULT_SEED
from textfss.text.analyser import Analyser
from textfss.text.strip import STRIPPERS
from textfss.text.tfidf import tokenizer_of

PASSAGES = 3
CONTEXT = 70  # characters on each side
_CANDIDATES = 4  # some repeat another, or have the term too far in
_SEARCHED = 20_000  # characters of a document
_PIECE = regex.compile(r"[\p{L}\p{N}\p{M}\p{Cf}]++(?:['’´][\p{L}\p{N}\p{M}]++)*+")


def passages(corpus: Dataset, data: Labelled, terms: list[int]) -> list[list[Content]]:
    """Quote random documents, from a term's class first. `corpus` and `data` have the same rows."""
    whole, settings = data.dataset.take(terms).whole(), tokenizer_of(data.dataset.recipe)
    candidates = list(_candidates(whole, data, terms))
    texts = _texts(corpus, np.unique([row for rows in candidates for row in rows]), settings.strip)
    terms_of = _terms_of_pieces(texts.values(), settings.analyser())
    found = []
    for name, rows in zip(data.columns.take(terms).names, candidates, strict=True):
        uses: dict[tuple[str, ...], Content] = {}
        for row in rows:
            if len(uses) < PASSAGES and (parts := _around(texts[row], name, terms_of)):
                label = ", ".join(whole.labels[row].as_py())
                uses.setdefault(
                    parts, {"id": whole.ids[row].as_py(), "label": label, "text": parts}
                )
        found.append(list(uses.values()))
    return found


def _candidates(whole: Batch, data: Labelled, terms: list[int]) -> Iterator[list[int]]:
    order = row_order([whole], DEFAULT_SEED)
    by_term = whole.cells[order].transposed()
    labels = np.array(first_labels(whole.labels).to_pylist(), object)
    for at, favoured in enumerate(favoured_classes(data, np.array(terms))):
        rows = order[by_term[at : at + 1].indices]
        yield rows[np.argsort(labels[rows] != favoured, kind="stable")[:_CANDIDATES]].tolist()


def _texts(corpus: Dataset, rows: Array, strips: list[str]) -> dict[int, str]:
    found: dict[int, str] = {}
    start = 0
    for batch in corpus.batches:
        in_batch = rows[(start <= rows) & (rows < start + len(batch))]
        texts = batch.cells.take(in_batch - start)
        for name in strips:
            texts = STRIPPERS[name](texts)
        searched = (text[:_SEARCHED] for text in texts.to_pylist())
        found.update(zip(in_batch.tolist(), searched, strict=True))
        start += len(batch)
    return found


def _terms_of_pieces(texts: Iterable[str], analyser: Analyser) -> dict[str, list[str]]:
    pieces = list({piece for text in texts for piece in _PIECE.findall(text)})
    analysis = analyser.analyse(string_array(pieces))
    terms = pa.ListArray.from_arrays(analysis.offsets, analysis.terms).to_pylist()
    return dict(zip(pieces, terms, strict=True))


def _around(text: str, term: str, terms_of: dict[str, list[str]]) -> tuple[str, ...] | None:
    """Return the text before the term's first use, that use, and the text after it."""
    if not (span := _find(text, term.split(" "), terms_of)):
        return None
    start, end = span
    before = "…" * (start > CONTEXT) + text[max(start - CONTEXT, 0) : start]
    after = text[end : end + CONTEXT] + "…" * (len(text) > end + CONTEXT)
    return tuple(regex.sub(r"\s+", " ", part) for part in (before, text[start:end][:200], after))


def _find(text: str, wanted: list[str], terms_of: dict[str, list[str]]) -> tuple[int, int] | None:
    terms: list[str] = []
    starts: list[int] = []
    for piece in _PIECE.finditer(text):
        for term in (piece_terms := terms_of[piece[0]]):
            terms.append(term)
            starts.append(piece.start())
            if terms[-len(wanted) :] != wanted:
                continue
            # In a script without spaces, a piece is a whole clause.
            if len(piece_terms) > 1 and (inner := text.find(term, *piece.span())) >= 0:
                return inner, inner + len(term)
            return starts[-len(wanted)], piece.end()
    return None
