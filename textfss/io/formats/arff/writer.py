"""Write ARFF, with sparse rows for sparse data."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textfss.arrays.sparse import as_dense, as_sparse
from textfss.arrays.strings import numbered, string_array
from textfss.data.dataset import Batch, Dataset
from textfss.data.labels import LABELS_TYPE
from textfss.io.files.target import Target
from textfss.io.formats.exports import date_columns, export_names
from textfss.io.sheets.cells import write_labels
from textfss.io.sheets.quoting import arff_strings
from textfss.io.sheets.render import Spelling, concat, dense_lines, joined, repeated, sparse_lines
from textfss.native import Array
from textfss.runtime.parallel import ordered_map


def write(dataset: Dataset, target: Target) -> None:
    dataset, dates = date_columns(dataset.stored())
    columns = dataset.columns
    names = _quoted(string_array(export_names(dataset, dense=False))).to_pylist()
    nominal = {name: _listing(levels) for name, levels in columns.levels.items()}
    types = [nominal.get(name, "numeric") for name in columns.names]
    for position, format in dates.items():
        types[position] = f"date '{format.java_pattern()}'"
    spellers = {position: partial(_dates, format.strings) for position, format in dates.items()}
    types = ["string", *(types if dataset.has_columns else ["string"]), _listing(_classes(dataset))]
    attributes = "".join(map("@attribute {} {}\n".format, names, types))
    target.write(f"@relation textfss\n\n{attributes}\n@data\n".encode())
    spelling = Spelling.of("?", _quoted(string_array(columns.all_levels())), columns.level_counts())
    keys = numbered("", 1 + np.arange(len(columns)), " ")

    def lines(batch: Batch) -> Array:
        ids, labels = _quoted(batch.ids), _quoted(write_labels(batch.labels)).fill_null("?")
        if dataset.kind == "corpus":
            return joined(concat(ids, ",", _quoted(batch.cells), ",", labels, "\n"))
        values = dataset.values(batch)
        if dataset.kind == "dense":
            around = concat(ids, ","), concat(",", labels, "\n")
            return dense_lines(*spelling.with_texts(as_dense(values), spellers), ",", *around)
        around = concat("{0 ", ids), concat(f",{len(columns) + 1} ", labels, "}\n")
        spelled = spelling.with_texts(as_sparse(values), spellers)
        return sparse_lines(*spelled, keys, repeated(",", len(batch)), *around)

    for text in ordered_map(lines, dataset.batches):
        target.write(text)


def _classes(dataset: Dataset) -> list[str]:
    """List the recipe's classes first, so that Weka finds train and test headers alike."""
    known = write_labels(pa.array([[name] for name in dataset.recipe.classes], LABELS_TYPE))
    seen = {cell for b in dataset.batches for cell in write_labels(b.labels).unique().to_pylist()}
    return list(dict.fromkeys([*known.to_pylist(), *sorted(seen - {None})]))


def _dates(spell: Callable[[Array], pa.Array], seconds: Array) -> pa.Array:
    return _quoted(spell(seconds))


def _listing(values: list[str]) -> str:
    return "{" + ",".join(_quoted(string_array(values)).to_pylist()) + "}"


def _quoted(texts: pa.Array) -> pa.Array:
    return arff_strings(texts, pc.match_substring_regex(texts, r"^$|[^A-Za-z0-9_.+:/-]"))
