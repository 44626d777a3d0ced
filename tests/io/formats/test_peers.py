"""Test each writer against its real reader, and each reader against a real writer."""

import json
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.io
import scipy.sparse
from sklearn.datasets import dump_svmlight_file, load_svmlight_file

from tests.io import samples
from tests.io.samples import AWKWARD, LABELS, load, save
from tests.support import BUGS, NEW_BUGS, program, run, table

WEKA = Path("/usr/share/java/weka.jar")
GUARDED = [f"'{name}" if name in ("=SUM(A1)", "'@home", "?") else name for name in AWKWARD]
LABEL_CELLS = [json.dumps([name]) if name in ("?", '["x"]') else name for name in AWKWARD]


def strings(path, delimiter="\t"):
    return pd.read_csv(path, sep=delimiter, dtype=str, keep_default_na=False)


def weka(*arguments):
    java = program("java")
    if not WEKA.exists():
        pytest.skip("Weka is not installed")
    command = [java, "-Dfile.encoding=UTF-8", "-XX:TieredStopAtLevel=1", "-cp", WEKA, *arguments]
    done = subprocess.run(command, capture_output=True, check=True, text=True)
    assert "Exception" not in done.stderr
    return done.stdout


@pytest.mark.parametrize(
    ("ending", "reader"),
    [
        ("mtx", scipy.io.mmread),
        ("mtx.gz", scipy.io.mmread),
        ("npz", scipy.sparse.load_npz),
        ("svm", lambda path: load_svmlight_file(path, zero_based=False)[0]),
    ],
)
def test_scipy_and_scikit_learn_read_matrices(ending, reader):
    dataset, expected = samples.terms()
    matrix = reader(path := save(dataset, f"out.{ending}"))
    assert matrix.toarray().tolist() == expected.rows
    assert matrix.nnz <= np.count_nonzero(expected.rows) + (ending == "svm")
    assert list(strings(f"{path}.columns.tsv")["feature"]) == GUARDED
    assert list(strings(f"{path}.rows.tsv")["_id"]) == GUARDED


@pytest.mark.parametrize(("ending", "reader"), [("mtx", "MmCorpus"), ("svm", "SvmLightCorpus")])
def test_gensim_reads_matrices(ending, reader):
    from gensim import corpora

    dataset, expected = samples.terms()
    documents = getattr(corpora, reader)(save(dataset, f"out.{ending}"))
    found = [{column: value for column, value in row if value} for row in documents]
    assert found == [{c: value for c, value in enumerate(row) if value} for row in expected.rows]


def test_svmlight_keeps_its_width_and_counts_from_one():
    run("convert", table(a=[5, 0], b=[0, 0], label=["-1", "+1"]), "-o", "out.svm")
    assert Path("out.svm").read_text() == "-1 1:5 2:0\n+1\n"
    assert load_svmlight_file("out.svm")[0].shape == (2, 2)


def test_svmlight_numbers_several_labels():
    dataset, expected = samples.terms(LABELS["multi-label"])
    _, labels = load_svmlight_file(save(dataset, "out.svm"), multilabel=True)
    classes = strings("out.svm.classes.tsv")
    name_of = dict(zip(classes["number"].astype(float), classes["class"], strict=True))
    guarded = dict(zip(AWKWARD, GUARDED, strict=True))
    assert [{name_of[number] for number in row} for row in labels] == [
        {guarded.get(name, name) for name in row} for row in expected.labels
    ]


@pytest.mark.parametrize(("ending", "delimiter"), [("csv", ","), ("tsv", "\t")])
def test_pandas_reads_delimited_text(ending, delimiter):
    dataset, expected = samples.dense()
    frame = strings(save(dataset, f"out.{ending}"), delimiter)
    assert list(frame) == ["_id", *GUARDED, "_label"]
    assert list(frame["_id"]) == GUARDED
    assert list(frame[GUARDED[0]]) == [*GUARDED[:3], "", *GUARDED[4:]]
    numbers = [[float(cell) if cell else None for cell in row] for row in frame.values[:, 2:-1]]
    assert numbers == [row[1:] for row in expected.rows]


@pytest.mark.parametrize("kind", ["dense", "sparse", "terms"])
def test_pandas_reads_parquet(kind):
    dataset, expected = getattr(samples, kind)(LABELS["multi-label"])
    frame = pd.read_parquet(save(dataset, "out.parquet"))
    assert list(frame) == ["_id", *AWKWARD, "_label"]
    assert list(map(list, frame["_label"])) == expected.labels
    cells = frame[AWKWARD].astype(object)
    assert cells.where(cells.notna(), None).values.tolist() == expected.rows


