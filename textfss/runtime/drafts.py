"""Unfinished outputs, so that a signal handler can clear them away at any moment."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

Remover = Callable[[], object]

_removers: dict[Remover, bool] = {}  # and whether each may wait for a network
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_removers.clear)  # they are the parent's


def name() -> str:
    return f".textfss-{os.urandom(8).hex()}"


def add(remover: Remover, is_remote: bool = False) -> None:
    """A signal may call `remover` at any point of the work, even in the midst of itself."""
    _removers[remover] = is_remote


def forget(remover: Remover) -> None:
    _removers.pop(remover, None)


@contextmanager
def removed_by(remover: Remover, is_remote: bool = False) -> Iterator[None]:
    """Call it when the block ends, however that is."""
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
