import subprocess
import sys
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

import textfss
from tests.io.samples import file, load
from tests.support import fails, run, table
from textfss.io.sheets.dates import parse_date, read_dates
from textfss.learning.discretize import range_names
from textfss.runtime.errors import DataError
from textfss.sklearn import FastMap, RuleClassifier, Selector


def at(*parts):
    return datetime(*parts, tzinfo=UTC).timestamp()


def column(path, **options):
    return [row[0] for row in load(path, **options).rows]


def written(*cells, path="table.csv", **others):
    return table(path, when=cells, **others, label=["ab"[n % 2] for n in range(len(cells))])


DAY, MOMENT = at(2025, 1, 19), at(2025, 1, 19, 15, 4)
SPELLINGS = {
    DAY: "2025-01-19|2025/01/19|2025/1/19|2025.01.19|19/01/2025|1/19/2025|19.01.2025|19.1.2025|"
    "19-01-2025|19/1/25|1/19/25|19.01.25|19-01-25|19 Jan 2025|Jan 19, 2025|19-Jan-25|19JAN2025|"
    "January 19th, 2025|Sunday, 19 January 2025|Jan. 19 2025|2025-Jan-19| 2025-01-19 |"
    "2025年1月19日",
    MOMENT: "2025-01-19T15:04|2025-01-19 15:04:00|2025-01-19T15:04:00.000Z|19/Jan/25 3:04 PM|"
    "2025-01-19T16:04:00+01:00|2025-01-19 10:04:00-05|1/19/25, 3:04\u202fpm|19.1.25 15:04|"
    "Sun, 19 Jan 2025 20:34:00 +0530|Sun, 19 Jan 2025 07:04:00 -0800 (PST)|20250119T150400Z|"
    "19 Jan 2025 10:04 EST|Sun Jan 19 15:04:00 UTC 2025|Sun Jan 19 16:04:00 2025 +0100|"
    "Jan 19, 2025 at 3:04 p.m.|19/Jan/2025:15:04:00 +0000|2025-01-19 15:04:00 UTC",
    at(2025, 1, 19, 0, 4, 5, 250000): "2025-01-19 00:04:05.25|1/19/2025 12:04:05.250000999 AM",
    at(1969, 7, 20): "20/07/69",
    at(2025, 1, 1): "2025-01|Jan 2025|01/2025|Jan-25|01/01/2025",
    15 * 3600 + 4 * 60: "15:04|15:04:00|3:04 PM",
}


@pytest.mark.parametrize(
    ("cell", "seconds"), [(c, s) for s, cells in SPELLINGS.items() for c in cells.split("|")]
)
def test_the_usual_spellings(cell, seconds):
    assert column(written(cell, "", "NA", cell)) == [seconds, None, None, seconds]


@pytest.mark.parametrize(
    "cells",
    [
        "1.2.3 1.2.10 1.10.12",
        "10.15.07 10.14.06",
        "2024.1.2 2024.2.1",
        "3-1 2-0 1-1",
        "10-14 15-19",
        "16:10 16:9 16:10",
        "1:10 1:20 1:50",
        "22:10 23:45 25:30",
        "09:00-10:00 10:00-11:00",
        "2010-11 2011-12",
        "2001-05 2006-10 2011-15",
        "4711-01 4711-02",
        "12-34-56 11-11-11 20-40-60",
        "1/2 3/4",
        "Jan Feb May",
        "10.0.0.1 10.1.1.10",
    ],
)
def test_what_only_looks_like_dates_is_nominal(cells):
    assert column(written(*cells.split() * 2)) == cells.split() * 2


