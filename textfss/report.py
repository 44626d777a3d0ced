"""A report: a small table of text and numbers, as columns by name."""

from collections.abc import Iterable, Sequence

Cell = str | int | float | None
Report = dict[str, Sequence[Cell]]


def stacked(reports: Sequence[Report]) -> Report:
    return {name: [cell for report in reports for cell in report[name]] for name in reports[0]}


def from_rows(names: Sequence[str], rows: Iterable[Sequence[Cell]]) -> Report:
    rows = list(rows)
    return {name: [row[position] for row in rows] for position, name in enumerate(names)}
