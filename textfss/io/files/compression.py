"""Read and write compressed streams, and open zip archives that hold one file."""

import io
import re
import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import IO, Any

import pyarrow as pa

from textfss.io.files.endings import is_litter
from textfss.runtime.errors import DataError, listed

ZIP_MAGIC = b"PK\x03\x04"
_MAGIC = {
    "gzip": rb"\x1f\x8b",
    "bz2": rb"BZh[1-9](1AY&SY|\x17rE8P\x90)",
    "xz": rb"\xfd7zXZ\x00",
    "zstd": rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18",
}
_ANY_MAGIC = re.compile(b"|".join(b"(?P<%s>%s)" % (n.encode(), m) for n, m in _MAGIC.items()))
# These members show that a zip file is a workbook or a matrix, not an archive.
_FORMAT_MEMBER = re.compile(r"\[Content_Types]\.xml|mimetype|.*\.npy")
_STEP_BYTES = 1 << 17


def compression_in(head: bytes) -> str | None:
    found = _ANY_MAGIC.match(head)
    return found.lastgroup if found else None


def compressing(file: Any, compression: str) -> Any:
    if compression == "zstd":
        return pa.CompressedOutputStream(file, "zstd")
    if compression == "gzip":
        return import_module("isal.igzip").IGzipFile("", "wb", fileobj=file, mtime=0)
    return import_module("lzma" if compression == "xz" else "bz2").open(file, "wb")


def decompressing(file: Any, compression: str) -> Any:
    if compression == "gzip":
        return import_module("isal.igzip").IGzipFile("", "rb", fileobj=file)
    if compression == "bz2":
        return _Streams(file, import_module("bz2").BZ2Decompressor)
    if compression == "xz":
        lzma = import_module("lzma")
        return _Streams(file, partial(lzma.LZMADecompressor, lzma.FORMAT_XZ))
    zstd = import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")
    window = zstd.DecompressionParameter.window_log_max  # `zstd --long` passes the default
    return _Streams(file, partial(zstd.ZstdDecompressor, options={window: window.bounds()[1]}))


class _Streams(io.RawIOBase):
    """Read compressed streams that lie end to end, perhaps with zeros between them as padding.

    Python's own readers take a later stream that is padded or damaged for the end of the file.
    """

    def __init__(self, file: Any, new_decompressor: Callable[[], Any]) -> None:
        self._file = file
        self._new_decompressor = new_decompressor
        self._decompressor = new_decompressor()

    def readinto(self, buffer: Any) -> int:
        while True:
            stored = b""
            if self._decompressor.eof:
                stored = self._decompressor.unused_data.lstrip(b"\0")
                while not stored:
                    if not (stored := self._file.read(_STEP_BYTES)):
                        return 0
                    stored = stored.lstrip(b"\0")
                self._decompressor = self._new_decompressor()
            elif self._decompressor.needs_input and not (stored := self._file.read(_STEP_BYTES)):
                raise EOFError("it ends inside a stream")
            if data := self._decompressor.decompress(stored, min(len(buffer), _STEP_BYTES)):
                buffer[: len(data)] = data
                return len(data)


def only_member(name: str, file: IO[bytes]) -> IO[bytes] | None:
    """Open the one file in a zip archive. Return None if the zip is itself a format, like xlsx."""
    import zipfile

    try:
        archive = zipfile.ZipFile(file)
        names = [
            entry.filename
            for entry in archive.infolist()
            if not entry.is_dir() and not any(map(is_litter, entry.filename.split("/")))
        ]
        if any(map(_FORMAT_MEMBER.fullmatch, names)):
            return None
        if len(names) != 1:
            raise DataError(
                f"{name}: the archive holds {listed(names, 5) or 'nothing'}, not one file; "
                "unpack it, and name a file or the folder"
            )
        return archive.open(names[0])
    except (zipfile.BadZipFile, RuntimeError, ValueError, EOFError, OSError) as error:
        raise DataError(f"{name}: the zip data is cut off, damaged or locked ({error})") from None
