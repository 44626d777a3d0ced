"""Write CSV and TSV."""

import pyarrow as pa

from textfss.arrays.sparse import as_dense
from textfss.arrays.strings import string_array
from textfss.data.dataset import Batch, Dataset
from textfss.io.files.target import Target
from textfss.io.formats.exports import date_columns, export_names
from textfss.io.sheets.cells import delimit, write_labels
from textfss.io.sheets.render import Spelling, concat, dense_lines, joined
from textfss.native import Array
from textfss.runtime.parallel import ordered_map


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
    dataset, dates = date_columns(dataset)
    spellers = {position: format.strings for position, format in dates.items()}
    columns = dataset.columns
    levels = delimit(string_array(columns.all_levels()), delimiter)
    spelling = Spelling.of("", levels, columns.level_counts())

    def lines(batch: Batch) -> Array:
        labels = write_labels(batch.labels)
        if not dataset.has_columns:
            return text_lines([batch.ids, batch.cells, labels], delimiter)
        before = concat(delimit(batch.ids, delimiter), delimiter)
        after = concat(delimiter, delimit(labels, delimiter), "\n")
        spelled = spelling.with_texts(as_dense(dataset.values(batch)), spellers)
        return dense_lines(*spelled, delimiter, before, after)

    target.write(header_line(export_names(dataset), delimiter))
    parts = (part for batch in dataset.batches for part in batch.split(len(columns)))
    for text in ordered_map(lines, parts):
        target.write(text)
