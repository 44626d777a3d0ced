"""Read plain text, with a document in each file or line. A line for fastText has labels too."""

import codecs
import os
from collections.abc import Iterator
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from textfss.data.dataset import Batch, Dataset, Recipe, Roles
from textfss.data.labels import label_lists, no_labels
from textfss.io.files.blocks import MAX_ROW_BYTES, TextBlocks, is_utf8
from textfss.io.files.compression import compression_in
from textfss.io.files.source import Source, open_source
from textfss.io.files.target import Target
from textfss.io.formats.csv.splitter import split
from textfss.io.sheets.cells import read_labels
from textfss.io.sheets.grid import noting_blanks
from textfss.io.sheets.options import ReadOptions
from textfss.io.sheets.render import joined
from textfss.io.sheets.retype import adjust
from textfss.io.sheets.sheet import LABEL
from textfss.io.sheets.view import numbered_ids
from textfss.runtime.errors import DataError, UsageError


def read_lines(source: Source, options: ReadOptions) -> Dataset:
    if options.label or options.text or options.id or options.group or options.label_separator:
        raise UsageError(f"{source.name} is read as plain text, which has no columns; see --from")

    def batches() -> Iterator[Batch]:
        # No valid UTF-8 holds this byte, so each line is one cell.
        parts = (split(block, "\xff", "").rows for block in TextBlocks(source, options.encoding))
        for rows in noting_blanks(parts, 1, f"{source.name}, line"):
            if len(rows):
                ids = numbered_ids(source.id_prefix, rows.lines)
                yield Batch(ids, no_labels(len(rows)), rows.cells)

    return Dataset(source.name, "corpus", batches(), recipe=Recipe(Roles(dialect=options.dialect)))


def write_lines(corpus: Dataset, target: Target) -> None:
    for batch in corpus.batches:
        target.write(joined(pc.binary_join_element_wise(batch.cells, "", "\n")))


def read_fasttext(source: Source, options: ReadOptions) -> Dataset:
    roles = Roles(label=LABEL, label_match="text", dialect=options.dialect)
    return adjust(read_lines(source, options).map(_take_labels, recipe=Recipe(roles)), options)


def _take_labels(batch: Batch) -> Batch:
    """Take each word that starts with `__label__` for a label, anywhere, as fastText does."""
    lines = pc.binary_join_element_wise(" ", batch.cells, "")
    pieces = pc.split_pattern_regex(lines, r"\s__label__")
    bounds = pieces.offsets.to_numpy()
    # Each piece starts with a label, but for a line's first, which starts with the space above.
    halves = pc.ascii_split_whitespace(
        pc.binary_join_element_wise(pieces.values, " ", ""), max_splits=1
    )
    names, rests = pc.list_element(halves, 0), pc.list_element(halves, 1)
    texts = pc.binary_join(pa.ListArray.from_arrays(bounds, rests), "")
    labels = read_labels(label_lists(bounds, names))
    return replace(batch, labels=labels, cells=pc.ascii_trim_whitespace(texts))


def _read_up_to(path: str, limit: int) -> bytes:
    """Read at most `limit` bytes, with half the system calls that `open` makes for a small file."""
    descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
    try:
        parts = []
        while limit and (part := os.read(descriptor, min(limit, 1 << 16))):
            parts.append(part)
            limit -= len(part)
        return b"".join(parts)
    finally:
        os.close(descriptor)


def read_document(path: str, encoding: str) -> bytes:
    text = _read_up_to(path, MAX_ROW_BYTES + 1)
    if len(text) <= MAX_ROW_BYTES and (not is_utf8(encoding) or compression_in(text[:10])):
        with open_source(path) as source:
            text = b"".join(block.data.tobytes() for block in TextBlocks(source, encoding))
    if len(text) > MAX_ROW_BYTES:
        raise DataError(f"{path}: this document passes the limit of {MAX_ROW_BYTES >> 20} MB")
    return text.removeprefix(codecs.BOM_UTF8)
