"""Writes CSV and TSV."""

import pyarrow as pa

from textfss.dataset import Batch, Dataset
from textfss.formats.cells import delimit, write_labels
from textfss.formats.exports import export_names
from textfss.formats.render import Spelling, concat, dense_lines, joined
from textfss.formats.target import Target
from textfss.native import Array
from textfss.parallel import ordered_map
from textfss.sparse import as_dense
from textfss.strings import string_array


def write_csv(dataset: Dataset, target: Target) -> None:
    _write(dataset, target, ",")


def write_tsv(dataset: Dataset, target: Target) -> None:
    _write(dataset, target, "\t")


def header_line(names: list[str], delimiter: str) -> bytes:
    return (delimiter.join(delimit(string_array(names), delimiter).to_pylist()) + "\n").encode()


def text_lines(columns: list[pa.Array], delimiter: str) -> Array:
    parts = [part for column in columns for part in (delimit(column, delimiter), delimiter)]
    return joined(concat(*parts[:-1], "\n"))


def _write(dataset: Dataset, target: Target, delimiter: str) -> None:
    columns = dataset.columns
    levels = delimit(string_array(columns.all_levels()), delimiter)
    spelling = Spelling.of("", levels, columns.level_counts())

    def lines(batch: Batch) -> Array:
        labels = write_labels(batch.labels)
        if not dataset.has_columns:
            return text_lines([batch.ids, batch.cells, labels], delimiter)
        before = concat(delimit(batch.ids, delimiter), delimiter)
        after = concat(delimiter, delimit(labels, delimiter), "\n")
        return dense_lines(as_dense(dataset.values(batch)), spelling, delimiter, before, after)

    target.write(header_line(export_names(dataset), delimiter))
    parts = (part for batch in dataset.batches for part in batch.split(len(columns)))
    for text in ordered_map(lines, parts):
        target.write(text)
