"""Holds what the page works out in the browser equal to what the commands do."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.spatial.distance import cdist

from tests.explore.support import evaluated, listed, shares, tick
from tests.support import BUGS, BUILDS, PRECISE, corpus, public, run, table
from textfss.explore import rows
from textfss.io.formats.reading import read
from textfss.io.sheets.options import ReadOptions
from textfss.learning.labelled import Labelled
from textfss.options.text import TextOptions
from textfss.plots.views import principal_axes
from textfss.text.passes import with_columns

SHOWN = 0.0501  # The page gives a tenth of a percent.
TERMS = ["crash", "second", "password", "guid", "file", "page"]


def messy_table(seed, count):
    """It has every kind of column that naive Bayes or the tree treats in a way of its own."""
    random = np.random.default_rng(seed)
    y = random.choice(3, count, p=[0.5, 0.35, 0.15])
    signal = y + random.normal(size=(6, count))
    lacks = random.random(count) < np.array([0.05, 0.7, 0.2])[y]
    columns = {
        "number": signal[0].round(2),
        "far": 1.7e15 + (2 * signal[1]).round(),
        "mostly_zero": np.where(signal[2] > 2, signal[2].round(1), 0),
        "holed": np.where(random.random(count) < 0.2, np.nan, signal[3].round(1)),
        "telling": np.where(lacks, np.nan, signal[4].round(1)),
        "twin": np.where(
            lacks ^ (random.random(count) < 0.1), None, random.choice(list("uvw"), count)
        ),
        "kind": np.where(random.random(count) < 0.1, None, np.where(signal[5] > 1, "p", "q")),
        "key": [f"k{n}" for n in random.integers(count // 3, size=count)],
        "flat": [4] * count,
    }
    table(**columns, label=np.where(np.arange(count) % 29, np.array(list("abc"))[y], ""))
    return list(columns)


@settings(max_examples=12)
@given(st.integers(0, 1000), st.integers(30, 400), st.randoms(use_true_random=False))
def test_accuracy_on_a_table_is_evaluates(explore, seed, count, random):
    names = messy_table(seed, count)
    source = "table.csv", "--nominal", "key", *random.choice([(), (), ("--textbook",)])
    page = explore(*source, "--by", "infogain")
    for features in names, random.sample(names, 4), random.sample(names, 2):
        tick(page, features)
        assert shares(page) == approx(evaluated(features, *source), abs=SHOWN)


@pytest.mark.parametrize("options", [(), ("--target", "crash"), ("--seed", 5, "--ngrams", 2)])
def test_accuracy_on_text_is_evaluates(explore, options):
    page = explore(BUGS, *options)
    for features in TERMS, TERMS[1:3]:
        tick(page, features)
        assert shares(page) == approx(evaluated(features, BUGS, *options), abs=SHOWN)


@pytest.mark.parametrize("source", [(BUGS, "--min-docs", 2), (BUILDS, "--target", "fail")])
def test_a_methods_subset_also_has_the_figure_that_does_not_flatter(explore, source):
    page, offers = explore(*source), {"joint: best 5": ("joint", "--top", 5)}
    offers[page.inner_text("#offer option:last-child")] = ("cfs",)
    for offer, by in offers.items():
        page.select_option("#offer", offer)
        row = run("evaluate", *source, "--learner", "nb", "--by", *by, *PRECISE).rows[1]
        assert page.inner_text("#fair") == f"{row['accuracy']:.1%}"
    page.locator("#rankings .ticked input").first.click()
    assert page.inner_text("#fair") == "–"
    assert "if picked anew" in page.inner_text("#doubts")


def test_the_best_hundred_of_a_news_corpus(explore):
    page = explore(news := public("text/reuters-r8.jsonl.gz"), "--by", "infogain")
    page.select_option("#offer", "infogain: best 100")
    best = run("reduce", news, "--top", 100).column("feature")
    assert shares(page) == approx(evaluated(best, news), abs=SHOWN)


def test_chosen_classes_are_tested_against_each_other_or_the_rest(explore):
    labels = [["a"], ["b"], ["a", "b"], ["c"], ["c"]] * 10
    texts = [f"{' '.join(2 * name for name in names)} w{'x' * n}" for n, names in enumerate(labels)]
    page = explore(corpus(texts, labels))
    tick(page, ["aa"], ["a"])
    assert shares(page) == [100, 100, 60]
    tick(page, ["aa"], ["b", "c"])  # The term finds half of one side, and no row of the other.
    assert shares(page)[:2] == [75, 75]
    tick(page, ["aa"], ["a", "b"])
    assert page.inner_text("#method").endswith(
        "10 against 10, without the 10 that have both labels."
    )


def test_a_sample_of_the_rows_is_stated_but_the_counts_are_whole(explore, monkeypatch):
    monkeypatch.setattr(rows, "LEAST_ROWS", 50)
    monkeypatch.setattr(rows, "MAX_ROWS", 50)
    page = explore(BUGS)
    assert "a sample of 50 of the 200 documents" in page.inner_text("#method")
    assert f"In {run('reduce', BUGS).column('docs')[0]} documents" in page.inner_text(
        "#detail-note"
    )


@pytest.mark.parametrize("by", ["friedman-rafsky", "mst", "mst-weighted"])
@pytest.mark.parametrize("weight", [None, "tfidf", "log-tfidf", "count"])
def test_the_criteria_are_ranks(explore, by, weight):
    messy_table(1, 150)
    source = (
        (BUGS, "--weight", weight, "--vocab", 40) if weight else ("table.csv", "--nominal", "key")
    )
    ranking = run("rank", *source, "--by", by, "--top", 9, *PRECISE)
    page = explore(*source, "--by", "infogain")
    page.select_option("#measure", by)
    page.wait_for_selector("#subsets[aria-busy=false]")
    for size in 1, 4, 9:
        tick(page, ranking.column("feature")[:size])
        merit = approx(ranking.column("score", float)[size - 1], abs=0.000501)
        page.focus("#subsets")
        page.keyboard.press("Home")
        assert float(re.search(rf"{by} ([\d.]+)", page.inner_text("#tooltip"))[1]) == merit
        if by == "friedman-rafsky":
            assert float(page.inner_text("#criterion")) == merit


@pytest.mark.parametrize("is_text", [False, True])
def test_the_projection_is_the_plots(explore, is_text):
    features = TERMS if is_text else messy_table(2, 120)[:7]
    path = str(BUGS) if is_text else "table.csv"
    page = explore(path, "--by", "infogain")
    tick(page, features)
    data = Labelled(with_columns(read([path], ReadOptions()), TextOptions()))
    problem = data.single().take_columns(list(map(data.columns.names.index, features)))
    marks = page.locator("#scatter .row").evaluate_all(
        "all => all.map(m => m.getAttribute('transform'))"
    )
    spots = np.array([re.findall(r"[-\d.]+", mark)[:2] for mark in marks], float) * [1, -1]
    places, titles = [], page.locator("#scatter .title").all_text_contents()
    for axis, title in zip(principal_axes(problem.features), titles, strict=True):
        typical = np.sort(np.abs(axis.values))[len(axis.values) // 2]
        places.append(np.arcsinh(axis.values / typical) if "log scale" in title else axis.values)
    places = np.transpose(places)
    expected = spots.min(0) + (places - places.min(0)) * np.ptp(spots, axis=0) / np.ptp(
        places, axis=0
    )
    apart = cdist(expected, spots)
    assert max(apart.min(axis=0).max(), apart.min(axis=1).max()) < 0.5  # pixels


def test_a_classs_own_terms_are_ranks(explore):
    page = explore(BUGS)
    one = run("rank", BUGS, "--per-class", "--target", "docs", "--top", 8, *PRECISE)
    two = run("rank", BUGS, "--where", "label=docs,crash", "--top", 8, *PRECISE)
    for classes, ranking in (["docs"], one), (["docs", "crash"], two):
        tick(page, TERMS, classes)
        gains = page.locator("#rankings tbody .sorted").all_text_contents()[:8]
        assert list(map(float, gains)) == approx(ranking.column("score", float), abs=0.0000501)
        assert listed(page)[0] == ranking.column("word")[0]


@pytest.mark.parametrize(
    ("path", "target"), [(BUILDS, "pass"), (BUILDS, "timeout"), (BUGS, "docs")]
)
def test_each_nomogram_is_that_of_its_class_as_the_target(explore, path, target):
    page = explore(path)
    page.select_option("#target", label=target)
    printed = run("nomogram", path, "--target", target, "--save", "chart.tfss", *PRECISE).rows
    for row in printed[::3]:
        page.click("#forget")
        line = page.locator("#lines").get_by_label(row.get("word", row["feature"]), exact=True)
        line.select_option(label=row["range"])
        verdict = (
            f"{row['points']:.1f} points: the probability of {target} is {row['probability']:.1%}"
        )
        assert page.inner_text("#probability").startswith(verdict)

    facts = {row["feature"]: row for row in printed[::-2]}.values()
    for row in facts:
        line = page.locator("#lines").get_by_label(row.get("word", row["feature"]), exact=True)
        line.select_option(label=row["range"])
    given = [word for row in facts for word in ("--given", f"{row['feature']}={row['range']}")]
    probability = run("nomogram", "chart.tfss", *given, *PRECISE).rows[-1]["probability"]
    assert f"is {probability:.1%}" in page.inner_text("#probability")