@given(
    moments=st.lists(st.datetimes(datetime(1800, 1, 1), datetime(2200, 1, 1)), min_size=1),
    format=st.sampled_from(
        ["%Y-%m-%dT%H:%M:%S.%f", "%d/%m/%Y %H:%M", "%m/%d/%Y %I:%M:%S %p", "%a, %d %B %Y", "%H:%M"]
    ),
    ending=st.sampled_from(["csv", "tsv", "parquet", "arff", "tfss"]),
)
def test_dates_are_read_as_strptime_reads_them_and_exports_read_back(moments, format, ending):
    cells = [moment.strftime(format) for moment in [*moments, datetime(2025, 1, 19, 15)]]
    start = datetime(1900 if format == "%H:%M" else 1970, 1, 1)
    expected = [(datetime.strptime(cell, format) - start).total_seconds() for cell in cells]
    run("convert", source := written(*cells, ""), "-o", path := f"out.{ending}")
    assert column(source) == column(path) == [*expected, None]


def test_the_order_comes_from_any_row_then_dots_then_other_columns(block_size):
    block_size(64)
    late = written(*["01/02/2025"] * 50, "01/13/2025")
    assert column(late)[0] == at(2025, 1, 2)
    assert len(column(late, where=["when<2025-01-03"])) == 50
    assert column(written("01.02.2025", other=["01/13/2025"])) == [at(2025, 2, 1)]
    beside = written("01/02/2025", other=["01/13/2025"])
    assert column(beside) == column(beside, ignore=["other"]) == [at(2025, 1, 2)]
    assert column(beside, where=["when=2025-01-02"]) == [at(2025, 1, 2)]
    first = written("13/02/2025", path="first.csv")
    assert load(first, written("01/02/2025")).rows[1] == [at(2025, 2, 1)]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["01/01/2025", "01/02/2025"], "line 3: '01/02/2025' in column 'when' may have the day"),
        (["13/01/25", "01/13/25"], "'01/13/25' in column 'when' has the month first, but '13/01"),
        (["2025-01-19", "2025-01-20", "soon"], "line 4: 'soon' in column 'when' is not a date"),
        (["2025-01-19", "2025-02-29"], "'2025-02-29' in column 'when' is not a date"),
        (["2025-01-19", "2025-01-20", "14:30"], "'14:30' in column 'when' is not a date"),
    ],
)
def test_doubts_stop_the_run_and_nominal_is_the_way_out(cells, message):
    said = fails("info", written(*cells))
    assert message in said
    assert "--nominal 'when'" in said
    assert column("table.csv", nominal=["when"]) == cells


def test_an_export_of_dates_among_words_reads_back():
    cells = ["2025-01-19", "2025-01-20", "soon"]
    run("convert", written(*cells), "--nominal", "when", "-o", "out.csv")
    assert column("out.csv") == cells


def test_a_label_is_not_read_as_dates():
    assert load(table(x=[1], due=["01/02/2025"])).labels == [["01/02/2025"]]


def test_new_data_is_read_as_the_fitted_data_was():
    source = written("01/13/2025", "01/14/2025")
    run("convert", source, "-o", "dates.tfss")
    run("convert", source, "--nominal", "when", "-o", "words.tfss")
    run("apply", "dates.tfss", written("02/03/2025"), "-o", "new.csv")
    assert Path("new.csv").read_text().splitlines()[1].split(",")[1] == "2025-02-03"
    assert "but the fitted data has the month" in fails("apply", "dates.tfss", written("13/1/25"))
    assert "is not a date" in fails("apply", "dates.tfss", written("20250203"))
    run("apply", "words.tfss", written("01/14/2025"), "-o", "new.tfss")
    assert column("new.tfss") == ["01/14/2025"]


def test_a_time_in_new_data_is_not_lost_where_the_fit_had_days():
    run("select", written("2025-01-01", "2025-02-01"), "--top", "1", "-o", "fit.tfss")
    run("apply", "fit.tfss", written("2025-01-19 15:04"), "-o", "new.parquet")
    assert column("new.parquet") == [MOMENT]


def test_several_inputs_share_their_dates():
    empty, days = written("", path="empty.csv"), written("2025-01-19", path="days.csv")
    run("convert", empty, days, written("2025-01-19 15:04"), "-o", "out.csv")
    assert pd.read_csv("out.csv").when[1:].tolist() == [
        "2025-01-19 00:00:00",
        "2025-01-19 15:04:00",
    ]
    assert "numeric here but dates elsewhere" in fails("info", days, written("7"))


