"""Turn a sheet into a corpus or a table."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pyarrow.compute as pc

from textfss.arrays.strings import buffers
from textfss.data.columns import Columns
from textfss.data.dataset import Batch, Dataset, Roles
from textfss.io.files.blocks import BLOCK_BYTES, MAX_ROW_BYTES
from textfss.io.sheets.options import ReadOptions
from textfss.io.sheets.roles import assign_roles, corpus_roles, fitted_features
from textfss.io.sheets.rowkeys import (
    declared_recipe,
    holds_tokens,
    row_groups,
    row_ids,
    row_labels,
    row_text,
)
from textfss.io.sheets.sheet import Sheet
from textfss.io.sheets.view import View
from textfss.io.sheets.where import filter_sheet
from textfss.runtime import notes
from textfss.runtime.errors import DataError, counted, listed


def interpret(sheet: Sheet[View], options: ReadOptions) -> Dataset:
    if not sheet.names:
        return _nothing(sheet.name, options)
    roles = assign_roles(sheet, options)
    if roles.text:
        return read_corpus(sheet, roles, options)
    from textfss.io.sheets.table import read_table

    return read_table(filter_sheet(sheet, roles, options), roles, options)


def read_corpus(sheet: Sheet[View], roles: Roles, options: ReadOptions) -> Dataset:
    roles = corpus_roles(sheet, roles, options)
    if earlier := options.fitted or options.first_input:
        roles = replace(roles, text_separator=earlier.text_separator, is_split=earlier.is_split)
    elif _is_split(sheet, roles.text):
        notes.notice(f"{sheet.name}: {listed(roles.text)} holds lists of tokens, which stay whole")
        roles = replace(roles, is_split=True)
    separator = roles.text_separator
    sheet = filter_sheet(sheet, roles, options)
    named = roles.id, roles.group, *roles.label_columns, *roles.text
    wanted = list(dict.fromkeys(filter(None, named)))

    def batches() -> Iterator[Batch]:
        empty = 0
        for chunk in sheet.chunks(wanted):
            parts = [row_text(sheet, chunk, name, roles) for name in roles.text]
            texts = pc.binary_join_element_wise(*parts, separator) if len(parts) > 1 else parts[0]
            lengths = np.diff(buffers(texts)[1])
            if lengths.max(initial=0) > MAX_ROW_BYTES:
                place = chunk.place(int(lengths.argmax()))
                raise DataError(f"{place}: this text passes the limit of {MAX_ROW_BYTES >> 20} MB")
            ids, labels = row_ids(sheet, chunk, roles), row_labels(sheet, chunk, roles)
            groups = row_groups(sheet, chunk, roles)
            yield from even_batches(Batch(ids, labels, texts, groups=groups))
            empty += int(np.count_nonzero(lengths <= len(separator) * (len(parts) - 1)))
        if empty:
            notes.notice(f"{sheet.name}: {counted(empty, 'row')} with no text, kept as empty")

    used = {column for name in wanted for column in sheet.repeated.get(name, [name])}
    unused = [name for name in sheet.names if name not in used or name in roles.unused]
    nominal = [name for name in roles.nominal if name == roles.label]
    recipe = declared_recipe(sheet, replace(roles, numeric=[], nominal=nominal, unused=unused))
    return Dataset(sheet.name, "corpus", batches(), recipe=recipe)


def _is_split(sheet: Sheet[View], text: list[str]) -> bool:
    if len(text) > 1 or text[0] in sheet.repeated:
        return False
    chunk = next(sheet.chunks(text), None)
    return chunk is not None and holds_tokens(chunk.cells(text[0]))


def even_batches(batch: Batch) -> Iterator[Batch]:
    """Cut a batch of much more than a block of text, so that threads share the work."""
    offsets = buffers(batch.cells)[1]
    block_starts = np.arange(offsets[0], offsets[-1] - BLOCK_BYTES // 2, BLOCK_BYTES)
    cuts = np.unique([0, *np.searchsorted(offsets[:-1], block_starts), len(batch)]).tolist()
    for start, end in pairwise(cuts):
        yield batch[start:end]


def _nothing(name: str, options: ReadOptions) -> Dataset:
    """Refuse an empty input for fitting. For a fitted recipe, return a dataset without rows."""
    fitted = options.fitted
    if fitted is None:
        raise DataError(f"{name}: it is empty")
    if features := fitted_features(fitted):
        levels: dict[str, list[str]] = {n: [] for n in fitted.nominal if n != fitted.label}
        return Dataset(name, "dense", [], Columns(features, levels))
    return Dataset(name, "corpus", [])
