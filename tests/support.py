"""Runs commands as a user would, and makes small inputs."""

import csv
import io
import json
import os
import shutil
import sys
import tempfile
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path

import pytest

from textfss.cli.main import main
from textfss.runtime import notes, parallel, spool

ROOT = Path(__file__).parent.parent
BUGS, NEW_BUGS = ROOT / "fixtures/bugs.csv", ROOT / "fixtures/new-bugs.csv"
BUILDS = ROOT / "fixtures/builds.csv"
PRECISE = "--to", "jsonl"  # TSV has only 6 digits
PROGRAM = [sys.executable, "-m", "textfss"]


@dataclass
class Result:
    status: int
    data: bytes
    err: str

    @property
    def out(self):
        return self.data.decode()

    @property
    def rows(self):
        """A dict for each row: of strings from TSV, or of values from JSON Lines."""
        if self.data.startswith(b'{"'):
            return [json.loads(line) for line in self.data.splitlines()]
        return list(csv.DictReader(io.StringIO(self.out, newline=""), delimiter="\t"))

    def column(self, name, kind=str):
        return [kind(row[name]) for row in self.rows]

    @property
    def scores(self):
        return {row["feature"]: float(row["score"]) for row in self.rows}


def run(*arguments, stdin=b"", status=0):
    """Run a command in this process, and check its exit status unless that is None."""
    with ExitStack() as stack:
        given, written = (stack.enter_context(tempfile.TemporaryFile()) for _ in range(2))
        given.write(stdin.encode() if isinstance(stdin, str) else stdin)
        given.seek(0)
        stack.enter_context(_as_descriptor(0, given))
        stack.enter_context(_as_descriptor(1, written))
        printed = stack.enter_context(redirect_stdout(io.StringIO()))
        said = stack.enter_context(redirect_stderr(io.StringIO()))
        stack.callback(notes.listen, notes.Listener())
        stack.callback(parallel.set_jobs, None)
        stack.callback(spool.set_memory, None)
        found = main([str(argument) for argument in arguments])
        written.seek(0)
        result = Result(found, written.read() + printed.getvalue().encode(), said.getvalue())
    assert status in (None, found), result.err
    return result


def fails(*arguments, stdin=b"", status=1):
    """The error message of a command that must fail."""
    result = run(*arguments, stdin=stdin, status=status)
    message = result.err.splitlines()[-1]
    assert message.startswith("textfss: error: ")
    return message


def corpus(texts, labels=None, path="corpus.jsonl"):
    labels = [None] * len(texts) if labels is None else labels
    records = ({"label": label, "text": text} for label, text in zip(labels, texts, strict=True))
    Path(path).write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def table(path="table.csv", **columns):
    """A CSV file with these columns. None and NaN are missing values."""
    with open(path, "w", newline="", encoding="utf-8") as file:
        rows = zip(*columns.values(), strict=True)
        cells = [["?" if cell is None or cell != cell else cell for cell in row] for row in rows]
        csv.writer(file).writerows([list(columns), *cells])
    return path


def public(name):
    """Return the path of a public file (docs/data.md). Without it, the test is skipped."""
    path = Path(os.environ.get("TEXTFSS_DATA") or pytest.skip("TEXTFSS_DATA is not set"), name)
    return path if path.exists() else pytest.skip(f"TEXTFSS_DATA lacks {name}")


def program(name):
    """The path of an outside program. Without it, the test is skipped."""
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


@contextmanager
def _as_descriptor(number, file):
    saved = os.dup(number)
    os.dup2(file.fileno(), number)
    try:
        yield
    finally:
        os.dup2(saved, number)
        os.close(saved)
