"""Score features without labels. Each score takes the dataset itself, in place of a problem."""

import numpy as np

from textfss.data.dataset import Dataset
from textfss.native import Array
from textfss.options.method import Method
from textfss.runtime.errors import UsageError


def tfidf(dataset: Dataset, method: Method) -> Array:
    """Return each term's Tf*IDF in the whole corpus, which pass 2 has worked out."""
    if not dataset.columns.terms:
        raise UsageError(f"--by tfidf scores terms, and {dataset.name} is a table")
    return np.array(dataset.columns.terms.tfidf)
