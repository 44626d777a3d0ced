"""Loads inputs into memory, for timings in process."""

from dataclasses import replace

import numpy as np

from textfss.arrays.sparse import Sparse
from textfss.io.formats.reading import read
from textfss.io.sheets.options import ReadOptions
from textfss.options.text import TextOptions
from textfss.text.passes import with_columns


def dataset(path, **text):
    found = with_columns(read([str(path)], ReadOptions()), TextOptions(**text))
    return replace(found, batches=list(found.batches))


def arrays(data):
    """Returns the values and the classes, as scikit-learn takes them."""
    whole = data.whole()
    values, labels = data.values(whole), whole.labels.flatten().to_pylist()
    y = np.unique(labels, return_inverse=True)[1]
    return values.to_scipy() if isinstance(values, Sparse) else values, y
