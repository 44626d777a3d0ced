import json

import numpy as np

from tests.support import corpus, run
from textfss.arrays.sparse import as_dense
from textfss.io.formats.reading import read
from textfss.io.sheets.options import ReadOptions

AS_WRITTEN = ("--stopwords", "none", "--stemmer", "none")


def tokens(texts, *options):
    """Return each text's terms, in order."""
    printed = run("tokenize", corpus(texts), "--to", "tokens", *options).out
    return [line.split() for line in printed.split("\n")[:-1]]


def matrix(path):
    """Return a .tfss file's column names, values (rows, columns), ids and labels."""
    dataset = read([str(path)], ReadOptions())
    whole = dataset.whole()
    values = np.asarray(as_dense(dataset.values(whole)), float)
    return dataset.columns.names, values, whole.ids.to_pylist(), whole.labels.to_pylist()


def report(*arguments):
    """Run a command, and return its report's rows by feature, with numbers as numbers."""
    rows = map(json.loads, run(*arguments, "--to", "jsonl").out.splitlines())
    return {row["feature"]: row for row in rows}
