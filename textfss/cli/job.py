"""One run of a command: its input, its outputs, and what it says."""

import os
from collections.abc import Callable, Iterable, Sequence
from types import TracebackType
from typing import TYPE_CHECKING, Any

from textfss import notes
from textfss.cli.terminal import Terminal, say
from textfss.errors import UsageError
from textfss.registry import DEFAULT_SEED, PROJECTIONS
from textfss.report import stacked

if TYPE_CHECKING:
    from fractions import Fraction

    from textfss.cluster.parts import Parts
    from textfss.cluster.tasks import Cluster
    from textfss.dataset import Dataset
    from textfss.formats.target import Target
    from textfss.passes import TextOptions
    from textfss.recipe import Roles
    from textfss.report import Report

STANDARD = "-"
THREAD_BYTES = 500 << 20  # of --memory, since each thread has a block of text in hand


class Job:
    """Outputs are opened before the work starts, and get their names only if it all succeeds."""

    def __init__(self, other_inputs: list[str]) -> None:
        from textfss.formats.target import Outputs

        self.seed = DEFAULT_SEED
        self._terminal = Terminal()
        self._paths: Sequence[str] = ()
        self._reading: dict[str, Any] = {}
        self._inputs = list(other_inputs)
        self._outputs = Outputs(self._inputs)
        self._best: str | None = None
        self._cluster: Cluster | None = None
        self._parts: Parts | None = None
        self._output: Target
        self.format: str

    def __enter__(self) -> "Job":
        notes.listen(self._terminal)
        return self

    def __exit__(self, kind: object, error: object, trace: TracebackType | None) -> None:
        if self._cluster:
            self._cluster.close()
        self._outputs.__exit__(kind, error, trace)
        if error is None:
            self._terminal.summarize()

    def set_up(self, jobs: int | None, memory: int | None, seed: int, quiet: bool) -> None:
        from textfss import parallel, spool

        spool.set_memory(memory)
        parallel.set_jobs(jobs)
        if memory:
            parallel.set_jobs(min(parallel.jobs(), max(memory // THREAD_BYTES, 1)))
        self.seed, self._terminal.quiet = seed, quiet

    def set_input(self, inputs: Sequence[str], fitted: str | None = None, **reading: Any) -> None:
        self._paths, self._reading = inputs or [STANDARD], reading
        self._inputs += [*self._paths, *filter(None, [fitted])]
        self._fitted = fitted
        if not inputs and os.isatty(0):
            raise UsageError("no input: name a file, or pipe data in")

    def set_cluster(self, scheduler: str | None) -> None:
        if scheduler:
            from textfss.cluster.tasks import Cluster

            self._cluster = Cluster(scheduler)

    def set_best(self, best: str | None, share: "Fraction | None") -> None:
        if share is not None and not best:
            raise UsageError("--share is the share of the rows that --best takes")
        self._best, self._share = best, share

    def set_dataset_output(self, output: str, to: str | None) -> None:
        from textfss.formats.writing import dataset_format

        self.format = dataset_format(output, to)
        self._parts = self._open_parts(output, self.format)
        if not self._parts:
            self._output = self._outputs.open(output)

    def _open_parts(self, path: str, format: str) -> "Parts | None":
        if not self._cluster or "*" not in path:
            return None
        from textfss.cluster.parts import Parts

        return Parts(path, format)

    def set_report_output(self, output: str, to: str | None) -> None:
        from textfss.formats.writing import report_format

        on_screen = output == STANDARD and os.isatty(1)
        self.format = report_format(output, to) or ("aligned" if on_screen else "tsv")
        self._output = self._outputs.open(output)

    def read(
        self,
        fitted: "Roles | None" = None,
        paths: Sequence[str] = (),
        adjust: Callable[[Any], Any] = lambda options: options,
    ) -> "Dataset":
        from textfss.formats.options import ReadOptions
        from textfss.formats.reading import read

        options = adjust(ReadOptions(**self._reading, fitted=fitted))
        if self._cluster:
            from textfss.cluster import shards

            return shards.read(self._cluster, paths or self._paths, options)
        return read(paths or self._paths, options)

    def read_columns(self, text: "TextOptions") -> "Dataset":
        """The input as a matrix: after the missing text passes, and with `--best` applied."""
        from textfss.passes import with_columns

        return self.with_best(with_columns(self.read(), text))

    def with_best(self, dataset: "Dataset") -> "Dataset":
        if not self._best:
            return dataset
        from textfss.best import best_and_rest

        return best_and_rest(dataset, self._best == "high", self._share)

    def read_fitted(self) -> "Dataset":
        from textfss.formats.options import ReadOptions
        from textfss.formats.reading import read

        assert self._fitted
        if self._fitted == STANDARD and STANDARD in self._paths:
            raise UsageError("standard input can bring the fitted file or the new data, not both")
        return read([self._fitted], ReadOptions(format="tfss")).without_rows()

    def open(self, path: str) -> "Target":
        """A further output."""
        return self._outputs.open(path)

    def open_dataset(self, path: str | None) -> Callable[["Dataset"], object]:
        """A further output, if there is a path, as a function that writes it."""
        from textfss.formats.writing import dataset_format, write

        if not path:
            return lambda dataset: None
        format = dataset_format(path, None)
        if parts := self._open_parts(path, format):
            return parts.write
        target = self.open(path)
        return lambda dataset: write(dataset, target, format)

    def open_report(self, path: str | None) -> Callable[["Report"], object]:
        """A further output, if there is a path, as a function that writes it."""
        from textfss.formats.reports import render_report
        from textfss.formats.writing import report_format

        if path is None:
            return lambda report: None
        format, target = report_format(path, None) or "tsv", self.open(path)
        return lambda report: target.write(render_report(report, format))

    def write_dataset(self, dataset: "Dataset") -> None:
        from textfss.formats.plain import write_lines
        from textfss.formats.writing import write

        if self._parts:
            self._parts.write(dataset)
            return
        on_screen = self._output.path == STANDARD and os.isatty(1)
        self._finish_files_before_printing()
        if self.format == "tokens":
            write_lines(dataset, self._output)
        elif on_screen and self.format in ("tfss", "npz", "parquet"):
            from textfss.info import info

            self.format = "aligned"
            self.write_report(info(dataset))
            say("the dataset is not shown: pipe it on, save it with -o FILE, or add --to csv")
        else:
            write(dataset, self._output, self.format)

    def write_projection(
        self, by: str, text: "TextOptions", plot: str | None, **options: Any
    ) -> None:
        draw = self.open_plot(plot)
        placed = PROJECTIONS[by](self.read_columns(text), seed=self.seed, **options)
        draw("map", placed, self.seed)
        self.write_dataset(placed)

    def open_model(self, path: str | None) -> Callable[["Dataset"], object]:
        """A further output, if there is a path, as a function that writes a recipe there."""
        from textfss.formats.tfss import write
        from textfss.formats.writing import dataset_format

        if path is None:
            return lambda model: None
        if dataset_format(path, None) != "tfss":
            raise UsageError(f"{path}: only a .tfss file can hold a model")
        target = self.open(path)
        return lambda model: write(model, target)

    def open_plot(self, path: str | None) -> Callable[..., object]:
        """A further output, if there is a path, as a function of a figure's name and its data."""
        if path is None:
            return lambda *data: None
        from textfss.plots import drawer

        draw, target = drawer(path), self.open(path)
        return lambda *data: target.write(draw(*data))

    def _finish_files_before_printing(self) -> None:
        if self._output.is_stream:
            self._outputs.commit(but=self._output)  # its reader may go away, or use the files

    def write_report(self, report: "Report") -> None:
        self.write_parts([report])

    def write_parts(self, parts: Iterable["Report"]) -> None:
        """A report that may be too long to hold."""
        from textfss.formats.reports import render_report

        self._finish_files_before_printing()
        for number, part in enumerate(
            [stacked(list(parts))] if self.format == "aligned" else parts
        ):
            self._output.write(render_report(part, self.format, header=not number))
        if self._output.is_stream:
            self._outputs.commit()
