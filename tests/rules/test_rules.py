import csv
import math
import re
from collections import Counter

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import binom

from tests.support import BUGS, BUILDS, NEW_BUGS, PRECISE, corpus, fails, public, run, table
from tests.tables import Table, random_table, tables
from textfss.options.method import Method
from textfss.options.registry import RULE_LEARNERS
from textfss.rules.conditions import Conditions
from textfss.rules.covering import Covering, log_chance
from textfss.rules.effort import Inspection
from textfss.rules.learn import learn


def holds(rule, row):
    """Read a rule as a person would."""

    def test(match):
        low, name, sign, value = match.groups()
        cell = row[name]
        if cell != cell:
            return "False"
        if sign in ("=", "!="):
            return str((f"v{cell:.0f}" == value) == (sign == "="))
        return str(
            cell > float(value) if sign == ">" else float(low or "-inf") < cell <= float(value)
        )

    pattern = r"(?:([-\d.e]+) < )?(x\d+) (=|!=|<=|>) ([^\s)]+)"
    return rule == "otherwise" or eval(re.sub(pattern, test, rule))


def listed(*arguments):
    return [
        (r["class"], r["rule"], int(r["covered"]), int(r["correct"]))
        for r in run("rules", *arguments).rows
    ]


@pytest.mark.parametrize("by", RULE_LEARNERS)
@settings(max_examples=30)
@given(tables(max_rows=150), st.booleans(), st.sampled_from([1, 3]))
@example(random_table(0, 300, [0, 3, 0, 4], 3, 0.15), False, 1)
def test_the_printed_rules_give_the_printed_counts_and_the_predictions(by, data, sparse, beam):
    problem = data.problem(sparse)
    learned = learn(problem, Method(by, beam=beam))
    report, names = learned.rules.table(), data.columns.names
    assert len(report["rule"]) > 1 or len(data.y) < 300  # a small table may give only the default
    rows = [dict(zip(names, values, strict=True)) for values in data.values]
    fired = [next(at for at, rule in enumerate(report["rule"]) if holds(rule, row)) for row in rows]
    right = Counter(
        at for at, y in zip(fired, data.y, strict=True) if report["class"][at] == f"c{y}"
    )
    assert report["covered"] == [fired.count(at) for at in range(len(report["rule"]))]
    assert report["correct"] == [right[at] for at in range(len(report["rule"]))]
    codes = learned.rules.inputs.codes(problem.features.take_columns(learned.columns))
    assert list(learned.rules.fired(codes)) == fired


def test_prism_finds_the_nine_contact_lens_rules():
    *rules, default = listed(public("tables/contact-lenses.arff"), "--by", "prism")
    assert len(rules) == 9
    assert sum(covered for _, _, covered, _ in rules) == sum(correct for *_, correct in rules) == 24
    assert default[1:] == ("otherwise", 0, 0)
    first = next(rule for label, rule, *_ in rules if label == "hard")
    assert first == "astigmatism = yes and tear-prod-rate = normal and spectacle-prescrip = myope"


def test_ripper_recovers_planted_rules_from_noise():
    random = np.random.default_rng(0)
    age, colour, noise = (
        random.integers(0, 20, 900),
        random.choice(list("rgbk"), 900),
        random.random(900),
    )
    label = np.where(
        (age > 14) & (colour != "r"), "old", np.where((age < 5) & (colour == "g"), "new", "mid")
    )
    label[:20] = "mid"
    rules = listed(table(age=age, colour=colour, noise=noise, label=label))
    assert [(label, set(rule.split(" and "))) for label, rule, *_ in rules] == [
        ("new", {"age <= 4.5", "colour = g"}),
        ("old", {"age > 14.5", "colour != r"}),
        ("mid", {"otherwise"}),
    ]


def test_induct_drops_the_tests_that_prism_adds_for_one_odd_row():
    path = table(
        x="p" * 21 + "q" * 21,
        z="r" * 10 + "s" * 11 + "r" * 10 + "s" * 11,
        label="a" * 20 + "b" * 22,
    )
    assert ("a", "x = p and z = r", 10, 10) in listed(path, "--by", "prism")
    assert ("a", "x = p", 21, 20) in listed(path, "--by", "induct")


