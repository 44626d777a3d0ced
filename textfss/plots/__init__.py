"""Draws results as matplotlib figures, by the functions that `registry.FIGURES` lists."""

import io
import warnings
from collections.abc import Callable
from functools import partial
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
    import_extra("matplotlib", "plot", "--plot")

    def draw(name: str, *data: Any) -> bytes:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            content = _rendered(figure(name, *data), format)
        if format != "svg" and any("missing from font" in str(w.message) for w in caught):
            notes.notice(
                f"{path}: no installed font has some of its letters; an .svg can show them"
            )
        return content

    return draw


def figure(name: str, *data: Any) -> Any:
    """Return a matplotlib figure, which a notebook can show even if pyplot was never used."""
    with _styled():
        drawn = FIGURES[name](*data)
    drawn._repr_png_ = partial(_rendered, drawn, "png")
    return drawn


def _rendered(drawn: Any, format: str) -> bytes:
    with _styled():
        drawn.savefig(
            file := io.BytesIO(), format=format, metadata=_METADATA[format], bbox_inches="tight"
        )
    return file.getvalue()


def _styled() -> Any:
    matplotlib = import_extra("matplotlib", "plot", "--plot")
    from textfss.plots.style import settings

    return matplotlib.rc_context(settings())
