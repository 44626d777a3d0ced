"""Keep only the rows whose cells meet the conditions of `--where`."""

import operator
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Generic, TypeVar

import numpy as np
import pyarrow as pa

from textfss.arrays.offsets import offsets_of
from textfss.arrays.strings import string_array
from textfss.data.columns import name_key, positions
from textfss.data.dataset import Batch, Dataset, DateOrder, Roles
from textfss.data.spelling import text_key
from textfss.io.sheets import numbers
from textfss.io.sheets.cells import (
    MISSING_TEXTS,
    NUMBER,
    FindOrder,
    Refusal,
    may_hold_dates,
    unguard,
)
from textfss.io.sheets.options import ReadOptions
from textfss.io.sheets.render import column_strings
from textfss.io.sheets.roles import date_orders, find_column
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
Part = TypeVar("Part", View, Batch)


@dataclass(frozen=True)
class _Condition:
    column: str
    sign: str
    value: str
    is_nominal: bool  # then `=` never takes its cells for numbers
    decimal: str | None  # the decimal mark that was given
    usual_decimal: str | None  # the one that the delimiter suggests

    def holds(self, cells: pa.Array, place: Callable[[int], str], order: FindOrder) -> Array:
        """Return a (rows,) mask. Of a list, one item must match; for `!=`, none may."""
        is_list = pa.types.is_list(cells.type)
        lengths = cells.value_lengths().fill_null(0).to_numpy() if is_list else np.ones(len(cells))
        bounds = offsets_of(lengths.astype(np.int32))
        encoded = _items(cells).fill_null("").dictionary_encode()
        codes = encoded.indices.to_numpy()

        def refusal(distinct: int, cause: str) -> DataError:
            row = np.searchsorted(bounds, (codes == distinct).argmax(), "right") - 1
            cell = shown(encoded.dictionary[distinct].as_py())
            return DataError(f"{place(int(row))}: {cell} in column {self.column!r} {cause}")

        test = self._in_order if self.sign in _ORDERS else self._among
        found = np.diff(offsets_of(test(encoded.dictionary, refusal, order)[codes])[bounds]) > 0
        if self.sign not in _ORDERS and "" in self._wanted():
            found |= lengths == 0
        return found != (self.sign == "!=")

    def _wanted(self) -> set[str]:
        return {_key(value) for value in (self.value, *self.value.split(","))}

    def _among(self, cells: pa.Array, refusal: Refusal, order: FindOrder) -> Array:
        """Test cells for `=`. Numbers are equal by value, unless they are codes, such as `007`."""
        wanted, parsed = self._wanted(), numbers.parse_numbers(cells)
        keys = [_key(cell) for cell in cells.to_pylist()]
        matches = np.array([key in wanted for key in keys], bool)
        values = [self.value, *self.value.split(",")]
        if not self.is_nominal and may_hold_dates(string_array(values)):
            from textfss.io.sheets.date_limits import among_dates

            matches |= among_dates(cells, values, order)
        if self.is_nominal or (parsed.kinds == numbers.WORD).any():
            return matches
        if figures := [float(v) for v in wanted if re.fullmatch(NUMBER, v) and not _CODE.match(v)]:
            is_code = np.array([bool(_CODE.match(key)) for key in keys], bool)
            matches |= np.isin(self._values(parsed, refusal), figures) & ~is_code
        return matches | ((parsed.kinds[:, 0] == numbers.MISSING) & ("" in wanted))

    def _in_order(self, cells: pa.Array, refusal: Refusal, order: FindOrder) -> Array:
        """Compare cells with the limit. A missing value fails every comparison."""
        compare = _ORDERS[self.sign]
        if (limit := _number(self.value)) is not None:
            return compare(self._values(numbers.parse_numbers(cells), refusal), limit)
        from textfss.io.sheets.date_limits import Limit

        return compare(*Limit.of(self.value).paired_with(cells, order, refusal))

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


def _number(text: str) -> float | None:
    with suppress(ValueError):
        return float(text)
    return None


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
        if sign in _ORDERS and _number(value) is None:
            from textfss.io.sheets.date_limits import Limit

            Limit.of(value)  # A bad one is refused before any row is read.
        in_role = by_role.get(name_key(name.lstrip("_")))
        if not in_role or positions(names, [name])[0] is not None:
            in_role = find_column(source, names, name, "--where")
        decimals = options.decimal, usual_decimal
        conditions.append(_Condition(in_role, sign, value, in_role in roles.nominal, *decimals))
    return conditions


