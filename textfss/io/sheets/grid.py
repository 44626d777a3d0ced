"""Turn rows of text cells, from CSV or a spreadsheet, into a sheet as wide as its header."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textfss.arrays.offsets import offsets_of, ranges
from textfss.arrays.strings import buffers, from_buffers, string_array, take_strings
from textfss.io.files.source import Source
from textfss.io.sheets.cells import unguard
from textfss.io.sheets.header import MAX_TITLE_ROWS, NUMBER, filled, find_header
from textfss.io.sheets.numbers import Numbers, parse_numbers
from textfss.io.sheets.options import ReadOptions
from textfss.io.sheets.sheet import Sheet, is_our_export, name_columns, restartable
from textfss.native import Array
from textfss.runtime import notes
from textfss.runtime.errors import DataError, counted, shown

SAMPLE_ROWS = 50
_TOTAL = re.compile(r"(?i)(grand )?(totals?|sum):?")


@dataclass(frozen=True)
class Rows:
    """Row i is `cells[offsets[i]:offsets[i + 1]]`, and starts on `lines[i]`. No row is blank."""

    cells: pa.Array
    offsets: Array
    lines: Array
    # This (blank rows, 2) array has the line and the width of each blank row that was left out.
    blanks: Array = field(default_factory=lambda: np.zeros((0, 2), np.int64))

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def widths(self) -> Array:
        return np.diff(self.offsets)

    def sample(self, count: int = SAMPLE_ROWS) -> list[list[str]]:
        """Return the first rows, but fewer of them if they are very wide."""
        count = min(count, max(int(np.searchsorted(self.offsets, 50_000)), 3))
        return pa.ListArray.from_arrays(self.offsets[: count + 1], self.cells).to_pylist()

    def after(self, count: int) -> "Rows":
        start = self.offsets[count]
        blanks = self.blanks[self.blanks[:, 0] > self.lines[max(count - 1, 0)]]
        return Rows(self.cells[start:], self.offsets[count:] - start, self.lines[count:], blanks)


def noting_blanks(parts: Iterable[Rows], width: int, where: str) -> Iterator[Rows]:
    """Count the blank rows that have data after them. An empty line is a row only at width 1."""
    first = met = inside = 0
    for part in parts:
        lines = part.blanks[part.blanks[:, 1] >= min(width, 2), 0]
        if len(part):
            inside = met + int(np.searchsorted(lines, part.lines[-1]))
        if len(lines):
            first, met = first or lines[0], met + len(lines)
        yield part
    if inside:
        start = "here" if inside == 1 else "from here on"
        notes.notice(f"{where} {first}: skipped {counted(inside, 'empty row')} {start}")


class GridChunk:
    def __init__(self, cells: pa.Array, lines: Array, names: list[str], where: str) -> None:
        self.names = names
        self._cells = cells  # row by row
        self._lines = lines
        self._where = where
        self._position = {name: position for position, name in enumerate(names)}

    def __len__(self) -> int:
        return len(self._lines)

    def place(self, row: int) -> str:
        return f"{self._where} {self._lines[row]}"

    def strings(self, name: str) -> pa.Array:
        in_column = np.arange(self._position[name], len(self._cells), len(self.names))
        return take_strings(self._cells, in_column)

    def numbers(self, names: list[str]) -> Numbers:
        return parse_numbers(self._cells, len(self.names), [self._position[n] for n in names])


def grid_sheet(
    source: Source,
    parts: Iterator[Rows],
    options: ReadOptions,
    unit: str,
    better_quote: Callable[[], str | None] = lambda: None,
) -> Sheet[GridChunk]:
    """Find the header and make a sheet. `unit`, "line" or "row", names a place in messages.

    `better_quote` gives the option that would make the latest rows equally wide, if there is one.
    """
    where = f"{source.name}, {unit}"
    first = next((part for part in parts if len(part)), None)
    if first is None:
        return Sheet(source.name, source.id_prefix, [], lambda wanted: iter(()))
    header, skipped = find_header(
        first.sample(), options, lambda row: f"{where} {first.lines[row]}"
    )
    guarded = is_our_export(header)
    names, unnamed, repeated = name_columns(
        unguard(string_array(header)).to_pylist() if guarded else header
    )

    def chunks() -> Iterator[GridChunk]:
        short = repeats = totals = 0
        for part in noting_blanks(chain([first.after(skipped)], parts), len(names), where):
            is_short = part.widths < len(names)
            short += int(np.count_nonzero(is_short))
            if is_short.any() and (option := better_quote()):
                line = part.lines[is_short.argmax()]
                raise DataError(f"{where} {line}: too few fields; all rows fit with {option}")
            cells, lines = _rectangular(part, header, where, better_quote), part.lines
            if skipped and not guarded and len(again := _copies_of(header, cells)):
                kept = np.delete(np.arange(len(lines)), again)
                cells = cells.take(ranges(kept * len(names), np.full(len(kept), len(names))))
                lines, repeats = lines[kept], repeats + len(again)
            if len(lines):
                totals = lines[-1] * (not guarded and _is_totals(cells[-len(names) :]))
                yield GridChunk(cells, lines, names, where)
        if totals:
            notes.notice(f"{where} {totals}: this looks like a row of totals; remove it if so")
        if short:
            notes.notice(f"{source.name}: padded {counted(short, 'short row')} with missing values")
        if repeats:
            notes.notice(f"{source.name}: skipped {counted(repeats, 'repeated header')}")

    if options.header is False:
        unnamed = frozenset()  # so that the first column is not taken for an id
    return Sheet(
        source.name, source.id_prefix, names, restartable(chunks()), unnamed, repeated, guarded
    )


def _is_totals(row: pa.Array) -> bool:
    """Tell whether a row is a word like "Total", then sums, and empty cells where none applies."""
    word, *sums = filled(pc.utf8_slice_codeunits(row, 0, 40).to_pylist()) or [""]
    has_some_sums = 0 < len(sums) < len(row) - 1
    return bool(_TOTAL.fullmatch(word) and has_some_sums and all(map(NUMBER.fullmatch, sums)))


def _rectangular(
    rows: Rows, header: list[str], where: str, better_quote: Callable[[], str | None]
) -> pa.Array:
    """Pad short rows. A long one may end in empty cells and nothing else."""
    width, widths = len(header), rows.widths
    if (widths == width).all():
        return rows.cells
    data, offsets = buffers(rows.cells)
    starts, ends = rows.offsets[:-1], rows.offsets[1:]
    for row in np.flatnonzero(offsets[np.minimum(starts + width, ends)] < offsets[ends]):
        if filled(rows.cells[starts[row] + width : ends[row]].to_pylist()):
            cause = "quote the cells that hold the delimiter, or pass --delimiter"
            if option := better_quote():
                cause = f"pass {option}"
            elif rows.lines[row] <= MAX_TITLE_ROWS and (row == 0 or header[0].startswith("#")):
                cause = f"if {shown(' '.join(header))} is a title, remove it; else {cause}"
            raise DataError(
                f"{where} {rows.lines[row]}: {widths[row]} fields, but the header has {width}; "
                + cause
            )
    if len(rows) * width > 1 << 28:
        raise DataError(f"{where} {rows.lines[0]}: the rows are far shorter than the header")
    kept = np.minimum(widths, width)
    data, offsets = buffers(rows.cells.take(ranges(starts, kept)))
    lengths = np.zeros(len(rows) * width, np.int32)
    lengths[ranges(np.arange(len(rows)) * width, kept)] = np.diff(offsets)
    return from_buffers(data, offsets_of(lengths))


def _copies_of(header: list[str], cells: pa.Array) -> Array:
    """Find the rows that repeat the header, as they do in files joined with `cat`."""
    width, offsets = len(header), buffers(cells)[1]
    size = len("".join(header).encode())
    rows = np.flatnonzero(np.diff(offsets[::width]) == size) if width > 1 else np.zeros(0, int)
    for position, name in enumerate(header):
        if not len(rows):
            break
        rows = rows[pc.equal(cells.take(rows * width + position), name).to_numpy(False)]
    return rows
