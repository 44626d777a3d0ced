"""--group prefers what holds in every group, and inputs without labels are classes."""

import math
import os
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import mutual_info_score

import textfss
from tests.support import BUGS, BUILDS, PRECISE, corpus, fails, run, table
from textfss.sklearn import Selector


@pytest.fixture
def sites():
    """`steady` holds everywhere, `local` in the largest site, and `fickle` turns round."""
    rng = np.random.default_rng(0)
    site, y = np.repeat(list("aaabcd"), 100), rng.random(600) < 0.5
    flags = {
        "steady": y ^ (rng.random(600) < 0.3),
        "local": y & (site == "a"),
        "fickle": y ^ (site > "a"),
        "noise": rng.random(600) < 0.5,
    }
    text = [" ".join(["some", *(n for n, on in flags.items() if on[at])]) for at in range(600)]
    return pd.DataFrame({"id": range(600), **flags, "text": text, "site": site, "label": y})


def test_a_score_is_what_most_groups_reach_and_no_more_than_overall(sites):
    sites.to_csv("sites.csv", index=False)
    job = "reduce", "sites.csv", "--stemmer", "none", *PRECISE
    assert run(*job).column("feature")[0] == "local"
    scores = run(*job, "--group", "site").scores
    assert next(iter(scores)) == "steady"
    for name in "steady", "local", "fickle", "noise":
        within = sorted(mutual_info_score(g[name], g.label) for _, g in sites.groupby("site"))
        expected = min(within[1], mutual_info_score(sites[name], sites.label)) / math.log(2)
        assert scores[name] == approx(expected, abs=1e-9)


@pytest.mark.parametrize("by", ["infogain", "chi2", "cfs", "joint", "wrapper"])
def test_a_table_keeps_its_ids_and_the_group_is_no_feature(sites, by):
    sites.drop(columns=["text", "fickle"]).to_csv("sites.csv", index=False)
    job = "select", "sites.csv", "--group", "site", "--by", by, "--top", 1
    first = run(*job, "--to", "tsv").rows[5]
    assert (list(first), first["_id"]) == (["_id", "steady", "_label"], "5")


def test_many_small_groups_are_pooled_in_any_order_of_rows():
    rng = np.random.default_rng(1)
    author, y = np.r_[np.zeros(60, int), rng.integers(1, 200, 540)], rng.random(600) < 0.5
    y[:60] = True
    hint = y ^ (rng.random(600) < 0.35)
    text = [
        "hint " * on + "signature" * (who == 0)
        for on, who in zip(hint.tolist(), author.tolist(), strict=True)
    ]
    rows = pd.DataFrame({"text": text, "author": author, "label": y})
    assert textfss.reduce(rows)["word"][0] == "signature"
    found = textfss.reduce(rows, group="author")
    assert (found["word"], found["score"][1]) == (["hint", "signature"], 0)
    assert textfss.reduce(rows[::-1], group="author")["score"] == found["score"]


def test_every_door_gives_the_same(sites):
    sites.to_csv("sites.csv", index=False)
    expected = run("rank", "sites.csv", "--group", "site", *PRECISE).column("score", float)
    run("tokenize", "sites.csv", "--id", "site", "-o", "counts.tfss")
    assert (
        run("rank", "counts.tfss", "--group", "site", *PRECISE).column("score", float) == expected
    )
    for found in (
        textfss.reduce("sites.csv", group="site"),
        textfss.read("sites.csv").tokenize().tfidf().rank(group="site"),
        textfss.read(sites).reduce(group="Site"),
        textfss.reduce(sites.text, sites.label, group=sites.site),
    ):
        assert found["score"] == approx(expected)
    X = sites[["steady", "local", "noise"]]
    assert Selector(1).fit(X, sites.label, groups=sites.site).ranking_.tolist() == [0]
    assert textfss.read(sites.drop(columns="text")).select(1, group="site").features == ["steady"]


def test_dates_are_grouped_by_year(sites):
    day = [f"{2020 + ord(site) - 97}-03-{at % 28 + 1:02}" for at, site in enumerate(sites.site)]
    sites.loc[[0, 599], "site"], day[0], day[-1] = None, "", "?"
    by_day, by_site = (
        textfss.read(sites.assign(day=day)).evaluate(top=1, group=name) for name in ("day", "site")
    )
    assert by_day["accuracy"] == by_site["accuracy"]
    sites.assign(day=day).to_csv("days.csv", index=False)
    assert "groups 4" in run("reduce", "days.csv", "--group", "day").err
    assert "groups 113" in run("reduce", "days.csv", "--group", "day", "--nominal", "day").err
    assert textfss.reduce(sites.assign(day=day), group="day") == textfss.reduce(sites, group="site")


