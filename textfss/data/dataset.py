"""Define a dataset and its recipe, which share a file because each refers to the other.

A dataset is rows by named columns, with an id and labels for each row, as a stream of batches. Its
recipe lists the fitted steps that made it, travels with it, and runs on new data.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Literal, TypeVar

import numpy as np
import pyarrow as pa

from textfss.arrays.sparse import Matrix, as_dense, stack, take_columns, take_rows
from textfss.arrays.strings import take_strings
from textfss.data.columns import Columns
from textfss.data.labels import take_labels
from textfss.native import Array
from textfss.runtime.errors import DataError
from textfss.runtime.parallel import ordered_map, slices
from textfss.runtime.spool import Spool

Kind = Literal[
    "corpus",  # raw text
    "counts",  # term counts; each batch has its own vocabulary
    "sparse",  # `columns`, stored sparsely: terms, or a sparse table
    "dense",  # `columns`, as float64 with NaN for a missing value
]
DateOrder = Literal["dmy", "mdy", "ymd"]  # "ymd" if no cell left it open
BATCH_CELLS = 1 << 20
Summary = TypeVar("Summary")


@dataclass(frozen=True)
class Vocabulary:
    """A vocabulary lists the terms that one batch counts, and their other spellings."""

    terms: pa.Array
    spellings: pa.Array
    spelling_terms: pa.Array  # int32 positions in `terms`
    spelling_counts: pa.Array  # int64


@dataclass(frozen=True)
class Batch:
    ids: pa.Array  # strings
    labels: pa.Array  # a list of strings for each row
    cells: Any  # by kind: Arrow strings (rows,), or a `Sparse` or an array (rows, columns)
    vocabulary: Vocabulary | None = None
    groups: pa.Array = None  # strings, from the column of --group; no file stores them
    source: str = ""  # which of several inputs the rows are from

    @classmethod
    def stack(cls, parts: Sequence["Batch"]) -> "Batch":
        """Join batches that have the same columns into one."""
        ids = pa.concat_arrays([part.ids for part in parts])
        labels = pa.concat_arrays([part.labels for part in parts])
        groups = None if parts[0].groups is None else pa.concat_arrays([p.groups for p in parts])
        return cls(ids, labels, stack([part.cells for part in parts]), groups=groups)

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, rows: slice) -> "Batch":
        groups = None if self.groups is None else self.groups[rows]
        ids, labels, cells = self.ids[rows], self.labels[rows], self.cells[rows]
        return Batch(ids, labels, cells, self.vocabulary, groups, self.source)

    def take(self, rows: Array) -> "Batch":
        is_text = isinstance(self.cells, pa.Array)
        cells = self.cells.take(rows) if is_text else take_rows(self.cells, rows)
        ids, labels = take_strings(self.ids, rows), take_labels(self.labels, rows)
        groups = None if self.groups is None else take_strings(self.groups, rows)
        return Batch(ids, labels, cells, self.vocabulary, groups, self.source)

    def with_cells(self, cells: Any, vocabulary: Vocabulary | None = None) -> "Batch":
        return Batch(self.ids, self.labels, cells, vocabulary, self.groups, self.source)

    def split(self, cells_per_row: float) -> list["Batch"]:
        """Split the rows into batches of about `BATCH_CELLS` cells each."""
        return [self[rows] for rows in slices(len(self), int(BATCH_CELLS / max(cells_per_row, 1)))]


@dataclass(frozen=True)
class _Mapped:
    function: Callable[[Batch], Batch]
    batches: Iterable[Batch]

    def __iter__(self) -> Iterator[Batch]:
        return ordered_map(self.function, self.batches)


class Shards(ABC):
    """Shards keep batches on a cluster's workers, and send work there. Iterating fetches them."""

    @abstractmethod
    def __iter__(self) -> Iterator[Batch]: ...

    @abstractmethod
    def map(self, function: Callable[[Batch], Batch]) -> "Shards": ...

    @abstractmethod
    def stored(self) -> "Shards": ...

    @abstractmethod
    def fold(
        self,
        summarise: Callable[[Iterable[Batch]], Summary],
        merge: Callable[[Sequence[Summary]], Summary],
    ) -> Summary:
        """Summarise each shard, and merge the summaries in a tree."""

    @abstractmethod
    def fold_in_partitions(
        self,
        summarise: Callable[[Iterable[Batch]], Summary],
        merge: Callable[[Sequence[Summary]], Summary],
        split: Callable[[Summary, int], Iterable[Summary]],
    ) -> Callable[[Callable[[Summary], Any]], Iterable[Any]]:
        """Fold a result too large for one machine, and return a `map` over its partitions."""


