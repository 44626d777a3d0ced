import csv
from contextlib import contextmanager
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from tests.selection import naive
from tests.support import BUGS, BUILDS, fails, run, table
from tests.tables import random_table
from textfss.options.method import Method
from textfss.options.registry import CRITERIA, SEARCHES
from textfss.runtime import notes
from textfss.selection.ranking import choose
from textfss.selection.subsets.criterion import Criterion
from textfss.selection.subsets.searches import Walk


def searched(search, merit, width, top=None, kept=(), only_grows=False):
    class Given(Criterion):
        def merit(self, subset):
            return merit(frozenset(subset))

    walk = Walk(
        Given(random_table(0, 6, [0] * width).problem(), Method()),
        only_grows,
        kept,
        top,
        lambda _: None,
    )
    SEARCHES[search](walk)
    return set(walk.answer().subset)


def lookup(merits):
    return lambda subset: merits.get("".join(map(str, sorted(subset))), 0)


@given(st.integers(0, 999), st.sampled_from([None, 1, 2, 5]))
def test_exhaustive_finds_the_best_subset(seed, top):
    subsets = [frozenset(s) for size in range(1, 6) for s in combinations(range(5), size)]
    merits = dict(zip(subsets, np.random.default_rng(seed).permutation(31) * 1.0, strict=True))
    best = max((s for s in subsets if top in (None, len(s))), key=merits.get)
    assert searched("exhaustive", merits.get, 5, top) == best


@pytest.mark.parametrize("search", SEARCHES)
def test_every_search_solves_a_sum(search):
    worth = [3, -1, 2, 0, 5, -4]

    def merit(subset):
        return sum(worth[feature] for feature in subset)

    assert searched(search, merit, 6) == {0, 2, 4}
    assert searched(search, merit, 6, top=2) == {0, 4}
    assert searched(search, merit, 6, top=5) == {0, 1, 2, 3, 4}
    assert searched(search, merit, 6, top=2, kept=(5,)) == {4, 5}
    assert searched(search, merit, 6, top=1, kept=(5,)) == {5}
    assert searched(search, merit, 6, kept=(1,)) == {0, 1, 2, 4}


@pytest.mark.parametrize("search", SEARCHES)
def test_a_growing_merit_stops_where_a_feature_adds_under_two_percent(search):
    worth = [100, 1, 50, 0.5, 4]
    assert searched(search, lambda s: sum(worth[f] for f in s), 5, only_grows=True) == {0, 2, 4}


def test_best_first_crosses_a_dip_that_stops_forward():
    merit = lookup({"0": 5, "01": 4, "012": 9})
    assert searched("forward", merit, 4) == {0}
    assert searched("best-first", merit, 4) == {0, 1, 2}


def test_best_first_looks_past_lucky_single_features():
    merit = lookup(dict.fromkeys("1234567", 4.5) | {"0": 5, "01": 4, "012": 6, "0123": 7})
    assert searched("best-first", merit, 8) == {0, 1, 2, 3}


def test_floating_takes_back_an_early_choice():
    merit = lookup({"0": 5, "01": 6, "012": 8, "12": 7.5})
    assert searched("forward", merit, 4, top=2) == {0, 1}
    assert searched("floating", merit, 4, top=2) == {1, 2}


@pytest.mark.parametrize("by", CRITERIA)
@pytest.mark.parametrize("search", SEARCHES)
def test_any_criterion_works_with_any_search(by, search):
    data = random_table(4, 45, [0, 0, 3, 0], missing=0.05)
    data.values[:, 1], data.values[:, 3] = data.y * 10 + data.values[:, 1] % 1, 1
    dataset, method = data.dataset(), Method(by, search)
    assert 1 in choose(dataset, method).chosen
    for top in 1, 4:
        assert len(set(choose(dataset, method, top).chosen)) == top


def test_rank_gives_the_forward_order_with_each_prefix_s_merit():
    data = random_table(6, 80, [0, 0, 0, 3])
    path = table(
        **dict(zip("abc", data.values.T, strict=False)),
        d=["pqr"[int(v)] for v in data.values[:, 3]],
        label=data.y,
    )
    order, merits = [], []
    while len(order) < 4:
        merit, best = max((naive.cfs(data, [*order, f]), f) for f in range(4) if f not in order)
        order.append(best)
        merits.append(merit)
    result = run("rank", path, "--by", "cfs")
    assert result.column("feature") == ["abcd"[feature] for feature in order]
    assert result.column("score", float) == approx(merits)


