import numpy as np
import pytest
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from tests.selection import naive
from tests.support import BUGS, PRECISE, corpus, public, run, table
from tests.tables import LABELLED_SCORES, Table, random_table, tables
from textfss.options.method import Method
from textfss.options.registry import CRITERIA, SCORES
from textfss.selection.ranking import rank

COUNTED = ["infogain", "gainratio", "su", "chi2"]


@given(tables(), st.booleans())
def test_count_based_scores_follow_their_definitions(data, sparse):
    expected = [naive.measures(column, list(data.y)) for column in naive.codes(data)]
    for by in COUNTED:
        assert SCORES[by](data.problem(sparse), Method()) == approx(
            [e[by] for e in expected], abs=1e-9
        )


@given(tables(max_rows=25, max_columns=20), st.booleans(), st.sampled_from([1, 3, 10]))
def test_relieff_follows_its_definition(data, sparse, k):
    scores = SCORES["relieff"](data.problem(sparse), Method(neighbours=k))
    assert scores == approx(naive.relieff(data, k), abs=1e-9)


@pytest.mark.parametrize("missing", [0, 0.02])
def test_relieff_on_mostly_zeros(missing):
    data = random_table(1, 30, [0] * 20 + [2, 4] * 5, missing=missing, zeros=0.96)
    assert data.problem().features.is_mostly_zeros
    assert SCORES["relieff"](data.problem(), Method()) == approx(naive.relieff(data, 10), abs=1e-9)


def test_relieff_tells_apart_distances_that_float32_cannot():
    data = random_table(2, 40, [0] * 9, whole=True)
    data.values += np.random.default_rng(0).random(data.values.shape) * 1e-7
    scores = SCORES["relieff"](data.problem(), Method(neighbours=2))
    assert scores == approx(naive.relieff(data, 2), abs=1e-9)


@pytest.mark.parametrize("by", [*LABELLED_SCORES, *CRITERIA])
def test_neither_row_order_nor_storage_changes_a_ranking(by):
    data = random_table(3, 60, [0, 0, 0, 2, 3], missing=0.05, zeros=0.4, whole=True)
    shuffled = data.take(np.random.default_rng(0).permutation(60))
    first, *others = (
        rank(dataset, Method(by))[0].report()
        for dataset in (data.dataset(), shuffled.dataset(), shuffled.dataset(sparse=True))
    )
    for other in others:
        assert other["feature"] == first["feature"]
        assert other["score"] == approx(first["score"], rel=1e-9)


def test_chi_squared_of_a_nominal():
    assert run("rank", table(x="prqq", label="aabb"), "--by", "chi2").scores == {"x": 4}


@pytest.mark.parametrize("by", LABELLED_SCORES)
def test_a_constant_column_scores_zero(by):
    path = table(same=[7] * 8, word="kkkkkkkk", x=range(8), label="aaaabbbb")
    scores = run("rank", path, "--by", by).scores
    assert scores["same"] == scores["word"] == 0 < scores["x"]


def test_missing_values_in_one_column_do_not_touch_another():
    assert run("rank", table(x="aabb", z=[None, None, 1, 2], label="ppqq")).scores["x"] == 1


def test_relieff_with_a_class_of_one_row():
    path = table(x=[1, 2, 3, 4, 6, 7, 8, 9, 20], z=[3, 1, 4, 1, 5, 9, 2, 6, 5], label="aaaabbbbc")
    assert all(-1 <= score <= 1 for score in run("rank", path, "--by", "relieff").scores.values())


def test_relieff_on_a_million_sparse_columns():
    lines = [
        f"{row % 2} {1 + row % 2}:1 {10 + row * 9_000}:1 1000000:{row % 7 + 1}\n"
        for row in range(100)
    ]
    result = run("rank", "--from", "svmlight", "--by", "relieff", "--top", 2, stdin="".join(lines))
    assert result.scores == {"1": 1, "2": 1}


