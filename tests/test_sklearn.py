import copy
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse
from pytest import approx
from sklearn.base import clone
from sklearn.datasets import load_wine, make_friedman1
from sklearn.exceptions import NotFittedError
from sklearn.feature_selection import mutual_info_classif
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import estimator_checks

import textfss
from tests.support import BUGS, BUILDS, NEW_BUGS, run
from textfss.sklearn import FastMap, LinearClassifier, RuleClassifier, Selector, Vectorizer

TRAIN, TEST, TABLE = pd.read_csv(BUGS), pd.read_csv(NEW_BUGS), pd.read_csv(BUILDS, index_col="id")


@estimator_checks.parametrize_with_checks(
    [Selector(2), FastMap(), RuleClassifier(), LinearClassifier()]
)
def test_scikit_learn_s_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("estimator", [Selector(2), FastMap()])
@pytest.mark.parametrize(
    "check",
    [
        "transformer_get_feature_names_out",
        "transformer_get_feature_names_out_pandas",
        "set_output_transform_pandas",
    ],
)
@pytest.mark.filterwarnings("ignore:X (does not have valid|has) feature names")
def test_its_checks_of_feature_names(estimator, check):
    getattr(estimator_checks, f"check_{check}")(type(estimator).__name__, estimator)


# `check_estimator` skips an estimator of text, since nearly all its checks pass numbers. So those
# that need no data run one by one, and the tests below them hold the rest of the conventions.
@pytest.mark.parametrize(
    "check",
    [
        "estimator_cloneable",
        "estimator_repr",
        "estimator_tags_renamed",
        "valid_tag_types",
        "mixin_order",
        "no_attributes_set_in_init",
        "do_not_raise_errors_in_init_or_set_params",
        "parameters_default_constructible",
        "get_params_invariance",
        "set_params",
    ],
)
def test_its_checks_that_apply_to_an_estimator_of_text(check):
    getattr(estimator_checks, f"check_{check}")("Vectorizer", Vectorizer())


def test_a_vectorizer_must_be_fitted_and_fitting_only_adds_attributes():
    vectorizer = Vectorizer(30, stopwords=["the"])
    for call in lambda: vectorizer.transform(TEST.text), vectorizer.get_feature_names_out:
        with pytest.raises(NotFittedError):
            call()
    before = copy.deepcopy(vars(vectorizer))
    assert vectorizer.fit(TRAIN.text) is vectorizer
    assert {k: v for k, v in vars(vectorizer).items() if not k.endswith("_")} == before
    assert not hasattr(clone(vectorizer), "data_")


@pytest.mark.parametrize(
    "other",
    [
        lambda fitted: pickle.loads(pickle.dumps(fitted)),
        lambda fitted: clone(fitted).fit(iter(TRAIN.text), TRAIN.label),
        lambda fitted: clone(fitted).fit(TEST.text).fit(TRAIN.text.to_numpy()[::-1]),
    ],
    ids=["pickled", "fitted on a generator and y", "fitted again in another order"],
)
def test_a_vectorizer_depends_on_its_texts_alone(other):
    fitted, texts = Vectorizer(30).fit(TRAIN.text), TEST.text.tolist()
    whole = fitted.transform(texts).toarray()
    assert whole.any()
    assert other(fitted).transform(texts).toarray() == approx(whole)
    assert fitted.transform(texts[::-3]).toarray() == approx(whole[::-3])


@pytest.mark.parametrize("bad", [{"top": 0}, {"stemmer": "x"}, {"normalize": "no"}])
def test_a_bad_parameter_is_a_value_error_in_fit(bad):
    with pytest.raises(ValueError, match=f"^{next(iter(bad))}="):
        Vectorizer(**bad).fit(TRAIN.text)


def test_the_vectorizer_gives_the_commands_matrix():
    run("tfidf", BUGS, "--top", 80, "--ngrams", 2, "-o", "terms.tfss")
    run("apply", "terms.tfss", NEW_BUGS, "-o", "new.csv")
    expected, vectorizer = pd.read_csv("new.csv").iloc[:, 1:-1], Vectorizer(80, ngrams=2)
    assert (vectorizer.fit_transform(TRAIN.text) != vectorizer.transform(TRAIN.text)).nnz == 0
    assert list(vectorizer.get_feature_names_out()) == list(expected.columns)
    assert vectorizer.transform(TEST.text).toarray() == approx(expected.to_numpy())
    with pytest.raises(ValueError, match="sequence of texts"):
        vectorizer.transform("one text")


