import os
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib import rc_context
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import pdist, squareform

from tests.cli.support import finish, start
from tests.support import BUGS, BUILDS, PRECISE, corpus, fails, run, table
from textfss import plots
from textfss.options.registry import FIGURES
from textfss.plots.style import look, settings

ODD = "<b>$x^$</b>&"


@pytest.fixture
def drawn(monkeypatch):
    """Run a command, and return its result and the figure that it would have saved."""

    def command(*arguments):
        figures = []

        def draw(name, *data):
            with rc_context(settings()):
                figures.append(FIGURES[name](*data))
            return b""

        monkeypatch.setattr(plots, "drawer", lambda path: draw)
        return run(*arguments, "--plot", "figure.png"), figures[0]

    return command


def texts(path):
    return ["".join(node.itertext()) for node in ElementTree.parse(path).iterfind(".//{*}text")]


def dots(axes):
    return sorted(tuple(spot) for line in axes.lines for spot in line.get_xydata())


def test_bars_are_the_report(drawn):
    result, figure = drawn("reduce", BUGS, "--top", 12, *PRECISE)
    (axes,) = figure.axes
    assert [bar.get_width() for bar in axes.patches] == pytest.approx(result.column("score", float))
    assert [label.get_text() for label in axes.get_yticklabels()] == result.column("word")
    assert [text.get_text() for text in axes.texts] == result.column("class")
    colours = [bar.get_facecolor() for bar in axes.patches]
    pairs = set(zip(result.column("class"), colours, strict=True))
    assert len(pairs) == len(set(colours)) == len(set(result.column("class")))


@pytest.mark.parametrize("by", ["mrmr", "cfs"])
def test_a_criterions_bars_are_what_each_feature_adds(drawn, by):
    result, figure = drawn("rank", BUILDS, "--by", by, "--top", 5, *PRECISE)
    bars = [bar.get_width() for bar in figure.axes[0].patches]
    assert np.cumsum(bars) == pytest.approx(result.column("score", float))
    assert bars[0] == max(bars)


def test_a_nomograms_labels_stay_in_the_band_of_their_line(drawn):
    result, figure = drawn("nomogram", BUILDS, "--target", "fail", "--bins", 8)
    texts = [(text.get_text(), text.get_position()[1]) for text in figure.axes[0].texts]
    found = set()
    for band in figure.axes[0].collections:
        top, bottom = band.get_paths()[0].get_extents().intervaly
        inside = {text for text, y in texts if top + 6 < y < bottom - 6}
        (feature,) = inside & set(result.column("feature"))
        found |= {(feature, label) for label in inside - {feature}}
    assert found == set(zip(result.column("feature"), result.column("range"), strict=True))


def test_the_falloff_is_the_tfidf_ranking(drawn):
    scores = run("rank", BUGS, "--by", "tfidf", "--top", 30, *PRECISE).column("score", float)
    curve = drawn("tfidf", BUGS, "--top", 30)[1].axes[0].lines[0]
    assert curve.get_ydata() == pytest.approx(scores)


def test_a_map_has_every_row_where_the_dataset_does(drawn):
    result, figure = drawn("pca", BUILDS, "--dims", 4, "--to", "tsv")
    rows = sorted(zip(result.column("pca1", float), result.column("pca2", float), strict=True))
    assert np.array(dots(figure.axes[0])) == pytest.approx(np.array(rows), abs=1e-5)


def test_the_tree_is_scipys_with_its_crossings_apart(drawn):
    points, labels = np.random.default_rng(0).random((40, 2)), np.arange(40) % 3
    table(x=points[:, 0], y=points[:, 1] * 50, label=["abc"[n] for n in labels])
    tree = minimum_spanning_tree(squareform(pdist(points / np.ptp(points, axis=0)))).tocoo()
    expected = [set(), set()]
    for ends in zip(tree.row, tree.col, strict=True):
        expected[int(np.ptp(labels[list(ends)]) > 0)].add(frozenset(points[list(ends), 0]))
    axes = drawn("select", "table.csv", "--feature", "x", "--feature", "y")[1].axes[0]
    found = [{frozenset(edge[:, 0]) for edge in kind.get_segments()} for kind in axes.collections]
    assert found == expected


def test_the_tree_of_twosample_has_its_runs(drawn):
    result, figure = drawn("twosample", BUILDS, "--target", "pass", "--target", "fail")
    assert [len(figure.axes[0].collections[1].get_segments()) + 1] == result.column("runs", int)


def test_the_curve_is_the_report(drawn):
    result, figure = drawn("evaluate", BUILDS, "--top", "1,3,5", "--by", "infogain,none")
    curve = next(line for line in figure.axes[0].lines if line.get_label() == "infogain, nb")
    rows = [(r["top"], r["balanced_accuracy"]) for r in result.rows if r["method"] == "infogain"]
    assert curve.get_xydata() == pytest.approx(np.array(rows, float))


