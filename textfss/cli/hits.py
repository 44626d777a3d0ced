"""Shows a concordance on a terminal as it comes, with the hits under one another."""

import os
import shutil
from collections.abc import Iterator

from textfss.data.report import Report, cells_of
from textfss.io.formats.reports import screen_width
from textfss.runtime.errors import printable

_HIT, _FAINT, _PLAIN = "\x1b[1;31m", "\x1b[2m", "\x1b[0m"
_NARROWEST = 40


class Screen:
    """Lines fit the terminal, unless the `width` of each side is given."""

    def __init__(self, width: int | None) -> None:
        self.columns = max(shutil.get_terminal_size().columns, _NARROWEST)
        self._width = width
        self._has_colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        self._keys: list[int] = []  # the widths of the id and the label, set by the first hits

    def lines(self, part: Report) -> Iterator[str]:
        ids, labels, *texts = ([printable(str(c)) for c in cells_of(part[name])] for name in part)
        self._keys = self._keys or [
            min(max(map(screen_width, cells), default=0), self.columns // 6)
            for cells in (ids, labels)
        ]
        room = self.columns - sum(size + 2 for size in self._keys if size)
        left = max(map(screen_width, texts[0]), default=0) if self._width else room // 2 - 4
        left = max(left, (self._width or 0) + 1)
        for *keys, before, match, after in zip(ids, labels, *texts, strict=True):
            shown = ((_end_of(key, size), size) for key, size in zip(keys, self._keys, strict=True))
            start = "".join(
                key + " " * (size + 2 - screen_width(key)) for key, size in shown if size
            )
            before = _end_of(before, left)
            if not self._width:
                after = _end_of(after[::-1], room - left - screen_width(match))[::-1]
            indent = " " * (left - screen_width(before))
            yield self._in(_FAINT, start) + indent + before + self._in(_HIT, match) + after

    def _in(self, style: str, text: str) -> str:
        return f"{style}{text}{_PLAIN}" if self._has_colour else text


def _end_of(text: str, width: int) -> str:
    """Cut a text's start, so that it fits."""
    if screen_width(text) <= width:
        return text
    text = text[-max(width - 1, 1) :]
    while text and screen_width(text) >= width:
        text = text[1:]
    return "…" + text