def test_a_pipeline_picks_the_terms_that_reduce_does():
    pipeline = make_pipeline(Vectorizer(), Selector(8)).fit(TRAIN.text, TRAIN.label)
    assert set(pipeline.get_feature_names_out()) == set(textfss.reduce(BUGS, top=8)["feature"])


def test_grid_search_in_other_processes():
    pipeline = make_pipeline(Vectorizer(), Selector(), LogisticRegression(C=100))
    search = GridSearchCV(pipeline, {"selector__top": [2, 200]}, cv=2, n_jobs=2).fit(
        TRAIN.text, TRAIN.label
    )
    assert search.best_params_ == {"selector__top": 200}
    assert search.score(TEST.text, TEST.label) > 0.5


@pytest.mark.parametrize("kind", [pd.DataFrame, pl.DataFrame])
def test_frames_with_nominals_and_missing_values(kind):
    frame = kind(TABLE.drop(columns="label").to_dict("list"))
    selector = Selector(3).fit(frame, TABLE.label)
    assert set(selector.get_feature_names_out()) == set(run("rank", BUILDS, "--top", 3).scores)
    assert selector.transform(frame).shape == (240, 3)
    classifier = RuleClassifier().fit(frame, TABLE.label)
    assert classifier.score(frame, TABLE.label) > 0.85
    assert any(
        "cache = cold" in row["rule"] and row["class"] == "timeout"
        for row in classifier.describe().rows()
    )


def test_rules_on_terms_read_with_the_pipeline_s_names():
    pipeline = make_pipeline(Vectorizer(), RuleClassifier()).fit(
        ["orbit moon", "puck ice", "puck"] * 9, [7, 3, 3] * 9
    )
    rules = pipeline[-1].describe(pipeline[:-1].get_feature_names_out())
    assert rules.rows()[0]["rule"] in ('has "orbit"', 'has "moon"')
    assert list(pipeline.predict(["the moon's orbit", "ice"])) == [7, 3]


def test_a_frames_row_numbers_keep_their_place_among_the_columns():
    y = np.arange(60) % 2
    frame = pd.DataFrame({"n": np.arange(60), "a": "u", "b": 1.5, "c": y * 2.0})
    assert Selector(top=1).fit(frame, y).get_feature_names_out().tolist() == ["c"]


X, Y = TABLE.drop(columns="label"), TABLE.label


def test_scores_line_up_with_the_input_columns():
    terms = Vectorizer(40).fit_transform(TRAIN.text)
    nats = mutual_info_classif(
        (terms.toarray() > 0).astype(int), TRAIN.label, discrete_features=True
    )
    selector = Selector(5).fit(terms, TRAIN.label)
    assert selector.scores_ == approx(nats / np.log(2))
    assert selector.ranking_.tolist() == np.argsort(-nats)[:5].tolist()


@pytest.mark.parametrize("by", ["cfs", "joint"])
def test_a_method_that_scores_only_its_picks_leaves_nan(by):
    scores = dict(zip(X, Selector(3, by=by).fit(X, Y).scores_, strict=True))
    known = {name: score for name, score in scores.items() if not np.isnan(score)}
    assert known == approx(run("rank", BUILDS, "--by", by, "--top", 3).scores, rel=1e-5)


@pytest.mark.parametrize(
    ("parameters", "arguments"),
    [
        ({"target": "fail", "bins": 3}, "--target fail --bins 3"),
        ({"by": "relieff", "neighbours": 1, "rows": "all"}, "--by relieff --neighbours 1"),
        ({"by": "mrmr", "shortlist": 3}, "--by mrmr --shortlist 3"),
        ({"per_class": True}, "--per-class"),
        ({"keep": ["hour"]}, "--keep keep.txt"),
        ({"keep": [7]}, "--keep keep.txt"),
    ],
)
def test_a_selector_keeps_what_its_command_does(parameters, arguments):
    Path("keep.txt").write_text("hour")
    kept = X.columns[Selector(3, **parameters).fit(X, Y).ranking_].tolist()
    written = run("select", BUILDS, "--top", 3, *arguments.split(), "--to", "tsv").rows[0]
    assert kept == [name for name in written if not name.startswith("_")]


def test_keep_on_a_sparse_matrix_and_unknown_names():
    terms = Vectorizer(40).fit_transform(TRAIN.text)
    worst = int(Selector().fit(terms, TRAIN.label).scores_.argmin())
    assert Selector(2, keep=[worst]).fit(terms, TRAIN.label).get_support()[worst]
    for bad in {"keep": ["hours"]}, {"keep": [9]}, {"target": "failed"}:
        with pytest.raises(ValueError, match="is not one of"):
            Selector(**bad).fit(X, Y)


