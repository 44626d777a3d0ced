"""Find the header among the first rows of a CSV file or a spreadsheet."""

import re
from collections import Counter
from collections.abc import Callable

from textfss.data.columns import name_key
from textfss.io.sheets.cells import MISSING_TEXTS
from textfss.io.sheets.options import ReadOptions
from textfss.io.sheets.roles import ROLE_NAMES
from textfss.runtime import notes
from textfss.runtime.errors import DataError, counted, shown

MAX_TITLE_ROWS = 10
NUMBER = re.compile(r"\s*[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?\s*")
_IMPORT_ID = re.compile(r"""\{["']ImportId["']:""")
_SURVEY_NAMES = {"startdate", "recordeddate", "responseid"}


def find_header(
    rows: list[list[str]], options: ReadOptions, place: Callable[[int], str]
) -> tuple[list[str], int]:
    """Return the header's cells, and how many rows come before the data."""
    if rows[0][0].startswith("```") and len(rows[0]) == 1:
        raise DataError(f"{place(0)}: remove the Markdown code fence around the data")
    if options.header is False:
        return [""] * commonest_width(rows), 0
    known = known_names(options)
    titles = _count_titles(rows, known)
    if options.header and len(rows[0]) >= len(rows[titles]):
        titles = 0  # the user says that the first row holds names, and it is wide enough to
    if titles:
        title = shown(" ".join(rows[0]).strip())
        notes.notice(f"{place(0)}: skipped a title above the header, {title}")
    header, *below = rows[titles:]
    if further := _count_survey_rows(header, below):
        skipped = counted(further, "further header row")
        notes.notice(f"{place(titles + 1)}: skipped {skipped} of a Qualtrics survey")
    elif options.header is None and _looks_like_data(header, below, known):
        raise DataError(
            f"{place(titles)}: this looks like data, not column names; "
            "pass --no-header, or --header if they are names"
        )
    return header, titles + 1 + further


def known_names(options: ReadOptions) -> set[str]:
    """Return the keys of the column names that show a row to be a header."""
    return {name_key(name) for name in (*ROLE_NAMES, *options.named_columns())}


def commonest_width(rows: list[list[str]]) -> int:
    counts = Counter(map(len, rows))
    return max(counts, key=lambda width: (counts[width], width))


def _count_survey_rows(header: list[str], below: list[list[str]]) -> int:
    """Count the rows that Qualtrics puts under the names: questions, and, except in xlsx, ids."""
    for count, row in enumerate(below[:2], 1):
        if any(map(_IMPORT_ID.match, filled(row))):
            return count
    pairs = zip(header, below[0] if below else [], strict=False)
    return int(any(a != b and name_key(a) == name_key(b) in _SURVEY_NAMES for a, b in pairs))


def filled(row: list[str]) -> list[str]:
    return [cell.strip() for cell in row if cell.strip()]


def _count_titles(rows: list[list[str]], known: set[str]) -> int:
    """Count the titles above the header, which are narrow rows before a wider row of names."""
    titles = widest = 0
    for position, row in enumerate(rows[: MAX_TITLE_ROWS + 1]):
        cells = filled(row)
        are_names = not any(NUMBER.fullmatch(cell) or len(cell) > 80 for cell in cells)
        if not known.isdisjoint(map(name_key, cells)):
            # `label` and `text` are also words, so a data row may hold one.
            return position if are_names and (len(cells) > widest or widest == 1) else titles
        if position and are_names and len(set(cells)) == len(cells) >= 2 * widest:
            if _recurs(row, rows[position + 1 :]):
                break
            titles = position
        widest = max(widest, len(cells))
    return titles


def _recurs(row: list[str], later: list[list[str]]) -> bool:
    """Tell whether some cell comes again further down its column, as no name would."""
    return any(a == b for other in later for a, b in zip(row, other, strict=False) if a)


def _looks_like_data(header: list[str], rows: list[list[str]], known: set[str]) -> bool:
    """Tell whether each cell could be a value of its column, and one of them surely could."""
    cells = filled(header)
    if not known.isdisjoint(map(name_key, cells)) or not header[0].strip():
        return False
    if len(cells) > 1 and cells == [str(number) for number in range(len(cells))]:
        return False  # the names that pandas makes up
    likely = False
    for position, cell in enumerate(header):
        values = [row[position].strip() for row in rows if position < len(row) and row != header]
        values = [value for value in values if value not in MISSING_TEXTS]
        if not values or cell.strip() in MISSING_TEXTS:
            continue
        if all(NUMBER.fullmatch(value) for value in values):
            if not NUMBER.fullmatch(cell):
                return False
            likely = True
        elif cell.strip() in values:
            likely = True
        elif len(values) >= 10 * len(set(values)):
            return False
    return likely
