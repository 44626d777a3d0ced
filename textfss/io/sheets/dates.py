"""Decide whether a column of text holds dates, and whether its day or its month comes first."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textfss.arrays.strings import string_array
from textfss.data.columns import DateKind
from textfss.data.dataset import DateOrder
from textfss.data.dates import kind_of
from textfss.io.sheets.cells import FindOrder, Refusal, may_hold_dates
from textfss.io.sheets.date_cells import DateCells, parse_dates
from textfss.io.sheets.roles import MAX_SCALE, are_mostly_words
from textfss.native import Array
from textfss.runtime.errors import DataError, shown

UNSETTLED = (
    "may have the day or the month first, and nothing settles which; write dates as 2025-01-31"
)
_MAX_SLIPS = 0.02  # the share of a weak layout's cells that may have figures, yet be no dates


def dates_in(distinct: pa.Array, counts: Array | None = None) -> DateCells | None:
    """Parse cells that occur `counts` times each, if they are dates but for a few stray words."""
    if not may_hold_dates(distinct):
        return None
    cells = parse_dates(distinct)
    counts = np.ones(len(distinct)) if counts is None else counts
    is_date, is_word = cells.is_date(), cells.is_word()
    dates, words = counts[is_date].sum(), counts[is_word].sum()
    if not dates or are_mostly_words(words, dates, int((is_date | is_word).sum())):
        return None
    if cells.is_weak[is_date].all():
        has_figures = pc.match_substring_regex(cells.texts.filter(is_word), r"\d")
        slips = counts[is_word][has_figures.to_numpy(zero_copy_only=False)].sum()
        if slips > _MAX_SLIPS * dates or _are_ratios_or_seasons(cells.texts.filter(is_date)):
            return None
    return cells


def _are_ratios_or_seasons(texts: pa.Array) -> bool:
    """Spot a few values like 1:10 and 1:50, or like 2010-11 and 2011-12."""
    if len(texts) > MAX_SCALE:
        return False
    cells = texts.to_pylist()
    seasons = (c[:4].isdigit() and c[4:] == f"-{(int(c[:4]) + 1) % 100:02}" for c in cells)
    return all(len(c) == 4 and c[1] == ":" and c[2:].isdigit() for c in cells) or all(seasons)


def shared_order(columns: Iterable[pa.Array]) -> DateOrder | None:
    """Return the order of day and month that the date columns among these agree on, if any."""
    found = (dates_in(cells.unique()) for cells in columns)
    orders = {cells.order() for cells in found if cells} - {None}
    return orders.pop() if len(orders) == 1 else None


def stated(order: DateOrder | None) -> DateOrder | None:
    """Return a recorded order only if it says whether the day or the month comes first."""
    return None if order == "ymd" else order


def settled_order(
    cells: DateCells,
    fitted: DateOrder | None,
    elsewhere: FindOrder,
    refusal: Refusal,
) -> DateOrder:
    """Take the fitted order, or the cells' own, or one from `elsewhere` if they need one."""
    order = stated(fitted) or cells.order()
    if not order and (is_open := cells.needs_order()).any() and not (order := elsewhere()):
        raise refusal(int(is_open.argmax()), UNSETTLED)
    return order or "ymd"


def date_values(cells: DateCells, order: DateOrder, refusal: Refusal) -> tuple[Array, DateKind]:
    """Return the cells' seconds and their kind, and refuse any cell that is not of that kind."""
    seconds, is_date = cells.seconds(order), cells.is_date()
    are_times = 2 * np.count_nonzero(cells.is_time & is_date) > np.count_nonzero(is_date)
    if (is_stray := ~(cells.is_missing | (is_date & (cells.is_time == are_times)))).any():
        noun = "time of day" if are_times else "date"
        raise refusal(int(is_stray.argmax()), f"is not a {noun}; mend it")
    if (is_swapped := is_date & np.isnan(seconds)).any():
        found, usual = ("day", "month") if order == "mdy" else ("month", "day")
        others = cells.texts.filter(cells.fits_only(order))
        other = shown(others[0].as_py()) if len(others) else "the fitted data"
        cause = f"has the {found} first, but {other} has the {usual} first"
        raise refusal(int(is_swapped.argmax()), f"{cause}; write dates as 2025-01-31")
    return seconds, kind_of(seconds, "time" if are_times else "moment")


def read_dates(
    distinct: pa.Array, source: str, fitted: DateOrder | None = None
) -> tuple[Array, DateKind] | None:
    """Return the seconds and kind of strings that are all dates or missing values, or else None.

    If they leave the order of day and month open, or disagree on it, the error names `source`.
    """
    cells = parse_dates(distinct) if fitted else dates_in(distinct)
    if cells is None or cells.is_word().any():
        return None
    if len(np.unique(cells.is_time[cells.is_date()])) != 1:
        return None

    def refusal(at: int, cause: str) -> DataError:
        return DataError(f"{source}: {shown(distinct[at].as_py())} {cause}")

    return date_values(cells, settled_order(cells, fitted, lambda: None, refusal), refusal)


def parse_date(text: str, kind: DateKind, order: DateOrder = "ymd") -> float | None:
    """Read a user's value for a column of this kind. Give None if it is none, or is ambiguous."""
    cells = parse_dates(string_array([text]))
    is_open = order == "ymd" and cells.needs_order()[0] and not cells.order()
    if is_open or not cells.is_date()[0] or cells.is_time[0] != (kind == "time"):
        return None
    seconds = cells.seconds(order)[0]
    return float(cells.seconds(cells.order() or order)[0] if np.isnan(seconds) else seconds)
