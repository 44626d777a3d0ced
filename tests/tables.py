"""Make random tables for property tests, and hand them to the library in several forms."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from hypothesis import strategies as st

from textfss.arrays.sparse import Sparse
from textfss.data.columns import Columns
from textfss.data.dataset import Batch, Dataset
from textfss.data.labels import LABELS_TYPE
from textfss.learning.features import Features
from textfss.learning.problem import Problem
from textfss.options.method import Method
from textfss.options.registry import SCORES

LABELLED_SCORES = [name for name in SCORES if SCORES.entry(name).needs_labels]


@dataclass
class Table:
    values: np.ndarray  # (rows, columns), with NaN for a missing value
    levels: list  # each column's number of nominal values, or 0
    y: np.ndarray

    @property
    def columns(self):
        names = [f"x{number:02}" for number in range(len(self.levels))]
        pairs = zip(names, self.levels, strict=True)
        return Columns(names, {name: [f"v{n}" for n in range(k)] for name, k in pairs if k})

    def cells(self, sparse):
        return Sparse.from_dense(self.values) if sparse else self.values

    def problem(self, sparse=False, textbook=True):
        """Return the table as a problem, without shuffling its rows."""
        classes = [f"c{number}" for number in range(self.y.max() + 1)]
        features = Features(self.columns, self.cells(sparse))
        return Problem.of(features, self.y.astype(np.int32), classes, Method(textbook=textbook))

    def dataset(self, sparse=False):
        ids = pa.array([f"r{row}" for row in range(len(self.y))])
        labels = pa.array([[f"c{label}"] for label in self.y], LABELS_TYPE)
        batch = Batch(ids, labels, self.cells(sparse))
        return Dataset("table", "sparse" if sparse else "dense", [batch], self.columns)

    def take(self, rows):
        return Table(self.values[rows], self.levels, self.y[rows])


def random_table(seed, rows, levels, classes=3, missing=0.0, zeros=0.0, whole=False):
    """Every class has a row, and every column leans a little on the class."""
    random = np.random.default_rng(seed)
    y = random.permutation(np.arange(rows) % classes)
    values = random.normal(size=(rows, len(levels)))
    values += random.normal(size=(classes, len(levels)))[y] * 1.5
    values = values.round() if whole else values
    for column, count in enumerate(levels):
        if count:
            values[:, column] = np.floor(values[:, column]) % count
    values[random.random(values.shape) < zeros] = 0
    values[random.random(values.shape) < missing] = np.nan
    return Table(values + 0.0, list(levels), y)


def tables(min_rows=6, max_rows=40, max_columns=6, missing=(0, 0.15), nominal=True, ties=True):
    """Without `ties` all numbers differ. With them, some tables are mostly zeros."""
    kinds = st.sampled_from([0, 0, 2, 3, 4] if nominal else [0])
    return st.builds(
        random_table,
        st.integers(0, 10**6),
        st.integers(min_rows, max_rows),
        st.lists(kinds, min_size=1, max_size=max_columns),
        st.integers(2, 3),
        st.sampled_from(missing),
        st.sampled_from([0, 0.5, 0.95] if ties else [0]),
        st.booleans() if ties else st.just(False),
    )
