"""Find which classes a term speaks for, and which it speaks against."""

from collections.abc import Sequence

import numpy as np

from textfss.data.columns import positions
from textfss.data.order import ROUNDING
from textfss.learning.labelled import Labelled
from textfss.learning.problem import blocks_of
from textfss.native import Array

_TINY = 0.1  # of the mean class's documents
_FAIR_SHARE = 0.25  # of the most that a term tells of any class, for a class to be named


def favoured_classes(data: Labelled, terms: Array) -> list[str | None]:
    """Return for each term the class with the largest P(term | class) - P(term | rest).

    In a tiny class any term may have a large share. So such a class, or any of several labels, is
    passed over if it has one document, or if the term tells far more of another.
    """
    if not data.classes:
        return [None] * len(terms)
    sizes, rest = data.sizes[:, None], np.maximum(data.rows - data.sizes[:, None], 1)
    may_pass = (data.multilabel | (sizes < _TINY * sizes.mean())) & (not data.method.textbook)
    favoured: list[int] = []
    for block in blocks_of(terms, len(data.classes)):
        present, anywhere = data.present.take_columns(block).dense(), data.anywhere[block]
        lead = present / sizes - (anywhere - present) / rest
        if may_pass.any():
            within = _doubt(present, sizes) + _doubt(anywhere - present, rest)
            tells = (_doubt(anywhere, data.rows) - within).clip(0) * ((lead > 0) & (sizes > 1))
            lead[may_pass & (tells < _FAIR_SHARE * tells.max(axis=0))] = -np.inf
        favoured += np.argmax(lead >= lead.max(axis=0) - 1e-12, axis=0).tolist()
    return [data.classes[at] for at in favoured]


def class_docs(data: Labelled, terms: Array, classes: Sequence[str | None]) -> list[int | None]:
    """Count, for each term, the documents of the class beside it that hold it."""
    if not data.classes:
        return [None] * len(terms)
    numbers = np.array(positions(data.classes, list(map(str, classes))), int)
    counts = np.zeros(len(terms), int)
    for number in np.unique(numbers).tolist():
        counts[numbers == number] = data.present_in(number)[terms[numbers == number]]
    return counts.tolist()


def speak_against(data: Labelled, number: int) -> Array:
    """Mask the terms that are no commoner in this class than in the rest.

    The numbers of a table that is mostly zeros, such as an exported matrix, count as terms,
    and go by their means, in which a weight under 1 is just a presence.
    """
    if data.columns.terms:
        return data.present_in(number) * data.rows <= data.anywhere * data.sizes[number]
    cells, has_class = data.features.by_row.without_zeros(), data.against_rest(number).y
    if 2 * len(cells.data) > data.rows * cells.width or not (cells.data > 0).all():
        return np.zeros(cells.width, bool)
    amounts = np.maximum(cells.data, 1)
    weights = amounts * has_class[cells.row_of_cells()], amounts, None
    in_class, overall, filled = (np.bincount(cells.indices, w, cells.width) for w in weights)
    is_term = (data.features.level_counts < 0) & (filled < data.rows)
    return is_term & (in_class * data.rows <= overall * data.sizes[number] * (1 + ROUNDING))


def _doubt(hits: Array, rows: Array | int) -> Array:
    """Return the rows times the entropy of being a hit."""
    of_hits, of_misses = (n * np.log(rows / np.maximum(n, 1)) for n in (hits, rows - hits))
    return of_hits + of_misses
