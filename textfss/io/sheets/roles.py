"""Decide which columns are the text, the label and the id."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textfss.arrays.strings import string_array
from textfss.data.columns import name_key, positions
from textfss.data.dataset import DateOrder, Roles
from textfss.io.sheets.cells import MISSING_TEXTS
from textfss.io.sheets.numbers import MISSING, WORD, parse_numbers
from textfss.io.sheets.options import ReadOptions
from textfss.io.sheets.sheet import ID, LABEL, TEXT, Sheet, is_our_export, single_strings
from textfss.io.sheets.view import View
from textfss.runtime import notes
from textfss.runtime.errors import DataError, UsageError, listed

LABEL_NAMES = (LABEL, "label", "labels", "class")
ID_NAMES = (ID, "id", "index")
ROLE_NAMES = (*LABEL_NAMES, *ID_NAMES, TEXT, "text")
YES, NO = "(?i:t|true|y|yes)", "(?i:f|false|n|no)"
MIN_ROWS_FOR_ID = 4
MAX_SCALE = 12  # values in a column such as 2, 3, 4, more
# pandas gives these names to an index that had none, once it has become a column.
_PANDAS_INDEX = re.compile(r"Unnamed: 0(\.\d+)*|__index_level_\d+__|__null_dask_index__")


def find_column(source: str, names: list[str], wanted: str, option: str) -> str:
    position = positions(names, [wanted])[0]
    if position is None and wanted.isdecimal() and 1 <= int(wanted[:12]) <= len(names):
        position = int(wanted) - 1
    if position is None:
        hint = ""
        if any(name_key(name) == name_key(wanted) for name in names):
            hint = ", as spelled (several look like it)"
        raise DataError(
            f"{source}: no column {wanted!r} for {option}{hint}; the columns are {listed(names)}"
        )
    return names[position]


def find_columns(source: str, names: list[str], wanted: Sequence[str], option: str) -> list[str]:
    """Find the wanted columns. Each entry names one, or several with commas between."""
    found = []
    for entry in wanted:
        whole = positions(names, [entry])[0] is not None
        parts = [entry] if whole else entry.split(",")
        found += [find_column(source, names, part, option) for part in parts]
    return list(dict.fromkeys(found))


def usual_columns(names: list[str], usual: Sequence[str]) -> list[str]:
    """Return the columns that have one of the `usual` names, in the order of those."""
    keys = [name_key(name) for name in usual]
    found = [name for name in names if name_key(name) in keys]
    return sorted(found, key=lambda name: keys.index(name_key(name)))


def are_ids(distinct: int, rows: int) -> bool:
    return distinct == rows >= MIN_ROWS_FOR_ID


def are_mostly_words(words: int, figures: int, distinct: int) -> bool:
    """Tell a column of words, or a scale like 2, 3, 4, more, from figures with a few slips."""
    return bool(words > figures or (words >= max(3, figures / 10) and distinct <= MAX_SCALE))


def is_prose(distinct: list[str], filled: int) -> bool:
    sample = distinct[:: len(distinct) // 500 + 1]
    return 2 * len(distinct) > filled > 0 and sum(map(_words_in, sample)) >= 5 * len(sample)


def _words_in(text: str) -> int:
    """Count words roughly. Bytes beyond ASCII count too, for scripts written without spaces."""
    spaced = sum(word.lower() != word.upper() or not word.isascii() for word in text.split())
    return spaced + (len(text.encode()) - len(text)) // 5


def assign_roles(sheet: Sheet[View], options: ReadOptions) -> Roles:
    """Take roles from the options, recipe, file or names. A table's label may be guessed later."""
    roles, fitted = _given_roles(sheet, options), options.fitted or Roles()
    taken = {*_used(sheet, roles), *roles.unused, *fitted_features(fitted)}
    free = [name for name in sheet.names if name not in taken]
    if not (roles.label or options.no_label):
        roles = _with_usual_label(sheet, roles, free, options)
    # A column whose type was given is a feature.
    taken = {*_used(sheet, roles), *roles.nominal, *roles.numeric}
    free = [name for name in free if name not in taken]
    ids = _likely_ids(sheet, free)
    if roles.group and roles.group not in (roles.id, *ids[:1]):
        roles = replace(roles, unused=[*roles.unused, roles.group])
    identifier = roles.id or next(iter(_as_fitted(free, [fitted.id]) + ids), None)
    if identifier in sheet.repeated:
        raise DataError(
            f"{sheet.name}: several columns are named {identifier!r}; pass one's number"
        )
    spare = [*ids, *sheet.spare, *[LABEL] * is_our_export(sheet.names)]
    spare = [name for name in spare if name in free and name != identifier]
    free = [name for name in free if name not in (identifier, roles.group, *spare)]
    text = roles.text or _find_text(sheet, free, fitted, bool(roles.nominal or roles.numeric))
    roles = replace(roles, id=identifier, text=text)
    if options.group:
        refuse_second_role("--group", str(roles.group), roles.label_columns, text or ["text"])
    used = {identifier, *text, *roles.label_columns}
    spare += [name for name in _used(sheet, roles) if name not in used]
    return replace(roles, unused=list(dict.fromkeys(roles.unused + spare)))


