"""Keep track of unfinished outputs, so that a signal handler can remove them at any moment."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

Remover = Callable[[], object]

_removers: dict[Remover, bool] = {}  # True for one that may wait for a network
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_removers.clear)  # the drafts belong to the parent


def name() -> str:
    return f".textfss-{os.urandom(8).hex()}"


def add(remover: Remover, is_remote: bool = False) -> None:
    """Register `remover`. A signal may call it at any point, even while it is already running."""
    _removers[remover] = is_remote


def forget(remover: Remover) -> None:
    _removers.pop(remover, None)


@contextmanager
def removed_by(remover: Remover, is_remote: bool = False) -> Iterator[None]:
    """Call `remover` when the block ends, whether normally, by an error or by a signal."""
    add(remover, is_remote)
    try:
        yield
    finally:
        with suppress(Exception):
            remover()
        forget(remover)


def remove_all() -> None:
    for remover, _ in sorted(_removers.copy().items(), key=lambda pair: pair[1]):
        with suppress(Exception):
            remover()
