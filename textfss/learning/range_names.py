"""Write cuts and ranges as text."""

from itertools import pairwise

import numpy as np

from textfss.data.columns import Columns, DateKind


def number_text(number: float) -> str:
    """Return the shortest text that reads back as exactly this number."""
    return repr(number).removesuffix(".0")


def cut_text(point: float, kind: DateKind | None = None) -> str:
    """Spell a cut of a column, whose kind is `columns.dates.get(name)`."""
    if kind is None or np.isinf(point):
        return number_text(point)
    from textfss.data.dates import date_cut_text

    return date_cut_text(point, kind)


def range_names(points: list[float], kind: DateKind | None = None) -> list[str]:
    bounds = [cut_text(point, kind) for point in (-np.inf, *points, np.inf)]
    if len(set(bounds)) < len(bounds) and kind:  # Two cuts lie within a day, or a microsecond.
        return range_names(points, "moment" if kind == "day" else None)
    return [f"({low}, {high}{')' if high == 'inf' else ']'}" for low, high in pairwise(bounds)]


def check_cuts(columns: Columns, lists: list[list[float]]) -> None:
    """Raise unless each column has a list of rising cuts, as a step from a file may not."""
    rising = all(a < b for points in lists for a, b in pairwise([-np.inf, *points, np.inf]))
    if len(lists) != len(columns) or not rising:
        raise ValueError("the cuts do not fit the columns")
