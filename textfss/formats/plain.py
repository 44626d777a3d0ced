"""Plain text: a document on each line, or a folder with a document in each file."""

import codecs
import os
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textfss import notes
from textfss.dataset import Batch, Dataset
from textfss.errors import DataError, UsageError
from textfss.formats.blocks import (
    BLOCK_BYTES,
    MAX_ROW_BYTES,
    Block,
    TextBlocks,
    check_text,
    is_utf8,
)
from textfss.formats.cells import read_labels
from textfss.formats.grid import noting_blanks
from textfss.formats.options import ReadOptions
from textfss.formats.render import joined
from textfss.formats.roles import with_nominal_label
from textfss.formats.rowkeys import numbered_ids
from textfss.formats.sheet import LABEL
from textfss.formats.source import Source, compression_in, open_source
from textfss.formats.splitter import split
from textfss.formats.target import Target
from textfss.labels import no_labels
from textfss.recipe import Recipe, Roles
from textfss.strings import string_array

_LITTER = {"Thumbs.db", "desktop.ini", "__MACOSX"}


def read_lines(source: Source, options: ReadOptions) -> Dataset:
    _refuse_columns(source.name, options)

    def batches() -> Iterator[Batch]:
        # No valid UTF-8 holds this byte, so each line is one cell.
        parts = (split(block, "\xff", "").rows for block in TextBlocks(source, options.encoding))
        for rows in noting_blanks(parts, 1, f"{source.name}, line"):
            if len(rows):
                ids = numbered_ids(source.id_prefix, rows.lines)
                yield Batch(ids, no_labels(len(rows)), rows.cells)

    return Dataset(source.name, "corpus", batches())


def write_lines(corpus: Dataset, target: Target) -> None:
    for batch in corpus.batches:
        target.write(joined(pc.binary_join_element_wise(batch.cells, "", "\n")))


def read_folder(folder: str, options: ReadOptions) -> Dataset:
    """The first level of subfolders names the classes. Files beside those have no label."""
    _refuse_columns(folder, options)
    files = list(_files(folder, "", {os.path.realpath(folder)}))

    def batch(names: list[str], texts: list[bytes]) -> Batch:
        ids = [name.encode(errors="replace").decode() for name in names]
        classes = string_array([name.partition("/")[0] if "/" in name else None for name in ids])
        cells = pa.array(texts, pa.binary()).view(pa.string())
        try:
            cells.validate(full=True)
        except pa.ArrowInvalid:
            for name, text in zip(names, texts, strict=True):
                block = Block(np.frombuffer(text, np.uint8), 1, True)
                check_text(block, os.path.join(folder, name), options.encoding)
        return Batch(string_array(ids), read_labels(classes), cells)

    def batches() -> Iterator[Batch]:
        with notes.progress("reading", len(files), "file") as advance:
            texts: list[bytes] = []
            size, prefix = 0, os.path.join(folder, "")
            for done, name in enumerate(files, 1):
                texts.append(_read_file(prefix + name, options.encoding))
                size += len(texts[-1])
                if size >= BLOCK_BYTES or done == len(files):
                    yield batch(files[done - len(texts) : done], texts)
                    advance(len(texts))
                    texts, size = [], 0

    has_classes = any("/" in name for name in files)
    roles = with_nominal_label(Roles(), LABEL) if has_classes else Roles()
    return Dataset(folder, "corpus", batches(), recipe=Recipe(roles))


def _files(root: str, inside: str, ancestors: set[str]) -> Iterator[str]:
    with os.scandir(os.path.join(root, inside)) as scan:
        entries = sorted(scan, key=lambda entry: entry.name)
    for entry in entries:
        if entry.name.startswith(".") or entry.name in _LITTER:
            continue
        if not entry.is_dir():
            if entry.is_file() or not os.path.exists(entry.path):  # a broken link fails by name
                yield inside + entry.name
        elif (real := os.path.realpath(entry.path)) not in ancestors:
            yield from _files(root, f"{inside}{entry.name}/", ancestors | {real})


def _read_up_to(path: str, limit: int) -> bytes:
    """For a small file, `open` would make twice as many system calls."""
    descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
    try:
        parts = []
        while limit and (part := os.read(descriptor, min(limit, 1 << 16))):
            parts.append(part)
            limit -= len(part)
        return b"".join(parts)
    finally:
        os.close(descriptor)


def _read_file(path: str, encoding: str) -> bytes:
    text = _read_up_to(path, MAX_ROW_BYTES + 1)
    if len(text) <= MAX_ROW_BYTES and (not is_utf8(encoding) or compression_in(text[:10])):
        with open_source(path) as source:
            text = b"".join(block.data.tobytes() for block in TextBlocks(source, encoding))
    if len(text) > MAX_ROW_BYTES:
        raise DataError(f"{path}: this document passes the limit of {MAX_ROW_BYTES >> 20} MB")
    return text.removeprefix(codecs.BOM_UTF8)


def _refuse_columns(name: str, options: ReadOptions) -> None:
    if options.label or options.text or options.id:
        raise UsageError(f"{name} is read as plain text, which has no columns; see --from")
