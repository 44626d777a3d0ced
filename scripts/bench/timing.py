"""Times jobs in alternating runs, and prints the medians as rows of a Markdown table."""

import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

TEXTFSS = shlex.quote(str(Path(sys.executable).with_name("textfss")))
PYTHON = shlex.quote(sys.executable)
PEER = f"{PYTHON} {shlex.quote(str(Path(__file__).with_name('peers.py')))}"
LONG = 5  # seconds; so long a job needs no warming up, and past four times that, no repeating
_AGAINST_PEERS = "job", "textfss", "peer", "peer's time", "ratio"
_AT_SIZES = "job", "small", "ratio", "usual", "ratio", "ten times", "ratio", "growth"


class Seconds(float):
    """A job that has timed itself returns this."""


class Process:
    """Runs a shell command as a job, and records the peak memory of its largest process."""

    def __init__(self, command):
        self.command = command
        self.megabytes = 0

    def __call__(self):
        with tempfile.NamedTemporaryFile("r") as usage:
            measured = ["time", "-f", "%M", "-o", usage.name, "bash", "-o", "pipefail", "-c"]
            done = subprocess.run(
                [*measured, self.command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
            )
            if done.returncode:
                raise SystemExit(f"{self.command} failed:\n{done.stderr.decode()}")
            self.megabytes = max(self.megabytes, int(usage.read()) / 1024)


class Bench:
    def __init__(self, work, runs, only):
        self.work = work
        self._runs = runs
        self._only = only
        self._header = ()

    def _print(self, header, *cells):
        if header != self._header:
            print("| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|")
            self._header = header
        print("| " + " | ".join([*cells, *[""] * (len(header) - len(cells))]) + " |", flush=True)

    def wants(self, job):
        return self._only in job

    def once(self, job, ours):
        """Times a job without a peer, where the order of magnitude is what matters."""
        if self.wants(job):
            self._print(_AGAINST_PEERS, job, _shown(_timed(ours), ours))

    def compare(self, job, ours, peers=None):
        """Each side is a function or a shell command. The ratio is the peer's time over ours."""
        if not self.wants(job):
            return
        times, cells = self._race({None: ours, **(peers or {})})
        for name in peers or [None]:
            against = (name, cells[name], _ratio(times[name] / times[None])) if name else [""] * 3
            self._print(_AGAINST_PEERS, job, cells[None], *against)

    def at_sizes(self, job, pairs):
        """Times ours and a peer, if any, on a small input, a usual one, and ten times that."""
        row, our_times = [], []
        for ours, peer in pairs:
            times, cells = self._race({None: ours} | ({"peer": peer} if peer else {}))
            row += [cells[None], _ratio(times["peer"] / times[None]) if peer else ""]
            our_times.append(times[None])
        self._print(_AT_SIZES, job, *row, _ratio(our_times[-1] / our_times[-2]))

    def _race(self, sides):
        """Returns each side's median time, and how to show it."""
        sides = {n: Process(s) if isinstance(s, str) else s for n, s in sides.items()}
        times = {name: [] for name in sides}
        for attempt in range(self._runs + 1):
            for name, side in sides.items():
                if min(times[name], default=0) < 4 * LONG and len(times[name]) < self._runs:
                    seconds = _timed(side)
                    if attempt or seconds > (LONG if name else 4 * LONG):
                        times[name].append(seconds)
        medians = {name: median(seconds) for name, seconds in times.items()}
        return medians, {name: _shown(medians[name], side) for name, side in sides.items()}


def _timed(job):
    start = time.perf_counter()
    result = job()
    return result if isinstance(result, Seconds) else time.perf_counter() - start


def _ratio(ratio):
    return f"{ratio:.3g}x" if ratio < 100 else f"{ratio:,.0f}x"


def _shown(seconds, job):
    text = f"{seconds:.3g} s" if seconds >= 0.1 else f"{seconds * 1000:.3g} ms"
    return f"{text}, {job.megabytes:,.0f} MB" if isinstance(job, Process) else text
