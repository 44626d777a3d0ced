"""Read labels as the numbers or dates that they spell."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textfss.arrays.offsets import offsets_of
from textfss.arrays.strings import string_array
from textfss.data.columns import DateKind
from textfss.data.dataset import Batch, Dataset, DateOrder
from textfss.data.labels import label_lists, labels_per_row
from textfss.io.sheets import numbers
from textfss.io.sheets.cells import may_hold_dates
from textfss.io.sheets.sheet import LABEL
from textfss.native import Array
from textfss.runtime.errors import DataError, shown

_UNITS = "$€£¥% "


@dataclass(frozen=True)
class Scale:
    """A scale says how labels are written. Steps store it, to read new labels in the same way."""

    decimal: str = "."
    dates: DateKind | None = None
    order: DateOrder = "ymd"

    @classmethod
    def of(cls, dataset: Dataset, labels: pa.Array, sizes: Array) -> tuple["Scale", list[str]]:
        """Return the scale of distinct labels with so many rows each, and those that are words."""
        if may_hold_dates(labels) and (scale := _of_dates(dataset, labels, sizes)):
            return scale, []
        parsed = numbers.parse_numbers(pc.utf8_trim(labels, _UNITS))
        decimal = dataset.recipe.roles.dialect.decimal or numbers.decimal_mark(parsed.tally()[0])
        return cls(decimal or "."), labels.filter(parsed.kinds[:, 0] == numbers.WORD).to_pylist()

    def values(self, labels: pa.Array) -> Array:
        """Read labels, without any sign of money or percent. Any other word gives NaN."""
        if self.dates:
            from textfss.io.sheets.date_cells import parse_dates

            return parse_dates(labels).seconds(self.order)
        parsed = numbers.parse_numbers(pc.utf8_trim(labels, _UNITS))
        grouped = numbers.POINT_OR_GROUP if self.decimal == "," else numbers.COMMA_OR_GROUP
        return np.where(parsed.kinds == grouped, np.rint(parsed.values * 1000), parsed.values)[:, 0]


def relabelled(
    dataset: Dataset, names: list[str], codes_of: Callable[[pa.Array], Array]
) -> Dataset:
    """Replace each label by the name at its code. A code below 0 drops the label."""
    relabel = partial(_relabel, names, codes_of)
    return dataset.map(relabel, recipe=replace(dataset.recipe, classes=names))


def _relabel(names: list[str], codes_of: Callable[[pa.Array], Array], batch: Batch) -> Batch:
    codes = codes_of(batch.labels.flatten())
    offsets = offsets_of(codes >= 0)[offsets_of(labels_per_row(batch.labels))]
    return replace(batch, labels=label_lists(offsets, string_array(names).take(codes[codes >= 0])))


def refusal(dataset: Dataset, label: str, cause: str) -> DataError:
    return DataError(
        f"{dataset.name}: the label is a quantity, but {shown(label)} {cause}, "
        f"or pass --nominal {dataset.recipe.roles.label or LABEL!r}"
    )


def _of_dates(dataset: Dataset, labels: pa.Array, sizes: Array) -> Scale | None:
    from textfss.io.sheets.dates import date_values, dates_in, settled_order, stated

    def refused(at: int, cause: str) -> DataError:
        return refusal(dataset, labels[at].as_py(), cause)

    if not (cells := dates_in(labels, sizes)):
        return None
    of_columns = filter(None, map(stated, dataset.recipe.roles.dates.values()))
    order = settled_order(cells, None, lambda: next(of_columns, None), refused)
    return Scale(dates=date_values(cells, order, refused)[1], order=order)