@pytest.mark.parametrize(
    ("value", "kind", "seconds"),
    [
        (date(2025, 1, 19), pa.date32(), DAY),
        (date(2025, 1, 19), pa.date64(), DAY),
        (datetime(2025, 1, 19, 15, 4), pa.timestamp("s"), MOMENT),
        (datetime(2025, 1, 19, 15, 4, tzinfo=UTC), pa.timestamp("ns", "+05:30"), MOMENT),
        (time(1, 2), pa.time32("ms"), 3720),
        (time(1, 2), pa.time64("ns"), 3720),
        (timedelta(days=1, seconds=0.5), pa.duration("ms"), 86400.5),
        ("19 Jan 2025", pa.string(), DAY),
    ],
)
def test_typed_columns(value, kind, seconds):
    frame = pa.table({"when": pa.array([value, None], kind), "label": ["a", "b"]})
    pq.write_table(frame, "in.parquet")
    assert column("in.parquet") == [seconds, None]
    for source in frame, frame.to_pandas(), {"when": [value, None], "label": ["a", "b"]}:
        np.testing.assert_array_equal(textfss.read(source).matrix()[:, 0], [seconds, np.nan])


def test_other_containers():
    hours = {"when": np.array(["2025-01-19T00", "NaT"], "datetime64[h]"), "label": ["a", "b"]}
    days = pl.DataFrame({"when": [date(2025, 1, 19), None], "label": ["a", "b"]})
    for frame in hours, days:
        np.testing.assert_array_equal(textfss.read(frame).matrix()[:, 0], [DAY, np.nan])
    book = openpyxl.Workbook()
    book.active.append(["when", "clock", "label"])
    book.active.append([date(2025, 1, 19), time(1, 2), "a"])
    book.active.append([datetime(2025, 1, 19, 15, 4), None, "b"])
    book.save("in.xlsx")
    assert load("in.xlsx").rows == [[DAY, 3720], [MOMENT, None]]


def test_a_duration_is_compared_in_seconds():
    pd.DataFrame({"took": pd.to_timedelta([30, 90], "s"), "label": "a"}).to_parquet("in.parquet")
    assert column("in.parquet", where=["took>60"]) == [90]


@pytest.mark.parametrize(
    ("format", "cell", "seconds"),
    [
        ("", "2025-01-19T15:04:00", MOMENT),
        ('"dd/MM/yyyy"', "01/02/2025", at(2025, 2, 1)),
        ("yyyyMMddHHmm", "202501191504", MOMENT),
        ("\"EEE, MMM d yy 'at' h:mm a Z\"", "'Sun, Jan 19 25 at 4:04 PM +0100'", MOMENT),
    ],
)
@pytest.mark.parametrize("row", ["{},a", "{{0 {}}}"])
def test_arff_dates(format, cell, seconds, row):
    header = f"@relation r\n@attribute when date {format}\n@attribute class {{a}}\n@data\n"
    source = file("in.arff", header + f"{row.format(cell)}\n{row.format('?')}\n")
    run("convert", source, "-o", "out.arff")
    assert column(source) == column("out.arff") == [seconds, None]
    assert column(source, where=["when>2025-01-18"]) == [seconds]
    assert "line 5: 'soon' in" in fails("info", file("in.arff", header + "soon,a\n"))


@pytest.mark.parametrize("ending", ["csv", "tfss", "parquet"])
def test_where_compares_dates_however_they_are_written(ending):
    run("convert", written("18/01/2025 09:00", "19/01/2025 15:04", ""), "-o", path := f"o.{ending}")
    for source in "table.csv", path:
        for condition in "when>18 Jan 2025", "when=2025-01-19", "when>=2025-01-19T15:04":
            assert column(source, where=[condition]) == [MOMENT]
    assert "month first" in fails("info", path, "--where", "when<01/02/2025", status=2)


