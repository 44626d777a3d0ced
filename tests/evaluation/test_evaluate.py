import json
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn.metrics import f1_score, precision_recall_fscore_support
from sklearn.naive_bayes import BernoulliNB, GaussianNB

from tests.support import BUGS, BUILDS, NEW_BUGS, PRECISE, corpus, fails, run, table
from tests.tables import LABELLED_SCORES, random_table, tables
from textfss.evaluation.splits import by_folds, in_memory
from textfss.io.formats.reading import read
from textfss.io.sheets.options import ReadOptions
from textfss.options.method import Method
from textfss.options.registry import CRITERIA, LEARNERS, ORDERINGS, PROJECTIONS
from textfss.options.text import TextOptions
from textfss.text.passes import term_counts
from textfss.text.tokenizer import Tokenizer


def accuracies(*arguments):
    rows = run("evaluate", *arguments).rows
    return {(row["method"], row["top"]): float(row["accuracy"]) for row in rows}


def ids_of(dataset):
    return [key for batch in dataset.batches for key in batch.ids.to_pylist()]


def saved(data, path="table.csv", **more):
    return table(
        path, **{f"x{at}": column for at, column in enumerate(data.values.T)}, label=data.y, **more
    )


@given(tables(), st.integers(2, 5))
def test_folds_are_stratified_and_test_each_row_once(data, count):
    splits = list(by_folds(data.dataset(), count, 1, Method(textbook=True)))
    tested = [[int(key[1:]) for key in ids_of(split.test)] for split in splits]
    assert sorted(row for rows in tested for row in rows) == list(range(len(data.y)))
    sizes = np.array([np.bincount(data.y[rows], minlength=3) for rows in tested])
    assert np.ptp(sizes, axis=0).max() <= 1
    assert np.ptp(sizes.sum(axis=1)) <= 1
    assert all(
        len({*ids_of(s.train), *ids_of(s.test)})
        == len(ids_of(s.train) + ids_of(s.test))
        == len(data.y)
        for s in splits
    )


def test_identical_documents_and_groups_share_a_fold():
    words = ["ant", "bee", "cow", "dog", "eel", "fox", "gnu", "hen"]
    path = table(
        id="AABBCCDDEEFFGGHH",
        text=[*words, *words[:2], *["ibis", "jay", "kiwi", "lark", "mole", "newt"]],
        label="ab" * 8,
    )
    counts = in_memory(term_counts(read([path], ReadOptions(group="id")), TextOptions()))
    folds = [
        set(ids_of(split.test))
        for split in by_folds(counts, 4, 1, Method(textbook=True, group="id"))
    ]
    assert Counter(key for fold in folds for key in fold) == Counter("ABCDEFGH")
    assert any({"A", "E"} <= fold for fold in folds)


def test_copies_cannot_be_learned_by_heart():
    texts = [f"word{letter}x" for letter in "abcdefghijklmnopqrst"] * 5
    assert (
        accuracies(corpus(texts, "ab" * 50), "--by", "none", "--learner", "knn")["none", "16"]
        <= 0.6
    )


def test_a_group_cannot_be_learned_by_heart():
    person = np.repeat(np.arange(30), 5)
    path = table(person=person, x=np.random.default_rng(0).random(30)[person], label=person % 2)
    options = "--by", "none", "--learner", "knn", "--neighbours", 1
    assert accuracies(path, *options, "--ignore", "person", "--textbook")["none", "1"] == 1
    assert accuracies(path, *options, "--group", "person", "--textbook")["none", "1"] < 0.75
    assert "for --group" in fails("evaluate", path, "--group", "nobody")


def test_selecting_among_random_bits_gives_chance():
    random = np.random.default_rng(0)
    path = table(**{f"b{n}": random.choice(["y", "n"], 60) for n in range(2000)}, label="ab" * 30)
    assert accuracies(path, "--top", 20, "--repeats", 3)["infogain", "20"] == approx(0.5, abs=0.12)


def test_a_split_gives_scikit_learn_s_figures():
    data = random_table(0, 150, [0] * 2, classes=4)
    path = saved(data, part=["Train"] * 100 + ["test"] * 50)
    truth, predicted = (
        data.y[100:],
        GaussianNB().fit(data.values[:100], data.y[:100]).predict(data.values[100:]),
    )
    rows = run("evaluate", path, "--split", "part", "--by", "none", "--per-class", *PRECISE).rows[
        4:
    ]
    assert float(rows[0]["accuracy"]) == approx(np.mean(truth == predicted))
    assert float(rows[0]["macro_f1"]) == approx(f1_score(truth, predicted, average="macro"))
    figures = [[float(row[name]) for row in rows] for name in ("precision", "recall", "f1", "rows")]
    assert np.array(figures) == approx(
        np.array(precision_recall_fscore_support(truth, predicted, average=None))
    )


@pytest.mark.parametrize("top", [10, 60])
def test_a_test_file_gives_what_the_commands_give(top):
    run("select", BUGS, "--top", top, "--weight", "binary", "--no-normalize", "-o", "top.tfss")
    run("convert", "top.tfss", "-o", "train.csv")
    run("apply", "top.tfss", NEW_BUGS, "-o", "test.csv")
    train, test = (pd.read_csv(name, index_col="_id") for name in ("train.csv", "test.csv"))
    model = BernoulliNB().fit(train.drop(columns="_label"), train["_label"])
    found = accuracies(BUGS, "--test", NEW_BUGS, "--top", "10,60")
    assert found["infogain", str(top)] == approx(
        model.score(test.drop(columns="_label"), test["_label"])
    )
    assert found["majority", "0"] == approx(6 / 30)


