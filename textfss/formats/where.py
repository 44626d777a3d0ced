"""`--where`: only the rows whose cells meet some conditions."""

import operator
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textfss import notes
from textfss.columns import name_key, positions
from textfss.dataset import Batch, Dataset
from textfss.errors import DataError, UsageError, counted, listed, shown
from textfss.formats import numbers
from textfss.formats.cells import GAP_MARKS, unguard
from textfss.formats.options import ReadOptions
from textfss.formats.render import number_strings
from textfss.formats.roles import find_column
from textfss.formats.rowkeys import row_labels
from textfss.formats.sheet import ID, LABEL, TEXT, Sheet
from textfss.formats.view import View
from textfss.native import Array
from textfss.recipe import Roles
from textfss.sparse import as_dense, take_columns
from textfss.spelling import text_key
from textfss.strings import offsets_of, string_array

_CONDITION = re.compile(r"(?s)\s*(.+?)\s*(!=|<=|>=|==?|<|>)\s*(.*?)\s*")
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_VALUES_SHOWN = 5


@dataclass(frozen=True)
class _Condition:
    column: str
    sign: str
    value: str

    def holds(self, cells: pa.Array, decimal: str | None, place: Callable[[int], str]) -> Array:
        """For each row. Of a list, one item must match; for `!=`, none may."""
        is_list = pa.types.is_list(cells.type)
        lengths = cells.value_lengths().fill_null(0).to_numpy() if is_list else np.ones(len(cells))
        bounds = offsets_of(lengths.astype(np.int32))
        encoded = (cells.flatten() if is_list else cells).fill_null("").dictionary_encode()
        codes = encoded.indices.to_numpy()

        def refusal(distinct: int, cause: str) -> DataError:
            row = np.searchsorted(bounds, (codes == distinct).argmax(), "right") - 1
            cell = shown(encoded.dictionary[distinct].as_py())
            return DataError(f"{place(int(row))}: {cell} in column {self.column!r} {cause}")

        if self.sign in _ORDERS:
            matches = self._in_order(encoded.dictionary, decimal, refusal)
            return np.diff(offsets_of(matches[codes])[bounds]) > 0
        wanted = {_key(value) for value in (self.value, *self.value.split(","))}
        matches = np.array([_key(cell) in wanted for cell in encoded.dictionary.to_pylist()], bool)
        found = np.diff(offsets_of(matches[codes])[bounds]) > 0
        return (found | ((lengths == 0) & ("" in wanted))) != (self.sign == "!=")

    def _in_order(
        self, cells: pa.Array, decimal: str | None, refusal: Callable[[int, str], DataError]
    ) -> Array:
        """A missing value is in no order."""
        compare, limit, parsed = (
            _ORDERS[self.sign],
            _limit(self.value),
            numbers.parse_numbers(cells),
        )
        values, kinds = parsed.values[:, 0], parsed.kinds[:, 0]
        if isinstance(limit, float):
            if (kinds == numbers.WORD).any():
                raise refusal(int((kinds == numbers.WORD).argmax()), "is not a number")
            if not decimal and (kinds == numbers.COMMA_OR_GROUP).any():
                doubtful = int((kinds == numbers.COMMA_OR_GROUP).argmax())
                raise refusal(doubtful, "is ambiguous; pass --decimal , or --decimal .")
            grouped = numbers.POINT_OR_GROUP if decimal == "," else numbers.COMMA_OR_GROUP
            return compare(np.where(kinds == grouped, np.rint(values * 1000), values), limit)
        matches = np.zeros(len(cells), bool)
        for at, cell in enumerate(cells.to_pylist()):
            if kinds[at] != numbers.GAP:
                try:
                    moment = _moment(cell.strip())
                except ValueError:
                    raise refusal(at, "is not a date such as 2024-01-31") from None
                matches[at] = compare(moment if type(limit) is datetime else moment.date(), limit)
        return matches


def _key(value: str) -> str:
    return "" if value.strip() in GAP_MARKS else re.sub(r"(?<=\d)\.0+$", "", text_key(value))


def _moment(text: str) -> datetime:
    moment = datetime.fromisoformat(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _limit(text: str) -> Any:
    """A number, a whole day or a moment."""
    for parse in float, date.fromisoformat, _moment:
        with suppress(ValueError):
            return parse(text)
    raise UsageError(f"--where: {shown(text)} is neither a number nor a date such as 2024-01-31")


def _conditions(
    source: str, names: list[str], roles: Roles, given: Sequence[str]
) -> list[_Condition]:
    """Where no column has such a name, `id`, `label` and `text` mean those that have the role."""
    by_role = {"id": roles.id, "label": roles.label, "text": next(iter(roles.text), None)}
    conditions = []
    for text in given:
        if not (parts := _CONDITION.fullmatch(text)):
            raise UsageError(f"--where {shown(text)}: write COLUMN=a,b, or use !=, <, <=, > or >=")
        name, sign, value = parts.groups()
        if sign in _ORDERS:
            _limit(value)
        in_role = by_role.get(name_key(name.lstrip("_")))
        if not in_role or positions(names, [name])[0] is not None:
            in_role = find_column(source, names, name, "--where")
        conditions.append(_Condition(in_role, sign, value))
    return conditions


class _Filter:
    def __init__(self, source: str, conditions: list[_Condition], decimal: str | None) -> None:
        self._source, self._conditions, self._decimal = source, conditions, decimal
        self._rows = self._kept = 0
        self._examples: list[str] = []

    def rows(self, cells_of: Callable[[str], pa.Array], place: Callable[[int], str]) -> Array:
        """The positions of the rows that meet every condition."""
        masks = []
        for condition in self._conditions:
            cells = cells_of(condition.column)
            masks.append(condition.holds(cells, self._decimal, place))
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
    """Before any type is worked out, so that the rows that are left out have no say in it."""
    if not options.where:
        return sheet
    conditions = _conditions(sheet.name, sheet.names, roles, options.where)
    tested = [own.column for own in conditions if own.column in sheet.names]

    def cells_of(chunk: View, name: str) -> pa.Array:
        if name == roles.label:
            return row_labels(sheet, chunk, roles)
        return unguard(chunk.cells(name)) if sheet.guarded else chunk.cells(name)

    def chunks(wanted: list[str]) -> Iterator[View]:
        passing = _Filter(sheet.name, conditions, options.decimal)
        for chunk in sheet.chunks([*wanted, *tested]):
            if len(rows := passing.rows(partial(cells_of, chunk), chunk.place)):
                yield replace(chunk, rows=rows)
        passing.report()

    return replace(sheet, chunks=chunks)


def filter_dataset(dataset: Dataset, options: ReadOptions) -> Dataset:
    """For a source that is no sheet: by its ids, its labels, and its text or columns."""
    if not options.where:
        return dataset
    columns, roles = dataset.columns, dataset.recipe.roles
    roles = Roles(roles.id or ID, roles.label or LABEL, [TEXT] * (dataset.kind == "corpus"))
    names = [*filter(None, [roles.id, roles.label]), *roles.text, *columns.names]
    conditions = _conditions(dataset.name, names, roles, options.where)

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
        passing = _Filter(dataset.name, conditions, ".")
        for batch in dataset.batches:
            if len(rows := passing.rows(partial(cells_of, batch), lambda row: dataset.name)):
                yield batch.take(rows)
        passing.report()

    return replace(dataset, batches=batches())
