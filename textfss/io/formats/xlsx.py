"""Read Excel workbooks."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import chain
from typing import Any

import numpy as np
import pyarrow.compute as pc

from textfss.arrays.offsets import offsets_of, ranges
from textfss.arrays.strings import string_array
from textfss.data.columns import name_key, positions
from textfss.io.files.source import Source
from textfss.io.sheets.grid import GridChunk, Rows, grid_sheet
from textfss.io.sheets.options import ReadOptions
from textfss.io.sheets.render import number_strings
from textfss.io.sheets.roles import ROLE_NAMES, find_column
from textfss.io.sheets.sheet import Sheet
from textfss.runtime import notes
from textfss.runtime.errors import DataError, import_extra, listed
from textfss.runtime.parallel import slices

PART_CELLS = 200_000
Cell = tuple[int, int]  # a row and a column


def read(source: Source, options: ReadOptions) -> Sheet[GridChunk]:
    calamine = import_extra("python_calamine", "excel", "reading xlsx")
    try:
        book = calamine.CalamineWorkbook.from_filelike(source.seekable_file())
        fitted = options.fitted.dialect.sheet if options.fitted else None
        is_here = fitted and positions(book.sheet_names, [fitted])[0] is not None
        wanted = options.sheet or (fitted if is_here else None)
        sheet = _choose_sheet(source.name, book, wanted, calamine.SheetVisibleEnum.Visible)
    except calamine.CalamineError as error:
        raise DataError(f"{source.name}: not an Excel workbook, or damaged ({error})") from None

    def parts() -> Iterator[Rows]:
        rows = sheet.to_python(preserve_errors=True) if sheet else []
        with suppress(calamine.MergedCellsNotSupported):
            if rows:
                _fill_merged(rows, sheet.start, sheet.merged_cell_ranges)
        for part in slices(len(rows), PART_CELLS // sheet.width if rows else 1):
            yield _as_rows(rows[part], sheet.start[0] + 1 + part.start)

    return replace(grid_sheet(source, parts(), options, "row"), has_numbers=True)


def _fill_merged(rows: list[list[Any]], start: Cell, merged: list[tuple[Cell, Cell]]) -> None:
    """Copy a merged cell's value into each of its rows, unless that row is otherwise empty."""
    is_used = cache(lambda row: any(cell != "" for cell in rows[row]))
    for (top, column), (bottom, _) in merged:
        top, bottom, column = top - start[0], bottom - start[0], column - start[1]
        if top >= 0 and 0 <= column < len(rows[0]):
            for row in filter(is_used, range(top + 1, min(bottom + 1, len(rows)))):
                rows[row][column] = rows[top][column]


def _choose_sheet(name: str, book: Any, wanted: str | None, visible: Any) -> Any:
    """Load the named sheet, else the first visible one that holds data, or at least anything."""
    load = partial(book.get_sheet_by_name, load_merged_cells=True)
    if wanted:
        try:
            return load(find_column(name, book.sheet_names, wanted, "--sheet"))
        except DataError:
            raise DataError(
                f"{name}: no sheet {wanted!r}; the sheets are {listed(book.sheet_names)}"
            ) from None
    titles = [entry.name for entry in book.sheets_metadata if entry.visible == visible]
    chosen = None
    for sheet in map(load, titles):
        if sheet.height and (chosen is None or _holds_data(sheet)):
            chosen = sheet
        if _holds_data(sheet):
            break
    if chosen and len(titles) > 1:
        notes.notice(f"{name}: read sheet {chosen.name!r} of {listed(titles)}; see --sheet")
    return chosen


def _holds_data(sheet: Any) -> bool:
    """Tell a sheet of data from a sheet of notes, which fill one column."""
    if sheet.width == 1:
        return name_key(str(sheet.to_python(nrows=1)[0][0])) in ROLE_NAMES
    return sheet.width > 1 and sheet.height > 1


def _as_rows(rows: list[list[Any]], first_number: int) -> Rows:
    """Spell the cells as they would be saved in CSV, so that the same rules serve both formats."""
    flat, width = list(chain.from_iterable(rows)), len(rows[0])
    words = string_array([None if type(cell) is float else _as_text(cell) for cell in flat])
    figures = number_strings(np.array([cell for cell in flat if type(cell) is float]))
    cells = pc.replace_with_mask(words, words.is_null(), figures)
    lengths = pc.binary_length(pc.utf8_trim_whitespace(cells)).to_numpy()
    filled = np.flatnonzero(lengths.reshape(-1, width).any(axis=1))
    widths = np.full(len(filled), width)
    if len(filled) < len(rows):
        cells = cells.take(ranges(filled * width, widths))
    blank = first_number + np.delete(np.arange(len(rows)), filled)
    blanks = np.column_stack([blank, np.full(len(blank), width)])
    return Rows(cells, offsets_of(widths), first_number + filled, blanks)


def _as_text(cell: Any) -> str:
    return str(cell).upper() if isinstance(cell, bool) else str(cell)
