from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import BernoulliNB, GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from tests.selection import naive
from tests.support import BUGS, run, table
from tests.tables import Table, random_table, tables
from textfss.io.formats.reading import read
from textfss.io.sheets.options import ReadOptions
from textfss.learning.labelled import Labelled
from textfss.options.method import Method
from textfss.options.registry import LEARNERS
from textfss.options.text import TextOptions
from textfss.selection.subsets.runner import criterion_for
from textfss.text.passes import with_columns


def check(data, method, expected, sparse=False, **tolerance):
    """Every way to ask for a merit gives the expected one."""
    criterion = criterion_for([data.problem(sparse)], method)
    everything = tuple(range(len(data.levels)))[::-1]
    for subset in {(), everything[:1], everything[:-1]} - {everything}:
        others = [feature for feature in everything if feature not in subset]
        wanted = [expected((*subset, feature)) for feature in others]
        assert criterion.with_each(subset, np.array(others)) == approx(wanted, **tolerance)
    assert criterion.merit(everything) == approx(expected(everything), **tolerance)
    if len(everything) > 1:
        wanted = [expected(tuple(f for f in everything if f != out)) for out in everything]
        assert criterion.without_each(everything) == approx(wanted, **tolerance)


@pytest.mark.parametrize("by", ["cfs", "mrmr", "consistency", "euclidean", "mahalanobis"])
@settings(max_examples=25)
@given(tables(max_columns=4), st.booleans())
def test_merits_follow_their_definitions(by, data, sparse):
    expected = getattr(naive, by)
    tolerance = 1e-4 if by == "mahalanobis" else 1e-9  # some covariances are singular
    check(data, Method(by), lambda s: expected(data, s), sparse, rel=tolerance, abs=tolerance)


@pytest.mark.parametrize("by", ["friedman-rafsky", "mst", "mst-weighted"])
@settings(max_examples=15)
@given(tables(max_rows=20, missing=[0], nominal=False, ties=False))
def test_tree_merits_follow_their_definitions(by, data):
    expected = getattr(naive, by.replace("-", "_"))
    check(data, Method(by), lambda subset: expected(data, subset), abs=1e-8)


@settings(max_examples=25)
@given(tables(min_rows=10, max_columns=4), st.booleans())
def test_the_bayes_wrapper_equals_refitting(data, sparse):
    def accuracy(subset):
        return naive.cross_validated(data, partial(naive.bayes, data, subset))

    check(data, Method("wrapper"), accuracy, sparse)


@settings(max_examples=20)
@given(tables(max_rows=20), st.booleans(), st.sampled_from([1, 5]), st.booleans())
def test_the_neighbours_wrapper_equals_refitting(data, sparse, k, weighted):
    def accuracy(subset):
        return naive.cross_validated(
            data, lambda *rows: naive.neighbours(data, subset, *rows, k, weighted)
        )

    weighted &= len(np.unique(data.values)) == data.values.size  # else votes tie but for rounding
    method = Method("wrapper", learner="knn-weighted" if weighted else "knn", neighbours=k)
    check(data, method, accuracy, sparse)


def test_the_neighbours_wrapper_with_many_candidates():
    data = random_table(1, 25, [0] * 8 + [3] * 3, missing=0.05, whole=True)
    merits = criterion_for([data.problem()], Method("wrapper", learner="knn")).with_each(
        (0, 10), np.arange(1, 10)
    )
    for feature, merit in enumerate(merits, 1):
        assert merit == naive.cross_validated(
            data, partial(naive.neighbours, data, (0, 10, feature))
        )


def test_the_logistic_wrapper_equals_a_scikit_learn_pipeline():
    data = random_table(0, 60, [0, 0])

    def accuracy(subset):
        values, model = (
            data.values[:, subset],
            make_pipeline(StandardScaler(), LogisticRegression()),
        )
        return naive.cross_validated(
            data, lambda a, b: model.fit(values[a], data.y[a]).predict(values[b])
        )

    check(data, Method("wrapper", learner="logistic"), accuracy)


def test_the_tree_wrapper_learns_a_rule_on_a_nominal():
    x = np.arange(40) % 4
    data = Table(np.column_stack([x, np.zeros(40)]), [4, 0], x % 2)
    criterion = criterion_for([data.problem()], Method("wrapper", learner="tree"))
    assert list(criterion.with_each((), np.arange(2))) == [1, 0.5]


def test_mahalanobis_survives_a_copied_column():
    data = random_table(0, 50, [0, 0])
    data.values[:, 1] = data.values[:, 0] * 2
    criterion = criterion_for([data.problem()], Method("mahalanobis"))
    assert criterion.merit((0, 1)) == approx(criterion.merit((0,)), rel=1e-6)


@pytest.mark.parametrize("sparse", [False, True])
def test_naive_bayes_equals_scikit_learn_on_numbers(sparse):
    data = random_table(5, 300, [0] * 4, zeros=0.3)
    train, test = data.take(slice(200)), data.take(slice(200, None))
    predicted = LEARNERS["nb"](train.problem(sparse), Method()).predict(
        test.problem(sparse).features
    )
    assert list(predicted) == list(GaussianNB().fit(train.values, train.y).predict(test.values))


def test_naive_bayes_equals_scikit_learn_on_terms():
    problem = Labelled(with_columns(read([str(BUGS)], ReadOptions()), TextOptions())).single()
    present = problem.features.presence.dense()
    model = LEARNERS["nb"](problem.take_rows(np.arange(150)), Method())
    expected = BernoulliNB().fit(present[:150], problem.y[:150]).predict(present)
    assert list(model.predict(problem.features)) == list(expected)


@given(tables(max_rows=20, max_columns=12), st.booleans())
def test_neighbours_predict_by_their_definition(data, sparse):
    rows, problem = np.arange(len(data.y)), data.problem(sparse)
    expected = naive.neighbours(data, range(len(data.levels)), rows, rows)
    assert list(LEARNERS["knn"](problem, Method()).predict(problem.features)) == list(expected)


def test_the_neighbours_wrapper_where_most_rows_are_equal():
    data = random_table(2, 90, [0] * 9 + [3], missing=0.02, zeros=0.9, whole=True)
    criterion = criterion_for([data.problem()], Method("wrapper", learner="knn"))
    for subset in (), (0,):
        expected = [
            naive.cross_validated(data, partial(naive.neighbours, data, (*subset, feature)))
            for feature in range(1, 10)
        ]
        assert list(criterion.with_each(subset, np.arange(1, 10))) == expected


def test_mahalanobis_of_one_column_whatever_lies_behind_an_empty_array(monkeypatch):
    einsum, stray = np.einsum, np.full(64, np.nan)

    def amid_stray_memory(axes, *arrays):
        moved = (a if a.size else np.ndarray(a.shape, float, stray, 0, a.strides) for a in arrays)
        return einsum(axes, *moved)

    monkeypatch.setattr(np, "einsum", amid_stray_memory)
    path = table(x=[0, 2, 4, 6, 10, 12], label="aabbcc")
    # The closest means are 4 apart, and the pooled variance is 2.
    assert run("rank", path, "--by", "mahalanobis").scores == {"x": pytest.approx(8)}
