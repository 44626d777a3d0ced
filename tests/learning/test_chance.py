"""The test against chance, held to all shuffles of small tables, and to scipy on large ones."""

from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats
from sklearn.metrics import adjusted_mutual_info_score, mutual_info_score

import textfss
from tests.support import public
from tests.tables import Table
from textfss.learning.counts.chance import Evidence, evidence, q_values
from textfss.learning.labelled import Labelled


def evidence_of(x, y, sparse=False):
    values = np.array(x, float)[:, None]
    return evidence(Table(values, [int(max(x)) + 1], np.array(y)).problem(sparse).tables)


def crossed(x, y):
    return stats.contingency.crosstab(x, y).count


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 2)), min_size=2, max_size=6))
def test_the_figures_are_those_of_all_shuffles(rows):
    x, y = zip(*rows, strict=True)
    tables = [crossed(x, shuffled) for shuffled in sorted(set(permutations(y)))]
    g = [2 * len(x) * mutual_info_score(None, None, contingency=table) for table in tables]
    found = evidence_of(x, y, sparse=len(rows) % 2)
    assert found.g[0] == approx(2 * len(x) * mutual_info_score(x, y), abs=1e-9)
    assert found.by_chance[0] == approx(np.mean(g), abs=1e-9)
    same = np.mean([(table == crossed(x, y)).all() for table in tables])
    assert np.exp(found.log_probability[0]) == approx(same)
    assert found.p_values()[0] >= same - 1e-12


@pytest.mark.parametrize(("values", "rows"), [(40, 200), (300, 900), (15, 3000)])
def test_what_is_earned_is_the_adjusted_mutual_information(values, rows):
    random = np.random.default_rng(values)
    x = random.integers(values, size=rows)
    y = np.where(random.random(rows) < 0.6, x % 3, random.integers(3, size=rows))
    adjusted = adjusted_mutual_info_score(x, y, average_method="min")
    expected = adjusted * stats.entropy(np.bincount(y)) / mutual_info_score(x, y)
    assert evidence_of(x, y).earned()[0] == approx(expected, rel=1e-4)


def test_a_well_filled_table_gets_the_g_test():
    random = np.random.default_rng(0)
    y = random.integers(3, size=20_000)
    x = (random.random(len(y)) < 0.3 + 0.02 * y).astype(int)
    expected = stats.chi2_contingency(crossed(x, y), lambda_="log-likelihood").pvalue
    assert 1e-12 < expected < 1e-3
    assert evidence_of(x, y).p_values()[0] == approx(expected, rel=0.01)


def test_a_rare_term_in_a_rare_class_gets_its_exact_chance():
    x = y = [1] + [0] * 999
    assert evidence_of(x, y).p_values()[0] == approx(1 / 1000)  # The plain G-test gives 0.00007.


@given(st.floats(0.1, 1e6), st.floats(-3, 30))
def test_the_tail_is_that_of_chi_squared(freedom, z):
    g = max(freedom + z * np.sqrt(2 * freedom), 0.01)
    found = Evidence(*np.array([[g], [freedom], [freedom], [-np.inf], [0], [0]]))
    assert found.p_values()[0] == approx(stats.chi2.sf(g, freedom), rel=1e-6, abs=0)


@given(st.lists(st.floats(0, 1), min_size=1, max_size=20))
def test_q_values_are_benjamini_and_hochberg_s(p_values):
    assert q_values(np.array(p_values)) == approx(stats.false_discovery_control(p_values))


@pytest.mark.parametrize(
    "name", ["text/reuters-r8.jsonl.gz", "text/ReutersCorn-train.arff", "tables/colon.csv.gz"]
)
def test_shuffled_labels_seldom_give_a_discovery(name):
    data = textfss.read(public(name))
    problem = Labelled((data.tfidf() if name.startswith("text") else data).dataset).single()
    random = np.random.default_rng(0)
    shuffles = (
        problem.with_rows(problem.features, random.permutation(problem.y)) for _ in range(100)
    )
    assert sum(q_values(each.p_values()).min() < 0.05 for each in shuffles) <= 5
    assert (q_values(problem.p_values()) < 0.05).sum() > 40
