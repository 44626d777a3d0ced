"""The linear learner agrees with liblinear, and its margins become honest probabilities."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.special import expit, softmax
from sklearn.svm import LinearSVC

import textfss
from tests.support import BUGS, BUILDS, corpus, fails, public, run, table
from textfss.arrays.sparse import Sparse
from textfss.learning.linear import svm
from textfss.learning.linear.calibration import Calibration, probabilities


def cells_of(values):
    return Sparse.from_dense(values)


def liblinear(values, signs, cost):
    model = LinearSVC(C=cost, tol=1e-9, max_iter=100_000, dual=False).fit(values, signs)
    return np.append(model.coef_[0], model.intercept_)


def noisy_problem(seed, machines):
    random = np.random.default_rng(seed)
    values = random.normal(size=(40, 6)) * (random.random((40, 6)) < 0.5)
    signs = np.sign(values @ random.normal(size=(6, machines)) + random.normal(size=(40, machines)))
    signs[:2] = [[1], [-1]]
    return values, signs


@given(st.integers(0, 1000), st.integers(1, 16), st.sampled_from([0.05, 0.3, 1.0]))
def test_each_machine_is_liblinear_s(seed, machines, cost):
    values, signs = noisy_problem(seed, machines)
    found = svm.solve(cells_of(values), signs, np.full((1, 1), cost), 1e-6)
    for weights, own in zip(found.T, signs.T, strict=True):
        assert weights == approx(liblinear(values, own, cost), abs=5e-3)


@given(st.integers(0, 1000))
def test_a_column_s_own_cost_is_as_if_it_were_scaled(seed):
    values, signs = noisy_problem(seed, 1)
    costs = np.array([0.1, 0.2, 0.5, 1, 0, 0.7, 1])
    found = svm.solve(cells_of(values), signs, costs[:, None], 1e-6)[:, 0]
    expected = liblinear(values * np.sqrt(costs[:-1]), signs[:, 0], 1) * np.sqrt(costs)
    assert found == approx(expected, abs=5e-3)


def test_a_machine_does_not_depend_on_the_others_in_its_block():
    values, signs = noisy_problem(0, 9)
    together = svm.solve(cells_of(values), signs, np.ones((1, 1)))
    alone = svm.solve(cells_of(values), signs[:, 4:5], np.ones((1, 1)))
    assert together[:, 4].tolist() == alone[:, 0].tolist()


def test_the_textbook_learner_predicts_as_liblinear_does():
    path = public("text/trec.jsonl.gz")
    train, test = (textfss.read(path, where=f"split={part}") for part in ("train", "test"))
    terms = train.tokenize().tfidf()
    model = LinearSVC().fit(terms.matrix(), terms.labels)
    expected = model.score(terms.apply(test).matrix(), test.labels)
    found = run("evaluate", path, "--split", "split", "--by", "none", "--textbook")
    assert found.column("accuracy", float)[1] == approx(expected, abs=0.005)


@pytest.mark.parametrize(
    ("arguments", "learner"),
    [([BUGS], "linear"), ([BUILDS], "nb"), ([BUGS, "--by", "wrapper", "--vocab", 20], "nb")],
)
def test_it_is_the_default_on_text(arguments, learner):
    assert run("evaluate", *arguments, "--top", 2).column("learner")[1] == learner


def test_it_chooses_top_auto_on_text():
    default, linear, bayes = (
        run("reduce", BUGS, "--top", "auto", *options).err
        for options in ([], ["--learner", "linear"], ["--learner", "nb"])
    )
    assert default == linear != bayes


def test_it_reads_missing_values_levels_and_wild_numbers():
    random = np.random.default_rng(0)
    kinds = np.arange(300) % 3
    size = np.where(kinds == 0, np.nan, kinds * 1e9 + random.normal(size=300) * 1e8)
    size[1] = 1e300
    path = table(size=size, colour=random.choice(["red", "tan"], 300), label=list("abc") * 100)
    found = run("evaluate", path, "--by", "none", "--learner", "linear")
    assert found.column("accuracy", float)[1] > 0.98


def test_too_many_classes_are_refused_or_get_another_learner(monkeypatch):
    for module in "textfss.learning.linear.learner", "textfss.options.registry":
        monkeypatch.setattr(f"{module}.MAX_LINEAR_CLASSES", 4)
    assert "there are 5 classes, and a linear model takes 4" in fails("train", BUGS)
    assert "there are 5 classes" in fails("evaluate", BUGS, "--learner", "linear")
    assert run("evaluate", BUGS, "--top", 5).column("learner")[1] == "nb"


@pytest.mark.parametrize("machines", [1, 4])
def test_calibration_finds_the_probabilities_that_made_the_classes(machines):
    random, exclusive = np.random.default_rng(0), machines > 1
    margins = random.normal(size=(20_000, machines))
    truth = softmax(3 * margins, axis=1) if exclusive else expit(3 * margins - 1)
    draws = random.random((len(truth), 1))
    classes = np.diff(truth.cumsum(axis=1) > draws, prepend=False)
    fitted = Calibration.fit(margins, classes, classes.mean(axis=0), exclusive)
    assert probabilities(fitted.scores(margins), exclusive) == approx(truth, abs=0.03)


def test_elimination_keeps_a_column_that_helps_only_beside_another():
    random = np.random.default_rng(0)
    signal, drift = random.choice([-1, 1], 600), 5 * random.normal(size=600)
    noise = {f"noise{n}": random.normal(size=600) + 0.1 * signal for n in range(8)}
    path = table(**noise, reading=signal + drift, drift=drift, label=np.where(signal > 0, "a", "b"))
    assert set(run("rank", path, "--by", "rfe", "--top", 2).scores) == {"reading", "drift"}
    assert "drift" not in run("rank", path, "--top", 2).scores


def test_elimination_gives_one_order_for_any_top_and_honours_keep():
    many = run("reduce", BUGS, "--by", "rfe", "--top", 50).column("feature")
    assert run("reduce", BUGS, "--by", "rfe", "--top", 7).column("feature") == many[:7]
    path = corpus(["red fox", "red dog", "tan fox", "tan dog"] * 5, list("aabb") * 5)
    found = textfss.reduce(path, top=2, by="rfe", keep=["fox"])["feature"]
    assert found[0] == "fox"
    assert found[1] in ("red", "tan")
