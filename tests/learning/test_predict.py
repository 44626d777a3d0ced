"""`predict` runs every kind of model, explains its rows, and counts its errors."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.special import softmax

import textfss
from tests.support import BUGS, BUILDS, NEW_BUGS, PRECISE, corpus, fails, run, table
from textfss.text.passes import as_fitted, for_its_terms

MAKERS = "train", "rules", "nomogram"
PARTS = [
    *[
        "loss",
        "Losses",
        "of",
        "the",
        "data",
        "cafés",
        "x",
        "42",
        "1.5",
        "c++",
        "it's",
        "数据",
        "😀",
    ],
    *[" "] * 10,
    *["\n", "\r\n", "\n\n", "\t", "\xa0", "&amp;", *".,;!?(—“-/_'’"],
]
TEXTS = st.lists(st.lists(st.sampled_from(PARTS), max_size=16).map("".join), min_size=1, max_size=4)


@pytest.mark.parametrize("maker", MAKERS)
def test_it_reports_the_accuracy_and_the_confusion(maker):
    run(maker, BUILDS, "--save", "m.tfss")
    found = run("predict", "m.tfss", BUILDS, "--confusion", "confusion.tsv")
    pairs = Counter((row["label"], row["predicted"]) for row in found.rows)
    written = pd.read_csv("confusion.tsv", sep="\t")
    assert list(written) == ["label", "predicted", "rows"]
    assert {(label, guess): rows for label, guess, rows in written.to_numpy()} == pairs
    right = sum(rows for (label, guess), rows in pairs.items() if label == guess)
    assert f"accuracy {right / 240:.1%}; majority 70.8%" in found.err
    assert textfss.read("m.tfss").predict(BUILDS).accuracy == approx(right / 240)


def test_a_confusion_needs_labels():
    run("train", BUGS, "--save", "m.tfss")
    assert "accuracy" not in run("predict", "m.tfss", corpus(["it crashes"])).err
    found = run("predict", "m.tfss", "corpus.jsonl", "--confusion", "c.tsv")
    assert "--confusion is empty" in found.err
    assert found.column("predicted") == ["crash"]


def test_labels_that_are_equal_numbers_match():
    run("train", table(size=[0, 9] * 20, label=[0, 1] * 20), "--save", "m.tfss")
    found = run("predict", "m.tfss", table("new.csv", size=[0, 9], label=[0.0, 1.0]))
    assert "accuracy 100.0%" in found.err


@pytest.mark.parametrize("maker", MAKERS)
def test_a_model_that_does_not_fit_its_file_s_columns_is_refused(maker):
    fitted = getattr(textfss.read(BUILDS), maker)().data.dataset
    columns = replace(fitted.columns, names=fitted.columns.names[::-1])
    textfss.Data(replace(fitted, columns=columns)).save("m.tfss")
    assert "damaged" in fails("predict", "m.tfss", BUILDS)


@pytest.mark.parametrize("maker", MAKERS)
def test_every_model_gives_the_probability_of_a_target(maker):
    run(maker, BUILDS, "--target", "fail", "--save", "one.tfss")
    for row in run("predict", "one.tfss", BUILDS, *PRECISE).rows:
        own = row["probability"] if row["predicted"] == "fail" else 1 - row["probability"]
        assert row["target_probability"] == approx(own)
    run(maker, BUILDS, "--save", "all.tfss")
    rows = run("predict", "all.tfss", BUILDS, "--target", "Timeout", *PRECISE).rows
    own = [row for row in rows if row["predicted"] == "timeout"]
    assert own
    assert [row["target_probability"] for row in own] == approx([row["probability"] for row in own])
    assert "no class 'late'" in fails("predict", "all.tfss", BUILDS, "--target", "late")


def test_probabilities_and_reasons_follow_from_the_stored_weights():
    fitted = textfss.read(BUGS).train(100).data
    model, words = fitted.dataset.recipe.steps[-1], fitted.dataset.columns.terms.words
    counts = fitted.apply(NEW_BUGS).matrix().toarray()
    cells = np.where(counts > 0, 1 + np.log(np.maximum(counts, 1)), 0)
    cells /= np.maximum(np.linalg.norm(cells, axis=1, keepdims=True), 1e-9)
    weights = model.weights.array.astype(float)
    sums = cells @ weights + model.biases
    chances = softmax(np.where(sums < 0, model.steepness, 1) * sums + model.offsets, axis=1)
    found = fitted.predict(NEW_BUGS, explain=2)
    assert found["predicted"] == [model.classes[best] for best in chances.argmax(axis=1)]
    assert found["probability"] == approx(chances.max(axis=1), abs=1e-5)
    for row, best, because in zip(cells, chances.argmax(axis=1), found["because"], strict=True):
        parts = np.maximum(row * weights[:, best], 0)
        shares = dict(zip(words, 100 * parts / (parts.sum() or 1), strict=True))
        listed = re.findall(r"(?:^|, )(.+?) \((\d+)%\)", because)
        assert [int(share) for _, share in listed] == approx(
            [shares[w] for w, _ in listed], abs=0.5
        )
        assert [shares[w] for w, _ in listed] == approx(
            sorted(filter(None, shares.values()))[:-3:-1]
        )


@pytest.mark.parametrize(
    ("maker", "reasons"),
    [
        ("train", ["size=0.123457 (100%)", "size=9000001 (100%)"]),
        ("nomogram", ["size=(-inf, 4500000] (100%)", "size=(4500000, inf) (100%)"]),
    ],
)
def test_a_table_s_reasons_are_its_values(maker, reasons):
    run(maker, table(size=[0, 9000001] * 20, label="ab" * 20), "--save", "m.tfss")
    new = table("new.csv", size=[0.123456789, 9000001])
    assert run("predict", "m.tfss", new, "--explain", 3).column("because") == reasons


def test_a_rule_s_reasons_are_its_first_tests():
    run("rules", BUILDS, "--save", "m.tfss")
    first, second = run("predict", "m.tfss", BUILDS, "--explain", 1).rows[:2]
    assert (first["rule"], first["because"]) == ("cache = cold and tests > 530.5", "cache = cold")
    assert (second["rule"], second["because"]) == ("otherwise", "")


def test_a_new_level_is_not_taken_for_a_missing_value():
    colours = ["red", "tan", None] * 30
    run("train", table(colour=colours, label="abc" * 30), "--save", "m.tfss")
    new = table("new.csv", id=["x", "y"], colour=[None, "mauve"])
    missing, unseen = run("predict", "m.tfss", new, "--explain", 1).rows
    assert (missing["predicted"], missing["because"]) == ("c", "colour is missing (100%)")
    assert (float(unseen["probability"]), unseen["because"]) == (approx(1 / 3, abs=0.1), "")


def test_a_saved_chart_takes_facts():
    given = "--given", "tests=700", "--given", "cache=cold"
    expected = run("nomogram", BUILDS, "--target", "timeout", *given, "--save", "m.tfss").out
    assert run("nomogram", "m.tfss", *given).out == expected
    assert "fitted already" in fails("nomogram", "m.tfss", "--top", 2, status=2)
    run("train", BUILDS, "--save", "linear.tfss")
    assert "no nomogram" in fails("nomogram", "linear.tfss", *given)


@settings(max_examples=200)
@given(
    TEXTS,
    TEXTS,
    st.sampled_from([2, 3]),
    st.sampled_from([[], ["of", "the"]]),
    st.booleans(),
    st.integers(1, 3),
)
def test_sparing_the_other_phrases_changes_no_count(old, new, longest, stopped, has_signs, step):
    tokens = ["words", "emoji", *["numbers", "marks"] * has_signs]
    counts = textfss.read(["loss of data", *old]).tokenize(
        ngrams=longest, stopwords=stopped, min_length=1, tokens=tokens
    )
    terms = counts.tfidf(weight="count", normalize=False)
    fitted = terms.take(terms.features[::step]).without_rows().dataset
    raw = textfss.read([*old, *new]).dataset
    full, spared = (
        as_fitted(raw, f).whole().cells.dense() for f in (fitted, for_its_terms(fitted))
    )
    assert spared.tolist() == full.tolist()
