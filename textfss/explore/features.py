"""Describes the listed features: their names and spellings, and their values in each class."""

import numpy as np
import pyarrow as pa

from textfss.arrays.interning import StringTable
from textfss.arrays.offsets import offsets_of
from textfss.arrays.sparse import Sparse
from textfss.arrays.strings import string_array
from textfss.data.columns import positions
from textfss.data.dataset import Dataset
from textfss.explore.commands import quoted
from textfss.explore.packing import Content, rounded, sparse
from textfss.learning.counts.contingency import count_pairs
from textfss.learning.favour import favoured_classes
from textfss.learning.labelled import Labelled
from textfss.native import Array
from textfss.rules.model import MISSING, OTHER, Inputs
from textfss.runtime.parallel import ordered_map
from textfss.text.symbols import Symbols, merge


def described(data: Labelled, source: Dataset, chosen: list[int], q: Array) -> Content:
    """Describe the chosen columns. Text before pass 2, as `source`, still has its spellings."""
    columns = data.columns.take(chosen)
    content: Content = {
        "names": columns.names,
        "quoted": [
            [at, word] for at, name in enumerate(columns.names) if (word := quoted([name])) != name
        ],
        "q": rounded(q[chosen], 2),
    }
    if not (terms := columns.terms):
        types = list(map(columns.type_of, columns.names))
        return content | {"types": types, **_ranges(data, chosen)}
    favoured = positions(data.classes, list(map(str, favoured_classes(data, np.array(chosen)))))
    return content | {
        "words": terms.words,
        "spellings": _spellings(source, columns.names),
        "favoured": np.array(favoured),
        "docs": np.array(terms.docs),
        "counts": sparse(_counts(data.present, data.anywhere)[np.array(chosen)]),
    }


def _ranges(data: Labelled, chosen: list[int]) -> Content:
    """Name and count the ranges of all columns in turn. A pool of values is one range."""
    problem = data.problems()[0] if data.multilabel else data.single()
    index, names, values = problem.value_index, [], []
    inputs = Inputs.of(problem, index, chosen)
    for at, column in enumerate(chosen):
        first, end = index.starts[column : column + 2]
        codes = np.flatnonzero(index.counted_as[first:end] == np.arange(first, end))
        shown = {end - first - 1: MISSING} if index.has_missing[column] else {}
        shown |= inputs.shown(at)
        names.append([shown.get(code, OTHER) for code in codes.tolist()])
        values.append(first + codes)
    indicators = problem.indicators.take_columns(np.concatenate(values))
    in_all = np.bincount(indicators.indices, minlength=indicators.width)
    explicit = _counts(count_pairs(data.membership.transposed(), indicators), in_all)
    implicit = [
        np.searchsorted(codes, index.implicit[at]) for codes, at in zip(values, chosen, strict=True)
    ]
    return {"ranges": pa.array(names), "implicit": np.array(implicit), "counts": sparse(explicit)}


def _counts(by_class: Sparse, in_all: Array) -> Sparse:
    """Turn counts of (classes, values) into (values, classes), with all rows as one more class."""
    parts = by_class, Sparse.from_dense(in_all[None] * 1.0)
    return Sparse.stack([part.with_data(part.data.astype(np.int64)) for part in parts]).transposed()


def _spellings(source: Dataset, names: list[str]) -> pa.Array:
    """List the ways in which each term is written, other than as its stem."""
    terms = StringTable.of(listed := string_array(names))
    batches = () if source.has_columns else source.batches
    found = merge(ordered_map(lambda batch: Symbols.of(batch, listed).among(terms), batches))
    spellings = found.vocabulary.spellings
    owners = terms.find(found.terms)[found.vocabulary.spelling_terms.to_numpy()]
    ordered = pa.table({"owner": owners, "spelling": spellings}).sort_by(
        [("owner", "ascending"), ("spelling", "ascending")]
    )
    offsets = offsets_of(np.bincount(owners, minlength=len(names)))
    return pa.ListArray.from_arrays(offsets, ordered["spelling"].combine_chunks())
