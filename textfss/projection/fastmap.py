"""Fits FastMap (Faloutsos and Lin 1995), whose axes each join two rows that are far apart.

Under Euclidean distance, its formula for a coordinate is a projection on the line between the
pivots, less what earlier axes explain. So it is a linear map, and an axis takes two passes.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from textfss.arrays.products import dots, squared_lengths
from textfss.arrays.sparse import split_like
from textfss.data.dataset import Batch, Dataset
from textfss.data.order import content_hashes, shuffled, tied_for_best
from textfss.native import Array
from textfss.options.registry import DEFAULT_DIMS, DEFAULT_SEED
from textfss.projection.project import check_dims, project
from textfss.projection.space import Space
from textfss.runtime import notes
from textfss.runtime.parallel import Result, map_all, ordered_map, serial_blas


@dataclass(frozen=True)
class _Row:
    distance: float
    key: np.uint64  # its place in the shared order, which settles ties
    id: str
    point: Array


@serial_blas()
def fastmap(
    dataset: Dataset,
    dims: int | None = None,
    standardize: bool | None = None,
    seed: int = DEFAULT_SEED,
) -> Dataset:
    space = Space.fit(dataset, bool(standardize))
    dims = check_dims(space, dims, DEFAULT_DIMS["fastmap"], space.width, f"{space.width:,} columns")
    rows = _Rows(space, seed)
    axes, bias, variances = np.zeros((dims, space.width)), np.zeros(dims), np.zeros(dims)
    remarks = ["no pivots"] * dims

    def unexplained(vector: Array, count: int) -> Array:
        for _ in range(2):  # the second time removes the first's rounding
            vector = vector - (axes[:count] @ vector) @ axes[:count]
        return vector

    start, longest = rows.farthest(None), 0.0
    a = rows.farthest(start.point)
    with notes.progress("fastmap", dims, "axis") as advance:
        for number in range(dims):
            b = rows.farthest(unexplained(a.point, number))
            line = unexplained(b.point - a.point, number)
            longest = max(longest, length := float(np.linalg.norm(line)))
            if length <= 1e-10 * longest:
                break
            axes[number] = line / length
            bias[number] = -axes[number] @ a.point
            remarks[number] = f"pivots {a.id} and {b.id}"
            variances[number], a = rows.explain(axes[number], unexplained(start.point, number + 1))
            advance(1)
    shares = variances / (space.variances.sum() or 1)
    return project(space, "fastmap", axes, bias, shares, remarks)


@dataclass(frozen=True)
class _Part:
    """Holds two numbers for each row of one part of the points."""

    squares: Array  # the squared length that no axis explains yet
    keys: Array


class _Rows:
    def __init__(self, space: Space, seed: int) -> None:
        self._space = space
        self._points = space.parts(np.float64)

        squares = map_all(lambda points: squared_lengths(points.cells), self._points)
        hashes = ordered_map(lambda batch: content_hashes(batch.cells), space.dataset.batches)
        keys = split_like(shuffled(np.concatenate(list(hashes)), seed), squares)
        self._parts = list(map(_Part, squares, keys))

    def farthest(self, point: Array | None) -> _Row:
        """Return the row farthest from a point that no axis explains; for None, the first row."""
        return _farthest_of(self._pass(lambda points, part: _look(points, part, point)))

    def explain(self, axis: Array, point: Array) -> tuple[float, _Row]:
        """Take an axis out of the lengths. Return its variance, and then `farthest(point)`."""
        mean = self._space.mean @ axis

        def update(points: Batch, part: _Part) -> tuple[float, _Row]:
            along = dots(points.cells, axis)
            part.squares[:] -= along**2
            return float(np.square(along - mean).sum()), _look(points, part, point)

        squares, found = zip(*self._pass(update), strict=True)
        return sum(squares) / self._space.rows, _farthest_of(found)

    def _pass(self, visit: Callable[[Batch, _Part], Result]) -> list[Result]:
        pairs = zip(self._points, self._parts, strict=True)
        return map_all(lambda pair: visit(*pair), pairs)


def _look(points: Batch, part: _Part, point: Array | None) -> _Row:
    apart = np.zeros(len(points)) if point is None else part.squares - 2 * dots(points.cells, point)
    at = _largest(apart, part.keys)
    coordinates = points.cells[at : at + 1].dense()[0]
    return _Row(apart[at], part.keys[at], points.ids[at].as_py(), coordinates)


def _farthest_of(rows: Sequence[_Row]) -> _Row:
    return rows[_largest(np.array([r.distance for r in rows]), np.array([r.key for r in rows]))]


def _largest(distances: Array, keys: Array) -> int:
    tied = tied_for_best(distances)
    return int(tied[keys[tied].argmin()])
