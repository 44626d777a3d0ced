"""Measures what it costs to inspect rows, and how soon an inspection finds a class."""

import numpy as np

from textfss.arrays.sparse import as_dense
from textfss.data.columns import Columns
from textfss.io.sheets.roles import find_column
from textfss.learning.features import Features
from textfss.native import Array
from textfss.runtime.errors import DataError

NEIGHBOURS = 0.15  # the share of the rows, on either side, that count as of like size


def effort_column(columns: Columns, name: str) -> int:
    if columns.terms:
        raise DataError("--effort names a column of a table, and this is text")
    return columns.names.index(find_column("the table", columns.names, name, "--effort"))


def efforts(features: Features, name: str) -> Array:
    column = effort_column(features.columns, name)
    sizes = as_dense(features.take_columns([column]).values)[:, 0]
    if features.level_counts[column] >= 0 or not (sizes >= 0).all() or not sizes.any():
        raise DataError("the column for --effort must hold a size in every row, and none below 0")
    return sizes


class Inspection:
    """Scores the reading of some rows, smallest first (Menzies et al. 2010)."""

    def __init__(self, is_target: Array, sizes: Array, blur: float = 0) -> None:
        """Rows come by rising size. `blur` is the part of a find shared among rows of like size."""
        finds, reach = np.append(0, np.cumsum(is_target)), int(len(sizes) * NEIGHBOURS)
        places = np.arange(len(sizes))
        first, last = np.maximum(places - reach, 0), np.minimum(places + reach + 1, len(sizes))
        self._finds = (1 - blur) * is_target + blur * (finds[last] - finds[first]) / (last - first)
        self._sizes, self._total = sizes, sizes.sum()
        self._oracle = self._area(is_target) or 1

    def score(self, flagged: Array) -> float:
        """Return the area under recall against the share read, as a fraction of an oracle's."""
        return self._area(flagged) / self._oracle

    def _area(self, read: Array) -> float:
        sizes = self._sizes[read]
        # Each row found lifts the curve from the middle of its own stretch to the end.
        return float((self._total - sizes.cumsum() + sizes / 2) @ self._finds[read])
