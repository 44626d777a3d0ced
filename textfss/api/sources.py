"""Turns paths, lists, arrays and data frames into datasets that can be read many times."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from textfss.api.containers import as_column, as_table, is_frame, with_index
from textfss.api.labels import with_labels
from textfss.arrays.sparse import Sparse, stack
from textfss.data.columns import Columns
from textfss.data.dataset import Batch, Dataset, Kind, Recipe, Roles
from textfss.data.labels import no_labels
from textfss.io.files.blocks import BLOCK_BYTES
from textfss.io.files.source import open_source
from textfss.io.formats.reading import Files, finish, read
from textfss.io.sheets.arrow import typed_sheet
from textfss.io.sheets.interpret import interpret
from textfss.io.sheets.options import ReadOptions
from textfss.io.sheets.retype import adjust, typed_roles
from textfss.io.sheets.roles import LABEL_NAMES
from textfss.io.sheets.sheet import LABEL
from textfss.io.sheets.view import numbered_ids, viewed
from textfss.io.sheets.where import filter_dataset
from textfss.runtime import notes
from textfss.runtime.errors import DataError, UsageError, listed
from textfss.runtime.parallel import slices

Source = Any
_FRAME_ROWS = 1 << 15


def dataset_of(
    source: Source, labels: Any, given: Mapping[str, Any], fitted: Roles | None = None
) -> Dataset:
    """Read any source. `given` has the parsed options for reading."""
    given = dict(given)
    columns = given.pop("columns", None)
    asked = ReadOptions(**given, fitted=fitted)
    source = source.collect() if type(source).__name__ == "LazyFrame" else source
    options = asked if labels is None else _beside_labels(source, labels, asked)
    if paths := _paths(source):
        _refuse({"columns": columns}, "files")
        dataset = _from_paths(paths, options)
    elif hasattr(source, "tocsr"):
        _check_array(source)
        dataset = _from_numbers(Sparse.from_scipy(source.tocsr(copy=True)), columns, options)
    elif is_frame(source):
        _refuse({"columns": columns}, "a frame")
        dataset = _from_table(as_table(source), "the frame", options)
    elif not (is_split := _are_tokens(values := _listed(source))) and _is_matrix(values):
        dataset = _from_numbers(_floats(values), columns, options)
    else:
        unspent = {name: getattr(options, name) for name in ("nominal", "label_separator")}
        _refuse(
            given | unspent | {"columns": columns}, "a list of texts; for files, pass pathlib.Paths"
        )
        dataset = _from_texts(values, is_split)
    return finished(dataset if labels is None else with_labels(dataset, labels, asked))


def _beside_labels(source: Source, labels: Any, options: ReadOptions) -> ReadOptions:
    """A frame's column that the labels came from, or that is named like one, is no feature."""
    _refuse({"where": options.where}, "rows whose labels are given apart; filter both first")
    if hasattr(source, "iloc") and hasattr(labels, "iloc"):
        rows, theirs = source.index, labels.index
        if len(rows) == len(theirs) and not rows.equals(theirs) and theirs.isin(rows).all():
            raise UsageError(
                "the labels have the rows' index in another order; pass labels.loc[rows.index], "
                "or labels.to_numpy() to match them by position"
            )
    label_names = [getattr(labels, "name", None), *_column_names(labels)]
    names = _column_names(source)
    found = [str(name) for name in names if name in label_names or str(name).lower() in LABEL_NAMES]
    ignored = [name for name in found if name not in (*options.ignore, options.label)]
    if ignored:
        notes.notice(f"the frame: left out {listed(ignored)}, since the labels are given")
    nominal = [name for name in options.nominal if name != LABEL]
    ignore = [*options.ignore, *ignored]
    return replace(options, no_label=True, ignore=ignore, nominal=nominal, label_separator=None)


def _column_names(source: Source) -> list[Any]:
    if not is_frame(source):
        return []
    names: Any = getattr(source, "column_names", getattr(source, "columns", source))
    return list(names)


def _refuse(options: Mapping[str, Any], source: str) -> None:
    for name, value in options.items():
        if value:
            raise UsageError(f"{name}= does not apply to {source}")


def _listed(source: Source) -> Any:
    if isinstance(source, bytes) or not isinstance(source, Iterable):
        raise UsageError(
            f"cannot read {type(source).__name__!r}; pass a path, texts, an array or a frame"
        )
    return source if hasattr(source, "__len__") else list(source)


def _is_matrix(values: Any) -> bool:
    first = next(iter(values), "")
    return getattr(values, "ndim", 1) == 2 or isinstance(first, list | tuple | np.ndarray)


def _are_tokens(values: Any) -> bool:
    """Tell lists of tokens from the rows of a matrix, whose numbers may be strings too."""
    are_empty = False
    for at, item in enumerate(values if getattr(values, "ndim", 1) == 1 else ()):
        row = item.as_py() if isinstance(item, pa.Scalar) else item
        row = row.to_list() if hasattr(row, "to_list") else row
        is_list = isinstance(row, list | tuple) or getattr(row, "ndim", 0) == 1
        if isinstance(row, str) or (is_list and not all(isinstance(t, str | None) for t in row)):
            return False
        are_empty = is_list and not len(row) and (are_empty or not at)
        try:
            np.array(row if is_list else (), float)
        except ValueError:
            return True
    return are_empty


