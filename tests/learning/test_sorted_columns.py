from collections import Counter
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from tests.selection import naive
from tests.tables import random_table, tables
from textfss.arrays.sparse import Sparse, as_dense
from textfss.data.labels import LABELS_TYPE
from textfss.learning.counts.cuts import Cuts
from textfss.learning.labelled import Labelled


def check(problem, values, y, levels):
    value_index, counts = problem.value_index, problem.tables.counts
    for column, cells in enumerate(values.T):
        known = ~np.isnan(cells)
        assert problem.sorted_columns.distinct[column] == len(set(cells[known]))
        points = [] if levels[column] else naive.mdl_cuts(cells, y)
        assert value_index.cuts_of(column) == approx(points)
        first, end = value_index.starts[column : column + 2]
        codes = cells if levels[column] else (cells[:, None] > np.array(points)).sum(axis=1)
        expected = Counter(zip(y, np.where(known, codes, end - first - 1), strict=True))
        found = {place: n for place, n in np.ndenumerate(counts[:, first:end]) if n}
        assert found == expected


@given(tables(), st.booleans())
def test_counts_follow_their_definition(data, sparse):
    check(data.problem(sparse), data.values, data.y, data.levels)


@pytest.mark.parametrize("sparse", [False, True])
@pytest.mark.parametrize("rows", [900, 20_000])
def test_long_classes_in_several_batches_with_unlabelled_rows(rows, sparse):
    data = random_table(rows, rows, [0, 3, 0], missing=0.1, zeros=0.3)
    data.values[:, ::2] = data.values[:, ::2].round(1) + 0.0
    dataset, has_label = data.dataset(sparse), np.arange(rows) % 11 > 0
    names = [[f"c{label}"] * int(has) for label, has in zip(data.y, has_label, strict=True)]
    whole = replace(dataset.whole(), labels=pa.array(names, LABELS_TYPE))
    labelled = Labelled(replace(dataset, batches=[whole[:70], whole[70:500], whole[500:]]))
    values, y = data.values[has_label], data.y[has_label]
    check(labelled.single(), values, y, data.levels)
    check(labelled.against_rest(2), values, (y == 2).astype(int), data.levels)
    loaded = np.column_stack([as_dense(labelled.features.values), labelled.single().y])
    assert sorted(map(bytes, loaded)) == sorted(map(bytes, np.column_stack([values, y])))


@given(st.integers(0, 400), st.integers(1, 300), st.booleans())
def test_ranges_are_those_that_numpy_finds(points, rows, sparse):
    random = np.random.default_rng([points, rows])
    cuts, values = np.arange(points) + 1.0, random.integers(1, 2 * points + 4, (rows, 2)) / 2
    given = Sparse.from_dense(values) if sparse else values
    found = Cuts.of([cuts.tolist(), []]).ranges_of(given, np.array([-1, -1]))
    assert as_dense(found).tolist() == [[n, 0] for n in np.searchsorted(cuts, values[:, 0])]
