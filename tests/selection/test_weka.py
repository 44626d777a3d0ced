"""Compare our results on the public tables with those of Weka 3.6.14."""

import csv
from functools import cache

from pytest import approx
from scipy.stats import spearmanr

from tests.support import PRECISE, public, run
from textfss.io.formats.reading import read
from textfss.io.sheets.options import ReadOptions
from textfss.learning.labelled import Labelled
from textfss.options.method import Method
from textfss.selection.ranking import choose
from textfss.selection.subsets.runner import criterion_for

NO_TIES = {"glass", "diabetes", "credit-g", "labor", "horse-colic", "heart-c", "heart-statlog"}


@cache
def weka(method):
    found = {}
    with open(public("weka-3.6.14.tsv")) as file:
        for row in csv.DictReader(file, delimiter="\t"):
            if row["method"] == method:
                found.setdefault(row["data"], {})[row["feature"]] = row["value"]
    assert len(found) == 18
    return found


def scores(method):
    for name, values in weka(method).items():
        ours = run("rank", public(f"tables/{name}"), "--by", method, "--textbook", *PRECISE).scores
        yield (
            name.removesuffix(".arff"),
            [ours[f] for f in values],
            list(map(float, values.values())),
        )


def test_infogain():
    for name, ours, theirs in scores("infogain"):
        assert ours == approx(theirs, abs=1e-9), name


def test_relieff():
    for name, ours, theirs in scores("relieff"):
        if name in NO_TIES:
            assert ours == approx(theirs, abs=1e-6), name
        elif len(ours) > 4:
            assert spearmanr(ours, theirs).statistic > 0.95, name


def subsets(by):
    for name, features in weka(by).items():
        dataset = read([str(public(f"tables/{name}"))], ReadOptions())
        method = Method(by, textbook=True)
        criterion = criterion_for([Labelled(dataset, method).single()], method)
        theirs = tuple(map(dataset.columns.names.index, features))
        yield name, choose(dataset, method), theirs, criterion.merit(theirs)


def test_cfs_finds_weka_s_subset():
    for name, ours, theirs, their_merit in subsets("cfs"):
        # There the features are independent, which Weka alone takes for fully redundant.
        assert set(ours.chosen) == set(theirs) or name == "contact-lenses.arff"
        assert ours.scores.max() >= their_merit - 1e-12, name


def test_consistency_finds_a_subset_at_least_as_good_as_weka_s():
    for name, ours, _, their_merit in subsets("consistency"):
        assert ours.scores[-1] >= their_merit - 1e-12, name


def test_relieff_s_top_twenty_on_madelon_are_the_useful_features():
    useful = [28, 48, 64, 105, 128, 153, 241, 281, 318, 336]
    useful += [338, 378, 433, 442, 451, 453, 455, 472, 475, 493]
    path = public("tables/madelon.csv")
    with open(path) as file:
        names = file.readline().split(",")
    ours = run("rank", path, "--by", "relieff", "--top", 20).scores
    assert set(ours) == {names[position] for position in useful}  # Weka's top twenty too
