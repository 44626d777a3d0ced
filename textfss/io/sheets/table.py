"""Read a sheet as numbers, dates and nominal values. It is held in memory: types need every row."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textfss.arrays.offsets import offsets_of
from textfss.arrays.sparse import Matrix
from textfss.data.columns import Columns, DateKind, positions
from textfss.data.dataset import Batch, Dataset, DateOrder, Recipe, Roles
from textfss.data.labels import Classes, tidy
from textfss.io.sheets import numbers
from textfss.io.sheets.cells import MISSING_TEXTS, may_hold_dates, unguard
from textfss.io.sheets.options import ReadOptions
from textfss.io.sheets.retype import typed_roles
from textfss.io.sheets.roles import (
    MAX_SCALE,
    are_ids,
    are_mostly_words,
    date_orders,
    fitted_features,
    guess_label,
    is_prose,
    report_unseen,
)
from textfss.io.sheets.rowkeys import declared_recipe, row_groups, row_ids, row_labels
from textfss.io.sheets.sheet import Sheet, is_our_export, single_strings
from textfss.io.sheets.view import View
from textfss.native import Array
from textfss.runtime import notes
from textfss.runtime.errors import DataError, listed, shown
from textfss.runtime.parallel import map_all

if TYPE_CHECKING:
    from textfss.io.sheets.date_cells import DateCells

MIN_NUMBERED_ROWS = 50
_ENCODED = pa.dictionary(pa.int32(), pa.string())
_FIGURES = "-0123456789., "
_MEASURE = re.compile(r"-?\d[\d.,]* ?[^\d\s]{1,8}")
_AMOUNT = re.compile(r"-?[$€£¥]\s?-?\d[\d.,]*|-?\d[\d.,\s]*[%$€£¥]")


@dataclass(frozen=True)
class _Nominal:
    levels: list[str]  # sorted, so that row order does not matter
    codes: Array  # (rows,) positions in `levels`; NaN for a missing value

    def is_prose(self) -> bool:
        return is_prose(self.levels, int(np.count_nonzero(~np.isnan(self.codes))))

    def has_units(self) -> bool:
        """Spot money, percentages, or more measures in one unit than a scale like 4 GB, 8 GB."""
        if len(self.levels) > MAX_SCALE and all(map(_MEASURE.fullmatch, self.levels)):
            return len({level.lstrip(_FIGURES).casefold() for level in self.levels}) == 1
        return bool(self.levels) and all(map(_AMOUNT.fullmatch, self.levels))

    def is_id(self) -> bool:
        return are_ids(len(self.levels), len(self.codes))


@dataclass(frozen=True)
class _Dates:
    seconds: Array  # (rows,)
    kind: DateKind
    order: DateOrder


def read_table(sheet: Sheet[View], roles: Roles, options: ReadOptions) -> Dataset:
    roles = as_fitted(sheet, roles, options)
    table = _Table(sheet, roles, options)
    _refuse_stray_words(table, [name for name in roles.numeric if name in table.features])
    # Our part exports and fitted columns need no guessing.
    if not is_our_export(sheet.names) and options.fitted is None:
        roles = _guess_roles(sheet, table, roles, options.no_label)
    skipped = {roles.label, *roles.unused}
    features = [name for name in table.features if name not in skipped]
    dates = {name: table.dates(name) for name in features if table.has_dates(name)}
    nominal = {name: table.nominal(name) for name in features if table.has_words(name)}
    levels = {name: column.levels for name, column in nominal.items()}
    columns = Columns(features, levels, dates={name: column.kind for name, column in dates.items()})
    made = {name: column.codes for name, column in nominal.items()}
    made |= {name: column.seconds for name, column in dates.items()}
    cells = table.cells(features, made, options.decimal)
    roles = replace(roles, dates={name: column.order for name, column in dates.items()})
    roles = replace(roles, durations=[name for name in features if name in sheet.respellers])
    if options.fitted is None and not is_our_export(sheet.names):
        declared = {*roles.nominal, *sheet.levels}
        roles = replace(roles, loose=[name for name in nominal if name not in declared])
    return assemble(sheet, table.chunks, cells, columns, roles)


def _guess_roles(sheet: Sheet[View], table: "_Table", roles: Roles, no_label: bool) -> Roles:
    """Decide whether each undeclared column of words is prose, a slip, an id or the label."""
    declared = {*roles.nominal, *sheet.levels}
    words = [name for name in table.features if table.has_words(name) and name not in declared]
    _refuse_prose(sheet.name, [name for name in words if table.nominal(name).is_prose()])
    if not (roles.label or no_label) and len(table.features) > 1:
        stored = [name for name in table.features if name not in sheet.keys] or table.features
        roles = guess_label(sheet, roles, stored[-1], "the last column,")
    words = [name for name in words if name != roles.label]
    _refuse_stray_words(table, [name for name in words if not table.is_categorical(name)])
    ids = [name for name in words if table.nominal(name).is_id()]
    first, others = sheet.names[0], set(table.features) - {roles.label, *ids}
    if first in others and first not in roles.numeric and len(others) > 2:
        ids = [first] * table.numbers_rows(first) + ids
    if not ids:
        return roles
    notes.notice(
        f"{sheet.name}: set aside as an id, since its rows all differ: {listed(ids)}; "
        "--nominal or --numeric keeps such a column"
    )
    return replace(roles, id=roles.id or ids[0], unused=roles.unused + ids)


def _refuse_prose(source: str, names: list[str]) -> None:
    if names:
        subject = "column {} holds" if len(names) == 1 else "columns {} hold"
        every = repr(",".join(names[:12]))
        raise DataError(
            f"{source}: {subject.format(listed(names))} long, mostly distinct strings; "
            f"pass --text {every} for a corpus, or --ignore {every}"
        )


def _refuse_stray_words(table: "_Table", numeric: list[str]) -> None:
    for name in filter(table.has_words, numeric):
        place, cell = table.first_cell(name, numbers.WORD)
        raise DataError(
            f"{place}: {shown(cell)} in column {name!r} is not a number; mend it (or remove a row "
            f"of titles, units or totals), or pass --nominal {name!r} or --ignore {name!r}"
        )


def as_fitted(sheet: Sheet[View], roles: Roles, options: ReadOptions) -> Roles:
    """Give new data the fitted types, and leave its other columns out."""
    if (fitted := options.fitted) is None or not fitted_features(fitted):
        return roles
    numeric, nominal = (
        [sheet.names[at] for at in positions(sheet.names, wanted) if at is not None]
        for wanted in (fitted.numeric, fitted.nominal)
    )
    used = {*numeric, *nominal, roles.id, *roles.label_columns, *roles.unused}
    others = [name for name in sheet.names if name not in used]
    if not numeric and not nominal:
        raise DataError(f"{sheet.name}: it lacks the columns {listed(fitted_features(fitted))}")
    report_unseen(sheet.name, [name for name in others if name not in sheet.unnamed], fitted)
    unused = roles.unused + others
    return replace(roles, numeric=numeric, nominal=nominal, unused=unused, loose=fitted.loose)


def assemble(
    sheet: Sheet[View],
    chunks: Sequence[View],
    cells: list[Matrix],
    columns: Columns,
    roles: Roles,
) -> Dataset:
    if not len(columns):
        raise DataError(
            f"{sheet.name}: no column is left as a feature; "
            f"pass --text NAME if one of {listed(sheet.names)} is text"
        )

    def batch_of(pair: tuple[View, Matrix]) -> Batch:
        chunk, values = pair
        ids, labels = row_ids(sheet, chunk, roles), row_labels(sheet, chunk, roles)
        return Batch(ids, labels, values, groups=row_groups(sheet, chunk, roles))

    batches = map_all(batch_of, list(zip(chunks, cells, strict=True)))
    declared = declared_recipe(sheet, roles)
    classes = Classes.of((batch.labels for batch in batches), declared.classes)
    dense = all(isinstance(values, np.ndarray) for values in cells)
    recipe = Recipe(typed_roles(declared.roles, columns), classes.ordered())
    return Dataset(sheet.name, "dense" if dense else "sparse", batches, columns, recipe)


class _Table:
    """This holds the candidate features, parsed as numbers where they may be such."""

    def __init__(self, sheet: Sheet[View], roles: Roles, options: ReadOptions) -> None:
        self._sheet = sheet
        self._distinct: dict[str, pa.Array] = {}
        self._nominal: dict[str, _Nominal] = {}
        skipped = {roles.id, *roles.label_columns, *roles.unused}
        names = [name for name in sheet.names if name not in skipped]
        words = {*roles.nominal, *sheet.levels, *sheet.strings} - set(roles.numeric)
        parsed = [name for name in names if name not in words]
        self._position = {name: position for position, name in enumerate(parsed)}

        def parse(chunk: View) -> tuple[View, numbers.Numbers, Array]:
            if None in (found := positions(sheet.names, chunk.names)):
                new = chunk.names[found.index(None)]
                raise DataError(f"{sheet.name}: field {new!r} is in none of the first rows")
            result = chunk.numbers(parsed)
            return chunk, result, result.tally()

        wanted = [name for name in sheet.names if name not in roles.unused or name == roles.group]
        results = map_all(parse, sheet.chunks(wanted))
        self.chunks = [chunk for chunk, _, _ in results]
        self._numbers = [result for _, result, _ in results]
        nothing = np.zeros((len(parsed), numbers.KINDS), np.int64)
        self._tally = sum((tally for _, _, tally in results), nothing)
        # A delimiter at the end of every line makes a column of nothing.
        self.features = [name for name in names if not self._is_nothing(name)]
        self._fitted_orders = date_orders(sheet.names, options.fitted)
        self._first_orders = date_orders(sheet.names, options.first_input)
        first_nominal = options.first_input.nominal if options.first_input else []
        declared = {*roles.nominal, *sheet.levels, *first_nominal}
        # New data has dates only where the fitted data had them.
        is_new = bool(options.fitted and fitted_features(options.fitted))
        candidates = [n for n in self.features if n not in declared and self._has_text(n)]
        written = {name: self._written_dates(name) for name in ([] if is_new else candidates)}
        self._written = {name: cells for name, cells in written.items() if cells}

    def has_words(self, name: str) -> bool:
        return self._has_text(name) and not self.has_dates(name)

    def has_dates(self, name: str) -> bool:
        is_typed = name in self._sheet.dates and name in self._position
        follows_first = name in self._first_orders and self._has_text(name)
        return is_typed or follows_first or name in self._written or name in self._fitted_orders

    def _has_text(self, name: str) -> bool:
        return name not in self._position or bool(self._tally[self._position[name], numbers.WORD])

    def _written_dates(self, name: str) -> "DateCells | None":
        if not may_hold_dates((encoded := self._encoded(name)).dictionary):
            return None
        from textfss.io.sheets.dates import dates_in

        cells = dates_in(encoded.dictionary, np.bincount(encoded.indices.to_numpy()))
        # In an export of ours, a word among dates is a level and no slip.
        has_levels = cells and is_our_export(self._sheet.names) and cells.is_word().any()
        return None if has_levels else cells

    def dates(self, name: str) -> _Dates:
        from textfss.data.dates import kind_of
        from textfss.io.sheets import dates
        from textfss.io.sheets.date_cells import parse_dates

        if name in self._sheet.dates and not self._has_text(name):
            values = self._values(name)
            return _Dates(values, kind_of(values, self._sheet.dates[name]), "ymd")
        encoded = self._encoded(name)
        cells = self._written.get(name) or parse_dates(encoded.dictionary)
        codes, fitted = encoded.indices.to_numpy(), self._fitted_orders.get(name)

        def refusal(distinct: int, cause: str) -> DataError:
            place, cell = self._place(int((codes == distinct).argmax())), cells.texts[distinct]
            cure = "" if fitted else f", or pass --nominal {name!r} or --ignore {name!r}"
            return DataError(f"{place}: {shown(cell.as_py())} in column {name!r} {cause}{cure}")

        def elsewhere() -> DateOrder | None:
            # The rows that --where leaves out still show how the file writes its dates.
            found = dates.shared_order(self._unfiltered([name]))
            found = found or dates.shared_order(self._unfiltered(self._sheet.names))
            return found or dates.stated(self._first_orders.get(name))

        order = dates.settled_order(cells, fitted, elsewhere, refusal)
        seconds, kind = dates.date_values(cells, order, refusal)
        return _Dates(seconds[codes], kind, order)

    def _unfiltered(self, names: list[str]) -> Iterator[pa.Array]:
        for name in names:
            with suppress(DataError):  # An unused column may hold anything.
                parts = [replace(chunk, rows=None).strings(name) for chunk in self.chunks]
                yield pa.concat_arrays([single_strings(part).unique() for part in parts])

    def _place(self, row: int) -> str:
        starts = offsets_of(np.array([len(chunk) for chunk in self.chunks]))
        at = int(np.searchsorted(starts, row, "right")) - 1
        return self.chunks[at].place(row - int(starts[at]))

    def _values(self, name: str) -> Array:
        column = self._position[name]
        return np.concatenate([[], *(part.values[:, column] for part in self._numbers)])

    def numbers_rows(self, name: str) -> bool:
        """Tell whether a column counts rows from 0 or 1, which leaks a sorted file's classes."""
        if self._has_text(name) or self.has_dates(name):
            return False
        if len(values := self._values(name)) < MIN_NUMBERED_ROWS:
            return False
        # Numbers in the file's order are still known as such after --where has left some out.
        ahead = np.concatenate([chunk.row_numbers() for chunk in self.chunks]) - values
        if ahead[0] in (0, 1) and (ahead == ahead[0]).all():
            return True
        lowest = values.min()
        return lowest in (0, 1) and np.array_equal(np.sort(values) - lowest, np.arange(len(values)))

    def is_categorical(self, name: str) -> bool:
        """Tell whether a column is mostly words (`$5` is none), or a scale like 2, 3, 4, more."""
        if name not in self._position:
            return True
        counts = self._tally[self._position[name]]
        words, figures = counts[numbers.WORD], counts[: numbers.MISSING].sum()
        column = self.nominal(name)
        return are_mostly_words(words, figures, len(column.levels)) and not column.has_units()

    def nominal(self, name: str) -> _Nominal:
        if name not in self._nominal:
            encoded = self._encoded(name)
            del self._distinct[name]
            written = pc.utf8_trim_whitespace(encoded.dictionary)
            values = (unguard(written) if self._sheet.guarded else written).to_pylist()
            missing = ("",) if name in self._sheet.levels else MISSING_TEXTS
            pairs = zip(written.to_pylist(), values, strict=True)
            tidied = [None if cell in missing else tidy(value) for cell, value in pairs]
            levels = sorted({value for value in tidied if value})
            code_of: dict[str | None, int] = {level: code for code, level in enumerate(levels)}
            codes = np.array([code_of.get(value, np.nan) for value in tidied], float)
            self._nominal[name] = _Nominal(levels, codes[encoded.indices.to_numpy()])
        return self._nominal[name]

    def _encoded(self, name: str) -> pa.Array:
        """Return a column's distinct cells, with each row's position among them."""
        if name not in self._distinct:
            parts = pa.chunked_array(map_all(partial(self._part, name), self.chunks), _ENCODED)
            self._distinct[name] = parts.unify_dictionaries().combine_chunks()
        return self._distinct[name]

    def _part(self, name: str, chunk: View) -> pa.Array:
        if pa.types.is_list((strings := chunk.strings(name)).type):
            raise DataError(
                f"{self._sheet.name}: column {name!r} holds lists; "
                "name it with --label, --text or --ignore"
            )
        return (strings.fill_null("") if strings.null_count else strings).dictionary_encode()

    def cells(
        self, features: list[str], made: dict[str, Array], decimal: str | None
    ) -> list[Matrix]:
        """Return each chunk's cells. `made` has the (rows,) columns that are no plain numbers."""
        numeric = [name for name in features if name not in made]
        self._resolve_separators(numeric, decimal)
        sources = [self._position.get(name, 0) for name in features]
        as_parsed = sources == list(range(len(self._position)))
        cells: list[Matrix] = []
        start = 0
        for chunk, parsed in zip(self.chunks, self._numbers, strict=True):
            values = parsed.values
            if not as_parsed:
                shape = len(chunk), len(features)
                values = values.take(sources, axis=1) if numeric else np.empty(shape)
            for position, name in enumerate(features):
                if name in made:
                    values[:, position] = made[name][start : start + len(chunk)]
            cells.append(values)
            start += len(chunk)
        return cells

    def _resolve_separators(self, names: list[str], decimal: str | None) -> None:
        """Decide whether `1,234` is about one or about a thousand: by its column, or the table."""
        tally = self._tally[[self._position[name] for name in names]]
        overall = tally.sum(axis=0)
        for chunk in self.chunks:
            if chunk.rows is not None and overall[numbers.COMMA : numbers.MISSING].any():
                # The rows that --where leaves out still show how the file writes its numbers.
                overall += replace(chunk, rows=None).numbers(names).tally().sum(axis=0)
        if not decimal and numbers.decimal_mark(overall) in (None, self._sheet.fitted_decimal):
            decimal = self._sheet.fitted_decimal
        suggested = None if overall[numbers.COMMA] else self._sheet.decimal
        usual = numbers.decimal_mark(overall) or suggested
        for row in np.flatnonzero(tally[:, numbers.COMMA : numbers.MISSING].any(axis=1)):
            name, counts = names[row], tally[row]
            fallback = None if counts[numbers.COMMA] else usual
            mark = decimal or numbers.decimal_mark(counts) or fallback
            has_commas = counts[numbers.COMMA] or counts[numbers.COMMA_OR_GROUP]
            # To take 1.234 for a thousand needs more than the delimiter's word.
            by_table = overall[numbers.COMMA] and not self._sheet.has_numbers
            if mark == "," and not (decimal or has_commas or by_table):
                mark = None
            doubtful = numbers.COMMA if counts[numbers.COMMA] else numbers.COMMA_OR_GROUP
            if counts[doubtful] and (mark is None or (mark == "." and doubtful == numbers.COMMA)):
                place, cell = self.first_cell(name, doubtful)
                raise DataError(
                    f"{place}: is the comma in {shown(cell)}, column {name!r}, a decimal mark? "
                    "Write the column's numbers alike, or pass --decimal , or --decimal ."
                )
            grouped = numbers.POINT_OR_GROUP if mark == "," else numbers.COMMA_OR_GROUP
            for parsed in self._numbers if counts[grouped] else []:
                at = parsed.kinds[:, self._position[name]] == grouped, self._position[name]
                parsed.values[at] = np.rint(parsed.values[at] * 1000)

    def _is_nothing(self, name: str) -> bool:
        if name not in self._sheet.unnamed or name not in self._position:
            return False
        counts = self._tally[self._position[name]]
        return bool(counts.sum() == counts[numbers.MISSING])

    def first_cell(self, name: str, kind: int) -> tuple[str, str]:
        """Return the place and text of the column's first cell of this kind."""
        return next(
            (chunk.place(int(row)), single_strings(chunk.strings(name))[row].as_py())
            for chunk, parsed in zip(self.chunks, self._numbers, strict=True)
            for row in np.flatnonzero(parsed.kinds[:, self._position[name]] == kind)
        )
