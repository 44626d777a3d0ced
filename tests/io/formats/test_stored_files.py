"""Files of each released format version still open whole, and their recipes still run."""

from dataclasses import replace
from pathlib import Path

import pytest
from pytest import approx

import textfss
from tests.support import ROOT, run, table

FOLDER = ROOT / "fixtures/format-1"
NOTES, PARTS = FOLDER / "notes.csv", FOLDER / "parts.csv"


def cells(*arguments):
    """Return each row's cells, between its id and its label."""
    return [list(row.values())[1:-1] for row in run(*arguments, "--to", "tsv").rows]


def test_a_corpus():
    assert cells("convert", FOLDER / "corpus.tfss")[2] == ["Crashed twice"]


def test_counts():
    result = run("convert", FOLDER / "counts.tfss", "--to", "tsv")
    assert result.column("crash", int) == [1, 0, 1, 0]


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        ("terms", NOTES, [["1", "0"], ["0", "1"], ["1", "0"], ["0", "0"]]),
        ("ranges", PARTS, [["(-inf, 5]", "red"]] * 2 + [["(5, inf)", "blue"], ["(5, inf)", ""]]),
        ("axes", PARTS, [["-4"], ["-3"], ["3"], ["4"]]),
    ],
)
def test_rows_and_recipes(name, source, expected):
    stored = FOLDER / f"{name}.tfss"
    assert cells("convert", stored) == cells("apply", stored, source) == expected


def test_rules():
    result = run("predict", FOLDER / "rules.tfss", PARTS)
    assert result.column("predicted") == result.column("label") == ["rest", "rest", "best", "best"]


def test_a_nomogram():
    # The prior odds are 2. With the zero counts smoothed, "crash" multiplies them by 4 or by 1/4.
    found = run("predict", FOLDER / "nomogram.tfss", NOTES).column("target_probability", float)
    assert found == approx([8 / 9, 1 / 3, 8 / 9, 1 / 3])


def test_a_stored_recipe_matches_values_as_they_are_spelled():
    new = table(size=[1, 1], colour=["red", "RED"])
    assert [row[1] for row in cells("apply", FOLDER / "ranges.tfss", new)] == ["red", ""]


def test_a_header_with_a_number_for_a_flag():
    terms = textfss.read(NOTES).tfidf(weight="count", normalize=False).dataset
    figures = replace(terms.columns.terms, normalize=0)
    textfss.Data(replace(terms, columns=replace(terms.columns, terms=figures))).save("in.tfss")
    assert b'"normalize":0' in Path("in.tfss").read_bytes()
    assert run("convert", "in.tfss", "--to", "tsv").column("crash", int) == [1, 0, 1, 0]


def test_a_stored_recipe_splits_text_as_it_did():
    stored = textfss.read(FOLDER / "counts.tfss").dataset
    [step] = stored.recipe.steps
    pairs = replace(step, ngrams=2, strip=["headers"])
    fitted = textfss.Data(replace(stored, recipe=replace(stored.recipe, steps=(pairs,))))
    new = table(one=["Why g++ ❤️ crashes. &amp; Loss", "Re: it"], two=["of 5 data", "From: me"])
    counts = fitted.apply(new, text=["one", "two"])
    words = ["crashes", "amp", "loss", "data", "crashes amp", "amp loss", "loss data"]
    assert sorted(counts.rank(by="tfidf")["word"]) == sorted(words)


def test_each_word_of_a_stored_ngram_must_still_give_its_stem():
    stored = textfss.read(FOLDER / "counts.tfss").dataset
    recipe = replace(stored.recipe, steps=(replace(stored.recipe.steps[0], ngrams=2),))
    counts = textfss.Data(replace(stored, recipe=recipe)).apply(["dogs barked", "cat"])
    terms = counts.tfidf().dataset
    first, second = terms.recipe.steps
    words = [word.replace("dogs barked", "dogs howled") for word in second.columns.terms.words]
    columns = replace(second.columns, terms=replace(second.columns.terms, words=words))
    recipe = replace(terms.recipe, steps=(first, replace(second, columns=columns)))
    with pytest.raises(textfss.DataError, match="made 'bark' of 'howled'"):
        textfss.Data(replace(terms, recipe=recipe)).apply(["dogs"])
