"""Sets up a command's input, output and limits, and closes with a summary."""

from collections.abc import Callable
from types import TracebackType

from textfss.cli.input import Input
from textfss.cli.output import Output
from textfss.cli.terminal import Terminal
from textfss.options.method import Method
from textfss.options.option import Settings
from textfss.options.registry import CRITERIA, PROJECTIONS
from textfss.options.text import TextOptions
from textfss.options.unused import point_out_unused
from textfss.runtime import notes
from textfss.runtime.errors import UsageError

THREAD_BYTES = 500 << 20  # of --memory, since each thread has a block of text in hand


class Job:
    """Holds what a command works with: its settings, its input and its outputs."""

    def __init__(self, settings: Settings, other_inputs: list[str]) -> None:
        from textfss.io.files.target import Outputs

        self.settings = settings
        self.method, self.text = settings.make(Method), settings.make(TextOptions)
        self.input = Input(settings, other_inputs)
        self._files = Outputs(self.input.files)
        self.output = Output(self._files)
        self._terminal = Terminal(quiet="quiet" in settings)

    def __enter__(self) -> "Job":
        notes.listen(self._terminal)
        return self

    def __exit__(self, kind: object, error: object, trace: TracebackType | None) -> None:
        if self.input.cluster:
            self.input.cluster.close()
        self._files.__exit__(kind, error, trace)
        if error is None:
            self._terminal.summarize()

    def set_up(self, command: str) -> None:
        from textfss.runtime import parallel, spool

        point_out_unused(command, self.settings)
        spool.set_memory(memory := self.settings.get("memory"))
        parallel.set_jobs(self.settings.get("jobs"))
        if memory:
            parallel.set_jobs(min(parallel.jobs(), max(memory // THREAD_BYTES, 1)))
        if scheduler := self.settings.get("scheduler"):
            from textfss.cluster.tasks import Cluster

            self.input.cluster, self.output.on_cluster = Cluster(scheduler), True

    def open_trace(self, path: str | None) -> Callable[..., object]:
        """Open the report of a search's path, if one is asked for."""
        if path and (by := self.method.by) not in CRITERIA:
            raise UsageError(f"--trace follows a search, and --by {by} has none; try --by cfs")
        return self.output.open_report(path)

    def project(self, by: str, plot: str | None, **options: object) -> None:
        """Do the work of a command that finds new axes."""
        draw = self.output.open_plot(plot)
        placed = PROJECTIONS[by](self.input.read_columns(), seed=self.method.seed, **options)
        draw("map", placed, self.method.seed)
        self.output.write_dataset(placed)