class _Filter(Generic[Part]):
    """This makes one pass over the parts, which are chunks or batches, with the given columns."""

    def __init__(
        self,
        source: str,
        parts: Iterable[Part],
        names: list[str],
        cells_of: Callable[[Part, str], pa.Array],
        fitted: Roles | None,
    ) -> None:
        self._source, self._names = source, names
        self._cells_of: Callable[[Part, str], pa.Array] = cells_of
        self._unread: Iterator[Part] = iter(parts)
        self._held: deque[Part] = deque()  # the part at hand, and those that were read ahead
        self._orders = date_orders(names, fitted)

    def rows(self, conditions: list[_Condition]) -> Iterator[tuple[Part, Array]]:
        """Yield the parts that have rows which meet every condition, and those rows' positions."""
        total = kept = 0
        examples = ""
        while self._held or self._read_ahead():
            part, masks = self._held[0], []
            place = part.place if isinstance(part, View) else lambda row: self._source
            for condition in conditions:
                cells = self._cells_of(part, condition.column)
                masks.append(condition.holds(cells, place, partial(self._order, condition.column)))
                if not total and not masks[-1].any():
                    found = listed(_items(cells).drop_null().unique()[:_VALUES_SHOWN].to_pylist())
                    examples += f"; {condition.column!r} has values such as {found}"
            rows = np.flatnonzero(np.logical_and.reduce(masks))
            total, kept = total + len(part), kept + len(rows)
            self._held.popleft()
            if len(rows):
                yield part, rows
        examples = "" if kept else examples
        notes.notice(f"{self._source}: --where keeps {kept:,} of {counted(total, 'row')}{examples}")

    def _read_ahead(self) -> bool:
        part = next(self._unread, None)
        self._held.extend([] if part is None else [part])
        return part is not None

    def _order(self, name: str) -> DateOrder | None:
        """Read on until a cell of the column settles its order, and failing that ask the others."""
        from textfss.io.sheets.dates import shared_order, stated

        order = stated(self._orders.get(name)) or shared_order(self._columns([name], self._held))
        while not order and self._read_ahead():
            order = shared_order(self._columns([name], [self._held[-1]]))
        if order := order or shared_order(self._columns(self._names, self._held)):
            self._orders[name] = order
        return order

    def _columns(self, names: list[str], parts: Iterable[Part]) -> Iterator[pa.Array]:
        for name in names:
            with suppress(DataError):  # An unused column may hold anything.
                yield pa.concat_arrays([_items(self._cells_of(p, name)).unique() for p in parts])


def _items(cells: pa.Array) -> pa.Array:
    return cells.flatten() if pa.types.is_list(cells.type) else cells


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
        if name in sheet.respellers:
            return sheet.respellers[name](chunk.cells(name))
        return unguard(chunk.cells(name)) if sheet.guarded else chunk.cells(name)

    def chunks(wanted: list[str]) -> Iterator[View]:
        parts = sheet.chunks([*wanted, *tested])
        passing = _Filter(sheet.name, parts, sheet.names, cells_of, options.fitted)
        return (replace(chunk, rows=rows) for chunk, rows in passing.rows(conditions))

    return replace(sheet, chunks=chunks)


def filter_dataset(dataset: Dataset, options: ReadOptions) -> Dataset:
    """Filter a source that is no sheet by its ids, its labels, and its text or columns."""
    if not options.where:
        return dataset
    columns, roles = dataset.columns, dataset.recipe.roles
    text = [TEXT] * (dataset.kind == "corpus")
    roles = Roles(roles.id or ID, roles.label or LABEL, text, nominal=list(columns.levels))
    keys = [*filter(None, [roles.id, roles.label]), *roles.text]
    # A term may be spelled like the label's column.
    features = [name for name in columns.names if not (columns.terms and name in keys)]
    names = [*(key for key in keys if key not in features), *features]
    conditions = _conditions(dataset.name, names, roles, replace(options, decimal="."), None)

    def cells_of(batch: Batch, name: str) -> pa.Array:
        if name not in features:
            return {roles.id: batch.ids, roles.label: batch.labels}.get(name, batch.cells)
        return column_strings(dataset, batch, name)

    passing = _Filter(dataset.name, dataset.batches, [*columns.levels], cells_of, options.fitted)
    return replace(dataset, batches=(batch.take(rows) for batch, rows in passing.rows(conditions)))
