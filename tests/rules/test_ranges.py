import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from tests.support import BUGS, corpus, fails, public, run, table
from tests.tables import tables
from textfss.learning.labelled import Labelled
from textfss.options.method import Method
from textfss.rules.ranges import ranges


@given(tables(min_rows=12), st.booleans(), st.sampled_from(["b2", "lor"]))
def test_scores_and_counts_follow_their_definitions(data, sparse, by):
    report = ranges(Labelled(data.dataset(sparse)), Method(by))
    # A numeric column may have no cut, but every class has a line for every nominal value.
    lines = zip(report["class"], report["feature"], report["range"], strict=True)
    values = [(name, level) for name, levels in data.columns.levels.items() for level in levels]
    expected = [(f"c{label}", *value) for label in set(data.y) for value in values]
    assert sorted(line for line in lines if line[2].startswith("v")) == sorted(expected)
    for label, feature, name, score, *counts in zip(*report.values(), strict=True):
        column = data.values[:, int(feature[1:])]
        if name.startswith("v"):
            inside = column == int(name[1:])
        else:
            low, high = map(float, name[1:-1].split(","))
            inside = (low < column) & (column <= high)
        in_class, known = data.y == int(label[1:]), column == column
        sides = in_class, ~in_class
        assert counts == [(rows & side).sum() for side in sides for rows in (inside, known)]
        b, r = counts[0] / max(counts[1], 1), counts[2] / max(counts[3], 1)
        if by == "b2":
            assert score == approx(b * b / (b + r) if b > r else 0)
        elif b and r:
            assert score == approx(math.log(b / r))
        else:
            assert math.isfinite(score)
            assert score * (b - r) >= 0


def test_a_rare_range_ranks_high_by_lor_and_low_by_b_squared():
    rare = ["yes"] * 2 + ["no"] * 98 + ["yes"] + ["no"] * 99
    common = ["yes"] * 90 + ["no"] * 10 + ["yes"] * 60 + ["no"] * 40
    path = table(rare=rare, common=common, label="t" * 100 + "f" * 100)
    for by, best, score in ("lor", "rare", math.log(2)), ("b2", "common", 0.81 / 1.5):
        first = run("ranges", path, "--by", by, "--target", "t").rows[0]
        assert (first["feature"], first["range"], float(first["score"])) == (
            best,
            "yes",
            approx(score),
        )
        ranked = run("rank", path, "--by", by, "--target", "t", "--top", 1)
        assert ranked.scores == {best: approx(score)}


def test_without_a_target_a_feature_has_its_best_range_for_any_class():
    path = table(x="ppppqqpp", label="aaaabbbb")
    assert run("rank", path, "--by", "b2").scores == {"x": approx(1 / 1.5)}


def test_the_absence_of_a_term_is_scored_only_when_asked():
    path = corpus(["ant", "ant", "bee", "bee cow"], "aabb")
    assert set(run("ranges", path).column("range")) == {"present"}
    rows = run("ranges", path, "--absent", "--target", "a", "--top", 2).rows
    assert [(row["feature"], row["range"]) for row in rows] == [
        ("ant", "present"),
        ("bee", "absent"),
    ]


def test_each_of_several_labels_stands_against_the_rest():
    rows = run(
        "ranges", corpus(["ant", "bee", "ant bee"], [["a"], ["b"], ["a", "b"]]), "--top", 1
    ).rows
    assert [(r["class"], r["feature"], r["count"], r["rest_total"]) for r in rows] == [
        ("a", "ant", "2", "1"),
        ("b", "bee", "2", "1"),
    ]


@pytest.mark.parametrize(("best", "expected"), [("high", "(79.5, inf)"), ("low", "(-inf, 19.5]")])
def test_a_numeric_class_splits_into_best_and_rest(best, expected):
    path = table(x=range(100), price=[n * 1.5 for n in range(100)])
    assert "--best" in run("ranges", path).err
    first = run("ranges", path, "--best", best).rows[0]
    assert (first["class"], first["range"], first["score"], first["total"]) == (
        "best",
        expected,
        "1",
        "20",
    )
    assert run("ranges", path, "--best", best, "--share", "30%").rows[0]["total"] == "30"


def test_best_needs_numbers():
    assert "is no number" in fails("ranges", BUGS, "--best", "high")


def test_the_ranges_of_a_newsgroup_are_its_own_words():
    result = run("ranges", public("text/20ng.jsonl.gz"), "--target", "sci.space", "--top", 6)
    assert {"space", "orbit", "nasa"} <= set(result.column("feature"))


def test_it_says_so_when_no_column_has_ranges():
    result = run("ranges", table(x=[1, 2] * 4, label="aabb" * 2))
    assert not result.rows
    assert "--bins" in result.err