@given(st.integers(1, 300), st.integers(0, 300), st.floats(0.01, 0.99))
def test_the_chance_of_doing_as_well_is_a_binomial_tail(right, wrong, share):
    assert math.exp(log_chance(right, wrong, share)) == approx(
        binom.sf(right - 1, right + wrong, share), rel=1e-9, abs=1e-200
    )


def test_terms_are_spelled_as_words_and_may_be_lacking():
    texts = ["orbiting moon"] * 12 + ["orbiting moon cheese"] * 12 + ["river"] * 12
    assert listed(corpus(texts, "a" * 12 + "b" * 24))[0] == (
        "a",
        'has "moon" and lacks "cheese"',
        12,
        12,
    )
    assert "lacks" not in run("rules", "corpus.jsonl", "--no-negation").out
    positive = run("rules", "corpus.jsonl", "--by", "induct", "--no-negation").column("rule")
    assert set(positive) == {'has "cheese"', 'has "river"', "otherwise"}


@pytest.mark.parametrize("by", RULE_LEARNERS)
def test_limits_on_length_and_support(by):
    # Class a has a common rule of two tests, and a rare rule of one.
    rows = ["prna"] * 60 + ["qsya"] * 20 + ["psnb"] * 40 + ["qrnb"] * 100 + ["qsnb"] * 100
    x, z, rare, label = zip(*rows, strict=True)
    path = table(x=x, z=z, rare=rare, label=label)

    def learned(*limits):
        *rules, _ = listed(path, "--by", by, "--target", "a", *limits)
        return {" and ".join(sorted(rule.split(" and "))): (n, hits) for _, rule, n, hits in rules}

    assert learned() == {"x = p and z = r": (60, 60), "rare = y": (20, 20)}
    assert learned("--max-length", 1) == {"x = p": (100, 60), "rare = y": (20, 20)}
    assert learned("--min-support", 25) == {"x = p and z = r": (60, 60)}
    assert learned("--max-length", 1, "--min-support", 25) == {"x = p": (100, 60)}


@pytest.mark.parametrize("by", ["prism", "which"])
def test_only_the_best_ranges_are_used_when_asked(by):
    best = run("ranges", BUGS, "--target", "crash", "--top", 2).column("word")
    used = re.findall(
        '"(.*?)"',
        " ".join(r[1] for r in listed(BUGS, "--by", by, "--target", "crash", "--ranges", 2)),
    )
    assert used
    assert set(used) <= set(best)


@pytest.mark.parametrize(("beam", "features"), [(1, [0]), (3, [1, 2])])
def test_a_beam_finds_a_pair_that_greed_misses(beam, features):
    lure, x, z, y = (
        np.array(list(bits), int) for bits in ("11000000", "11111100", "11110011", "11110000")
    )
    problem = Table(np.column_stack([lure, x, z]) * 1.0, [2] * 3, y).problem()
    tests = Conditions(problem, problem.value_index, np.arange(8), negation=False)
    learner = Covering(tests, tests.everything, 0b1111, Method(beam=beam), None)
    assert list(tests.feature[list(learner.learn()[0])]) == features


@pytest.mark.parametrize("objective", ["balance", "b2", "f1"])
def test_which_joins_ranges_with_or_and_features_with_and(objective):
    x, z = [*"pqrst"] * 40, [*"uuuuuvvvvv"] * 20
    label = ["yes" if a in "pq" and b == "u" else "no" for a, b in zip(x, z, strict=True)]
    path = table(x=x, z=z, label=label)
    rules = listed(path, "--by", "which", "--objective", objective, "--trace", "rounds.csv")
    assert set(rules[0][1].split(" and ")) == {"(x = p or x = q)", "z = u"}
    assert rules[1] == ("no", "otherwise", 160, 160)
    with open("rounds.csv") as file:
        scores = [float(row["score"]) for row in csv.DictReader(file)]
    assert scores == sorted(scores)
    assert scores[-1] == approx((1 - 0.25 / math.sqrt(40)) ** 2)  # a perfect rule of two tests


