"""Read CSV and TSV, working out the delimiter and the quote."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from textfss.arrays.strings import buffers
from textfss.data.columns import name_key
from textfss.io.files.blocks import SPACE, Block, TextBlocks, whole_lines
from textfss.io.files.source import Source
from textfss.io.formats.csv.splitter import Split, split
from textfss.io.sheets.grid import GridChunk, Rows, grid_sheet
from textfss.io.sheets.header import MAX_TITLE_ROWS, commonest_width, known_names
from textfss.io.sheets.options import ReadOptions
from textfss.io.sheets.roles import fitted_features
from textfss.io.sheets.sheet import ID, Sheet, name_columns
from textfss.runtime import notes
from textfss.runtime.errors import DataError

DELIMITERS = ",\t;|"
SAMPLE_BYTES = 1 << 17
_SEP_LINE = re.compile(rb'(?i)"?sep=([\t -~])"?\1*(?=[\r\n])')
_QUOTE_OPTIONS = {'"': "--quote '\"'", "'": '--quote "\'"', "": "--quote none"}


def read_csv(source: Source, options: ReadOptions) -> Sheet[GridChunk]:
    return open_sheet(source, options, ",")


def read_tsv(source: Source, options: ReadOptions) -> Sheet[GridChunk]:
    return open_sheet(source, options, "\t")


def open_sheet(source: Source, options: ReadOptions, usual_delimiter: str) -> Sheet[GridChunk]:
    reader = TextBlocks(source, options.encoding)
    blocks = iter(reader)
    block = next(blocks)
    if declared := _SEP_LINE.match(block.data[:1000].tobytes()):  # as Excel has it
        block.data[: declared.end()] = SPACE
        options = replace(options, delimiter=options.delimiter or declared[1].decode())
    head = replace(block, data=whole_lines(block.data, SAMPLE_BYTES), is_last=False)
    options = _as_fitted(source.name, head, usual_delimiter, options)
    delimiter = options.delimiter or _find_delimiter(head, usual_delimiter, options)
    quote = options.quote
    if quote is None and (delimiter != "\t" or block.data[:4].tobytes() == f"{ID}\t".encode()):
        quote = '"'

    def parts() -> Iterator[Rows]:
        nonlocal block, quote
        backslash = False
        for block in chain([block], blocks):  # noqa: B020 - `better_quote` looks at the latest
            result = split(block, delimiter, '"' if quote is None else quote, backslash)
            if quote is None and (result.fault_line or result.spans_lines or not result.used):
                result, quote = _settle_quotes(source.name, block, result)
            if result.fault_line and quote and not backslash:
                escaped = split(block, delimiter, quote, backslash=True)
                if backslash := _is_even(escaped) and escaped.used > result.used:
                    notes.notice(f"{source.name}: read \\{quote} inside quotes as {quote}")
                    result = escaped
            if result.fault_line:
                other = f", or pass {option}" if (option := better_quote()) else ""
                raise DataError(
                    f"{source.name}, line {result.fault_line}: a quote opens here, and does not "
                    f"close at the end of a field; close it and double the quotes inside{other}"
                )
            reader.use_only(result.used)
            yield result.rows

    def better_quote() -> str | None:
        """Name a --quote that makes the rows even. One that strips quotes beats `none`."""
        if _is_even(split(block, delimiter, '"' if quote is None else quote)):
            return None
        readings = {other: split(block, delimiter, other) for other in _QUOTE_OPTIONS}
        sizes = {other: buffers(reading.rows.cells)[1][-1] for other, reading in readings.items()}
        for other, reading in readings.items():
            if _is_even(reading) and (not other or sizes[other] < sizes[""]):
                return _QUOTE_OPTIONS[other]
        return None

    sheet = grid_sheet(source, parts(), options, "line", better_quote)
    return replace(sheet, decimal="," if delimiter == ";" else None, fitted_decimal=options.decimal)


def _is_even(result: Split) -> bool:
    """Tell whether there is no fault, and the rows below any title are equally wide."""
    widths = result.rows.widths
    if result.fault_line or not len(widths):
        return False
    widths = widths[np.argmax(widths > 1) :]
    return bool((widths == widths[0]).all())


def _as_fitted(name: str, head: Block, usual_delimiter: str, options: ReadOptions) -> ReadOptions:
    """Add the options that the fitted file was read with, if they suit this one too."""
    if (fitted := options.fitted) is None:
        return options
    names = "header", "delimiter", "quote", "decimal"
    missing = {n: getattr(fitted.dialect, n) for n in names if getattr(options, n) is None}
    if (alike := replace(options, **missing)) == options:
        return options
    delimiter = alike.delimiter or _find_delimiter(head, usual_delimiter, alike)
    result = split(head, delimiter, '"' if alike.quote is None else alike.quote)
    if result.fault_line or not (rows := result.rows.sample()) or rows[0][0] == ID:
        return options
    headers, width = rows[: MAX_TITLE_ROWS + 1], commonest_width(rows)
    if alike.header is False:
        as_usual = split(head, _find_delimiter(head, usual_delimiter, options), '"').rows.sample()
        first = {name_key(cell) for row in (rows[0], *as_usual[:1]) for cell in row}
        if options.header is None and first & known_names(options):
            notes.notice(f"{name}: its first row is taken for a header; if not, pass --no-header")
            return options
        headers = [name_columns([""] * width)[0]]
    needed = set(map(name_key, () if options.text else fitted.text + fitted_features(fitted)))
    widest = max(map(len, rows))
    suits = any(needed <= set(map(name_key, row)) and len(row) == widest for row in headers)
    if suits and options.header is None and alike.header is False:
        notes.notice(f"{name}: read as columns without a header, like the fitted file")
    return alike if suits else options


def _settle_quotes(name: str, block: Block, quoted: Split) -> tuple[Split, str | None]:
    """Decide if a TSV file's quotes are just text. Return the split, and the quote from now on."""
    literal = split(block, "\t", "")
    if _is_even(literal) and np.count_nonzero(literal.rows.widths > 1) > 1:
        if not quoted.fault_line:
            notes.notice(
                f"{name}: every line is a full row, so quotes are read as text; "
                "pass --quote '\"' if cells span lines"
            )
        return literal, ""
    if quoted.spans_lines:
        return quoted, '"'
    return (literal, "") if quoted.fault_line else (quoted, None)


def _find_delimiter(head: Block, usual: str, options: ReadOptions) -> str:
    """Pick the delimiter that shows a known name, else that splits most rows like the header."""
    known = known_names(options) if options.header is not False else set()
    return max(DELIMITERS, key=lambda d: (*_merit(head, d, options.quote, known), d == usual))


def _merit(head: Block, delimiter: str, quote: str | None, known: set[str]) -> tuple[int, float]:
    """Return how many known names the delimiter shows, and what share of the rows it fits."""
    result = split(head, delimiter, '"' if quote is None else quote)
    doubt = 2 if result.fault_line and delimiter != "\t" else 1
    if result.fault_line and (delimiter == "\t" or not len(result.rows)):
        result = split(head, delimiter, "")
    if not (rows := result.rows.sample()):
        return 0, 0
    named = [len(known & set(map(name_key, row))) for row in rows[: MAX_TITLE_ROWS + 1]]
    if named[0] and len(rows[0]) == 1:
        return len(known) + 1, 0  # a single column, whose text may hold any delimiter
    share = _rows_that_fit(rows) / len(rows) / doubt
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
    """Tell whether the first row of this width could be a header under a title."""
    header = next(row for row in rows if len(row) == width)
    return all(len(cell) <= 80 and cell == cell.lstrip() for cell in header[1:2])