@pytest.mark.parametrize("source", [np.random.RandomState, np.random.default_rng])
def test_a_random_state_decides_the_sample(source):
    def scores(seed):
        return Selector(by="relieff", rows=30, random_state=source(seed)).fit(X, Y).scores_.tolist()

    assert scores(0) == scores(0) != scores(1)
    with pytest.raises(ValueError, match=r"^random_state=-1"):
        FastMap(random_state=-1).fit(X)


def test_any_classifier_can_be_the_learner():
    wine = load_wine(return_X_y=True)
    theirs = Selector(3, by="wrapper", search="forward", learner=GaussianNB()).fit(*wine)
    ours = Selector(3, by="wrapper", search="forward", learner="nb").fit(*wine)
    assert theirs.scores_ == approx(ours.scores_, nan_ok=True)
    assert not hasattr(theirs.learner, "classes_")
    # This one refuses NaN and negative cells, so it shows how nominal and missing values arrive.
    assert (
        textfss.read(BUILDS).evaluate("none", learner=MultinomialNB())["learner"][1]
        == "MultinomialNB()"
    )
    with pytest.raises(ValueError, match="not a scikit-learn classifier"):
        Selector(by="wrapper", learner=Ridge()).fit(*wine)


def test_a_learner_s_parameters_can_be_searched():
    selector = Selector(1, by="wrapper", search="forward", learner=DecisionTreeClassifier())
    stump = clone(selector).set_params(learner__max_depth=1).fit(*load_wine(return_X_y=True))
    # A stump names two of the three classes, which have 71, 59 and 48 rows.
    assert 0.5 < np.nanmax(stump.scores_) <= (71 + 59) / 178


def test_rules_for_a_target_among_many_classes():
    classifier = RuleClassifier("which", target="fail", objective="f1").fit(X, Y)
    expected = run("rules", BUILDS, "--by", "which", "--target", "fail", "--objective", "f1")
    found = classifier.describe()
    assert (found["class"], found["rule"]) == (expected.column("class"), expected.column("rule"))
    predicted, chances = classifier.predict(X), classifier.predict_proba(X)
    assert set(predicted) == {"fail", "pass"}
    assert (predicted == "fail").sum() == sum(expected.column("covered", int)[:-1])
    assert chances.sum(axis=1) == approx(1)
    assert classifier.classes_[chances.argmax(axis=1)].tolist() == predicted.tolist()


def test_a_subclass_may_fix_or_add_parameters():
    class Relief(Selector):
        def __init__(self, top=2, verbose=False):
            super().__init__(top, by="relieff")
            self.verbose = verbose

    assert clone(Relief()).fit(X, Y).scores_ == approx(Selector(by="relieff").fit(X, Y).scores_)


def test_keep_takes_a_mask_or_a_set():
    for keep in X.columns == "hour", {"hour"}:
        assert Selector(1, keep=keep).fit(X, Y).get_feature_names_out().tolist() == ["hour"]
    with pytest.raises(ValueError, match="keep=True"):
        Selector(keep=[True]).fit(X, Y)


def test_scores_per_class_are_each_column_s_best():
    each = [Selector(target=name).fit(X, Y).scores_ for name in set(Y)]
    assert Selector(2, per_class=True).fit(X, Y).scores_ == approx(np.max(each, axis=0))


@pytest.mark.parametrize("heavy", [1, 2, 10])
def test_a_learner_s_class_weights_name_the_user_s_classes(heavy):
    noise, y = np.random.default_rng(0).random((60, 2)), np.repeat([1, 2, 10], [10, 20, 30])
    learner = make_pipeline(LogisticRegression(class_weight={heavy: 1e6}))
    share = approx(np.mean(y == heavy))  # It predicts that class for every row.
    assert np.nanmax(Selector(1, by="wrapper", learner=learner).fit(noise, y).scores_) == share
    assert textfss.read(noise, y).evaluate("none", learner=learner)["accuracy"][1] == share
    with pytest.raises(textfss.UsageError, match="weighs 7"):
        textfss.read(noise, y).evaluate(learner=LogisticRegression(class_weight={7: 2}))


def test_the_seed_reaches_a_learner():
    def accuracies():
        learner = DecisionTreeClassifier(splitter="random")
        return textfss.read(BUILDS).evaluate(learner=learner)["accuracy"]

    assert accuracies() == accuracies()


