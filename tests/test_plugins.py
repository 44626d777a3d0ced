import os
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from tests.support import BUILDS, PROGRAM, ROOT, fails, run, table
from textfss.options import entries
from textfss.plugins import Criterion, Learner
from textfss.selection.select import Select

PAGE = (ROOT / "docs/plugins.md").read_text("utf-8")


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The manual's plug-in, installed by pip into a folder of its own."""
    source, site = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("site")
    for name, language in ("tidy_methods.py", "python"), ("pyproject.toml", "toml"):
        (source / name).write_text("\n".join(re.findall(rf"(?ms)^```{language}\n(.*?)^```", PAGE)))
    options = "--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--target", site
    subprocess.run([sys.executable, "-m", "pip", "install", *options, source], check=True)
    return site


def with_plug_in(site, *arguments, status=0):
    environment = os.environ | {"PYTHONPATH": f"{site}{os.pathsep}{ROOT}"}
    done = subprocess.run(
        [*PROGRAM, *map(str, arguments)], env=environment, capture_output=True, text=True
    )
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


def scores_in(report):
    return [line.split()[1:3] for line in report.splitlines() if line[0].isdigit()]


def test_each_kind_works_in_the_commands(installed):
    path = table(x="ppppqqqq", z="rrrsrsss", w="tututttu", label="aaaabbbb")
    ranked = with_plug_in(installed, "rank", path, "--by", "oner", "-q")
    assert scores_in(ranked) == [["x", "1"], ["z", "0.75"], ["w", "0.625"]]
    chosen = with_plug_in(
        installed, "select", path, "--by", "thrift", "--search", "pairs", "--to", "csv"
    )
    assert chosen.startswith("_id,x,z,_label")
    rows = with_plug_in(
        installed,
        "evaluate",
        path,
        "--by",
        "oner",
        "--learner",
        "commonest",
        "--folds",
        2,
        "--top",
        1,
    )
    assert "\noner\t1\t0.5\t" in rows
    assert {"oner,", "thrift."} <= set(with_plug_in(installed, "rank", "--help").split())


def test_a_file_made_with_a_plug_in_opens_without_it(installed):
    with_plug_in(installed, "select", BUILDS, "--by", "oner", "--top", 2, "-o", "few.tfss")
    assert run("apply", "few.tfss", BUILDS).data == Path("few.tfss").read_bytes()


@pytest.mark.parametrize("kind", ["trap", "trap:Step", "..trap"])
def test_a_file_cannot_name_code_to_import(kind, monkeypatch):
    Path("trap.py").write_text("open('sprung', 'w')")
    monkeypatch.syspath_prepend(".")
    with monkeypatch.context() as patched:
        patched.setattr(Select, "kind", kind)
        run("select", BUILDS, "-o", "forged.tfss")
    assert "needs a newer textfss" in fails("apply", "forged.tfss", BUILDS)
    assert not Path("sprung").exists()


def test_a_broken_plug_in_fails_only_when_it_is_used(tmp_path):
    Path("broken-1.dist-info").mkdir()
    Path("broken-1.dist-info/METADATA").write_text("Name: broken\nVersion: 1\n")
    Path("broken-1.dist-info/entry_points.txt").write_text(
        "[textfss.scores]\nlost = nowhere:score\ninfogain = nowhere:score\n"
    )
    assert "tests" in with_plug_in(tmp_path, "rank", BUILDS)
    assert "the plug-in 'lost' (nowhere:score) fails to load" in with_plug_in(
        tmp_path, "rank", BUILDS, "--by", "lost", status=1
    )


USES_PANDAS = """
{at_the_top}

def score(problem, method):
    import pandas as pd, pyarrow as pa

    frame = pd.DataFrame(problem.features.values)
    return pa.table(frame).num_rows + pa.array(pd.Series([1.0, None])).null_count + frame.max()
"""


@pytest.mark.parametrize(
    "at_the_top",
    ["", "import pandas", "import sklearn.datasets as d; d.load_iris(as_frame=True)"],
)
def test_a_plug_in_may_use_pandas(at_the_top, tmp_path):
    Path("framed.py").write_text(USES_PANDAS.format(at_the_top=at_the_top))
    (info := Path("framed-1.dist-info")).mkdir()
    (info / "METADATA").write_text("Name: framed\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[textfss.scores]\nframed = framed:score")
    Path("keep.txt").write_text("x")
    path = table(x=[1, 2, 3], z=[4, 5, 9], label="aab")
    ranked = with_plug_in(tmp_path, "rank", path, "--keep", "keep.txt", "--by", "framed", "-q")
    assert scores_in(ranked) == [["z", "13"], ["x", "7"]]


def test_a_run_without_a_plug_in_imports_no_pandas(tmp_path):
    Path("pandas.py").write_text("open('imported', 'w')")
    with_plug_in(tmp_path, "rank", BUILDS, "--by", "chi2")
    assert not Path("imported").exists()


class Unsure(Criterion):
    def merit(self, subset):
        return np.nan


class Wild(Learner):
    def __init__(self, problem, method):
        pass

    def predict(self, features):
        return np.full(len(features), -1)


@pytest.mark.parametrize(
    ("group", "entry", "command", "message"),
    [
        ("scores", lambda *_: 1.0, "rank --by", "must return 2 numbers, not the shape ()"),
        ("scores", lambda *_: None, "rank --by", "must return 2 numbers, not NoneType"),
        ("scores", lambda *_: [1, np.nan], "rank --by", "returned NaN"),
        ("scores", lambda *_: 1 / 0, "rank --by", "test_plugins.py, line"),
        ("criteria", Unsure, "select --by", "returned NaN"),
        ("criteria", Criterion, "compare --by", "neither merit nor with_each"),
        ("criteria", len, "select --by", "not a subclass of Criterion"),
        ("searches", lambda walk: None, "select --by cfs --search", "tried no subset"),
        ("learners", Wild, "evaluate --folds 2 --learner", "positions in problem.classes"),
        ("learners", Wild, "select --by wrapper --learner", "positions in problem.classes"),
    ],
)
def test_nonsense_from_a_plug_in_is_named(group, entry, command, message, monkeypatch):
    point = SimpleNamespace(group=f"textfss.{group}", load=lambda: entry)
    monkeypatch.setattr(
        entries, "_plug_ins", lambda name: {"odd": point} if name == point.group else {}
    )
    path = table(x="ppppqqqq", z="rrrsrsss", label="aaaabbbb")
    error = fails(*command.split(), "odd", path)
    assert "the plug-in 'odd'" in error
    assert message in error