def test_the_inspection_measure_by_hand():
    sizes, faulty = np.array([1.0, 2, 3, 4]), np.array([False, True, False, True])
    # Reading all: recall is 1/2 from 3 to 6 lines, and 1 at 10. The oracle is at 1/2 by 2, 1 by 6.
    inspection = Inspection(faulty, sizes)
    assert inspection.score(np.ones(4, bool)) == approx((0.5 + 1.5 + 3) / (0.5 + 3 + 4))
    assert inspection.score(np.zeros(4, bool)) == 0


def test_with_effort_which_leaves_out_what_is_costly_to_read():
    size = [10] * 40 + [12] * 40
    risky = ["yes"] * 5 + ["no"] * 35 + ["yes"] * 20 + ["no"] * 20
    label = ["bad" if risk == "yes" else "ok" for risk in risky]
    path = table(size=size, risky=risky, label=label)
    rule = listed(path, "--by", "which", "--effort", "size")[0]
    assert rule[0] == "bad"
    assert "risky = yes" in rule[1]


@pytest.mark.parametrize("by", RULE_LEARNERS)
@pytest.mark.parametrize("path", [BUGS, BUILDS])
def test_predict_names_the_rule_and_its_smoothed_precision(by, path):
    rules = listed(path, "--by", by, "--save", "model.tfss")
    rows = run("predict", "model.tfss", path, *PRECISE).rows
    assert len(rules) > 1
    for label, rule, covered, correct in rules:
        fired = [row for row in rows if row["rule"] == rule and row["predicted"] == label]
        assert (len(fired), sum(row["label"] == label for row in fired)) == (covered, correct)
        assert all(
            float(row["probability"]) == approx((correct + 1) / (covered + 2)) for row in fired
        )


def test_predict_needs_neither_labels_nor_rows():
    run("rules", "--by", "induct", "--save", "model.tfss", stdin=run("select", BUGS).data)
    assert run("predict", "model.tfss", "--from", "lines", stdin="It crashes\n").column(
        "predicted"
    ) == ["crash"]
    assert run("predict", "model.tfss", "--from", "csv", stdin="text\n").out.split()[:3] == [
        "id",
        "predicted",
        "probability",
    ]
    run("select", BUGS, "-o", "top.tfss")
    assert "no classifier" in fails("predict", "top.tfss", NEW_BUGS)


def test_a_model_of_best_and_rest_relabels_new_rows():
    path = table(x=range(100), price=[n * 1.5 for n in range(100)])
    run("rules", path, "--best", "high", "--save", "model.tfss")
    rows = run("predict", "model.tfss", table(x=[3, 99], price=[500, 1])).rows
    assert [(row["predicted"], row["label"]) for row in rows] == [
        ("rest", "best"),
        ("best", "rest"),
    ]


@pytest.mark.parametrize("by", RULE_LEARNERS)
def test_row_order_changes_no_rule(by):
    header, *lines = BUILDS.read_text().splitlines(keepends=True)
    backwards = run("rules", "--from", "csv", "--by", by, stdin="".join([header, *lines[::-1]]))
    assert len(backwards.rows) > 1
    assert backwards.out == run("rules", BUILDS, "--by", by).out


def test_several_labels_need_a_target():
    path = corpus(["ant", "bee", "ant bee"] * 5, [["a"], ["b"], ["a", "b"]] * 5)
    assert "--target" in fails("rules", path)
    assert listed(path, "--target", "a", "--by", "prism") == [
        ("a", 'has "ant"', 10, 10),
        ("not a", "otherwise", 5, 5),
    ]


