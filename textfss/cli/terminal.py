"""Writes messages, progress bars and the closing summary to standard error."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from time import monotonic
from typing import Any

from textfss.runtime.errors import printable
from textfss.runtime.notes import Advance, Listener

BAR_DELAY = 0.3  # seconds; a quicker task shows no bar, and saves importing tqdm
_FIRST = ("documents", "rows", "tokens", "distinct terms", "terms kept")


def clear_line() -> None:
    """Clear the terminal's line, since a progress bar may be on it."""
    if os.isatty(2):
        with suppress(OSError):
            os.write(2, b"\r\x1b[K")


def say(message: str) -> None:
    clear_line()
    with suppress(OSError, AttributeError):
        sys.stderr.write(f"textfss: {printable(message)}\n")
        sys.stderr.flush()


class Terminal(Listener):
    def __init__(self, quiet: bool = False) -> None:
        self.quiet = quiet
        self._figures: dict[str, int | str] = {}
        self._said: set[str] = set()
        self._recaps: list[str] = []

    def notice(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            say(message)

    def aside(self, message: str) -> None:
        if self._is_watched():
            self.notice(message)

    def recap(self, message: str) -> None:
        self._recaps.append(message)

    def tally(self, figures: dict[str, int | str]) -> None:
        self._figures |= figures

    def summarize(self) -> None:
        for message in [] if self.quiet else self._recaps:
            self.notice(message)
        if self._figures and not self.quiet:
            figures = {name: self._figures[name] for name in _FIRST if name in self._figures}
            parts = (
                f"{name} {value:,}" if isinstance(value, int) else f"{name} {value}"
                for name, value in (figures | self._figures).items()
            )
            say("; ".join(parts))

    @contextmanager
    def progress(self, task: str, total: int | None, unit: str) -> Iterator[Advance]:
        shows, started, done = self._is_watched(), monotonic(), 0
        bar: Any = None

        def advance(amount: int) -> None:
            nonlocal bar, done
            done += amount
            if bar is not None:
                bar.update(amount)
            elif shows and monotonic() - started > BAR_DELAY:
                from tqdm import tqdm

                tqdm.set_lock(threading.RLock())  # Its own lock is a semaphore that would leak.
                looks = {"unit": unit, "unit_scale": unit == "B", "leave": False}
                bar = bars.enter_context(tqdm(desc=task, total=total, initial=done, **looks))

        with ExitStack() as bars:
            yield advance

    def _is_watched(self) -> bool:
        return not self.quiet and os.isatty(2)