def test_many_curves_get_a_panel_for_each_method(drawn):
    plan = "--top", "1,3", "--by", "infogain,chi2,relieff,none", "--learner", "nb,knn"
    result, figure = drawn("evaluate", BUILDS, *plan, *PRECISE)
    found = {
        (axes.get_title("left"), line.get_label(), size): level
        for axes in figure.axes
        for line in axes.lines
        for size, level in (line.get_xydata() if line.get_label() in ("nb", "knn") else ())
    }
    rows = [row for row in result.rows if row["method"] not in ("none", "majority")]
    assert found == pytest.approx(
        {(r["method"], r["learner"], int(r["top"])): r["balanced_accuracy"] for r in rows}
    )


@pytest.mark.parametrize(
    "plan", ["--by none", "--by cfs", "--top 2 --learner nb,knn,ripper,linear"]
)
def test_a_plan_without_a_curve_is_drawn_too(plan):
    run("evaluate", BUILDS, *plan.split(), "--plot", "a.svg")
    assert "the majority class: 33.3%" in texts("a.svg")


def test_rows_on_one_spot_are_a_pie_of_their_classes(drawn):
    table(a=list("pppppq"), b=list("rrrrsr"), c=list("tttttu"), label=list("xxxyyx"))
    axes = drawn("select", "table.csv", "--top", 3)[1].axes[0]
    assert [wedge.theta2 - wedge.theta1 for wedge in axes.patches] == [270, 90]


def test_all_the_features_are_drawn_at_their_number(drawn):
    _, figure = drawn("evaluate", BUILDS, "--top", "2,all", "--by", "train")
    curve = next(line for line in figure.axes[0].lines if line.get_label() == "train, linear")
    assert list(curve.get_xdata()) == [2, 9]


def test_agreement_has_each_subset_and_rings_the_choice(drawn):
    result, figure = drawn("compare", BUILDS, "--top", 2, "--by", "cfs,mst")
    for axes, row in zip(figure.axes, result.rows[:2], strict=True):
        assert (axes.get_xlabel(), len(axes.collections[0].get_offsets())) == (row["criterion"], 36)
        assert dots(axes)[0][1] == pytest.approx(float(row["accuracy"]))


@pytest.mark.parametrize(
    "command",
    [
        "rank",
        "rank --per-class",
        "lda",
        "fastmap --dims 3",
        "select --top 1",
        "select --top 3",
    ],
)
def test_odd_names_stay_text_and_the_output_is_unchanged(command):
    columns = {ODD: [1, 2, None, 8, 9, 7], "flat": [1] * 6, "kind": [*"pq", None, *"ppq"]}
    arguments = *command.split(), table(**columns, label=[ODD] * 3 + ["_b"] * 2 + [None])
    assert run(*arguments, "--plot", "a.svg").data == run(*arguments).data
    assert ODD in texts("a.svg")


def test_text_without_labels():
    corpus(["red fish", "blue fish", "old dog"])
    for command in "tfidf", "lsi --dims 2", "rank --by tfidf", "select --by tfidf --top 2":
        run(*command.split(), "corpus.jsonl", "--plot", "a.svg")
        assert texts("a.svg")
        assert not any("$" in text for text in texts("a.svg"))  # as a log scale's labels would be


def test_many_points_and_classes_make_a_small_file():
    points = np.random.default_rng(0).normal(size=(2, 30_000))
    table(x=points[0], y=points[1], label=[f"c{n % 25}" for n in range(30_000)])
    run("pca", "table.csv", "--plot", "a.svg")
    assert Path("a.svg").stat().st_size < 1_500_000
    assert "the rest" in texts("a.svg")
    assert len({look(number) for number in range(20)}) == 20


def test_the_same_rows_in_any_order_give_the_same_bytes():
    header, *rows = BUILDS.read_text().splitlines(keepends=True)
    Path("turned.csv").write_text(header + "".join(rows[::-1]))
    for source, path in (BUILDS, "a.pdf"), ("turned.csv", "b.pdf"):
        run("select", source, "--top", 2, "--plot", path)
    assert Path("a.pdf").read_bytes() == Path("b.pdf").read_bytes()


def test_the_plot_is_there_before_a_stage_prints():
    process = start("tfidf", BUGS, "--to", "csv", "--plot", "a.png")
    assert os.read(process.stdout.fileno(), 1)
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")
    assert finish(process)[0] == 0


def test_a_bad_ending_stops_all_output():
    assert ".svg" in fails("lsi", BUGS, "--plot", "a.jpg", "-o", "a.csv", status=2)
    assert not list(Path().iterdir())
