"""The names of unfinished files, so that a signal handler can clear them away at any moment."""

import os
from contextlib import suppress

_drafts: set[str] = set()


def reserve(folder: str | os.PathLike[str]) -> str:
    """A path for a new file, which is ours to remove until it is renamed."""
    _drafts.add(path := os.path.join(folder, f".textfss-{os.urandom(8).hex()}"))
    return path


def remove(path: str) -> None:
    with suppress(OSError):
        os.unlink(path)
    _drafts.discard(path)


def remove_all() -> None:
    for path in list(_drafts):
        remove(path)