def refuse_second_role(
    option: str, column: str, labels: Sequence[str], text: Sequence[str]
) -> None:
    if column.lower() in {name.lower() for name in (*labels, *text)}:
        raise UsageError(
            f"{option} {column!r} is the label or the text; name another column, "
            "or move that role with --label or --text"
        )


def corpus_roles(sheet: Sheet[View], roles: Roles, options: ReadOptions) -> Roles:
    """Make the only other column beside the text the label, unless it looks like an id."""
    taken = {*_used(sheet, roles), *roles.unused, *sheet.unnamed}
    others = [name for name in sheet.names if name not in taken]
    is_first = not (options.fitted or options.first_input)  # others follow its roles
    if len(others) == 1 and is_first and not (roles.label or options.no_label):
        values = _first_cells(sheet, others[0]).to_pylist()
        values = [value for value in values if value.strip() not in MISSING_TEXTS]
        distinct = sorted(set(values))
        mostly_differ = len(distinct) >= max(0.8 * len(values), MAX_SCALE + 1)
        is_unique = mostly_differ or are_ids(len(distinct), len(values))
        is_unique = is_unique or is_prose(distinct, len(values))
        if others[0] in (*roles.nominal, *sheet.levels) or (len(values) > 1 and not is_unique):
            roles = guess_label(sheet, roles, others.pop(), "the only other column,")
    if others and is_first:
        # Where the file itself calls a column `text`, others beside it are no surprise.
        say = notes.notice if options.text else notes.recap
        say(f"{sheet.name}: the text is {listed(roles.text)}; left unused: {listed(others)}")
    return roles


def guess_label(sheet: Sheet[View], roles: Roles, guessed: str, which: str) -> Roles:
    notes.notice(f"{sheet.name}: the label is {which} {guessed!r}; --label names another")
    return replace(roles, label=guessed)


def fitted_features(fitted: Roles) -> list[str]:
    """List the fitted features, without the label, which may be listed as nominal too."""
    return fitted.numeric + [name for name in fitted.nominal if name != fitted.label]


def date_orders(names: list[str], roles: Roles | None) -> dict[str, DateOrder]:
    """Return the order of each of these columns that held dates in another input."""
    known = roles.dates if roles else {}
    pairs = zip(positions(names, list(known)), known.values(), strict=True) if known else ()
    return {names[at]: order for at, order in pairs if at is not None}


def report_unseen(source: str, names: list[str], fitted: Roles) -> None:
    """Name the columns of new data that the fitted table did not have."""
    seen = set(positions(names, fitted_features(fitted) + fitted.unused))
    if unseen := [name for position, name in enumerate(names) if position not in seen]:
        notes.notice(f"{source}: left out unseen columns: {listed(unseen)}")


def with_nominal_label(roles: Roles, label: str) -> Roles:
    """Record that each label is a class, even if it looks like a quantity or like another."""
    nominal = list(dict.fromkeys([*roles.nominal, label]))
    return replace(roles, label=label, nominal=nominal, label_match="exact")


def _given_roles(sheet: Sheet[View], options: ReadOptions) -> Roles:
    source, names = sheet.name, sheet.names

    def every(wanted: Sequence[str], option: str) -> list[str]:
        found = find_columns(source, names, wanted, option)
        return [column for name in found for column in sheet.columns_of(name)]

    text = find_columns(source, names, options.text, "--text")
    labels = find_columns(source, names, [options.label] if options.label else [], "--label")
    identifier = options.id and find_column(source, names, options.id, options.id_option)
    unused = every(options.ignore, "--ignore")
    nominal, numeric = every(options.nominal, "--nominal"), every(options.numeric, "--numeric")
    clashes = {*labels} & {*text, *unused} | {*text} & {*unused} | {*nominal} & {*numeric}
    if clashes:
        raise UsageError(f"the options give column {clashes.pop()!r} two roles")
    if len(labels) > 1 and options.label_separator:
        raise UsageError("--label-separator splits one column, and --label names several")
    separator = options.label_separator or (options.fitted or Roles()).label_separator
    roles = Roles(identifier, None, text, numeric, nominal, unused, dialect=options.dialect)
    group = options.group and find_column(source, names, options.group, "--group")
    if group in nominal:
        roles = replace(roles, nominal=[n for n in nominal if n != group], group_match="exact")
    return _with_label(replace(roles, label_separator=separator, group=group), labels)


