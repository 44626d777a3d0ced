"""Installed as users install it, but with this environment's dependencies and kernels."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import BUGS, ROOT, program, run
from textfss import native

OFFLINE = "--quiet", "--no-deps", "--no-build-isolation", "--no-index", "--no-cache-dir"


def call(*arguments, **settings):
    result = subprocess.run(arguments, capture_output=True, text=True, **settings)
    assert result.returncode == 0, result.stderr
    return result.stdout


def pip(command, *arguments):
    call(sys.executable, "-m", "pip", command, *OFFLINE, *arguments)


def wheel(checkout):
    pip("wheel", "--wheel-dir", "dist", checkout)
    return next(Path("dist").glob("*.whl"))


def git_url(checkout):
    identity = "-c", "user.name=test", "-c", "user.email=test@example.org"
    for arguments in ["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Test"]:
        call(program("git"), *identity, *arguments, cwd=checkout)
    return f"git+{checkout.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_it_runs_from_a_read_only_installation(source, tmp_path):
    checkout, site = tmp_path / "checkout", tmp_path / "site"
    shutil.copytree(ROOT / "textfss", checkout / "textfss", ignore=lambda *_: ["__pycache__"])
    for name in "pyproject.toml", "README.md", ".gitignore":
        shutil.copy(ROOT / name, checkout)
    pip("install", "--no-compile", "--target", site, source(checkout))
    shutil.rmtree(checkout)
    (site / "textfss/native/__pycache__").touch()  # root ignores permissions, but not this
    call("chmod", "-R", "a-w", site)

    expected = run("reduce", BUGS).out
    Path("cache/textfss").mkdir(parents=True)
    for folder in native._cache_folders():
        for path in folder.glob("*.kernel"):
            if not path.name.startswith("tally"):
                shutil.copy(path, "cache/textfss")
    environment = os.environ | {
        "PYTHONPATH": str(site),
        "XDG_CACHE_HOME": str(tmp_path / "cache"),
        "TEXTFSS_CACHE": "",
        "NUMBA_BOUNDSCHECK": "1",  # a user's own setting, which must not reach our kernels
    }
    where = call(sys.executable, "-c", "import textfss; print(textfss.__file__)", env=environment)
    assert where.startswith(str(site))
    assert call(site / "bin/textfss", "reduce", BUGS, env=environment) == expected
    assert list(Path("cache/textfss").glob("tally*.kernel"))
