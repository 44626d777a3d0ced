"""Tell a label that measures something from one that names classes, and cut it into ranges."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textfss.arrays.offsets import offsets_of
from textfss.arrays.strings import string_array
from textfss.data.columns import Columns, DateKind
from textfss.data.dataset import Batch, Dataset, DateOrder, Recipe, Step
from textfss.data.labels import Classes, label_lists, labels_per_row
from textfss.io.sheets.cells import may_hold_dates
from textfss.io.sheets.numbers import (
    COMMA_OR_GROUP,
    POINT_OR_GROUP,
    WORD,
    decimal_mark,
    parse_numbers,
)
from textfss.io.sheets.roles import with_nominal_label
from textfss.io.sheets.sheet import LABEL
from textfss.learning.counts.cuts import by_frequency
from textfss.learning.counts.sorted_columns import SortedColumns
from textfss.learning.range_names import check_cuts, range_names
from textfss.native import Array
from textfss.runtime.errors import DataError, shown

RANGES = 5
ROWS_PER_RANGE = 10  # with fewer, there are fewer ranges
MANY_CLASSES = 20
_UNITS = "$€£¥% "


@dataclass(frozen=True)
class LabelRanges(Step):
    kind = "ranges"

    cuts: list[float]
    decimal: str = "."  # the labels' decimal mark
    dates: DateKind | None = None  # their kind, if they are dates
    order: DateOrder = "ymd"

    def __post_init__(self) -> None:
        check_cuts(Columns(["label"]), [self.cuts])

    @property
    def names(self) -> list[str]:
        return range_names(self.cuts, self.dates)

    def describe(self) -> str:
        return f"the label in {len(self.names)} ranges: {', '.join(self.names)}"

    def range_of(self, labels: pa.Array) -> Array:
        """Return the position of each label's range, or -1 if it is no number or date."""
        if self.dates:
            from textfss.io.sheets.date_cells import parse_dates

            numbers = parse_dates(labels).seconds(self.order)
        else:
            numbers = label_numbers(labels, self.decimal)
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


def relabelled(
    dataset: Dataset, names: list[str], codes_of: Callable[[pa.Array], Array]
) -> Dataset:
    """Replace each label by the name at its code. A code below 0 drops the label."""

    def relabel(batch: Batch) -> Batch:
        codes = codes_of(batch.labels.flatten())
        offsets = offsets_of(codes >= 0)[offsets_of(labels_per_row(batch.labels))]
        labels = label_lists(offsets, string_array(names).take(codes[codes >= 0]))
        return replace(batch, labels=labels)

    return dataset.map(relabel, recipe=replace(dataset.recipe, classes=names))


def label_numbers(labels: pa.Array, decimal: str) -> Array:
    """Read labels as numbers, without any sign of money or percent. Others give NaN."""
    parsed = parse_numbers(pc.utf8_trim(labels, _UNITS))
    is_grouped = parsed.kinds[:, 0] == (POINT_OR_GROUP if decimal == "," else COMMA_OR_GROUP)
    return np.where(is_grouped, np.rint(parsed.values[:, 0] * 1000), parsed.values[:, 0])


def label_ranges(dataset: Dataset, classes: Classes) -> LabelRanges | None:
    """Return the step that cuts the dataset's label, or None if its values are classes."""
    roles = dataset.recipe.roles
    if roles.label in roles.nominal or classes.multilabel or len(classes) <= RANGES:
        return None
    labels = string_array(classes.names)
    if may_hold_dates(labels) and (ranges := _date_ranges(dataset, labels, classes.sizes)):
        return ranges
    parsed = parse_numbers(pc.utf8_trim(labels, _UNITS))
    tally, is_code = parsed.tally()[0], pc.match_substring_regex(labels, r"^0\d+$")
    if tally[WORD] * MANY_CLASSES > len(labels) or is_code.true_count:
        return None
    decimal = roles.dialect.decimal or decimal_mark(tally) or "."
    numbers = label_numbers(labels, decimal)
    if not (cuts := quantity_cuts(numbers, classes.sizes)):
        return None
    if tally[WORD]:
        raise _refusal(
            dataset, classes.names[parsed.kinds[:, 0].argmax()], "is not a number; mend it"
        )
    return LabelRanges(cuts, decimal)


def _date_ranges(dataset: Dataset, labels: pa.Array, sizes: Array) -> LabelRanges | None:
    from textfss.data.dates import rounded_cuts
    from textfss.io.sheets.dates import date_values, dates_in, settled_order, stated

    def refusal(at: int, cause: str) -> DataError:
        return _refusal(dataset, labels[at].as_py(), cause)

    if not (cells := dates_in(labels, sizes)):
        return None
    of_columns = (stated(order) for order in dataset.recipe.roles.dates.values())
    order = settled_order(cells, None, lambda: next(filter(None, of_columns), None), refusal)
    seconds, kind = date_values(cells, order, refusal)
    cuts = quantity_cuts(seconds, sizes, are_dates=True)
    return LabelRanges(rounded_cuts(cuts, seconds), dates=kind, order=order) if cuts else None


def _refusal(dataset: Dataset, label: str, cause: str) -> DataError:
    return DataError(
        f"{dataset.name}: the label is a quantity, but {shown(label)} {cause}, "
        f"or pass --nominal {dataset.recipe.roles.label or LABEL!r}"
    )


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
