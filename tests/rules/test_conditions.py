import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tests.tables import tables
from textfss.learning.counts import cuts
from textfss.learning.counts.value_index import ValueIndex
from textfss.rules.bits import as_bits, members
from textfss.rules.conditions import Conditions


@given(tables(min_rows=100, max_rows=3000), st.sampled_from([0.003, 0.02, 0.7]), st.booleans())
def test_counts_of_few_rows_and_of_many_follow_each_tests_ranges(data, share, sparse):
    problem, random = data.problem(sparse), np.random.default_rng(0)
    levels, order = problem.columns.level_counts(), random.permutation(len(data.y))
    points = cuts.by_frequency(problem.sorted_columns, levels, 30)
    value_index = ValueIndex.of_table(levels, problem.sorted_columns.has_missing, points)
    tests = Conditions(problem, value_index, order, negation=True)
    chosen = random.random(len(order)) < share
    assert members(tests.words(as_bits(chosen))[0]).tolist() == np.flatnonzero(chosen).tolist()
    assert set(tests.feature) == {at for at, k in enumerate(data.levels) if k or points[at]}
    for test, count in enumerate(tests.count(as_bits(chosen))[0]):
        ((column, allowed),) = tests.ranges((test,)).items()
        values = data.values[order[chosen], column]
        values = values[~np.isnan(values)]
        codes = values if data.levels[column] else np.searchsorted(points[column], values)
        assert count == np.isin(codes, list(allowed)).sum()
