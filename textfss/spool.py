"""The memory that we may use, and temporary files for what does not fit in it."""

import os
import pickle
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count
from typing import Generic, TypeVar

from textfss.errors import DataError

Item = TypeVar("Item")

_CONTAINER_LIMITS = "/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"
_memory: int | None = None


def set_memory(size: int | None) -> None:
    global _memory
    _memory = size


def memory() -> int:
    """The text passes' budget in bytes. By default, half of the machine's or the container's."""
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
    """Lets a stream that can be read once be read many times.

    Items are saved, as the first reader draws them, to a file that has no name.
    So nothing is left behind however we end, and nobody else can write the pickles that we load.
    """

    def __init__(self, items: Iterable[Item] = ()) -> None:
        self._source = iter(items)
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 - lives as long as the spool
        self._offsets = [0]
        weakref.finalize(self, self._file.raw.close)

    def __iter__(self) -> Iterator[Item]:
        for position in count():
            if position + 1 < len(self._offsets):
                self._file.seek(self._offsets[position])
                yield pickle.load(self._file)
            elif (item := next(self._source, None)) is not None:
                self.append(item)
                yield item
            else:
                return

    def append(self, item: Item) -> None:
        try:
            self._file.seek(self._offsets[-1])
            pickle.dump(item, self._file, protocol=5)
            self._file.flush()
        except OSError as error:
            raise DataError(
                f"temporary file in {tempfile.gettempdir()}: {error.strerror}; "
                "set TMPDIR to a folder with more room"
            ) from None
        self._offsets.append(self._file.tell())
