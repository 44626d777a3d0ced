"""Write a report as TSV, CSV or JSON Lines, aligned for a terminal, or as HTML."""

import html
import math
import re
import unicodedata
from collections.abc import Iterable
from typing import Any

import orjson
import pyarrow as pa

from textfss.arrays.strings import string_array
from textfss.data.report import Cell, Report, cells_of, stacked
from textfss.io.files.target import Target
from textfss.io.formats.csv.writer import header_line, text_lines
from textfss.runtime.errors import printable
from textfss.runtime.parallel import ordered_map

DIGITS = 6
HTML_ROWS = 200
JSON_DIGITS = 12  # Further ones depend on the order of sums, and so on how the work was split.


def write_report(parts: Iterable[Report], target: Target, format: str) -> None:
    parts = [stacked(list(parts))] if format == "aligned" else parts
    for text in ordered_map(lambda p: render_report(p[1], format, not p[0]), enumerate(parts)):
        target.write(text)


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


def screen_width(text: str) -> int:
    if text.isascii():
        return len(text)
    # An emoji takes two cells, however many characters it is made of.
    text = re.sub("\u200d[\u2190-\U0001faff]\ufe0f?|[\U0001f3fb-\U0001f3ff]", "", text)
    text = re.sub(".\ufe0f", "  ", text)
    shown = [c for c in text if unicodedata.category(c) not in ("Mn", "Me", "Cf")]
    return len(shown) + sum(unicodedata.east_asian_width(c) in "WF" for c in shown)


def html_table(report: Report) -> str:
    """Write a report for a notebook. Of a long one it shows the first rows, and says how many."""
    columns = []
    for name, cells in report.items():
        side = "right" if _is_flush_right(report, name) else "left"
        # Notebooks would typeset what stands between two dollar signs.
        texts = (
            html.escape(_text(c)).replace("$", "<span>$</span>") for c in (name, *cells[:HTML_ROWS])
        )
        tags = ["th"] + ["td"] * len(cells[:HTML_ROWS])
        pairs = zip(tags, texts, strict=True)
        columns.append([f'<{tag} style="text-align: {side}">{text}</{tag}>' for tag, text in pairs])
    header, *rows = [f"<tr>{''.join(row)}</tr>" for row in zip(*columns, strict=True)] or [""]
    count = len(next(iter(report.values()), ()))
    more = f"<p>The first {HTML_ROWS} of {count:,} rows</p>" * (count > HTML_ROWS)
    ignored = "tex2jax_ignore mathjax_ignore"
    body = f"<thead>{header}</thead><tbody>{''.join(rows)}</tbody>"
    return f'<table class="{ignored}">{body}</table>{more}'


def _is_flush_right(report: Report, name: str) -> bool:
    """Numbers are, and so is the text before the hits of a concordance."""
    leads_to_hits = name == "before" and "match" in report
    return leads_to_hits or not any(isinstance(cell, str) for cell in report[name])


def _aligned(report: Report) -> str:
    columns = []
    for name, cells in report.items():
        texts = [printable(_text(cell)) for cell in (name, *cells)]
        width = max(map(screen_width, texts))
        pads = [" " * (width - screen_width(text)) for text in texts]
        sides = (pads, texts) if _is_flush_right(report, name) else (texts, pads)
        columns.append([left + right for left, right in zip(*sides, strict=True)])
    return "".join("  ".join(row).rstrip() + "\n" for row in zip(*columns, strict=True))
