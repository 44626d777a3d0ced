"""Keep a random sample of a stream's sparse rows, in bounded memory."""

import numpy as np

from textfss.arrays.sparse import Sparse
from textfss.native import Array

_MOST_CELLS = 1 << 19
_GOLDEN = (5**0.5 - 1) / 2  # Its multiples spread evenly, and follow no period in the rows.


class RowSample:
    """Each row draws a lot, and stays while that is under a limit which falls as rows come."""

    def __init__(self) -> None:
        self._parts: list[tuple[Array, Sparse]] = []
        self._limit, self._seen, self._cells = 1.0, 0, 0

    @property
    def parts(self) -> list[Sparse]:
        return [rows for _, rows in self._parts]

    def add(self, rows: Sparse) -> None:
        lots = np.arange(self._seen, self._seen + len(rows)) * _GOLDEN % 1
        self._seen += len(rows)
        self._keep([(lots, rows)])

    def absorb(self, other: "RowSample") -> None:
        parts, self._parts, self._cells = self._parts + other._parts, [], 0
        self._limit = min(self._limit, other._limit)
        self._keep(parts)

    def _keep(self, parts: list[tuple[Array, Sparse]]) -> None:
        for lots, rows in parts:
            if len(kept := np.flatnonzero(lots < self._limit)):
                self._parts.append((lots[kept], rows if len(kept) == len(rows) else rows[kept]))
                self._cells += len(self._parts[-1][1].data)
        if self._cells > _MOST_CELLS and self._limit > 1e-9:
            self._limit /= 2
            self.absorb(RowSample())