def test_select_passes_on_the_original_values_and_applies_them_again():
    run("select", BUILDS, "--by", "cfs", "-o", "few.tfss")
    kept = list(csv.DictReader(run("convert", "few.tfss", "--to", "csv").out.splitlines()))
    with open(BUILDS) as file:
        for row, original in zip(kept, csv.DictReader(file), strict=True):
            assert all(original[name.lstrip("_")] == cell for name, cell in row.items())
    assert {"cache", "tests"} <= set(kept[0]) - {"hour", "queue_s"}
    assert run("apply", "few.tfss", BUILDS).data == Path("few.tfss").read_bytes()


def test_the_trace_holds_the_path():
    result = run(
        "reduce", BUGS, "--by", "mrmr", "--search", "forward", "--top", 3, "--trace", "path.csv"
    )
    with open("path.csv") as file:
        steps = list(csv.DictReader(file))
    assert [step["feature"] for step in steps] == result.column("feature")
    assert [step["merit"] for step in steps] == result.column("score")
    assert steps[-1]["subset"] == ", ".join(result.column("feature"))


def test_a_shortlist_is_announced_and_obeyed():
    best = run("rank", BUGS, "--top", 6).column("feature")
    result = run("reduce", BUGS, "--by", "wrapper", "--shortlist", 6, "--top", 6)
    assert sorted(result.column("feature")) == sorted(best)
    assert "best 6 of" in result.err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--by", "cfs", "--search", "exhaustive"], "at most 1,048,576 subsets"),
        (["--search", "forward"], "needs a subset criterion"),
        (["--learner", "knn"], "--by wrapper"),
        (["--trace", "path.tsv"], "follows a search"),
    ],
)
def test_options_that_cannot_work_are_refused(options, cause):
    assert cause in fails("select", BUGS, *options, status=2)


@pytest.mark.parametrize("by", ["infogain", "cfs"])
def test_only_the_targets_take_turns(by):
    labels = "aaabbbcccddd"
    path = table(**{f"is_{c}": [int(c == row) for row in labels] for c in "abcd"}, label=labels)
    options = "--by", by, "--per-class", "--target", "d", "--target", "b", "--top", 2
    header = run("select", path, *options, "--to", "csv").out.splitlines()[0]
    assert set(header.split(",")) == {"_id", "is_b", "is_d", "_label"}


@pytest.mark.parametrize("by", ["relieff", "euclidean", "mahalanobis", "wrapper", "mst"])
def test_numbers_that_would_overflow_are_refused(by):
    path = table(x=[1.7e308, -1.7e308, 1, 2], label="abab")
    assert "numbers" in fails("rank", path, "--by", by)


def test_a_step_of_a_costly_criterion_reports_its_progress():
    steps = []

    class Watcher(notes.Listener):
        @contextmanager
        def progress(self, task, total, unit):
            yield lambda amount: steps.append((task, total, amount))

    notes.listen(Watcher())
    try:
        choose(random_table(0, 20, [0] * 3).dataset(), Method("mst", "forward"), 1)
    finally:
        notes.listen(notes.Listener())
    assert steps == [("this step", 3, 1)] * 3 + [("forward search", None, 3)]


def test_a_sample_has_room_for_two_rows_of_each_class():
    path = table(noise=[1, 2] * 12, signal=[0] * 8 + [5] * 8 + [9] * 8, label=sorted("abc" * 8))
    result = run("rank", path, "--by", "wrapper", "--learner", "tree", "--rows", 1, "--top", 1)
    assert result.scores == {"signal": 1}
    assert "sample of 6 of" in result.err


def test_a_poor_choice_of_method_is_pointed_out():
    path = table(x=range(24), label="abcdefghijkl" * 2)
    assert "each of 12 classes" in run("rank", path, "--by", "relieff", "--per-class").err
    assert "each of" not in run("rank", path, "--per-class").err
    assert "friedman-rafsky" in run("rank", BUGS, "--by", "mst", "--top", 1, "--vocab", 5).err
