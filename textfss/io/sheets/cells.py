"""Read and write the labels in a cell, and keep a cell's text from running as a formula."""

import ast
import json
import re
import warnings
from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textfss.arrays.strings import buffers, string_array
from textfss.data.dataset import DateOrder
from textfss.data.labels import (
    LABELS_TYPE,
    NO_CLASS,
    first_labels,
    labels_per_row,
    rename_labels,
    take_labels,
    tidy,
)
from textfss.io.sheets.quoting import csv_strings
from textfss.runtime.errors import DataError

MISSING_TEXTS = ("", "?")
NUMBER = r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?"
# A bare ? would read back as missing, and leading apostrophes must survive the guard's removal.
_GUARDED = r"'*([\t\r]|\s*[=+@-]|\?$)"
_STRING = r"""("([^"\\]|\\.)*"|'([^'\\]|\\.)*')"""
_LIST = re.compile(rf"\[\s*+({_STRING}\s*+(,?\s*+{_STRING}\s*+)*+)?\]")
_DATE_HINT = r"(?i)\d:\d\d|\d[-/.]\d+[-/.]\d|\d{4}(-\d\d|年)|\d/\d{4}|\dt\d{4}|\d ?[ap]\.?m|"
_DATE_HINT += r"(?<![a-z])(jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec).*\d\d"
FindOrder = Callable[[], DateOrder | None]  # says whether the day or the month comes first
Refusal = Callable[[int, str], DataError]  # takes a distinct cell's position, and the cause


def may_hold_dates(distinct: pa.Array) -> bool:
    """Glance at a few cells, which spares most columns the parser of dates and its import."""
    sample = distinct[:: len(distinct) // 32 + 1].to_pylist()
    return any(re.search(_DATE_HINT, cell[:100]) for cell in sample if cell)


def guard(texts: pa.Array) -> pa.Array:
    """Put an apostrophe, which tells a spreadsheet that text follows, before a possible formula."""
    if not _some_start_with(texts, b"'\t\n\f\r =+@-?"):
        return texts
    risky = pc.match_substring_regex(texts, f"^{_GUARDED}")
    if not risky.true_count:
        return texts
    risky = pc.and_not(risky, pc.match_substring_regex(texts, f"^{NUMBER}$"))
    return pc.if_else(risky, pc.binary_join_element_wise("'", texts, ""), texts)


def unguard(texts: pa.Array) -> pa.Array:
    if not _some_start_with(texts, b"'"):
        return texts
    guarded = pc.match_substring_regex(texts, f"^'{_GUARDED}")
    if not guarded.true_count:
        return texts
    return pc.replace_with_mask(texts, guarded, pc.utf8_slice_codeunits(texts.filter(guarded), 1))


def delimit(texts: pa.Array, delimiter: str) -> pa.Array:
    """Guard cells, and quote those that need it. TSV quotes seldom, for `cut` and `awk`."""
    if isinstance(texts, pa.DictionaryArray):
        return delimit(texts.dictionary, delimiter).take(texts.indices)
    texts = guard(texts.fill_null("") if texts.null_count else texts)
    special = r'[\t\r\n]|^ *"' if delimiter == "\t" else r'[,;\t\r\n"]'
    return csv_strings(texts, pc.match_substring_regex(texts, special))


def read_labels(
    cells: pa.Array,
    finds_missing: bool = True,
    separator: str | None = None,
    is_export: bool = False,
) -> pa.Array:
    """Read labels from lists of strings, or from strings that hold one label or a written list.

    In an export of ours, an empty list is a row that has none of the classes.
    """
    if pa.types.is_list(cells.type) and separator:
        cells = pc.binary_join(_tidied(cells), separator)
    if pa.types.is_list(cells.type):
        labels = _tidied(cells)
    else:
        encoded = cells.fill_null("").dictionary_encode()
        written = encoded.dictionary.to_pylist()
        distinct = [_labels_in(cell.strip(), finds_missing, separator) for cell in written]
        labels = take_labels(_tidied(pa.array(distinct, LABELS_TYPE)), encoded.indices.to_numpy())
    if not is_export:
        return labels
    is_list = pa.types.is_list(cells.type)
    is_empty = pc.equal(cells.value_lengths(), 0) if is_list else pc.equal(cells, "[]")
    no_class = pa.scalar([NO_CLASS], LABELS_TYPE)
    is_empty = is_empty.fill_null(False)
    return pc.if_else(is_empty, no_class, labels) if is_empty.true_count else labels


def write_labels(labels: pa.Array) -> pa.Array:
    """Return a string or null for each row. Several labels, or a misleading one, make a list."""
    cells, as_list = first_labels(labels), needs_list(labels)
    if not as_list.true_count:
        return cells
    rows = class_lists(labels.filter(as_list)).to_pylist()
    lists = [json.dumps(row, ensure_ascii=False) for row in rows]
    return pc.replace_with_mask(cells, as_list, string_array(lists))


def class_lists(labels: pa.Array) -> pa.Array:
    """Return each row's classes, which for `NO_CLASS` is an empty list."""
    return rename_labels(labels, lambda name: name or None)


def needs_list(labels: pa.Array) -> pa.Array:
    """Tell for each row whether a plain string would read back as other labels."""
    several, names = pa.array(labels_per_row(labels) > 1), labels.flatten()
    if not _some_start_with(names, b"[?") and np.diff(buffers(names)[1]).all():
        return several
    misleading = pc.match_substring_regex(first_labels(labels), r"""^\[\s*["'\]]|^\??$""")
    return pc.or_(misleading.fill_null(False), several)


def _some_start_with(texts: pa.Array, first_bytes: bytes) -> bool:
    """Look only at each text's first byte, which spares most columns a regex."""
    data, offsets = buffers(texts)
    firsts = data[offsets[:-1][offsets[:-1] < offsets[1:]]]
    return bool(np.bincount(firsts, minlength=256)[list(first_bytes)].any())


def _labels_in(cell: str, finds_missing: bool, separator: str | None) -> list[str]:
    if _LIST.fullmatch(cell):  # as JSON, pandas or numpy writes a list
        cell = "[" + ",".join(item[0] for item in re.finditer(_STRING, cell)) + "]"
        for parse in json.loads, ast.literal_eval:
            try:
                with warnings.catch_warnings(action="ignore"):
                    return [name.encode(errors="replace").decode() for name in parse(cell)]
            except (ValueError, SyntaxError):
                continue
    if finds_missing and cell in MISSING_TEXTS:
        return []
    if separator and cell[:1] + cell[-1:] in ("[]", "{}"):  # numbers, a set or SQL's array
        return [name.strip().strip("'\"") for name in cell[1:-1].split(separator)]
    return cell.split(separator) if separator else [cell]


def _tidied(lists: pa.Array) -> pa.Array:
    return rename_labels(lists, lambda name: tidy(name) or None)