class Step:
    """A fitted step is a frozen dataclass of plain data, listed in `options.registry.STEPS`."""

    kind: ClassVar[str]  # its name in that list, and in files
    finds_its_columns: ClassVar[bool] = False  # by name, whatever cuts have left them in

    @property
    def uses_labels(self) -> bool:
        """Tell whether fitting saw the labels, so that a test on the same rows would flatter."""
        return False

    def __getstate__(self) -> dict[str, Any]:
        """Leave cached values out of a pickle, since they may not hold in another process."""
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    def transform(self, dataset: "Dataset") -> "Dataset":
        raise NotImplementedError

    def describe(self) -> str:
        raise NotImplementedError

    def explain(self) -> dict[str, str]:
        """Say what each column means, by name, if this step makes new columns."""
        return {}

    def check(self, recipe: "Recipe") -> None:
        """Raise if this step, read from a file, would not do here what it did when fitted."""

    def apply(self, dataset: "Dataset") -> "Dataset":
        result = self.transform(dataset)
        return replace(result, recipe=replace(result.recipe, steps=(*dataset.recipe.steps, self)))

    def apply_to_new(self, dataset: "Dataset") -> "Dataset":
        """Apply the step to data that it was not fitted on."""
        return self.apply(dataset)


@dataclass(frozen=True)
class Dialect:
    """A dialect records the options that the source was read with, for new files like it."""

    format: str | None = None
    encoding: str = "utf-8"
    header: bool | None = None
    delimiter: str | None = None
    quote: str | None = None  # "" for no quoting
    decimal: str | None = None
    sheet: str | None = None


@dataclass(frozen=True)
class Roles:
    """Roles record what the source's columns were used for, by name."""

    id: str | None = None
    label: str | None = None
    text: list[str] = field(default_factory=list)
    numeric: list[str] = field(default_factory=list)
    nominal: list[str] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)  # 0/1 columns that together are the label
    label_separator: str | None = None
    # These say which labels are spellings of one class, and which nominal columns merge spellings.
    label_match: Literal["exact", "text", "number"] = "exact"
    loose: list[str] = field(default_factory=list)
    dialect: Dialect = Dialect()
    dates: dict[str, DateOrder] = field(default_factory=dict)  # these are in `numeric` too
    durations: list[str] = field(default_factory=list)  # so are these, which are read as seconds
    text_separator: str = "\n\n"  # between the texts of one row; no phrase crosses a blank line
    group: str | None = None  # it is in `unused` too, unless it is the id
    group_match: Literal["exact", "text"] = "text"
    is_split: bool = False  # the texts were lists of tokens, and have spaces between those

    @property
    def label_columns(self) -> list[str]:
        return self.flags or ([self.label] if self.label else [])


@dataclass(frozen=True)
class Recipe:
    roles: Roles = field(default_factory=Roles)
    classes: list[str] = field(default_factory=list)  # so that exports number them alike
    steps: tuple[Step, ...] = ()

    @property
    def reads_text(self) -> bool:
        return any(step.kind == "tokenize" for step in self.steps)

    def run(self, dataset: "Dataset") -> "Dataset":
        """Apply the steps that `dataset` has not been through yet."""
        done = dataset.recipe.steps
        if done != self.steps[: len(done)] and self.steps and self.steps[-1].finds_its_columns:
            done = tuple(step for step in done if step.kind not in ("tfidf", "select"))
        if done != self.steps[: len(done)]:
            raise DataError(
                f"{dataset.name}: it was made by other steps than the fitted ones; "
                "pass the raw data instead"
            )
        for step in self.steps[len(done) :]:
            step.check(self)
            dataset = step.apply_to_new(dataset)
        return replace(dataset, recipe=self)


