"""Read and write Parquet."""

import os
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from textfss.arrays.sparse import as_dense
from textfss.arrays.strings import string_array
from textfss.data.dataset import Batch, Dataset
from textfss.data.labels import LABELS_TYPE, labels_per_row
from textfss.io.files.blocks import BLOCK_BYTES
from textfss.io.files.source import Source
from textfss.io.files.target import Target
from textfss.io.formats.exports import date_columns, export_names, survey
from textfss.io.sheets.arrow import NO_CLASS_KEY, ArrowChunk, typed_sheet
from textfss.io.sheets.cells import class_lists, write_labels
from textfss.io.sheets.options import ReadOptions
from textfss.io.sheets.sheet import Sheet, name_columns
from textfss.runtime.errors import DataError
from textfss.runtime.parallel import jobs, ordered_map, slices

MAX_BATCH_ROWS = 1 << 16
GROUP_CELLS = 1 << 23  # each column costs a fixed amount in each row group, so groups are large


def read(source: Source, options: ReadOptions) -> Sheet[ArrowChunk]:
    def damaged(error: Exception) -> DataError:
        cause = str(error).partition("\n")[0][:120]
        return DataError(f"{source.name}: not Parquet, or cut off or damaged ({cause})")

    try:
        file = pq.ParquetFile(_native(source), buffer_size=1 << 20, pre_buffer=False)
        schema = file.schema_arrow
    except (pa.ArrowException, OSError, ValueError) as error:
        raise damaged(error) from None
    names = schema.names
    if repeated := name_columns(names)[2]:
        raise DataError(f"{source.name}: several columns are named {min(repeated)!r}")
    groups = [file.metadata.row_group(group) for group in range(file.num_row_groups)]
    row_bytes = sum(group.total_byte_size for group in groups) / max(file.metadata.num_rows, 1)
    rows = min(int(BLOCK_BYTES / max(row_bytes, 1)) + 1, MAX_BATCH_ROWS)

    def tables(wanted: list[int]) -> Iterator[pa.Table]:
        done = 0
        stored = [names[position] for position in wanted]
        # A wide table pays for each column of a batch. Threads for a few columns only cost memory.
        wide = len(wanted) > 20
        size = MAX_BATCH_ROWS if wide else rows
        try:
            for batch in file.iter_batches(size, columns=stored, use_threads=wide and jobs() > 1):
                batch.validate(full=True)
                yield pa.table(batch).select(stored)
                done += len(batch)
                source.raw.position = done * source.raw.size // file.metadata.num_rows
        except (pa.ArrowException, OSError, KeyError) as error:
            raise damaged(error) from None

    total = file.metadata.num_rows
    return typed_sheet(source.name, source.id_prefix, schema, total, tables, options)


def _native(source: Source) -> Any:
    """Let Arrow open the file if it can, since it then reads without copies or the GIL."""
    file = source.seekable_file()
    # Only the input itself can be opened by name. On Windows a temporary copy has a name too.
    return pa.OSFile(os.fsencode(source.path)) if file.name == source.path else file


def write(dataset: Dataset, target: Target) -> None:
    dataset, facts = survey(dataset)
    dataset, dates = date_columns(dataset)
    columns = dataset.columns
    levels = {name: string_array(words) for name, words in columns.levels.items()}
    nominal = pa.dictionary(pa.int32(), pa.string())
    types = [nominal if name in levels else pa.float64() for name in columns.names]
    for position, format in dates.items():
        types[position] = format.array(np.zeros(0)).type
    types = types if dataset.has_columns else [pa.string()]
    label = LABELS_TYPE if facts.multilabel else pa.string()
    schema = pa.schema(zip(export_names(dataset), [pa.string(), *types, label], strict=True))
    schema = schema.with_metadata({NO_CLASS_KEY: b"[]"}) if facts.has_no_class else schema

    def table(batch: Batch) -> pa.Table:
        cells = [batch.cells]
        if dataset.has_columns:
            by_column = np.ascontiguousarray(as_dense(dataset.values(batch)).T, float)
            cells = [pa.array(values, from_pandas=True) for values in by_column]
            for position, name in enumerate(columns.names):
                if name in levels:
                    # Without levels, even a sparse row's zero is a missing value.
                    codes = cells[position] if len(levels[name]) else pa.nulls(len(batch))
                    codes = codes.cast(pa.int32())
                    cells[position] = pa.DictionaryArray.from_arrays(codes, levels[name])
                elif position in dates:
                    cells[position] = dates[position].array(by_column[position])
        labels = batch.labels if facts.multilabel else write_labels(batch.labels)
        if facts.has_no_class:
            labels = pc.if_else(labels_per_row(labels) > 0, class_lists(labels), None)
        return pa.table([batch.ids, *cells, labels], schema=schema)

    # A dictionary only slows down a column of distinct numbers, but makes zeros nearly free.
    coded = dataset.kind == "sparse" or [*levels, schema.names[-1]]
    with pq.ParquetWriter(target, schema, use_dictionary=coded) as writer:
        for group in ordered_map(table, _groups(dataset)):
            writer.write_table(group)


def _groups(dataset: Dataset) -> Iterator[Batch]:
    if not dataset.has_columns:
        yield from dataset.batches
        return
    rows = min(max(GROUP_CELLS // len(dataset.columns), 1), MAX_BATCH_ROWS)
    held: list[Batch] = []
    for batch in dataset.batches:
        for part in slices(len(batch), rows):
            if sum(map(len, held)) + part.stop - part.start > rows:
                yield Batch.stack(held)
                held = []
            held.append(batch[part])
    if held:
        yield Batch.stack(held)