def test_a_class_that_only_the_test_rows_have_counts_as_missed():
    train, test = (
        table(x=[1, 2, 8, 9], label="aabb"),
        table("new.csv", x=[1, 9, 5, 5], label=["a", "b", "c", None]),
    )
    assert accuracies(train, "--test", test, "--by", "none")["none", "1"] == approx(2 / 3)
    assert "also an input" in fails("evaluate", train, "--test", test, "-o", test)


def test_small_classes_and_unlabelled_rows_work():
    path = table(x=[*range(10), 50, 3], label=[*"aaaaabbbbbc", None])
    assert 0.6 < accuracies(path, "--folds", 5)["infogain", "1"] <= 10 / 11


def test_text_is_tokenised_once(monkeypatch):
    seen, count = [], Tokenizer.count
    monkeypatch.setattr(
        Tokenizer, "count", lambda self, batch: seen.append(len(batch)) or count(self, batch)
    )
    run("evaluate", BUGS, "--by", "infogain,chi2", "--repeats", 2)
    assert sum(seen) == 200


@pytest.mark.parametrize(
    "stage", [["select"], ["discretize"], ["lda"], ["sample", "--by", "cliff"]]
)
def test_input_that_has_seen_the_labels_is_refused(stage):
    assert "raw data" in fails("evaluate", stdin=run(*stage, BUILDS).data)


@pytest.mark.parametrize("by", [*LABELLED_SCORES, *ORDERINGS, *CRITERIA, *PROJECTIONS, "none"])
def test_every_method_beats_guessing_on_easy_data(by):
    data = random_table(1, 60, [0, 0, 0], classes=2, missing=0.03)
    data.values[:, 1] += data.y * 20
    rows = run("evaluate", saved(data), "--by", by, "--top", "2,3", "--folds", 3).rows
    assert (rows[0]["method"], float(rows[0]["accuracy"])) == ("majority", 0.5)
    assert float(rows[-1]["accuracy"]) > 0.85


@pytest.mark.parametrize("learner", LEARNERS)
def test_every_learner_beats_guessing_on_easy_text(learner):
    texts = [
        f"{topic} note{chr(97 + n % 26)}{chr(97 + n // 26)}"
        for n, topic in enumerate(["orbit", "puck"] * 30)
    ]
    assert (
        accuracies(corpus(texts, "ab" * 30), "--learner", learner, "--top", 2)["infogain", "2"] == 1
    )


def test_the_smallest_size_within_noise_is_named_and_auto_picks_it():
    random, y = np.random.default_rng(0), np.arange(200) % 4
    noise = {f"n{number}": random.random(200) for number in range(6)}
    path = table(
        **noise, high=y // 2 + random.random(200) / 2, low=y % 2 + random.random(200) / 2, label=y
    )
    result = run("evaluate", path, "--top", "1,2,4,8,auto")
    assert [row["top"] for row in result.rows if row["pick"]] == ["2"]
    assert (result.rows[-1]["top"], result.rows[-1]["features"]) == ("auto", "2")
    assert run("select", path, "--top", "auto", "--learner", "knn", "--to", "csv").out.startswith(
        "_id,high,low,_label"
    )


def test_reduce_takes_auto():
    result = run("reduce", BUGS, "--top", "auto")
    assert f"chose {len(result.rows):,}," in result.err


def test_row_order_changes_no_figure():
    records = [json.dumps(row) + "\n" for row in pd.read_csv(BUGS).to_dict("records")]
    for name, lines in ("one.jsonl", records), ("two.jsonl", records[::-1]):
        Path(name).write_text("".join(lines))
    assert accuracies("one.jsonl", "--by", "joint,lsi", "--top", 5) == accuracies(
        "two.jsonl", "--by", "joint,lsi", "--top", 5
    )


def test_options_that_contradict():
    assert "--folds does not apply" in fails(
        "evaluate", BUGS, "--test", NEW_BUGS, "--folds", 3, status=2
    )
    assert "train or test" in fails("evaluate", BUILDS, "--split", "cache")


@pytest.mark.parametrize("held_out", [[], ["--test", "test.jsonl"]])
def test_a_target_scores_as_if_the_other_labels_were_one(held_out):
    bugs = pd.read_csv(BUGS)

    def scored(labels, *options):
        corpus(bugs.text[:150], labels[:150])
        corpus(bugs.text[150:], labels[150:], "test.jsonl")
        return accuracies("corpus.jsonl", "--top", "5,40", *held_out, *options)

    two = ["crash" if label == "crash" else "not crash" for label in bugs.label]
    several = [[label, f"part {row % 3}"] for row, label in enumerate(bugs.label)]
    assert scored(several, "--target", "crash") == scored(two)
    corpus(bugs.text, several)
    assert "--target" in fails("evaluate", "corpus.jsonl")


def test_bins_let_a_score_see_what_mdl_finds_too_weak():
    x = np.arange(600)
    table(a=x * 7919 % 601, z=x, label=x // 10 % 2)
    arguments = "table.csv", "--top", 1, "--learner", "knn", "--textbook"
    assert accuracies(*arguments)["infogain", "1"] < 0.7
    assert accuracies(*arguments, "--bins", 60)["infogain", "1"] > 0.8
