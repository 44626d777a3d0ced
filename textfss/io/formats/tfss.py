"""Read and write `.tfss`, which is Arrow IPC with a recipe, chained checksums and a closing record.

docs/tfss-format.md is its specification.
"""

import io
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa
import xxhash

from textfss.arrays.sparse import Sparse
from textfss.arrays.strings import string_array
from textfss.data.columns import Columns, fits_levels
from textfss.data.dataset import Batch, Dataset, Kind, Recipe, Roles, Vocabulary
from textfss.data.labels import LABELS_TYPE
from textfss.io.files.source import Source
from textfss.io.files.target import Target
from textfss.io.sheets.options import ReadOptions
from textfss.io.sheets.retype import adjust
from textfss.native import Array
from textfss.options.registry import STEPS
from textfss.runtime.errors import DataError

VERSION = 1
_VERSION_KEY, _HEADER_KEY = b"textfss.version", b"textfss.header"
_CHECKSUM_KEY, _CLOSING_KEY = b"textfss.checksum", b"textfss.rows"
_SOURCE_KEY = b"textfss.source"
_MARKER = b"\xff" * 4  # starts each Arrow message
_END_OF_STREAM = _MARKER + bytes(4)
_SPELLING = pa.struct([("word", pa.string()), ("term", pa.int32()), ("count", pa.int64())])
_FEATURES = pa.list_(pa.dictionary(pa.int32(), pa.string()))


@dataclass(frozen=True)
class _Header:
    kind: Kind
    columns: Columns
    roles: Any
    classes: list[str]
    steps: list[tuple[str, Any]]

    def __post_init__(self) -> None:
        columns = self.columns
        kinds = ("sparse",) if columns.terms else ("sparse", "dense")
        fits = columns == Columns([]) or self.kind in kinds
        if not fits or (columns.terms and columns.levels):
            raise ValueError("its columns are not those of its kind")

    def schema(self) -> pa.Schema:
        fields = [("id", pa.string()), ("labels", LABELS_TYPE)]
        if self.kind == "corpus":
            fields += [("text", pa.string())]
        elif self.kind == "dense":
            fields += [("values", pa.list_(pa.float64(), len(self.columns)))]
        elif self.kind == "sparse" and self.columns.terms is None:
            fields += [("features", _FEATURES), ("values", pa.list_(pa.float64()))]
        else:
            fields += [("features", _FEATURES), ("counts", pa.list_(pa.int32()))]
        return pa.schema(fields + [("spellings", pa.list_(_SPELLING))] * (self.kind == "counts"))


def write(dataset: Dataset, target: Target) -> None:
    recipe = dataset.recipe
    steps: list[tuple[str, Any]] = [(step.kind, step) for step in recipe.steps]
    header = _Header(dataset.kind, dataset.columns, recipe.roles, recipe.classes, steps)
    metadata = {_VERSION_KEY: b"%d" % VERSION, _HEADER_KEY: msgspec.json.encode(header)}
    schema = header.schema().with_metadata(metadata)
    names = string_array(dataset.columns.names)
    record = _Record()
    stream = pa.ipc.new_stream(record, schema, options=pa.ipc.IpcWriteOptions(use_threads=False))
    checksum = xxhash.xxh3_128_hexdigest(metadata[_HEADER_KEY]).encode()

    def send(arrays: list[pa.Array], notes: dict[bytes, str]) -> None:
        nonlocal checksum
        batch = pa.RecordBatch.from_arrays(arrays, schema=schema)
        stream.write_batch(batch, custom_metadata={_CHECKSUM_KEY: checksum, **notes})
        previous, checksum = checksum, record.digest()
        record.swap(previous, checksum)
        for part in record.drain():
            target.write(part)

    rows = 0
    for batch in dataset.batches:
        if len(batch):
            may_be_class = batch.source and not (recipe.roles.label or len(batch.labels.flatten()))
            send(_to_arrays(batch, names), {_SOURCE_KEY: batch.source} if may_be_class else {})
            rows += len(batch)
    send([pa.array([], field.type) for field in schema], {_CLOSING_KEY: str(rows)})
    target.write(_END_OF_STREAM)


