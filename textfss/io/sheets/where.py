"""Keep only the rows whose cells meet the conditions of `--where`."""

import operator
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textfss.arrays.offsets import offsets_of
from textfss.arrays.sparse import as_dense, take_columns
from textfss.arrays.strings import string_array
from textfss.data.columns import name_key, positions
from textfss.data.dataset import Batch, Dataset, Roles
from textfss.data.spelling import text_key
from textfss.io.sheets import numbers
from textfss.io.sheets.cells import MISSING_TEXTS, NUMBER, unguard
from textfss.io.sheets.options import ReadOptions
from textfss.io.sheets.render import number_strings
from textfss.io.sheets.roles import find_column
from textfss.io.sheets.rowkeys import row_labels
from textfss.io.sheets.sheet import ID, LABEL, TEXT, Sheet
from textfss.io.sheets.view import View
from textfss.native import Array
from textfss.runtime import notes
from textfss.runtime.errors import DataError, UsageError, counted, listed, shown

_CONDITION = re.compile(r"(?s)\s*(.+?)\s*(!=|<=|>=|==?|<|>)\s*(.*?)\s*")
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_CODE = re.compile(r"0\d|\d{16}")  # or it has more digits than a float keeps
_VALUES_SHOWN = 5
Refusal = Callable[[int, str], DataError]  # takes a distinct cell's position, and the cause


@dataclass(frozen=True)
class _Condition:
    column: str
    sign: str
    value: str
    is_nominal: bool  # then `=` never takes its cells for numbers
    decimal: str | None  # the decimal mark that was given
    usual_decimal: str | None  # the one that the delimiter suggests

    def holds(self, cells: pa.Array, place: Callable[[int], str]) -> Array:
        """Return a (rows,) mask. Of a list, one item must match; for `!=`, none may."""
        is_list = pa.types.is_list(cells.type)
        lengths = cells.value_lengths().fill_null(0).to_numpy() if is_list else np.ones(len(cells))
        bounds = offsets_of(lengths.astype(np.int32))
        encoded = (cells.flatten() if is_list else cells).fill_null("").dictionary_encode()
        codes = encoded.indices.to_numpy()

        def refusal(distinct: int, cause: str) -> DataError:
            row = np.searchsorted(bounds, (codes == distinct).argmax(), "right") - 1
            cell = shown(encoded.dictionary[distinct].as_py())
            return DataError(f"{place(int(row))}: {cell} in column {self.column!r} {cause}")

        test = self._in_order if self.sign in _ORDERS else self._among
        found = np.diff(offsets_of(test(encoded.dictionary, refusal)[codes])[bounds]) > 0
        if self.sign not in _ORDERS and "" in self._wanted():
            found |= lengths == 0
        return found != (self.sign == "!=")

    def _wanted(self) -> set[str]:
        return {_key(value) for value in (self.value, *self.value.split(","))}

    def _among(self, cells: pa.Array, refusal: Refusal) -> Array:
        """Test cells for `=`. Numbers are equal by value, unless they are codes, such as `007`."""
        wanted, parsed = self._wanted(), numbers.parse_numbers(cells)
        keys = [_key(cell) for cell in cells.to_pylist()]
        matches = np.array([key in wanted for key in keys], bool)
        if self.is_nominal or (parsed.kinds == numbers.WORD).any():
            return matches
        if figures := [float(v) for v in wanted if re.fullmatch(NUMBER, v) and not _CODE.match(v)]:
            is_code = np.array([bool(_CODE.match(key)) for key in keys], bool)
            matches |= np.isin(self._values(parsed, refusal), figures) & ~is_code
        return matches | ((parsed.kinds[:, 0] == numbers.MISSING) & ("" in wanted))

    def _in_order(self, cells: pa.Array, refusal: Refusal) -> Array:
        """Compare cells with the limit. A missing value fails every comparison."""
        compare, limit = _ORDERS[self.sign], _limit(self.value)
        parsed = numbers.parse_numbers(cells)
        if isinstance(limit, float):
            return compare(self._values(parsed, refusal), limit)
        matches = np.zeros(len(cells), bool)
        for at, cell in enumerate(cells.to_pylist()):
            if parsed.kinds[at, 0] != numbers.MISSING:
                try:
                    moment = _moment(cell.strip())
                except ValueError:
                    raise refusal(at, "is not a date such as 2024-01-31") from None
                matches[at] = compare(moment if type(limit) is datetime else moment.date(), limit)
        return matches

    def _values(self, parsed: numbers.Numbers, refusal: Refusal) -> Array:
        """Read `1,234` and `1.234` by the column's other numbers, as is done in a table."""
        values, kinds, counts = parsed.values[:, 0], parsed.kinds[:, 0], parsed.tally()[0]
        if counts[numbers.WORD]:
            raise refusal(int((kinds == numbers.WORD).argmax()), "is not a number")
        mark = self.decimal or numbers.decimal_mark(counts)
        if not mark and counts[numbers.COMMA_OR_GROUP] and not (mark := self.usual_decimal):
            doubtful = int((kinds == numbers.COMMA_OR_GROUP).argmax())
            raise refusal(doubtful, "is ambiguous; pass --decimal , or --decimal .")
        grouped = numbers.POINT_OR_GROUP if mark == "," else numbers.COMMA_OR_GROUP
        return np.where(kinds == grouped, np.rint(values * 1000), values)