def test_json_reads_json_lines():
    dataset, expected = samples.corpus(LABELS["multi-label"])
    records = list(map(json.loads, Path(save(dataset, "out.jsonl")).read_bytes().splitlines()))
    assert [record["_id"] for record in records] == AWKWARD
    assert [record["_text"] for record in records] == expected.rows
    assert [record["_label"] for record in records[:3]] == [AWKWARD[:3], None, AWKWARD[2]]


@pytest.mark.parametrize(
    "reader",
    [
        lambda path: pa.ipc.open_stream(path).read_all().to_pydict(),
        lambda path: pl.read_ipc_stream(path).to_dict(as_series=False),
    ],
    ids=["pyarrow", "polars"],
)
def test_arrow_readers_open_tfss(reader):
    dataset, expected = samples.corpus()
    found = reader(save(dataset, "corpus.tfss"))
    assert found == {"id": expected.ids, "labels": expected.labels, "text": expected.rows}
    run("convert", table(a=[1, 2], b=["y", "x"], label=["p", "q"]), "-o", "table.tfss")
    assert reader("table.tfss")["values"] == [[1, 1], [2, 0]]
    for stage in "tokenize", "tfidf":
        run(stage, table(text=["dogs dog cat", "cow"]), "-o", "counts.tfss")
        found = reader("counts.tfss")
        rows = [
            dict(zip(*row, strict=True))
            for row in zip(found["features"], found["counts"], strict=True)
        ]
        assert rows == [{"dog": 2, "cat": 1}, {"cow": 1}]


@pytest.mark.parametrize("kind", ["corpus", "dense", "sparse"])
def test_weka_reads_arff(kind):
    dataset, expected = getattr(samples, kind)(LABELS["some unlabelled"])
    save(dataset, "out.arff")
    weka("weka.filters.unsupervised.instance.SparseToNonSparse", "-i", "out.arff", "-o", "w.arff")
    again = load("w.arff")  # as Weka writes it
    assert (again.names, again.labels) == (expected.names, expected.labels)
    if kind == "corpus":
        assert again.rows == expected.rows
    else:
        assert again.rows == [pytest.approx(row, abs=1e-6) for row in expected.rows]


def test_weka_sees_the_names_and_values_that_we_mean():
    source = table(**{"it's": [1.5, None], "b c": ["猫, x", "?y"], "label": ["p q", "{r}"]})
    run("convert", source, "-o", "out.arff")
    weka("weka.core.converters.XRFFSaver", "-i", "out.arff", "-o", "out.xrff")
    tree = ElementTree.parse("out.xrff")
    assert [a.get("name") for a in tree.iter("attribute")] == ["_id", "it's", "b c", "_label"]
    values = [[value.text for value in row] for row in tree.iter("instance")]
    assert values == [["table.csv:1", "1.5", "猫, x", "p q"], ["table.csv:2", None, "?y", "{r}"]]


def test_weka_trains_on_one_export_and_tests_on_another():
    run("select", BUGS, "--top", 20, "-o", "top.tfss")
    run("convert", "top.tfss", "-o", "train.arff")
    run("apply", "top.tfss", NEW_BUGS, "-o", "test.arff")
    without_id = "weka.filters.unsupervised.attribute.Remove -R 1"
    learner = "weka.classifiers.meta.FilteredClassifier", "-F", without_id
    assert "Error on test data" in weka(*learner, "-t", "train.arff", "-T", "test.arff")


def test_weka_reads_a_file_without_labels():
    save(samples.terms(LABELS["unlabelled"])[0], "out.arff")
    assert "Num Instances:  12" in weka("weka.core.Instances", "out.arff")


MATRIX = np.array([[0, 1.5, 0], [1.5, 0, -2], [0, -2, 3]])


@pytest.mark.parametrize("layout", [scipy.sparse.csr_array, scipy.sparse.coo_matrix, np.array])
def test_matrix_market_from_scipy(layout):
    scipy.io.mmwrite("in.mtx", layout(MATRIX))  # it stores half of a symmetric matrix
    assert load("in.mtx").rows == MATRIX.tolist()


@pytest.mark.parametrize("layout", ["csr", "csc", "coo", "dia", "bsr"])
def test_npz_from_scipy(layout):
    scipy.sparse.save_npz("in.npz", scipy.sparse.csr_array(MATRIX).asformat(layout))
    assert load("in.npz").rows == MATRIX.tolist()


@pytest.mark.parametrize("first", [0, 1])
def test_svmlight_from_scikit_learn(first):
    options = {"zero_based": not first, "comment": "a: b", "query_id": [1, 1, 2]}
    dump_svmlight_file(MATRIX, [1, -1, 2], "in.svm", **options)
    found = load("in.svm")
    assert (found.rows, found.labels) == (MATRIX.tolist(), [["1"], ["-1"], ["2"]])
    assert found.names == [str(first + n) for n in range(3)]
