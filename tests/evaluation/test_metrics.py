import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from sklearn import metrics
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from tests.selection.test_criteria import check
from tests.support import PRECISE, run, table
from tests.tables import random_table, tables
from textfss.learning import metrics as ours
from textfss.learning.learners.learner import Learner
from textfss.options.method import Method
from textfss.options.registry import LEARNERS, METRICS, Estimator
from textfss.selection.subsets.wrapper import Refitting

PEERS = {
    "nb": GaussianNB(),
    "knn": make_pipeline(MinMaxScaler(), KNeighborsClassifier(p=1)),
    "knn-weighted": make_pipeline(MinMaxScaler(), KNeighborsClassifier(p=1, weights="distance")),
    "logistic": make_pipeline(StandardScaler(), LogisticRegression(tol=1e-8)),
}


def auc(y, scores):
    return np.mean([metrics.roc_auc_score(y == label, scores[:, label]) for label in set(y)])


def rare(rows=400):
    """One row in ten is a fault. `hint` ranks them well, but never makes a fault the likelier."""
    random, y = np.random.default_rng(0), np.arange(rows) % 10 == 0
    hint = np.where(y | (random.random(rows) < 0.25), "high", "low")
    noise = {name: random.random(rows) for name in "abc"}
    return table(**noise, hint=hint, label=np.where(y, "fault", "fine"))


@pytest.mark.filterwarnings("ignore:y_pred contains classes")
@given(st.integers(0, 10**6), st.integers(2, 5), st.sampled_from([8, 1000]))
def test_metrics_equal_scikit_learn_s(seed, classes, at_once):
    random = np.random.default_rng(seed)
    y, predicted = np.append([0, 1], random.integers(classes, size=20)), np.arange(22) % classes
    scores, marker = random.integers(4, size=(22, classes)) / 4, ours.Marker(y, classes)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ours, "_SCORES_AT_ONCE", at_once)
        patch.setattr(ours, "_FEW_CLASSES", 0)
        counts = marker.predictions(predicted[None]) + marker.scores(lambda r: scores[r].T[None])
    assert [ours.measured(name, counts)[0] for name in METRICS] == approx(
        [
            metrics.accuracy_score(y, predicted),
            metrics.balanced_accuracy_score(y, predicted),
            metrics.f1_score(y, predicted, average="macro"),
            auc(y, scores),
        ]
    )


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("learner", PEERS)
def test_the_report_has_scikit_learn_s_figures(learner, classes):
    data = random_table(3, 200, [0] * 2, classes)
    x, y = data.values + np.random.default_rng(0).normal(size=(200, 2)) * 2, data.y
    path = table(a=x[:, 0], b=x[:, 1], part=["train"] * 120 + ["test"] * 80, label=y)
    options = "--split", "part", "--by", "none", "--learner", learner, "--per-class", *PRECISE
    guess, *_, row = run("evaluate", path, *options).rows
    peer = PEERS[learner].fit(x[:120], y[:120])
    assert list(row)[-3:] == ["rows", "balanced_accuracy", "auc"]
    assert (guess["balanced_accuracy"], guess["auc"]) == approx((1 / classes, 0.5))
    assert row["auc"] == approx(auc(y[120:], peer.predict_proba(x[120:])), abs=1e-3)
    balanced = metrics.balanced_accuracy_score(y[120:], peer.predict(x[120:]))
    if (learner, classes) != ("knn", 3):  # Its votes may tie, and we give those to the nearer.
        assert row["balanced_accuracy"] == approx(balanced)


def test_scores_come_from_a_decision_function_or_else_from_predictions():
    class Last(Learner):
        def __init__(self, problem, method):
            pass

        def predict(self, features):
            return np.ones(len(features), int)

    data = random_table(0, 30, [0, 0], 2)
    problem, method = data.problem(), Method(learner=Estimator.of(RidgeClassifier()))
    assert Last(problem, method).scores(problem.features).tolist() == [[0, 1]] * 30
    scores = LEARNERS[method.learner](problem, method).scores(problem.features)
    peer = RidgeClassifier().fit(data.values, data.y)
    assert scores[:, 1] == approx(peer.decision_function(data.values))


