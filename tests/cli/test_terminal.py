"""On a pseudo-terminal."""

import os
import pty
import re
import select
import sys
import termios
from contextlib import suppress

import pytest

from tests.cli.support import finish, start, wait_until
from tests.support import BUGS, corpus
from textfss.io.files.blocks import BLOCK_BYTES


class Screen:
    def __init__(self):
        self._reader, self.device = pty.openpty()
        termios.tcsetwinsize(self.device, (24, 100))
        self._shown = b""

    def text(self):
        with suppress(OSError):
            while select.select([self._reader], [], [], 0)[0]:
                self._shown += os.read(self._reader, 1 << 16)
        return self._shown.decode().replace("\r\n", "\n").replace("\r\x1b[K", "")

    def run(self, *arguments, status=0, **settings):
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], self.device)
        process = start(*arguments, **streams | settings)
        wait_until(lambda: (self.text(), process.poll())[1] is not None)
        assert process.returncode == status, self.text()
        return self.text()

    def close(self):
        os.close(self._reader)
        os.close(self.device)


@pytest.fixture
def screen():
    yield (screen := Screen())
    screen.close()


def test_a_report_is_aligned(screen):
    header, *rows = screen.run("reduce", BUGS, "--top", 12, "--quiet").splitlines()
    assert " ".join(header.split()) == "rank feature score word class docs tfidf class_docs q"
    assert len(rows) == 12
    assert {len(row) for row in rows} == {len(header)}
    assert "\t" not in "".join(rows)


def test_a_stage_shows_a_summary_and_a_hint(screen):
    shown = screen.run("select", BUGS, "--top", 3)
    assert "\0" not in shown
    assert "crash" in shown
    assert "-o FILE" in shown


def test_it_does_not_wait_for_typed_data(screen):
    assert "no input" in screen.run("reduce", status=2)


def test_a_slow_read_shows_a_bar(screen):
    process = start("tokenize", "--from", "lines", "-o", os.devnull, stderr=screen.device)

    def shows_a_bar():
        process.stdin.write((b"cat" + b" " * 1020 + b"\n") * (BLOCK_BYTES >> 10))
        return "reading" in screen.text()

    wait_until(shows_a_bar)
    assert finish(process)[0] == 0
    assert "B/s" in screen.text()


def test_compiling_is_mentioned_once(screen, monkeypatch):
    script = """
from textfss.runtime import notes
from textfss.cli.terminal import Terminal
from textfss.native import kernel

def same(number) -> float:
    return number

notes.listen(Terminal())
kernel(same)(1), kernel(same)(1.0)
"""
    monkeypatch.setenv("TEXTFSS_CACHE", "cache")
    for _ in range(2):
        assert screen.run(program=[sys.executable, "-c", script]).count("compiling") == 1


def test_hits_stand_under_one_another_and_fit(screen, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    for name in "NO_COLOR", "COLUMNS":
        monkeypatch.delenv(name, raising=False)
    path = corpus(["A crash\x1b[2J", "long " * 40 + "Crashes" + " on" * 40], ["a", "longer"])
    lines = screen.run("concordance", "crash", path, "--quiet").splitlines()
    assert len({line.index("\x1b[1;31m") for line in lines}) == 1
    plain = [re.sub("\x1b\\[[0-9;]*m", "", line) for line in lines]
    assert plain[0].endswith("A crash [2J")
    assert len(plain[1]) == 100
