"""A table's column earns only what it has beyond chance."""

import numpy as np
import pytest
from hypothesis import given
from pytest import approx
from sklearn.metrics import mutual_info_score

from tests.support import PRECISE, public, run, table
from tests.tables import Table, tables
from textfss.learning.counts.contingency import Tables

COUNTING = [
    "infogain",
    "gainratio",
    "su",
    "chi2",
    "b2",
    "lor",
    "joint",
    "cfs",
    "mrmr",
    "consistency",
]


def customers(rows=1000):
    """Only `calls` tells the class."""
    random = np.random.default_rng(0)
    y = random.integers(2, size=rows)
    return random, y, {"calls": (random.normal(size=rows) + 0.6 * y).round(2)}


def words(numbers):
    return [f"v{number}" for number in numbers]


def bits(x, y):
    return mutual_info_score(x, y) / np.log(2)


@pytest.mark.parametrize("by", [*COUNTING, "mahalanobis"])
def test_a_random_column_of_many_values_loses_to_a_weak_signal(by):
    random, y, columns = customers()
    columns |= {f"a{count}": words(random.integers(count, size=1000)) for count in (30, 250)}
    path = table(**columns, label=y)
    assert run("rank", path, "--by", by).column("feature")[0] == "calls"
    if by not in ("gainratio", "su", "b2", "cfs"):  # As published, these dislike many values.
        assert run("rank", path, "--by", by, "--textbook").column("feature")[0] != "calls"


@pytest.mark.parametrize("by", [by for by in COUNTING if by != "b2"])
def test_many_values_that_tell_the_class_still_win(by):
    random, y, columns = customers()
    branch = 2 * random.integers(100, size=1000) + (y ^ (random.random(1000) < 0.1))
    found = run("rank", table(**columns, branch=words(branch), label=y), "--by", by)
    assert found.column("feature")[0] == "branch"


def test_many_values_that_decide_the_class_keep_their_whole_score():
    x = np.arange(600) // 2
    path = table(key=words(x), label=words(x % 64))
    assert run("rank", path, *PRECISE).scores["key"] == approx(bits(x, x % 64))


def test_values_that_one_row_has_count_as_one():
    y = np.arange(400) % 2
    x = np.where(np.arange(400) < 100, y, np.arange(400))
    problem = Table(x[:, None] * 1.0, [400], y).problem(textbook=False)
    assert problem.tables.information()[0] == approx(bits(np.minimum(x, 2), y))
    assert np.flatnonzero(problem.value_index.reportable(absent=False)).tolist() == [0, 1]
    counted = Tables.count(problem.value_index, problem.indicators, y, 2)
    assert (counted.counts == problem.tables.counts).all()


@given(tables(missing=(0,)))
def test_columns_of_few_values_keep_the_published_figures(data):
    guarded, published = (data.problem(textbook=textbook) for textbook in (False, True))
    assert (guarded.scored(Tables.information) == published.scored(Tables.information)).all()


@pytest.mark.parametrize(
    ("name", "names_rows"), [("splice.arff.gz", "Instance_name"), ("zoo.arff", "animal")]
)
def test_a_column_that_names_the_rows_earns_next_to_nothing(name, names_rows):
    path = public(f"tables/{name}")
    assert run("rank", path).scores[names_rows] < 0.01
    assert names_rows not in run("rank", path, "--by", "consistency", "--top", 8).scores
    assert run("rank", path, "--textbook").column("feature")[0] == names_rows


@pytest.mark.parametrize("spelled", [float, "v{:.0f}".format])
def test_being_missing_is_a_value_where_it_tells_the_class(spelled):
    random, y, columns = customers()
    refund = [
        spelled(x) if label else None for x, label in zip(random.random(1000), y, strict=True)
    ]
    sometimes = np.where(random.random(1000) < 0.3, np.nan, columns["calls"])
    path = table(refund=refund, sometimes=sometimes, label=y)
    found, published = run("rank", path, *PRECISE), run("rank", path, "--textbook", *PRECISE)
    assert found.scores["refund"] == approx(bits(y, y))
    assert published.scores["refund"] == 0
    assert found.scores["sometimes"] == published.scores["sometimes"] > 0
    assert "'refund' gives the label away" in found.err


def test_a_column_filled_for_some_rows_of_one_class_is_pointed_out():
    y = np.arange(300) % 3
    path = table(paid=[1 if row % 6 == 0 else None for row in range(300)], x=y % 2, label=y)
    assert "'paid' gives the label away" in run("select", path).err


@pytest.mark.parametrize("by", ["infogain", "b2", "joint", "cfs", "consistency"])
def test_columns_that_mdl_leaves_whole_go_by_their_best_cut(by):
    y = np.arange(40) % 2
    x = np.arange(40) // 2
    columns = {"a": np.zeros(40), "b": x + 2 * y, "c": x + 4 * y, "d": x + y}
    path = table(**columns, label=y)
    assert not any(run("rank", path).scores.values())
    assert run("rank", path, "--by", by).column("feature") == ["c", "b", "d", "a"]
    assert run("rank", path, "--by", by, "--textbook").column("feature") == ["a", "b", "c", "d"]


def test_widths_between_all_but_equal_numbers():
    path = table(x=[0.3, 0.30000000000000004], label="ab")
    found = run("discretize", path, "--by", "width", "--to", "tsv")
    assert found.column("x") == ["(-inf, 0.3]", "(0.3, inf)"]


def test_copies_are_no_new_evidence():
    random, y, columns = customers(300)
    columns |= {"town": words(random.integers(60, size=300)), "x": random.random(300)}
    once = run("rank", table(**columns, label=y), *PRECISE).rows
    thrice = table(**{name: [*cells] * 3 for name, cells in (columns | {"label": y}).items()})
    found = run("rank", thrice, *PRECISE)
    assert found.scores["town"] == 0
    assert {r["feature"]: r["q"] for r in found.rows} == {r["feature"]: r["q"] for r in once}
