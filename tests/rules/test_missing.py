"""Being missing as a range, and pooled levels, in reports, rules, nomograms and `predict`."""

import math
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from tests.support import PRECISE, run, table
from tests.tables import random_table
from textfss.data.columns import Columns
from textfss.options.method import Method
from textfss.options.registry import RULE_LEARNERS
from textfss.rules.bits import as_mask
from textfss.rules.conditions import Conditions
from textfss.rules.learn import learn
from textfss.rules.model import Inputs
from textfss.rules.ruleset import Test as RuleTest
from textfss.rules.ruleset import rule_text

LABELS = "a" * 20 + "b" * 40


def refunds(known=(1.5, 2.5)):
    return table(refund=[*known] * (20 // len(known)) + [None] * 40, label=LABELS)


def test_ranges_lists_being_missing_unless_by_the_textbook():
    rows = run("ranges", refunds(), "--target", "b").rows
    assert [(r["range"], r["count"], r["total"], r["rest_count"]) for r in rows] == [
        ("missing", "40", "40", "0"),
        ("known", "0", "40", "20"),
    ]
    assert not run("ranges", refunds(), "--textbook").rows


@pytest.mark.parametrize("by", RULE_LEARNERS)
@pytest.mark.parametrize("known", [(1.5, 2.5), "pq", [f"id{n}" for n in range(10)]])
def test_rules_say_is_missing_and_is_known(by, known):
    for target, rule in ("a", "refund is known"), ("b", "refund is missing"):
        result = run("rules", refunds(known), "--by", by, "--target", target, "--save", "m.tfss")
        assert result.column("rule") == [rule, "otherwise"]
        assert run("predict", "m.tfss", "table.csv").column("predicted") == list(LABELS)


def test_a_given_missing_value_scores_as_in_predict():
    (fact,) = run("nomogram", refunds(), "--given", "refund=missing", "--save", "m.tfss").rows
    assert float(fact["lor"]) == approx(math.log((1 / 3) / 20 / ((40 + 2 / 3) / 40)), abs=1e-5)
    (number,) = run("nomogram", refunds(), "--given", "refund=7").rows
    new = table("new.csv", refund=[None, 7], other="pq")
    expected = [float(row["probability"]) for row in (fact, number)]
    assert run("predict", "m.tfss", new).column("target_probability", float) == approx(expected)


def test_a_level_named_missing_stays_apart():
    path = refunds(["missing", "found"])
    assert set(run("nomogram", path).column("range")) == {"missing", "found", "(missing)"}
    points = [
        float(run("nomogram", path, "--given", f"refund={value}").rows[0]["points"])
        for value in ("missing", "(missing)")
    ]
    assert points[0] > 0 > points[1]


@pytest.mark.parametrize("stage", ["convert", "select", "discretize"])
def test_an_unseen_level_is_not_taken_for_a_missing_value(stage):
    run(stage, refunds("pq"), "-o", "stage.tfss")
    run("nomogram", "stage.tfss", "--save", "m.tfss")
    result = run("predict", "m.tfss", table("new.csv", refund=["new", None], other="pq"), *PRECISE)
    unseen, missing = result.column("target_probability", float)
    assert missing < 0.1 < unseen == approx(1 / 3)


def test_a_new_identifier_is_known():
    path = table(refund=[f"id{n // 2}" for n in range(40)] + [None] * 40, label="a" * 40 + "b" * 40)
    assert run("nomogram", path).column("range") == ["known", "missing"]
    new = table("new.csv", refund=["id99", None], other="pq")
    for command in "nomogram", "rules":
        run(command, path, "--target", "a", "--save", "m.tfss")
        assert run("predict", "m.tfss", new).column("predicted") == ["a", "b"]


def test_pooled_levels_get_no_row_no_rule_and_no_points():
    random = np.random.default_rng(0)
    label = random.choice(["a", "b"], 400)
    branch = [
        f"{name}{number}" for name, number in zip(label, random.integers(8, size=400), strict=True)
    ]
    branch[:30] = [f"lone{number}" for number in range(30)]
    town = [f"town{number}" for number in random.integers(90, size=400)]
    path = table(branch=branch, town=town, label=label)
    for command in ["ranges"], ["nomogram"], *(["rules", "--by", by] for by in RULE_LEARNERS):
        result = run(command[0], path, *command[1:])
        assert "branch" in result.out
        assert not re.search("lone|town", result.out)
    facts = run("nomogram", path, "--given", "branch=lone3", "--given", "town=town3")
    assert facts.column("points", float) == [0, 0]


def telling_table(seed):
    data = random_table(seed, 200, [0, 3, 2, 60], 2)
    random = np.random.default_rng(seed)
    data.values[:, 3] = np.where(random.random(200) < 0.2, random.integers(60, size=200), data.y)
    data.values[random.random((200, 4)) < 0.05 + 0.4 * data.y[:, None]] = np.nan
    return data


@settings(max_examples=10)
@given(st.integers(0, 1000), st.booleans(), st.sampled_from(list(RULE_LEARNERS)))
def test_a_rule_s_counts_are_those_of_its_predictions(seed, sparse, by):
    data = telling_table(seed)
    problem = data.problem(sparse, textbook=False)
    learned = learn(problem, Method(by))
    fired = learned.fired(problem.features)
    for at, rule in enumerate(learned.rules.rules):
        labels = data.y[fired == at]
        assert (rule.covered, rule.correct) == (len(labels), (labels == learned.labels[at]).sum())


@settings(max_examples=10)
@given(st.integers(0, 1000), st.booleans())
def test_only_is_missing_passes_a_missing_value(seed, sparse):
    data = telling_table(seed)
    problem = data.problem(sparse, textbook=False)
    tests = Conditions(problem, problem.value_index, np.arange(200), negation=True)
    passing = [as_mask(tests.rows(test), 200) for test in range(len(tests))]
    assert tests.count(tests.everything)[0].tolist() == [mask.sum() for mask in passing]
    for feature, is_missing in enumerate(np.isnan(data.values.T)):
        masks = [mask for mask, f in zip(passing, tests.feature, strict=True) if f == feature]
        assert [m.tolist() for m in masks if m[is_missing].any()] == [is_missing.tolist()]


def test_being_missing_is_joined_to_other_ranges_by_or():
    inputs = Inputs(Columns(["x", "z"], {"z": [*"pqr"]}), [[1.0, 2.0], []], None, ["x", "z"])
    text = rule_text(inputs, [RuleTest(0, [2, 3]), RuleTest(1, [0, 1, 3])])
    assert text == "(x > 2 or x is missing) and (z != r or z is missing)"
