"""Check the fast path against the analyser alone, and the analyser against plain regexes."""

import re
import unicodedata
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import pytest
import regex
from hypothesis import example, given, settings
from hypothesis import strategies as st

from textfss.arrays.strings import string_array
from textfss.data.dataset import Batch
from textfss.data.labels import no_labels
from textfss.text.lexicon import Lexicon
from textfss.text.tokenize import Tokenize

AWKWARD = [
    *" \n\r\t\0-_.<='’´＇",
    *"aIİıSsJßΣςΐŉﬁ½²①K9٣ａＡ猫我〇々のカﾞーกำ한ᄀ",
    *"\u0301\u0307\u030c\u0338\u0345\u093f\u0e31\u1161\u200d\u200b\xad\ufe0f\xa0\u2028",
    *["'s", "'S", "l'", "L'", "qu'", "the", "dogs", "Dog", "running", "2024", "é", "❤"],
    *"+#&;*@/,:?!()3\u20e3",
    *["c", "++", "&amp", "2.5", ":-)", "👍", "🏽", "🇫", "👩\u200d", "‼", "©", "?a=", "#a"],
    *["x" * 23, "y" * 31, "z" * 64],
]
TEXTS = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=3), max_size=30).map("".join)
BATCHES = st.lists(st.lists(TEXTS, min_size=1, max_size=5), min_size=1, max_size=3)


def batch_of(texts):
    # Take a slice, so that the offsets do not start at 0.
    cells = string_array(["before", *texts, "after"])[1:-1]
    return Batch(cells, no_labels(len(texts)), cells)


def ngrams(terms, longest):
    return [
        " ".join(terms[start : start + size])
        for start in range(len(terms))
        for size in range(1, min(longest, len(terms) - start) + 1)
    ]


@pytest.mark.parametrize(
    ("options", "max_pieces"),
    [
        ({}, 10**6),
        ({"min_length": 1, "stemmer": "none", "stopwords": []}, 3),
        ({"language": "turkish"}, 10**6),
        ({"language": "french", "min_length": 1}, 10**6),
        ({"tokens": ["words", "numbers"]}, 10**6),
        ({"tokens": ["words", "tags"]}, 10**6),
        ({"tokens": ["emoji", "marks"]}, 10**6),
        ({"tokens": ["words", "emoji", "numbers", "tags", "marks"]}, 3),
        ({"tokens": ["spaces"]}, 10**6),
        ({"ngrams": 2}, 10**6),
        ({"ngrams": 3, "stemmer": "porter"}, 0),
    ],
)
@settings(max_examples=100)
@given(batches=BATCHES)
@example(batches=[["", " "], ["a" * 63 + " " + "b" * 64, "c" * 128, "dog"], ["I\u0307s L'eau"]])
def test_kernel_and_lexicon_equal_the_analyser_alone(options, max_pieces, batches):
    step = replace(Tokenize.configure(**options), phrases=False)  # Phrases have their own oracle.
    analyser, tokenizer = step.analyser(), step.tokenizer()
    tokenizer.lexicon = Lexicon(step.analyser(), False, max_pieces)
    for texts in batches:
        batch = batch_of(texts)
        counted, lines = tokenizer.count(batch), tokenizer.spell_out(batch).cells.to_pylist()
        vocabulary = counted.vocabulary
        names = vocabulary.terms.to_pylist()
        assert len(set(names)) == len(names)
        spellings = Counter()
        for text, row, line in zip(texts, counted.cells.dense(), lines, strict=True):
            alone = analyser.analyse(string_array([text]))
            terms = alone.terms.to_pylist()
            expected = ngrams(terms, step.ngrams)
            assert {names[at]: n for at, n in enumerate(row) if n} == Counter(expected)
            assert line == " ".join(term.replace(" ", "_") for term in expected)
            pairs = zip(alone.spellings.take(alone.numbers).to_pylist(), terms, strict=True)
            spellings.update(pair for pair in pairs if pair[0] != pair[1])
        parts = vocabulary.spellings, vocabulary.spelling_terms, vocabulary.spelling_counts
        for word, term, count in zip(*(part.to_pylist() for part in parts), strict=True):
            spellings[word, names[term]] -= count
        assert not any(spellings.values())


@given(st.text("abSs019' -\n", max_size=200))
def test_ascii_words_match_a_plain_regex(text):
    words = [w.removesuffix("'s") for w in re.findall(r"\w+(?:'\w+)*", text.lower())]
    expected = [word for word in words if 2 <= len(word) <= 64 and re.search("[a-z]", word)]
    tokenizer = Tokenize.configure(stemmer="none", stopwords=[]).tokenizer()
    assert tokenizer.spell_out(batch_of([text])).cells[0].as_py().split() == expected


@given(st.text("猫々のกា្កខ္ကါั\u0301", min_size=1, max_size=12))
def test_pairs_follow_unicode_graphemes(rest):
    span = unicodedata.normalize("NFKC", "の" + rest)
    expected = []
    for first, second in pairwise(regex.findall(r"\X", span)):
        expected += [first + second, second] if second[0] in "猫々" else [first + second]
    assert Tokenize.configure().analyser().split(span) == (expected or [span])


def test_ngrams_of_a_text_longer_than_the_scratch_space():
    words = [f"word{number * number % 5003}" for number in range(60_000)]
    counted = Tokenize.configure(ngrams=3).tokenizer().count(batch_of([" ".join(words)]))
    found = zip(counted.vocabulary.terms.to_pylist(), counted.cells.dense()[0], strict=True)
    assert dict(found) == Counter(ngrams(words, 3))


def test_sentences_without_spaces_are_not_cached():
    tokenizer = Tokenize.configure().tokenizer()
    tokenizer.count(batch_of(["我喜欢猫" * length for length in range(10, 50)]))
    assert len(tokenizer.lexicon._cache.pieces) == 0
