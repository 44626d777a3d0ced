"""The command line, Python and the estimators offer the same options, and parse them alike."""

import inspect
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import textfss
from tests.support import BUGS, BUILDS, fails, run
from textfss.cli.main import commands_by_heading
from textfss.options import values
from textfss.options.commands import OPTIONS
from textfss.sklearn import FastMap, LinearClassifier, RuleClassifier, Selector, Vectorizer

COMMANDS = {c.name: c for group in commands_by_heading().values() for c in group}
# In Python, these are the work of the result's `save`, `plot`, `trace` and `data`, or of logging.
OUTPUTS = {"output", "to", "plot", "trace", "matrix", "save", "confusion", "quiet", "scheduler"}
ONLY_THE_COMMAND = {"select": {"feature"}, "evaluate": {"split"}}  # take(), ids=
ONLY_THE_METHOD = {"evaluate": {"ids"}, "explore": {"path"}}


def keywords(*functions):
    names = {name for function in functions for name in inspect.signature(function).parameters}
    return names - {"self", "source", "labels", "columns"}


@pytest.mark.parametrize("name", sorted(COMMANDS.keys() - {"completion", "convert"}))
def test_a_command_and_its_method_offer_the_same(name):
    method, data = getattr(textfss.Data, name), textfss.Data
    offered = {parameter.name for parameter in COMMANDS[name].params} - {"inputs", "fitted_path"}
    earlier = keywords(textfss.read, textfss.limit, data.tokenize, data.tfidf) - {"top"}
    earlier |= {"vocab", "best", "share"} | ({"seed"} - OPTIONS.get(name, {}).keys())
    assert offered - keywords(method) - earlier - OUTPUTS == ONLY_THE_COMMAND.get(name, set())
    assert keywords(method) - offered == ONLY_THE_METHOD.get(name, set())
    assert inspect.getdoc(method)


@pytest.mark.parametrize("name", OPTIONS)
def test_a_method_has_the_defaults_of_its_command(name):
    parameters = inspect.signature(getattr(textfss.Data, name)).parameters
    expected = {keyword: option.default for keyword, option in OPTIONS[name].items()}
    assert {keyword: parameters[keyword].default or None for keyword in expected} == expected


@pytest.mark.parametrize(
    ("estimator", "commands", "lacks"),
    [
        (Vectorizer, ["tokenize", "tfidf"], {"dedupe"}),  # A transformer may not drop rows.
        (Selector, ["select"], {"group"}),  # As usual there, the groups go to `fit`.
        (FastMap, ["fastmap"], set()),
        (RuleClassifier, ["rules"], set()),
        (LinearClassifier, ["train"], {"group", "dedupe", "target"}),
    ],
)
def test_an_estimator_and_its_methods_offer_the_same(estimator, commands, lacks):
    names = estimator().get_params().keys() - {"presence"}
    expected = keywords(*(getattr(textfss.Data, command) for command in commands)) - lacks
    assert {name.replace("random_state", "seed") for name in names} == expected


def words(options):
    return [w for name, value in options.items() for w in (f"--{name.replace('_', '-')}", value)]


@pytest.mark.parametrize(
    ("path", "command", "reading", "options"),
    [
        (BUILDS, "rank", {"delimiter": "Comma", "quote": "none"}, {"by": "CHI2", "top": "3"}),
        (BUILDS, "rank", {"encoding": "Latin-1"}, {"by": " ReliefF", "rows": "ALL"}),
        (BUILDS, "ranges", {}, {"top": "all", "seed": 7}),
        (BUGS, "tokenize", {}, {"strip": "URLS,html", "stopwords": "none", "language": "French"}),
    ],
)
def test_both_take_the_same_spellings(path, command, reading, options):
    getattr(textfss.read(path, **reading), command)(**options).save("result")
    assert Path("result").read_bytes() == run(command, path, *words(reading | options)).data


def test_a_tab_may_be_named():
    Path("in.txt").write_text("x\tlabel\n1,5\ta\n")
    assert textfss.read("in.txt", delimiter="tab", decimal=",").matrix().tolist() == [[1.5]]


@pytest.mark.parametrize(
    ("command", "name", "value"),
    [
        ("rules", "beam", 1001),
        ("evaluate", "repeats", 1001),
        ("evaluate", "by", "magic"),
        ("compare", "subsets", 1),
        ("rank", "seed", -1),
        ("rank", "top", 2**31),
        ("sample", "rows", "0%"),
        ("lda", "shrinkage", "nan"),
        ("info", "encoding", "nope"),
        ("info", "encoding", "base64"),
        ("info", "delimiter", "ab"),
    ],
)
def test_both_refuse_the_same_values(command, name, value):
    call = getattr(textfss.read(BUILDS), command)
    call = (lambda **options: textfss.read(BUILDS, **options)) if command == "info" else call
    with pytest.raises(textfss.UsageError, match=f"^{name}={value!r} is not") as caught:
        call(**{name: value})
    reason = str(caught.value).partition(" is ")[2]
    assert reason in fails(command, BUILDS, f"--{name}", value, status=2)


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text("01.,%-eG a٣²", max_size=6),
    lambda inner: st.lists(inner, max_size=3),
    max_leaves=4,
)
KINDS = [kind for kind in vars(values).values() if isinstance(kind, values.Value)]
KINDS += [option.value for options in OPTIONS.values() for option in options.values()]


@given(ANYTHING)
def test_a_parser_gives_a_value_or_a_reason(anything):
    for kind in KINDS:
        if kind is not values.ADDRESS or isinstance(anything, str):  # Python has no such option.
            try:
                outcome = kind.parse(anything)
            except values.BadValue as error:
                outcome = str(error).partition(" is not ")[2] or None
            assert outcome is not None


@pytest.mark.parametrize("value", ["no", 2, [True]])
def test_a_flag_is_true_or_false(value):
    with pytest.raises(textfss.UsageError, match=r"dedupe=.* is not True or False"):
        textfss.read(BUGS).tokenize(dedupe=value)


def test_neither_fits_pass_2_again():
    run("tfidf", BUGS, "-o", "terms.tfss")
    assert "--vocab does not apply" in fails("reduce", "terms.tfss", "--vocab", 9, status=2)
    with pytest.raises(textfss.UsageError, match="vocab= does not apply"):
        textfss.reduce("terms.tfss", vocab=9)


def test_apply_drops_repeats():
    terms, texts = textfss.read(BUGS).tfidf(), ["it crashes", "slow", "it crashes"]
    assert [len(terms.apply(texts, dedupe=drops)) for drops in (False, True)] == [3, 2]


def test_a_value_that_can_be_read_only_once():
    found = textfss.reduce(BUGS, top=3, where=iter(["label=crash,docs"]), target=iter(["docs"]))
    arguments = "--top", 3, "--where", "label=crash,docs", "--target", "docs"
    assert found["feature"] == run("reduce", BUGS, *arguments).column("feature")
