"""What a ranking says of each feature's class, and of how far it can be believed."""

import numpy as np
import pytest
from pytest import approx

import textfss
from tests.support import BUGS, BUILDS, PRECISE, corpus, fails, run, table
from textfss.learning.labelled import Labelled

REVIEWS = ["good film", "good cast", "good plot", "dull film", "dull cast", "plot"], "pppnnn"


def noise(rows=200, columns=300):
    random = np.random.default_rng(0)
    values = {f"x{n}": random.integers(2, size=rows) for n in range(columns)}
    return table(**values, label=random.integers(2, size=rows))


@pytest.mark.parametrize("by", ["infogain", "relieff", "joint", "cfs", "wrapper"])
def test_a_class_lists_only_what_favours_it(by):
    found = run("rank", corpus(*REVIEWS), "--per-class", "--by", by).rows
    assert [(r["class"], r["word"], r["class_docs"]) for r in found] == [
        ("n", "dull", "2"),
        ("p", "good", "3"),
    ]


def test_so_does_an_exported_matrix_but_not_the_textbook():
    run("tfidf", corpus(*REVIEWS), "--weight", "count", "-o", "terms.csv")
    assert run("rank", "terms.csv", "--per-class").column("feature") == ["dull", "good"]
    published = run("rank", corpus(*REVIEWS), "--per-class", "--top", 1, "--textbook")
    assert published.column("feature") == ["good", "good"]


def test_a_class_that_nothing_favours():
    path = corpus(["cat dog", "cat dog", "cat", "cat"], "aabb")
    for by in "infogain", "cfs":
        assert run("reduce", path, "--per-class", "--by", by).column("class") == ["a"]
    assert "no feature is commoner" in fails("reduce", path, "--per-class", "--target", "b")


def test_a_tag_with_one_document_is_not_named():
    labels = [["wheat", "odd"], *[["wheat"]] * 9, *[["oil"]] * 10]
    path = corpus(["harvest"] * 6 + ["price"] * 14, labels)
    for options, expected in ([], ("wheat", "6")), (["--textbook"], ("odd", "1")):
        (row,) = (r for r in run("reduce", path, *options).rows if r["word"] == "harvest")
        assert (row["class"], row["class_docs"]) == expected


def test_class_docs_counts_the_documents():
    documents = list(zip(textfss.read(BUGS).tokens(), textfss.read(BUGS).labels, strict=True))
    for row in textfss.reduce(BUGS).rows():
        holders = [label for terms, label in documents if row["feature"] in terms]
        assert row["class_docs"] == holders.count(row["class"])


@pytest.mark.parametrize(
    "command", ["rank", "rank --per-class", "select", "select --by cfs", "ranges"]
)
def test_noise_is_called_so(command):
    assert "no column by itself beats chance" in run(*command.split(), noise()).err
    assert "chance" not in run(*command.split(), BUILDS).err


def test_q_is_for_all_the_columns_however_few_are_listed_or_were_selected():
    whole = run("rank", noise(), *PRECISE)
    assert min(whole.column("q", float)) > 0.05
    assert run("rank", "table.csv", "--top", 3, *PRECISE).rows == whole.rows[:3]
    later = run("rank", *PRECISE, stdin=run("select", "table.csv", "--top", 3).data)
    assert all(np.greater_equal(later.column("q", float), whole.column("q", float)[:3]))


def test_q_is_empty_where_there_is_no_fair_test():
    for stage in "discretize", "lda":
        assert set(run("rank", stdin=run(stage, BUILDS).data).column("q")) == {""}
    found = run("reduce", corpus(REVIEWS[0]), "--by", "tfidf")
    assert {*found.column("q"), *found.column("class_docs")} == {""}


@pytest.mark.parametrize("command", ["reduce", "ranges", "rules", "nomogram"])
def test_a_term_that_is_the_label_is_pointed_out(command):
    path = corpus(["spamflag cheap", "lunch"] * 5 + ["spamflag lunch", "cheap"] * 5, "sh" * 10)
    assert "'spamflag' gives the label away" in run(command, path).err


