"""Text in a cell: how labels are spelled there, and how it is kept from running as a formula."""

import ast
import json
import re
import warnings

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textfss.formats.quoting import csv_strings
from textfss.labels import LABELS_TYPE, first_labels, label_lists, labels_per_row, take_labels, tidy
from textfss.strings import buffers, offsets_of, string_array

GAP_MARKS = ("", "?")
NUMBER = r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?"
# A bare ? would read back as a gap, and leading apostrophes must survive the guard's removal.
_GUARDED = r"'*([\t\r]|\s*[=+@-]|\?$)"
_STRING = r"""("([^"\\]|\\.)*"|'([^'\\]|\\.)*')"""
_LIST = re.compile(rf"\[\s*+({_STRING}\s*+(,?\s*+{_STRING}\s*+)*+)?\]")


def guard(texts: pa.Array) -> pa.Array:
    """Put an apostrophe, the spreadsheets' own mark for text, before what might be a formula."""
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


def read_labels(cells: pa.Array, marks_gaps: bool = True) -> pa.Array:
    """Labels from lists of strings, or from strings that hold one label or a written list."""
    if pa.types.is_list(cells.type):
        return _tidy_lists(cells)
    encoded = cells.fill_null("").dictionary_encode()
    distinct = [_labels_in(cell, marks_gaps) for cell in encoded.dictionary.to_pylist()]
    return take_labels(_tidy_lists(pa.array(distinct, LABELS_TYPE)), encoded.indices.to_numpy())


def write_labels(labels: pa.Array) -> pa.Array:
    """One string for each row, or null. Several labels, or one that would mislead, make a list."""
    cells, as_list = first_labels(labels), needs_list(labels)
    if not as_list.true_count:
        return cells
    lists = [json.dumps(row, ensure_ascii=False) for row in labels.filter(as_list).to_pylist()]
    return pc.replace_with_mask(cells, as_list, string_array(lists))


def needs_list(labels: pa.Array) -> pa.Array:
    """For each row, whether a plain string would read back as other labels."""
    several = pa.array(labels_per_row(labels) > 1)
    if not _some_start_with(labels.flatten(), b"[?"):
        return several
    misleading = pc.match_substring_regex(first_labels(labels), r"""^\[\s*["'\]]|^\?$""")
    return pc.or_(misleading.fill_null(False), several)


def _some_start_with(texts: pa.Array, first_bytes: bytes) -> bool:
    """A quick look that spares most columns a regex."""
    data, offsets = buffers(texts)
    firsts = data[offsets[:-1][offsets[:-1] < offsets[1:]]]
    return bool(np.bincount(firsts, minlength=256)[list(first_bytes)].any())


def _labels_in(cell: str, marks_gaps: bool) -> list[str]:
    cell = cell.strip()
    if _LIST.fullmatch(cell):  # as JSON, pandas or numpy writes a list
        cell = "[" + ",".join(item[0] for item in re.finditer(_STRING, cell)) + "]"
        for parse in json.loads, ast.literal_eval:
            try:
                with warnings.catch_warnings(action="ignore"):
                    return [name.encode(errors="replace").decode() for name in parse(cell)]
            except (ValueError, SyntaxError):
                continue
    return [] if marks_gaps and cell in GAP_MARKS else [cell]


def _tidy_lists(lists: pa.Array) -> pa.Array:
    """Trim and normalise, and drop empty and repeated labels."""
    encoded = lists.flatten().fill_null("").dictionary_encode()
    names = string_array([tidy(name) for name in encoded.dictionary.to_pylist()])
    labels = names.take(encoded.indices)
    codes = names.dictionary_encode().indices.to_numpy()[encoded.indices.to_numpy()]
    rows = np.repeat(np.arange(len(lists)), lists.value_lengths().fill_null(0).to_numpy())
    first = np.sort(np.unique(rows * len(names) + codes, return_index=True)[1])
    kept = first[pc.binary_length(labels).to_numpy()[first] > 0]
    return label_lists(offsets_of(np.bincount(rows[kept], minlength=len(lists))), labels.take(kept))