def read(source: Source, options: ReadOptions) -> Dataset:
    records = _records(source)
    first, first_source = next(records)
    try:
        # Stored files have 0 and 1 for false and true too, which only the lax mode takes.
        header = msgspec.json.decode(first.schema.metadata[_HEADER_KEY], type=_Header, strict=False)
        if unknown := [kind for kind, _ in header.steps if kind not in STEPS]:
            raise DataError(f"{source.name}: its step {unknown[0]!r} needs a newer textfss")
        roles = msgspec.convert({"text_separator": "\n", **header.roles}, Roles, strict=False)
        steps = tuple(
            msgspec.convert(fields, STEPS[kind], strict=False) for kind, fields in header.steps
        )
        if not first.schema.equals(header.schema()):
            raise ValueError("its columns are not those of its kind")
    except (ValueError, TypeError, msgspec.MsgspecError) as error:
        raise _damaged(source, str(error)) from None
    level_counts = header.columns.level_counts()

    def batches() -> Iterator[Batch]:
        for record, name in chain([(first, first_source)], records):
            try:
                record.validate(full=True)
                if len(record):
                    yield replace(_to_batch(record, header, level_counts), source=name)
            except (ValueError, pa.ArrowException) as error:
                raise _damaged(source, str(error)) from None

    recipe = Recipe(roles, header.classes, steps)
    return adjust(Dataset(source.name, header.kind, batches(), header.columns, recipe), options)


class _Record(io.RawIOBase):
    """This stream keeps the bytes that pass to or from Arrow for one record, for their checksum."""

    def __init__(self, source: Source | None = None) -> None:
        self._source = source
        self._parts: list[Any] = []
        self.ran_dry = False

    def readable(self) -> bool:
        return self._source is not None

    def writable(self) -> bool:
        return self._source is None

    def write(self, data: Any) -> int:
        self._parts.append(data)
        return len(data)

    def read(self, size: int = -1) -> Any:
        assert self._source
        data = memoryview(pa.allocate_buffer(size)).cast("B") if size else memoryview(b"")
        filled = self._source.readinto(data) if size else 0
        self.ran_dry |= filled < size
        self._parts.append(data[:filled])
        return data[:filled]

    def swap(self, old: bytes, new: bytes) -> None:
        """Replace the checksum in the header of the last message. Its body may hold any bytes."""
        at = max(filter(self._is_header, range(2, len(self._parts))))
        self._parts[at] = bytes(self._parts[at]).replace(old, new, 1)

    def _is_header(self, at: int) -> bool:
        """Know a header by the two parts before it: Arrow's continuation marker and a length."""
        marker, length = self._parts[at - 2 : at]
        return len(marker) == len(length) == 4 and bytes(marker) == _MARKER and any(bytes(length))

    def digest(self) -> bytes:
        running = xxhash.xxh3_128()
        for part in self._parts:
            running.update(part)
        return running.hexdigest().encode()

    def drain(self) -> list[Any]:
        parts, self._parts = self._parts, []
        return parts


