"""Read and write Matrix Market."""

import codecs
import io
import re
from collections.abc import Iterator

import numpy as np

from textfss.arrays.sparse import Sparse, as_sparse
from textfss.arrays.strings import numbered
from textfss.data.dataset import Batch, Dataset
from textfss.io.files.source import Source
from textfss.io.files.target import Target
from textfss.io.formats.exports import survey
from textfss.io.formats.matrix.companions import check_shape, matrix_dataset, with_companions
from textfss.io.sheets.options import ReadOptions
from textfss.io.sheets.render import Spelling, repeated, sparse_lines
from textfss.native import Array
from textfss.runtime.errors import DataError
from textfss.runtime.parallel import ordered_map

_COMMENTS = re.compile(rb"(?:\s*+%[^\n]*+)*+")


def read(source: Source, options: ReadOptions) -> Dataset:
    text = source.seekable_file().read().removeprefix(codecs.BOM_UTF8)
    if b"\n" not in text:
        text = text.replace(b"\r", b"\n")
    try:
        cells = _parse(source, text if text.endswith(b"\n") else text + b"\n")
    except (ValueError, OverflowError, RuntimeError) as error:
        raise DataError(f"{source.name}: not valid Matrix Market: {error}") from None
    return matrix_dataset(source, cells, options)


def _parse(source: Source, text: bytes) -> Sparse:
    """Parse with scipy, after finding the faults that it would misread or crash on."""
    from scipy.io import mminfo, mmread

    rows, width, entries, layout, field, symmetry = mminfo(io.BytesIO(text))
    check_shape(source, rows, width)
    if field == "complex" or entries > len(text) or b"\0" in text:
        raise ValueError("it is complex, binary or cut off")
    if symmetry != "general" and rows != width:
        raise ValueError(f"it is {symmetry} but not square")
    if (comma := text.find(b",", _COMMENTS.match(text).end())) >= 0:  # type: ignore[union-attr]
        line = text.count(b"\n", 0, comma) + 1
        raise ValueError(f"line {line} has a comma; write numbers with a decimal point")
    if layout == "coordinate":
        return Sparse.from_scipy(mmread(io.BytesIO(text), spmatrix=False))
    values = mmread(io.BytesIO(text)) if rows * width else np.zeros((rows, width))
    return Sparse.from_dense(values.astype(float))


def write(dataset: Dataset, target: Target) -> None:
    dataset, facts = survey(dataset, count_cells=True)
    width = len(dataset.columns)
    spelling = Spelling.numbers_only(width)
    keys = numbered("", 1 + np.arange(width), " ")

    def placed() -> Iterator[tuple[int, Batch]]:
        row = 1
        for batch in with_companions(dataset, target):
            yield row, batch
            row += len(batch)

    def lines(item: tuple[int, Batch]) -> Array:
        first_row, batch = item
        nothing = repeated("", len(batch))
        starts = numbered("\n", first_row + np.arange(len(batch)), " ")
        values = as_sparse(dataset.values(batch))
        return sparse_lines(values, spelling, keys, starts, nothing, nothing)

    target.write(b"%%MatrixMarket matrix coordinate real general\n")
    target.write(f"{facts.rows} {width} {facts.nonzeros}".encode())
    for text in ordered_map(lines, placed()):
        target.write(text)
    target.write(b"\n")
