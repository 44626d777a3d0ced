"""Describe a dataset's columns: their names, nominal levels, dates and term weights."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeVar

import numpy as np

from textfss.arrays.sparse import Matrix, Sparse
from textfss.data.labels import tidy
from textfss.native import Array, kernel

Item = TypeVar("Item")
Scheme = Literal["tfidf", "log-tfidf", "count", "binary"]
DateKind = Literal["day", "moment", "time"]  # "time" is a time of day


def name_key(name: str) -> str:
    """Reduce a column's name to a key in which case and spacing do not matter."""
    key = tidy(name).casefold()
    return key[:1] + "".join(key[1:].replace("_", " ").split())


def positions(names: Sequence[str], wanted: Sequence[str]) -> list[int | None]:
    """Find each wanted name as spelled, or else the only name with its `name_key`, or give None."""
    if names is wanted:
        return list(range(len(names)))
    exact = dict(zip(names, range(len(names)), strict=True))
    found = [exact.get(name) for name in wanted]
    if None not in found:
        return found
    loose: dict[str, int | None] = {}
    for position, name in enumerate(names):
        key = name_key(name)
        loose[key] = None if key in loose or position in found else position
    return [exact.get(name, loose.get(name_key(name))) for name in wanted]


def _taken(items: Sequence[Item], chosen: Sequence[int]) -> list[Item]:
    return [items[position] for position in chosen]


@dataclass(frozen=True)
class Terms:
    """This holds each term column's figures in the fitted corpus, and how counts are weighed."""

    words: list[str]  # the commonest spelling
    docs: list[int]  # the documents that hold the term
    tfidf: list[float]  # corpus Tf*IDF
    documents: int
    weight: Scheme
    normalize: bool

    def take(self, chosen: Sequence[int]) -> "Terms":
        words, docs = _taken(self.words, chosen), _taken(self.docs, chosen)
        return replace(self, words=words, docs=docs, tfidf=_taken(self.tfidf, chosen))

    def weigh(self, counts: Sparse) -> Sparse:
        """Turn counts (documents, terms) into weights of the same shape."""
        if self.weight == "count" and not self.normalize:
            return counts
        values = np.ones(len(counts.data)) if self.weight == "binary" else counts.data.astype(float)
        if self.weight == "log-tfidf":
            values = 1 + np.log(values)
        if self.weight in ("tfidf", "log-tfidf"):
            values *= np.log(self.documents / np.array(self.docs, float))[counts.indices]
        return unit_rows(counts.with_data(values)) if self.normalize else counts.with_data(values)


@dataclass(frozen=True)
class Columns:
    """A column is a term, a number, or nominal: then its cells are positions in its `levels`."""

    names: list[str]
    levels: dict[str, list[str]] = field(default_factory=dict)
    terms: Terms | None = None
    dates: dict[str, DateKind] = field(default_factory=dict)  # the numbers that are seconds

    def __post_init__(self) -> None:
        names = set(self.names)
        if len(names) != len(self.names) or not names.issuperset(self.levels):
            raise ValueError("column names repeat, or levels belong to no column")
        if not all(name in names and name not in self.levels for name in self.dates):
            raise ValueError("dates belong to no numeric column")
        if (terms := self.terms) is not None:
            sizes = {len(names), len(terms.words), len(terms.docs), len(terms.tfidf)}
            if len(sizes) > 1 or not 1 <= min(terms.docs, default=1) <= max(terms.documents, 1):
                raise ValueError("the term figures do not fit the columns")

    def __len__(self) -> int:
        return len(self.names)

    def take(self, chosen: Sequence[int]) -> "Columns":
        names = _taken(self.names, chosen)
        levels = {name: self.levels[name] for name in names if name in self.levels}
        dates = {name: self.dates[name] for name in names if name in self.dates}
        return Columns(names, levels, self.terms and self.terms.take(chosen), dates)

    def values(self, cells: Any) -> Matrix:
        """Return cells (rows, columns) as methods and files see them, with term counts weighed."""
        return self.terms.weigh(cells) if self.terms else cells

    def codes_like(self, other: "Columns") -> bool:
        """Tell whether a cell means the same column, and the same level, in both."""
        return (self.names, self.levels) == (other.names, other.levels)

    def plain(self) -> "Columns":
        """Return all but the term figures, which is what a step must remember of its input."""
        return replace(self, terms=None)

    def renamed(self, name_of: dict[str, str]) -> "Columns":
        levels = {name_of[name]: values for name, values in self.levels.items()}
        dates = {name_of[name]: kind for name, kind in self.dates.items()}
        return Columns([name_of[name] for name in self.names], levels, self.terms, dates)

    def averaged(self) -> "Columns":
        """Return the columns of rows that are means of these, and so may fall between two days."""
        days = [name for name, kind in self.dates.items() if kind == "day"]
        return replace(self, terms=None, dates=self.dates | dict.fromkeys(days, "moment"))

    def level_counts(self) -> Array:
        """Return each column's number of levels (columns,), or -1 where it is not nominal."""
        if not (levels := self.levels):
            return np.full(len(self), -1, np.int64)
        return np.array([len(levels[n]) if n in levels else -1 for n in self.names], np.int64)

    def all_levels(self) -> list[str]:
        """Return the levels of every nominal column, in the order of the columns."""
        return [level for name in self.names for level in self.levels.get(name, ())]

    def type_of(self, name: str) -> str:
        if kind := self.dates.get(name):
            return {"day": "date", "moment": "date and time", "time": "time of day"}[kind]
        return "term" if self.terms else "nominal" if name in self.levels else "numeric"


def unit_rows(cells: Sparse) -> Sparse:
    """Scale each row to unit length, in place. A row of zeros stays as it is."""
    _normalize(cells.indptr, cells.data)
    return cells


def fits_levels(cells: Matrix, level_counts: Array) -> bool:
    """Tell whether no cell is infinite, and each nominal one is missing or a level's position."""
    nominal = level_counts >= 0
    if not nominal.any():
        return not np.isinf(cells.data if isinstance(cells, Sparse) else cells).any()
    if isinstance(cells, Sparse):
        values, stored = cells.data, nominal[cells.indices]
        codes, limits = values[stored], level_counts[cells.indices[stored]]
    else:
        values, codes, limits = cells, cells[:, nominal], level_counts[nominal]
    valid = np.isnan(codes) | ((codes >= 0) & (codes < limits) & (codes == np.floor(codes)))
    return bool(valid.all() and not np.isinf(values).any())


@kernel
def _normalize(indptr: Array, values: Array) -> None:
    for row in range(len(indptr) - 1):
        squares = 0.0
        for cell in range(indptr[row], indptr[row + 1]):
            squares += values[cell] * values[cell]
        if squares > 0:
            length = np.sqrt(squares)
            for cell in range(indptr[row], indptr[row + 1]):
                values[cell] /= length
