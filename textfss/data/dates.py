"""Spell dates, which are held as seconds since 1970 in UTC, or for a time of day since midnight."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from textfss.data.columns import DateKind
from textfss.native import Array

DAY, SECOND = 86_400_000_000, 1_000_000  # in microseconds, the finest unit that a float keeps
UNITS = {"D": DAY, "s": SECOND, "ms": 1000, "us": 1}
# A float rounds the usual stand-in for "never", the last instant of 9999, up into 10000.
_LAST = 253_402_300_800 * SECOND - 1


def microseconds(seconds: Array) -> Array:
    """Round seconds to whole microseconds. A missing value gives 0."""
    whole, fraction = np.divmod(np.nan_to_num(seconds).clip(-9e12, 9e12), 1)
    return np.minimum(
        whole.astype(np.int64) * SECOND + np.rint(fraction * SECOND).astype(int), _LAST
    )


@dataclass(frozen=True)
class DateFormat:
    kind: DateKind
    unit: str  # one of the `UNITS`

    @classmethod
    def of(cls, seconds: Array, kind: DateKind) -> "DateFormat":
        """Choose the coarsest unit that holds these values exactly."""
        step = np.gcd.reduce(microseconds(seconds), initial=DAY if kind == "day" else SECOND)
        return cls(kind, next(unit for unit, size in UNITS.items() if step % size == 0))

    def array(self, seconds: Array) -> pa.Array:
        """Return Arrow's dates, timestamps or times, with null for a missing value."""
        unit = self.unit
        counts, is_missing = microseconds(seconds) // UNITS[unit], np.isnan(seconds)
        if unit == "D":
            return pa.array(counts.astype(np.int32), pa.date32(), mask=is_missing)
        stamps = pa.array(counts, pa.timestamp(unit), mask=is_missing)
        if self.kind == "time":
            return stamps.cast(pa.time64(unit) if unit == "us" else pa.time32(unit))
        return stamps

    def strings(self, seconds: Array) -> pa.Array:
        """Spell values as `2025-01-31`, `2025-01-31 14:30:00` or `14:30:00`, and any fraction."""
        return self.array(seconds).cast(pa.string())

    def java_pattern(self) -> str:
        """Describe `strings` as Java's SimpleDateFormat does, for ARFF."""
        clock = "HH:mm:ss" + {"ms": ".SSS", "us": ".SSSSSS"}.get(self.unit, "")
        return clock if self.kind == "time" else "yyyy-MM-dd" + f" {clock}" * (self.unit != "D")


def kind_of(seconds: Array, declared: DateKind = "moment") -> DateKind:
    """Tell days from moments by their values, since many programs store a day as its midnight."""
    if declared == "time":
        return declared
    return "moment" if (np.nan_to_num(seconds) % (DAY / SECOND)).any() else "day"


def date_strings(seconds: Array, kind: DateKind) -> pa.Array:
    return DateFormat.of(seconds, kind).strings(seconds)


def date_cut_text(cut: float, kind: DateKind) -> str:
    """Spell the last value that a column of this kind can have on or below the cut."""
    return date_strings(_floored([cut], DAY if kind == "day" else 1), kind)[0].as_py()


def rounded_cuts(cuts: Sequence[float], seconds: Array) -> list[float]:
    """Lower cuts to the days, minutes or seconds that the values come in. No value changes sides.

    Cuts that meet become one, since no value could lie between them.
    """
    step = np.gcd.reduce(microseconds(seconds), initial=DAY)
    size = next(size for size in (DAY, 60 * SECOND, SECOND, 1000, 1) if step % size == 0)
    return np.unique(_floored(cuts, size)).tolist()


def _floored(cuts: Sequence[float], size: int) -> Array:
    points = np.array(cuts, float)
    nearest = microseconds(points)
    return (nearest - (nearest / SECOND > points)) // size * size / SECOND
