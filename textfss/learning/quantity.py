"""Tell a label that measures something from one that names classes, and cut it into ranges."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textfss.arrays.strings import string_array
from textfss.data.columns import Columns
from textfss.data.dataset import Dataset, Recipe, Step
from textfss.data.labels import Classes
from textfss.io.sheets.roles import with_nominal_label
from textfss.io.sheets.sheet import LABEL
from textfss.learning.counts.cuts import by_frequency
from textfss.learning.counts.sorted_columns import SortedColumns
from textfss.learning.label_scale import Scale, refusal, relabelled
from textfss.learning.range_names import check_cuts, range_names
from textfss.native import Array

RANGES = 5
ROWS_PER_RANGE = 10  # with fewer, there are fewer ranges
MANY_CLASSES = 20


@dataclass(frozen=True)
class LabelRanges(Step):
    kind = "ranges"

    cuts: list[float]
    scale: Scale

    def __post_init__(self) -> None:
        check_cuts(Columns(["label"]), [self.cuts])

    @property
    def names(self) -> list[str]:
        return range_names(self.cuts, self.scale.dates)

    def describe(self) -> str:
        return f"the label in {len(self.names)} ranges: {', '.join(self.names)}"

    def range_of(self, labels: pa.Array) -> Array:
        """Return the position of each label's range, or -1 if it is no number or date."""
        numbers = self.scale.values(labels)
        return np.where(np.isnan(numbers), -1, np.searchsorted(self.cuts, numbers))

    def transform(self, dataset: Dataset) -> Dataset:
        return relabelled(dataset, self.names, self.range_of)


def label_step(recipe: Recipe) -> LabelRanges | None:
    """Return the step that has cut the label into its present ranges, if one has."""
    steps = (step for step in recipe.steps if isinstance(step, LabelRanges))
    return next((step for step in steps if step.names == recipe.classes), None)


def class_order(recipe: Recipe) -> Callable[[str], tuple[int, str]]:
    """Return a key that sorts classes by name, but the ranges of a quantity as they rise."""
    step = label_step(recipe)
    places = {name: place for place, name in enumerate(step.names if step else ())}
    return lambda name: (places.get(name, 0), name)


def as_classes(part: Dataset) -> Dataset:
    """Declare the label nominal, since in fewer rows its classes might look like a quantity."""
    roles = with_nominal_label(part.recipe.roles, part.recipe.roles.label or LABEL)
    return replace(part, recipe=replace(part.recipe, roles=roles))


def label_ranges(dataset: Dataset, classes: Classes) -> LabelRanges | None:
    """Return the step that cuts the dataset's label, or None if its values are classes."""
    roles = dataset.recipe.roles
    if roles.label in roles.nominal or classes.multilabel or len(classes) <= RANGES:
        return None
    labels = string_array(classes.names)
    scale, words = Scale.of(dataset, labels, classes.sizes)
    are_codes = pc.match_substring_regex(labels, r"^0\d+$").true_count
    if are_codes or len(words) * MANY_CLASSES > len(labels):
        return None
    if not (
        cuts := quantity_cuts(numbers := scale.values(labels), classes.sizes, bool(scale.dates))
    ):
        return None
    if words:
        raise refusal(dataset, words[0], "is not a number; mend it")
    if scale.dates:
        from textfss.data.dates import rounded_cuts

        cuts = rounded_cuts(cuts, numbers)
    return LabelRanges(cuts, scale)


def quantity_cuts(numbers: Array, sizes: Array, are_dates: bool = False) -> list[float]:
    """Cut numbers, each with so many rows, into ranges of equal frequency. Classes get no cut."""
    known = ~np.isnan(numbers) & (sizes > 0)
    values, at = np.unique(numbers[known], return_inverse=True)
    sizes = np.bincount(at, sizes[known]).astype(int)
    if len(values) <= RANGES or not (are_dates or _is_quantity(values, sizes)):
        return []
    column = SortedColumns.of([values.repeat(sizes)[:, None]])
    bins = int(np.clip(sizes.sum() // ROWS_PER_RANGE, 2, RANGES))
    return by_frequency(column, np.array([-1]), bins)[0]


def _is_quantity(values: Array, sizes: Array) -> bool:
    """Judge distinct, rising numbers. docs/formats.md gives the rules in words."""
    if (values % 1).any() or len(values) > sizes.sum() / 2:
        return True
    if len(values) <= MANY_CLASSES:
        return False
    if np.median(sizes) <= 2:
        return True
    steps = np.diff(values)
    if np.mean(steps == np.median(steps)) < 0.5:  # Postcodes and the like all have one length.
        return len(str(int(values[0]))) != len(str(int(values[-1])))
    if values[0] not in (0, 1) or np.median(steps) > 1:
        return True
    # Classes are numbered from 0 or 1, perhaps by falling size. Counts thin out at their top.
    is_by_size = (np.diff(sizes) <= 0).all() and (steps == 1).all()
    return not is_by_size and 5 * sizes[-(len(sizes) // 5) :].mean() < sizes.mean()
