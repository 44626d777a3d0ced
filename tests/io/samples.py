"""Make small datasets with awkward names, and compare what files hold as plain Python data."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pyarrow as pa

from textfss.arrays.sparse import Sparse, as_dense
from textfss.data.columns import Columns, Terms
from textfss.data.dataset import Batch, Dataset
from textfss.io.files.target import Outputs
from textfss.io.formats.reading import read
from textfss.io.formats.writing import dataset_format, write
from textfss.io.sheets.options import ReadOptions

AWKWARD = [
    'say "hi"',
    "it's, a; b|c",
    "tab\there",
    "two\nlines\r\nor three",
    "猫 и пёс",
    "=SUM(A1)",
    "'@home",
    "{50%} \\n",
    "?",
    '["x"]',
    "-1",
    "NA",
]


@dataclass
class Plain:
    """A row is a text, or a list of numbers, nominal values and None for a missing value."""

    ids: list
    labels: list
    rows: list
    names: list = field(default_factory=list)


def load(*paths, **options):
    return as_plain(read([str(path) for path in paths], ReadOptions(**options)))


def as_plain(dataset):
    names, levels = dataset.columns.names, dataset.columns.levels
    plain = Plain([], [], [], names)

    def cell(name, value):
        return None if np.isnan(value) else levels[name][int(value)] if name in levels else value

    for batch in dataset.batches:
        plain.ids += batch.ids.to_pylist()
        plain.labels += batch.labels.to_pylist()
        if dataset.kind == "corpus":
            plain.rows += batch.cells.to_pylist()
        else:
            values = as_dense(dataset.values(batch)).tolist()
            plain.rows += [list(map(cell, names, row)) for row in values]
    return plain


def file(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).unlink(missing_ok=True)  # some file systems flush a file that is rewritten
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def save(dataset, path):
    with Outputs() as outputs:
        write(dataset, outputs.open(path), dataset_format(path, None))
    return path


def dataset_of(kind, plain, cells, columns=None):
    """Make a dataset of two batches, the second of which is a slice that does not start at 0."""
    whole = Batch(pa.array(plain.ids), pa.array(plain.labels, pa.list_(pa.string())), cells)
    return Dataset("sample", kind, [whole[:2], whole[2:]], columns or Columns([]))


SIZE = len(AWKWARD)
SINGLE = [[name] for name in AWKWARD]
LABELS = {
    "single": SINGLE,
    "some unlabelled": [[], *SINGLE[1:-1], []],
    "multi-label": [AWKWARD[:3], [], *SINGLE[2:-1], ["a,b", "?"]],
    "unlabelled": [[] for _ in AWKWARD],
}


def corpus(labels=SINGLE):
    plain = Plain(AWKWARD, labels, [*AWKWARD[:-3], "", '  "padded" \x01 ', "\n+1"])
    return dataset_of("corpus", plain, pa.array(plain.rows)), plain


def terms(labels=SINGLE):
    """Weigh counts by log(N / docs). The first row is empty, and the last column weighs 0."""
    counts = np.arange(SIZE * SIZE, dtype=np.int32).reshape(SIZE, SIZE) % 5
    counts[0] = 0
    docs = list(range(1, SIZE + 1))
    figures = Terms(AWKWARD, docs, [1.5] * SIZE, SIZE, "tfidf", normalize=False)
    plain = Plain(AWKWARD, labels, (counts * np.log(SIZE / np.array(docs))).tolist(), AWKWARD)
    columns = Columns(AWKWARD, {}, figures)
    return dataset_of("sparse", plain, Sparse.from_dense(counts), columns), plain


def _table(labels):
    """The first column is nominal, and the last all zeros."""
    numbers = [0, 0.1, -1 / 3, 0, 1e-300, 1.234, np.nan, 2**53 + 2, 1.5e300, 0, 7]
    values = np.resize(numbers, (SIZE, SIZE))
    values[:, 0], values[:, -1] = np.arange(SIZE), 0
    values[3, 0] = np.nan
    rows = [[None if np.isnan(value) else value for value in row] for row in values.tolist()]
    for row, level in zip(rows, AWKWARD, strict=True):
        row[0] = None if row[0] is None else level
    return Plain(AWKWARD, labels, rows, AWKWARD), values, Columns(AWKWARD, {AWKWARD[0]: AWKWARD})


def dense(labels=SINGLE):
    plain, values, columns = _table(labels)
    return dataset_of("dense", plain, values, columns), plain


def sparse(labels=SINGLE):
    plain, values, columns = _table(labels)
    return dataset_of("sparse", plain, Sparse.from_dense(values), columns), plain