def test_a_whole_day_in_where_is_the_day_that_the_cell_names():
    source = written("2025-01-19T23:30-05:00")
    assert column(source, where=["when<=2025-01-19"]) == [at(2025, 1, 20, 4, 30)]


@given(
    steps=st.lists(st.integers(-40, 40), min_size=2, unique=True),
    unit=st.sampled_from(["D", "min", "s", "ms"]),
    by=st.sampled_from(["width", "frequency"]),
)
def test_each_row_lies_in_the_range_that_is_printed(steps, unit, by):
    moments = [pd.Timestamp("2025-03-01") + pd.Timedelta(step, unit) for step in steps]
    run("discretize", written(*map(str, moments)), "--by", by, "-o", "out.tfss")
    for moment, name in zip(moments, column("out.tfss"), strict=True):
        low, high = name[1:-1].split(", ")
        assert low == "-inf" or pd.Timestamp(low) < moment
        assert high == "inf" or moment <= pd.Timestamp(high)
        assert (":" in name) == (unit != "D")


def test_range_names_stay_distinct():
    assert range_names([DAY + 7], "day") == ["(-inf, 2025-01-19]", "(2025-01-19, inf)"]
    assert range_names([DAY, DAY + 7], "day")[1] == "(2025-01-19 00:00:00, 2025-01-19 00:00:07]"
    assert range_names([3720.5], "time")[0] == "(-inf, 01:02:00.500]"


def test_a_centroid_may_fall_between_days():
    source = table(when=["2025-01-19", "2025-01-20"], label="aa")
    run("sample", source, "--by", "centroids", "--rows", "1", "-o", "out.tfss")
    assert "when\tdate and time" in run("info", "out.tfss").out


def test_single_values_and_distinct_strings():
    assert parse_date("19 Jan 2025", "day") == DAY
    assert parse_date("01/02/2025", "day", "mdy") == at(2025, 1, 2)
    assert parse_date("01/02/2025", "day") is parse_date("14:30", "day") is None
    seconds, kind = read_dates(pa.array(["2025-01-19"]), "labels")
    assert (seconds.tolist(), kind) == ([DAY], "day")
    assert read_dates(pa.array(["2025-01-19", "soon"]), "labels") is None
    with pytest.raises(DataError, match="labels: '01/02/2025' may have"):
        read_dates(pa.array(["01/02/2025"]), "labels")


@pytest.mark.parametrize("spell", [lambda days: days, lambda days: days.strftime("%d/%m/%Y")])
def test_estimators_take_dates_as_numbers(spell):
    days = pd.date_range("2025-01-01", periods=60)
    X, y = pd.DataFrame({"when": spell(days), "x": [0, 1] * 30}), days >= "2025-01-31"
    new = pd.DataFrame({"when": spell(pd.to_datetime(["2024-12-01", "2026-01-02"])), "x": 0})
    assert Selector(1).fit(X, y).get_feature_names_out().tolist() == ["when"]
    assert RuleClassifier().fit(X, y).predict(new).tolist() == [False, True]
    assert np.ptp(FastMap(1).fit(X).transform(new)) > 0


def test_a_table_without_dates_loads_no_code_for_them():
    code = (
        "import sys, textfss; textfss.read('table.csv', where='x>0').discretize().save('o.csv');"
        "print([name for name in sys.modules if name.startswith('textfss') and '.date' in name])"
    )
    table(x=[1, 2], c="uu", label="ab")
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_a_recipe_keeps_the_unit_in_which_it_read_a_duration():
    frame = pa.table({"wait": pa.array([1500, 3000], pa.duration("ms")), "label": ["a", "b"]})
    in_seconds = textfss.read(frame).select(1)
    in_ticks = textfss.read({"wait": [1500, 3000], "label": ["a", "b"]}).select(1)
    assert in_seconds.apply(frame).matrix().ravel().tolist() == [1.5, 3]
    assert in_ticks.apply(frame).matrix().ravel().tolist() == [1500, 3000]