def test_stability_is_the_share_of_halves():
    """`rare` makes the top two just if its one document is in the half, or else `aa` does."""
    texts = ["sure aa rare"] + ["sure aa"] * 9 + ["aa"] * 10
    found = run("reduce", corpus(texts, "x" * 10 + "y" * 10), "--top", 2, "--stability", 400)
    assert found.column("feature") == ["sure", "rare"]
    assert found.column("stability", float) == [1, approx(0.5, abs=0.08)]


@pytest.mark.parametrize("options", [{}, {"per_class": True}, {"by": "cfs"}, {"target": "docs"}])
def test_stability_ignores_the_order_of_rows_and_changes_nothing_else(options):
    data = textfss.read(BUGS)
    texts = [" ".join(terms) for terms in data.tokens()]
    found, backward = (
        textfss.read(texts[::step], data.labels[::step]).rank(3, stability=4, **options)
        for step in (1, -1)
    )
    assert found["stability"] == backward.pop("stability")
    assert backward == textfss.read(texts, data.labels).rank(3, **options)


def test_stability_needs_labels_and_a_cut():
    assert "needs a smaller --top" in run("rank", BUILDS, "--stability", 2).err
    assert "uses labels" in fails("reduce", BUGS, "--by", "tfidf", "--stability", 2, status=2)


@pytest.mark.parametrize("options", [[], ["--target", "docs"], ["--per-class"]])
def test_certainty_costs_no_loading_of_the_rows(options, monkeypatch):
    monkeypatch.delattr(Labelled, "_loaded")
    assert min(run("reduce", BUGS, *options).column("q", float)) < 0.05


def wide_noise():
    values = np.random.default_rng(0).normal(size=(600, 80)).round(3)
    return table(**{f"x{n}": cells for n, cells in enumerate(values)}, label="ab" * 40)


@pytest.mark.parametrize("stage", ["select --top 8", "discretize"])
def test_rules_count_the_columns_that_an_earlier_stage_tried(stage):
    run(*stage.split(), wide_noise(), "-o", "seen.tfss")
    assert run("rules", "seen.tfss").column("rule") == ["otherwise"]
    assert len(run("rules", "seen.tfss", "--textbook").rows) > 1


def test_reports_say_when_the_labels_made_the_columns():
    run("lda", wide_noise(), "-o", "lda.tfss")
    for command in "rank", "rules", "select --top auto -o kept.tfss":
        assert "an earlier stage" in run(*command.split(), "lda.tfss").err
    run("select", wide_noise(), "--top", 30, "-o", "best.tfss")
    run("pca", "best.tfss", "--dims", 2, "-o", "axes.tfss")
    assert run("rank", "axes.tfss").column("q") == ["", ""]


def test_compare_tests_the_columns_that_its_shortlist_came_from():
    assert "beats chance" in run("compare", wide_noise(), "--by", "cfs", "--subsets", 20).err


def test_a_number_is_listed_for_the_class_in_which_it_is_larger():
    spent = [1, 100] * 10 + [0] * 80
    found = run("rank", table(spent=spent, label="ab" * 50), "--per-class")
    assert found.column("class") == ["b"]


@pytest.mark.parametrize("by", ["relieff", "forest"])
def test_a_random_town_scores_nothing_by_distances_or_trees(by):
    random = np.random.default_rng(0)
    label = random.integers(2, size=600)
    towns = [f"t{n}" for n in random.integers(150, size=600)]
    path = table(weak=random.normal(label).round(2), town=towns, label=label)
    scores = run("rank", path, "--by", by).scores
    assert scores["weak"] > scores["town"] == 0


def test_twenty_values_need_no_more_evidence_than_a_dozen():
    # Each shop has 7 or 13 of its 20 rows in one class: G is 36.6 with 19 degrees, and p is 0.01.
    label = [int(row < (7, 13)[shop % 2]) for shop in range(20) for row in range(20)]
    shops = [f"s{row // 20}" for row in range(400)]
    assert run("rank", table(shop=shops, label=label)).scores["shop"] > 0.02
