"""Open a file, a URL, a pipe or standard input as a stream of bytes, compressed or not."""

import io
import os
import shutil
import tempfile
from typing import IO, Any

from textfss.io.files.compression import ZIP_MAGIC, compression_in, decompressing, only_member
from textfss.io.files.endings import format_of, uncompressed
from textfss.io.files.urls import exists, is_url, open_url
from textfss.options.formats import traits_of
from textfss.runtime.errors import DataError

STDIN = "-"


class Source(io.RawIOBase):
    """A source fills every read but the last, so a pipe and a file give the same blocks."""

    def __init__(self, stream: Any, path: str, compression: str | None = None) -> None:
        self.path = path
        self.filename = path  # its ending tells the format; in an archive it is the member's
        self.name = "standard input" if path == STDIN else path
        self.id_prefix = "stdin" if path == STDIN else uncompressed(path).name
        self.position = 0
        self.size = os.fstat(stream.fileno()).st_size if type(stream) is io.FileIO else 0  # or pipe
        self._stream = stream
        self._compression = compression
        self._ahead = b""
        self.raw = self  # the bytes as stored, by which progress is measured

    def readable(self) -> bool:
        return True

    def close(self) -> None:
        super().close()
        self._stream.close()
        if self.raw is not self:
            self.raw.close()

    def peek(self, size: int) -> bytes:
        head = self.read(size)
        self._ahead = head + self._ahead
        self.position -= len(head)
        return head

    def readinto(self, buffer: Any) -> int:
        view = memoryview(buffer).cast("B")
        filled = min(len(view), len(self._ahead))
        view[:filled], self._ahead = self._ahead[:filled], self._ahead[filled:]
        try:
            while filled < len(view) and (count := self._stream.readinto(view[filled:])):
                filled += count
        except Exception as error:  # each decompressor has errors of its own
            if self._compression is None or isinstance(error, DataError):
                cause = getattr(error, "strerror", None) or error
                raise DataError(f"{self.name}: {cause}") from None
            raise DataError(
                f"{self.name}: the {self._compression} data is cut off or damaged ({error})"
            ) from None
        self.position += filled
        return filled

    def seekable_file(self) -> IO[bytes]:
        """Return the file itself or a temporary copy, for formats whose index is at the end."""
        if type(self._stream) is io.FileIO and self._stream.seekable():
            self._stream.seek(0)
            return self._stream
        copy = tempfile.TemporaryFile()  # noqa: SIM115 - the caller reads it
        shutil.copyfileobj(self, copy, 1 << 20)
        copy.seek(0)
        return copy


def is_file(path: str) -> bool:
    return exists(path) if is_url(path) else os.path.isfile(path)


def open_bytes(path: str) -> Any:
    """Open the file's bytes as they are stored, without decompressing them."""
    if is_url(path):
        return open_url(path)
    return io.FileIO(0, closefd=False) if path == STDIN else io.FileIO(path)


def open_source(path: str) -> Source:
    source = Source(open_bytes(path), path)
    try:
        return _unpacked(source)
    except BaseException:
        source.close()
        raise


def _unpacked(raw: Source) -> Source:
    head = raw.peek(10)
    if compression := compression_in(head):
        source = Source(decompressing(raw, compression), raw.path, compression)
    elif head.startswith(ZIP_MAGIC) and not traits_of(format_of(raw.path)).is_zip:
        file = raw.seekable_file()
        if member := only_member(raw.name, file):
            source = Source(member, raw.path, "zip")
            if compression := compression_in(source.peek(10)):
                source = Source(decompressing(source, compression), raw.path, compression)
            outer = raw.path.removesuffix(".zip")
            only_outer_tells = format_of(outer) and not format_of(member.name)
            source.filename = outer if only_outer_tells else member.name
            source.id_prefix = uncompressed(member.name).name
        else:
            file.seek(0)
            source = Source(file, raw.path)
    else:
        return raw
    source.raw = raw
    return source
