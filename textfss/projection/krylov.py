"""Finds subspaces that come ever closer to holding the main directions of the points' scatter."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from textfss.arrays.offsets import grown
from textfss.arrays.sparse import Sparse
from textfss.data.dataset import Batch
from textfss.native import Array
from textfss.projection.space import Space, scatter_times
from textfss.runtime import notes
from textfss.runtime.errors import DataError
from textfss.runtime.parallel import ordered_map

EXACT_COLUMNS = 1_000
EXACT_ROWS, EXACT_CELLS = 500, 1 << 23
PRECISE_CELLS = 200_000  # so few are cheap to iterate to the end, in float64
MAX_BASIS_BYTES = 4 << 30


@dataclass(frozen=True)
class Subspace:
    """`scatter` is that of the points, in the coordinates of an orthonormal `basis`."""

    basis: Array | None  # (directions, columns); None for the columns themselves
    scatter: Array  # (directions, directions)
    is_exact: bool

    def coordinates(self, vectors: Array) -> Array:
        """Turn (vectors, columns) into (vectors, directions)."""
        return vectors if self.basis is None else vectors @ self.basis.T

    def vectors(self, coordinates: Array) -> Array:
        if self.basis is None:
            return coordinates
        return coordinates.astype(self.basis.dtype) @ self.basis


def is_precise(space: Space) -> bool:
    return space.cells <= PRECISE_CELLS


def subspaces(space: Space, centre: Array, start: Array | int, seed: int) -> Iterator[Subspace]:
    """Yield one exact subspace for small data, or else a larger one after each pass over the rows.

    That is block Lanczos iteration, from the rows of `start` or from so many random ones.
    """
    if space.width <= EXACT_COLUMNS:
        yield _span_of_columns(space, centre)
    elif space.rows <= EXACT_ROWS and space.rows * space.width <= EXACT_CELLS:
        yield _span_of_rows(space, centre)
    else:
        random, dtype = np.random.default_rng(seed), _working_type(space, centre)
        if isinstance(start, int):
            start = random.standard_normal((start, space.width), np.float32)
        yield from _lanczos(space.parts(dtype), centre, start.astype(dtype), random)


def _span_of_columns(space: Space, centre: Array) -> Subspace:
    parts = space.parts(np.float64, once=True)
    scatters = ordered_map(lambda part: part.cells.scatter(centre), parts)
    return Subspace(None, sum(scatters, np.zeros((space.width, space.width))), True)


def _span_of_rows(space: Space, centre: Array) -> Subspace:
    points = Sparse.stack([part.cells for part in space.parts(np.float64)]).dense() - centre
    basis, triangle = np.linalg.qr(points.T)
    return Subspace(basis.T, triangle @ triangle.T, True)


def _working_type(space: Space, centre: Array) -> type:
    """float32 halves the memory traffic, but cannot hold columns of very different sizes."""
    sizes = np.sqrt(space.variances + (space.mean - centre) ** 2)
    are_alike = space.dataset.columns.terms or 1e-6 < sizes.max() < 30 * np.median(sizes) < 1e6
    return np.float32 if are_alike and not is_precise(space) else np.float64


def _lanczos(
    parts: Iterable[Batch], centre: Array, block: Array, random: np.random.Generator
) -> Iterator[Subspace]:
    """Each block is the scatter times the one before, less all that the basis holds already."""
    width = block.shape[1]
    room, basis, scatter = block[:0], block[:0], np.zeros((0, 0))
    with notes.progress("iterating", None, "pass") as advance:
        while (used := len(basis)) < width:
            block = _orthonormal(block[: width - used], basis, random)
            end = used + len(block)
            if end * block[0].nbytes > MAX_BASIS_BYTES:
                raise DataError("so many axes of so many columns need over 4 GB; lower --dims")
            room = grown(room, end)
            room[used:end], basis = block, room[:end]
            product = scatter_times(parts, centre, np.ascontiguousarray(block.T)).T
            overlap = product @ basis.T
            scatter = np.pad(scatter, (0, len(block)))
            scatter[used:], scatter[:, used:] = overlap, overlap.T
            advance(1)
            yield Subspace(basis, scatter, end == width)
            block = product - overlap @ basis


def _orthonormal(block: Array, basis: Array, random: np.random.Generator) -> Array:
    """Return rows that span `block`, at right angles to `basis`. Random ones fill in lost rank."""
    noise = np.sqrt(np.finfo(block.dtype).eps)
    while True:
        sizes, directions = np.linalg.eigh((block @ block.T).astype(float))
        kept = sizes > max(noise * sizes[-1], 0)
        block = (directions[:, kept] / np.sqrt(sizes[kept])).T.astype(block.dtype) @ block
        if np.abs(sizes - 1).max() < 0.5:  # it was nearly orthonormal, so that step was accurate
            return block
        if not kept.all():
            fresh = random.standard_normal((np.count_nonzero(~kept), block.shape[1]))
            block = np.vstack([block, (fresh / np.sqrt(block.shape[1])).astype(block.dtype)])
        block -= (block @ basis.T) @ basis