@pytest.mark.parametrize("by", ["infogain", "cfs", "relieff", "wrapper"])
@pytest.mark.parametrize("mixed", [False, True])
def test_a_matrix_gives_the_same_answer_dense_or_sparse(by, mixed):
    bugs = pd.read_csv(BUGS)
    X = Vectorizer(60).fit_transform(bugs.text).toarray()
    age = 30.0 + 10 * bugs.label.astype("category").cat.codes + np.arange(len(X)) % 7
    X = np.column_stack([X, age]) if mixed else X
    dense, sparse = (Selector(3, by=by).fit(x, bugs.label) for x in (X, scipy.sparse.csr_array(X)))
    assert dense.ranking_.tolist() == sparse.ranking_.tolist()
    assert dense.scores_ == pytest.approx(sparse.scores_, nan_ok=True)
    assert (sparse.ranking_[0] == 60) == mixed


@pytest.mark.parametrize(
    "kind", [float, lambda y: round(20 * y), lambda y: np.datetime64(int(y * 99), "D")]
)
def test_selector_serves_regression(kind):
    X, y = make_friedman1(1000, 20, random_state=0)  # Only the first five columns matter.
    assert Selector(5).fit(X, np.array([kind(v) for v in y])).get_support(True).tolist() == [
        *range(5)
    ]


def test_a_categorical_y_is_never_cut():
    y = pd.Series(np.arange(300) % 30 * 10 + 500)
    X = y.to_frame("x")
    assert [len(Selector().fit(X, each).classes_) for each in (y, y.astype("category"))] == [5, 30]


def test_a_leak_is_named_as_the_frame_names_it(caplog):
    y = np.arange(100) % 2
    Selector().fit(pd.DataFrame({"age": np.arange(100), "refund": np.where(y, 5, np.nan)}), y)
    assert "'refund' gives the label away; to leave out a leak, drop it from X" in caplog.text


def test_rules_are_described_with_missing_values_and_pooled_levels():
    y = np.arange(80) % 2
    frame = pd.DataFrame({"refund": np.where(y, np.nan, np.arange(80.0))})
    assert RuleClassifier().fit(frame, y).describe()["rule"][0].startswith("refund is ")
    towns = [f"t{row}" if label else "home" for row, label in enumerate(y)]
    assert "town" in RuleClassifier().fit(pd.DataFrame({"town": towns}), y).describe()["rule"][0]


@pytest.mark.parametrize(
    ("path", "X", "y"),
    [(BUGS, TRAIN.text, TRAIN.label), (BUILDS, TABLE.drop(columns="label"), TABLE.label)],
)
def test_the_linear_classifier_is_close_to_the_command_s_model(path, X, y):
    """It names the classes by number, which deals the rows into other folds."""
    listed = run("train", path, "--save", "model.tfss").rows
    expected = run("predict", "model.tfss", path)
    model = pickle.loads(pickle.dumps(LinearClassifier().fit(X, y)))
    assert np.mean(model.predict(X) == expected.column("predicted")) > 0.95
    chances = model.predict_proba(X)
    assert chances.sum(axis=1) == approx(1)
    assert np.abs(chances.max(axis=1) - expected.column("probability", float)).mean() < 0.05
    first = model.describe().rows()[0]
    assert (first["class"], first["feature"]) == (listed[0]["class"], listed[0]["feature"])


def test_the_linear_classifier_takes_several_labels_and_a_vectorizer_s_matrix():
    flags = np.array([[1, 0, 0], [0, 1, 0], [1, 1, 0], [0, 0, 0]] * 20)
    texts = ["apple thing", "hammer thing", "apple hammer thing", "thing"] * 20
    for model in LinearClassifier(), make_pipeline(Vectorizer(), LinearClassifier()):
        assert model.fit(texts, flags).predict(texts).tolist() == flags.tolist()
        assert model.predict_proba(texts).shape == (80, 3)


def test_the_linear_classifier_speaks_of_the_user_s_classes_and_columns(caplog):
    LinearClassifier(1).fit(TABLE[["cache"]], TABLE.label)
    assert "no held-out row was predicted 'fail'" in caplog.text
    flags = np.c_[TABLE.label == "pass", np.zeros(240)].astype(int)
    described = LinearClassifier().fit(TABLE[["lines"]], flags).describe()
    assert described["class"] == ["0", "not 0"]
    with pytest.raises(ValueError, match="pass texts as"):
        LinearClassifier().fit(TRAIN[["text"]], TRAIN.label)
