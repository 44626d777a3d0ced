"""Keep names, ids and labels in files beside a matrix whose format has no room for them."""

import json
from collections.abc import Iterator

import msgspec
import numpy as np
import pyarrow as pa

from textfss.arrays.sparse import Sparse
from textfss.arrays.strings import string_array
from textfss.data.columns import Columns, fits_levels
from textfss.data.dataset import Batch, Dataset, Recipe, Roles
from textfss.data.labels import Classes, no_labels
from textfss.io.files.endings import COLUMNS, ROWS
from textfss.io.files.source import Source, is_file, open_source
from textfss.io.files.target import Target
from textfss.io.formats.csv.reader import open_sheet
from textfss.io.formats.csv.writer import header_line, text_lines
from textfss.io.sheets.cells import read_labels, unguard, write_labels
from textfss.io.sheets.options import ReadOptions
from textfss.io.sheets.render import number_strings
from textfss.io.sheets.retype import adjust, typed_roles
from textfss.io.sheets.roles import find_columns, fitted_features
from textfss.io.sheets.sheet import ID, LABEL
from textfss.io.sheets.view import numbered_ids
from textfss.runtime import notes
from textfss.runtime.errors import DataError

MAX_COLUMNS = 20_000_000
MAX_ROWS = 50_000_000


def write_table(target: Target, columns: dict[str, pa.Array]) -> None:
    target.write(header_line(list(columns), "\t"))
    target.write(text_lines(list(columns.values()), "\t"))


def with_companions(dataset: Dataset, target: Target) -> Iterator[Batch]:
    """Yield the dataset's batches, and write their ids and labels as they pass."""
    if target.is_stream:
        notes.notice(f"{target.name} has no room for column names, ids and labels; write to a file")
        yield from dataset.batches
        return
    columns = dataset.columns
    table = {"feature": string_array(columns.names)}
    if terms := columns.terms:
        table["word"] = string_array(terms.words)
        table["docs"] = number_strings(np.array(terms.docs))
        table["tfidf"] = number_strings(np.array(terms.tfidf))
    if columns.levels:
        written = {n: json.dumps(words, ensure_ascii=False) for n, words in columns.levels.items()}
        table["levels"] = string_array([written.get(name) for name in columns.names])
    write_table(target.companion(COLUMNS), table)
    rows = target.companion(ROWS)
    rows.write(header_line([ID, LABEL], "\t"))
    for batch in dataset.batches:
        rows.write(text_lines([batch.ids, write_labels(batch.labels)], "\t"))
        yield batch


def has_names(source: Source) -> bool:
    return is_file(source.path + COLUMNS)


def check_shape(source: Source, rows: int, width: int) -> None:
    if rows > MAX_ROWS or width > MAX_COLUMNS:
        raise DataError(
            f"{source.name}: {rows:,} x {width:,} passes the limit of "
            f"{MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns"
        )


def matrix_dataset(
    source: Source,
    cells: Sparse,
    options: ReadOptions,
    labels: pa.Array | None = None,
    first_number: int = 1,
) -> Dataset:
    """Name the (rows, columns) `cells` from the companions, whose labels win, or else by number."""
    fitted = fitted_features(options.fitted or Roles())
    states_width = labels is None  # svmlight, the one format that has labels, does not
    least = [] if states_width else fitted
    columns = _read_columns(source) or _numbered_columns(first_number, cells.width, least)
    if len(columns) < cells.width or (len(columns) > cells.width and states_width):
        raise _mismatch(source, COLUMNS, len(columns), cells.width)
    cells = Sparse(cells.indptr, cells.indices, cells.data, len(columns))
    if not len(columns) or not fits_levels(cells, columns.level_counts()):
        raise DataError(f"{source.name}: it has no columns, or an infinite or unknown value")
    if rows := _read_table(source, ROWS, [ID, LABEL]):
        ids, labels = rows[ID], read_labels(rows[LABEL], is_export=True)
        if len(ids) != len(cells):
            raise _mismatch(source, ROWS, len(ids), len(cells))
    else:
        ids = numbered_ids(source.id_prefix, 1 + np.arange(len(cells)))
    whole = Batch(ids, no_labels(len(cells)) if labels is None else labels, cells)
    # In svmlight a label is a number, so +1, 1 and 1.0 are one class.
    roles = Roles(label_match="exact" if rows or labels is None else "number")
    recipe = Recipe(typed_roles(roles, columns), Classes.of([whole.labels]).ordered())
    batches = whole.split(len(cells.data) / max(len(cells), 1))
    return adjust(Dataset(source.name, "sparse", batches, columns, recipe), options)


def _numbered_columns(first: int, width: int, fitted: list[str]) -> Columns:
    """Name columns by number, adding the recipe's last columns if they are all zeros here."""
    numbers = [int(name) for name in fitted if name.isdecimal() and len(name) < 9]
    end = max(first + width, max(numbers, default=-1) + 1)
    return Columns([str(number) for number in range(first, end)])


def _read_columns(source: Source) -> Columns | None:
    if not (table := _read_table(source, COLUMNS, ["feature"])):
        return None
    names = table["feature"].to_pylist()
    written = zip(names, table["levels"].to_pylist() if "levels" in table else [], strict=False)
    try:
        decode = msgspec.json.Decoder(list[str]).decode
        return Columns(names, {name: decode(levels) for name, levels in written if levels})
    except (ValueError, msgspec.MsgspecError) as error:
        raise DataError(f"{source.path}{COLUMNS}: {error}") from None


def _read_table(source: Source, ending: str, needed: list[str]) -> dict[str, pa.Array] | None:
    path = source.path + ending
    if not is_file(path):
        return None
    with open_source(path) as file:
        sheet = open_sheet(
            file, ReadOptions(header=True, delimiter="\t", quote='"', text=needed), "\t"
        )
        find_columns(path, sheet.names, needed, "the matrix beside it")
        chunks = list(sheet.chunks(sheet.names))
    return {
        name.lower(): unguard(
            pa.concat_arrays([string_array([]), *(c.strings(name) for c in chunks)])
        )
        for name in sheet.names
    }


def _mismatch(source: Source, ending: str, lines: int, expected: int) -> DataError:
    return DataError(
        f"{source.path}{ending}: it has {lines:,} entries, but the matrix has {expected:,}; "
        "write both again, or remove it"
    )
