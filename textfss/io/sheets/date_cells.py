"""Read cells as dates, in bulk.

A million timestamps have only a few shapes, such as `0000-00-00 00:00`. Patterns are matched once
for each shape, and the digits of all its cells are then read by their position.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textfss.arrays.offsets import offsets_of
from textfss.arrays.strings import buffers, from_buffers, take_strings
from textfss.data.dataset import DateOrder
from textfss.data.dates import DAY, SECOND
from textfss.io.sheets.date_layouts import MONTHS, USUAL_LAYOUTS, ZONE_HOURS, Layout
from textfss.io.sheets.numbers import MISSING, parse_numbers
from textfss.native import Array

_LONGEST = 100  # bytes
_PIVOT = 69  # Two-digit years run from 1969 to 2068, as in POSIX.
_ZERO = ord("0")
_SHAPE_OF = np.frombuffer(re.sub(rb"\d", b"0", bytes(range(256))).lower(), np.uint8)


@dataclass(frozen=True)
class DateCells:
    """Each array has an entry for each cell. Seconds are NaN where a cell cannot be read so."""

    texts: pa.Array
    day_first: Array  # seconds
    month_first: Array  # the same, unless the cell leaves the order open
    zone: Array  # seconds ahead of UTC
    is_missing: Array
    is_time: Array  # it has no date
    has_clock: Array
    is_weak: Array  # see `Layout`
    is_dotted: Array

    def seconds(self, order: DateOrder) -> Array:
        return self.month_first if order == "mdy" else self.day_first

    def is_date(self) -> Array:
        return ~(np.isnan(self.day_first) & np.isnan(self.month_first))

    def is_word(self) -> Array:
        return ~(self.is_date() | self.is_missing)

    def needs_order(self) -> Array:
        return self.is_date() & (self.day_first != self.month_first)

    def fits_only(self, order: DateOrder) -> Array:
        return self.is_date() & np.isnan(self.seconds("mdy" if order == "dmy" else "dmy"))

    def order(self) -> DateOrder | None:
        """Return the order that most cells with a part over 12 show, or else that dots do."""
        lead = np.count_nonzero(self.fits_only("dmy")) - np.count_nonzero(self.fits_only("mdy"))
        if lead < 0:
            return "mdy"
        return "dmy" if (self.fits_only("dmy") | self.is_dotted).any() else None


def parse_dates(cells: pa.Array, layouts: Sequence[Layout] = USUAL_LAYOUTS) -> DateCells:
    texts = pc.utf8_trim_whitespace(cells.fill_null(""))
    data, offsets = buffers(texts)
    shapes = from_buffers(_SHAPE_OF[data], offsets.copy()).dictionary_encode()
    codes = shapes.indices.to_numpy()
    by_shape = np.argsort(codes, kind="stable")
    data, offsets = buffers(take_strings(texts, by_shape))
    bounds = offsets_of(np.bincount(codes)).tolist()
    seconds, zone = np.full((2, len(texts)), np.nan), np.zeros(len(texts))
    traits = np.zeros((len(texts), 4), bool)
    for code, shape in enumerate(shapes.dictionary.cast(pa.binary()).to_pylist()):
        for layout in layouts if b"0" in shape and len(shape) <= _LONGEST else ():
            if match := re.fullmatch(layout.pattern, shape.decode("latin-1"), re.IGNORECASE):
                start, end = bounds[code : code + 2]
                parts = _Parts(match, data[offsets[start] : offsets[end]].reshape(end - start, -1))
                rows = by_shape[start:end]
                seconds[:, rows], zone[rows] = parts.seconds(layout), parts.zone()
                traits[rows] = layout.is_time(), parts.has_clock, layout.is_weak, parts.is_dotted
                break
    is_missing = parse_numbers(texts).kinds[:, 0] == MISSING
    is_missing |= pc.equal(texts, "NaT").to_numpy(zero_copy_only=False)
    return DateCells(texts, seconds[0], seconds[1], zone, is_missing, *traits.T)


class _Parts:
    """This reads the parts of cells that have one shape, from their bytes (cells, width)."""

    def __init__(self, match: re.Match[str], cells: Array) -> None:
        self._match, self._cells = match, cells
        self._found = {name: text for name, text in match.groupdict().items() if text}
        self.has_clock = "hour" in self._found
        self.is_dotted = "first" in self._found and self._found.get("mark") == "."

    def seconds(self, layout: Layout) -> Array:
        """Return the seconds with the day first, and with the month first, as (2, cells)."""
        clock, is_valid = self._clock()
        year = self._number("year", 1970)
        if len(self._found.get("year", "")) == 2:
            year += np.where(year < _PIVOT, 2000, 1900)
        elif layout.is_weak:
            is_valid &= (year >= 1700) & (year < 2200)
        if "first" in self._found:
            day = np.stack([self._number("first"), self._number("second")])
            month = day[::-1]
        else:
            name = self._found.get("name", "jan")[:3]
            day, month = self._number("day", 1), self._number("month", MONTHS.index(name) + 1)
        months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
        start, end = (at.astype("datetime64[D]").astype(np.int64) for at in (months, months + 1))
        is_valid = is_valid & (month >= 1) & (month <= 12) & (day >= 1) & (day <= end - start)
        moments = (start + day - 1) * DAY + clock - self.zone() * SECOND
        if layout.is_time():
            moments %= DAY
        found = np.broadcast_to(np.where(is_valid, moments / SECOND, np.nan), (2, len(clock)))
        # Only a version such as 10.15.07 has dots, a short year and the month first.
        return found * [[1], [np.nan]] if layout.is_weak and self.is_dotted else found

    def zone(self) -> Array:
        offset = self._number("zone_hour") * 3600 + self._number("zone_minute") * 60
        named = ZONE_HOURS[self._found.get("zone", "utc")] * 3600
        return named + (-offset if self._found.get("sign") == "-" else offset)

    def _clock(self) -> tuple[Array, Array]:
        """Return the microseconds since midnight, and whether a clock can show them."""
        hour, minute, second = map(self._number, ("hour", "minute", "seconds"))
        is_valid = (hour < 24) & (minute < 60) & (second < 60)
        if half := self._found.get("half"):
            is_valid &= (hour <= 12) | (half == "p")
            hour = hour % 12 + 12 * (half == "p")
        digits = min(len(self._found.get("fraction", "")), 6)
        fraction = self._number("fraction") * 10 ** (6 - digits)
        return (hour * 3600 + minute * 60 + second) * SECOND + fraction, is_valid

    def _number(self, part: str, default: int = 0) -> Array:
        """Read a part's first six digits, which for a fraction are its microseconds."""
        if part not in self._found:
            return np.full(len(self._cells), default, np.int64)
        start, end = self._match.span(part)
        number = np.zeros(len(self._cells), np.int64)
        for at in range(start, min(end, start + 6)):
            number = number * 10 + (self._cells[:, at] - _ZERO)
        return number
