import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

from tests.support import BUGS, BUILDS, run
from textfss import DataError, UsageError, read, reduce

X = np.array([[0, 1], [1, 1], [0, 2], [1, 2]])
Y = list("abab")


@pytest.mark.parametrize("name", ["label", "outcome"])
def test_the_labels_own_column_is_no_feature(name):
    frame = pd.DataFrame({"x": [1, 2, 1, 2], name: Y})
    assert read(frame, frame[name]).features == ["x"]


@pytest.mark.parametrize(
    "source",
    [
        sparse.dok_array(X),
        pl.DataFrame(X).lazy(),
        pd.DataFrame(X, columns=["a", "a"]),
        pd.DataFrame(X).astype(pd.SparseDtype(int, 0)),
    ],
    ids=["dok", "lazy", "one name twice", "sparse frame"],
)
def test_odd_containers(source):
    matrix = read(source, pd.DataFrame({"y": Y})).matrix()
    assert sparse.csr_array(matrix).toarray().tolist() == X.tolist()


def test_odd_cells():
    assert np.isnan(read(np.ma.masked_equal(X, 0)).matrix()[0, 0])
    assert read(pd.DataFrame({"x": [1, "u", 1, None]}), Y).levels == {"x": ["1", "u"]}
    assert read(pl.DataFrame({"x": pl.Series(Y, dtype=pl.Categorical)}), Y).levels["x"] == Y[:2]


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda: read(None), "cannot read 'NoneType'"),
        (lambda: read(X * 1j), "real numbers"),
        (lambda: read(X, "abab"), "use label="),
        (lambda: read(X, np.eye(4)), "matrix of 0 and 1"),
        (lambda: read(["a.csv"], label="y"), "pathlib"),
        (lambda: read(X, Y).select(by="cfs", search=["forward"]), "not one of"),
    ],
)
def test_misuse(misuse, message):
    with pytest.raises((DataError, UsageError), match=message):
        misuse()


def test_evaluate_takes_any_source_and_sequence():
    report = read(BUILDS).evaluate(top=np.array([1, 2]), learner=None, test=BUILDS)
    assert report["top"] == [0, 1, 2]


def test_data_pickles():
    terms = pickle.loads(pickle.dumps(read(BUGS))).select(5)
    assert (pickle.loads(pickle.dumps(terms)).matrix() != terms.matrix()).nnz == 0


@pytest.mark.parametrize(
    ("labels", "names"),
    [
        ([np.nan, True, False], [None, "True", "False"]),
        ([1.5, False, 0], ["1.5", "False", "0"]),
        ([np.float32(0.1), None, np.float32(2)], ["0.1", None, "2"]),
        (np.array([2, np.nan, 0.5]), ["2", None, "0.5"]),
        (np.array(["a\0b", "a\0c", "a"]), ["a\0b", "a\0c", "a"]),
        (pd.Series(["b", None, "b"], dtype="category"), ["b", None, "b"]),
    ],
)
def test_labels_keep_their_own_spelling(labels, names):
    assert read(np.eye(3), labels).labels == names


def test_labels_whose_index_is_in_another_order_are_not_guessed_at():
    frame, labels = pd.DataFrame(X, columns=["a", "b"]), pd.Series(Y)[::-1]
    with pytest.raises(UsageError, match="another order"):
        read(frame, labels)
    assert read(frame, labels.loc[frame.index]).labels == Y


def test_reduce_takes_the_options_of_the_command():
    pd.read_csv(BUGS).rename(columns={"text": "body", "label": "kind"}).to_csv("own.csv")
    found = reduce("own.csv", top=9, text="body", label="kind", ngrams=2, min_docs=3, vocab=50)
    expected = run("reduce", BUGS, "--top", 9, "--ngrams", 2, "--min-docs", 3, "--vocab", 50)
    assert found["feature"] == expected.column("feature")
    with pytest.raises(TypeError, match=r"tokenize\(\)"):
        read(BUGS).rank(ngrams=2)
