"""A label that measures something is cut into ranges."""

from collections import Counter
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

import textfss
from tests.support import fails, public, run, table
from textfss.learning.labelled import Labelled
from textfss.sklearn import Selector

RANDOM = np.random.default_rng(0)


def classes_of(labels):
    return Labelled(textfss.read(np.zeros((len(labels), 1)), labels).dataset)


@pytest.mark.parametrize(
    "labels",
    [
        RANDOM.normal(size=100).round(1),
        RANDOM.integers(18, 90, 5000),
        RANDOM.integers(1, 60, 5000) * 500,
        RANDOM.geometric(0.15, 5000) - 1,
        RANDOM.normal(50, 15, 20_000).round().clip(0, 100),
        RANDOM.choice(RANDOM.integers(50, 3000, 60), 5000),
    ],
    ids=["fractions", "ages", "round prices", "counts", "marks", "a price list"],
)
def test_quantities(labels):
    assert len(classes_of(labels).classes) == 5


@pytest.mark.parametrize(
    "labels",
    [
        RANDOM.integers(1, 11, 500),
        RANDOM.choice([0.5, 1.5, 2.5], 500),
        RANDOM.integers(77, size=3000),
        np.arange(1, 41).repeat(1000 // np.arange(1, 41)),
        RANDOM.choice(RANDOM.integers(10_000, 99_999, 60), 5000),
        [f"{code:03}" for code in RANDOM.integers(20, 90, 5000)],
    ],
    ids=["a scale", "few fractions", "class numbers", "those by size", "postcodes", "padded"],
)
def test_classes(labels):
    assert len(classes_of(labels).classes) == len(set(labels))


@given(st.sets(st.integers(-(10**6), 10**6), min_size=50, max_size=120))
def test_the_ranges_rise_and_have_equal_rows(numbers):
    data = classes_of(list(numbers))
    assert np.ptp(data.sizes) <= 1
    labels = dict(zip(numbers, textfss.Data(data.dataset).labels, strict=True))
    assert list(Counter(labels[number] for number in sorted(numbers))) == data.classes


@pytest.mark.parametrize("spelled", ["{:,}", "${:,}", "{}%", "{:,}.00"])
def test_spellings_of_numbers(spelled):
    data = classes_of([*(spelled.format(40 * number) for number in range(50)), "NA"])
    assert (data.ranges.cuts, data.rows) == ([380, 780, 1180, 1580], 50)


def test_a_stray_word_is_named():
    path = table(x=range(50), price=[*range(49), "unknown"])
    assert "'unknown' is not a number" in fails("rank", path)
    assert run("rank", path, "--nominal", "price").column("feature") == ["x"]


@pytest.mark.parametrize(
    "stage", [["select"], ["lda"], ["discretize"], ["sample", "--by", "balanced"]]
)
def test_a_stage_passes_the_numbers_on(stage):
    path = table(x=np.arange(100) ** 2 % 101, price=np.arange(100) + 0.5)
    assert run(*stage, path, "--to", "tsv").column("_label", float) == [n + 0.5 for n in range(100)]


def test_a_number_names_its_range_and_a_model_keeps_the_ranges():
    path = table(x=np.arange(100) * 2, price=np.arange(100) + 0.5)
    run("rules", path, "--target", 90, "--save", "model.tfss")
    new = run("predict", "model.tfss", table("new.csv", x=[190, 3], price=[1e6, 7]))
    assert new.column("predicted") == ["(80, inf)", "not (80, inf)"]
    assert new.column("label") == ["(80, inf)", "(-inf, 20]"]


def test_house_prices():
    found = run("rank", public("tables/cal-housing.arff.gz"), "--top", 3)
    assert found.column("feature") == ["medianIncome", "longitude", "latitude"]


@pytest.mark.parametrize("layout", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%b %d, %Y"])
def test_dates(layout):
    days = [date(2025, 1, 1) + timedelta(day) for day in range(50)]
    path = table(x=range(0, 100, 2), when=[day.strftime(layout) for day in days])
    found = run("ranges", path, "--top", 1).column("class")
    assert found[:2] == ["(-inf, 2025-01-10]", "(2025-01-10, 2025-01-20]"]
    assert run("ranges", path, "--target", "2025-02-15").rows[0]["class"] == "(2025-02-09, inf)"


def test_dates_that_may_have_the_day_or_the_month_first():
    path = table(x="ab" * 6, when=[f"{day:02}/03/2025" for day in range(1, 13)])
    assert "may have the day or the month first" in fails("rank", path)


def test_a_test_file_is_cut_as_the_training_rows_were():
    train = table(x=range(100), price=np.arange(100) + 0.5)
    test = table("test.csv", x=[5, 7, 95], price=[5.1, 7.1, 950])
    found = run("evaluate", train, "--test", test, "--top", 1, "--per-class").rows[5:]
    assert [r["rows"] for r in found] == ["2", "0", "0", "0", "1"]
    assert (found[0]["class"], found[0]["accuracy"]) == ("(-inf, 20]", "1")


def test_two_samples_are_the_lowest_and_the_highest():
    (found,) = run("twosample", table(x=range(100), price=np.arange(100) + 0.5)).rows
    assert (found["first"], found["second"], found["runs"]) == ("(-inf, 20]", "(80, inf)", "2")


@pytest.mark.parametrize(
    "spelled", ["${:,}".format, lambda n: f"{date(2025, 1, 1) + timedelta(n)}"]
)
def test_best_reads_labels_in_the_same_way(spelled):
    path = table(x=range(0, 100, 2), y=[spelled(40 * number) for number in range(50)])
    assert run("ranges", path, "--best", "high").rows[0]["range"] == "(79, inf)"


def test_a_stray_word_stops_only_what_needs_the_labels():
    path = table(x=range(60), label=[*np.arange(59) / 4, "tbd"])
    assert len(run("sample", path, "--rows", 5, "--to", "csv").data.splitlines()) == 6
    run("pca", path, "--plot", "map.svg", "-o", "axes.tfss")
    assert "tbd" not in run("fastmap", path, "--plot", "map.svg", "-o", "axes.tfss").err
    assert "'tbd' is not a number" in fails("rank", path)


def test_selector_takes_dates_with_a_zone_but_none_that_is_missing():
    X = np.column_stack([np.zeros(60), np.arange(60.0)])
    days = pd.Series(pd.date_range("2024-01-01", periods=60, tz="Europe/Paris"))
    selector = Selector(top=1).fit(X, days)
    assert selector.get_support().tolist() == [False, True]
    assert selector.classes_[0].startswith("(-inf, 2024-01-12")
    with pytest.raises(ValueError, match="missing"):
        Selector().fit(X, days.dt.tz_localize(None).where(X[:, 1] > 0))


def test_selector_takes_a_list_beside_a_frame_of_words():
    frame = pd.DataFrame({"word": ["p", "q"] * 30, "size": np.arange(60.0)})
    assert Selector(top=1).fit(frame, list(frame["size"] / 4)).get_support().tolist() == [0, 1]


def test_selector_leaves_a_sparse_matrix_as_it_was():
    X = csr_array((np.ones(40), np.tile([5, 0, 5, 1], 10), np.arange(0, 41, 2)), shape=(20, 6))
    Selector(top=1).fit(X, [0, 1] * 10)
    assert X.indices[:2].tolist() == [5, 0]
