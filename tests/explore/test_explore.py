"""Tests what the page holds, without a browser."""

import base64
import json
import re
from pathlib import Path

import numpy as np
import pytest
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import pdist, squareform

from tests.support import BUILDS, corpus, fails, run, table


def content(*arguments, **settings):
    page = run("explore", *arguments, **settings).out
    return json.loads(re.search(r'(?s)id="data"[^>]*>(.*?)</script>', page)[1])


def unpacked(text):
    return np.frombuffer(base64.b64decode(text), "<u2")


def test_a_tree_is_as_short_as_scipys_on_the_pages_own_points():
    points = np.random.default_rng(0).random((3, 60))
    table(a=points[0], b=points[1], c=points[2], label=list("xyz") * 20)
    page = content("table.csv", "--by", "chi2")
    places = np.array([unpacked(axis["places"]) for axis in page["sample"]["axes"]]).T / 0xFFFF
    y = np.array(page["sample"]["y"])
    assert len(page["views"]) == 7
    for key, view in page["views"].items():
        if len(columns := [int(part) for part in key.split(",")]) > 1:
            distances, parents = squareform(pdist(places[:, columns])), unpacked(view["parents"])
            length = distances[np.arange(60), parents].sum()
            assert length == pytest.approx(minimum_spanning_tree(distances).sum(), rel=1e-3)
            assert view["crossings"] == np.count_nonzero(y != y[parents])


def test_counts_and_passages_with_phrases_repeats_and_several_labels():
    texts = [
        "<i>Dogs</i> are barking",
        "a dog barks",
        "a dog barks",
        "cats purr",
        "我们喜欢北京烤鸭",
    ]
    corpus(texts, [["a", "b"], ["a"], ["a"], ["b"], ["c"]])
    page = content("corpus.jsonl", "--ngrams", 2, "--dedupe", "--strip", "html")
    terms = {feature["name"]: feature for feature in page["features"]}
    assert sorted(terms["dog"]["counts"]) == [[0, 2], [1, 1], [2, 0]]
    uses = {name: sorted(p["text"][1] for p in term["passages"]) for name, term in terms.items()}
    assert uses["dog"] == ["Dogs", "dog"]
    assert "dog barks" in uses["dog bark"]
    assert uses["北京"] == ["北京"]
    assert page["command"]["start"] == (
        "textfss select corpus.jsonl --ngrams 2 --strip html --dedupe"
    )


def test_the_order_of_rows_changes_nothing():
    header, *rows = BUILDS.read_text().splitlines(keepends=True)
    pages = [
        content("--from", "csv", "--top", 3, "--rows", 50, stdin=header + "".join(lines))
        for lines in (rows, rows[::-1])
    ]
    assert pages[0] == pages[1]
    assert "standard input" in pages[0]["command"]["note"]


def test_a_table_in_which_nothing_tells():
    table(a=[1] * 4, b=[None] * 4, c=["k"] * 4, label=list("xxyy"))
    assert content("table.csv")["nomogram"]["charts"] == []


def test_it_needs_labels_and_then_writes_nothing():
    assert "labels" in fails("explore", corpus(["red fish", "blue dog"]), "-o", "page.html")
    assert not Path("page.html").exists()


def test_features_by_name():
    result = run("select", BUILDS, "--feature", "tests", "--feature", "cache", "--to", "tsv")
    assert [name for name in result.rows[0] if name[0] != "_"] == ["tests", "cache"]
    assert "'nope'" in fails("select", BUILDS, "--feature", "nope")
    assert "--top" in fails("select", BUILDS, "--feature", "tests", "--top", 2, status=2)


def test_best_splits_the_label_and_goes_into_the_command():
    page = content(BUILDS, "--label", "queue_s", "--best", "low")
    assert page["classes"] == ["best", "rest"]
    assert page["command"]["start"].endswith("--label queue_s")
    assert "--best low" in page["command"]["start"]
