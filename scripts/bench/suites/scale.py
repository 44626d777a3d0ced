"""Times vocabularies and class counts that need `--memory`, and what a cluster costs."""

import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec

import numpy as np
from bench.inputs import made_once, repeated
from bench.timing import TEXTFSS, Process

from textfss.runtime.parallel import jobs

HOST = "127.0.0.1"


@made_once("distinct-{}-terms-{}-classes.jsonl")
def distinct(path, terms, classes):
    """Each document has 100 words of its own, and 50 from 20,000 that lean to its class."""
    random = np.random.default_rng(0)
    with open(path, "wb") as file:
        for first in range(0, terms // 100, 10_000):
            rows = np.arange(first, min(first + 10_000, terms // 100))[:, None]
            shared = (20_000 ** random.random((len(rows), 50))).astype(int) + rows % classes
            numbers = np.hstack([shared % 20_000, 20_000 + 100 * rows + np.arange(100)])
            # Without vowels, no word is stopped or stemmed.
            digits = (numbers * 7_654_321 % 19**7)[..., None] // 19 ** np.arange(8) % 19
            letters = np.frombuffer(b"bcdfghjklmnpqrtvwxz", np.uint8)[digits]
            letters[..., -1] = ord(" ")
            for row, text in zip(rows[:, 0], letters, strict=True):
                file.write(b'{"label": "c%d", "text": "%s"}\n' % (row % classes, text.tobytes()))


@contextmanager
def cluster(workers):
    """Yields the address of a scheduler with one-thread workers, all on loopback."""
    from distributed import Client

    with socket.socket() as probe:
        probe.bind((HOST, 0))
        port = probe.getsockname()[1]
    address = f"tcp://{HOST}:{port}"
    worker = f"worker {address} --no-nanny --nthreads 1"
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        for role in [f"scheduler --port {port}", *[worker] * workers]:
            options = f"{role} --host {HOST} --no-dashboard --dashboard-address {HOST}:0"
            command = [sys.executable, "-m", "dask", *options.split()]
            process = subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)
            stack.callback(process.wait)
            stack.callback(process.kill)
        with Client(address, timeout=60, set_as_default=False) as client:
            client.wait_for_workers(workers, timeout=60)
        yield address


def run(bench):
    for job, terms, classes, memory in [
        ("20 million distinct terms", 20_000_000, 20, "1G"),
        ("20 million distinct terms", 20_000_000, 20, "16G"),
        ("5,000 classes, a million distinct terms", 1_000_000, 5000, "1G"),
    ]:
        if bench.wants(row := f"{job}, `--memory {memory}`"):
            path = distinct(bench.work, terms, classes)
            bench.once(row, Process(f"{TEXTFSS} reduce {path} --memory {memory}"))
    rows = {times: f"cluster of {jobs()} workers, 20 Newsgroups x {times}" for times in (1, 10, 30)}
    if find_spec("distributed") and any(map(bench.wants, rows.values())):
        with cluster(jobs()) as address:
            for times, row in rows.items():
                local = f"{TEXTFSS} reduce {repeated(bench.work, times)}"
                bench.compare(row, f"{local} --scheduler {address}", {"local threads": local})
