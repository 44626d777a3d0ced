"""What CSV, JSON, Parquet, xlsx and ARFF have in common: named columns, read in chunks."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Generic, Protocol, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textfss.columns import positions
from textfss.errors import DataError
from textfss.formats.numbers import GAP, WHOLE, WORD, Numbers, parse_numbers
from textfss.labels import LABELS_TYPE, tidy

ID, LABEL, TEXT = "_id", "_label", "_text"  # the names in our own exports


class Chunk(Protocol):
    names: list[str]

    def __len__(self) -> int: ...

    def strings(self, name: str) -> pa.Array:
        """A column as strings, or as lists of strings. Null is a gap."""

    def place(self, row: int) -> str:
        """Where a user would find this row."""


class UntypedChunk(Chunk, Protocol):
    """One whose column types are for us to work out."""

    def numbers(self, names: list[str]) -> Numbers: ...


AnyChunk = TypeVar("AnyChunk", bound=Chunk, covariant=True)


@dataclass(frozen=True)
class Sheet(Generic[AnyChunk]):
    name: str
    id_prefix: str
    names: list[str]  # distinct
    chunks: Callable[[list[str]], Iterator[AnyChunk]]  # takes the columns that will be asked for
    unnamed: frozenset[str] = frozenset()
    repeated: frozenset[str] = frozenset()  # names that the header had more than once
    guarded: bool = False  # it is a text export of ours: see `cells.guard`
    decimal: str | None = None  # what the delimiter suggests
    # What the format itself declares:
    has_numbers: bool = False  # cells may be stored as numbers, whose point is always decimal
    levels: dict[str, list[str] | None] = field(default_factory=dict)  # nominal, perhaps listed
    strings: frozenset[str] = frozenset()  # never numbers
    text: list[str] = field(default_factory=list)


def is_own_export(names: list[str]) -> bool:
    return names[:1] == [ID] and LABEL in names


def name_columns(header: list[str]) -> tuple[list[str], frozenset[str], frozenset[str]]:
    """Distinct names for a header's cells, then those that were empty and those that repeated."""
    cells = [tidy(cell.replace("\0", "")) for cell in header]  # Parquet ends a name at NUL
    names: dict[str, None] = {}
    taken = set(cells)
    unnamed: set[str] = set()
    repeated: set[str] = set()
    for number, cell in enumerate(cells, 1):
        name = cell
        if not cell or cell in names:
            name = f"{cell} ({number})" if cell else f"column{number}"
            while name in taken:
                name += "_"
            (repeated if cell else unnamed).add(cell or name)
        names[name] = None
    return list(names), frozenset(unnamed), frozenset(repeated)


def is_number_type(kind: pa.DataType) -> bool:
    return pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind)


class ArrowChunk:
    """Typed columns. One that the chunk lacks is all gaps."""

    def __init__(self, table: pa.Table, source: str, first_row: int) -> None:
        self.names: list[str] = table.column_names
        self._table = table
        self._source = source
        self._first_row = first_row
        self._position = {name: position for position, name in enumerate(self.names)}

    def __len__(self) -> int:
        return self._table.num_rows

    def place(self, row: int) -> str:
        return f"{self._source}, row {self._first_row + row}"

    def strings(self, name: str) -> pa.Array:
        column = self._column(name)
        if pa.types.is_floating(column.type):
            column = pc.if_else(pc.is_nan(column), None, column)
        nested = pa.types.is_nested(column.type)
        try:
            return column.cast(LABELS_TYPE if nested else pa.string())
        except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
            raise DataError(
                f"{self._source}: column {name!r} holds neither text nor numbers; "
                f"pass --ignore {name!r}"
            ) from None

    def numbers(self, names: list[str]) -> Numbers:
        values = np.empty((len(names), len(self)))
        kinds = np.empty(values.shape, np.uint8)
        for position, name in enumerate(names):
            column = self._column(name)
            if is_number_type(column.type):
                numbers = column.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
                values[position], kinds[position] = numbers, WHOLE
                if not np.isfinite(numbers).all():
                    kinds[position, np.isnan(numbers)] = GAP
                    kinds[position, np.isinf(numbers)] = WORD
            else:
                parsed = parse_numbers(single_strings(self, name).fill_null(""))
                values[position], kinds[position] = parsed.values[:, 0], parsed.kinds[:, 0]
        return Numbers(np.ascontiguousarray(values.T), np.ascontiguousarray(kinds.T))

    def _column(self, name: str) -> pa.Array:
        position = self._position.get(name)
        if position is None and (position := positions(self.names, [name])[0]) is None:
            return pa.nulls(len(self), pa.string())
        column = self._table.column(position)
        column = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
        return column.dictionary_decode() if pa.types.is_dictionary(column.type) else column


def typed_sheet(
    name: str,
    id_prefix: str,
    schema: pa.Schema,
    chunks: Callable[[list[str]], Iterator[ArrowChunk]],
) -> Sheet[ArrowChunk]:
    """For a source that declares its columns' types."""
    names, unnamed, _ = name_columns(schema.names)
    types = dict(zip(names, schema.types, strict=True))
    return Sheet(
        name,
        id_prefix,
        names,
        chunks,
        unnamed,
        levels={column: None for column, kind in types.items() if pa.types.is_dictionary(kind)},
        strings=frozenset(column for column, kind in types.items() if not is_number_type(kind)),
    )


def single_strings(chunk: Chunk, name: str) -> pa.Array:
    """A column with one string in each cell: a list's items go on lines of their own."""
    column = chunk.strings(name)
    if pa.types.is_list(column.type):
        items = column.values.fill_null("")
        return pc.binary_join(pa.ListArray.from_arrays(column.offsets, items), "\n")
    return column
