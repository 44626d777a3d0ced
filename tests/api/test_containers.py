"""Texts, labels and tables in the containers of other libraries."""

import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pytest import approx

from tests.support import BUGS
from textfss import DataError, UsageError, read
from textfss.sklearn import FastMap, RuleClassifier, Selector, Vectorizer

VALUES = ["café", None, "tea"]
ENCODED = [value and value.encode() for value in VALUES]
COLUMNS = {
    "chunked": pa.chunked_array([VALUES[:1], VALUES[1:]]),
    "large": pa.array(VALUES, pa.large_string()),
    "view": pa.array(VALUES, pa.string_view()),
    "dictionary": pa.chunked_array(
        [pa.array([value], "str").dictionary_encode() for value in VALUES]
    ),
    "binary": pa.array(ENCODED),
    "scalars": list(pa.array(VALUES)),
    "bytes": ENCODED,
    "some bytes": [ENCODED[0], np.nan, "tea"],
    "masked": np.ma.array(["café", "hidden", "tea"], mask=[0, 1, 0]),
    "masked bytes": np.ma.array([ENCODED[0], b"hidden", b"tea"], mask=[0, 1, 0]),
    "pandas": pd.Series(VALUES),
    "pandas objects": pd.Series(["café", pd.NA, "tea"], dtype=object),
    "pandas category": pd.Series(VALUES, dtype="category"),
    "categorical": pd.Categorical(VALUES),
    "polars": pl.Series(VALUES),
    "polars category": pl.Series(VALUES, dtype=pl.Categorical),
    "polars bytes": pl.Series(ENCODED),
}
LISTS = [["a", "b"], [], ["b"]]


@pytest.mark.parametrize("kind", COLUMNS)
def test_any_column_serves_as_texts_and_as_labels(kind):
    data = read(COLUMNS[kind], COLUMNS[kind])
    assert (data.tokens(), data.labels) == ([["café"], [], ["tea"]], VALUES)
    assert Vectorizer().fit_transform(COLUMNS[kind]).sum(axis=1).tolist() == [1, 0, 1]


@pytest.mark.parametrize(
    "labels",
    [
        pl.Series(LISTS),
        pd.Series(LISTS),
        pa.chunked_array([LISTS[:1], [None, ["b"]]]),
        pa.table({"tags": LISTS}),
        list(pl.Series(LISTS)),
        [np.array(row, "S") for row in LISTS],
        [("a", "b"), None, {"b"}],
    ],
)
def test_lists_of_labels(labels):
    assert read(np.eye(3), labels).labels == LISTS


@pytest.mark.parametrize(
    ("labels", "names"),
    [
        (pa.chunked_array([[1, None], [2]]), ["1", None, "2"]),
        (pd.Series([1, None, 2], dtype="Int64"), ["1", None, "2"]),
        (np.ma.masked_equal([1, -1, 2], -1), ["1", None, "2"]),
        (np.ma.masked_equal([[1], [-1], [2]], -1), ["1", None, "2"]),
        (np.array([0.1, np.nan, 2], np.float32), ["0.1", None, "2"]),
        (pl.Series([True, None, False]), ["True", None, "False"]),
        ([2**70, 2**53 + 1, 0.5], [str(2**70), str(2**53 + 1), "0.5"]),
        (pd.cut([1, np.nan, 4], [0, 2, 4]), ["(0, 2]", None, "(2, 4]"]),
        (pd.cut(pd.Series([1, np.nan, 4]), [0, 2, 4]), ["(0, 2]", None, "(2, 4]"]),
        (["Yes", "yes", "yes"], ["yes"] * 3),
        (pd.Categorical(["Yes", "yes", "yes"]), ["Yes", "yes", "yes"]),
        ([None] * 3, [None] * 3),
    ],
)
def test_labels_of_other_types(labels, names):
    assert read(np.eye(3), labels).labels == names


