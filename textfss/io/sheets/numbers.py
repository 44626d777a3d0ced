"""Read numbers as people write them, and say how each cell was written."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textfss.arrays.strings import buffers, read_word
from textfss.native import Array, kernel
from textfss.native.primitives import signed, trailing_zeros

# These are the kinds of cell. `1.234` and `1,234` may have a decimal mark or group thousands.
WHOLE, POINT, COMMA, POINT_OR_GROUP, COMMA_OR_GROUP, MISSING, WORD = range(7)
KINDS = 7
_GROUPED = 7  # digits and several separators, which a regex decides
_INEXACT = 8  # added to a kind: the digits do not fit a float exactly, so Arrow rounds them

_POWERS = 10.0 ** np.arange(23)  # the exact ones
_NA, _NAN, _N_A, _NULL, _EXCEL_NA = (
    np.uint64(int.from_bytes(word, "little")) for word in (b"na", b"nan", b"n/a", b"null", b"#n/a")
)
_BYTE, _POINT = np.uint64(255), np.uint64(ord(".") ^ ord("0"))
_ZEROS, _PAST_NINE, _HIGH_BITS = (np.uint64(0x0101010101010101 * byte) for byte in (48, 118, 128))
_GROUPINGS = (
    (POINT, r"\d{1,3}(,\d{3})+(\.\d*)?", "[,]"),
    (COMMA, r"\d{1,3}(\.\d{3})+(,\d*)?", "[.]"),
    (WHOLE, r"\d{1,3}([ '\x{a0}\x{202f}]\d{3})+([.,]\d*)?", r"[ '\x{a0}\x{202f}]"),
)


@dataclass(frozen=True)
class Numbers:
    values: Array  # (rows, columns); NaN if missing or a word; `1,234` and `1.234` are both 1.234
    kinds: Array  # (rows, columns)

    def tally(self) -> Array:
        """Count the cells of each kind in each column, as (columns, KINDS)."""
        counts = np.zeros((self.kinds.shape[1], KINDS), np.int64)
        _tally(self.kinds, counts)
        return counts


def parse_numbers(cells: pa.Array, width: int = 1, columns: list[int] | None = None) -> Numbers:
    """Parse some columns of (rows * width,) cells, laid out row by row. A null must be empty."""
    chosen = np.arange(width) if columns is None else np.array(columns, np.int64)
    shape = len(cells) // width, len(chosen)
    values, kinds = np.empty(shape), np.empty(shape, np.uint8)
    if _parse(*buffers(cells), width, chosen, _POWERS, values, kinds):
        flat_values, flat_kinds = values.reshape(-1), kinds.reshape(-1)
        left = np.flatnonzero(flat_kinds >= _GROUPED)
        rows, positions = np.divmod(left, len(chosen))
        texts = cells.take(rows * width + chosen[positions])
        flat_values[left], flat_kinds[left] = _finish(texts, flat_kinds[left])
    return Numbers(values, kinds)


def decimal_mark(counts: Array) -> str | None:
    """Return the decimal mark that a (KINDS,) tally shows, if it shows just one."""
    point, comma = counts[POINT], counts[COMMA]
    return "." if point and not comma else "," if comma and not point else None


def _finish(texts: pa.Array, kinds: Array) -> tuple[Array, Array]:
    grouped = kinds == _GROUPED
    kinds = np.where(grouped, WORD, kinds - _INEXACT)
    if grouped.any():
        texts = pc.ascii_trim_whitespace(texts)
        for kind, pattern, separators in _GROUPINGS:
            fits = pc.match_substring_regex(texts, f"^[+-]?{pattern}$")
            kinds[fits.to_numpy(zero_copy_only=False)] = kind
            texts = pc.if_else(fits, pc.replace_substring_regex(texts, separators, ""), texts)
        texts = pc.if_else(kinds == WORD, "nan", texts)
    try:
        values = texts.cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        texts = pc.replace_substring(pc.ascii_trim_whitespace(texts), ",", ".")
        values = texts.cast(pa.float64()).to_numpy()
    finite = np.isfinite(values)
    return np.where(finite, values, np.nan), np.where(finite, kinds, WORD)


def _is_digit(byte: int) -> bool:
    return 48 <= byte <= 57


def _kind_of_word(data: Array, start: int, end: int) -> int:
    length = end - start
    if length == 0 or (length == 1 and data[start] == 63):  # ?
        return MISSING
    if length <= 4:
        mask = (np.uint64(1) << np.uint64(8 * length)) - np.uint64(1)
        word = (read_word(data, start) | np.uint64(0x20202020)) & mask  # lower case
        if word in (_NA, _NAN, _N_A, _NULL, _EXCEL_NA):
            return MISSING
    is_grouped = length >= 5 and _is_digit(data[start + 1 if data[start] < 48 else start])
    for at in range(start + 1, end if is_grouped else 0):
        byte = data[at]
        is_grouped = is_grouped and (_is_digit(byte) or byte in (32, 39, 44, 46) or byte >= 128)
    return _GROUPED if is_grouped else WORD


def _parse_short(data: Array, start: int, end: int, powers: Array) -> tuple[float, int]:
    """Read the usual cell, of up to eight digits or a point, with no branch. Else give WORD."""
    negative = read_word(data, start) & _BYTE == 45
    word, length = read_word(data, start + negative), end - start - negative
    figures = (word ^ _ZEROS) << np.uint64(8 * (8 - length) & 63)  # the last is the highest byte
    others = (figures + _PAST_NINE | figures) & _HIGH_BITS
    point = others >> np.uint64(7)  # a 1 in its byte
    has_point = point != 0
    is_plain = (point & point - np.uint64(1) == 0) & (figures & point * _BYTE == point * _POINT)
    before = (point - np.uint64(1)) * np.uint64(has_point)
    figures = figures & ~(before | point * _BYTE) | (figures & before) << np.uint64(8)
    figures = (figures * np.uint64(10) + (figures >> np.uint64(8))) & np.uint64(0x00FF00FF00FF00FF)
    figures = (figures * np.uint64(100) + (figures >> np.uint64(16))) & np.uint64(0xFFFF0000FFFF)
    figures = (figures * np.uint64(10_000) + (figures >> np.uint64(32))) & np.uint64(0xFFFFFFFF)
    decimals = (7 - (trailing_zeros(point) >> 3)) * has_point
    may_group = (decimals == 3) & (length >= 5) & (length <= 7) & (word & _BYTE != 48)
    kind = POINT * has_point + (POINT_OR_GROUP - POINT) * may_group
    fits = is_plain & (has_point < length) & (length <= 8)
    return signed(figures) / powers[decimals] * (1 - 2 * negative), kind if fits else WORD


def _parse_number(data: Array, start: int, end: int, powers: Array) -> tuple[float, int]:
    """Read any cell. Digits and a power of ten that are both exact floats round correctly."""
    while start < end and data[start] in (9, 32):
        start += 1
    while start < end and data[end - 1] in (9, 32):
        end -= 1
    negative = start < end and data[start] == 45
    first = at = start + (negative or (start < end and data[start] == 43))
    digits = 0
    while at < end and _is_digit(data[at]):
        digits = digits * 10 + signed(data[at]) - 48
        at += 1
    whole, decimals, kind = at - first, 0, WHOLE
    if at < end and data[at] in (44, 46):
        kind = POINT if data[at] == 46 else COMMA
        at += 1
        while at < end and _is_digit(data[at]):
            digits = digits * 10 + signed(data[at]) - 48
            at += 1
        decimals = at - first - whole - 1
        if decimals == 3 and 1 <= whole <= 3 and data[first] != 48 and at == end:
            kind += POINT_OR_GROUP - POINT
    exponent = 0
    if at + 1 < end and data[at] in (69, 101):
        downward = data[at + 1] == 45
        at += 1 + (at + 2 < end and (downward or data[at + 1] == 43))
        while at < end and _is_digit(data[at]):
            exponent = min(exponent * 10 + signed(data[at]) - 48, 9999)
            at += 1
        exponent = -exponent if downward else exponent
    if at < end or whole + decimals == 0:
        return np.nan, _kind_of_word(data, start, end)
    exponent -= decimals
    if whole + decimals > 18 or digits > 2**53 or abs(exponent) > 22:
        return np.nan, kind + _INEXACT
    value = digits / powers[-exponent] if exponent < 0 else digits * powers[exponent]
    return (-value if negative else value), kind


@kernel
def _parse(
    data: Array,
    offsets: Array,
    width: int,
    columns: Array,
    powers: Array,
    values: Array,
    kinds: Array,
) -> int:
    """Fill the (rows, columns) `values` and `kinds`. Return how many cells `_finish` must read."""
    left = 0
    for row in range(len(values)):
        for position in range(len(columns)):
            cell = row * width + columns[position]
            start, end = signed(offsets[cell]), signed(offsets[cell + 1])
            value, kind = _parse_short(data, start, end, powers)
            if kind == WORD:
                value, kind = _parse_number(data, start, end, powers)
            values[row, position], kinds[row, position] = value, kind
            left += kind >= _GROUPED
    return left


@kernel
def _tally(kinds: Array, counts: Array) -> None:
    for row in range(len(kinds)):
        for column in range(kinds.shape[1]):
            counts[column, kinds[row, column]] += 1
