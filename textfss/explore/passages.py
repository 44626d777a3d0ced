"""Finds a few passages in which each term is used."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textfss.data.dataset import Batch, Dataset
from textfss.data.labels import first_labels
from textfss.data.order import row_order
from textfss.explore.html import Content
from textfss.learning.favour import favoured_classes
from textfss.learning.labelled import Labelled
from textfss.native import Array
from textfss.options.registry import DEFAULT_SEED
from textfss.text.hits import Query, Searched
from textfss.text.tfidf import tokenizer_of
from textfss.text.tokenize import Tokenize
from textfss.text.tokenizer import Tokenizer

PASSAGES = 3
CONTEXT = 70  # characters on each side
_CANDIDATES = 4  # some repeat another, or have the term too far in
_SEARCHED = 20_000  # characters of a document


def passages(corpus: Dataset, data: Labelled, terms: list[int]) -> list[list[Content]]:
    """Quote random documents, from a term's class first. `corpus` and `data` have the same rows."""
    whole, settings = data.dataset.take(terms).whole(), tokenizer_of(data.dataset.recipe)
    candidates = list(_candidates(whole, data, terms))
    quoted = np.unique([row for rows in candidates for row in rows])
    tokenizer = Tokenizer(settings.analyser(), phrases=True)
    searched = Searched(_texts(corpus, quoted, settings), tokenizer)
    found = []
    for name, rows in zip(data.columns.take(terms).names, candidates, strict=True):
        texts, hits = searched.find(Query(name.split(" ")))
        firsts = [at[0] for row in rows if len(at := np.flatnonzero(quoted[texts] == row))]
        columns = (
            part.to_pylist() for part in searched.quote(texts[firsts], hits[firsts], CONTEXT)
        )
        uses: dict[tuple[str, ...], Content] = {}
        for row, *parts in zip(quoted[texts[firsts]].tolist(), *columns, strict=True):
            keys = {"id": whole.ids[row].as_py(), "label": ", ".join(whole.labels[row].as_py())}
            uses.setdefault(tuple(parts), keys | {"text": parts})
        found.append(list(uses.values())[:PASSAGES])
    return found


def _candidates(whole: Batch, data: Labelled, terms: list[int]) -> Iterator[list[int]]:
    order = row_order([whole], DEFAULT_SEED)
    by_term = whole.cells[order].transposed()
    labels = np.array(first_labels(whole.labels).to_pylist(), object)
    for at, favoured in enumerate(favoured_classes(data, np.array(terms))):
        rows = order[by_term[at : at + 1].indices]
        yield rows[np.argsort(labels[rows] != favoured, kind="stable")[:_CANDIDATES]].tolist()


def _texts(corpus: Dataset, rows: Array, settings: Tokenize) -> pa.Array:
    found, start = [], 0
    for batch in corpus.batches:
        in_batch = rows[(start <= rows) & (rows < start + len(batch))]
        texts = settings.clean(batch.take(in_batch - start)).cells
        found.append(pc.utf8_slice_codeunits(texts, 0, _SEARCHED))
        start += len(batch)
    return pa.concat_arrays(found)
