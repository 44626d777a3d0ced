"""A nomogram's near copies, its probability scale, and the sample that both are judged on."""

import csv
import math
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from tests.support import BUGS, BUILDS, PRECISE, corpus, public, run, table
from tests.tables import Table, tables
from textfss.learning.labelled import Labelled
from textfss.options.method import Method
from textfss.rules import chart
from textfss.rules.calibration import calibration
from textfss.rules.nomogram import nomogram
from textfss.rules.stream_sample import sample_of


def chances(train, test, *options):
    run("nomogram", train, *options, "--save", "model.tfss")
    result = run("predict", "model.tfss", test, *PRECISE)
    return np.array(result.column("target_probability", float)), np.array(result.column("label"))


def witnesses(rows=600, seed=0):
    """Return a class, and a function that makes a column which differs from another by chance."""
    random = np.random.default_rng(seed)
    return random.random(rows) < 0.4, lambda truth, wrong: truth ^ (random.random(rows) < wrong)


def letters(flags):
    return np.where(flags, "a", "b")


def test_a_near_copy_gives_its_place_to_the_next_feature_unless_it_is_given():
    y, noisy = witnesses()
    best = noisy(y, 0.15)
    copies = {f"copy{n}": letters(~noisy(best, 0.03)) for n in range(12)}
    path = table(best=letters(best), **copies, weak=letters(noisy(y, 0.35)), label=letters(y))
    result = run("nomogram", path, "--top", 2)
    assert set(result.column("feature")) == {"best", "weak"}
    assert all(repr(name) in result.err for name in copies)
    result = run("nomogram", path, "--given", "copy3=a")
    assert result.column("feature") == ["copy3"]
    assert "'copy3'" not in result.err
    assert "weak" not in run("nomogram", path, "--top", 2, "--textbook").column("feature")


def test_features_that_agree_only_through_the_class_are_no_copies():
    y, noisy = witnesses()
    path = table(**{name: letters(noisy(y, 0.03)) for name in "pqr"}, label=letters(y))
    assert set(run("nomogram", path).column("feature")) == set("pqr")


def test_a_term_that_comes_with_another_is_a_copy():
    path = corpus(["hong kong"] * 20 + ["river"] * 4 + ["stone"] * 16, "a" * 16 + "b" * 24)
    assert len({"hong", "kong"} & set(run("nomogram", path).column("feature"))) == 1


@pytest.mark.parametrize("slopes", [(1, 1), (0.2, 0.6), (0.9, 0.1)])
def test_calibration_finds_the_slopes_that_made_the_labels(slopes):
    random = np.random.default_rng(0)
    totals = np.tile([-2 / slopes[0], 2 / slopes[1]], 10_000)
    y = random.random(len(totals)) < 1 / (1 + np.exp(np.tile([2, -2], 10_000)))
    assert calibration(totals, y * 1).slopes == approx(slopes, rel=0.06)


@given(st.lists(st.tuples(st.floats(-500, 500), st.integers(0, 1)), min_size=1, max_size=30))
def test_slopes_are_bounded_whatever_the_rows(rows):
    totals, y = map(np.array, zip(*rows, strict=True))
    assert all(0 <= slope <= 1.5 + 1e-9 for slope in calibration(totals, y).slopes)


def test_a_perfect_feature_is_believed_as_far_as_its_rows_go():
    few, many = (
        chances(table(x="pq" * n, label="ab" * n), "table.csv", "--target", "a")[0][0]
        for n in (5, 50)
    )
    assert 0.7 < few < 0.95 < many < 1


@pytest.mark.parametrize("is_text", [False, True])
def test_on_noise_probabilities_stay_near_the_prior(is_text):
    random = np.random.default_rng(0)
    bits, labels = random.random((200, 300)) < 0.2, ["a"] * 60 + ["b"] * 140
    words = np.array([f"x{a}{b}z" for a in "bcdfghjklmnpqrt" for b in "abcdfghijklmnopqrtuv"])
    path = (
        corpus([" ".join(words[row]) for row in bits], labels)
        if is_text
        else table(**dict(zip(words, letters(bits.T), strict=True)), label=labels)
    )
    assert "better than chance" in run("nomogram", path).err
    assert chances(path, path)[0] == approx(0.3, abs=0.1)
    assert chances(path, path, "--textbook")[0].max() > 0.8


def test_with_nothing_known_the_probability_is_the_share_of_the_class():
    share = BUILDS.read_text().count("timeout\n") / 240
    (row,) = run("nomogram", BUILDS, "--target", "timeout", "--given", "cache=tepid").rows
    assert float(row["probability"]) == approx(share, abs=1e-6)


def test_defect_probabilities_beat_the_constant_and_survive_another_project():
    jm1, pc1 = public("tables/jm1.arff"), public("tables/pc1.arff")
    found, labels = chances(jm1, pc1)
    truth = labels == "true"
    assert np.mean((found - truth) ** 2) < np.mean((2106 / 10885 - truth) ** 2)
    assert found.max() < 0.9


def test_it_says_when_an_earlier_stage_saw_the_labels():
    assert "earlier stage" in run("nomogram", stdin=run("select", BUILDS, "--top", 4).data).err
    assert "earlier stage" not in run("nomogram", stdin=run("convert", BUILDS).data).err


@pytest.mark.parametrize("path", [BUGS, BUILDS])
def test_a_sampled_nomogram_does_not_depend_on_row_order_or_jobs(path, monkeypatch):
    monkeypatch.setattr(chart, "MOST_ROWS", (90, 90))
    with path.open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    table("backwards.csv", **dict(zip(header, zip(*rows[::-1], strict=True), strict=True)))
    assert run("nomogram", "backwards.csv", "--jobs", 1).out == run("nomogram", path).out


def test_charts_beyond_the_limit_borrow_their_slopes(monkeypatch):
    monkeypatch.setattr(chart, "MAX_CALIBRATED", 2)
    y = np.arange(4).repeat([10, 20, 30, 40])
    model, _ = nomogram(Labelled(Table(y[:, None] * 1.0, [4], y).dataset()), Method("lor"))
    first, second, third, last = (each.slopes for each in model.charts)
    assert second == third == approx(np.add(first, last) / 2)


@settings(max_examples=40)
@given(tables(min_rows=60, max_rows=300), st.integers(20, 400), st.integers(1, 50))
def test_a_sample_is_of_real_rows_and_alike_in_any_batches(data, size, batch_rows):
    def rows(values, y):
        return [
            (*np.nan_to_num(row, nan=math.inf), label) for row, label in zip(values, y, strict=True)
        ]

    def drawn(dataset):
        sample = sample_of(Labelled(dataset), [0], size)
        return rows(sample.features.values, sample.membership.indices)

    backwards = data.take(np.arange(len(data.y))[::-1]).dataset()
    batches = [backwards.whole()[at : at + batch_rows] for at in range(0, len(data.y), batch_rows)]
    found = drawn(data.dataset())
    assert found == drawn(replace(backwards, batches=batches))
    assert not Counter(found) - Counter(rows(data.values, data.y))
    assert min(size, len(data.y)) - 1 <= len(found) <= size


def test_a_sample_keeps_a_rare_class_and_takes_copies_in_proportion():
    values = np.repeat([0.0, 1, 2], [9000, 990, 10])[:, None]
    data = Labelled(Table(values, [3], (values[:, 0] == 2) * 1).dataset())
    counts = np.bincount(sample_of(data, [1], 110).features.values[:, 0].astype(int))
    assert counts == approx([90, 10, 10], abs=1)
