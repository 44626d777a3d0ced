"""Inputs and outputs at fsspec URLs, such as s3://bucket/part-*.jsonl.gz."""

import io
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from textfss.errors import DataError, TextfssError, import_extra
from textfss.formats.target import Target


@contextmanager
def explained(url: str) -> Iterator[None]:
    """Each file system has errors of its own."""
    try:
        yield
    except TextfssError:
        raise
    except FileNotFoundError:
        raise DataError(f"{url}: no such file, folder or bucket") from None
    except Exception as error:
        cause = getattr(error, "strerror", None) or str(error) or type(error).__name__
        raise DataError(f"{url}: {cause.splitlines()[0]}") from None


def locate(url: str) -> tuple[Any, str]:
    """The file system, and the path in it."""
    fsspec = import_extra("fsspec", "cluster", "a URL")
    with explained(url):
        return fsspec.url_to_fs(url, use_listings_cache=False)  # a worker outlives a listing


def matches(url: str) -> dict[str, int]:
    """The files that a URL with or without `*` names, in order, and their sizes."""
    system, path = locate(url)
    with explained(url):
        if "*" not in path:
            info = system.info(path)
            if info["type"] == "directory":
                raise DataError(f"{url}: it is a folder; name its files, as in {url.rstrip('/')}/*")
            return {url: info["size"] or 0}
        found = sorted(system.glob(path, detail=True).items())
    files = {system.unstrip_protocol(n): i["size"] or 0 for n, i in found if i["type"] == "file"}
    if not files:
        raise DataError(f"{url}: no file matches")
    return files


def exists(url: str) -> bool:
    system, path = locate(url)
    with explained(url):
        return system.isfile(path)


def open_url(url: str) -> Any:
    system, path = locate(url)
    with explained(url):
        return system.open(path, "rb")


def require_bucket(url: str) -> None:
    """So that an output with nowhere to go fails before the work, not after it."""
    system, path = locate(url)
    with explained(url):
        if not system.exists(path.partition("/")[0] or "/"):
            raise FileNotFoundError


class Upload(Target):
    """Written to a temporary file, sent when it is complete, and named last."""

    _remote: Any = None

    def _open(self) -> io.BufferedWriter:
        require_bucket(self.path)
        self._copy = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115 - closed with the target
        return io.BufferedWriter(self._copy)

    def finish(self) -> None:
        system, path = locate(self.path)
        with explained(self.path):
            if self._sink is not self._file:
                self._sink.close()
            self._file.seek(0)
            self._remote = system.open(path, "wb", autocommit=False)
            with self._remote as remote:
                shutil.copyfileobj(self._copy, remote, 1 << 24)

    def publish(self) -> None:
        with explained(self.path):
            self._remote.commit()
        self._remote = None
        self.discard()

    def discard(self) -> None:
        if self._remote is not None:
            with suppress(Exception):
                self._remote.discard()
        super().discard()
