import csv
import io
import json
from pathlib import Path

import pytest

from tests.io import samples
from tests.io.samples import LABELS, load, save
from tests.support import BUGS, corpus, fails, run, table

EITHER = ["tfss", "csv", "tsv", "arff", "parquet"]
MATRIX = [*EITHER, "mtx", "npz", "svm"]
CASES = [
    *(("corpus", ending) for ending in [*EITHER, "jsonl"]),
    *((kind, ending) for kind in ("terms", "dense", "sparse") for ending in MATRIX),
]


@pytest.mark.parametrize("labels", LABELS)
@pytest.mark.parametrize(("kind", "ending"), CASES)
def test_what_is_written_reads_back(kind, ending, labels):
    dataset, expected = getattr(samples, kind)(LABELS[labels])
    assert load(save(dataset, f"out.{ending}")) == expected


@pytest.mark.parametrize("compression", ["gz", "bz2", "xz", "zst"])
@pytest.mark.parametrize("ending", MATRIX)
def test_compressed_endings(ending, compression):
    dataset, expected = samples.dense()
    path = save(dataset, f"out.{ending}.{compression}")
    magic = {"gz": b"\x1f\x8b", "bz2": b"BZh", "xz": b"\xfd7zXZ", "zst": b"\x28\xb5\x2f\xfd"}
    assert Path(path).read_bytes().startswith(magic[compression])
    assert load(path) == expected


@pytest.mark.parametrize("size", [1, 7, 64])
@pytest.mark.parametrize(("kind", "ending"), [c for c in CASES if c[1] not in ("tfss", "npz")])
def test_block_boundaries_change_nothing(kind, ending, size, block_size):
    dataset, expected = getattr(samples, kind)(LABELS["multi-label"])
    block_size(size)
    delimiter = {"csv": ",", "tsv": "\t"}.get(ending)  # it is guessed from the first block alone
    assert load(save(dataset, f"out.{ending}"), delimiter=delimiter) == expected


@pytest.mark.parametrize("format", ["tfss", "csv", "tsv", "arff", "parquet", "jsonl"])
def test_a_pipe_needs_no_from(format):
    piped = run("convert", BUGS, "--to", format).data
    assert run("convert", "--to", "csv", stdin=piped).out == run("convert", BUGS, "--to", "csv").out


@pytest.mark.parametrize("ending", MATRIX)
def test_the_bytes_do_not_depend_on_threads_or_the_clock(ending):
    for jobs in 1, 2:
        run("tfidf", BUGS, "--top", 50, "--jobs", jobs, "-o", f"{jobs}.{ending}")
    assert Path(f"1.{ending}").read_bytes() == Path(f"2.{ending}").read_bytes()


@pytest.mark.parametrize("ending", MATRIX)
def test_terms_named_like_roles_stay_features(ending):
    source = corpus(["id label text", "class index"], ["a", "b"])
    options = "--weight", "count", "--no-normalize", "--stemmer", "none"
    run("tfidf", source, *options, "-o", f"out.{ending}")
    found = load(f"out.{ending}")
    assert sorted(found.names) == ["class", "id", "index", "label", "text"]
    assert found.labels == [["a"], ["b"]]


@pytest.mark.parametrize(("format", "delimiter"), [("csv", ","), ("tsv", "\t")])
def test_formulas_stay_text_and_signed_numbers_stay_numbers(format, delimiter):
    texts = ["=1+1", "+cmd", "-2+3", "@x", "\t=y", " =z", "'=q", "-1", "+1", "-1.5e3", "'tis"]
    written = run("convert", corpus(texts), "--to", format)
    rows = list(csv.reader(io.StringIO(written.out), delimiter=delimiter))[1:]
    assert [row[1] for row in rows] == [*("'" + text for text in texts[:7]), *texts[7:]]
    assert load(samples.file(f"out.{format}", written.data)).rows == texts


def test_reports_guard_formulas_except_in_json():
    source = table(**{"=evil()": [1, 2], "label": ["@a", "-1"]})
    for format in "tsv", "csv":
        report = run("info", source, "--to", format).out.replace(",", "\t")
        assert "\t'=evil()\t" in report
        assert "\t'@a\t" in report
        assert "\t-1\t" in report
    lines = run("info", source, "--to", "jsonl").out.splitlines()
    assert {"=evil()", "@a"} <= {json.loads(line)["name"] for line in lines}


def test_other_files_keep_their_apostrophes():
    assert load(samples.file("in.csv", "text\n'=1\n")).rows == ["'=1"]


@pytest.mark.parametrize("ending", ["mtx", "npz", "svm"])
def test_companions_of_another_matrix_are_refused(ending):
    path = save(samples.dense()[0], f"out.{ending}")
    samples.file(f"{path}.rows.tsv", "_id\t_label\na\tb\n")
    assert "rows.tsv: it has 1 entries, but the matrix has 12" in fails("info", path)
    samples.file(f"{path}.columns.tsv", "feature\na\n")
    assert "columns.tsv: it has 1 entries, but the matrix has 12" in fails("info", path)


def test_a_stream_says_that_it_has_no_companions():
    assert "no room for column names" in run("tfidf", BUGS, "--to", "mtx").err


def test_formats_refuse_what_they_cannot_hold():
    assert "run tfidf" in fails("convert", BUGS, "-o", "out.mtx", status=2)
    assert "not a matrix" in fails("tfidf", BUGS, "-o", "out.jsonl", status=2)
    assert "cannot be written as .xlsx" in fails("convert", BUGS, "-o", "out.xlsx", status=2)