def _with_label(roles: Roles, columns: list[str]) -> Roles:
    return replace(roles, label=",".join(columns) or None, flags=columns * (len(columns) > 1))


def _used(sheet: Sheet[View], roles: Roles) -> list[str]:
    """List the id, the text and the label, with the other columns that those names stand for."""
    columns = [c for name in (*roles.text, *roles.label_columns) for c in sheet.columns_of(name)]
    return [roles.id, *columns] if roles.id else columns


def _first_cells(sheet: Sheet[View], name: str) -> pa.Array:
    """Return a column's cells in the first chunk, or none if they are neither text nor numbers."""
    if (chunk := next(sheet.chunks([name]), None)) is not None:
        try:
            return single_strings(chunk.cells(name)).fill_null("")
        except DataError:
            pass
    return string_array([])


def _as_fitted(free: list[str], wanted: Sequence[str | None]) -> list[str]:
    """Return the columns that the recipe names, if all of them are here."""
    found = positions(free, [name for name in wanted if name])
    return [] if None in found else [free[at] for at in found if at is not None]


def _likely_ids(sheet: Sheet[View], free: list[str]) -> list[str]:
    """List likely ids, best first. A named index was chosen; one without a name just came along."""
    if is_our_export(sheet.names):
        return usual_columns(free, [ID])
    declared = [name for name in sheet.index if not usual_columns([name], [TEXT, "text"])]
    nameless = [name for name in (*declared, *free) if _PANDAS_INDEX.match(name)]
    nameless += takewhile(sheet.unnamed.__contains__, sheet.names)
    nameless += ["level_0"] * ("index" in sheet.names)  # as a second reset_index() calls it
    named = [name for name in declared if name not in nameless] + usual_columns(free, ID_NAMES)
    return [name for name in dict.fromkeys(named + nameless) if name in free]


def _with_usual_label(
    sheet: Sheet[View], roles: Roles, free: list[str], options: ReadOptions
) -> Roles:
    if known := _as_fitted(free, (options.fitted or options.first_input or Roles()).label_columns):
        return _with_label(roles, known)
    is_export = is_our_export(sheet.names)
    found = usual_columns(free, [LABEL] if is_export else LABEL_NAMES)
    label = _only(sheet, found, "--label")
    if label and len(found) == 1 and label != LABEL and not options.fitted:
        if name_key(label) == "class":  # it may as well be a passenger's or a pupil's
            return guess_label(sheet, roles, label, "the column")
        notes.recap(f"{sheet.name}: the label is the column {label!r}")
    return replace(roles, label=label)


def _find_text(sheet: Sheet[View], free: list[str], fitted: Roles, has_features: bool) -> list[str]:
    if fitted_features(fitted):
        return []
    if text := _as_fitted(free, fitted.text) or [name for name in sheet.text if name in free]:
        return text
    usual = TEXT if is_our_export(sheet.names) else "text"
    if named := _only(sheet, usual_columns(free, [usual]), "--text"):
        may_be_table = usual != TEXT and not fitted.text and (len(free) > 1 or has_features)
        return [] if may_be_table and _holds_no_words(_first_cells(sheet, named)) else [named]
    purpose = "the fitted text (name another with --text)"
    return find_columns(sheet.name, sheet.names, fitted.text, purpose)


def _holds_no_words(cells: pa.Array) -> bool:
    """Tell whether cells are numbers, or yes and no. A few other words are slips, named later."""
    kinds = parse_numbers(cells).kinds[:, 0]
    words = cells.filter(pa.array(kinds == WORD))
    flags = pc.match_substring_regex(words, f"^ *({YES}|{NO}) *$").true_count
    return 4 * (len(words) - flags) < np.count_nonzero(kinds != MISSING)


def _only(sheet: Sheet[View], candidates: list[str], option: str) -> str | None:
    if len(candidates) > 1:
        if name_key(candidates[0]) == name_key(candidates[1]):
            raise DataError(f"{sheet.name}: {listed(candidates)} look alike; choose with {option}")
        notes.notice(f"{sheet.name}: of {listed(candidates)}, the first serves as {option}")
    return candidates[0] if candidates else None
