"""Cut text input into blocks of valid UTF-8 that end where a line does."""

import codecs
import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from textfss.arrays.strings import from_buffers
from textfss.io.files.source import Source
from textfss.native import Array, kernel
from textfss.native.primitives import count_ones, match_mask, trailing_zeros
from textfss.runtime.errors import DataError

BLOCK_BYTES = 6 << 20
MAX_ROW_BYTES = 256 << 20
LF, CR, SPACE = 10, 13, 32

# Undecodable input becomes invalid UTF-8, so one check finds the place in every encoding.
codecs.register_error("textfss.invalid", lambda error: ("\udcff", getattr(error, "end", 0)))


@dataclass(frozen=True)
class Block:
    data: Array
    line: int  # the number of its first line
    is_last: bool

    def line_at(self, position: int) -> int:
        return self.line + count_lines(self.data[:position])


class TextBlocks:
    """Iterate over a source's blocks. The last may be empty; cuts depend on the text alone."""

    def __init__(self, source: Source, encoding: str, whole_lines: bool = True) -> None:
        self._name = source.name
        self._encoding = encoding
        self._stream: Any = source if is_utf8(encoding) else _Transcoded(source, encoding)
        self._whole_lines = whole_lines
        self._used = 0

    def use_only(self, size: int) -> None:
        """Have the rest of the current block, an unfinished row, start the next one."""
        self._used = size

    def __iter__(self) -> Iterator[Block]:
        carry = np.frombuffer(self._stream.read(3).removeprefix(codecs.BOM_UTF8), np.uint8)
        line, is_last = 1, False
        while not is_last:
            if len(carry) >= MAX_ROW_BYTES:
                raise DataError(
                    f"{self._name}, line {line}: this row passes the limit of "
                    f"{MAX_ROW_BYTES >> 20} MB, or opens a quote that is never closed"
                )
            # Doubling keeps a long row linear in time.
            size = max(min(2 * len(carry), MAX_ROW_BYTES), len(carry) + BLOCK_BYTES)
            data = pooled(size)
            data[: len(carry)] = carry
            filled = len(carry) + self._stream.readinto(data[len(carry) :])
            is_last = filled < size
            self._used = filled if is_last else _last_break(data, self._whole_lines)
            if self._used or is_last:
                block = Block(data[: self._used], line, is_last)
                check_text(block, self._name, self._encoding)
                yield block
            line += count_lines(data[: self._used])
            carry = data[self._used : filled].copy()


class _Transcoded(io.RawIOBase):
    def __init__(self, source: Source, encoding: str) -> None:
        self._source = source
        self._encoding = encoding
        self._text = io.TextIOWrapper(io.BufferedReader(source), encoding, "textfss.invalid", "")
        self._ready = bytearray()

    def readinto(self, buffer: Any) -> int:
        try:
            while len(self._ready) < len(buffer) and (text := self._text.read(1 << 20)):
                self._ready += text.encode("utf-8", "surrogatepass")
        except UnicodeError as error:
            raise DataError(
                f"{self._source.name}: not {self._encoding} ({error}); check --encoding"
            ) from None
        size = min(len(buffer), len(self._ready))
        memoryview(buffer)[:size] = self._ready[:size]
        del self._ready[:size]
        return size


def pooled(size: int) -> Array:
    """Take bytes from Arrow's pool, which reuses large blocks rather than fault in new pages."""
    return np.frombuffer(pa.allocate_buffer(size), np.uint8)


def is_utf8(encoding: str) -> bool:
    return codecs.lookup(encoding).name in ("utf-8", "utf-8-sig")


def check_text(block: Block, name: str, encoding: str) -> None:
    head = block.data[:64].tobytes() if block.line == 1 else b""
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or head.count(0) > 8:
        raise DataError(
            f"{name}, line 1: not {encoding} text; name its encoding, such as --encoding utf-16"
        )
    try:
        from_buffers(block.data, np.array([0, len(block.data)], np.int32)).validate(full=True)
    except pa.ArrowInvalid:
        try:
            str(block.data.data, "utf-8")
        except UnicodeDecodeError as error:
            byte = f"byte 0x{block.data[error.start]:02x}" if is_utf8(encoding) else "a byte"
            raise DataError(
                f"{name}, line {block.line_at(error.start)}: {byte} is not valid {encoding}; "
                "name the file's encoding, such as --encoding latin-1"
            ) from None


def find_any(data: Array, at: int, first: int, second: int, third: int) -> int:
    """In a kernel, find the first of any of three bytes from `at` on, or return the length."""
    while at + 64 <= len(data):
        found = match_mask(data, at, first) | match_mask(data, at, second)
        found |= match_mask(data, at, third)
        if found:
            return at + trailing_zeros(found)
        at += 64
    while at < len(data) and data[at] != first and data[at] != second and data[at] != third:
        at += 1
    return at


def after_line_end(data: Array, at: int) -> int:
    """In a kernel, return the position after the LF, CR or CR LF that is at `at`."""
    return min(at + 1 + (at + 1 < len(data) and data[at] == CR and data[at + 1] == LF), len(data))


def lines_between(data: Array, start: int, end: int) -> int:
    """In a kernel, count the line ends (LF, CR or CR LF) in `data[start:end]`."""
    lines = 0
    while start + 65 <= end:
        lone_returns = match_mask(data, start, CR) & ~match_mask(data, start + 1, LF)
        lines += count_ones(match_mask(data, start, LF) | lone_returns)
        start += 64
    for at in range(start, end):
        lines += data[at] == LF or (data[at] == CR and (at + 1 == end or data[at + 1] != LF))
    return lines


@kernel
def count_lines(data: Array) -> int:
    return lines_between(data, 0, len(data))


@kernel
def _last_break(data: Array, whole_lines: bool) -> int:
    """Find the last place to cut, or 0. It is never between CR and LF, nor inside a character."""
    for at in range(len(data) - 2, -1, -1):
        byte = data[at]
        ends = byte in (LF, CR) or (byte < 128 and not whole_lines)
        if ends and not (byte == CR and data[at + 1] == LF):
            return at + 1
    return 0


def whole_lines(data: Array, size: int) -> Array:
    """Return the lines in the first `size` bytes, or all the data if the first line is longer."""
    return data[: _last_break(data[:size], True) or None] if len(data) > size else data
