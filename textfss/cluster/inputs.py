"""Cut the inputs into shards that workers can read by themselves."""

import io
import math
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from textfss.data.dataset import Batch, Dataset
from textfss.io.files.blocks import is_utf8
from textfss.io.files.endings import format_of
from textfss.io.files.source import STDIN, Source, open_bytes, open_source
from textfss.io.files.urls import is_url
from textfss.io.formats.reading import from_source, id_prefixes, read, sized, source_names
from textfss.io.sheets.options import ReadOptions
from textfss.io.sheets.view import numbered_ids
from textfss.options.formats import traits_of
from textfss.runtime.errors import UsageError

PART_BYTES = 64 << 20
_SEARCH_BYTES = 1 << 16
_UNNUMBERED = "\0"  # starts an id whose number counts from the start of a part, not of its file


@dataclass(frozen=True)
class Shard:
    path: str  # in full, since a worker is in another folder
    name: str
    id_prefix: str
    source: str  # as in `Batch`
    start: int = 0
    end: int | None = None  # with an end, just the records that begin from `start` up to there
    record_start: bytes = b""  # as in `Format`

    def read(self, options: ReadOptions) -> Dataset | None:
        """Read the shard, or return None if it is a part of a file in which no record begins."""
        if os.path.isdir(self.path):
            return from_source(read([self.path], options), self.source)
        if self.end is None:
            source = open_source(self.path)
        else:
            part = _Part(open_bytes(self.path), self.start, self.end, self.record_start)
            source = Source(part, self.path)
            if not source.peek(1):
                source.close()
                return None
        source.name, source.id_prefix = self.name, self.id_prefix
        if self.start:
            source.name = f"{self.name} after byte {self.start:,}"
            source.id_prefix = _UNNUMBERED + self.id_prefix
        return from_source(read([self.path], options, lambda path: source), self.source)

    def renumbered(self, batch: Batch, rows_before: int) -> Batch:
        """Give a batch the ids that reading the whole file would give."""
        made_up = pc.starts_with(batch.ids, _UNNUMBERED)
        digits = pc.replace_substring_regex(pc.if_else(made_up, batch.ids, "0"), "(?s)^.*:", "")
        numbers = digits.cast(pa.int64()).to_numpy() + rows_before
        ids = pc.if_else(made_up, numbered_ids(self.id_prefix, numbers), batch.ids)
        return replace(batch, ids=ids)


def plan(paths: Sequence[str], options: ReadOptions) -> list[Shard]:
    if STDIN in paths:
        raise UsageError("--scheduler needs files that the workers can read, not standard input")
    paths, sizes = sized(paths)
    shards = []
    sources = source_names(paths) if len(paths) > 1 else [""]
    for name, size, prefix, source in zip(paths, sizes, id_prefixes(paths), sources, strict=True):
        path = name if is_url(name) else os.path.abspath(name)
        if not (is_url(path) or os.path.isfile(path) or os.path.isdir(path)):
            raise UsageError(f"{name}: --scheduler needs a file that the workers can read")
        # A part's rows are numbered by how many come before, which --where would hide.
        if size > PART_BYTES and not options.where and (first := _record_start(path, options)):
            count = math.ceil(size / PART_BYTES)
            cuts = (size * number // count for number in range(count + 1))
            shards += [Shard(path, name, prefix, source, *span, first) for span in pairwise(cuts)]
        else:
            shards.append(Shard(path, name, prefix, source))
    return shards


def _record_start(path: str, options: ReadOptions) -> bytes:
    """Return the byte that starts each record, or none if only reading from the top finds them."""
    first = traits_of(options.format or format_of(path)).record_start
    if not first or not is_utf8(options.encoding):
        return b""
    with open_bytes(path) as file:
        return first if file.read(4).removeprefix(b"\xef\xbb\xbf").startswith(first) else b""


class _Part(io.RawIOBase):
    def __init__(self, file: Any, start: int, end: int, record_start: bytes) -> None:
        self._file, self._boundary = file, b"\n" + record_start
        end, start = self._next_record(end), start and self._next_record(start)
        self._left = end - start
        file.seek(start)

    def readinto(self, buffer: Any) -> int:
        count = self._file.readinto(buffer[: self._left]) if self._left else 0
        self._left -= count
        return count

    def close(self) -> None:
        super().close()
        self._file.close()

    def _next_record(self, at: int) -> int:
        """Find the first line from `at` on that starts a record, or else the file's end."""
        while True:
            self._file.seek(at - 1)
            data = self._file.read(_SEARCH_BYTES)
            if (found := data.find(self._boundary)) >= 0:
                return at + found
            if len(data) < 2:
                return at - 1 + len(data)
            at += len(data) - 1
