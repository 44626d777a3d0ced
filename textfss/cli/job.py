"""One run of a command, from its set-up to its closing summary."""

from types import TracebackType

from textfss.cli.input import Input
from textfss.cli.output import Output
from textfss.cli.terminal import Terminal
from textfss.options.registry import DEFAULT_SEED
from textfss.runtime import notes

THREAD_BYTES = 500 << 20  # of --memory, since each thread has a block of text in hand


class Job:
    def __init__(self, other_inputs: list[str]) -> None:
        from textfss.io.files.target import Outputs

        self.seed = DEFAULT_SEED
        self.input = Input(other_inputs)
        self._files = Outputs(self.input.files)
        self.output = Output(self._files)
        self._terminal = Terminal()

    def __enter__(self) -> "Job":
        notes.listen(self._terminal)
        return self

    def __exit__(self, kind: object, error: object, trace: TracebackType | None) -> None:
        if self.input.cluster:
            self.input.cluster.close()
        self._files.__exit__(kind, error, trace)
        if error is None:
            self._terminal.summarize()

    def set_up(self, jobs: int | None, memory: int | None, seed: int, quiet: bool) -> None:
        from textfss.runtime import parallel, spool

        spool.set_memory(memory)
        parallel.set_jobs(jobs)
        if memory:
            parallel.set_jobs(min(parallel.jobs(), max(memory // THREAD_BYTES, 1)))
        self.seed, self._terminal.quiet = seed, quiet

    def set_cluster(self, scheduler: str | None) -> None:
        if scheduler:
            from textfss.cluster.tasks import Cluster

            self.input.cluster, self.output.on_cluster = Cluster(scheduler), True