def test_options_that_bear_on_given_labels():
    assert read(["x", "y"], ["a|b", "b"], label_separator="|").labels == [["a", "b"], ["b"]]
    assert read(["x", "y"], ["No", "no"], nominal="_label").labels == ["No", "no"]
    with pytest.raises(UsageError, match="where= does not apply"):
        read(np.eye(2), ["a", "b"], where="1>0")
    with pytest.raises(DataError, match="not UTF-8"):
        read(["x"], [b"caf\xe9"])


def test_a_sliced_frame_keeps_its_index_so_that_predictions_join_back():
    bugs = pd.read_csv(BUGS).drop(columns="id")
    model = read(bugs[:150]).rules().data
    for rows in bugs[150:], bugs.text[150:], bugs[::-2], bugs[bugs.label == "docs"]:
        assert list(map(int, model.predict(rows)["id"])) == rows.index.tolist()
    assert read(bugs[:2]).ids == ["row:1", "row:2"]


def test_a_named_index_is_the_id_and_no_feature():
    frame = pd.DataFrame({"patient": [9, 7], "x": [1, 2], "y": list("ab")}).set_index("patient")
    for source in frame, pa.table(frame):
        data = read(source)
        assert (data.ids, data.features, data.labels) == (["9", "7"], ["x"], ["a", "b"])


def test_the_estimators_take_masked_cells_for_missing():
    y = np.arange(40) % 2
    X = np.column_stack([100.0 * y, np.arange(40) % 4 == 1])
    masked = np.ma.array(X, mask=[[True, False]] * 40)
    selector = Selector(1).fit(masked, y)
    assert selector.get_support().tolist() == [False, True]
    assert np.isnan(Selector(2).fit(X, y).transform(masked)[:, 0]).all()
    assert RuleClassifier().fit(masked, y).score(masked, y) == 0.75
    assert FastMap(1).fit_transform(masked) == approx(
        FastMap(1).fit_transform(masked.filled(np.nan))
    )


def test_a_masked_label_is_no_class():
    y = np.ma.masked_equal([0, 1] * 10 + [-1] * 20, -1)
    X = np.append(np.arange(20) % 2, [1] * 20)[:, None]
    assert Selector(1).fit(X, y).scores_ == approx([1])
    assert RuleClassifier().fit(X, y).classes_.tolist() == [0, 1]


@pytest.mark.parametrize("kind", [pd.DataFrame, pl.DataFrame, pa.table])
def test_the_estimators_read_words_as_the_commands_do(kind):
    frame, y = kind({"n": [1] * 12, "c": ["red", "red", "Red", "blue"] * 3}), [0, 0, 0, 1] * 3
    model = RuleClassifier().fit(frame, y)
    assert model.predict(kind({"n": [1, 1], "c": ["RED", "Blue"]})).tolist() == [0, 1]


@pytest.mark.parametrize("value", [0, 1, np.False_])
def test_settings_of_other_types_are_saved_as_plain_ones(value):
    terms = read(BUGS).tfidf(np.int64(9), normalize=value, weight=np.str_("count"))
    terms.select(3, by=np.str_("chi2")).save("out.tfss")
    assert read("out.tfss").dataset.columns.terms.normalize is bool(value)
    with pytest.raises(UsageError, match="not True or False"):
        read(BUGS).tfidf(normalize="no")


def test_the_estimators_name_their_extra():
    script = "import sys; sys.modules['sklearn'] = None; import textfss.sklearn"
    said = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    assert "pip install -e '.[learn]'" in said.splitlines()[-1]


def test_objects_beside_a_missing_value_keep_their_fields():
    frame = pd.DataFrame([{"text": "one", "labels": [{"name": "bug"}]}, {"text": "two"}])
    assert read(frame).labels == ["bug", None]


def test_the_labels_own_column_is_no_feature_of_any_frame():
    columns = {"x": [1, 2], "y": [0, 1], "label": [0, 1]}
    assert read(columns, pd.DataFrame(columns)[["y"]]).features == ["x"]


def test_a_series_whose_index_has_the_names_of_attributes():
    texts = pd.Series(["one", "two"], ["columns", "sparse"])
    assert (read(texts, texts).ids, read(texts, texts).labels) == (
        ["columns", "sparse"],
        ["one", "two"],
    )
