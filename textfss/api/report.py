"""Holds what a report command gives in Python."""

import os
from collections.abc import Sequence
from typing import Any

from textfss.api.arguments import door
from textfss.data import report
from textfss.data.report import Cell
from textfss.io.files.target import Outputs
from textfss.io.formats.reports import html_table, render_report
from textfss.io.formats.writing import report_format
from textfss.runtime.errors import UsageError

FilePath = str | os.PathLike[str]


@door
class Report(dict[str, Sequence[Cell]]):
    """A dict of columns by name, so `pandas.DataFrame(report)` and polars work. It prints as a
    table. After a search, or WHICH, its `trace` is a report of the path that was taken.
    `train`, `predict` and `evaluate` say when it has an `accuracy`, a `majority` or a `confusion`.
    """

    def __init__(
        self,
        columns: report.Report,
        figure: tuple[Any, ...] = (),
        data: Any = None,
        trace: report.Report | None = None,
    ) -> None:
        super().__init__(columns)
        self._figure = figure
        self._data = data
        self.trace = Report(trace) if trace else None
        self.accuracy: float | None = None
        self.majority: float | None = None
        self.confusion: Report | None = None

    @property
    def data(self) -> Any:
        """This is the matrix of `reduce`, or the model of `train`, `rules` or `nomogram`."""
        if self._data is None:
            raise UsageError("only reduce, train, rules and a nomogram of log odds give data")
        return self._data

    def rows(self) -> list[dict[str, Cell]]:
        """Return a dict for each row."""
        return [dict(zip(self, row, strict=True)) for row in zip(*self.values(), strict=True)]

    def save(self, path: FilePath) -> None:
        """Write the report as TSV, CSV or JSON Lines, by the file's ending."""
        save_bytes(path, render_report(self, report_format(os.fspath(path), None) or "tsv"))

    def plot(self, path: FilePath | None = None) -> Any:
        """Draw what `--plot` draws, as PNG, SVG or PDF. Without a path, return the figure."""
        return plotted(path, self._figure)

    def _repr_html_(self) -> str:
        return html_table(self)

    def __str__(self) -> str:
        return render_report(self, "aligned").decode().rstrip("\n")

    __repr__ = __str__


def save_bytes(path: FilePath, content: bytes) -> None:
    with Outputs() as outputs:
        outputs.open(os.fspath(path)).write(content)


def plotted(path: FilePath | None, figure: tuple[Any, ...]) -> Any:
    from textfss import plots

    if not figure:
        raise UsageError("this result has no plot")
    if path is None:
        return plots.figure(*figure)
    save_bytes(path, plots.drawer(os.fspath(path))(*figure))
    return None
