"""A sheet is what CSV, JSON, Parquet, xlsx and ARFF share: named columns, read in chunks."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, islice
from typing import Generic, Protocol, TypeVar

import pyarrow as pa
import pyarrow.compute as pc

from textfss.data.columns import DateKind
from textfss.data.labels import tidy

ID, LABEL, TEXT = "_id", "_label", "_text"  # the names in our own exports


class Chunk(Protocol):
    """A chunk holds some rows. If its column types are undeclared, it also has `numbers(names)`."""

    @property
    def names(self) -> list[str]: ...

    def __len__(self) -> int: ...

    def strings(self, name: str) -> pa.Array:
        """Return a column as strings, or as lists of strings. Null is a missing value."""

    def place(self, row: int) -> str:
        """Say where a user would find this row."""


AnyChunk = TypeVar("AnyChunk", bound=Chunk, covariant=True)


@dataclass(frozen=True)
class Sheet(Generic[AnyChunk]):
    name: str
    id_prefix: str
    names: list[str]  # distinct
    # It takes the columns that will be asked for, and may start again after its first chunk.
    chunks: Callable[[list[str]], Iterator[AnyChunk]]
    unnamed: frozenset[str] = frozenset()
    repeated: dict[str, list[str]] = field(default_factory=dict)  # a name, and all its columns
    guarded: bool = False  # it is a text export of ours: see `cells.guard`
    decimal: str | None = None  # what the delimiter suggests
    fitted_decimal: str | None = None  # what was given for a fitted file that is like this one
    # The format itself declares the rest.
    fields_vary: bool = False  # it has no header, and any row may lack a field or bring one
    has_numbers: bool = False  # cells may be stored as numbers, whose point is always decimal
    levels: dict[str, list[str] | None] = field(default_factory=dict)  # nominal, perhaps listed
    strings: frozenset[str] = frozenset()  # never numbers, but perhaps dates
    dates: dict[str, DateKind] = field(default_factory=dict)  # `numbers` gives their seconds
    # For `--where`, these turn a column's strings into numbers or dates in the usual spelling.
    respellers: Mapping[str, Callable[[pa.Array], pa.Array]] = field(default_factory=dict)
    text: list[str] = field(default_factory=list)
    index: list[str] = field(default_factory=list)  # the id, and then any columns that it is of
    keys: list[str] = field(default_factory=list)  # the columns that come from its parts' paths
    spare: list[str] = field(default_factory=list)  # used only where an option names them
    empty_is_missing: bool = False  # an empty list is no label, even in an export of ours

    def columns_of(self, name: str) -> list[str]:
        """List the columns that a name stands for: all that have it, or its objects' fields."""
        root = name.removesuffix(".name")
        if root in self.names and f"{root}.name" in self.names:
            return [other for other in self.names if f"{other}.".startswith(f"{root}.")]
        return self.repeated.get(name, [name])


def is_our_export(names: list[str]) -> bool:
    return names[:1] == [ID] and LABEL in names


def name_columns(header: list[str]) -> tuple[list[str], frozenset[str], dict[str, list[str]]]:
    """Return distinct names for a header, then those that were empty and those that repeated."""
    cells = [tidy(cell.replace("\0", "")) for cell in header]  # Parquet ends a name at NUL
    names: dict[str, None] = {}
    taken = set(cells)
    unnamed: set[str] = set()
    repeated: dict[str, list[str]] = {}
    for number, cell in enumerate(cells, 1):
        name = cell
        if not cell or cell in names:
            name = f"{cell} ({number})" if cell else f"column{number}"
            while name in taken:
                name += "_"
            if cell:
                repeated.setdefault(cell, [cell]).append(name)
            else:
                unnamed.add(name)
        names[name] = None
    return list(names), frozenset(unnamed), repeated


def restartable(chunks: Iterator[AnyChunk]) -> Callable[[list[str]], Iterator[AnyChunk]]:
    """Make `Sheet.chunks` for a source that can be read only once."""
    first = cache(lambda: list(islice(chunks, 1)))
    return lambda wanted: chain(first(), chunks)


def single_strings(column: pa.Array, separator: str = "\n") -> pa.Array:
    """Make each cell one string, by joining a list's items."""
    if pa.types.is_list(column.type):
        items = column.values.fill_null("")
        return pc.binary_join(pa.ListArray.from_arrays(column.offsets, items), separator)
    return column
