"""Write cuts and ranges as text."""

from itertools import pairwise

import numpy as np

from textfss.data.columns import Columns


def number_text(number: float) -> str:
    """Return the shortest text that reads back as exactly this number."""
    return repr(number).removesuffix(".0")


def range_names(points: list[float]) -> list[str]:
    bounds = [number_text(point) for point in (-np.inf, *points, np.inf)]
    return [f"({low}, {high}{')' if high == 'inf' else ']'}" for low, high in pairwise(bounds)]


def check_cuts(columns: Columns, lists: list[list[float]]) -> None:
    """Raise unless each column has a list of rising cuts, as a step from a file may not."""
    rising = all(a < b for points in lists for a, b in pairwise([-np.inf, *points, np.inf]))
    if len(lists) != len(columns) or not rising:
        raise ValueError("the cuts do not fit the columns")