def finished(dataset: Dataset) -> Dataset:
    """Read to its end any stream that can be read only once, so that its errors come now."""
    stored = dataset.stored()
    for _ in stored.batches if stored is not dataset else ():
        pass
    return stored


def _paths(source: Source) -> list[str]:
    if isinstance(source, str | os.PathLike):
        return [os.fspath(source)]
    are_paths = isinstance(source, list | tuple) and source and isinstance(source[0], os.PathLike)
    return list(map(os.fspath, source)) if are_paths else []


def _from_paths(paths: list[str], options: ReadOptions) -> Dataset:
    with ExitStack() as files:

        def opened(path: str) -> Any:
            files.callback((file := open_source(path)).close)
            return file

        dataset = read(paths, options, opened)
        if not all(map(_can_reread, paths)):
            return finished(dataset)
        stamps = list(map(os.path.getmtime, paths))

        def reread(group: str) -> Dataset:
            if not all(map(os.path.exists, paths)) or stamps != list(map(os.path.getmtime, paths)):
                raise DataError(f"{paths[0]}: it has changed or moved; read it again for group=")
            return read(paths, replace(options, group=group))

        if dataset.kind == "corpus":
            dataset = replace(dataset, batches=Files(paths, lambda: read(paths, options)))
        return finished(replace(dataset, reread=reread))


def _can_reread(path: str) -> bool:
    return os.path.isfile(path) or os.path.isdir(path)


def _from_texts(texts: Any, is_split: bool) -> Dataset:
    column = as_column(texts)
    kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    layout = str(kind).removeprefix("large_").removesuffix("_view")
    if not is_split and layout not in ("string", "binary") and column.null_count < len(column):
        raise DataError(f"the texts must be strings, or the rows of a 2-D array, not {kind}")
    options = ReadOptions(text=["text"], fitted=Roles(text=["text"], is_split=is_split))
    dataset = _from_table(with_index(pa.table({"text": column}), texts), "the texts", options)
    return replace(dataset, recipe=Recipe(Roles(is_split=is_split)))


def _from_table(table: pa.Table, name: str, options: ReadOptions) -> Dataset:
    def parts(wanted: list[int]) -> Iterator[pa.Table]:
        chosen = table.select(wanted)
        # The strings of a part must fit offsets of 32 bits.
        size = min(
            _FRAME_ROWS, 40 * BLOCK_BYTES * len(chosen) // max(chosen.get_total_buffer_size(), 1)
        )
        return (chosen[rows] for rows in slices(len(chosen), size))

    sheet = typed_sheet(name, "row", table.schema, len(table), parts, options)
    dataset = interpret(viewed(sheet, options), options)

    def reread(group: str) -> Dataset:
        return _from_table(table, name, replace(options, group=group))

    again = reread if dataset.recipe.roles.unused else None
    return finish(replace(dataset, batches=list(dataset.batches), reread=again), options)


def _check_array(values: Any) -> None:
    if getattr(values, "ndim", 2) != 2 or np.iscomplexobj(values):
        raise DataError("the array must have two dimensions, and real numbers")


def _floats(values: Any) -> Any:
    try:
        _check_array(values)
        if hasattr(values, "mask") and hasattr(values, "filled"):
            values = values.astype(float).filled(np.nan)
        is_numeric = isinstance(values, np.ndarray) and values.dtype.kind in "biuf"
        values = np.asarray(values, None if is_numeric else float)
        return stack([values], copy=True) if values.ndim == 2 else values
    except (TypeError, ValueError) as error:
        raise DataError(f"the array must hold numbers; for words, pass a frame ({error})") from None


def _from_numbers(cells: Any, names: Sequence[str] | None, options: ReadOptions) -> Dataset:
    """Columns are named by number from 1, as in svmlight, unless they are given names."""
    is_sparse, fitted = isinstance(cells, Sparse), options.fitted or Roles()
    if (
        len(cells.shape) != 2
        or not cells.shape[1]
        or np.isinf(cells.data if is_sparse else cells).any()
    ):
        raise DataError("the array must have rows and columns, and no infinite number")
    rows, width = cells.shape
    if names is None and not fitted.nominal and len(fitted.numeric) == width:
        names = fitted.numeric
    names = [str(number + 1) for number in range(width)] if names is None else list(names)
    if len(set(names)) != len(names) or len(names) != width:
        raise UsageError(f"columns must be {width:,} distinct names")
    columns = Columns(names)
    batches = Batch(numbered_ids("row", np.arange(1, rows + 1)), no_labels(rows), cells).split(
        len(cells.data) / max(rows, 1) if is_sparse else width
    )
    kind: Kind = "sparse" if is_sparse else "dense"
    dataset = Dataset("the array", kind, batches, columns, Recipe(typed_roles(Roles(), columns)))
    nominal = [*options.nominal, *(name for name in fitted.nominal if name in names)]
    dataset = adjust(dataset, replace(options, nominal=nominal, no_label=False, fitted=None))
    return filter_dataset(dataset, options)
