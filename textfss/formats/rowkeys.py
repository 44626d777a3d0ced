"""Each row's id and labels, from a chunk of a sheet."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textfss.formats.cells import read_labels, unguard
from textfss.formats.roles import LABEL_NAMES, usual_columns, with_nominal_label
from textfss.formats.sheet import Chunk, Sheet, single_strings
from textfss.labels import no_labels
from textfss.native import Array
from textfss.recipe import Recipe, Roles
from textfss.strings import numbered, string_array


def numbered_ids(prefix: str, numbers: Array) -> pa.Array:
    return numbered(prefix + ":", numbers)


def cell_text(sheet: Sheet[Chunk], chunk: Chunk, name: str) -> pa.Array:
    column = single_strings(chunk, name)
    column = column.fill_null("") if column.null_count else column
    return unguard(column) if sheet.guarded else column


def row_ids(sheet: Sheet[Chunk], chunk: Chunk, roles: Roles, rows_before: int) -> pa.Array:
    given = roles.id and pc.utf8_trim_whitespace(cell_text(sheet, chunk, roles.id))
    if roles.id and pc.min(pc.binary_length(given)).as_py():
        return given
    made_up = numbered_ids(sheet.id_prefix, rows_before + 1 + np.arange(len(chunk)))
    return pc.if_else(pc.equal(given, ""), made_up, given) if roles.id else made_up


def declared_recipe(sheet: Sheet[Chunk], roles: Roles) -> Recipe:
    """The roles, and what the format itself says of the label: that it is nominal, and how."""
    if roles.label is None or roles.label not in sheet.levels:
        return Recipe(roles)
    declared = read_labels(string_array(sheet.levels[roles.label] or []), marks_gaps=False)
    return Recipe(with_nominal_label(roles, roles.label), declared.flatten().unique().to_pylist())


def row_labels(sheet: Sheet[Chunk], chunk: Chunk, roles: Roles) -> pa.Array:
    name = roles.label
    if name is None and chunk.names != sheet.names:
        # JSON has no header, so labels may first turn up far into the file.
        new = [name for name in chunk.names if name not in sheet.names]
        name = next(iter(usual_columns(new, LABEL_NAMES)), None)
    if name is None:
        return no_labels(len(chunk))
    cells = chunk.strings(name)
    return read_labels(unguard(cells) if sheet.guarded else cells, not sheet.levels.get(name))
