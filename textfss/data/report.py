"""A report is a small table of text and numbers, held as columns by name."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

Cell = str | int | float | None
Report = dict[str, Sequence[Cell]]  # a very long column may be an Arrow array


def cells_of(column: Any) -> Sequence[Cell]:
    if hasattr(column, "dictionary"):  # so that equal cells are one object
        distinct = column.dictionary.to_pylist()
        return list(map(distinct.__getitem__, column.indices.to_pylist()))
    return column.to_pylist() if hasattr(column, "to_pylist") else column


def stacked(reports: Sequence[Report]) -> Report:
    return {
        name: list(chain.from_iterable(cells_of(r[name]) for r in reports)) for name in reports[0]
    }


def joined(reports: Sequence[Report]) -> Report:
    """Do as `stacked` does, but leave Arrow's arrays as they are."""
    import pyarrow as pa

    return {
        name: pa.concat_arrays([r[name] for r in reports])
        if isinstance(first, pa.Array)
        else list(chain.from_iterable(r[name] for r in reports))
        for name, first in reports[0].items()
    }


def from_rows(names: Sequence[str], rows: Iterable[Sequence[Cell]]) -> Report:
    rows = list(rows)
    return {name: [row[position] for row in rows] for position, name in enumerate(names)}
