"""Ranges, rules and nomograms speak of dates as dates."""

from datetime import date, timedelta

import pytest

from tests.support import run, table


@pytest.fixture
def visits():
    days = [date(2025, 1, 1) + timedelta(2 * n) for n in range(60)]
    labels = ["old" if day < date(2025, 3, 1) else "new" for day in days]
    return table(seen=[day.strftime("%d/%m/%Y") for day in days], label=labels)


def test_cuts_print_as_days(visits):
    assert set(run("ranges", visits).column("range")) == {"(-inf, 2025-03-01]", "(2025-03-01, inf)"}
    assert run("rules", visits, "--save", "model.tfss").column("rule")[0] == "seen > 2025-03-01"
    new = table("new.csv", seen=["01/03/2025", "02/03/2025"])
    assert run("predict", "model.tfss", new).column("predicted") == ["old", "new"]


@pytest.mark.parametrize("stage", ["convert", "discretize"])
@pytest.mark.parametrize("day", ["2025-04-02", "02/04/2025"])
def test_a_given_date_finds_its_range(visits, stage, day):
    found = run("nomogram", "--given", f"seen={day}", stdin=run(stage, visits).data)
    assert found.column("range") == ["(2025-03-01, inf)"]
