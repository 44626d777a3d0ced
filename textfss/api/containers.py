"""Convert any library's lists, arrays and frames to Arrow. A missing or masked value is null."""

import json
import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa

from textfss.arrays.strings import string_array
from textfss.data.labels import LABELS_TYPE
from textfss.io.sheets.arrow import PANDAS_INDEX, is_list_type, one_array, with_items
from textfss.runtime.errors import DataError

_ARROW_ERRORS = pa.ArrowException, TypeError, ValueError, OverflowError
_LISTS = list, tuple, set, frozenset, np.ndarray
_MISSING_TYPES = "NoneType", "NAType", "NaTType", "MaskedConstant"


def is_frame(source: Any) -> bool:
    is_mapping = isinstance(source, Mapping) and not hasattr(source, "tocsr")  # as scipy's dok is
    # The type is asked, since a pandas series has an attribute for each name in its index.
    return is_mapping or any(hasattr(type(source), name) for name in ("columns", "column_names"))


def as_table(frame: Any) -> pa.Table:
    """Convert a frame to an Arrow table. A pandas index becomes a column, as it does in Parquet."""
    try:
        if hasattr(frame, "iloc") or isinstance(frame, Mapping):
            columns = [as_column(values) for _, values in frame.items()]
            return with_index(pa.table(columns, list(map(str, frame.keys()))), frame)
        if hasattr(frame, "with_format"):  # from Hugging Face
            return frame.with_format("arrow")[:]
        # Left to itself, polars gives string views, which Arrow's functions lack.
        return frame.to_arrow() if hasattr(frame, "to_arrow") else pa.table(frame)
    except _ARROW_ERRORS as error:
        raise DataError(f"the frame: {error}") from None


def with_index(table: pa.Table, source: Any) -> pa.Table:
    """Append the index of a pandas frame or series, unless it just numbers the rows from 0."""
    if not hasattr(source, "iloc"):
        return table
    index, is_range = source.index, isinstance(source.index, sys.modules["pandas"].RangeIndex)
    if is_range and (index.start, index.step, index.name) == (0, 1, None):
        return table
    has_free_name = index.name is not None and str(index.name) not in table.column_names
    name = str(index.name) if has_free_name else PANDAS_INDEX
    is_whole = index.dtype.kind in "iu"
    ids = as_column(index) if is_whole else string_array(list(map(_text, map(str, index))))
    described = {"pandas": json.dumps({"index_columns": [name]})}
    return table.append_column(name, ids).replace_schema_metadata(described)


def as_column(values: Any) -> Any:
    """Return an Arrow array, perhaps chunked. Items of mixed types become text, as in a file."""
    values = values.to_arrow() if hasattr(values, "to_arrow") else values
    if isinstance(values, pa.Array | pa.ChunkedArray):
        return values
    if hasattr(values, "__arrow_c_array__"):
        return pa.array(values)
    values = np.asarray(values) if hasattr(getattr(values, "dtype", None), "fill_value") else values
    dtype = getattr(values, "dtype", None)
    if isinstance(values, np.ndarray) and values.dtype.kind in "mM":
        unit = np.datetime_data(values.dtype)[0]
        if unit in ("Y", "M", "W", "h", "m") or (values.dtype.kind, unit) == ("m", "D"):
            values = values.astype(f"{values.dtype.kind}8[s]")  # Arrow lacks those units.
    if hasattr(dtype, "categories") and dtype.categories.dtype.kind == "O":  # type: ignore[union-attr]
        values = values.map(str, na_action="ignore").astype("category")  # such as intervals
    # Arrow would end numpy's strings at a NUL, and make one kind of 1, 1.5 and True.
    is_typed = dtype is not None and (not isinstance(dtype, np.dtype) or dtype.kind in "biufmM")
    items = values if is_typed else values.tolist() if hasattr(values, "tolist") else list(values)
    kinds = set() if is_typed else set(map(type, items)) - {type(None)}
    if float in kinds and len(kinds) > 1:  # pandas uses NaN for a missing value of any type
        items = [None if type(item) is float and item != item else item for item in items]
        kinds = set(map(type, items)) - {type(None)}
    if len(kinds) < 2 or kinds == {int, float}:
        with suppress(*_ARROW_ERRORS):
            column = pa.array(
                items, pa.large_string() if kinds == {str} else None, from_pandas=True
            )
            is_exact = len(kinds) < 2 or all(abs(n) < 2**53 for n in items if type(n) is int)
            if is_exact and not isinstance(column.type, pa.BaseExtensionType):
                return column
    items = [item.as_py() if isinstance(item, pa.Scalar) else item for item in items]
    if any(isinstance(item, _LISTS) or hasattr(item, "to_list") for item in items):
        return pa.array(map(_texts, items), LABELS_TYPE)
    return pa.array(map(_text, items), pa.large_string())


def label_column(values: Any) -> pa.Array:
    """Spell each label, or list of labels, as Python prints it, but a whole number without `.0`."""
    column = one_array(as_column(values))
    if is_list_type(column.type):
        return with_items(column, label_column(column.flatten()))
    if pa.types.is_string_view(column.type) or pa.types.is_binary_view(column.type):
        column = column.cast(pa.large_binary())
    if pa.types.is_nested(column.type):
        raise DataError(f"a label must be text, a number or a list of them, not {column.type}")
    encoded = column if pa.types.is_dictionary(column.type) else column.dictionary_encode()
    distinct = encoded.dictionary
    is_float = pa.types.is_floating(distinct.type)  # numpy prints a float32 with its own digits
    items = distinct.to_numpy(zero_copy_only=False) if is_float else distinct.to_pylist()
    return string_array(list(map(_text, items))).take(encoded.indices)


def _texts(item: Any) -> list[str | None]:
    items = item.to_list() if hasattr(item, "to_list") else item
    return list(map(_text, items if isinstance(items, _LISTS) else [items]))


def _text(item: Any) -> str | None:
    if isinstance(item, str):  # a text cut in the middle of an emoji has a lone surrogate
        return item if item.isascii() else item.encode(errors="replace").decode()
    if isinstance(item, bytes):
        try:
            return item.decode()
        except UnicodeDecodeError:
            raise DataError(f"{item[:40]!r} is not UTF-8; decode the bytes first") from None
    is_nan = isinstance(item, float | np.floating) and item != item
    if is_nan or type(item).__name__ in _MISSING_TYPES:
        return None
    return str(item).removesuffix(".0")
