"""An option that the chosen method does not use is pointed out, and only such an option."""

import pytest

from tests.support import BUGS, BUILDS, fails, run
from textfss.options.registry import LEARNERS, SELECTORS

TUNING = {"neighbours": 1, "rows": 40, "bins": 3}


def said_to_be_unused(arguments, name):
    """Run with and without the option. It must get a notice just where it changes nothing."""
    plain, tuned = run(*arguments), run(*arguments, f"--{name}", TUNING[name])
    is_said = f"does not use --{name}" in tuned.err

    def figures(result):
        return [{**row, "seconds": None} for row in result.rows]

    assert is_said == (figures(plain) == figures(tuned)), (arguments, name)
    return is_said


@pytest.mark.parametrize("by", [by for by in SELECTORS if SELECTORS.entry(by).needs_labels])
def test_each_selector_uses_what_its_entry_says(by):
    arguments = "rank", BUILDS, "--by", by, "--top", 4
    unused = {name for name in TUNING if said_to_be_unused(arguments, name)}
    assert unused == TUNING.keys() - set(SELECTORS.entry(by).uses)


@pytest.mark.parametrize("learner", LEARNERS)
def test_each_learner_uses_what_its_entry_says(learner):
    arguments = "evaluate", BUILDS, "--by", "none", "--folds", 2, "--learner", learner
    unused = {name for name in TUNING if said_to_be_unused(arguments, name)}
    assert unused == TUNING.keys() - set(LEARNERS.entry(learner).uses)


@pytest.mark.parametrize(
    "arguments",
    [
        "select --by wrapper --learner knn --neighbours 3 --top 1",
        "select --top auto --learner knn --neighbours 3",
        "evaluate --by infogain,relieff --neighbours 3 --bins 4 --top 1 --folds 2",
        "compare --top 1 --neighbours 3 --rows 50 --shortlist 3",
        "select --by mahalanobis --shortlist 2 --bins 2",
    ],
)
def test_one_user_of_an_option_is_enough(arguments):
    assert "does not use" not in run(*arguments.split(), BUILDS).err


def test_the_notice_names_the_method_and_survives_quiet():
    assert run("rank", BUILDS, "--neighbors", 3, "--quiet").err == (
        "textfss: --by infogain does not use --neighbours\n"
    )
    assert "--bins has no effect on terms" in run("reduce", BUGS, "--bins", 3).err
    said = run("select", BUILDS, "--feature", "lines", "--learner", "nb").err
    assert "--feature does not use --learner" in said


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("select --search forward", "--search needs a subset criterion"),
        ("rank --learner knn", "--learner is for --by wrapper"),
        ("rules --by which --beam 2", "--beam is for --by ripper|prism|induct"),
        ("rank --by tfidf --per-class", "not --by tfidf"),
    ],
)
def test_an_option_that_asks_for_another_kind_of_method_is_refused(arguments, cause):
    assert cause in fails(*arguments.split(), BUGS, status=2)
