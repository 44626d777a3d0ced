"""`train` makes a small model, whose figures can be believed."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import textfss
from tests.support import BUGS, BUILDS, NEW_BUGS, corpus, fails, public, run, table

WORDS = [f"w{a}{b}{c}" for a in "bcdfgh" for b in "aeiou" for c in "bkmnpt"]


def filler(rows, seed=0):
    random = np.random.default_rng(seed)
    return [" ".join(random.choice(WORDS, 8)) for _ in range(rows)]


def accuracy(result):
    return np.mean([row["predicted"] == row["label"] for row in result.rows])


def test_it_lists_each_class_s_weightiest_terms():
    found = run("train", BUGS)
    assert list(found.rows[0])[:3] == ["class", "feature", "weight"]
    firsts = {row["class"]: row["feature"] for row in reversed(found.rows)}
    assert (firsts["crash"], firsts["security"]) == ("crash", "password")
    assert "majority 24.0%" in found.err


@pytest.mark.parametrize(
    ("one", "other", "term"),
    [
        ("it is", "it was", "was"),
        ("red fox, tan dog", "red dog, tan fox", "red dog"),
        ("really", "really?", "?"),
        ("error 404", "error 500", "500"),
    ],
)
def test_it_finds_the_kind_of_term_that_matters(one, other, term):
    texts = [f"{text}. {[one, other][row % 2]}" for row, text in enumerate(filler(200))]
    report = textfss.read(texts, ["a", "b"] * 100).train()
    assert term in report["feature"]
    assert report.accuracy > 0.95
    assert report.data.predict([one, other])["predicted"] == ["a", "b"]


def test_what_the_user_chose_stays():
    texts = [f"{text}. it {['is', 'was'][row % 2]}" for row, text in enumerate(filler(200))]
    report = textfss.read(texts, ["a", "b"] * 100).train(stopwords=["is", "was"], ngrams=1)
    assert not {"is", "was"} & set(report.data.features)
    assert not [term for term in report.data.features if " " in term]


@pytest.mark.parametrize("kind", ["text", "table"])
def test_noise_gets_a_notice_and_modest_probabilities(kind):
    random = np.random.default_rng(0)
    labels = random.choice(["a", "b"], 600, p=[0.7, 0.3])
    columns = {f"x{n}": random.normal(size=600) for n in range(30)}
    path = (
        corpus(filler(600), labels.tolist()) if kind == "text" else table(**columns, label=labels)
    )
    assert "not clearly better than guessing" in run("train", path, "--save", "m.tfss").err
    chances = run("predict", "m.tfss", path).column("target_probability", float)
    assert chances == approx([np.mean(labels == "b")] * 600, abs=0.2)


@pytest.mark.parametrize("path", [BUGS, BUILDS])
def test_neither_the_cores_nor_the_rows_order_changes_the_model(path):
    pd.read_csv(path, dtype=str)[::-1].to_csv("reversed.csv", index=False)
    run("train", path, "--jobs", 1, "--save", "one.tfss")
    run("train", "reversed.csv", "--jobs", 3, "--save", "other.tfss")
    assert Path("one.tfss").read_bytes() == Path("other.tfss").read_bytes()


def test_evaluate_tests_the_very_procedure():
    run("train", BUGS, "--top", 30, "--save", "m.tfss")
    expected = accuracy(run("predict", "m.tfss", NEW_BUGS, "--confusion", "expected.tsv"))
    options = "--by", "train", "--top", 30, "--test", NEW_BUGS, "--confusion", "found.tsv"
    assert run("evaluate", BUGS, *options).column("accuracy", float)[1] == approx(expected, 1e-5)
    assert Path("found.tsv").read_text() == Path("expected.tsv").read_text()


@pytest.mark.parametrize("command", [["train", "--top", 5], ["nomogram", "--top", 1], ["rules"]])
def test_a_saved_model_has_only_its_own_terms(command):
    texts = [f"{text} {['apple', 'pear'][row % 2]}" for row, text in enumerate(filler(200))]
    run(command[0], corpus(texts, "ab" * 100), *command[1:], "--save", "m.tfss")
    stored = Path("m.tfss").read_bytes()
    assert sum(f'"{word}"'.encode() in stored for word in WORDS) <= 3
    assert accuracy(run("predict", "m.tfss", "corpus.jsonl")) == 1


def test_no_phrase_of_a_single_document_is_stored():
    data = textfss.read(["my secret plan", "a nice day", "nice day"], list("abb"))
    assert [term for term in data.train(ngrams=2).data.features if " " in term] == ["nice day"]


@pytest.mark.parametrize("copies", [1, 20])
@pytest.mark.parametrize(
    "rows",
    [
        {"good": "a", "bad": "b"},
        {"good film": "a", "great film": "a", "fine plot": "a", "bad film": "b"},
        {"apple": "a", "pear": "a", "plum": "a", "saw": "b", "axe": "b", "cat": "c"},
    ],
)
def test_a_handful_of_texts_is_learned(rows, copies):
    model = textfss.read([*rows] * copies, [*rows.values()] * copies).train().data
    assert model.predict([*rows])["predicted"] == [*rows.values()]


def test_several_labels_in_a_row():
    topics = [["fruit"], ["tool"], ["fruit", "tool"], []] * 50
    words = {"fruit": "apple", "tool": "hammer"}
    texts = [
        " ".join([t, *map(words.get, own)]) for t, own in zip(filler(200), topics, strict=True)
    ]
    run("train", corpus(texts, topics), "--save", "m.tfss")
    new = corpus(["hammer wbab apple", "wbab wcek", "apple wbab"], path="new.jsonl")
    found = run("predict", "m.tfss", new, "--explain", 1).rows
    assert json.loads(found[0]["predicted"]) == ["fruit", "tool"]
    assert found[2]["predicted"] == "fruit"
    assert found[2]["because"].startswith("fruit: apple (")
    assert "macro-f1" in fails("train", "corpus.jsonl", "--metric", "balanced", status=2)


def test_labels_that_are_no_target_are_no_errors():
    topics = [["fruit", "x"], ["tool"], ["fruit", "tool"], ["x"], ["x"]] * 40
    path = corpus([" ".join([t, *own]) for t, own in zip(filler(200), topics, strict=True)], topics)
    trained = run("train", path, "--target", "fruit", "--target", "tool", "--save", "m.tfss")
    for result in trained, run("predict", "m.tfss", path):
        assert "accuracy 100.0%; majority 40.0%" in result.err


def test_a_metric_gives_a_rare_class_its_turn():
    random = np.random.default_rng(0)
    is_rare = np.arange(2000) % 20 == 0
    path = table(
        x=random.normal(size=2000) + 1.5 * is_rare, label=np.where(is_rare, "rare", "usual")
    )

    def recall(*options):
        run("train", path, *options, "--save", "m.tfss")
        return np.mean(
            np.array(run("predict", "m.tfss", path).column("predicted"))[is_rare] == "rare"
        )

    assert recall() < 0.3
    assert recall("--metric", "balanced") > 0.6


def test_groups_are_held_out_whole():
    sites = np.arange(400) // 10
    texts = [f"{text} {WORDS[site]}site" for text, site in zip(filler(400), sites, strict=True)]
    data = textfss.read(texts, ["ab"[site % 2] for site in sites])
    assert data.train().accuracy > 0.95
    assert data.train(group=sites).accuracy < 0.7


def test_a_class_of_one_row_and_an_empty_text():
    path = corpus(["good day", "bad day", "", "nice", "good"], "abaca")
    run("train", path, "--save", "m.tfss")
    assert len(run("predict", "m.tfss", path).rows) == 5
    assert "only one class" in fails("train", corpus(["a b", "c d"], "aa"))


def test_it_beats_a_linear_svm_on_every_word_and_is_calibrated():
    path = public("text/banking77.jsonl.gz")
    train, test = (textfss.read(path, where=f"split={part}") for part in ("train", "test"))
    model = train.train().data
    found = model.predict(test)
    assert len(model.features) == 2000
    assert found.accuracy > 0.895  # `LinearSVC` on a sublinear `TfidfVectorizer`
    gaps = np.array(found["probability"]) - np.equal(found["predicted"], found["label"])
    bins = np.minimum(10 * np.array(found["probability"]), 9).astype(int)
    assert np.abs(np.bincount(bins, gaps)).sum() / len(gaps) < 0.04


@pytest.mark.parametrize(
    "endings", [("vitamin d :D", "vitamin c :D"), ("uses v2", "uses v3", "uses v2", "uses v2.{}")]
)
def test_new_text_is_split_as_the_training_text_was(endings):
    texts = [f"{t}. {endings[n % len(endings)].format(n)}" for n, t in enumerate(filler(200))]
    assert (
        textfss.read(texts, ["a", "b"] * 100).train().data.predict(texts)["predicted"]
        == ["a", "b"] * 100
    )


def test_a_kept_term_of_any_kind_gets_a_weight():
    texts = [f"{text} {['apple 404', 'pear'][row % 2]}" for row, text in enumerate(filler(200))]
    assert "404" in textfss.read(texts, ["a", "b"] * 100).train(3, keep=["404"])["feature"]


def test_copies_with_a_number_of_their_own_do_not_flatter():
    labels = np.random.default_rng(0).choice(["a", "b"], 150).tolist()
    texts = [f"{text} {row}" for row, text in enumerate(filler(150) * 2)]
    assert textfss.read(texts, labels * 2).train().accuracy < 0.65


def test_a_stock_message_is_tested_once():
    texts = [f"{text} {['apple', 'pear'][row % 2]}" for row, text in enumerate(filler(200))]
    report = textfss.read(texts + ["out of office"] * 4000, ["a", "b"] * 100 + ["a"] * 4000).train()
    assert report.majority == approx(101 / 201)


def test_a_misspelled_label_gets_no_favour():
    rows = pd.read_csv(BUGS)
    model = textfss.read(rows.text, ["crahs", *rows.label[1:]]).train(metric="balanced").data
    assert "crahs" not in model.predict(NEW_BUGS)["predicted"]


@pytest.mark.parametrize(("usual", "share"), [(0, 0.3), (0, 0.03), (5, 0.03)])
def test_a_wild_value_does_not_drown_a_column_that_is_mostly_one_value(usual, share):
    random = np.random.default_rng(0)
    is_rare = random.random(2000) < share
    counts = usual + is_rare * random.integers(3, 10, 2000)
    counts[0] = 999_999
    flags = {f"flag{n}": (random.random(2000) < 0.05) * 1 for n in range(5)}
    assert textfss.read(table(count=counts, **flags, label=is_rare)).train().accuracy > 0.99


def test_columns_that_tell_no_rows_apart_are_left_out():
    columns = {"same": [1] * 40, "never": [None] * 40, "tiny": [0, 1e-310] * 20}
    path = table(size=range(40), **columns, label="a" * 20 + "b" * 20)
    assert textfss.read(path).train().data.features == ["size", "tiny"]