def noisy(rows=600):
    """Write a table with one planted rule, a fifth of the labels flipped, and columns of noise."""
    random = np.random.default_rng(0)
    columns = {f"n{n}": random.choice(list("pqrs"), rows) for n in range(6)}
    x = random.choice(list("uv"), rows)
    return table(x=x, **columns, label=np.where((x == "u") ^ (random.random(rows) < 0.2), "a", "b"))


def test_on_noise_induct_needs_far_fewer_rules_than_prism_and_which_needs_one():
    path = noisy()
    assert 10 * len(listed(path, "--by", "induct")) < len(listed(path, "--by", "prism"))
    assert [rule for _, rule, *_ in listed(path, "--by", "which", "--target", "a")] == [
        "x = u",
        "otherwise",
    ]


def test_which_adds_a_rule_for_each_word_that_a_class_needs():
    path = corpus(["ant"] * 12 + ["bee"] * 8 + ["cow"] * 30, "a" * 20 + "b" * 30)
    assert listed(path, "--by", "which") == [
        ("a", 'has "ant"', 12, 12),
        ("a", 'has "bee"', 8, 8),
        ("b", "otherwise", 30, 30),
    ]


def test_which_may_advise_reading_everything():
    path = table(size=[10, 10, 20, 20] * 20, noise=[*"ppppqqqq"] * 10, label=["bad", "ok"] * 40)
    first = listed(path, "--by", "which", "--effort", "size", "--target", "bad")[0]
    assert first == ("bad", "size is known", 80, 40)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--by", "which", "--beam", 2], "--beam is for --by ripper|prism|induct"),
        (["--effort", "lines"], "--effort is for --by which"),
        (["--by", "which", "--objective", "effort"], "--effort COLUMN"),
    ],
)
def test_an_option_that_the_learner_would_ignore_is_refused(options, cause):
    assert cause in fails("rules", BUILDS, *options, status=2)


def test_effort_needs_a_column_of_sizes():
    which = "rules", "--by", "which", "--effort"
    assert "this is text" in fails(*which, "app", BUGS, "--target", "crash")
    assert "must hold a size" in fails(*which, "cache", BUILDS, "--target", "fail")
    assert "--target" in fails(*which, "lines", BUILDS)


def test_it_says_so_when_there_is_no_rule():
    assert "no rule" in run("rules", table(x=[1] * 6, label="aabbbb")).err


@pytest.mark.parametrize(
    ("low", "high", "cut"),
    [(0.1234567891, 0.2345678912, "0.179012"), (1.00000001, 1.000000032, "1.00000002")],
)
def test_a_cut_has_few_digits_and_parts_the_same_rows(low, high, cut):
    path = table(x=[low] * 10 + [high] * 20, label="a" * 10 + "b" * 20)
    assert listed(path)[0] == ("a", f"x <= {cut}", 10, 10)


def test_a_value_that_reads_like_a_rule_is_quoted():
    path = table(dish=["fish and chips"] * 10 + ["a=b"] * 20, label="a" * 10 + "b" * 20)
    rules = {rule for _, rule, *_ in listed(path, "--by", "prism")}
    assert rules == {'dish = "fish and chips"', "dish = a=b", "otherwise"}


@pytest.mark.parametrize("stage", [["convert"], ["select", "--top", 2], ["discretize"]])
def test_predict_needs_only_the_columns_that_the_rules_use(stage):
    run(*stage, table(x=range(30), spare="pq" * 15, label="a" * 10 + "b" * 20), "-o", "stage.tfss")
    run("rules", "stage.tfss", "--save", "model.tfss")
    assert run("predict", "model.tfss", table("new.csv", x=[25, 3])).column("predicted") == [*"ba"]
    assert run("predict", "model.tfss", "stage.tfss").column("predicted").count("a") == 10


@pytest.mark.parametrize("command", ["ranges", "nomogram", "rules"])
def test_the_best_rows_are_the_target_even_where_they_are_most(command):
    path = table(x=range(100), price=[n * 1.5 for n in range(100)])
    classes = run(command, path, "--best", "high", "--share", "70%").column("class")
    assert set(classes[:-1]) == {"best"}
