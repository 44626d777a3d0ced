"""Fits LSI and PCA, by a truncated singular value decomposition about zero or about the mean.

Memory is set by columns times axes. Large data takes about a dozen passes over a temporary file.
"""

from fractions import Fraction

import numpy as np

from textfss.arrays.products import LANES
from textfss.data.dataset import Dataset
from textfss.native import Array
from textfss.options.registry import DEFAULT_DIMS, DEFAULT_SEED
from textfss.projection.krylov import Subspace, is_precise, subspaces
from textfss.projection.project import check_dims, project, with_fixed_signs
from textfss.projection.space import Space
from textfss.runtime.errors import DataError
from textfss.runtime.parallel import serial_blas

MAX_DIMS = 1_000  # for data too large to decompose exactly
MIN_PASSES = 8
TOLERANCE = 0.006  # what a pass may still add to a singular value; about as much is then missing


def lsi(
    dataset: Dataset,
    dims: int | Fraction | None = None,
    standardize: bool | None = None,
    seed: int = DEFAULT_SEED,
) -> Dataset:
    space = Space.fit(dataset, bool(standardize))
    return _decompose(space, "lsi", space.origin, dims, seed)


def pca(
    dataset: Dataset,
    dims: int | Fraction | None = None,
    standardize: bool | None = None,
    seed: int = DEFAULT_SEED,
) -> Dataset:
    """A table's columns are standardised by default, and terms are not."""
    space = Space.fit(dataset, not dataset.columns.terms if standardize is None else standardize)
    return _decompose(space, "pca", space.mean, dims, seed)


@serial_blas()
def _decompose(
    space: Space, by: str, centre: Array, dims: int | Fraction | None, seed: int
) -> Dataset:
    shape = f"{space.rows:,} rows and {space.width:,} columns"
    if not isinstance(dims, Fraction):
        dims = check_dims(space, dims, DEFAULT_DIMS[by], min(space.rows, space.width), shape)
    total = space.rows * (space.variances.sum() + ((space.mean - centre) ** 2).sum())
    subspace, count = _settled(space, centre, dims, total, seed)
    squares, directions = np.linalg.eigh(subspace.scatter)
    squares, axes = squares[::-1][:count], subspace.vectors(directions.T[::-1][:count])
    real = squares > max(squares[0], 0) * 30 * np.finfo(axes.dtype).eps
    squares, axes = np.where(real, squares, 0), with_fixed_signs(axes * real[:, None])
    variances = np.maximum(squares / space.rows - (axes @ (space.mean - centre)) ** 2, 0)
    shares = variances / space.variances.sum() if space.variances.any() else np.zeros(count)
    remarks = [f"singular value {value:.6g}" for value in np.sqrt(squares)]
    return project(space, by, axes, -axes @ centre, shares, remarks)


def _settled(
    space: Space, centre: Array, dims: int | Fraction, total: float, seed: int
) -> tuple[Subspace, int]:
    """Return a subspace whose singular values have stopped growing, and how many are wanted."""
    tolerance = 1e-12 if is_precise(space) else TOLERANCE
    block = LANES * max(2, dims // 64 if isinstance(dims, int) else 8)
    before, count = np.zeros(0), dims if isinstance(dims, int) else 0
    for passes, subspace in enumerate(subspaces(space, centre, block, seed), 1):
        size = len(subspace.scatter)
        if not subspace.is_exact and (passes < MIN_PASSES - 1 or size < 2 * min(count, MAX_DIMS)):
            continue
        squares = np.maximum(np.linalg.eigvalsh(subspace.scatter)[::-1], 0)
        if isinstance(dims, Fraction):
            count = int(np.searchsorted(np.cumsum(squares), float(dims) * total * (1 - 1e-9))) + 1
        if subspace.is_exact:
            break
        if count > MAX_DIMS and (isinstance(dims, int) or size >= 2 * MAX_DIMS):
            raise DataError(
                f"{space.dataset.name}: that takes more axes than the limit of {MAX_DIMS:,} "
                "for data of this size; pass a smaller --dims"
            )
        values = np.sqrt(squares + 1e-6 * squares[0])  # so that rounding near 0 counts for nothing
        if count <= len(before):
            growth = values[:count] - before[:count]
            # On small data go on to full precision, as long as that stays cheap.
            allowed = TOLERANCE if size > 2 * count + 600 else tolerance
            if (growth <= allowed * values[:count]).all():
                break
        before = values
    return subspace, min(count, len(subspace.scatter))
