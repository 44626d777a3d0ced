"""Python's errors and notices spell arguments as Python does."""

import ast
import re

import pytest

import textfss
from tests.support import BUILDS, ROOT
from textfss.api.messages import in_python


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("after --min-docs, --max-docs and --drop", "after min_docs=, max_docs= and drop="),
        ("pass --shortlist 20, or --search floating", "pass shortlist=20, or search='floating'"),
        ("a sample; --rows changes that", "a sample; rows= changes that"),
        ("--keep holds 3, more than --top; all stay", "keep= holds 3, more than top=; all stay"),
        ("pass --no-header, or --header if so", "pass header=False, or header=True if so"),
        ("pass --no-label", "pass no_label=True"),
        ("as in --from csv, or not", "as in format='csv', or not"),
        ("pass --label NAME or --nominal _label", "pass label=NAME or nominal='_label'"),
        ("such as --encoding utf-16", "such as encoding='utf-16'"),
        ("pass --decimal , or --decimal .", "pass decimal=',' or decimal='.'"),
        ("""pass --quote '"' if so""", """pass quote='"' if so"""),
        ("give one with --stopwords FILE", "give one with stopwords=[...]"),
        ("split it with --best high|low, or not", "split it with best(), or not"),
        ("--beam is for --by ripper|prism", "beam= is for by='ripper'|'prism'"),
        ("a row's 'x --top 3' isn't --nominal '--by'", "a row's 'x --top 3' isn't nominal='--by'"),
        ("--top.csv: a--top --topic", "--top.csv: a--top --topic"),
    ],
)
def test_respelling(message, expected):
    assert in_python(message) == expected


def test_every_option_that_the_library_mentions_has_a_spelling():
    doors = "cli", "api", "cluster"
    paths = [p for p in ROOT.glob("textfss/*/**/*.py") if p.parent.name not in (*doors, "commands")]
    texts = (
        node.value
        for path in paths
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    )
    flags = {flag for text in texts for flag in re.findall(r"(?<!\S)--[a-z][a-z-]+", text)}
    assert len(flags) > 40
    # Only the command line can be given a scheduler, and so be told about one.
    assert {flag for flag in flags if "--" in in_python(flag)} == {"--scheduler"}


def test_errors_and_notices_are_respelled(caplog):
    with pytest.raises(textfss.DataError, match=r"pass text=NAME with one of 'platform'"):
        textfss.read(BUILDS).tokenize()
    with pytest.raises(textfss.DataError, match=r"no column '--top' for label=;"):
        textfss.read(BUILDS, label="--top")
    textfss.read(BUILDS).rank(neighbours=3)
    assert caplog.messages == ["by='infogain' does not use neighbours="]