@dataclass(frozen=True)
class Dataset:
    """A dataset's `batches` are lazy, and may be good for one pass only: see `stored`."""

    name: str  # the source, for messages
    kind: Kind
    batches: Iterable[Batch]
    columns: Columns = field(default_factory=lambda: Columns([]))
    recipe: Recipe = field(default_factory=Recipe)
    # In Python, this reads the source again with one of its columns as the groups.
    reread: "Callable[[str], Dataset] | None" = field(default=None, compare=False)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"reread": None}

    @property
    def is_text(self) -> bool:
        return not self.has_columns or self.columns.terms is not None

    @property
    def has_columns(self) -> bool:
        return self.kind in ("sparse", "dense")

    def stored(self) -> "Dataset":
        """Make the data good for any number of passes, by spooling a stream to disk if need be."""
        source = self.batches
        if isinstance(source, Shards):
            return replace(self, batches=source.stored())
        while isinstance(source, _Mapped):
            source = source.batches
        return replace(self, batches=Spool(self.batches)) if isinstance(source, Iterator) else self

    def map(self, function: Callable[[Batch], Batch], **changes: Any) -> "Dataset":
        """Apply `function` to each batch lazily, on all cores, and set the fields in `changes`."""
        if isinstance(self.batches, Shards):
            return replace(self, batches=self.batches.map(function), **changes)
        return replace(self, batches=_Mapped(function, self.batches), **changes)

    def total(self, add_up: Callable[[Iterable[Batch]], Array]) -> Array:
        """Return what `add_up` makes of all the batches. On a cluster it runs for each shard."""
        if isinstance(self.batches, Shards):
            return self.batches.fold(add_up, lambda several: np.sum(several, axis=0))
        return add_up(self.batches)

    def without_rows(self) -> "Dataset":
        """Drop the rows, but read them first: only their end vouches for the columns and recipe."""
        for _ in self.batches:
            pass
        return replace(self, batches=[])

    def loaded(self) -> list[Batch]:
        """Read every batch into memory, and raise if there are none."""
        if not (batches := list(self.batches)):
            raise DataError(f"{self.name}: it has no rows")
        return batches

    def whole(self) -> Batch:
        """Return all the rows as one batch. The dataset must have columns."""
        batches = self.loaded()
        return Batch.stack(batches) if len(batches) > 1 else batches[0]

    def where(self, wanted: Array) -> "Dataset":
        """Keep, in memory, the rows for which the mask `wanted` (rows,) is true."""

        def picks() -> Iterator[tuple[Batch, Array]]:
            end = 0
            for batch in self.batches:
                end += len(batch)
                yield batch, np.flatnonzero(wanted[end - len(batch) : end])

        parts = ordered_map(lambda pick: pick[0].take(pick[1]), picks())
        return replace(self, batches=list(filter(len, parts)))

    def values(self, batch: Batch) -> Matrix:
        return self.columns.values(batch.cells)

    def column(self, name: str) -> Array:
        """Return one column's cells (rows,), in a pass over the batches."""
        parts = self.take([self.columns.names.index(name)]).batches
        return np.concatenate([np.zeros(0), *(as_dense(batch.cells)[:, 0] for batch in parts)])

    def take(self, chosen: list[int]) -> "Dataset":
        """Keep the columns at the positions in `chosen`, in that order."""
        positions = np.array(chosen, np.int64)

        def cut(batch: Batch) -> Batch:
            return batch.with_cells(take_columns(batch.cells, positions))

        return self.map(cut, columns=self.columns.take(chosen))
