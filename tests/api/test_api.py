"""The API gives what the commands give."""

import os
import pickle
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse
from pytest import approx

import textfss
from tests.support import BUGS, BUILDS, NEW_BUGS, ROOT, run

CALLS = [
    (BUGS, "tokenize --ngrams 2 --stopwords none", lambda d: d.tokenize(ngrams=2, stopwords=[])),
    (BUGS, "tfidf --top 50 --max-docs 5%", lambda d: d.tfidf(50, max_docs="5%")),
    (BUGS, "select --top 9 --by chi2", lambda d: d.select(9, by="chi2")),
    (BUGS, "reduce --top 9", lambda d: textfss.reduce(d, top=9)),
    (BUGS, "lsi --dims 3", lambda d: d.lsi(3)),
    (BUGS, "ranges --target docs --by lor", lambda d: d.ranges("lor", target="docs")),
    (BUILDS, "select --by cfs --search forward", lambda d: d.select(by="cfs", search="forward")),
    (BUILDS, "select --top auto", lambda d: d.select("auto")),
    (BUILDS, "discretize --by width --bins 3", lambda d: d.discretize("width", 3)),
    (BUILDS, "pca --dims 90%", lambda d: d.pca("90%")),
    (BUILDS, "select --feature tests --feature cache", lambda d: d.take(["tests", "cache"])),
    (BUILDS, "lda", lambda d: d.lda()),
    (BUILDS, "fastmap --standardize", lambda d: d.fastmap(standardize=True)),
    (BUILDS, "sample --by cliff --rows 5%", lambda d: d.sample("5%", "cliff")),
    (BUILDS, "rank --by relieff --neighbours 3", lambda d: d.rank(by="relieff", neighbours=3)),
    (
        BUILDS,
        "nomogram --target fail --given lines=300",
        lambda d: d.nomogram(target="fail", given={"lines": 300}),
    ),
    (BUILDS, "rules --by induct --max-length 2", lambda d: d.rules("induct", max_length=2)),
    (BUILDS, "twosample --target pass", lambda d: d.twosample("pass")),
    (BUILDS, "info", lambda d: d.info()),
]


@pytest.mark.parametrize(("path", "command", "call"), CALLS, ids=[entry[1] for entry in CALLS])
def test_a_method_saves_the_bytes_that_its_command_prints(path, command, call):
    call(textfss.read(path)).save("result")
    assert Path("result").read_bytes() == run(*command.split(), path).data


def test_experiments_give_the_commands_figures():
    ours = textfss.read(BUGS).evaluate(["chi2", "none"], [5, "auto"], folds=3, vocab=50)
    theirs = run(
        "evaluate", BUGS, "--by", "chi2,none", "--top", "5,auto", "--folds", 3, "--vocab", 50
    )
    assert ours["accuracy"] == approx(theirs.column("accuracy", float))
    ours = textfss.read(BUILDS, id="platform").evaluate(top=2, ids="group")
    assert ours["accuracy"] == approx(
        run("evaluate", BUILDS, "--top", 2, "--group", "platform").column("accuracy", float)
    )
    ours = textfss.read(BUILDS).compare("cfs", top=2)
    assert ours["subset"] == run("compare", BUILDS, "--by", "cfs", "--top", 2).column("subset")


@pytest.mark.parametrize("path", [BUGS, BUILDS])
@pytest.mark.parametrize(
    "load",
    [
        pd.read_csv,
        lambda path: pd.read_csv(path, index_col="id"),
        pl.read_csv,
        lambda path: pa.table(pl.read_csv(path)),
    ],
)
def test_a_frame_reads_as_its_file_does(path, load):
    frame, file = textfss.read(load(path)), textfss.read(path)
    assert (frame.rank(), frame.ids, frame.labels) == (file.rank(), file.ids, file.labels)


@pytest.mark.parametrize("kind", [list, tuple, iter, np.array, pd.Series, pl.Series, pa.array])
def test_texts_and_labels_of_any_kind(kind):
    counts = textfss.read(kind(["Cats cat", "dog", ""]), kind([1, 2, 2])).tokenize()
    assert (counts.features, counts.labels) == (["cat", "dog"], ["1", "2", "2"])
    assert counts.matrix().toarray().tolist() == [[2, 0], [0, 1], [0, 0]]


def test_awkward_texts_and_labels():
    data = textfss.read(["cut \ud83d emoji", None, "dogs"], [["a", "b"], None, "a"])
    assert (data.tokens(), data.labels, len(data)) == (
        [["cut", "emoji"], [], ["dog"]],
        [["a", "b"], [], ["a"]],
        3,
    )


