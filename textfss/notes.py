"""What the library has to say while it works. It never prints: a `Listener` decides."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import TypeVar

Item = TypeVar("Item")
Advance = Callable[[int], object]


class Listener:
    """The default sends notices to the `textfss` logger, and drops the rest."""

    def notice(self, message: str) -> None:
        logging.getLogger("textfss").warning(message)

    def aside(self, message: str) -> None:
        pass

    def tally(self, figures: dict[str, int | str]) -> None:
        pass

    @contextmanager
    def progress(self, task: str, total: int | None, unit: str) -> Iterator[Advance]:
        yield lambda amount: None


_listener = Listener()


def listen(listener: Listener) -> None:
    global _listener
    _listener = listener


class _Muted(Listener):
    def __init__(self, heard: Listener | None) -> None:
        self._heard = heard

    def notice(self, message: str) -> None:
        if self._heard:
            self._heard.notice(message)


@contextmanager
def muted(notices: bool = True) -> Iterator[None]:
    """For work that is repeated many times: no progress or figures, and by default no notices."""
    before = _listener
    listen(_Muted(None if notices else before))
    try:
        yield
    finally:
        listen(before)


def notice(message: str) -> None:
    """Say what was guessed, or left out and why."""
    _listener.notice(message)


def aside(message: str) -> None:
    """Say something that matters only to a person who is watching."""
    _listener.aside(message)


def tally(**figures: int | str) -> None:
    """Set figures of the closing summary. A later pass overrides an earlier one."""
    _listener.tally({name.replace("_", " "): value for name, value in figures.items()})


def progress(task: str, total: int | None, unit: str) -> AbstractContextManager[Advance]:
    return _listener.progress(task, total, unit)


def each(task: str, items: Sequence[Item], unit: str) -> Iterator[Item]:
    """The items, with progress."""
    with progress(task, len(items), unit) as advance:
        for item in items:
            yield item
            advance(1)
