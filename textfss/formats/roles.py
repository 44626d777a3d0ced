"""Which columns are the text, the label and the id."""

from collections.abc import Sequence
from dataclasses import replace

from textfss import notes
from textfss.columns import name_key, positions
from textfss.errors import DataError, UsageError, listed
from textfss.formats.options import ReadOptions
from textfss.formats.sheet import ID, LABEL, TEXT, Chunk, Sheet, is_own_export
from textfss.recipe import Roles

LABEL_NAMES = (LABEL, "label", "labels", "class")
ID_NAMES = (ID, "id", "index")
ROLE_NAMES = (*LABEL_NAMES, *ID_NAMES, TEXT, "text")
_PANDAS_INDEXES = ("Unnamed: 0", "__index_level_0__")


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
    """Each wanted entry is a column, or several with commas between."""
    found = []
    for entry in wanted:
        whole = positions(names, [entry])[0] is not None
        found += [
            find_column(source, names, n, option) for n in ([entry] if whole else entry.split(","))
        ]
    return list(dict.fromkeys(found))


def usual_columns(names: list[str], usual: Sequence[str]) -> list[str]:
    """The columns that have one of the usual names, in the order of those."""
    keys = [name_key(name) for name in usual]
    found = [name for name in names if name_key(name) in keys]
    return sorted(found, key=lambda name: keys.index(name_key(name)))


def assign_roles(sheet: Sheet[Chunk], options: ReadOptions) -> Roles:
    """What the options, the recipe or the names say. A table's label may remain to be guessed."""
    given, fitted = _given_roles(sheet, options), options.fitted or Roles()
    taken = {*given.text, given.label, given.id, *given.unused, *fitted_features(fitted)}
    free = [name for name in sheet.names if name not in taken]
    ids = [name for name in _likely_ids(sheet, free) if name not in given.nominal + given.numeric]
    identifier = given.id or next(iter(_as_fitted(free, [fitted.id]) + ids), None)
    label = given.label or (None if options.no_label else _find_label(sheet, free, fitted))
    rest = [name for name in free if name not in (label, identifier, *ids)]
    text = given.text or _find_text(sheet, rest, fitted)
    for name in sheet.repeated & {label, identifier, *text}:
        if str(sheet.names.index(name) + 1) not in (options.label, options.id, *options.text):
            raise DataError(f"{sheet.name}: several columns are named {name!r}; pass one's number")
    never_features = [*ids, LABEL] if is_own_export(sheet.names) else ids
    spare = [name for name in never_features if name in free and name not in (identifier, label)]
    return replace(given, id=identifier, label=label, text=text, unused=given.unused + spare)


def fitted_features(fitted: Roles) -> list[str]:
    """A label may be listed as nominal too."""
    return fitted.numeric + [name for name in fitted.nominal if name != fitted.label]


def report_unseen(source: str, names: list[str], fitted: Roles) -> None:
    """Name the columns of new data that the fitted table did not have."""
    seen = set(positions(names, fitted_features(fitted) + fitted.unused))
    if unseen := [name for position, name in enumerate(names) if position not in seen]:
        notes.notice(f"{source}: left out unseen columns: {listed(unseen)}")


def with_nominal_label(roles: Roles, label: str) -> Roles:
    """Record that each label is a class, even if it looks like a quantity."""
    return replace(roles, label=label, nominal=list(dict.fromkeys([*roles.nominal, label])))


def _given_roles(sheet: Sheet[Chunk], options: ReadOptions) -> Roles:
    source, names = sheet.name, sheet.names
    text = find_columns(source, names, options.text, "--text")
    label = options.label and find_column(source, names, options.label, "--label")
    identifier = options.id and find_column(source, names, options.id, options.id_option)
    unused = find_columns(source, names, options.ignore, "--ignore")
    nominal = find_columns(source, names, options.nominal, "--nominal")
    numeric = find_columns(source, names, options.numeric, "--numeric")
    clashes = {label} & {*text, *unused} | set(text) & set(unused) | set(nominal) & set(numeric)
    if clashes:
        raise UsageError(f"the options give column {clashes.pop()!r} two roles")
    return Roles(identifier, label, text, numeric, nominal, unused)


def _as_fitted(free: list[str], wanted: Sequence[str | None]) -> list[str]:
    """The columns that the recipe names, if all of them are here."""
    found = positions(free, [name for name in wanted if name])
    return [] if None in found else [free[at] for at in found if at is not None]


def _likely_ids(sheet: Sheet[Chunk], free: list[str]) -> list[str]:
    if is_own_export(sheet.names):
        return usual_columns(free, [ID])
    unnamed_first = [name for name in sheet.names[:1] if name in sheet.unnamed and name in free]
    return usual_columns(free, (*ID_NAMES, *_PANDAS_INDEXES)) + unnamed_first


def _find_label(sheet: Sheet[Chunk], free: list[str], fitted: Roles) -> str | None:
    usual = [LABEL] if is_own_export(sheet.names) else LABEL_NAMES
    return _only(sheet, _as_fitted(free, [fitted.label]) or usual_columns(free, usual), "--label")


def _find_text(sheet: Sheet[Chunk], free: list[str], fitted: Roles) -> list[str]:
    if fitted_features(fitted):
        return []
    if text := _as_fitted(free, fitted.text) or [name for name in sheet.text if name in free]:
        return text
    usual = TEXT if is_own_export(sheet.names) else "text"
    if named := _only(sheet, usual_columns(free, [usual]), "--text"):
        return [named]
    purpose = "the fitted text (name another with --text)"
    return find_columns(sheet.name, sheet.names, fitted.text, purpose)


def _only(sheet: Sheet[Chunk], candidates: list[str], option: str) -> str | None:
    if len(candidates) > 1:
        if name_key(candidates[0]) == name_key(candidates[1]):
            raise DataError(f"{sheet.name}: {listed(candidates)} look alike; choose with {option}")
        notes.notice(f"{sheet.name}: of {listed(candidates)}, the first serves as {option}")
    return candidates[0] if candidates else None