def test_forest_finds_an_interaction_and_ignores_noise():
    values = np.random.default_rng(0).random((400, 5))
    data = Table(values, [0] * 5, ((values[:, 1] > 0.5) ^ (values[:, 3] > 0.5)).astype(int))
    scores = SCORES["forest"](data.problem(), Method())
    assert scores[[1, 3]].min() > 0.15
    assert np.abs(scores[[0, 2, 4]]).max() < 0.02


def test_permuting_the_only_feature_leaves_a_forest_guessing():
    y = np.arange(300) % 3
    data = Table(y[:, None] * 1.0, [3], y)
    assert SCORES["forest"](data.problem(), Method()) == approx([2 / 3], abs=0.02)


def test_per_class_scores_each_class_against_the_rest():
    result = run("rank", table(x="ppqqqq", z="rrssrr", label="aabbcc"), "--per-class", "--top", 1)
    assert [(r["rank"], r["class"], r["feature"]) for r in result.rows[:2]] == [
        ("1", "a", "x"),
        ("1", "b", "z"),
    ]
    one_third = naive.entropy([1, 2])
    assert result.column("score", float) == approx([one_third, one_third, one_third - 2 / 3])


def test_per_class_terms_match_a_relabelled_corpus():
    texts = ["ant bee", "ant", "bee cow", "cow", "cow dog", "dog ant"]
    each = run("rank", corpus(texts, "aabbcc"), "--per-class", "--by", "chi2").rows
    alone = run("rank", corpus(texts, "rrbbrr"), "--by", "chi2").scores
    alone = {term: alone[term] for term in ("bee", "cow")}  # The others are rarer in b.
    assert {r["feature"]: float(r["score"]) for r in each if r["class"] == "b"} == alone


def test_select_per_class_takes_turns():
    rows = run("reduce", BUGS, "--per-class", "--top", 10).rows
    assert sorted(row["class"] for row in rows) == sorted(
        ["crash", "docs", "interface", "performance", "security"] * 2
    )


@pytest.mark.parametrize("by", ["relieff", "consistency"])
def test_multi_label_rows_are_averaged_over_the_classes(by):
    texts = ["ant bee", "ant", "bee cow", "cow", "cow ant", "bee"]
    labels = [["a"], ["a", "b"], ["b"], ["b"], ["a"], ["a", "b"]]
    options = "--by", by, "--keep", "keep.txt", "--top", 1
    with open("keep.txt", "w") as file:
        file.write("ant\n")
    parts = [
        run(
            "rank", corpus(texts, ["yes" if name in row else "no" for row in labels]), *options
        ).scores
        for name in "ab"
    ]
    both = run("rank", corpus(texts, labels), *options).scores
    assert both == approx({"ant": (parts[0]["ant"] + parts[1]["ant"]) / 2})


def test_sampling_is_announced():
    result = run("rank", BUGS, "--by", "relieff", "--rows", 50, "--top", 1)
    assert "a sample of 50 of the 200 rows" in result.err


def test_relieff_sees_what_infogain_misses_in_monks():
    path, matter = public("tables/monks-1-train.arff"), {"head_shape", "body_shape", "jacket_color"}
    assert set(run("rank", path, "--by", "relieff", "--top", 3).scores) == matter
    assert set(run("rank", path, "--top", 3).scores) != matter


def test_infogain_of_terms_equals_scikit_learn():
    from sklearn.feature_selection import mutual_info_classif

    run("tfidf", BUGS, "--top", 60, "--weight", "binary", "--no-normalize", "-o", "terms.npz")
    with open("terms.npz.rows.tsv") as rows, open("terms.npz.columns.tsv") as columns:
        labels, names = (
            [line.split()[at] for line in file][1:] for file, at in ((rows, 1), (columns, 0))
        )
    nats = mutual_info_classif(
        scipy.sparse.load_npz("terms.npz").toarray().astype(int), labels, discrete_features=True
    )
    expected = dict(zip(names, nats / np.log(2), strict=True))
    assert run("rank", BUGS, "--vocab", 60, *PRECISE).scores == approx(expected)