@pytest.mark.parametrize(
    "kind", [list, np.array, np.asfortranarray, scipy.sparse.csc_matrix, scipy.sparse.coo_array]
)
def test_arrays(kind):
    rows = [[0, 5, 1], [0, 5, 2], [7, 5, 1], [7, 5, 2]] * 3
    data = textfss.read(kind(rows), list("aabb") * 3, columns=["x", "same", "z"], nominal="z")
    assert (data.rank(1)["feature"], data.rank(1)["score"]) == (["x"], [1])
    assert data.levels == {"z": ["1", "2"]}
    new = data.select(1).apply(kind([[3, 5, 2]]), columns=["x", "same", "z"]).matrix()
    assert (new.toarray() if scipy.sparse.issparse(new) else new).tolist() == [[3]]


def test_files_pass_between_python_and_the_commands():
    textfss.read(BUGS).select(20).without_rows().save("model.tfss")
    run("select", BUGS, "--top", 20, "-o", "top.tfss")
    assert run("apply", "model.tfss", NEW_BUGS).data == run("apply", "top.tfss", NEW_BUGS).data
    run("apply", "top.tfss", NEW_BUGS, "-o", "new.npz")
    ours = textfss.read("top.tfss").apply(pd.read_csv(NEW_BUGS)["text"].tolist())
    assert (ours.matrix() != scipy.sparse.load_npz("new.npz")).nnz == 0
    assert ours.apply([]).matrix().shape == (0, 20)


def test_a_model_predicts_and_pickles():
    run("rules", BUILDS, "--save", "model.tfss")
    model = pickle.loads(pickle.dumps(textfss.read(BUILDS).rules().data))
    assert model.predict(pl.read_csv(BUILDS))["rule"] == run(
        "predict", "model.tfss", BUILDS
    ).column("rule")


def test_plots_and_the_page():
    data = textfss.read(BUILDS)
    for result in data.select(2), data.pca(2), data.rank(), data.nomogram(target="fail"):
        result.plot("figure.svg")
        assert "</svg>" in Path("figure.svg").read_text()
        os.remove("figure.svg")
    data.explore("page.html", by="chi2", top=9)
    assert "reviewed" in Path("page.html").read_text("utf-8")


def test_a_numeric_label_splits():
    data = textfss.read(np.arange(10)[:, None], np.arange(10) / 2).best("low", "30%")
    assert data.labels == ["best"] * 3 + ["rest"] * 7


def test_a_report_is_a_table():
    report = textfss.read(BUILDS).rank(2)
    assert (
        list(pd.DataFrame(report).columns)
        == pl.DataFrame(report).columns
        == str(report).split()[:4]
    )


def test_a_broken_file_is_never_read_short():
    Path("broken.csv").write_text('label,text\na,fine\nb,"never closed\n')
    for _ in range(2):
        with pytest.raises(textfss.DataError, match="line 3"):
            textfss.read("broken.csv").tokenize()


def test_a_corpus_that_is_still_being_read_is_not_overwritten():
    Path("bugs.csv").write_bytes(BUGS.read_bytes())
    with pytest.raises(textfss.DataError, match="also an input"):
        textfss.read("bugs.csv").save("bugs.csv")


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda d: d.select(0), textfss.UsageError, "top=0"),
        (lambda d: d.tfidf(max_docs=0.5), textfss.UsageError, "max_docs=0.5"),
        (lambda d: d.rank(by="magic"), textfss.UsageError, "not one of infogain"),
        (lambda d: d.rank(neighbors=3), TypeError, "neighbors"),
        (lambda d: d.matrix(), textfss.UsageError, "tokenize"),
        (lambda d: textfss.read(["a", "b"], ["x"]), textfss.DataError, "2 rows, but 1 labels"),
        (lambda d: textfss.read([1, 2]), textfss.DataError, "must be strings"),
        (lambda d: textfss.read([[1, np.inf]]), textfss.DataError, "infinite"),
    ],
)
def test_bad_arguments(call, error, cause):
    with pytest.raises(error, match=cause):
        call(textfss.read(BUGS))


def test_the_manual_s_examples_run():
    for fixture in BUGS, NEW_BUGS, BUILDS:
        os.symlink(fixture, fixture.name)
    page = (ROOT / "docs/python.md").read_text("utf-8")
    script = "".join(re.findall(r"(?ms)^```python\n(.*?)^```", page))
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert "crash" in result.stdout
