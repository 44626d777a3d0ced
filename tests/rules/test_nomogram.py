import math
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import pytest
from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg
from pytest import approx

from tests.support import BUGS, BUILDS, NEW_BUGS, PRECISE, corpus, fails, public, run, table
from textfss.io.formats.reading import read
from textfss.io.sheets.options import ReadOptions
from textfss.learning.labelled import Labelled
from textfss.options.method import Method
from textfss.options.text import TextOptions
from textfss.plots.nomogram import draw
from textfss.plots.style import settings
from textfss.rules.nomogram import nomogram
from textfss.text.passes import with_columns


def given(path, *facts, options=()):
    return run("nomogram", path, *options, *(f"--given={fact}" for fact in facts))


def svg_texts(path):
    return [node.text for node in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")]


def test_titanic():
    path = public("tables/titanic.csv")
    rows = {
        row["range"]: row for row in run("nomogram", path, "--target", "yes", "--textbook").rows
    }
    for name, lor in {"female": 1.7442, "first": 1.2490, "child": 0.8317, "male": -0.5730}.items():
        assert float(rows[name]["lor"]) == approx(lor, abs=1e-4)
        assert float(rows[name]["points"]) == approx(100 * lor / 1.7442, abs=0.01)
    assert float(rows["female"]["probability"]) == approx(0.7319, abs=1e-4)
    steps = given(path, "age=child", "STATUS=First", "sex=female", options=["--textbook"])
    assert steps.column("probability", float) == approx([0.5229, 0.7926, 0.9563], abs=1e-4)
    assert steps.column("gain", float)[0] == approx(0.5229 - 0.3230, abs=1e-4)


def test_the_table_the_drawing_and_predict_give_one_probability():
    options = "--target", "timeout", "--save", "model.tfss", "--plot", "chart.svg"
    chance = given(BUILDS, "cache=cold", "tests=700", "platform=beos", options=options).column(
        "probability", float
    )
    assert chance[1] == chance[2] > 0.5
    assert f"{chance[2]:.3f}" in svg_texts("chart.svg")
    others = dict.fromkeys(["reviewed", "files", "lines", "memory_mb", "hour", "queue_s"], (None,))
    (row,) = run(
        "predict", "model.tfss", table(tests=[700], cache=["cold"], platform=["beos"], **others)
    ).rows
    assert (row["predicted"], float(row["probability"])) == ("timeout", approx(chance[2]))


def test_it_is_naive_bayes():
    path = table(x="pppqpqqq", z="rrsrssrs", label="aaaabbbb")
    run("nomogram", path, "--target", "a", "--textbook", "--save", "model.tfss")
    result = run("predict", "model.tfss", table("new.csv", x="pqp", z="rss"))
    assert result.column("target_probability", float) == approx([0.9, 0.1, 0.5])
    assert result.column("predicted")[:2] == ["a", "b"]


def test_a_zero_count_gives_a_finite_score():
    lors = run("nomogram", table(x="ppqq", label="aabb"), "--target", "a", *PRECISE).column(
        "lor", float
    )
    assert lors == approx([math.log(5), -math.log(5)])


def test_terms_are_matched_after_stemming_and_may_be_absent():
    rows = given(BUGS, "crashing", "seconds=no", options=("--target", "crash")).rows
    assert [(row["feature"], row["range"]) for row in rows] == [
        ("crash", "present"),
        ("second", "absent"),
    ]
    assert all(float(row["gain"]) > 0 for row in rows)


def test_a_word_that_is_no_term_is_refused():
    assert "not one of the terms" in fails("nomogram", BUGS, "--given", "zebra", status=2)


def test_many_classes_each_get_a_chart():
    assert len(set(run("nomogram", BUGS, "--top", 40, "--save", "model.tfss").column("class"))) == 5
    rows = run("predict", "model.tfss", NEW_BUGS).rows
    assert sum(row["predicted"] == row["label"] for row in rows) >= 15  # guessing gets 6


def test_b_squared_has_points_and_no_probability():
    path = table(x="pppqpqqq", label="aaaabbbb")
    result = run("nomogram", path, "--by", "b2", "--target", "a", "--plot", "b2.svg")
    assert [(row["points"], row["probability"], row["b2"]) for row in result.rows] == [
        ("100", "", "0.5625"),
        ("0", "", "0"),
    ]
    assert {"Points", "Probability"} & set(svg_texts("b2.svg")) == {"Points"}


def test_users_text_stays_text_in_a_drawing():
    run("nomogram", table(x=["$a^$", "<b>&"] * 4, label="ab" * 4), "--plot", "chart.svg")
    assert {"$a^$", "<b>&"} <= set(svg_texts("chart.svg"))


@pytest.mark.parametrize(
    ("ending", "start"), [("png", b"\x89PNG"), ("pdf", b"%PDF"), ("svg", b"<?xml")]
)
def test_each_format_is_drawn_alike_every_time(ending, start):
    for name in "one", "two":
        run("nomogram", corpus(["ant", "bee"], "ab"), "--plot", f"{name}.{ending}")
    assert Path(f"one.{ending}").read_bytes() == Path(f"two.{ending}").read_bytes()
    assert Path(f"one.{ending}").read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("name", "target"),
    [
        ("tables/titanic.csv", "yes"),
        ("tables/credit-g.arff", "bad"),
        ("text/reuters-r8.jsonl.gz", "crude"),
    ],
)
def test_no_labels_collide(name, target):
    data = Labelled(with_columns(read([str(public(name))], ReadOptions()), TextOptions()))
    model, facts = nomogram(data, Method("lor", target=[target]), 20)
    with rc_context(settings()):
        figure = draw(model, facts)
        renderer = FigureCanvasAgg(figure).get_renderer()
        texts = {text: text.get_window_extent(renderer) for text in figure.axes[0].texts}
    assert not [(a, b) for a, b in combinations(texts, 2) if texts[a].overlaps(texts[b])]
    ranges = {name for line in model.charts[0].lines for name in model.inputs.ranges(line.column)}
    assert ranges
    assert ranges <= {text.get_text() for text in texts}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--given", "colour=red"], "FEATURE=VALUE"),
        (["--given", "cache=cold", "--given", "cache=warm"], "twice"),
        (["--by", "b2", "--save", "model.tfss"], "--by lor"),
        (["--plot", "chart.gif"], ".svg"),
        (["--save", "model.csv"], ".tfss"),
    ],
)
def test_bad_options(options, cause):
    assert cause in fails("nomogram", BUILDS, *options, status=2)
    assert not list(Path().iterdir())


def test_a_number_finds_its_range_after_discretize():
    run("discretize", table(x=range(30), label="a" * 10 + "b" * 20), "-o", "cut.tfss")
    assert given("cut.tfss", "x=3").column("range") == ["(-inf, 9.5]"]


def test_a_name_and_a_value_may_hold_an_equals_sign():
    path = table(**{"a=b": ["c=d", "e"] * 4}, label="pq" * 4)
    (row,) = given(path, "a=b=c=d").rows
    assert (row["feature"], row["range"]) == ("a=b", "c=d")


def test_it_says_why_a_fact_adds_nothing():
    result = given(table(x="ppqq" * 3, flat=[1, 2] * 6, label="aabb" * 3), "flat=1")
    assert "--bins" in result.err
