"""Writes a command's outputs. Files are opened before the work, and named only if it succeeds."""

import os
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from textfss.cli.parameters import STANDARD
from textfss.cli.terminal import say
from textfss.options.formats import traits_of
from textfss.runtime.errors import UsageError

if TYPE_CHECKING:
    from textfss.cluster.parts import Parts
    from textfss.data.dataset import Dataset
    from textfss.data.report import Report
    from textfss.io.files.target import Outputs, Target
    from textfss.learning.predict import Predictions


class Output:
    """Writes the main output and others. Each `open_*` takes a path or None, and gives a writer."""

    def __init__(self, files: "Outputs") -> None:
        self.on_cluster = False
        self.format: str
        self._files = files
        self._main: Target
        self._parts: Parts | None = None

    def set_dataset(self, output: str, to: str | None) -> None:
        from textfss.io.formats.writing import dataset_format

        self.format = dataset_format(output, to)
        self._parts = self._open_parts(output, self.format)
        if not self._parts:
            self._main = self._files.open(output)

    def set_report(self, output: str, to: str | None, in_parts: bool = False) -> None:
        from textfss.io.formats.writing import report_format

        on_screen = output == STANDARD and os.isatty(1)
        self.format = report_format(output, to) or ("aligned" if on_screen else "tsv")
        self._parts = self._open_parts(output, self.format) if in_parts else None
        if not self._parts:
            self._main = self._files.open(output)

    def open(self, path: str) -> "Target":
        return self._files.open(path)

    def open_dataset(self, path: str | None) -> Callable[["Dataset"], object]:
        from textfss.io.formats.writing import dataset_format, write

        if not path:
            return lambda dataset: None
        format = dataset_format(path, None)
        if parts := self._open_parts(path, format):
            return parts.write
        target = self.open(path)
        return lambda dataset: write(dataset, target, format)

    def open_report(self, path: str | None) -> Callable[["Report"], object]:
        from textfss.io.formats.reports import render_report
        from textfss.io.formats.writing import report_format

        if path is None:
            return lambda report: None
        format, target = report_format(path, None) or "tsv", self.open(path)
        return lambda report: target.write(render_report(report, format))

    def open_model(self, path: str | None) -> Callable[["Dataset"], object]:
        from textfss.io.formats.tfss import write
        from textfss.io.formats.writing import dataset_format

        if path is None:
            return lambda model: None
        if dataset_format(path, None) != "tfss":
            raise UsageError(f"{path}: only a .tfss file can hold a model")
        target = self.open(path)
        return lambda model: write(model, target)

    def open_plot(self, path: str | None) -> Callable[..., object]:
        """The writer takes a figure's name and its data."""
        if path is None:
            return lambda *data: None
        from textfss.plots import drawer

        draw, target = drawer(path), self.open(path)
        return lambda *data: target.write(draw(*data))

    def write_dataset(self, dataset: "Dataset") -> None:
        from textfss.io.formats.plain import write_lines
        from textfss.io.formats.writing import write

        if self._parts:
            self._parts.write(dataset)
            return
        on_screen = self._main.path == STANDARD and os.isatty(1)
        self._finish_files_before_printing()
        if self.format == "tokens":
            write_lines(dataset, self._main)
        elif on_screen and traits_of(self.format).is_binary:
            from textfss.data.info import info

            self.format = "aligned"
            self.write_report(info(dataset))
            say("the dataset is not shown: pipe it on, save it with -o FILE, or add --to csv")
        else:
            write(dataset, self._main, self.format)

    def write_report(self, report: "Report") -> None:
        self.write_parts([report])

    def write_parts(self, parts: Iterable["Report"]) -> None:
        """Write a report that comes in parts, since it may be too long to hold."""
        from textfss.io.formats.reports import write_report

        self._finish_files_before_printing()
        write_report(parts, self._main, self.format)
        if self._main.is_stream:
            self._files.commit()

    def write_predictions(self, predictions: "Predictions", conclude: Callable[[], None]) -> None:
        """`conclude` writes the other outputs, which have to wait for the last row."""
        from textfss.io.formats.reports import write_report
        from textfss.learning.predict import reports

        if not self._parts:
            write_report(predictions.parts(), self._main, self.format)
            conclude()
            return
        predictions.count(stored := predictions.dataset.stored())
        conclude()
        header, format = predictions.header, self.format
        self._parts.write_each(
            stored, lambda p, to: write_report(reports(header, p.batches), to, format)
        )

    def write_lines(self, lines: Iterable[str]) -> None:
        for line in lines:
            self._main.write(f"{line}\n".encode())
        self._files.commit()

    def _open_parts(self, path: str, format: str) -> "Parts | None":
        if not self.on_cluster or "*" not in path:
            return None
        from textfss.cluster.parts import Parts

        return Parts(path, format)

    def _finish_files_before_printing(self) -> None:
        if self._main.is_stream:
            self._files.commit(but=self._main)  # Its reader may go away, or use the files.