def _records(source: Source) -> Iterator[tuple[pa.RecordBatch, str]]:
    """Yield each record, the closing one too, and its input's name, once its checksum holds."""
    record = _Record(source)
    if not _MARKER.startswith(source.peek(4)):
        raise DataError(f"{source.name}: not a .tfss file")
    try:
        stream = pa.ipc.open_stream(record, options=pa.ipc.IpcReadOptions(use_threads=False))
        metadata = stream.schema.metadata or {}
        if _VERSION_KEY not in metadata:
            raise ValueError("it has no format version; is it another program's Arrow file?")
        if (version := int(metadata[_VERSION_KEY])) > VERSION:
            raise DataError(f"{source.name}: .tfss version {version} needs a newer textfss")
        checksum = xxhash.xxh3_128_hexdigest(metadata[_HEADER_KEY]).encode()
        closed = False
        while not closed:
            batch, record_metadata = stream.read_next_batch_with_custom_metadata()
            record.swap(record_metadata[_CHECKSUM_KEY], checksum)
            if (checksum := record.digest()) != record_metadata[_CHECKSUM_KEY]:
                raise ValueError("a checksum fails")
            record.drain()
            if closed := _CLOSING_KEY in record_metadata:
                ending = source.read(len(_END_OF_STREAM) + 1)
                record.ran_dry = len(ending) < len(_END_OF_STREAM)
                if ending != _END_OF_STREAM:
                    raise ValueError("other bytes follow it; pass several files by name, not cat")
            yield batch, record_metadata.get(_SOURCE_KEY, b"").decode()
    except (pa.ArrowException, OSError, ValueError, LookupError, TypeError, StopIteration) as error:
        if record.ran_dry or isinstance(error, StopIteration):
            raise DataError(
                f"{source.name}: the .tfss data is cut off after {source.position:,} bytes; "
                "the command that wrote it did not finish"
            ) from None
        raise _damaged(source, str(error)) from None


def _damaged(source: Source, cause: str) -> DataError:
    cause = cause.partition("\n")[0][:120]
    return DataError(f"{source.name}: the .tfss data is damaged ({cause}); make it again")


def _to_arrays(batch: Batch, names: pa.Array) -> list[pa.Array]:
    cells, vocabulary = batch.cells, batch.vocabulary
    arrays = [batch.ids, batch.labels]
    if isinstance(cells, pa.Array):
        return [*arrays, cells]
    if isinstance(cells, np.ndarray):
        return [*arrays, pa.FixedSizeListArray.from_arrays(cells.reshape(-1), cells.shape[1])]
    terms = vocabulary.terms if vocabulary else names
    features = pa.DictionaryArray.from_arrays(cells.indices, terms, safe=False)
    arrays += [pa.ListArray.from_arrays(cells.indptr, part) for part in (features, cells.data)]
    if vocabulary:
        parts = vocabulary.spellings, vocabulary.spelling_terms, vocabulary.spelling_counts
        spellings = pa.StructArray.from_arrays(parts, fields=list(_SPELLING))
        in_first_row = np.append(0, np.full(len(batch), len(spellings))).astype(np.int32)
        arrays.append(pa.ListArray.from_arrays(in_first_row, spellings))
    return arrays


def _to_batch(record: pa.RecordBatch, header: _Header, level_counts: Array) -> Batch:
    """Check what kernels rely on, since a checksum only shows that the writer meant these bytes."""
    ids, labels, *rest = record.columns
    _require(not any(array.null_count for array in (*record.columns, labels.values)))
    if header.kind == "corpus":
        return Batch(ids, labels, rest[0])
    if header.kind == "dense":
        values = rest[0].flatten().to_numpy().reshape(len(record), len(header.columns))
        _require(fits_levels(values, level_counts))
        return Batch(ids, labels, values)
    features, data = rest[0].flatten(), rest[1].flatten().to_numpy()
    indptr, terms = rest[0].offsets.to_numpy(), features.dictionary
    _require(indptr[0] == 0 and rest[0].offsets.equals(rest[1].offsets) and not terms.null_count)
    cells = Sparse(indptr, features.indices.to_numpy(), data, len(terms))
    _require(not cells.repeats_a_column())
    _require(header.kind == "counts" or len(terms) == len(header.columns))
    _require(fits_levels(cells, level_counts) if data.dtype == float else data.min(initial=1) > 0)
    if header.kind == "sparse":
        return Batch(ids, labels, cells)
    vocabulary = Vocabulary(terms, *rest[2].flatten().flatten())
    owners = vocabulary.spelling_terms.to_numpy()
    _require(((owners >= 0) & (owners < len(terms))).all())
    _require(not vocabulary.spellings.null_count and not vocabulary.spelling_counts.null_count)
    return Batch(ids, labels, cells, vocabulary)


def _require(holds: object) -> None:
    if not holds:
        raise ValueError("a batch holds impossible values")
