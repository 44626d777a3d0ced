"""Real processes, for what only they can show."""

import os
import subprocess
import sysconfig
import time
from pathlib import Path

import pytest

from tests.support import PROGRAM

PATIENCE = 300  # seconds; only a hang takes so long, even with kernels to compile


def start(*arguments, program=PROGRAM, **settings):
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    return subprocess.Popen([*program, *map(str, arguments)], **streams | settings)


def finish(process):
    """Its status, and what it said."""
    try:
        said = process.communicate(timeout=PATIENCE)[1]
    finally:
        process.kill()
    return process.returncode, (said or b"").decode()


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            pytest.fail("it never happened")
        time.sleep(0.01)


def shell(script, **settings):
    """Run it in bash with textfss on the path, and stop at the first failure."""
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    return subprocess.run(
        ["bash", "-ec", script],
        env=os.environ | {"PATH": path},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=PATIENCE,
        **settings,
    )


def files():
    """Every file in the scratch folder, hidden ones too, with its content."""
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}
