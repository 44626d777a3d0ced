"""A report: a small table of text and numbers, as columns by name."""

from collections.abc import Iterable, Sequence
from itertools import chain

Cell = str | int | float | None
Report = dict[str, Sequence[Cell]]


def stacked(reports: Sequence[Report]) -> Report:
    return {name: list(chain.from_iterable(r[name] for r in reports)) for name in reports[0]}


def from_rows(names: Sequence[str], rows: Iterable[Sequence[Cell]]) -> Report:
    rows = list(rows)
    return {name: [row[position] for row in rows] for position, name in enumerate(names)}
