"""Rules must not claim what chance would give, and must keep what is real."""

import csv
import math
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import hypergeom

from tests.support import BUGS, corpus, public, run, table
from tests.tables import Table
from textfss.options.method import Method
from textfss.options.registry import RULE_LEARNERS
from textfss.rules.learn import RuleLearner
from textfss.rules.luck import log_fisher

each_learner = pytest.mark.parametrize("by", RULE_LEARNERS)


def noise(rows, seed=0):
    random = np.random.default_rng(seed)
    columns = {f"n{n}": random.choice(list("pqr"), rows) for n in range(5)}
    return columns | {f"m{n}": random.random(rows).round(3) for n in range(3)}


@given(*[st.integers(0, 60)] * 4)
def test_the_chance_is_never_below_fisher_s_and_near_it_where_small(right, wrong, missed, rest):
    wanted, others = right + missed + 1, wrong + rest + 1
    exact = hypergeom.sf(right - 1, wanted + others, wanted, right + wrong)
    found = math.exp(log_fisher(right, wrong, wanted, others))
    assert exact * (1 - 1e-9) <= found <= (1.2 * exact if exact < 0.01 else 1)


@each_learner
@pytest.mark.parametrize("target", [(), ("--target", "a"), ("--target", "b")])
def test_noise_gives_no_rule_and_the_majority(by, target):
    path = table(**noise(150), label="a" * 65 + "b" * 85)
    result = run("rules", path, "--by", by, *target)
    assert [(row["class"], row["rule"]) for row in result.rows] == [("b", "otherwise")]
    assert "right on these rows 56.7%; majority 56.7%" in result.err


@each_learner
def test_shuffled_labels_of_text_give_no_rule_unless_by_the_textbook(by):
    labels = np.random.default_rng(0).choice(["a", "b"], 200).tolist()
    with BUGS.open(encoding="utf-8", newline="") as file:
        path = corpus([row["text"] for row in csv.DictReader(file)], labels)
    result = run("rules", path, "--by", by, "--target", "a")
    assert result.column("rule") == ["otherwise"]
    assert "no better than chance" in result.err
    assert len(run("rules", path, "--by", by, "--target", "a", "--textbook").rows) > 1


def test_a_real_rule_does_not_carry_spurious_ones():
    x = np.arange(400) < 100
    label = np.where(x | (np.random.default_rng(1).random(400) < 0.4), "a", "b")
    path = table(x=np.where(x, "u", "v"), **noise(400), label=label)
    options = "--by", "induct", "--target", "a"
    assert run("rules", path, *options).column("rule") == ["x = u", "otherwise"]
    assert len(run("rules", path, *options, "--textbook").rows) > 2
    assert "no better than chance" in run("rules", path, "--by", "prism").err


@each_learner
def test_few_rows_keep_their_rules(by):
    result = run(
        "rules", table(x="pq" * 5, z=range(10), label="ab" * 5), "--by", by, "--target", "a"
    )
    assert result.column("rule") == ["x = p", "otherwise"]
    assert "no better than chance" in result.err


def test_small_rules_that_are_right_together_stay():
    rows = list(product("pq", repeat=6))
    label = ["ab"[row[:3].count("p") % 2] for row in rows]
    path = table(**dict(zip("uvwxyz", zip(*rows, strict=True), strict=True)), label=label)
    assert "right on these rows 100.0%" in run("rules", path, "--by", "prism").err


@pytest.mark.parametrize("by", ["ripper", "prism", "induct"])
def test_monks_features_that_matter_only_together_keep_their_rules(by):
    result = run("rules", public("tables/monks-1-train.arff"), "--label", 1, "--by", by)
    assert "right on these rows 100.0%" in result.err


def test_scores_are_the_fired_rule_s_precision_and_the_rest_by_size():
    y = np.repeat([0, 1, 2], [8, 10, 30])
    problem = Table(y[:, None] * 1.0, [3], y).problem()
    scores = RuleLearner(problem, Method(learner="ripper")).scores(problem.features)
    assert scores[0] == approx([0.9, 0.025, 0.075])
    assert scores.argmax(axis=1).tolist() == y.tolist()
