import numpy as np
import pytest
from pytest import approx

from tests.support import run, table
from tests.tables import Table
from textfss.learning.distance import Distance
from textfss.options.method import Method
from textfss.options.registry import LEARNERS
from textfss.selection.subsets.runner import criterion_for
from textfss.selection.subsets.wrapper import Refitting


def blanks():
    """`refund` is missing just where the class is stay, and `calls` tells a little."""
    random, y = np.random.default_rng(0), np.arange(120) % 2
    refund = np.where(y, np.nan, random.random(120))
    return table(calls=random.random(120) + y / 3, refund=refund, label=np.where(y, "stay", "go"))


def mostly_missing(levels):
    """The known values are all alike. Of 40 rows each, class 0 misses 4 and class 1 misses 30."""
    values = np.full((80, 1), max(levels - 1.0, 1.0))
    values[:4] = values[50:] = np.nan
    return Table(values, [levels], np.arange(80) // 40)


@pytest.mark.parametrize(
    "by", ["relieff", "forest", "wrapper", "euclidean", "mahalanobis", "friedman-rafsky", "mst"]
)
def test_being_missing_ranks_first(by):
    assert run("rank", blanks(), "--by", by).rows[0]["feature"] == "refund"


def test_every_learner_uses_it():
    result = run("evaluate", blanks(), "--by", "none", "--learner", "nb,knn,tree,logistic")
    assert result.column("accuracy", float) == [0.5, 1, 1, 1, 1]


@pytest.mark.parametrize("levels", [0, 2, 3, 70])
def test_naive_bayes_by_hand(levels):
    problem = mostly_missing(levels).problem(textbook=False)
    odds = LEARNERS["nb"](problem, Method()).scores(problem.features)[:, 1]
    of_value = (11 / (10 + levels)) / (37 / (36 + levels)) if levels else 1
    assert np.exp(odds[[0, 10]]) == approx([31 / 5, 11 / 37 * of_value])


@pytest.mark.parametrize("levels", [0, 2, 3, 70])
@pytest.mark.parametrize("learner", ["nb", "knn"])
def test_the_fast_wrappers_equal_refitting(learner, levels):
    problem = mostly_missing(levels).problem(textbook=False)
    method = Method("wrapper", learner=learner, metric="auc")
    expected = Refitting(problem, method).merit((0,))
    assert criterion_for([problem], method).merit((0,)) == approx(expected)


@pytest.mark.parametrize("levels", [0, 3])
def test_missing_is_1_from_known_and_0_from_missing(levels):
    distance = Distance(mostly_missing(levels).problem(textbook=False).features)
    assert distance.to_all(distance.rows[:1])[0, [1, 10]].tolist() == [0, 1]


def test_naive_bayes_counts_a_block_of_missing_values_once():
    """Most rows of class a lack the whole block. Its other rows are still told by `x`."""
    y = ["a"] * 100 + ["b"] * 100
    block = {f"c{n}": [None] * 75 + ["v"] * 125 for n in range(20)}
    path = table(**block, x=y, label=y)
    assert run("evaluate", path, "--by", "none").column("accuracy")[1] == "1"
