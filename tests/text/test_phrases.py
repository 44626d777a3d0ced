"""An n-gram is a phrase that the text holds."""

import gzip
import json
import re
from collections import Counter, defaultdict

import pytest
import Stemmer
from hypothesis import given, settings
from hypothesis import strategies as st

import textfss
from tests.support import corpus, public, run, table
from tests.text.support import report, tokens

STOPPED = ["of", "the"]
PARTS = [
    *["loss", "losses", "data", "six", "nations", "cafés", "x", "42", *STOPPED],
    *[" "] * 8,
    *["\n", "\r\n", "\r", "\t", "\xa0", *".,;:!?()—“。-/_"],
]


def phrases_of(text, longest):
    """List each term and its spelling, by plain regexes."""
    text = re.sub(r"\r\n?", "\n", text).replace("\xa0", " ")
    ends = r"\n\s*\n|[^\w\s/-]|(?<![^\W_])[-/_]|[-/_](?![^\W_])|(?<![^\W_])\d+(?![^\W_])"
    for clause in re.split(ends, text):
        words = [
            w for w in re.finditer(r"[^\W_]+", clause) if len(w[0]) > 1 and w[0] not in STOPPED
        ]
        for first in range(len(words)):
            for last in range(first, min(first + longest, len(words))):
                stems = Stemmer.Stemmer("english").stemWords(
                    [w[0] for w in words[first : last + 1]]
                )
                spelling = clause[words[first].start() : words[last].end()]
                yield " ".join(stems), " ".join(spelling.split())


@settings(max_examples=200)
@given(
    st.lists(st.lists(st.sampled_from(PARTS), max_size=14).map("".join), max_size=4),
    st.sampled_from([2, 3]),
)
def test_phrases_and_their_spellings_equal_brute_force(texts, longest):
    texts = ["six nations", *(text for text in texts if max(map(len, [*text.split(), ""])) < 64)]
    expected = [list(phrases_of(text, longest)) for text in texts]
    counts = textfss.read(texts).tokenize(ngrams=longest, stopwords=STOPPED)
    terms = counts.tfidf(weight="count", normalize=False)
    for row, pairs in zip(terms.matrix().toarray(), expected, strict=True):
        found = {name: count for name, count in zip(terms.features, row, strict=True) if count}
        assert found == Counter(term for term, _ in pairs)
    spellings = defaultdict(list)
    for term, spelling in sorted(pair for pairs in expected for pair in pairs):
        spellings[term].append(spelling)
    commonest = [Counter(spellings[term]).most_common(1)[0][0] for term in terms.features]
    assert terms.dataset.columns.terms.words == commonest


def test_the_word_has_its_stop_words_and_no_phrase_crosses_punctuation():
    texts = [
        "Six Nations tickets sold. Loss of data, again",
        "The Six Nations final; a loss of data",
        "Rain stopped play\n\nFinal score",
        "A nation, a nation: the children’s well-known hospital",
    ]
    rows = report("reduce", corpus(texts, "aabb"), "--ngrams", 2)
    words = [rows[term]["word"] for term in ("six nation", "loss data", "children well")]
    assert words == ["six nations", "loss of data", "children's well"]
    assert not {"sold loss", "data again", "play final", "final loss"} & rows.keys()


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("Six\nNations", (), "six_nation"),
        ("red\n\xa0\nfox", (), ""),
        ("red\n    Fox", (), ""),
        ("RED\nFox", (), ""),
        ("red\u2011fox", (), "red_fox"),
        ("\u200b" * 30, (), ""),
        ("red 500 fox", (), ""),
        ("red 500 fox", ("--tokens", "words,numbers"), "red_500 500_fox"),
        ("red? fox! :) hen", ("--tokens", "words,marks"), ""),
        ("red fox , hen", ("--tokens", "spaces"), "red_fox"),
        ("red🔥 c++", (), "red_🔥 🔥_c++"),
        ("我喜欢，猫咪", (), "我喜_喜欢"),
        ("<li>red</li><li>fox <b>den</b></li>", ("--strip", "html"), "fox_den"),
        ("red http://a.example fox `x` hen", ("--strip", "urls,code"), ""),
    ],
)
def test_where_a_phrase_ends(text, options, expected):
    [found] = tokens([text], "--ngrams", 2, *options)
    assert [term for term in found if "_" in term] == expected.split()


def test_a_phrase_does_not_depend_on_the_rows_around_it():
    texts, options = (
        ["the USA", "X\nRays", "vitamin\n  C", "and"],
        ("--ngrams", 2, "--min-length", 1),
    )
    assert tokens(texts, *options) == [tokens([text], *options)[0] for text in texts]


def test_no_phrase_crosses_from_one_column_to_the_next():
    job = "tokenize", table(title=["red fox"], body=["blue hen"]), "--text", "title,body"
    assert "fox_blue" not in run(*job, "--ngrams", 2, "--to", "tokens").out
    lists = {"text": [["red fox", "blue hen"], ["red", "fox den"]]}
    found = textfss.read(lists).tokens(ngrams=2)
    assert [[t for t in row if "_" in t] for row in found] == [["red_fox", "blue_hen"], ["fox_den"]]


@pytest.mark.parametrize("name", ["reuters-r8", "github-issues", "trec"])
def test_every_listed_phrase_occurs(name):
    path = public(f"text/{name}.jsonl.gz")
    with gzip.open(path) as file:
        text = "|".join(" ".join(json.loads(line)["text"].lower().split()) for line in file)
    words = run("reduce", path, "--ngrams", 3, "--top", 400).column("word")
    assert sum(" " in word for word in words) > 100
    assert [word for word in words if word not in text.replace("’", "'")] == []
