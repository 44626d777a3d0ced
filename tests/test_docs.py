"""Runs what the documentation shows, in a folder that holds the fixtures.

A page's ```sh blocks run in order, in one shell. Mark a block that must not run, such as a set-up
command or a benchmark, as ```bash.
"""

import re
import runpy
import shutil
from pathlib import Path

import pytest
from scipy.io import mminfo

from tests.cli.support import shell
from tests.support import BUGS, ROOT, program, run
from textfss import Data, Report
from textfss.cli.main import EXAMPLES, commands_by_heading

REFERENCE = ROOT / "docs/commands.md"
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
COMMANDS = [command for group in commands_by_heading().values() for command in group]


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text("utf-8"))


SCRIPTS = {"--help": EXAMPLES} | {f"{c.name} --help": c.examples for c in COMMANDS}
# The reference holds only the examples of --help.
SCRIPTS |= {p.name: "".join(blocks(p, "sh")) for p in PAGES if p != REFERENCE and blocks(p, "sh")}


@pytest.fixture
def fixtures():
    for folder in ".", "fixtures":
        shutil.copytree(ROOT / "fixtures", folder, dirs_exist_ok=True)


def succeeds(script):
    result = shell(script)
    assert result.returncode == 0, result.stderr
    # Not by pipefail, under which `sort | head` may fail.
    assert not re.search("textfss: error|Traceback|command not found", result.stderr), result.stderr


@pytest.mark.usefixtures("fixtures")
@pytest.mark.parametrize("name", SCRIPTS)
def test_examples_run(name):
    succeeds(SCRIPTS[name])


def test_every_command_has_an_example():
    assert [c.name for c in COMMANDS if f"textfss {c.name}" not in c.examples] == []


def test_the_references_are_fresh():
    pages = runpy.run_path(ROOT / "scripts/reference.py")["PAGES"]
    stale = [name for name in pages if (ROOT / "docs" / name).read_text("utf-8") != pages[name]()]
    assert not stale, "run: python scripts/reference.py"


def test_the_python_reference_has_every_public_member():
    page = (ROOT / "docs/python-reference.md").read_text("utf-8")
    names = [f"{kind.__name__}.{name}" for kind in (Data, Report) for name in vars(kind)]
    assert [name for name in names if "._" not in name and f"### {name}\n" not in page] == []


def test_the_architecture_page_names_only_files_that_exist():
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    prose = re.sub(r"(?ms)^```.*?^```", "", page)
    paths = set(re.findall(r"`([\w/]+(?:\.py|/))`", prose))
    assert len(paths) > 40
    assert [p for p in paths if not ((ROOT / p).exists() or (ROOT / "textfss" / p).exists())] == []


def test_the_readme_shows_true_output():
    shown = [line.split() for line in blocks(ROOT / "README.md", "text")[0].splitlines()[1:]]
    scores = run("reduce", BUGS, "--top", len(shown)).scores
    assert {row[1]: float(row[2]) for row in shown} == pytest.approx(scores, rel=1e-5)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    links = re.findall(r"\]\(([^)#:]+)[)#]", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.usefixtures("fixtures")
def test_the_makefile():
    program("make")
    Path("Makefile").write_text(blocks(ROOT / "docs/pipelines.md", "make")[0])
    succeeds("make -j2; make --question")
    assert (mminfo("train.mtx")[:2], mminfo("test.mtx")[:2]) == ((200, 50), (30, 50))
    assert len(Path("terms.tsv").read_text().splitlines()) == 51

    fitted = Path("top.tfss").read_bytes()
    Path("bugs.csv").write_text('label,text\na,"never closed\n')
    assert shell("make -j2").returncode
    assert Path("top.tfss").read_bytes() == fitted


@pytest.mark.usefixtures("fixtures")
def test_the_tutorial_shows_true_output():
    page, number = ROOT / "docs/tutorial.md", r"\b\d[\d.]*"
    for script, shown in zip(blocks(page, "sh"), blocks(page, "text"), strict=True):
        found = shell(script).stdout
        assert re.sub(number, "", found).split() == re.sub(number, "", shown).split()
        figures = [list(map(float, re.findall(number, text))) for text in (found, shown)]
        assert figures[0] == pytest.approx(figures[1], rel=0.05)
    exec(blocks(page, "python")[0], defined := {})
    assert defined["model"].predict(["The app crashes"])["predicted"] == ["crash"]
