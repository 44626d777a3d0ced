"""Pass notices, progress and figures to a `Listener`, since the library itself never prints."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")
Advance = Callable[[int], object]


class Listener:
    """This default listener sends notices to the `textfss` logger, and drops everything else."""

    def notice(self, message: str) -> None:
        logging.getLogger("textfss").warning(message)

    def aside(self, message: str) -> None:
        pass

    def recap(self, message: str) -> None:
        pass

    def tally(self, figures: dict[str, int | str]) -> None:
        pass

    @contextmanager
    def progress(self, task: str, total: int | None, unit: str) -> Iterator[Advance]:
        yield lambda amount: None


_listener = Listener()
# What is muted belongs to a thread or a task, and to the work that it hands to `parallel`.
_drops_notices = ContextVar("drops_notices", default=False)
_drops_the_rest = ContextVar("drops_the_rest", default=False)
_rewording = ContextVar[Callable[[str], str]]("rewording", default=str)


def listen(listener: Listener) -> None:
    """Make `listener` the one that hears the whole process."""
    global _listener
    _listener = listener


@contextmanager
def muted(notices: bool = True) -> Iterator[None]:
    """Silence progress, figures and by default notices, for work that is repeated many times."""
    tokens = _drops_the_rest.set(True), _drops_notices.set(notices or _drops_notices.get())
    try:
        yield
    finally:
        for token in tokens:
            token.var.reset(token)


@contextmanager
def reworded(rewording: Callable[[str], str]) -> Iterator[None]:
    """Pass each notice through a function, for a door whose users know things by other names."""
    token = _rewording.set(rewording)
    try:
        yield
    finally:
        _rewording.reset(token)


def _audience() -> Listener:
    """Return the listener for everything but notices, which is a silent one while muted."""
    return Listener() if _drops_the_rest.get() else _listener


def notice(message: str) -> None:
    """Say what was guessed, or left out and why."""
    if not _drops_notices.get():
        _listener.notice(_rewording.get()(message))


def aside(message: str) -> None:
    """Say something that matters only to a person who is watching."""
    _audience().aside(message)


def recap(message: str) -> None:
    """Say something unsurprising, which can wait for the closing summary."""
    _audience().recap(message)


def tally(**figures: int | str) -> None:
    """Set figures of the closing summary. A later pass overrides an earlier one."""
    _audience().tally({name.replace("_", " "): value for name, value in figures.items()})


def progress(task: str, total: int | None, unit: str) -> AbstractContextManager[Advance]:
    return _audience().progress(task, total, unit)


def each(task: str, items: Sequence[Item], unit: str) -> Iterator[Item]:
    """Yield the items, and report progress after each one."""
    with progress(task, len(items), unit) as advance:
        for item in items:
            yield item
            advance(1)
