"""Draws results as matplotlib figures, by the functions that `registry.FIGURES` lists."""

import io
import warnings
from collections.abc import Callable
from pathlib import PurePath
from typing import Any

from textfss.options.registry import FIGURES
from textfss.runtime import notes
from textfss.runtime.errors import UsageError, import_extra

# Without dates, the same data gives the same bytes.
_METADATA: dict[str, dict[str, None]] = {
    "png": {},
    "svg": {"Date": None},
    "pdf": {"CreationDate": None},
}


def drawer(path: str) -> Callable[..., bytes]:
    """Return a function that turns a figure's name and its data into the bytes for this file."""
    format = PurePath(path).suffix.lower()[1:]
    if format not in _METADATA:
        raise UsageError(f"{path}: a plot must end in .png, .svg or .pdf")
    matplotlib = import_extra("matplotlib", "plot", "--plot")

    def draw(name: str, *data: Any) -> bytes:
        from textfss.plots.style import settings

        file = io.BytesIO()
        with matplotlib.rc_context(settings()), warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            figure = FIGURES[name](*data)
            figure.savefig(file, format=format, metadata=_METADATA[format], bbox_inches="tight")
        if format != "svg" and any("missing from font" in str(w.message) for w in caught):
            notes.notice(
                f"{path}: no installed font has some of its letters; an .svg can show them"
            )
        return file.getvalue()

    return draw
