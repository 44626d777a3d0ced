"""Take each row's id and labels from a chunk of a sheet."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textfss.arrays.offsets import offsets_of
from textfss.arrays.strings import string_array
from textfss.data.dataset import Recipe, Roles
from textfss.data.labels import NO_CLASS, label_lists, no_labels
from textfss.io.sheets.cells import read_labels, unguard
from textfss.io.sheets.numbers import MISSING, parse_numbers
from textfss.io.sheets.roles import LABEL_NAMES, NO, YES, usual_columns, with_nominal_label
from textfss.io.sheets.sheet import Sheet, is_our_export, single_strings
from textfss.io.sheets.view import View, numbered_ids
from textfss.runtime.errors import DataError, shown

_TOKEN_SPACES, _TOKEN_BYTES = 0.4, 16  # A list of tokens has fewer in its mean item.


def cell_text(sheet: Sheet[View], chunk: View, name: str, separator: str = "\n") -> pa.Array:
    """Return a column's cells as text. The separator joins repeated columns, or a list's items."""
    column = single_strings(chunk.cells(name), separator)
    column = column.fill_null("") if column.null_count else column
    return unguard(column) if sheet.guarded else column


def holds_tokens(cells: pa.Array) -> bool:
    """Tell lists of tokens from lists of texts, such as comments, by the size of their items."""
    if not pa.types.is_list(cells.type) or not len(items := cells.flatten().drop_null()):
        return False
    spaces, size = (
        pc.mean(sizes).as_py()
        for sizes in (pc.count_substring(items, " "), pc.binary_length(items))
    )
    return bool(spaces < _TOKEN_SPACES and size < _TOKEN_BYTES)


def row_text(sheet: Sheet[View], chunk: View, name: str, roles: Roles) -> pa.Array:
    """Return a text column. A space inside a listed token becomes `_`, as in an n-gram's name."""
    if not (roles.is_split and pa.types.is_list((cells := chunk.cells(name)).type)):
        return cell_text(sheet, chunk, name, roles.text_separator)
    tokens = cells.values.fill_null("")
    joined = pc.binary_join(pc.utf8_split_whitespace(pc.utf8_trim_whitespace(tokens)), "_")
    tokens = pc.if_else(pc.equal(joined, ""), tokens, joined)  # A blank line ends a phrase.
    return single_strings(pa.ListArray.from_arrays(cells.offsets, tokens), " ")


def row_ids(sheet: Sheet[View], chunk: View, roles: Roles) -> pa.Array:
    given = roles.id and pc.utf8_trim_whitespace(cell_text(sheet, chunk, roles.id))
    if roles.id and pc.min(pc.binary_length(given)).as_py():
        return given
    made_up = numbered_ids(chunk.id_prefix, chunk.row_numbers())
    return pc.if_else(pc.equal(given, ""), made_up, given) if roles.id else made_up


def row_groups(sheet: Sheet[View], chunk: View, roles: Roles) -> pa.Array:
    """Return each row's group, if there is a column for that."""
    return pc.utf8_trim_whitespace(cell_text(sheet, chunk, roles.group)) if roles.group else None


def declared_recipe(sheet: Sheet[View], roles: Roles) -> Recipe:
    """Start a recipe from the roles, and from any classes that the format itself declares."""
    if roles.label and (roles.flags or roles.label in sheet.levels):
        listed = string_array(roles.flags or sheet.levels[roles.label] or [])
        classes = read_labels(listed, False, roles.label_separator).flatten().unique()
        return Recipe(with_nominal_label(roles, roles.label), classes.to_pylist())
    is_exact = roles.label in roles.nominal or is_our_export(sheet.names)
    return Recipe(roles if is_exact else replace(roles, label_match="text"))


def row_labels(sheet: Sheet[View], chunk: View, roles: Roles) -> pa.Array:
    if roles.flags:
        return _flagged(chunk, roles.flags)
    name = roles.label
    if name is None and sheet.fields_vary:
        # JSON has no header, so labels may first turn up far into the file.
        new = [name for name in chunk.names if name not in sheet.names]
        name = next(iter(usual_columns(new, LABEL_NAMES)), None)
    if name is None:
        return no_labels(len(chunk))
    cells = unguard(chunk.cells(name)) if sheet.guarded else chunk.cells(name)
    is_export = is_our_export(sheet.names) and not sheet.empty_is_missing
    return read_labels(cells, not sheet.levels.get(name), roles.label_separator, is_export)


def _flagged(chunk: View, flags: list[str]) -> pa.Array:
    """Label a row with the names of its columns that say yes. If all are missing, it has none."""
    is_set, is_known = np.zeros((2, len(chunk), len(flags) + 1), bool)
    for position, name in enumerate(flags):
        encoded = single_strings(chunk.strings(name)).fill_null("").dictionary_encode()
        cells, codes = pc.utf8_trim_whitespace(encoded.dictionary), encoded.indices.to_numpy()
        parsed = parse_numbers(cells)
        yes, no = (
            pc.match_substring_regex(cells, f"^{words}$").to_numpy(zero_copy_only=False)
            | (parsed.values[:, 0] == number)
            for words, number in ((YES, 1), (NO, 0))
        )
        is_valid = yes | no | (parsed.kinds[:, 0] == MISSING)
        if not is_valid.all():
            row = int(is_valid[codes].argmin())
            raise DataError(
                f"{chunk.place(row)}: {shown(cells[codes[row]].as_py())} in column {name!r} "
                "is neither 0 nor 1, as it must be where --label names several columns"
            )
        is_set[:, position], is_known[:, position] = yes[codes], (yes | no)[codes]
    is_set[:, -1] = is_known.any(axis=1) & ~is_set.any(axis=1)
    names = string_array([*flags, NO_CLASS]).take(np.nonzero(is_set)[1])
    return label_lists(offsets_of(is_set.sum(axis=1)), names)
