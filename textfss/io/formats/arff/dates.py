"""Read ARFF's date attributes, each in the format that it declares."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from textfss.data.columns import DateKind
from textfss.data.dates import date_strings, kind_of
from textfss.io.sheets.date_cells import parse_dates
from textfss.io.sheets.date_layouts import USUAL_LAYOUTS, Layout, java_layout
from textfss.native import Array
from textfss.runtime.errors import DataError, shown


@dataclass(frozen=True)
class DateAttribute:
    name: str
    format: str
    layouts: tuple[Layout, ...]

    @classmethod
    def of(cls, name: str, format: str) -> "DateAttribute | None":
        """Give None for a format that we cannot read. Without one, any usual way will do."""
        if not format:
            return cls(name, "yyyy-MM-dd'T'HH:mm:ss", USUAL_LAYOUTS)
        layout = java_layout(format)
        return cls(name, format, (layout,)) if layout else None

    def seconds(self, texts: pa.Array, place: Callable[[int], str]) -> Array:
        cells = parse_dates(texts, self.layouts)
        if (is_wrong := cells.is_word() | cells.needs_order()).any():
            row = int(is_wrong.argmax())
            raise DataError(
                f"{place(row)}: {shown(texts[row].as_py())} in column {self.name!r} is not a date "
                f"in the format {shown(self.format)}; mend it, or pass --ignore {self.name!r}"
            )
        return cells.day_first

    def kind(self, parts: list[Array]) -> DateKind:
        is_time = all(layout.is_time() for layout in self.layouts)
        return kind_of(np.concatenate([[], *parts]), "time" if is_time else "moment")

    def respelled(self, texts: pa.Array) -> pa.Array:
        """Spell the cells in the ISO way, except those that are no dates."""
        seconds = parse_dates(texts, self.layouts).day_first
        return date_strings(seconds, self.kind([seconds])).fill_null(texts)
