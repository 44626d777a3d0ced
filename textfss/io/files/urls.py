"""Reach inputs and outputs at fsspec URLs, such as s3://bucket/part-*.jsonl.gz."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from textfss.io.files.patterns import is_match, reach
from textfss.runtime.errors import DataError, TextfssError, import_extra


def is_url(path: str) -> bool:
    return "://" in path and bool(re.match(r"[A-Za-z][A-Za-z0-9+]+://", path))


@contextmanager
def explained(url: str) -> Iterator[None]:
    """Turn the errors of any file system, which all differ, into a `DataError` for this URL."""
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
    """Return a URL's file system, and its path in that."""
    fsspec = import_extra("fsspec", "cluster", "a URL")
    with explained(url):
        return fsspec.url_to_fs(url, use_listings_cache=False)  # a worker outlives a listing


def matches(url: str) -> dict[str, int]:
    """Return the files that a URL with or without `*` names, in order, with their sizes."""
    system, path = locate(url)
    with explained(url):
        if "*" not in path:
            info = system.info(path)
            if info["type"] == "directory":
                raise DataError(f"{url}: it is a folder; name its files, as in {url.rstrip('/')}/*")
            return {url: info["size"] or 0}
        folder, depth = reach(path)
        found = system.find(folder, maxdepth=depth, detail=True)
    files = {
        system.unstrip_protocol(name): info["size"] or 0
        for name, info in sorted(found.items())
        if is_match(path, name) and info["type"] == "file"
    }
    if not files:
        raise DataError(f"{url}: no file matches")
    return files


def includes(pattern: str, path: str) -> bool:
    """Tell whether a URL, perhaps with `*`, names this URL or path, or would once that exists."""
    if (wanted := local_path(pattern)) and (other := local_path(path)):
        return is_match(*(Path(os.path.realpath(name)).as_posix() for name in (wanted, other)))
    if not is_url(path):
        return False
    (system, wanted), (other_system, other) = locate(pattern), locate(path)
    return system == other_system and is_match(wanted, other)


def local_path(path: str) -> str | None:
    """Return a local path as it is, the path of a file:// URL, and None for any other URL."""
    if not is_url(path):
        return path
    system, inside = locate(path)
    return inside if _is_local(system) else None


def _is_local(system: Any) -> bool:
    from fsspec.implementations.local import LocalFileSystem

    return isinstance(system, LocalFileSystem)


def move(system: Any, source: str, target: str) -> None:
    """Move a file. Avoid `mv` on a system that cannot rename, as it takes names for patterns."""
    if not _is_local(system):
        with suppress(NotImplementedError):
            system.cp_file(source, target)
            system.rm_file(source)
            return
    system.mv(source, target)


def abort_uploads(system: Any, folder: str) -> None:
    """Abort unfinished uploads, which S3 keeps and charges for, though no listing shows them."""
    if hasattr(system, "call_s3"):
        bucket, prefix, _ = system.split_path(folder)
        found = system.call_s3("list_multipart_uploads", Bucket=bucket, Prefix=f"{prefix}/")
        for upload in found.get("Uploads", ()):
            with suppress(OSError):  # it has just been finished
                names = {"Bucket": bucket, "Key": upload["Key"], "UploadId": upload["UploadId"]}
                system.call_s3("abort_multipart_upload", **names)


def exists(url: str) -> bool:
    system, path = locate(url)
    with explained(url):
        return system.isfile(path)


def open_url(url: str) -> Any:
    system, path = locate(url)
    with explained(url):
        return system.open(path, "rb")


def require_bucket(url: str) -> None:
    """Check that the bucket exists, so that an output with nowhere to go fails before the work."""
    system, path = locate(url)
    with explained(url):
        if not system.exists(path.partition("/")[0] or "/"):
            raise FileNotFoundError
