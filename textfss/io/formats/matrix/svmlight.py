"""Read and write svmlight, also called libsvm, whose lines are `label index:value ...`."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textfss.arrays.sparse import Sparse, as_sparse
from textfss.arrays.strings import SLACK, copy_bytes, from_buffers, numbered, string_array
from textfss.data.dataset import Batch, Dataset
from textfss.io.files.blocks import CR, LF, SPACE, Block, TextBlocks, after_line_end, find_any
from textfss.io.files.endings import CLASSES
from textfss.io.files.source import Source
from textfss.io.files.target import Target
from textfss.io.formats.exports import survey
from textfss.io.formats.matrix.companions import (
    MAX_COLUMNS,
    has_names,
    matrix_dataset,
    with_companions,
    write_table,
)
from textfss.io.sheets.cells import NUMBER, class_lists, read_labels
from textfss.io.sheets.numbers import WORD, parse_numbers
from textfss.io.sheets.options import ReadOptions
from textfss.io.sheets.render import Spelling, repeated, sparse_lines
from textfss.native import Array, kernel
from textfss.native.primitives import signed
from textfss.runtime.errors import DataError, shown
from textfss.runtime.parallel import map_all, ordered_map

_COLON, _HASH, _Q, _ZERO = b":#q0"


def read(source: Source, options: ReadOptions) -> Dataset:
    blocks = TextBlocks(source, options.encoding)
    parts = map_all(lambda block: _parse(source.name, block), blocks)
    cells = Sparse.stack([part for part, _ in parts])
    if not len(cells) and options.fitted is None:
        raise DataError(f"{source.name}: it is empty")
    # Indices start at 1, except in files from scikit-learn, which may use 0.
    fitted_from_zero = options.fitted is not None and options.fitted.numeric[:2] == ["0", "1"]
    first = 0 if fitted_from_zero and not has_names(source) else int(cells.indices.min(initial=1))
    width = int(cells.indices.max(initial=0)) + 1 - first
    cells = Sparse(cells.indptr, cells.indices - first, cells.data, width).without_zeros()
    labels = pa.concat_arrays([labels for _, labels in parts])
    return matrix_dataset(source, cells, options, labels, first)


def write(dataset: Dataset, target: Target) -> None:
    dataset, facts = survey(dataset)
    width, classes = len(dataset.columns), facts.classes
    codes = _class_numbers(classes)
    unlabelled = "" if facts.multilabel else "nan" if 0 in map(float, codes) else "0"
    names, numbers = string_array(classes), string_array(codes)
    if not target.is_stream:
        write_table(target.companion(CLASSES), {"number": numbers, "class": names})
    spelling, keys = Spelling.numbers_only(width), numbered("", 1 + np.arange(width), ":")

    def lines(item: tuple[int, Batch]) -> Array:
        position, batch = item
        values = as_sparse(dataset.values(batch))
        lists = class_lists(batch.labels) if facts.has_no_class else batch.labels
        row_classes = numbers.take(pc.index_in(lists.values, names))
        labels = pc.binary_join(pa.ListArray.from_arrays(lists.offsets, row_classes), ",")
        labels = pc.if_else(pc.equal(labels, ""), unlabelled, labels)
        # Readers take the largest index for the width, and may skip a line that has only spaces.
        padded = (np.diff(values.indptr) == 0) & facts.multilabel
        padded[0] |= position == 0 and width - 1 not in values[:1].indices
        after = pc.if_else(padded, f" {width}:0\n", "\n")
        return sparse_lines(values, spelling, keys, repeated(" ", len(batch)), labels, after)

    for text in ordered_map(lines, enumerate(filter(len, with_companions(dataset, target)))):
        target.write(text)


def _class_numbers(classes: list[str]) -> list[str]:
    """Number the classes from 1, unless they are distinct numbers already."""
    numbers = {float(name) for name in classes if re.fullmatch(NUMBER, name, re.ASCII)}
    if len(numbers) == len(classes):
        return classes
    return [str(number) for number in range(1, len(classes) + 1)]


def _parse(name: str, block: Block) -> tuple[Sparse, pa.Array]:
    size = len(block.data)
    values, labels = np.empty((2, size + SLACK), np.uint8)
    value_offsets, label_offsets, indices, indptr, starts = np.zeros((5, size // 2 + 2), np.int32)
    arrays = values, value_offsets, labels, label_offsets, indices, indptr, starts
    rows = _split(block.data, *arrays)

    def broken(position: int, cause: str) -> DataError:
        return DataError(f"{name}, line {block.line_at(position)}: {cause}")

    if rows < 0:
        word = block.data[-1 - rows :][:80].tobytes().decode(errors="ignore").split()[:1]
        limit = f"with an index of at most {MAX_COLUMNS:,}"
        raise broken(-1 - rows, f"{shown(''.join(word))} is not index:value {limit}")
    indptr = indptr[: rows + 1].copy()
    texts = from_buffers(values, value_offsets[: indptr[-1] + 1])
    numbers = parse_numbers(texts)
    if len(words := np.flatnonzero(numbers.kinds == WORD)):
        row = np.searchsorted(indptr, words[0], "right") - 1
        raise broken(starts[row], f"{shown(texts[words[0]].as_py())} is not a number")
    indices = indices[: indptr[-1]].copy()
    cells = Sparse(indptr, indices, numbers.values[:, 0], int(indices.max(initial=0)) + 1)
    if repeating := cells.repeats_a_column():
        raise broken(starts[repeating - 1], "an index comes twice")
    names = from_buffers(labels, label_offsets[: rows + 1])
    names = pc.if_else(pc.equal(names, "nan"), "", names)
    return cells, read_labels(pc.split_pattern(names, ","))


@kernel
def _split(
    data: Array,
    values: Array,
    value_offsets: Array,
    labels: Array,
    label_offsets: Array,
    indices: Array,
    indptr: Array,
    starts: Array,
) -> int:
    """Fill the arrays. Return the number of rows, or -1 minus the position of a broken pair."""
    at = rows = cells = 0
    while at < len(data):
        end = find_any(data, at, LF, CR, _HASH)
        starts[rows] = at
        label_offsets[rows + 1] = label_offsets[rows]
        words = 0
        while at < end:
            start, colon, index = at, -1, 0
            while at < end and data[at] > SPACE:
                if colon < 0 and data[at] == _COLON:
                    colon = at
                elif colon < 0:
                    digit = signed(data[at]) - _ZERO
                    index = min(index * 10 + digit, 1 << 40) if 0 <= digit <= 9 else 1 << 40
                at += 1
            if at == start:
                at += 1
                continue
            if colon < 0 and words == 0:
                label_offsets[rows + 1] = copy_bytes(
                    data, start, at - start, labels, label_offsets[rows]
                )
            elif colon != start + 3 or data[start] != _Q:  # qid:N groups rows, and is no feature
                if colon <= start or colon + 1 == at or index > MAX_COLUMNS:
                    return -1 - start
                indices[cells] = index
                value_offsets[cells + 1] = copy_bytes(
                    data, colon + 1, at - colon - 1, values, value_offsets[cells]
                )
                cells += 1
            words += 1
        at = after_line_end(data, find_any(data, end, LF, CR, CR))
        if words:
            rows += 1
            indptr[rows] = cells
    return rows
