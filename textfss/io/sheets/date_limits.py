"""Compare cells with the dates that `--where` names."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textfss.arrays.strings import string_array
from textfss.data.dates import DAY, SECOND
from textfss.io.sheets.cells import FindOrder, Refusal
from textfss.io.sheets.date_cells import DateCells, parse_dates
from textfss.io.sheets.dates import UNSETTLED, date_values
from textfss.native import Array
from textfss.runtime.errors import UsageError, shown


@dataclass(frozen=True)
class Limit:
    seconds: float
    is_time: bool
    is_day: bool  # it names no time, and so stands for the whole day

    @classmethod
    def of(cls, text: str) -> "Limit":
        cell = parse_dates(string_array([text]))
        if not cell.is_date()[0]:
            raise UsageError(
                f"--where: {shown(text)} is neither a number nor a date such as 2024-01-31"
            )
        if cell.needs_order()[0] and not cell.order():
            raise UsageError(f"--where: {shown(text)} {UNSETTLED}")
        return cls(cell.seconds(cell.order() or "ymd")[0], cell.is_time[0], not cell.has_clock[0])

    def paired_with(
        self, texts: pa.Array, find_order: FindOrder, refusal: Refusal
    ) -> tuple[Array, float]:
        """Return the numbers to compare: those of the cells, and the limit's."""
        # Beside a date, eight digits can only be one.
        cells = parse_dates(
            pc.replace_substring_regex(texts, r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3")
        )
        is_alike = cells.is_date() & (cells.is_time == self.is_time)
        if (is_wrong := ~(is_alike | cells.is_missing)).any():
            noun = "time of day such as 14:30" if self.is_time else "date such as 2024-01-31"
            raise refusal(int(is_wrong.argmax()), f"is not a {noun}")
        is_open = cells.needs_order()
        if not (order := find_order() if is_open.any() else "ymd"):
            raise refusal(int(is_open.argmax()), UNSETTLED)
        return self.coarsened(date_values(cells, order, refusal)[0], cells), self.seconds

    def coarsened(self, seconds: Array, cells: DateCells) -> Array:
        """Beside a whole day, put each cell at the start of the day that it names in its zone."""
        day = DAY // SECOND
        return (seconds + cells.zone) // day * day if self.is_day else seconds


def among_dates(texts: pa.Array, values: list[str], find_order: FindOrder) -> Array:
    """Tell which cells are the same dates as some of the values, however they are written."""
    cells, matches = parse_dates(texts), np.zeros(len(texts), bool)
    for value in values:
        with suppress(UsageError):  # Any other value is compared as text alone.
            limit = Limit.of(value)
            order = find_order() if cells.needs_order().any() else "ymd"
            is_known = (cells.is_time == limit.is_time) & (bool(order) | ~cells.needs_order())
            seconds = limit.coarsened(cells.seconds(order or "ymd"), cells)
            matches |= is_known & (seconds == limit.seconds)
    return matches
