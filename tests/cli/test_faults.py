"""Signals, full disks and broken pipes. Old outputs survive whole, and nothing else is left."""

import os
import resource
import select
import signal
import sys
from pathlib import Path

import pytest

from tests.cli.support import files, finish, shell, start, wait_until
from tests.support import BUGS, run
from textfss.io.files.blocks import BLOCK_BYTES

HEADER, _, ROWS = BUGS.read_bytes().partition(b"\n")
OLD = {"m.mtx": b"old matrix", "terms.tsv": b"old terms"}
OUTPUTS = "--matrix", "m.mtx", "-o", "terms.tsv"
WITH_NAMED_DRAFTS = [
    sys.executable,
    "-c",
    "import os; os.O_TMPFILE = os.O_DIRECTORY; import textfss.__main__",
]
WITH_FULL_DEVICE = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="no /dev/full")


@pytest.fixture(autouse=True)
def old_outputs(in_scratch_folder, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    for name, content in OLD.items():
        Path(name).write_bytes(content)


def feed(process, blocks):
    """Once this returns, the process has read all but a pipeful, and waits for more."""
    process.stdin.write(HEADER + b"\n" + ROWS * int(blocks * BLOCK_BYTES / len(ROWS)))
    process.stdin.flush()


def heed_signals():
    for number in signal.SIGINT, signal.SIGHUP:  # a background job inherits them ignored
        signal.signal(number, signal.SIG_DFL)


def limit_files(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
@pytest.mark.parametrize("blocks", [0.2, 4.2], ids=["waiting", "working"])
def test_a_signal(name, blocks):
    process = start("reduce", "--jobs", 2, *OUTPUTS, preexec_fn=heed_signals)
    feed(process, blocks)
    process.send_signal(number := signal.Signals[name])
    wait_until(lambda: process.poll() is not None)  # with its input still open
    assert finish(process) == (-number, "")
    assert files() == OLD


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_clears_drafts_that_have_names(name):
    process = start("reduce", *OUTPUTS, program=WITH_NAMED_DRAFTS, preexec_fn=heed_signals)
    wait_until(lambda: len(list(Path().glob(".textfss-*"))) == 2)
    process.send_signal(number := signal.Signals[name])
    assert finish(process) == (-number, "")
    assert files() == OLD


def test_a_store_that_never_answers_does_not_outlast_a_signal():
    code = """
import signal, threading
from textfss.runtime import drafts
from textfss.cli import main

main.CLEARING_SECONDS = 0.2
drafts.add(threading.Event().wait, is_remote=True)
drafts.add(lambda: open("cleared", "w"))
main.main = lambda: signal.raise_signal(signal.SIGTERM)
main.run()
"""
    assert finish(start(program=[sys.executable, "-c", code])) == (128 + signal.SIGTERM, "")
    assert Path("cleared").exists()


def test_an_ignored_signal_stays_ignored():
    process = start("reduce", preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
    feed(process, 0.1)
    process.send_signal(signal.SIGHUP)
    assert finish(process)[0] == 0


@pytest.mark.parametrize(
    ("arguments", "place"),
    [
        (["reduce", *OUTPUTS], "set TMPDIR"),
        (["tokenize", "--to", "tfss", "-o", "m.mtx"], "m.mtx: cannot write"),
        (["convert", "-o", "new.parquet"], "File too large"),
        (["convert", "-o", "new.csv.gz"], "new.csv.gz: cannot write"),
        (["tokenize", "-o", "new.tfss.zst"], "new.tfss.zst: cannot write"),
    ],
)
def test_a_full_disk(arguments, place):
    status, said = finish(start(*arguments, BUGS, preexec_fn=limit_files(4000)))
    assert (status, len(said.splitlines())) == (1, 1), said
    assert place in said
    assert "File too large" in said
    assert files() == OLD


@WITH_FULL_DEVICE
@pytest.mark.parametrize("arguments", [["reduce", BUGS], ["tokenize", BUGS], ["--help"]])
def test_a_full_standard_output(arguments):
    with open("/dev/full", "wb") as full:
        status, said = finish(start(*arguments, stdout=full))
    assert (status, len(said.splitlines())) == (1, 1), said
    assert "No space left" in said


@WITH_FULL_DEVICE
def test_one_output_that_fails_holds_back_the_others():
    run("reduce", BUGS, "--matrix", "/dev/full", "-o", "terms.tsv", status=1)
    assert files() == OLD


@WITH_FULL_DEVICE
@pytest.mark.parametrize("redirection", ["2>/dev/full", "2>&-"])
def test_standard_error_may_be_unusable(redirection):
    assert shell(f"textfss reduce '{BUGS}' -o terms.tsv {redirection}").returncode == 0
    assert Path("terms.tsv").read_bytes() == run("reduce", BUGS).data


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [("-o terms.tsv <&-", "standard input: it is empty"), (f"'{BUGS}' >&-", "standard output")],
    ids=["input", "output"],
)
def test_a_closed_standard_stream(arguments, cause):
    assert cause in shell(f"textfss reduce {arguments}").stderr
    assert files() == OLD


def test_a_dead_upstream():
    upstream = start("tokenize", "--jobs", 1)
    downstream = start("reduce", *OUTPUTS, stdin=upstream.stdout)
    feed(upstream, 2.2)
    upstream.kill()
    status, said = finish(downstream)
    finish(upstream)
    assert status == 1
    assert "cut off" in said
    assert files() == OLD


@pytest.mark.parametrize(
    ("arguments", "written"),
    [
        (["--help"], None),
        (["tokenize", BUGS], None),
        (["convert", BUGS, "--to", "parquet"], None),
        (["reduce", BUGS, "-q", "--matrix", "m.mtx"], "m.mtx"),
        (["reduce", BUGS, "-q", "--matrix", "-", "-o", "terms.tsv"], "terms.tsv"),
    ],
)
def test_a_reader_that_has_gone_is_no_failure(arguments, written):
    reader, writer = os.pipe()
    os.close(reader)
    process = start(*arguments, stdout=writer)
    os.close(writer)
    assert finish(process) == (0, "")
    assert [name for name in OLD if files()[name] != OLD[name]] == [written] * bool(written)


@pytest.mark.skipif(not hasattr(select, "epoll"), reason="no epoll")
@pytest.mark.parametrize("arguments", [["--help"], ["reduce", "--help"], ["tokenize", BUGS, "-q"]])
def test_a_reader_that_has_gone_on_windows(arguments):
    """There a write fails with EINVAL, as it does here on a descriptor made for waiting."""
    code = """
import sys
from textfss.runtime import streams
from textfss.cli import main

class Windows:
    platform = "win32"
    __getattr__ = lambda _, name: getattr(sys, name)
    __setattr__ = lambda _, name, value: setattr(sys, name, value)

main.sys = streams.sys = Windows()
main.run()
"""
    with select.epoll() as gone:
        assert "Invalid argument" in finish(start(*arguments, stdout=gone.fileno()))[1]
        process = start(*arguments, program=[sys.executable, "-c", code], stdout=gone.fileno())
        assert finish(process) == (0, "")


def test_head_ends_an_endless_stream():
    script = "yes cats | textfss tokenize --from lines --to tokens | head -1; echo ${PIPESTATUS[1]}"
    result = shell(script)
    assert (result.stdout, result.stderr) == ("cat\n0\n", "")


def test_named_pipes_in_and_out():
    script = f"""
    mkfifo in out
    cat '{BUGS}' > in &
    cat out &
    textfss reduce in --stopwords <(echo) -o out
    wait
    """
    assert shell(script).stdout == run("reduce", BUGS, "--stopwords", "none").out
    assert Path("out").is_fifo()
