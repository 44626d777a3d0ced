"""A view numbers a chunk's rows, adds the columns from its path, and may leave rows out."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textfss.arrays.offsets import offsets_of
from textfss.arrays.strings import numbered, string_array
from textfss.data.labels import label_lists
from textfss.io.sheets.numbers import Numbers, parse_numbers
from textfss.io.sheets.options import ReadOptions
from textfss.io.sheets.sheet import Chunk, Sheet, single_strings
from textfss.native import Array


def numbered_ids(prefix: str, numbers: Array) -> pa.Array:
    return numbered(prefix + ":", numbers)


@dataclass(frozen=True)
class View:
    chunk: Any
    id_prefix: str
    rows_before: int  # in the chunk's file
    repeated: dict[str, list[str]]  # the names that mean several columns
    constants: dict[str, str | None] = field(default_factory=dict)
    rows: Array | None = None  # those kept, if not all

    @property
    def names(self) -> list[str]:
        return [*self.chunk.names, *self.constants] if self.constants else self.chunk.names

    def __len__(self) -> int:
        return len(self.chunk if self.rows is None else self.rows)

    def place(self, row: int) -> str:
        return self.chunk.place(row if self.rows is None else int(self.rows[row]))

    def row_numbers(self) -> Array:
        """Return each row's number in its file, counted from 1."""
        return self.rows_before + 1 + (np.arange(len(self)) if self.rows is None else self.rows)

    def strings(self, name: str) -> pa.Array:
        if name in self.constants:
            return pa.repeat(pa.scalar(self.constants[name], pa.string()), len(self))
        column = self.chunk.strings(name)
        return column if self.rows is None else column.take(self.rows)

    def cells(self, name: str) -> pa.Array:
        """Return `strings`, or lists of their values for a name that several columns have."""
        if name not in self.repeated:
            return self.strings(name)
        columns = [single_strings(self.strings(column)) for column in self.repeated[name]]
        values = pa.concat_arrays(columns)
        is_filled = pc.not_equal(values, "").fill_null(False).to_numpy(zero_copy_only=False)
        rows, places = np.nonzero(is_filled.reshape(len(columns), len(self)).T)
        offsets = offsets_of(np.bincount(rows, minlength=len(self)))
        return label_lists(offsets, values.take(places * len(self) + rows))

    def numbers(self, names: list[str]) -> Numbers:
        stored = [name for name in names if name not in self.constants]
        found = self.chunk.numbers(stored)
        values, kinds = found.values, found.kinds
        if self.rows is not None:
            values, kinds = values[self.rows], kinds[self.rows]
        for position, name in enumerate(names if len(stored) < len(names) else ()):
            if name in self.constants:
                parsed = parse_numbers(string_array([self.constants[name] or ""]))
                values = np.insert(values, position, parsed.values.item(), axis=1)
                kinds = np.insert(kinds, position, parsed.kinds.item(), axis=1)
        return Numbers(np.ascontiguousarray(values), np.ascontiguousarray(kinds))


def viewed(sheet: Sheet[Chunk], options: ReadOptions) -> Sheet[View]:
    """Wrap each chunk in a view. A column given by number stands alone, even if names repeat."""
    given = [options.label or "", options.id or "", *options.text, *options.ignore]
    numbers = {number for entry in given for number in entry.split(",")}
    repeated = {
        name: columns
        for name, columns in sheet.repeated.items()
        if str(sheet.names.index(name) + 1) not in numbers
    }

    def chunks(wanted: list[str]) -> Iterator[View]:
        rows = 0
        for chunk in sheet.chunks(
            [column for name in wanted for column in repeated.get(name, [name])]
        ):
            yield View(chunk, sheet.id_prefix, rows, repeated)
            rows += len(chunk)

    return cast(Sheet[View], replace(sheet, chunks=chunks, repeated=repeated))
