"""Check Tf*IDF, cell weights and InfoGain against naive calculations."""

import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import mutual_info_score

from tests.support import PRECISE, corpus, run
from tests.text.support import AS_WRITTEN, matrix, report

WORDS = st.lists(st.sampled_from(["ant", "bee", "cow", "dog", "elk", "fox"]), max_size=8)
ONE_LABEL = st.lists(st.sampled_from("abc"), max_size=1)
MANY_LABELS = st.lists(st.sampled_from("abc"), max_size=3, unique=True)


def entropy(items):
    return -sum(n / len(items) * math.log2(n / len(items)) for n in Counter(items).values())


def gain(present, classes):
    sides = [[c for p, c in zip(present, classes, strict=True) if p == side] for side in (0, 1)]
    return entropy(classes) - sum(len(side) / len(classes) * entropy(side) for side in sides)


def idf(term, documents):
    return math.log(len(documents) / sum(term in words for words in documents))


@given(
    documents=st.lists(WORDS, min_size=1, max_size=8).filter(any),
    weight=st.sampled_from(["tfidf", "log-tfidf", "count", "binary"]),
    normalize=st.booleans(),
    top=st.integers(1, 7),
)
def test_tfidf_and_cells(documents, weight, normalize, top):
    options = "--top", top, "--weight", weight, "--normalize" if normalize else "--no-normalize"
    run("tfidf", corpus([" ".join(words) for words in documents]), *options, "-o", "out.tfss")
    totals = Counter(word for words in documents for word in words)
    scores = {term: n / totals.total() * idf(term, documents) for term, n in totals.items()}
    best = sorted(scores, key=lambda term: (-round(scores[term], 10), term))[:top]

    def cell(count, term):
        local = {"log-tfidf": 1 + math.log(count), "binary": 1}.get(weight, count)
        return local * idf(term, documents) if "tfidf" in weight else local

    names, values, *_ = matrix("out.tfss")
    assert names == best
    for words, row in zip(documents, values, strict=True):
        expected = np.array([cell(words.count(t), t) if t in words else 0 for t in best], float)
        assert row == pytest.approx(expected / ((normalize and math.hypot(*expected)) or 1))
    found = run("rank", "out.tfss", "--by", "tfidf", *PRECISE).scores
    assert found == pytest.approx({term: scores[term] for term in best})


@pytest.mark.parametrize("labels", [ONE_LABEL, MANY_LABELS], ids=["single", "multi"])
@given(data=st.data())
def test_infogain(labels, data):
    rows = data.draw(st.lists(st.tuples(WORDS, labels), min_size=2, max_size=12))
    documents = [words for words, _ in rows]
    known = [(words, names) for words, names in rows if names]
    classes = sorted({name for _, names in known for name in names})
    assume(len(classes) > 1 and any(documents))
    found = report("reduce", corpus([" ".join(w) for w in documents], [names for _, names in rows]))
    members = {name: np.array([name in names for _, names in known]) for name in classes}
    multilabel = any(len(names) > 1 for _, names in known)
    problems = list(members.values()) if multilabel else [[names[0] for _, names in known]]
    assert set(found) == {word for words in documents for word in words}
    for term, row in found.items():
        present = np.array([term in words for words, _ in known])
        expected = np.mean([gain(present, problem) for problem in problems])
        assert row["score"] == pytest.approx(expected, abs=1e-10)
        assert row["docs"] == sum(term in words for words in documents)
        lead = {
            name: round(present[mask].mean() - present[~mask].sum() / max((~mask).sum(), 1), 10)
            for name, mask in members.items()
        }
        assert row["class"] == max(classes, key=lead.get) or (multilabel and lead[row["class"]] > 0)
    assert list(found) == sorted(found, key=lambda term: (-round(found[term]["score"], 10), term))


def test_infogain_is_on_presence():
    texts = ["the cat", "the dog dog", "the cat cat cow", "the dog cow cow cow"]
    scores = run("reduce", corpus(texts, "aabb"), "--stopwords", "none").scores
    assert scores == {"cow": 1, "cat": 0, "dog": 0, "the": 0}


def test_each_of_several_labels_is_scored_against_the_rest():
    scores = run("reduce", corpus(["ant", "bee", "ant bee"], [["a"], ["b"], ["a", "b"]])).scores
    whole = math.log2(3) - 2 / 3  # ant tells all about a, and leaves b one bit in two rows of three
    assert scores == pytest.approx(dict.fromkeys(["ant", "bee"], (whole + whole - 2 / 3) / 2))


def test_ngram_counts_and_scores_equal_scikit_learn():
    random = np.random.default_rng(0)
    texts = [" ".join(f"w{n}" for n in random.zipf(1.5, 12) % 20) for _ in range(60)]
    labels = random.choice(list("abc"), len(texts)).tolist()
    options = *AS_WRITTEN, "--ngrams", 3, "--weight", "count", "--no-normalize"
    scores = run(
        "reduce", corpus(texts, labels), *options, "--top", 9999, "--matrix", "m", *PRECISE
    ).scores
    names, values, *_ = matrix("m")
    peer = CountVectorizer(ngram_range=(1, 3))
    counts = peer.fit_transform(texts).toarray()
    assert sorted(names) == list(peer.get_feature_names_out())
    assert np.array_equal(values[:, np.argsort(names)], counts)
    for name, column in list(zip(names, values.T, strict=True))[::20]:
        assert scores[name] == pytest.approx(mutual_info_score(labels, column > 0) / math.log(2))
