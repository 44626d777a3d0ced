"""Defines the recipe step that places rows on fitted axes."""

from dataclasses import dataclass

import numpy as np

from textfss.arrays.products import times
from textfss.arrays.sparse import Sparse
from textfss.data.align import align
from textfss.data.columns import Columns
from textfss.data.dataset import Batch, Dataset, Step
from textfss.data.packed import Packed
from textfss.learning.one_hot import OneHot
from textfss.native import Array
from textfss.projection.space import Space
from textfss.runtime import notes
from textfss.runtime.errors import DataError, TooManyAxes, counted

STRONGEST = 6


@dataclass(frozen=True)
class Project(Step):
    """A row lands at `(encoded row - shift) @ weights + bias`."""

    kind = "project"

    by: str
    columns: Columns  # those that it takes
    fill: Packed  # what stands in for a missing value
    shift: Packed
    weights: Packed
    bias: Packed
    shares: list[float]  # of the variance, for each axis
    remarks: list[str]

    def __post_init__(self) -> None:
        width, dims = int(np.maximum(self.columns.level_counts(), 1).sum()), len(self.shares)
        shapes = [part.shape for part in (self.fill, self.shift, self.weights, self.bias)]
        if shapes != [[width], [width], [width, dims], [dims]] or len(self.remarks) != dims:
            raise ValueError("the axes do not fit the columns")

    @property
    def uses_labels(self) -> bool:
        return self.by == "lda"

    @property
    def names(self) -> list[str]:
        return [f"{self.by}{number}" for number in range(1, len(self.shares) + 1)]

    def describe(self) -> str:
        axes = f"{len(self.shares):,} {'axis' if len(self.shares) == 1 else 'axes'}"
        source = counted(len(self.columns), "column")
        return f"{self.by}, {axes} from {source}, {sum(self.shares):.1%} of {self._whole}"

    def explain(self) -> dict[str, str]:
        parts = zip(self.names, self.shares, self.remarks, strict=True)
        return {name: f"{share:.2%} of {self._whole}; {remark}" for name, share, remark in parts}

    def transform(self, dataset: Dataset) -> Dataset:
        source = align(dataset, self.columns)
        one_hot = OneHot(self.columns.level_counts(), self.fill.array.astype(float))
        shift, weights, bias = self.shift.array, self.weights.array, self.bias.array.astype(float)
        # Shifting a cell is more precise, but needs it to be stored.
        of_cells = np.where(one_hot.is_number & (source.kind == "dense"), shift, 0.0)
        start = bias - (shift - of_cells) @ weights if (shift != of_cells).any() else bias

        def place(batch: Batch) -> Batch:
            cells = one_hot.encode(Sparse.over(source.values(batch)))
            if of_cells.any():
                cells = cells.rescaled(of_cells, np.ones(cells.width))
            placed = times(cells, weights, start)
            if not np.isfinite(placed).all():
                raise DataError(f"{source.name}: its numbers are too large for these axes")
            return batch.with_cells(placed)

        return source.map(place, kind="dense", columns=Columns(self.names))

    @property
    def _whole(self) -> str:
        return "the variance between classes" if self.by == "lda" else "the variance"


def project(
    space: Space, by: str, axes: Array, bias: Array, shares: Array, remarks: list[str] | None = None
) -> Dataset:
    """Return the dataset on these axes, which are (axes, columns) in the coordinates of `space`."""
    columns = space.dataset.columns
    names = columns.terms.words if columns.terms else space.one_hot.names(columns)
    strongest = [_strongest(axis, names) for axis in axes]
    remarks = (
        [f"{a}; {b}" for a, b in zip(remarks, strongest, strict=True)] if remarks else strongest
    )
    if (flat := np.count_nonzero(~axes.any(axis=1))) > 0:
        notes.notice(f"{space.dataset.name}: nothing varies on the last {flat:,} of the axes")
    weights = (axes * space.factors.astype(axes.dtype)).T
    arrays = map(Packed.of, (space.one_hot.fill, space.shift, weights, bias))
    fill, shift, packed, offsets = arrays
    step = Project(by, columns.plain(), fill, shift, packed, offsets, shares.tolist(), remarks)
    notes.tally(axes=len(axes), variance_kept=f"{shares.sum():.1%}")
    return step.apply(space.dataset)


def with_fixed_signs(axes: Array) -> Array:
    """Flip each axis so that its largest weight is positive. Of equal ones, the first decides."""
    sizes = np.abs(axes)
    largest = np.argmax(sizes >= sizes.max(axis=1, keepdims=True) * (1 - 1e-6), axis=1)
    return axes * np.sign(axes[np.arange(len(axes)), largest])[:, None] + 0


def check_dims(space: Space, dims: int | None, default: int, most: int, reason: str) -> int:
    if dims is not None and dims > most:
        message = f"{space.dataset.name}: {reason} allow at most --dims {most}, not {dims}"
        raise TooManyAxes(message, most)
    return dims or min(default, most)


def _strongest(axis: Array, names: list[str]) -> str:
    sizes = np.abs(axis)
    found = np.argpartition(-sizes, min(STRONGEST, len(axis) - 1))[:STRONGEST]
    top = sorted(
        found[sizes[found] > 1e-9 * sizes.max()],
        key=lambda at: (-float(f"{sizes[at]:.6g}"), names[at]),
    )
    return "strongest: " + (", ".join(f"{names[at]} {axis[at]:+.2g}" for at in top) or "none")
