import io
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.linalg import eigh
from scipy.sparse.linalg import svds
from scipy.spatial.distance import pdist, squareform
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from tests.selection.naive import indicators
from tests.support import BUGS, BUILDS, NEW_BUGS, corpus, fails, public, run, table
from tests.tables import Table, random_table, tables
from textfss.arrays.sparse import Sparse
from textfss.io.formats.reading import read
from textfss.io.sheets.options import ReadOptions
from textfss.options.registry import PROJECTIONS
from textfss.options.text import TextOptions
from textfss.projection import krylov, space
from textfss.text.passes import with_columns

lsi, pca, lda, fastmap = PROJECTIONS.values()


def cells(dataset):
    return dataset.whole().cells


def printed(*arguments):
    frame = pd.read_csv(io.BytesIO(run(*arguments, "--to", "csv").data), index_col="_id")
    return frame.drop(columns="_label").to_numpy()


def assert_same_axes(ours, theirs, tolerance=1e-6):
    signs = np.where((ours * theirs).sum(axis=0) < 0, -1, 1)
    assert ours * signs == approx(theirs, abs=tolerance * max(np.abs(theirs).max(), 1))


def by_dense_svd(values, dims):
    left, singular, _ = np.linalg.svd(values, full_matrices=False)
    return (left * singular)[:, :dims]


def standardized(values):
    spread = values.std(axis=0)
    return (values - values.mean(axis=0)) / np.where(spread > 1e-12, spread, np.inf)


@pytest.fixture
def iterating(monkeypatch):
    """Treat small data as large."""
    for name in "EXACT_COLUMNS", "EXACT_ROWS":
        monkeypatch.setattr(krylov, name, 0)
    monkeypatch.setattr(space, "PART_CELLS", 100)
    monkeypatch.setattr(space, "_HELD_CELLS", 0)


@given(tables(), st.booleans())
def test_all_the_axes_keep_the_rows_inner_products(data, sparse):
    numbers = indicators(data.values, data.levels)
    for project, expected in (lsi, numbers), (pca, standardized(numbers)):
        ours = cells(project(data.dataset(sparse), min(numbers.shape)))
        assert ours @ ours.T == approx(expected @ expected.T, abs=1e-6)
        assert np.linalg.norm(ours, axis=0) == approx(np.linalg.svd(expected)[1], abs=1e-5)


@pytest.mark.parametrize("shape", [(50, 8), (40, 1200), (520, 1010)])
@pytest.mark.parametrize("sparse", [False, True])
def test_lsi_and_pca_agree_with_a_dense_svd(shape, sparse):
    data = random_table(0, shape[0], [0] * shape[1], classes=6, zeros=0.9 if shape[1] > 8 else 0)
    if shape[0] > 500 and not sparse:
        data = data.take(slice(100))
    assert_same_axes(cells(lsi(data.dataset(sparse), 5)), by_dense_svd(data.values, 5), 1e-5)
    assert_same_axes(
        cells(pca(data.dataset(sparse), 5)), by_dense_svd(standardized(data.values), 5), 1e-5
    )


@pytest.mark.usefixtures("iterating")
@pytest.mark.parametrize("rank", [1, 3, 90])
def test_iteration_survives_a_lack_of_rank(rank):
    random = np.random.default_rng(0)
    values = random.normal(size=(120, rank)) @ random.normal(size=(rank, 400))
    ours = cells(lsi(Table(values, [0] * 400, np.arange(120) % 2).dataset(), 6))
    assert_same_axes(ours, by_dense_svd(values, 6))


def test_pca_is_precise_far_from_zero():
    data = random_table(1, 30, [0] * 3)
    moved = Table(data.values + 1e9, data.levels, data.y)
    assert_same_axes(
        cells(pca(moved.dataset(), 2)), by_dense_svd(standardized(data.values), 2), 1e-5
    )


def test_sparse_pca_centres():
    result = run(
        "pca", "--from", "svmlight", "--dims", 1, "--to", "csv", stdin="1 1:10 2:1\n2 1:10 2:3\n"
    )
    assert [line.split(",")[1] for line in result.out.split()[1:]] == ["-1", "1"]


@pytest.mark.parametrize("iterate", [False, True])
@pytest.mark.parametrize("share", [Fraction(1, 2), Fraction(19, 20)])
def test_a_share_of_the_variance_picks_the_number_of_axes(share, iterate, request):
    if iterate:
        request.getfixturevalue("iterating")
    data = random_table(2, 80, [0] * 40)
    squares = np.linalg.svd(standardized(data.values))[1] ** 2
    expected = 1 + np.count_nonzero(np.cumsum(squares) < float(share) * squares.sum())
    assert len(pca(data.dataset(), share).columns) == expected


@pytest.mark.parametrize("project", [lsi, pca])
def test_every_singular_value_of_the_newsgroups_is_within_one_percent(project, monkeypatch):
    terms = with_columns(
        read([str(public("text/20ng.jsonl.gz"))], ReadOptions()), TextOptions(vocab=3000)
    ).stored()
    values = terms.values(terms.whole()).to_scipy()
    monkeypatch.delattr(Sparse, "dense")
    ours = np.linalg.norm(cells(project(terms, 50)), axis=0)
    mean = values.mean(axis=0) * (project is pca)
    gram = (values.T @ values).toarray() - values.shape[0] * np.outer(mean, mean)
    exact = np.sqrt(np.sort(svds(gram, 50, random_state=0)[1])[::-1])
    assert ours == approx(exact, rel=0.01)


