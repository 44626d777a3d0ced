"""Many values and many classes must give right answers, in memory proportional to the rows."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from tests.selection import naive
from tests.selection.test_criteria import check
from tests.support import run, table
from tests.tables import Table, random_table
from textfss.explore import nomograms
from textfss.learning.counts import association, contingency, cuts
from textfss.learning.counts.contingency import Tables
from textfss.learning.counts.value_index import ValueIndex
from textfss.learning.labelled import Labelled
from textfss.learning.learners import bayes
from textfss.options.method import Method
from textfss.options.registry import SCORES
from textfss.plots.views import principal_axes
from textfss.rules import conditions, ruleset
from textfss.rules.bits import as_bits, as_mask
from textfss.rules.learn import RuleLearner
from textfss.rules.ranges import Likelihoods
from textfss.selection.subsets.consistency import Consistency

MEASURES = {
    "infogain": Tables.information,
    "gainratio": Tables.gain_ratio,
    "su": Tables.symmetric_uncertainty,
    "chi2": Tables.chi_squared,
}


def scattered(seed, rows, levels, classes, missing, zeros=0.0):
    """Most pairs of a class and a value never occur, and classes differ in size."""
    random = np.random.default_rng(seed)
    y = np.unique(np.floor(random.random(rows) ** 2 * classes), return_inverse=True)[1]
    values = y[:, None] + random.integers(3, size=(rows, len(levels))) * 1.0
    for column, count in enumerate(levels):
        if count:
            strays = random.integers(count, size=rows) * (random.random(rows) < 0.5)
            values[:, column] = (values[:, column] + strays) % count
    values[random.random(values.shape) < zeros] = 0
    values[random.random(values.shape) < missing * random.integers(2, size=len(levels))] = np.nan
    return Table(values, levels, y)


scattered_tables = st.builds(
    scattered,
    st.integers(0, 10**6),
    st.integers(6, 40),
    st.lists(st.sampled_from([0, 2, 7, 20]), min_size=2, max_size=3),
    st.sampled_from([3, 8, 30]),
    st.sampled_from([0, 0.2, 0.5]),
    st.sampled_from([0, 0.7]),
)


@given(scattered_tables, st.booleans())
def test_scores_follow_their_definitions(data, sparse):
    expected = [naive.measures(column, list(data.y)) for column in naive.codes(data)]
    for by in MEASURES:
        scores = SCORES[by](data.problem(sparse), Method())
        assert scores == approx([measures[by] for measures in expected], abs=1e-9)


@pytest.mark.parametrize("by", ["cfs", "mrmr", "consistency"])
@settings(max_examples=40)
@given(scattered_tables, st.booleans())
def test_merits_follow_their_definitions(by, data, sparse):
    check(data, Method(by), lambda subset: getattr(naive, by)(data, subset), sparse, abs=1e-9)


@given(scattered_tables)
def test_consistency_counts_the_clashing_pairs_that_a_feature_parts(data):
    alike = [np.equal.outer(*[np.array(column, object)] * 2) for column in naive.codes(data)]
    clashing = np.not_equal.outer(data.y, data.y) & alike[0]
    found = Consistency(data.problem(), Method()).promise((0,), np.arange(len(alike)))
    assert found.tolist() == [(clashing & ~same).sum() for same in alike]


@given(scattered_tables)
def test_terms_score_as_their_presence_does(data):
    present = np.nan_to_num(data.values) % 2
    explicit = np.zeros((data.y.max() + 1, 2 * present.shape[1]))
    np.add.at(explicit[:, 1::2], data.y, present)
    tables = Tables.from_explicit(
        ValueIndex.of_terms(present.shape[1]), explicit, np.bincount(data.y)
    )
    expected = [naive.measures(list(column), list(data.y)) for column in present.T]
    for by, measure in MEASURES.items():
        assert measure(tables) == approx([measures[by] for measures in expected], abs=1e-9)


@given(scattered_tables, st.booleans())
def test_dense_counts_and_best_ranges_follow_the_rows(data, sparse):
    problem = data.problem(sparse)
    starts, best = problem.value_index.starts, {"b2": [], "lor": []}
    for feature, column in enumerate(naive.codes(data)):
        counts = np.zeros((len(problem.classes), starts[feature + 1] - starts[feature]))
        np.add.at(counts, (data.y, [-1 if code is None else code for code in column]), 1)
        assert (problem.tables.counts[:, starts[feature] : starts[feature + 1]] == counts).all()
        counts = counts[:, :-1] if None in column else counts
        totals = np.broadcast_to(counts.sum(axis=1, keepdims=True), counts.shape)
        every = Likelihoods(counts, totals, counts.sum(0) - counts, totals.sum(0) - totals)
        for by, scores in best.items():
            scores.append(every.scores(by).max() if counts.shape[1] > 1 else 0)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(contingency, "_BLOCK_CELLS", 7)
        for by, scores in best.items():
            assert SCORES[by](problem, Method()) == approx(scores)


def test_a_key_tells_all_of_as_many_classes():
    keys = [f"k{row % 512}" for row in range(1024)]
    path = table(key=keys, number=[row % 512 for row in range(1024)], label=keys)
    assert run("rank", path, "--textbook").scores == {"key": 9, "number": 9}
    assert run("rank", path, "--by", "chi2", "--textbook").scores["key"] == approx(1024 * 511)


def test_kernels_that_pause_go_on_where_they_stopped(monkeypatch):
    """The kernels run as plain Python here, since machine code has its limits built in."""
    data = scattered(0, 120, [0, 7, 0], 12, 0.2)
    for module, name, limit in (
        (cuts, "_cut", "_ENTRIES_PER_CALL"),
        (association, "_measure", "_WORK_PER_CALL"),
    ):
        monkeypatch.setattr(module, name, getattr(module, name).__wrapped__)
        monkeypatch.setattr(module, limit, 1)
    problem = data.problem()
    for column in 0, 2:
        expected = naive.mdl_cuts(data.values[:, column], data.y)
        assert len(expected) > 1
        assert problem.value_index.cuts[column] == expected
    gains = [naive.measures(column, list(data.y))["infogain"] for column in naive.codes(data)]
    assert problem.tables.information() == approx(gains)


@pytest.mark.parametrize("levels", [bayes.SLOTTED, bayes.SLOTTED + 1, 90])
def test_naive_bayes_on_levels_without_a_slot(levels, monkeypatch):
    monkeypatch.setattr(bayes, "_SCORES_AT_ONCE", 100)
    data = scattered(levels, 200, [levels, 0, 80], 5, 0.1, zeros=0.1)
    data.values[:, 0] = (levels - data.values[:, 0]) % levels

    def accuracy(subset):
        return naive.cross_validated(data, lambda *rows: naive.bayes(data, subset, *rows))

    problem, rows = data.problem(), np.arange(200)
    predicted = bayes.NaiveBayes(problem, Method()).predict(problem.features)
    assert (predicted == naive.bayes(data, range(3), rows, rows)).all()
    check(data, Method("wrapper"), accuracy)


@pytest.mark.parametrize("sparse", [False, True])
def test_rules_count_and_cover_many_values_without_their_bits(sparse, monkeypatch):
    monkeypatch.setattr(conditions, "_FREE_WORDS", 0)
    data = scattered(1, 900, [600, 3], 600, 0.2)
    problem, chosen = data.problem(sparse), np.arange(900) % 3 > 0
    tests = conditions.Conditions(problem, problem.value_index, np.arange(900), True)
    counts = tests.count(as_bits(chosen))[0]
    for test in range(0, len(tests), 5):
        ((column, allowed),) = tests.ranges((test,)).items()
        passing = np.isin(data.values[:, column], list(allowed))
        assert (as_mask(tests.rows(test), 900) == passing).all()
        assert tests.within({column: allowed}, tests.everything) == as_bits(passing)
        assert counts[test] == (passing & chosen).sum()


def test_rules_classify_rows_a_few_at_a_time(monkeypatch):
    monkeypatch.setattr(ruleset, "_BITS_AT_ONCE", 1)
    data = random_table(0, 200, [5])
    data.y = data.values[:, 0].astype(int) % 2
    problem = data.problem()
    assert (RuleLearner(problem, Method(learner="prism")).predict(problem.features) == data.y).all()


def keyed(count, classes):
    """Each key has two rows. Keys, numbers and classes all tell each other."""
    keys = np.arange(2 * count) % count
    return table(
        key=[f"k{key}" for key in keys],
        other=[f"o{row // 2}" if row % 50 else None for row in range(2 * count)],
        number=[key if key % 40 else None for key in keys],
        label=[f"c{key % (classes or count)}" for key in keys],
    )


@pytest.mark.parametrize(
    ("command", "classes", "count"),
    [
        *((f"rank --by {by}", None, 3000) for by in ("mrmr", "cfs", "consistency", "chi2", "lor")),
        ("sample --by cliff --rows 100 -o rows.tfss", None, 3000),
        ("evaluate --folds 2 --top 3", None, 3000),
        ("explore --by mrmr --rows 60 -o page.html", 2, 6000),
        ("rules", 2, 20_000),
    ],
)
def test_memory_is_far_below_that_of_a_table_of_values_by_values(command, classes, count):
    """One such table of numbers would take 72 MB or more, and one of bits 100 MB."""
    name, *options = command.split()
    run(name, keyed(100, classes), *options)  # so that imports and compiling are not counted
    path = keyed(count, classes)
    tracemalloc.start()
    try:
        run(name, path, *options)
        assert tracemalloc.get_traced_memory()[1] < 50e6
    finally:
        tracemalloc.stop()


def test_the_page_offers_fewer_nomograms_of_many_ranges(monkeypatch):
    monkeypatch.setattr(nomograms, "MAX_RANGES", 100)
    y = np.arange(30).repeat(np.arange(30) + 2)
    data = Labelled(Table(y[:, None] * 1.0, [30], y).dataset())
    content = nomograms.charts(data, Method())
    names, targets = data.classes, [chart["target"] for chart in content["charts"]]
    assert [names[target] for target in targets] == ["c29", "c28", "c27"]


def test_a_column_of_noise_moves_no_prediction_of_naive_bayes():
    random, y = np.random.default_rng(0), np.arange(300) % 10 == 0
    keys = [f"k{key}" for key in random.integers(150, size=300)]
    table(size=(y + random.normal(size=300)).round(2), key=keys, label=np.where(y, "a", "b"))
    _, alone, both = run("evaluate", "table.csv", "--nominal", "key", "--top", "1,2").rows
    assert [alone[part] for part in ("accuracy", "auc")] == [
        both[part] for part in ("accuracy", "auc")
    ]


def test_values_that_no_row_has_do_not_move_the_principal_axes():
    data = random_table(0, 40, [0, 4, 3], missing=0.1)
    spread = Table(data.values * [1, 1000, 1] + [0, 5, 0], [0, 4000, 3], data.y)
    few, many = (principal_axes(each.problem().features) for each in (data, spread))
    for one, other in zip(few, many, strict=True):
        assert one.values == approx(other.values)
