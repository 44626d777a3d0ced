import numpy as np
import pandas as pd
import polars as pl
import pytest
from pytest import approx
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

import textfss
from tests.support import BUGS, BUILDS, NEW_BUGS, run
from textfss.sklearn import FastMap, RuleClassifier, Selector, Vectorizer

TRAIN, TEST, TABLE = pd.read_csv(BUGS), pd.read_csv(NEW_BUGS), pd.read_csv(BUILDS, index_col="id")


@estimator_checks.parametrize_with_checks([Selector(2), FastMap(), RuleClassifier()])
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


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_its_checks_that_apply_to_an_estimator_of_text():
    estimator_checks.check_estimator(Vectorizer())
    for check in "no_attributes_set_in_init", "parameters_default_constructible", "set_params":
        getattr(estimator_checks, f"check_{check}")("Vectorizer", Vectorizer())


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
def test_frames_with_nominals_and_gaps(kind):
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
