from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.stats import norm

from tests.selection import naive
from tests.support import BUGS, corpus, fails, run, table
from tests.tables import random_table, tables
from textfss.evaluation import twosample
from textfss.evaluation.twosample import runs_test
from textfss.learning import spanning
from textfss.learning.spanning import Tree, points_of, spanning_tree


@given(tables(max_rows=25), st.booleans())
def test_the_tree_spans_the_rows_and_is_as_short_as_kruskal_s(data, sparse):
    columns = points_of(data.problem().features).transposed()
    tree = spanning_tree(columns if sparse else columns.dense())
    expected = [length for length, _, _ in naive.spanning_edges(data, range(len(data.levels)))]
    assert sorted(tree.lengths) == approx(expected, abs=1e-6)
    graph = coo_array((np.ones(len(tree.ends)), tree.ends.T), shape=(len(data.y),) * 2)
    assert connected_components(graph, directed=False)[0] == 1


def test_equal_points_are_joined():
    assert sorted(spanning_tree(np.array([[0, 0, 0.5]])).lengths) == [0, 0.5]


def test_rows_sorted_by_class_do_not_flatter_a_feature_full_of_ties():
    path = table(x=[0, 1] * 200, label="a" * 200 + "b" * 200)
    assert run("rank", path, "--by", "friedman-rafsky").scores["x"] == approx(0.5, abs=0.05)


def test_the_moments_of_the_runs_equal_those_of_all_labellings():
    tree = Tree(np.array([[0, 1], [1, 2], [1, 3], [3, 4], [3, 5], [3, 6]]), np.ones(6))
    labellings = [np.isin(range(7), chosen) for chosen in combinations(range(7), 3)]
    runs = [1 + sum(y[a] != y[b] for a, b in tree.ends) for y in labellings]
    assert runs_test(tree, labellings[0]) == approx((runs[0], np.mean(runs), np.var(runs)))
    assert (np.mean(runs), np.var(runs)) == approx((4.428571, 0.930612))


def test_on_a_line_it_is_the_wald_wolfowitz_test():
    (row,) = run("twosample", table(x=range(10), label="aaaabbbbbb")).rows
    z = (2 - 5.8) / np.sqrt(48 * 38 / (100 * 9))
    assert [float(row[name]) for name in ("runs", "expected", "z", "p")] == approx(
        [2, 5.8, z, norm.cdf(z)]
    )


@pytest.mark.parametrize(
    ("targets", "sizes"), [(["crash", "DOCS"], ("48", "34")), (["docs"], ("34", "166"))]
)
def test_targets_pick_the_two_samples(targets, sizes):
    (row,) = run("twosample", BUGS, *(f"--target={name}" for name in targets)).rows
    assert (row["m"], row["n"]) == sizes


def test_many_classes_need_a_target():
    assert "--target" in fails("twosample", BUGS, status=2)
    assert "no class 'slow'" in fails("twosample", BUGS, "--target", "slow")


@pytest.mark.parametrize("sparse", [False, True])
def test_a_large_tree_grows_in_short_calls(sparse, monkeypatch):
    data, steps = random_table(0, 30, [0, 0, 3]), []
    columns = points_of(data.problem().features).transposed()
    monkeypatch.setattr(spanning, "_CELLS_PER_CALL", 500)
    tree = spanning_tree(columns if sparse else columns.dense(), steps.append)
    assert sum(steps) == 29
    assert max(steps) < 6
    assert sorted(tree.lengths) == approx(
        [edge[0] for edge in naive.spanning_edges(data, range(3))]
    )


def test_documents_join_those_that_share_their_words():
    # Scaled one by one, the rare words would put each long text nearest to a short one.
    rare = [f"{first}{second}x" for first in "bcdf" for second in "bcdfghjk"]
    texts = [("ant " if n < 2 else "bee ") * 99 + " ".join(rare[n::4]) for n in range(4)]
    path = corpus([*texts, "ant " * 9 + "cow", "bee " * 9 + "cow"], "aabbab")
    assert run("twosample", path).column("runs") == ["2"]


def test_many_columns_mean_a_smaller_sample(monkeypatch):
    monkeypatch.setattr(twosample, "_MAX_WORK", 4 * 100**2)
    numbers = range(1, 201)
    assert "sample of" not in run("twosample", table(x=numbers, label="ab" * 100)).err
    path = table(**dict.fromkeys("wxyz", numbers), label="ab" * 100)
    assert "sample of 100 of" in run("twosample", path).err