@pytest.mark.parametrize("sparse", [False, True])
def test_lda_agrees_with_scikit_learn(sparse):
    data = random_table(3, 100, [0] * 6, classes=4, zeros=0.2)
    peer = LinearDiscriminantAnalysis().fit(data.values, data.y)
    ours = lda(data.dataset(sparse))
    assert_same_axes(cells(ours), peer.transform(data.values))
    assert ours.recipe.steps[-1].shares == approx(peer.explained_variance_ratio_)


@pytest.mark.parametrize("iterate", [False, True])
def test_shrunken_lda_solves_its_eigenproblem(iterate, request):
    if iterate:
        request.getfixturevalue("iterating")
    data = random_table(4, 60, [0] * 70, zeros=0.7)
    values = standardized(data.values)
    means = np.array([values[data.y == label].mean(axis=0) for label in range(3)])[data.y]
    within = (values - means).T @ (values - means)
    shrunken = (within + np.eye(70) * np.trace(within) / 70) / 2
    axes = eigh(means.T @ means, shrunken / 60)[1][:, :-3:-1]
    assert_same_axes(
        cells(lda(data.dataset(sparse=True))), values @ axes, 0.02 if iterate else 1e-6
    )


def test_lda_places_unlabelled_rows_without_learning_from_them():
    x, z = [1, 2, 4, 7, 8, 9], [1, 3, 2, 2, 5, 3]
    alone = printed("lda", table(x=x, z=z, label="aaabbb"))
    more = printed("lda", table(x=[*x, 50], z=[*z, 1], label=[*"aaabbb", None]))
    assert more[:6] == approx(alone)


@given(tables(), st.booleans())
def test_fastmap_never_stretches_a_distance_and_with_enough_axes_keeps_all(data, sparse):
    numbers = indicators(data.values, data.levels)
    ours = cells(fastmap(data.dataset(sparse), max(np.linalg.matrix_rank(numbers - numbers[0]), 1)))
    assert pdist(ours) == approx(pdist(numbers), abs=1e-6)
    assert (pdist(ours[:, :1]) <= pdist(numbers) + 1e-9).all()


def test_fastmap_follows_the_paper_s_formula():
    data = random_table(5, 30, [0] * 5)
    result = fastmap(data.dataset(), 3)
    squares = squareform(pdist(data.values)) ** 2
    for ours, remark in zip(cells(result).T, result.recipe.steps[-1].remarks, strict=True):
        a, b = (int(word.strip("r;")) for word in remark.split()[1:4:2])
        assert b == squares[a].argmax()
        assert a in squares.argmax(axis=1)
        assert ours == approx(
            (squares[a] + squares[a, b] - squares[b]) / (2 * np.sqrt(squares[a, b]))
        )
        squares = np.maximum(squares - (ours[:, None] - ours) ** 2, 0)


@pytest.mark.parametrize("by", PROJECTIONS)
def test_row_order_changes_no_axis(by):
    data = random_table(6, 40, [0, 0, 3, 0], missing=0.05)
    order = np.random.default_rng(0).permutation(40)
    first, second = (cells(PROJECTIONS[by](rows.dataset(), 2)) for rows in (data, data.take(order)))
    assert first[order] == approx(second)


@pytest.mark.parametrize("by", PROJECTIONS)
@pytest.mark.parametrize(("path", "new"), [(BUGS, NEW_BUGS), (BUILDS, BUILDS)])
def test_apply_places_rows_in_the_same_space(by, path, new):
    run(by, path, "--dims", 2, "-o", "axes.tfss")
    fitted = Path("axes.tfss").read_bytes()
    assert (
        run(by, path, "--dims", 2, "--jobs", 1).data
        == fitted
        == run("apply", "axes.tfss", path).data
    )
    Path("one.csv").write_text("".join(new.read_text().splitlines(keepends=True)[:2]))
    assert list(printed("apply", "axes.tfss", "one.csv")[0]) == list(
        printed("apply", "axes.tfss", new)[0]
    )


def test_info_explains_each_axis():
    path = table(wide=[0, 10, 0, 10], narrow=[0, 0, 5, 5], label="abab")
    details = [
        r["detail"]
        for r in run("info", stdin=run("pca", path, "--no-standardize").data).rows
        if r["section"] == "column"
    ]
    assert details == [
        "80.00% of the variance; singular value 10; strongest: wide +1",
        "20.00% of the variance; singular value 5; strongest: narrow +1",
    ]
    mapped = run("fastmap", table(id="pqr", x=[0, 1, 5], label="aab"), "--dims", 1).data
    assert {"p", "r"} <= set(
        run("info", stdin=mapped).out.split("pivots")[1].replace(";", "").split()[:3]
    )


@pytest.mark.parametrize("by", PROJECTIONS)
def test_degenerate_data_gives_numbers_or_an_error(by):
    assert not printed(by, table(x=[3] * 4, z=[1] * 4, label="abab"), "--dims", 1).std()
    assert np.isfinite(printed(by, table(x=[1, 2, None, 5], label="aabb"))).all()
    assert np.isfinite(
        printed(by, corpus(["cat", "", "the", "dog cat"], "aabb"), "--dims", 1)
    ).all()
    assert "at most --dims 1" in fails(by, table(x=[1, 2, 3, 5], label="aabb"), "--dims", 3)
    assert "too large" in fails(by, table(x=[1e300, -1e300, 3, 5], label="aabb"))
