"""Fits Fisher's linear discriminant, which parts the class means relative to the spread within."""

from dataclasses import replace

import numpy as np

from textfss.arrays.products import sums_by_group
from textfss.data.dataset import Batch, Dataset
from textfss.data.labels import Classes, labels_per_row
from textfss.learning.labelled import Labelled
from textfss.native import Array
from textfss.options.method import Method
from textfss.options.registry import DEFAULT_SEED
from textfss.projection.krylov import EXACT_COLUMNS, Subspace, subspaces
from textfss.projection.project import check_dims, project, with_fixed_signs
from textfss.projection.space import Space
from textfss.runtime import notes
from textfss.runtime.parallel import ordered_map, serial_blas

WIDE_SHRINKAGE = 0.5
RIDGE = 1e-10  # keeps the covariance invertible where columns repeat or are constant in each class
TOLERANCE = 1e-3
MAX_DIRECTIONS = 2_000


@serial_blas()
def lda(
    dataset: Dataset,
    dims: int | None = None,
    shrinkage: float | None = None,
    seed: int = DEFAULT_SEED,
) -> Dataset:
    """On the new axes the classes have unit variance. `shrinkage` pulls theirs toward a sphere."""
    data = Labelled(dataset, Method(seed=seed))
    data.require_classes()
    classes = len(data.single().classes)
    space = Space.fit(data.dataset, not dataset.columns.terms)
    most = min(classes - 1, space.width)
    dims = check_dims(space, dims, most, most, f"{classes:,} classes and {space.width:,} columns")
    if shrinkage is None:
        is_wide = space.width > EXACT_COLUMNS or space.width >= data.rows - classes
        shrinkage = WIDE_SHRINKAGE if is_wide else 0
        if is_wide:
            notes.notice(f"with so many columns, lda uses --shrinkage {shrinkage}")
    known = space
    if data.rows < space.rows:
        known = space.of_rows(lambda batch: np.flatnonzero(labels_per_row(batch.labels)))
    sums, squares = _class_sums(known, data.classes)
    centre = sums.sum(axis=0) / data.rows
    # The outer products of these rows sum to the scatter between the classes.
    between = (sums / data.sizes[:, None] - centre) * np.sqrt(data.sizes)[:, None]
    total = max(squares - data.rows * centre @ centre, 0) / space.width
    sphere = shrinkage * max(total - (between**2).sum() / space.width, 0) + RIDGE * (total or 1)
    before = 0.0
    for subspace in subspaces(known, centre, between, seed):
        strengths, directions = _solve(subspace, between, shrinkage, sphere)
        grew, before = strengths[:dims].sum() > before * (1 + TOLERANCE), strengths[:dims].sum()
        if not grew or len(subspace.scatter) > MAX_DIRECTIONS:
            break
    real = strengths[:dims] > 1e-12 * max(strengths[0], 1e-8)
    scale = np.sqrt(data.rows) * real[:, None]
    axes = with_fixed_signs(subspace.vectors(directions[:dims] * scale))
    shares = strengths[:dims] * real / (strengths.sum() or 1)
    return project(replace(space, dataset=data.as_given), "lda", axes, -axes @ centre, shares)


def _class_sums(space: Space, classes: list[str]) -> tuple[Array, float]:
    """Return each class's summed points, as (classes, columns), and the sum of all squares."""

    def add(batch: Batch) -> tuple[Array, Array, float]:
        points, y = space.points_of(batch), Classes(classes).add(batch.labels)[1]
        present, y = np.unique(y, return_inverse=True)
        return present, sums_by_group(points, y, len(present)), float(points.data @ points.data)

    sums, squares = np.zeros((len(classes), space.width)), 0.0
    for present, batch_sums, batch_squares in ordered_map(add, space.dataset.batches):
        sums[present] += batch_sums
        squares += batch_squares
    return sums, squares


def _solve(
    subspace: Subspace, between: Array, shrinkage: float, sphere: float
) -> tuple[Array, Array]:
    """Return the ratios of between-class to within-class scatter, and their directions as rows."""
    between = subspace.coordinates(between)
    sizes, directions = np.linalg.eigh(subspace.scatter - between.T @ between)
    whitening = directions / np.sqrt((1 - shrinkage) * np.maximum(sizes, 0) + sphere)
    _, values, axes = np.linalg.svd(between @ whitening, full_matrices=False)
    return values**2, axes @ whitening.T
