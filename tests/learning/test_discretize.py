import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from tests.selection import naive
from tests.support import fails, run, table
from tests.tables import tables
from textfss.arrays.sparse import as_dense
from textfss.learning.counts import cuts
from textfss.learning.discretize import discretize


def ranges(*arguments):
    return [row["x"] for row in csv.DictReader(run(*arguments, "--to", "csv").out.splitlines())]


@given(tables(max_rows=80, nominal=False), st.booleans())
def test_mdl_follows_its_definition(data, sparse):
    problem = data.problem(sparse)
    found = cuts.by_entropy(problem.sorted_columns, problem.columns.level_counts())
    for column, values in enumerate(data.values.T):
        assert found[column] == approx(naive.mdl_cuts(values, data.y))


@given(tables(), st.booleans(), st.sampled_from(["mdl", "width", "frequency"]))
def test_each_value_lies_in_the_range_that_it_is_given(data, sparse, by):
    result = discretize(data.dataset(sparse), by, None if by == "mdl" else 3, seed=1)
    codes = as_dense(result.whole().cells)
    assert np.array_equal(np.isnan(codes), np.isnan(data.values))
    for row, column in np.argwhere(~np.isnan(codes)):
        level = result.columns.levels[f"x{column:02}"][int(codes[row, column])]
        if data.levels[column]:
            assert level == f"v{data.values[row, column]:.0f}"
        else:
            low, high = map(float, level[1:-1].split(","))
            assert low < data.values[row, column] <= high


def test_equal_width_and_a_value_on_a_cut():
    found = ranges(
        "discretize", table(x=[0, 0.1, 0.15, 0.3], label="abab"), "--by", "width", "--bins", 3
    )
    assert found == ["(-inf, 0.1]", "(-inf, 0.1]", "(0.1, 0.2]", "(0.2, inf)"]


@pytest.mark.parametrize(
    ("values", "sizes"),
    [(range(12), [4, 4, 4]), ([0] * 8 + [1, 2, 3, 4], [8, 2, 2]), ([5] * 12, [12])],
)
def test_equal_frequency_never_parts_equal_values(values, sizes):
    found = ranges("discretize", table(x=values, label="ab" * 6), "--by", "frequency", "--bins", 3)
    assert [found.count(name) for name in dict.fromkeys(found)] == sizes


@pytest.mark.parametrize("scale", [1e-200, 1e-3, 1, 1e12, 1e290])
def test_rescaling_keeps_the_bins(scale):
    values = [value * scale for value in (1e-12, 2e-12, 3e-12, 1e9)] * 10
    found = ranges("discretize", table(x=values, label="aabb" * 10))
    assert found[0] == found[1] != found[2] == found[3]
    assert values[1] < float(found[0][7:-1]) < values[2]


def test_neighbouring_floats_are_parted():
    path = table(x=[1.0, np.nextafter(1, 2)] * 10, label="ab" * 10)
    assert len(set(ranges("discretize", path))) == 2


def test_new_rows_get_the_fitted_ranges():
    run("discretize", table(x=[1, 2, 8, 9] * 5, label="aabb" * 5), "-o", "bins.tfss")
    found = ranges("apply", "bins.tfss", table(x=[-50, 5, 5.01, None], z="abab"))
    assert found == ["(-inf, 5]", "(-inf, 5]", "(5, inf)", ""]


def test_only_mdl_needs_labels():
    path = table(x=range(4), z=range(4))
    assert "--by width" in fails("discretize", path, "--no-label")
    assert len(set(ranges("discretize", path, "--no-label", "--by", "width", "--bins", 2))) == 2