@pytest.mark.parametrize("metric", METRICS[1:])
@pytest.mark.parametrize("learner", ["nb", "knn", "logistic"])
@settings(max_examples=4)
@given(st.integers(0, 10**6), st.integers(2, 3))
def test_a_fast_wrapper_equals_scikit_learn_in_each_fold(learner, metric, seed, classes):
    data = random_table(seed, 150, [0, 0], 2 if learner == "logistic" else classes)
    data.values += np.random.default_rng(seed).normal(size=(150, 2)) * 2
    data.values[np.argsort(data.y, kind="stable")[:4]] = [[-9, 9], [9, -9], [-9.1, -9], [9.1, 9]]
    dealt = np.argsort(data.y, kind="stable")

    def expected(subset):
        x, scores = data.values[:, subset], np.zeros((150, data.y.max() + 1))
        for fold in range(5):
            train = np.setdiff1d(dealt, dealt[fold::5])
            peer = PEERS[learner].fit(x[train], data.y[train])
            scores[dealt[fold::5]] = peer.predict_proba(x[dealt[fold::5]])
        if metric == "auc":
            return np.mean([auc(data.y[dealt[f::5]], scores[dealt[f::5]]) for f in range(5)])
        score = metrics.recall_score if metric == "balanced" else metrics.f1_score
        return score(data.y, scores.argmax(axis=1), average="macro")

    # Tied votes go to the nearer neighbour, and in scikit-learn to the first class.
    tolerance = 0.06 if learner == "knn" else 1e-3
    check(data, Method("wrapper", learner=learner, metric=metric), expected, abs=tolerance)


@pytest.mark.parametrize("learner", ["nb", "knn"])
@settings(max_examples=15)
@given(tables(min_rows=15, max_columns=3, ties=False, nominal=False, missing=[0]))
def test_a_fast_wrapper_s_auc_equals_refitting_on_levels(learner, data):
    data.values, data.levels = np.floor(data.values) % 3, [3] * len(data.levels)
    method = Method("wrapper", learner=learner, metric="auc")
    check(data, method, Refitting(data.problem(), method).merit)


@pytest.mark.parametrize(
    ("sizes", "metric"),
    [
        ([75, 25], "accuracy"),
        ([76, 24], "auc"),
        ([200, 3], "auc"),
        ([50, 50, 2], "accuracy"),
        ([50, 50, 10], "balanced"),
    ],
)
def test_the_default_metric(sizes, metric):
    assert ours.with_metric(Method(), [np.array(sizes)]).metric == metric
    assert ours.with_metric(Method(textbook=True), [np.array(sizes)]).metric == "accuracy"


def test_a_rare_class_is_not_left_to_accuracy():
    result = run("rank", rare(), "--by", "wrapper")
    assert result.rows[0]["feature"] == "hint"
    assert "judged by AUC" in result.err
    result = run("rank", rare(), "--by", "wrapper", "--textbook")
    assert result.column("score", float)[0] == approx(0.9)
    assert "majority class 90.0%" in result.err
    assert "by AUC" in run("evaluate", rare()).err.splitlines()[-1]


def test_the_logistic_judges_only_where_it_is_better():
    random, y = np.random.default_rng(0), np.arange(400) % 10 == 0
    size, wobble = random.normal(size=(2, 400))
    path = table(a=size, b=size + (y + wobble / 2) / 10, label=y)
    assert "logistic has a better AUC" in run("select", path, "--top", "auto").err
    path = table(a=size * (1 + 5 * y), b=wobble, label=y)
    assert "logistic" not in run("select", path, "--top", "auto").err


def test_no_figure_is_praised_that_guessing_gets():
    said = run("select", rare(), "--top", "auto", "--metric", "accuracy").err
    assert "against 90.0% for the majority class; that is not clearly better" in said
    assert "not clearly better" not in run("select", rare(), "--top", "auto").err
    result = run("compare", rare(), "--by", "cfs")
    assert result.column("majority", float) == [0.9, 0.9]
    assert "not clearly better" in result.err


def test_folds_of_one_row_have_no_auc():
    result = run("evaluate", table(x=range(10), z=range(10), label="aaaaaaaabb"), "--folds", 10)
    assert set(result.column("auc")) == {""}
    assert "balanced accuracy is used" in result.err
