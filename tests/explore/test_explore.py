"""Tests what the page holds, without a browser."""

from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.explore.support import content, data_of, sparse_rows
from tests.support import BUGS, BUILDS, corpus, fails, public, run, table
from textfss.explore import passages, rows


def hits_of(page):
    """Return each term's passages, as the text before the hit, the hit, and the text after."""
    held, found = page["passages"], {}
    lengths = iter(held["hitLengths"])
    for name, hits in zip(page["features"]["names"], sparse_rows(held["hits"]), strict=True):
        parts = ((held["texts"][at].encode(), start, start + next(lengths)) for at, start in hits)
        found[name] = [(t[:a].decode(), t[a:b].decode(), t[b:].decode()) for t, a, b in parts]
    return found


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
    dog = page["features"]["names"].index("dog")
    assert sparse_rows(page["features"]["counts"])[dog] == [(0, 2), (1, 1), (3, 2)]
    assert page["features"]["spellings"][dog] == ["dogs"]
    uses = {name: sorted(hit for _, hit, _ in hits) for name, hits in hits_of(page).items()}
    assert uses["dog"] == ["Dogs", "dog"]
    assert "dog barks" in uses["dog bark"]
    assert uses["北京"] == ["北京"]
    assert page["command"]["source"] == "corpus.jsonl --ngrams 2 --strip html --dedupe"


WORDS = st.sampled_from(
    ["Crashes", "naïve", "İzmir", "slowly", "the", "x-ray,", "(why?)", "ﬁle", "😀"]
)


@settings(max_examples=20)
@given(
    st.lists(st.lists(WORDS, max_size=90), min_size=2, max_size=5), st.sampled_from([" ", "\n  "])
)
def test_every_term_has_passages_that_start_and_end_at_words(documents, gap):
    texts = [gap.join([*words, "end"]) for words in documents]
    page = content(corpus(texts, list("ababa")[: len(texts)]), "--stemmer", "none", "--by", "chi2")
    for name, hits in hits_of(page).items():
        assert hits
        for before, hit, after in hits:
            assert run(
                "tokenize", "--stemmer", "none", "--from", "lines", "--to", "tokens", stdin=hit
            ).out.split() == [name]
            passage = (before + hit + after).strip("…")
            assert any(f"{gap}{passage}{gap}" in f"{gap}{text}{gap}" for text in texts)


def test_with_little_room_each_term_first_gets_one_passage(monkeypatch):
    roomy = hits_of(content(BUGS, "--top", 30, "--by", "chi2"))
    monkeypatch.setattr(passages, "MAX_BYTES", 5_500)
    page = content(BUGS, "--top", 30, "--by", "chi2")
    assert sum(len(text.encode()) for text in page["passages"]["texts"]) <= 5_500
    assert all(hits_of(page).values())
    assert sum(map(len, hits_of(page).values())) < sum(map(len, roomy.values()))


def test_a_document_that_is_cut_short_gives_no_hit_in_half_a_word(monkeypatch):
    monkeypatch.setattr(passages, "_SEARCHED", 12)
    hits = hits_of(content(corpus(["hello carpet car", "car"], ["a", "b"]), "--by", "chi2"))
    assert (hits["car"], hits["carpet"]) == ([("", "car", "")], [])
    assert hits["hello"] == [("", "hello", "…")]


def test_labelled_rows_without_a_term_still_get_a_page():
    page = content(corpus(["the", "of", "red fish", "blue dog"], ["a", "b", None, None]))
    assert (page["passages"], len(page["features"]["names"])) == (None, 4)


def test_only_the_levels_of_the_held_rows_are_named(monkeypatch):
    monkeypatch.setattr(rows, "LEAST_ROWS", 10)
    monkeypatch.setattr(rows, "MAX_ROWS", 10)
    held = content(
        table(key=[f"k{n // 2}" for n in range(200)], label=list("ab") * 100), "--nominal", "key"
    )["rows"]
    assert (held["levelCounts"], len(held["levels"][0]) <= 11) == ([100], True)


def test_a_kept_word_of_one_document_is_missing_from_a_fold_without_harm():
    Path("keep.txt").write_text("meanwhile")
    assert len(run("evaluate", BUGS, "--keep", "keep.txt", "--top", 3).rows) == 2
    scores, search = content(BUGS, "--keep", "keep.txt", "--by", "chi2,cfs")["methods"]
    assert scores["offers"][0] == {"size": 1}
    assert 0 < search["offers"][0]["fair"] < 1


def test_twenty_newsgroups_fits_in_five_megabytes_with_every_row_and_term():
    page = data_of(text := run("explore", public("text/20ng.jsonl.gz")).out)
    assert (len(page["rows"]["ids"]), len(page["features"]["names"])) == (18_846, 10_000)
    assert len(text.encode()) < 5_000_000


def test_a_learner_serves_only_the_wrapper():
    assert "naive Bayes" in run("explore", BUILDS, "--learner", "knn").err
    (method,) = content(BUILDS, "--by", "wrapper", "--learner", "knn")["methods"]
    assert method["offers"][0]["arguments"] == "--by wrapper --learner knn"


def test_the_order_of_rows_changes_nothing():
    header, *records = BUILDS.read_text().splitlines(keepends=True)
    pages = [
        content("--from", "csv", "--top", 3, "--rows", 50, stdin=header + "".join(lines))
        for lines in (records, records[::-1])
    ]
    assert pages[0] == pages[1]
    assert "standard input" in pages[0]["command"]["note"]


def test_a_table_in_which_nothing_tells():
    table(a=[1] * 4, b=[None] * 4, c=["k"] * 4, label=list("xxyy"))
    assert [chart["lines"] for chart in content("table.csv")["nomograms"]["charts"]] == [[], []]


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
    assert page["command"]["source"].endswith("--label queue_s")
    assert "--best low" in page["command"]["source"]
