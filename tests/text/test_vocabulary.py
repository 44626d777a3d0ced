from pathlib import Path

import pytest

from tests.support import corpus, fails, run
from tests.text.support import matrix

# By both measures, cats and dogs lead and zebras comes last.
TEXTS = ["cats cats zebras", "cats cats hens zebras", "dogs dogs hens zebras", "dogs dogs zebras"]


@pytest.fixture
def animals():
    return corpus(TEXTS, "aabb")


def word_list(*lines, path="words.txt"):
    Path(path).write_text("\n".join(lines))
    return path


def terms(*arguments, stdin=b""):
    run(*arguments, "-o", "out.tfss", stdin=stdin)
    return matrix("out.tfss")[0]


@pytest.mark.parametrize("texts", [["yak", "ant"], ["ant", "yak"]])
def test_a_tie_goes_by_name(texts):
    assert terms("tfidf", corpus(texts), "--top", 1) == ["ant"]


@pytest.mark.parametrize(
    ("option", "limit", "expected"),
    [
        ("--max-docs", "1", "fox hen"),
        ("--max-docs", "100%", "fox hen big red"),
        ("--max-docs", "66%", "fox hen"),
        ("--max-docs", "66.7%", "fox hen big"),
        ("--min-docs", "2", "big red"),
        ("--min-docs", "2%", "fox hen big red"),
        ("--min-docs", "100%", "red"),
    ],
)
def test_counts_and_shares(option, limit, expected):
    path = corpus(["red big fox", "red big hen", "red"])
    assert terms("tfidf", path, option, limit) == expected.split()


def test_a_term_in_every_document_weighs_nothing():
    run("tfidf", corpus(["red fox", "red hen", "red"]), "-o", "out.tfss")
    names, values, *_ = matrix("out.tfss")
    assert names == ["fox", "hen", "red"]
    assert values.tolist() == [[1, 0, 0], [0, 1, 0], [0, 0, 0]]


def test_empty_rows_keep_their_places():
    run("select", corpus(["cat", "", "the"], "abc"), "-o", "out.tfss")
    _, values, _, labels = matrix("out.tfss")
    assert (values.tolist(), labels) == ([[1], [0], [0]], [["a"], ["b"], ["c"]])


def test_rows_have_unit_length_over_the_columns_that_are_left(animals):
    run("select", animals, "--top", 2, "-o", "out.tfss")
    assert matrix("out.tfss")[1].tolist() == [[1, 0], [1, 0], [0, 1], [0, 1]]


def test_keep_holds_through_both_cuts(animals):
    keep = "--keep", word_list("Zebra's")
    cuts = "--vocab", 3, "--top", 2, "--max-docs", 3
    assert list(run("reduce", animals, *cuts).scores) == ["cat", "dog"]
    assert list(run("reduce", animals, *cuts, *keep).scores) == ["cat", "zebra"]
    weighted = run("tfidf", animals, "--top", 3, *keep).data
    assert terms("select", "--top", 2, stdin=weighted) == ["cat", "zebra"]
    assert terms("select", "--top", 2, *keep, stdin=run("tfidf", animals).data) == ["cat", "zebra"]


def test_keep_may_outnumber_top(animals):
    result = run("reduce", animals, "--vocab", 1, "--top", 1, "--keep", word_list("hen", "zebra"))
    assert list(result.scores) == ["hen", "zebra"]
    assert "more than --top" in result.err


def test_keep_names_a_phrase(animals):
    options = "--ngrams", 2, "--top", 1, "--keep", word_list("hens and zebras")
    assert list(run("reduce", animals, *options).scores) == ["hen zebra"]


def test_words_that_match_nothing_are_named(animals):
    assert "'the', 'yak'" in run("reduce", animals, "--keep", word_list("the", "cat", "yak")).err


def test_drop_frees_a_place(animals):
    options = "--vocab", 2, "--drop", word_list("CAT")
    assert list(run("reduce", animals, *options).scores) == ["dog", "hen"]


def test_contradictions(animals):
    both = "--keep", word_list("cat"), "--drop", word_list("cats", path="drop.txt")
    assert "both hold 'cat'" in fails("reduce", animals, *both)
    assert "no term is left" in fails("reduce", animals, "--min-docs", 5)


def test_options_of_a_finished_pass_are_refused(animals):
    counts, weighted = run("tokenize", animals).data, run("tfidf", animals).data
    assert "--ngrams does not apply" in fails("tfidf", "--ngrams", 2, stdin=counts, status=2)
    assert "--vocab does not apply" in fails("select", "--vocab", 2, stdin=weighted, status=2)
    assert "tokenised already" in fails("tokenize", stdin=counts)


def test_where_means_the_label_even_if_a_term_is_spelled_like_it():
    terms = run("tfidf", corpus(["wrong label", "slow", "crash"], "001")).data
    assert run("convert", "--where", "label=0", "--to", "tsv", stdin=terms).column("_label") == [
        "0",
        "0",
    ]
