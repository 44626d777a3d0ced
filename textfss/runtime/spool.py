"""Set the memory budget, and keep what does not fit within it in temporary files."""

import io
import os
import pickle
import tempfile
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import count
from typing import Any, Generic, TypeVar

from textfss.runtime.errors import DataError

Item = TypeVar("Item")

_CONTAINER_LIMITS = "/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"
_READ_BYTES = 1 << 20  # at a time, so that a large item is not in memory twice
_memory: int | None = None


def set_memory(size: int | None) -> None:
    global _memory
    _memory = size


def memory() -> int:
    """Return the text passes' budget in bytes: by default half the machine's or the container's."""
    if _memory:
        return _memory
    sizes = []
    with suppress(AttributeError, ValueError):
        sizes.append(os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"))
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError), open(path, "rb") as file:
            sizes.append(int(file.read()))
    return min(sizes, default=8 << 30) // 2


class Spool(Generic[Item]):
    """A spool lets a stream that can be read once be read many times, by many threads at once.

    Items are saved, as the first reader draws them, to a file that has no name.
    So nothing is left behind however we end, and nobody else can write the pickles that we load.
    A forked child can read a spool whose stream had been drawn to its end.
    """

    def __init__(self, items: Iterable[Item] | None = None) -> None:
        self._source = None if items is None else iter(items)  # None once it has ended
        self._failure: BaseException | None = None
        self._process = os.getpid()
        self._drawing, self._seeking = threading.Lock(), threading.Lock()
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 - lives as long as the spool
        self._offsets = [0]
        weakref.finalize(self, self._file.raw.close)

    def __iter__(self) -> Iterator[Item]:
        for position in count():
            if (item := self._draw(position)) is not None:
                yield item
            elif position + 1 < len(self._offsets):
                yield pickle.load(io.BufferedReader(_Cursor(self._read, self._offsets[position])))
            else:
                return

    def append(self, item: Item) -> None:
        try:
            with self._seeking:
                self._file.seek(self._offsets[-1])
                pickle.dump(item, self._file, protocol=5)
                self._file.flush()
                self._offsets.append(self._file.tell())
        except OSError as error:
            raise DataError(
                f"temporary file in {tempfile.gettempdir()}: {error.strerror}; "
                "set TMPDIR to a folder with more room"
            ) from None

    def _draw(self, position: int) -> Item | None:
        """Draw and save the item at `position`. Return None if it is saved or there is none."""
        if self._source is None or position + 1 < len(self._offsets):
            return None
        if self._process != os.getpid():
            raise RuntimeError("a stream that is partly read cannot be shared with a forked child")
        with self._drawing:
            if self._source is None or position + 1 < len(self._offsets):
                return None
            if self._failure:  # or else the broken stream would seem to have ended
                raise self._failure
            try:
                if (item := next(self._source, None)) is None:
                    self._source = None
                else:
                    self.append(item)
            except BaseException as error:
                self._failure = error
                raise
            return item

    def _read(self, size: int, offset: int) -> bytes:
        # Forked children share the file's position, and no lock of ours reaches them.
        if hasattr(os, "pread"):
            return os.pread(self._file.fileno(), size, offset)
        with self._seeking:
            self._file.seek(offset)
            return self._file.read(size)


class _Cursor(io.RawIOBase):
    """A cursor gives each reader a separate position in a shared file."""

    def __init__(self, read: Callable[[int, int], bytes], offset: int) -> None:
        self._read, self._offset = read, offset

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._read(min(len(buffer), _READ_BYTES), self._offset)
        buffer[: len(data)] = data
        self._offset += len(data)
        return len(data)
