"""Reads Excel workbooks."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
import pyarrow.compute as pc

from textfss import notes
from textfss.columns import name_key
from textfss.dataset import Dataset
from textfss.errors import DataError, import_extra, listed
from textfss.formats.grid import Rows, grid_sheet
from textfss.formats.interpret import interpret
from textfss.formats.options import ReadOptions
from textfss.formats.render import number_strings
from textfss.formats.roles import ROLE_NAMES, find_column
from textfss.formats.source import Source
from textfss.parallel import slices
from textfss.strings import offsets_of, ranges, string_array

PART_CELLS = 200_000


def read(source: Source, options: ReadOptions) -> Dataset:
    calamine = import_extra("python_calamine", "excel", "reading xlsx")
    try:
        book = calamine.CalamineWorkbook.from_filelike(source.seekable_file())
        sheet = _choose_sheet(source.name, book, options.sheet, calamine.SheetVisibleEnum.Visible)
    except calamine.CalamineError as error:
        raise DataError(f"{source.name}: not an Excel workbook, or damaged ({error})") from None

    def parts() -> Iterator[Rows]:
        rows = sheet.to_python(preserve_errors=True) if sheet else []
        for part in slices(len(rows), PART_CELLS // sheet.width if rows else 1):
            yield _as_rows(rows[part], sheet.start[0] + 1 + part.start)

    grid = grid_sheet(source, parts(), options, "row", None)
    return interpret(replace(grid, has_numbers=True), options)


def _choose_sheet(name: str, book: Any, wanted: str | None, visible: Any) -> Any:
    """The named one, or else the first visible one that holds data, or at least anything."""
    load = partial(book.get_sheet_by_name, load_merged_cells=False)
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
    """Rather than notes, which fill one column."""
    if sheet.width == 1:
        return name_key(str(sheet.to_python(nrows=1)[0][0])) in ROLE_NAMES
    return sheet.width > 1 and sheet.height > 1


def _as_rows(rows: list[list[Any]], first_number: int) -> Rows:
    """As the cells would be saved in CSV, so that the same rules serve both."""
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
