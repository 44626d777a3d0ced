from functools import partial
from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import spearmanr

from tests.selection import naive
from tests.support import BUGS, BUILDS, run, table
from tests.tables import Table, random_table
from textfss.evaluation.compare import compare, spearman
from textfss.learning.labelled import Labelled
from textfss.options.method import Method


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=2))
def test_spearman_equals_scipy_s(pairs):
    one, other = np.array(pairs, float).T
    expected = approx(spearmanr(one, other).statistic) if np.ptp(one) and np.ptp(other) else None
    assert spearman(one, other) == expected


def test_the_experiment_equals_one_by_brute_force():
    data = Labelled(random_table(2, 24, [0] * 4).dataset())
    ordered = Table(data.features.values, [0] * 4, data.single().y)
    subsets = [subset for size in range(1, 5) for subset in combinations(range(4), size)]
    accuracy = [
        naive.cross_validated(ordered, partial(naive.neighbours, ordered, s)) for s in subsets
    ]
    merits = [naive.friedman_rafsky(ordered, subset) for subset in subsets]
    report = compare(data, Method(), ["friedman-rafsky"]).report()
    assert report["criterion"] == ["friedman-rafsky", "best"]
    assert report["spearman"] == approx([spearmanr(merits, accuracy).statistic, 1])
    assert report["accuracy"] == approx([accuracy[np.argmax(merits)], max(accuracy)])
    assert report["subset"][0] == ", ".join(
        f"x{column:02}" for column in subsets[np.argmax(merits)]
    )


def test_a_size_and_a_sample_of_subsets():
    assert set(run("compare", BUILDS, "--top", 2, "--learner", "nb").column("size")) == {"2"}
    result = run("compare", BUGS, "--subsets", 12, "--by", "cfs,mst")
    assert result.column("criterion") == ["cfs", "mst", "best"]
    assert "sample of 12 subsets" in result.err


def test_criteria_over_pairs_of_classes_are_no_default_for_very_many():
    y = np.arange(303) % 101
    path = table(a=y + np.arange(303) / 1000, b=np.arange(303), label=[f"c{n}" for n in y])
    result = run("compare", path)
    assert "left out 'euclidean', 'mahalanobis'" in result.err
    assert "euclidean" not in result.column("criterion")
    assert run("compare", path, "--by", "euclidean").column("criterion") == ["euclidean", "best"]
    assert run("compare", path, "--target", "c0", "--by", "euclidean").rows[0]["subset"]