def test_groups_are_those_of_the_rows_that_were_read(sites):
    data, expected = textfss.read(sites), textfss.reduce(sites, group="site")
    sites["site"] = sites.site.to_numpy()[::-1]
    assert data.reduce(group="site") == expected
    assert pickle.loads(pickle.dumps(textfss.read(BUILDS).rank()))["rank"][0] == 1
    sites.drop(columns="text").to_csv("sites.csv", index=False)
    data = textfss.read("sites.csv", ignore="site")
    os.utime("sites.csv", (0, 0))
    with pytest.raises(textfss.DataError, match="has changed"):
        data.rank(group="site")
    with pytest.raises(textfss.UsageError, match="another order"):
        textfss.reduce(sites.text[::-1], sites.label[::-1], group=sites.site)


def test_per_class_and_resampling(sites):
    found = textfss.reduce(sites, top=1, group="site", per_class=True, target="True", stability=3)
    assert (found["word"], found["stability"]) == (["steady"], [1])
    assert textfss.reduce(sites, top="auto", group="site")["word"][0] == "steady"


def test_groups_that_cannot_serve():
    path = table(text=["cat", "dog"] * 3, label="ab" * 3, same="x" * 6, twin="pq" * 3)
    assert "gives 1 group" in fails("reduce", path, "--group", "same")
    assert "rows of several classes" in fails("reduce", path, "--group", "twin")
    assert "no column 'other'" in fails("reduce", path, "--group", "other")
    assert "is the label" in fails("reduce", path, "--group", "label", status=2)
    assert "uses labels" in fails("reduce", path, "--group", "same", "--by", "tfidf", status=2)
    lopsided = table("few.csv", text=["cat", "dog"] * 50, label="ab" * 50, site="x" * 96 + "yyyy")
    assert "enough rows" in fails("reduce", lopsided, "--group", "site")
    assert "no columns" in fails("reduce", path, "--from", "lines", "--group", "same", status=2)
    run("tokenize", path, "-o", "counts.tfss")
    assert "--id 'same'" in fails("reduce", "counts.tfss", "--group", "same", status=2)


@pytest.fixture
def folders():
    for name, word in ("old", "slow"), ("new", "quick"):
        Path(name).mkdir()
        for number in range(4):
            Path(name, f"{number}.txt").write_text(f"{word} thing{number}")
    return "old/", "new"


def test_each_input_is_a_class(folders):
    result = run("reduce", *folders, "--top", 2)
    assert [(row["word"], row["class"]) for row in result.rows] == [
        ("quick", "new"),
        ("slow", "old"),
    ]
    assert "each input is a class" in result.err
    assert run("reduce", "--top", 2, stdin=run("tokenize", *folders).data).out == result.out
    assert textfss.reduce(list(map(Path, folders)), top=2)["class"] == ["new", "old"]
    assert run("evaluate", *folders, "--top", 2).column("accuracy", float)[1] == 1


def test_files_are_named_briefly_and_tables_need_no_label():
    files = [table(f"{year}.csv", size=[year] * 6, other=range(6)) for year in (2023, 2024)]
    rows = run("select", *files, "--no-label", "--top", 1, "--to", "tsv").rows
    assert {(row["size"], row["_label"]) for row in rows} == {("2023",) * 2, ("2024",) * 2}


def test_inputs_are_no_classes_where_none_is_needed_or_some_are_there(folders):
    for job in ["tfidf"], ["select", "--by", "salience"], ["sample", "--rows", 8]:
        assert set(run(*job, *folders, "--to", "tsv").column("_label")) == {""}
    assert "each input" not in run("reduce", BUGS, corpus(["a crash"])).err
    assert "--by salience" in fails("reduce", "old")


def test_salience_is_the_sum_of_unit_rows():
    texts = ["log " * 500, "cat dog", "cat cat hen", "cat", "owl"]
    cat, rare = math.log(5 / 3), math.log(5)
    twice = (1 + math.log(2)) * cat
    expected = cat / math.hypot(cat, rare) + twice / math.hypot(twice, rare) + 1
    scores = run("reduce", corpus(texts), "--by", "salience", "--weight", "count", *PRECISE).scores
    assert (next(iter(scores)), scores["cat"], scores["log"]) == ("cat", approx(expected), 1)