def _key(value: str) -> str:
    return "" if value.strip() in MISSING_TEXTS else text_key(value)


def _moment(text: str) -> datetime:
    moment = datetime.fromisoformat(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _limit(text: str) -> Any:
    """Parse a comparison's limit as a number, a whole day or a moment."""
    for parse in float, date.fromisoformat, _moment:
        with suppress(ValueError):
            return parse(text)
    raise UsageError(f"--where: {shown(text)} is neither a number nor a date such as 2024-01-31")


def _conditions(
    source: str, names: list[str], roles: Roles, options: ReadOptions, usual_decimal: str | None
) -> list[_Condition]:
    """Parse the conditions. `id`, `label` and `text` mean roles if no column has such a name."""
    by_role = {"id": roles.id, "label": roles.label, "text": next(iter(roles.text), None)}
    conditions = []
    for text in options.where:
        if not (parts := _CONDITION.fullmatch(text)):
            raise UsageError(f"--where {shown(text)}: write COLUMN=a,b, or use !=, <, <=, > or >=")
        name, sign, value = parts.groups()
        if sign in _ORDERS:
            _limit(value)
        in_role = by_role.get(name_key(name.lstrip("_")))
        if not in_role or positions(names, [name])[0] is not None:
            in_role = find_column(source, names, name, "--where")
        decimals = options.decimal, usual_decimal
        conditions.append(_Condition(in_role, sign, value, in_role in roles.nominal, *decimals))
    return conditions


class _Filter:
    def __init__(self, source: str, conditions: list[_Condition]) -> None:
        self._source, self._conditions = source, conditions
        self._rows = self._kept = 0
        self._examples: list[str] = []

    def rows(self, cells_of: Callable[[str], pa.Array], place: Callable[[int], str]) -> Array:
        """Return the positions of the rows that meet every condition."""
        masks = []
        for condition in self._conditions:
            cells = cells_of(condition.column)
            masks.append(condition.holds(cells, place))
            if not self._rows and not masks[-1].any():
                values = (cells.flatten() if pa.types.is_list(cells.type) else cells).drop_null()
                found = listed(values.unique()[:_VALUES_SHOWN].to_pylist())
                self._examples.append(f"; {condition.column!r} has values such as {found}")
        kept = np.flatnonzero(np.logical_and.reduce(masks))
        self._rows, self._kept = self._rows + len(masks[0]), self._kept + len(kept)
        return kept

    def report(self) -> None:
        examples = "" if self._kept else "".join(self._examples)
        rows = counted(self._rows, "row")
        notes.notice(f"{self._source}: --where keeps {self._kept:,} of {rows}{examples}")


def filter_sheet(sheet: Sheet[View], roles: Roles, options: ReadOptions) -> Sheet[View]:
    """Filter a sheet before types are worked out, so that dropped rows have no say in them."""
    if not options.where:
        return sheet
    declared = replace(roles, nominal=[*roles.nominal, *sheet.levels])
    conditions = _conditions(sheet.name, sheet.names, declared, options, sheet.decimal)
    tested = [condition.column for condition in conditions if condition.column in sheet.names]

    def cells_of(chunk: View, name: str) -> pa.Array:
        if name == roles.label:
            return row_labels(sheet, chunk, roles)
        return unguard(chunk.cells(name)) if sheet.guarded else chunk.cells(name)

    def chunks(wanted: list[str]) -> Iterator[View]:
        passing = _Filter(sheet.name, conditions)
        for chunk in sheet.chunks([*wanted, *tested]):
            if len(rows := passing.rows(partial(cells_of, chunk), chunk.place)):
                yield replace(chunk, rows=rows)
        passing.report()

    return replace(sheet, chunks=chunks)


def filter_dataset(dataset: Dataset, options: ReadOptions) -> Dataset:
    """Filter a source that is no sheet by its ids, its labels, and its text or columns."""
    if not options.where:
        return dataset
    columns, roles = dataset.columns, dataset.recipe.roles
    text = [TEXT] * (dataset.kind == "corpus")
    roles = Roles(roles.id or ID, roles.label or LABEL, text, nominal=list(columns.levels))
    names = [*filter(None, [roles.id, roles.label]), *roles.text, *columns.names]
    conditions = _conditions(dataset.name, names, roles, replace(options, decimal="."), None)

    def cells_of(batch: Batch, name: str) -> pa.Array:
        if name not in columns.names:
            return {roles.id: batch.ids, roles.label: batch.labels}.get(name, batch.cells)
        values = as_dense(take_columns(dataset.values(batch), [columns.names.index(name)]))[:, 0]
        is_missing = np.isnan(values)
        if name in columns.levels:
            codes = pa.array(np.where(is_missing, 0, values).astype(int), mask=is_missing)
            return string_array(columns.levels[name]).take(codes)
        return pc.if_else(is_missing, None, number_strings(values.astype(float)))

    def batches() -> Iterator[Batch]:
        passing = _Filter(dataset.name, conditions)
        for batch in dataset.batches:
            if len(rows := passing.rows(partial(cells_of, batch), lambda row: dataset.name)):
                yield batch.take(rows)
        passing.report()

    return replace(dataset, batches=batches())
