"""Labels and values that differ only in how they were typed are merged."""

from collections import Counter

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import textfss
from tests.io.samples import file, load
from tests.support import corpus, run, table
from textfss.io.files import blocks

TEXTS = ["good", "good fun", "good plot", "bad", "bad cast", "bad plot"]
MESSY = ["Positive", "positive", "positive", "negative", "ＮＥＧＡＴＩＶＥ.", "negative"]
CLEAN = ["positive"] * 3 + ["negative"] * 3


def classes(*arguments):
    rows = run("info", *arguments).rows
    return {row["name"]: int(row["value"]) for row in rows if row["section"] == "class"}


@pytest.mark.parametrize(
    "command",
    [
        "info",
        "reduce",
        "convert --to csv",
        "tfidf --to arff",
        "tokenize --to csv",
        "ranges",
        "sample --to csv --rows 4",
    ],
)
def test_each_command_gives_what_it_does_on_clean_labels(command):
    messy = run(*command.split(), corpus(TEXTS, MESSY))
    assert messy.out == run(*command.split(), corpus(TEXTS, CLEAN)).out
    assert "read 'Positive' as 'positive'" in messy.err


def test_evaluate_spells_the_test_labels_as_the_training_ones():
    test = corpus(["good", "bad"], ["POSITIVE", "Negative"], "test.jsonl")
    for options in ("--test", test), ("--folds", 3):
        result = run("evaluate", corpus(TEXTS, MESSY), *options, "--top", 2)
        assert result.column("accuracy") == ["0.5", "1"]


@given(st.lists(st.sampled_from(["yes", "Yes", "YES", "no", "No."]), min_size=1), st.integers(0, 9))
def test_the_commonest_spelling_wins_over_all_blocks_and_shards(labels, cut):
    counts = Counter(labels)
    expected = {}
    for word in "y", "n":
        if spellings := [name for name in sorted(counts) if name.lower().startswith(word)]:
            usual = max(spellings, key=lambda name: (counts[name], -len(name)))
            expected[usual] = sum(counts[name] for name in spellings)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(blocks, "BLOCK_BYTES", 64)
        shards = []
        for number, part in enumerate(filter(None, [labels[:cut], labels[cut:]])):
            shards.append(f"{number}.tfss")
            run("tokenize", corpus(["word"] * len(part), part), "-o", shards[-1])
        run("tfidf", *shards, "-o", "terms.tfss")
    assert Counter(label for (label,) in load("terms.tfss").labels) == expected
    assert classes(*shards) == expected


def test_a_row_with_two_spellings_of_a_label_has_it_once():
    path = corpus(["one", "two"], [["Bug", "bug"], ["bug", "ui"]])
    assert (
        textfss.read(path).labels == textfss.read(path).tfidf().labels == [["bug"], ["bug", "ui"]]
    )


def test_dedupe_sees_through_spellings():
    assert len(textfss.read(corpus(["one"] * 2, ["Yes", "yes"])).tokenize(dedupe=True)) == 1


@pytest.mark.parametrize(
    "values", [["a", "A"], ["AA", "Aa", "aa"], ["01", "1", "1.0"], ["x²", "x2"]]
)
def test_grades_genotypes_and_numbers_stay_apart(values):
    found = load(table(c=values * 2, label=values * 2), nominal=["c"] * values[0].isdigit())
    assert found.rows == found.labels == [[value] for value in values * 2]


def test_nominal_values_merge_across_files_and_in_new_data():
    first = table("a.csv", colour=["Red", "Red", "blue"], label=["Ok", "Ok", "bad"])
    second = table("b.csv", colour=["red", "red", "red."], label=["ok"] * 3)
    third = table("c.csv", colour=["red"], label=["ok"])
    run("convert", first, second, third, "-o", "fitted.tfss")
    found = load("fitted.tfss")
    assert found.rows == [["red"]] * 2 + [["blue"]] + [["red"]] * 4
    assert classes("fitted.tfss") == {"bad": 1, "ok": 6}
    result = run("apply", "fitted.tfss", table(colour=["BLUE"], label=["Bad"]), "--to", "tsv")
    assert (result.column("colour"), result.column("_label")) == (["blue"], ["bad"])


def test_declared_values_stay_apart():
    values = ["Red", "red"]
    header = "@relation r\n@attribute c {Red,red}\n@attribute class {Red,red}\n@data\n"
    file("in.arff", header + "Red,Red\nred,red\n")
    pd.DataFrame({"c": values, "label": values}, dtype="category").to_parquet("in.parquet")
    run("convert", table(c=values, label=values), "--nominal", "c,label", "-o", "export.csv")
    for path in "in.arff", "in.parquet", "export.csv":
        assert load(path).rows == load(path).labels == [["Red"], ["red"]]
    for paths in ("table.csv", "in.arff"), ("in.arff", "table.csv"):
        assert load(*paths).rows == load(*paths).labels == [["Red"], ["red"]] * 2
    assert "look alike, but are separate" in run("rank", "in.arff").err


def test_svmlight_labels_are_numbers():
    path = file("in.svm", "+1 1:2\n1 1:3\n1.0 1:4\n-1 1:-2\n-1.0 1:-3\n")
    assert classes(path) == {"-1": 2, "1": 3}
    train = file("train.svm", "+1 1:2\n+1 1:3\n-1 1:-2\n-1 1:-3\n")
    assert classes(train) == {"+1": 2, "-1": 2}
    assert run("evaluate", train, "--test", path, "--top", 1).column("accuracy")[-1] == "1"
