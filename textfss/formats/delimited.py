"""Reads CSV and TSV."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from textfss import notes
from textfss.columns import name_key
from textfss.dataset import Dataset
from textfss.errors import DataError
from textfss.formats.blocks import Block, TextBlocks, whole_lines
from textfss.formats.grid import (
    MAX_TITLE_ROWS,
    GridChunk,
    Rows,
    commonest_width,
    grid_sheet,
    known_names,
)
from textfss.formats.interpret import interpret
from textfss.formats.options import ReadOptions
from textfss.formats.sheet import ID, Sheet
from textfss.formats.source import Source
from textfss.formats.splitter import Split, split

DELIMITERS = ",\t;|"
SAMPLE_BYTES = 1 << 17


def read_csv(source: Source, options: ReadOptions) -> Dataset:
    return interpret(open_sheet(source, options, ","), options)


def read_tsv(source: Source, options: ReadOptions) -> Dataset:
    return interpret(open_sheet(source, options, "\t"), options)


def open_sheet(source: Source, options: ReadOptions, usual_delimiter: str) -> Sheet[GridChunk]:
    reader = TextBlocks(source, options.encoding)
    blocks = iter(reader)
    first = next(blocks)
    delimiter = options.delimiter or _find_delimiter(first, usual_delimiter, options)
    quote = options.quote
    if quote is None and (delimiter != "\t" or first.data[:4].tobytes() == f"{ID}\t".encode()):
        quote = '"'

    def parts(quote: str | None) -> Iterator[Rows]:
        for block in chain([first], blocks):
            result = split(block, delimiter, '"' if quote is None else quote)
            if quote is None and (result.fault_line or result.spans_lines or not result.used):
                result, quote = _settle_quotes(source.name, block, result)
            if result.fault_line:
                raise DataError(
                    f"{source.name}, line {result.fault_line}: a quote opens here, and does not "
                    "close at the end of a field; double the quotes inside it, or pass --quote none"
                )
            reader.use_only(result.used)
            yield result.rows

    return grid_sheet(source, parts(quote), options, "line", "," if delimiter == ";" else None)


def _settle_quotes(name: str, block: Block, quoted: Split) -> tuple[Split, str | None]:
    """In some TSV files a quote is just a character. Gives the reading, and the quote from now."""
    literal = split(block, "\t", "")
    widths = literal.rows.widths
    widths = widths[np.argmax(widths > 1) :] if len(widths) else widths  # past any title
    if len(widths) > 1 and widths[0] > 1 and (widths == widths[0]).all():
        if not quoted.fault_line:
            notes.notice(
                f"{name}: every line is a full row, so quotes are read as text; "
                "pass --quote '\"' if cells span lines"
            )
        return literal, ""
    if quoted.spans_lines:
        return quoted, '"'
    return (literal, "") if quoted.fault_line else (quoted, None)


def _find_delimiter(block: Block, usual: str, options: ReadOptions) -> str:
    """The one that shows a known column name, else that splits the most rows like the header."""
    head = replace(block, data=whole_lines(block.data, SAMPLE_BYTES), is_last=False)
    known = known_names(options) if options.header is not False else set()
    return max(DELIMITERS, key=lambda d: (*_merit(head, d, options.quote, known), d == usual))


def _merit(head: Block, delimiter: str, quote: str | None, known: set[str]) -> tuple[int, float]:
    """How many known names the delimiter shows, and what share of the rows it fits."""
    result = split(head, delimiter, '"' if quote is None else quote)
    if result.fault_line and delimiter == "\t":
        result = split(head, delimiter, "")
    if not (rows := result.rows.sample()):
        return 0, 0
    named = [len(known & set(map(name_key, row))) for row in rows[: MAX_TITLE_ROWS + 1]]
    if named[0] and len(rows[0]) == 1:
        return len(known) + 1, 0  # a single column, whose text may hold any delimiter
    share = _rows_that_fit(rows) / len(rows) / (2 if result.fault_line else 1)
    return max(named) if share else 0, share


def _rows_that_fit(rows: list[list[str]]) -> float:
    widths = [len(row) for row in rows]
    usual = commonest_width(rows)
    if widths[0] == max(widths) > 1:
        some_are_short = min(widths) < widths[0]
        return sum(width > 1 for width in widths) - some_are_short / 2
    has_header = widths[0] == usual or _has_names(rows, usual)
    return widths.count(usual) if usual > 1 and has_header else 0


def _has_names(rows: list[list[str]], width: int) -> bool:
    """Whether the first row of this width could be a header under a title."""
    header = next(row for row in rows if len(row) == width)
    return all(len(cell) <= 80 and cell == cell.lstrip() for cell in header[1:2])
