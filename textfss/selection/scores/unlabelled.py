"""Score terms without labels. Each score takes the dataset itself, in place of a problem."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from textfss.data.columns import Terms
from textfss.data.dataset import Batch, Dataset
from textfss.native import Array
from textfss.options.method import Method
from textfss.runtime.errors import UsageError

_UNIT = 2**30  # Whole numbers of this fraction add up alike, however the rows are split.


def tfidf(dataset: Dataset, method: Method) -> Array:
    """Return each term's Tf*IDF in the whole corpus, which pass 2 has worked out."""
    return np.array(_terms(dataset, method).tfidf)


def salience(dataset: Dataset, method: Method) -> Array:
    """Sum each term's cells over log-tfidf rows of unit length. A document adds at most 1."""
    terms = replace(_terms(dataset, method), weight="log-tfidf", normalize=True)

    def summed(batches: Iterable[Batch]) -> Array:
        sums = np.zeros(len(terms.docs), np.int64)
        for cells in (terms.weigh(batch.cells) for batch in batches):
            np.add.at(sums, cells.indices, np.rint(cells.data * _UNIT).astype(np.int64))
        return sums

    return dataset.total(summed) / _UNIT


def _terms(dataset: Dataset, method: Method) -> Terms:
    if not dataset.columns.terms:
        raise UsageError(f"--by {method.by} scores terms, and {dataset.name} is a table")
    return dataset.columns.terms
