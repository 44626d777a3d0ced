"""Write a report as TSV, CSV or JSON Lines, or aligned for a terminal."""

import math
import unicodedata
from typing import Any

import orjson
import pyarrow as pa

from textfss.arrays.strings import string_array
from textfss.data.report import Cell, Report, cells_of
from textfss.io.formats.csv.writer import header_line, text_lines
from textfss.runtime.errors import printable

DIGITS = 6
JSON_DIGITS = 12  # Further ones depend on the order of sums, and so on how the work was split.


def render_report(report: Report, format: str, header: bool = True) -> bytes:
    if format == "aligned":
        return _aligned(report).encode()
    if format == "jsonl":
        rows = zip(*(map(_rounded, cells_of(cells)) for cells in report.values()), strict=True)
        return b"".join(orjson.dumps(dict(zip(report, row, strict=True))) + b"\n" for row in rows)
    delimiter = "," if format == "csv" else "\t"
    lines = text_lines([_strings(cells) for cells in report.values()], delimiter)
    return header_line(list(report), delimiter) * header + lines.tobytes()


def _strings(cells: Any) -> pa.Array:
    """Turn a column into strings, formatting each distinct number once."""
    if isinstance(cells, pa.DictionaryArray):
        return pa.DictionaryArray.from_arrays(cells.indices, _strings(cells.dictionary.to_pylist()))
    if isinstance(cells, pa.StringArray):
        return cells
    kinds = set(map(type, cells)) - {type(None)}
    if kinds <= {str} or kinds == {int}:
        return pa.array(cells).cast(pa.string())
    texts = {cell: _text(cell) for cell in set(cells)}
    return string_array([texts[cell] for cell in cells])


def _rounded(cell: Cell) -> Cell:
    is_finite = isinstance(cell, float) and math.isfinite(cell)
    return float(_text(cell, JSON_DIGITS)) if is_finite else cell


def _text(cell: Cell, digits: int = DIGITS) -> str:
    if isinstance(cell, float):
        return "" if math.isnan(cell) else f"{cell + 0.0:.{digits}g}"
    return "" if cell is None else str(cell)


def _screen_width(text: str) -> int:
    if text.isascii():
        return len(text)
    combining = sum(unicodedata.category(c) in ("Mn", "Me") for c in text)
    return len(text) - combining + sum(unicodedata.east_asian_width(c) in "WF" for c in text)


def _aligned(report: Report) -> str:
    columns = []
    for name, cells in report.items():
        texts = [printable(_text(cell)) for cell in (name, *cells)]
        width = max(map(_screen_width, texts))
        pads = [" " * (width - _screen_width(text)) for text in texts]
        numeric = not any(isinstance(cell, str) for cell in cells)
        pairs = zip(pads, texts, strict=True) if numeric else zip(texts, pads, strict=True)
        columns.append([left + right for left, right in pairs])
    return "".join("  ".join(row).rstrip() + "\n" for row in zip(*columns, strict=True))
