import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import kstest

from tests.support import BUILDS, corpus, fails, run, table
from tests.tables import Table, tables
from textfss.arrays.sparse import Sparse
from textfss.evaluation.twosample import twosample
from textfss.learning.copies import copies_in
from textfss.learning.folds import folds_of
from textfss.learning.labelled import Labelled


def whole(random, levels, *shape):
    return random.integers(levels, size=shape) * 1.0


BY_CHANCE = {
    "few values": lambda r: whole(r, 3, 300, 4),
    "one column": lambda r: whole(r, 60, 900, 1),
    "restated": lambda r: np.tile(whole(r, 3, 300, 3), 30),
    "derived": lambda r: whole(r, 5, 400, 2) @ [[1, 0, 1, 2], [0, 1, 1, -3]],
    "nested": lambda r: whole(r, 60, 300, 1) // [1, 6],
    "one-hot": lambda r: np.eye(5)[r.integers(5, size=(600, 3))].reshape(600, -1),
    "correlated": lambda r: (whole(r, 2, 600, 1) + (r.random((600, 7)) < 0.05)) % 2,
    "mostly zeros": lambda r: (r.random((400, 100)) < 0.01) * 1.0,
}
DISTINCT = {
    "numbers": lambda r: r.normal(size=(80, 3)),
    "one number": lambda r: r.normal(size=(80, 1)),
    "bits": lambda r: whole(r, 2, 80, 30),
    "wide": lambda r: (r.random((80, 300)) < 0.04) * 1.0,
}


def doubled(labels_differ=False):
    random = np.random.default_rng(0)
    x, y = random.normal(size=(100, 5)), random.integers(2, size=100)
    columns = {f"x{at}": np.tile(column, 2) for at, column in enumerate(x.T)}
    return table(**columns, label=np.append(y, y ^ labels_differ))


@pytest.mark.parametrize("kind", BY_CHANCE)
def test_rows_that_are_equal_by_chance_are_no_copies(kind):
    values = BY_CHANCE[kind](np.random.default_rng(0))
    assert copies_in(values).tolist() == list(range(len(values)))


@pytest.mark.parametrize("kind", DISTINCT)
@settings(max_examples=5)
@given(st.integers(0, 10**6), st.integers(2, 5))
def test_repeated_rows_are_copies(kind, seed, times):
    values = np.tile(DISTINCT[kind](np.random.default_rng(seed)), (times, 1))
    assert copies_in(values).tolist() == list(range(80)) * times
    assert copies_in(values, textbook=True).tolist() == list(range(80 * times))


def test_one_table_may_have_both_kinds():
    random = np.random.default_rng(0)
    values = np.vstack([whole(random, 2, 200, 3), *[random.random((20, 3))] * 2])
    assert copies_in(values).tolist() == [*range(220), *range(200, 220)]


@given(tables())
def test_copies_depend_on_neither_order_nor_storage(data):
    values = np.vstack([data.values, data.values[:4]])
    found = copies_in(values), copies_in(Sparse.from_dense(values[::-1]))[::-1]
    assert np.array_equal(*(np.equal.outer(each, each) for each in found))


def test_folds_keep_the_copies_of_the_whole_table():
    random = np.random.default_rng(0)
    values = np.tile(np.column_stack([whole(random, 2, 50), random.random((50, 3))]), (2, 1))
    problem = Table(values, [2, 0, 0, 0], np.arange(100) % 2).problem(textbook=False)
    folds = folds_of(problem.take_columns([0]).take_rows(np.arange(100)[::-1]), 5)
    assert folds[:50].tolist() == folds[50:].tolist()
    assert np.bincount(folds).tolist() == [20] * 5


@pytest.mark.parametrize("labels_differ", [False, True])
def test_no_row_is_tested_on_its_copy(labels_differ):
    options = "evaluate", doubled(labels_differ), "--by", "none", "--learner", "knn-weighted"
    assert run(*options).column("accuracy", float)[1] == approx(0.5, abs=0.12)
    assert abs(run(*options, "--textbook").column("accuracy", float)[1] - 0.5) > 0.3


@pytest.mark.parametrize(
    ("options", "most"),
    [
        ("wrapper --learner knn-weighted", 0.68),
        ("wrapper --learner tree", 0.68),
        ("friedman-rafsky", 0.68),
        ("forest", 0.03),
    ],
)
def test_no_method_finds_a_signal_in_doubled_noise(options, most):
    arguments = "rank", doubled(), "--top", 2, "--by", *options.split()
    assert max(run(*arguments).scores.values()) < most
    assert max(run(*arguments, "--textbook").scores.values()) > most


def test_the_wrapper_keeps_identical_documents_together():
    path = corpus([f"word{letter}x" for letter in "abcdefghijklmnopqrst"] * 5, "ab" * 50)
    assert max(run("rank", path, "--by", "wrapper").scores.values()) <= 0.5


def test_twosample_counts_copies_once():
    (row,) = run("twosample", doubled()).rows
    assert int(row["m"]) + int(row["n"]) == 100
    assert float(row["p"]) > 0.05
    assert run("twosample", doubled(), "--textbook").column("p", float)[0] < 1e-6


@pytest.mark.parametrize("kind", ["few values", "mostly zeros"])
def test_p_is_uniform_where_rows_tie(kind):
    random = np.random.default_rng(0)
    values = BY_CHANCE[kind](random)[:, : 2 if kind == "few values" else 20]
    labels = (random.permutation(np.arange(len(values)) % 4 == 0) * 1 for _ in range(60))
    samples = (Labelled(Table(values, [0] * values.shape[1], y).dataset()) for y in labels)
    assert kstest([twosample(each, (), None)["p"][0] for each in samples], "uniform").pvalue > 0.01


def test_a_test_file_that_repeats_the_training_rows_is_pointed_out():
    path = table(x="pq" * 10, label="aabb" * 5)
    assert "copies of 20 of its 20 test rows" in run("evaluate", path, "--test", path).err
    other = table("other.csv", x="pqq", label="abb")
    assert "copies" not in run("evaluate", path, "--test", other).err


def test_every_test_minds_a_recipe_that_has_seen_the_labels():
    chosen = run("select", BUILDS, "--top", 2).data
    assert "raw data" in fails("twosample", "--target", "pass", stdin=chosen)
    assert "raw data" in fails("compare", stdin=chosen)
    result = run("explore", stdin=chosen)
    assert "has seen the labels" in result.err
    assert "has seen the labels" in result.out


def test_many_copies_give_noise_no_cuts_and_no_rules():
    random = np.random.default_rng(0)
    label = random.integers(2, size=200)
    columns = {"real": label ^ (random.random(200) < 0.2), "noise": random.random(200).round(4)}
    columns |= {"more": random.random(200).round(4), "label": label}
    once = table("once.csv", **columns)
    often = table("often.csv", **{name: np.tile(cells, 20) for name, cells in columns.items()})
    assert run("rank", often).scores == approx(run("rank", once).scores)
    assert run("rank", often, "--textbook").scores["noise"] > 0.9
    assert run("rules", often).column("rule") == ["real <= 0.5", "otherwise"]


def test_documents_that_selection_makes_equal_are_no_copies():
    texts = [f"{'good' if n % 2 else 'dull'} {'x' * (n + 3)}" for n in range(40)]
    run("tfidf", corpus(texts, "ab" * 20), "--weight", "binary", "-o", "all.tfss")
    run("select", "all.tfss", "--top", 2, "-o", "two.tfss")
    assert sum(run("rules", "two.tfss").column("covered", int)) == 40
