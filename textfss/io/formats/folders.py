"""Read a folder of documents, with a subfolder for each class, or of the parts of one table."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any
from urllib.parse import unquote

import numpy as np
import pyarrow as pa

from textfss.arrays.strings import string_array
from textfss.data.columns import positions
from textfss.data.spelling import commonest, text_key
from textfss.io.files.blocks import BLOCK_BYTES, Block, check_text
from textfss.io.files.endings import format_of, is_litter
from textfss.io.formats.plain import read_document
from textfss.io.sheets.arrow import ArrowChunk
from textfss.io.sheets.options import ReadOptions
from textfss.io.sheets.sheet import ID, LABEL, TEXT, Sheet, restartable
from textfss.io.sheets.view import View, viewed
from textfss.options.formats import FORMATS, traits_of
from textfss.runtime import notes
from textfss.runtime.errors import DataError, listed

SPLIT = "split"
_SPLIT_NAME = re.compile(
    r"(?i)(?:^|[-_ ./])(train|test|val(?:id(?:ation)?)?|dev|eval)(?:ing)?(?:set)?(?:[-_ ./\d]|$)"
)
_PARTITION = re.compile(r"([^=]+)=(.*)")
_SPARK_PART = re.compile(r"(^|/)part-(\w-)?\d{5}[^/]*$")
_DESCRIPTION = re.compile(r"(?i)^(readme|licen[cs]e)(\.\w+)?$")
_MISSING_PARTITION = "__HIVE_DEFAULT_PARTITION__"
_TABLE_LOGS = "_delta_log", ".hoodie"
_BINARY_FORMATS = [name for name, format in FORMATS.items() if format.is_binary]


def files_in(folder: str) -> list[str]:
    """List the files in order, each as its path inside the folder with `/` between the levels."""
    return list(_files(folder, "", {os.path.realpath(folder)}))


def table_parts(folder: str, files: list[str], options: ReadOptions) -> list[str]:
    """List the files that hold rows, training rows first. There are none if each is a document."""
    data = [name for name in files if not _DESCRIPTION.search(name)]
    if options.format == "lines" or not data:
        return []
    formats = {name: format_of(name) for name in data}
    counts = Counter(formats.values())
    chosen = options.format or max(_BINARY_FORMATS, key=counts.__getitem__)
    is_one_table = len(counts) == 1 and None not in counts and all(map(_is_partitioned, data))
    # A few binary files among many documents are strays.
    if counts[chosen] and (options.format or 4 * counts[chosen] >= len(data)):
        parts = [name for name in data if formats[name] == chosen]
    elif options.format or is_one_table or all(map(_SPARK_PART.search, data)):
        parts = data
    else:
        if 2 * counts[None] < len(data):
            usual = max(filter(None, counts), key=counts.__getitem__)
            notes.notice(f"{folder}: each file is one document; --from {usual} reads their rows")
        return []
    has_log = any(os.path.isdir(os.path.join(folder, log)) for log in _TABLE_LOGS)
    if has_log or any(name.endswith(".metadata.json") for name in files):
        raise DataError(
            f"{folder}: it is a Delta, Hudi or Iceberg table, whose files also hold rows that "
            "were deleted; write it out as plain Parquet"
        )
    if skipped := sorted(set(files) - set(parts)):
        notes.notice(f"{folder}: skipped files that are no part of the data: {listed(skipped, 5)}")
    parts = [name for name in parts if os.path.getsize(os.path.join(folder, name))] or parts[:1]
    return sorted(parts, key=lambda name: _split_of(name) != "train")


def parts_sheet(folder: str, parts: list[str], sheets: Iterator[Sheet[View]]) -> Sheet[View]:
    """Join the parts into one sheet. Paths such as `year=2024/` and `train/` add columns."""
    in_paths = [_partitions(name) for name in parts]
    declared = set(chain.from_iterable(in_paths))
    if all(splits := [_split_of(name) for name in parts]):
        in_paths = [{SPLIT: split} | pairs for split, pairs in zip(splits, in_paths, strict=True)]
    rest = zip(sheets, in_paths, strict=True)
    # The first part with rows gives the columns. Only it may be looked at and then read again.
    for first, first_keys in rest:  # noqa: B007
        if next(first.chunks(first.names[:1]), None) is not None:
            break
    keys = list(dict.fromkeys(chain.from_iterable(in_paths)))
    keys = [key for key, at in zip(keys, positions(first.names, keys), strict=True) if at is None]

    def chunks(wanted: list[str]) -> Iterator[View]:
        for sheet, in_path in chain([(first, first_keys)], rest):
            constants = {key: in_path.get(key) for key in keys}
            if sheet.names and not sheet.fields_vary:
                is_held_out = in_path.get(SPLIT) != first_keys.get(SPLIT)
                constants |= dict.fromkeys(_lacking(sheet, first, is_held_out))
            for chunk in sheet.chunks([name for name in wanted if name not in constants]):
                yield replace(chunk, constants=constants)

    names, spare = first.names + keys, [key for key in keys if key not in declared]
    return replace(first, name=folder, names=names, chunks=chunks, keys=keys, spare=spare)


def documents_sheet(folder: str, files: list[str], options: ReadOptions) -> Sheet[View]:
    """Read each file as a document. One that is in no class's folder has no label."""
    ids = [name.encode(errors="replace").decode() for name in files]
    columns = {name: string_array(values) for name, values in _places(folder, ids).items()}

    def chunk(start: int, texts: list[bytes]) -> ArrowChunk:
        cells = pa.array(texts, pa.binary()).view(pa.string())
        try:
            cells.validate(full=True)
        except pa.ArrowInvalid:
            for name, text in zip(files[start:], texts, strict=False):
                block = Block(np.frombuffer(text, np.uint8), 1, True)
                check_text(block, os.path.join(folder, name), options.encoding)
        table = {name: column[start : start + len(texts)] for name, column in columns.items()}
        return ArrowChunk(pa.table(table | {TEXT: cells}), folder, start + 1)

    def chunks() -> Iterator[ArrowChunk]:
        with notes.progress("reading", len(files), "file") as advance:
            texts: list[bytes] = []
            size, prefix = 0, os.path.join(folder, "")
            for done, name in enumerate(files, 1):
                texts.append(read_document(prefix + name, options.encoding))
                size += len(texts[-1])
                if size >= BLOCK_BYTES or done == len(files):
                    yield chunk(done - len(texts), texts)
                    advance(len(texts))
                    texts, size = [], 0

    names, levels = [*columns, TEXT], dict.fromkeys(columns.keys() - {ID})
    sheet = Sheet(
        folder, "", names, restartable(chunks()), levels=levels, text=[TEXT], spare=[SPLIT]
    )
    return viewed(sheet, options)


def _places(folder: str, files: list[str]) -> dict[str, list[Any]]:
    """Return the columns that paths like `CLASS/file` or `train/CLASS/file` give."""
    paths = [name.split("/")[:-1] for name in files]
    splits = {top: _split_of(top) for top in sorted({path[0] for path in paths if path})}
    named = [split for split in splits.values() if split]
    are_splits = 2 * len(named) > len(splits) and ("train" in named or len(named) == len(splits))
    if not (are_splits and any(len(path) > 1 for path in paths)):
        classes = [path[0] if path else None for path in paths]
        return {ID: files, LABEL: classes} if splits else {ID: files}
    notes.notice(
        f"{folder}: the classes are the folders inside {listed(list(splits))}, "
        f"which are the column {SPLIT!r}"
    )
    # One class may be spelled in another way in each split, but within one its folders differ.
    sizes = Counter(path[1] for path in paths if len(path) > 1)
    within = Counter((top, text_key(sub)) for top, sub in {tuple(p[:2]) for p in paths if p[1:]})
    usual = commonest(sizes) if max(within.values()) == 1 else {}
    return {
        ID: files,
        LABEL: [usual.get(path[1], path[1]) if len(path) > 1 else None for path in paths],
        SPLIT: [splits[path[0]] or path[0] if path else None for path in paths],
    }


def _split_of(name: str) -> str | None:
    found = _SPLIT_NAME.search(name)
    return found[1].lower() if found else None


def _is_partitioned(name: str) -> bool:
    """Tell whether no folder on the path could be a class. Hugging Face keeps parts in `data`."""
    levels = name.removeprefix("data/").split("/")[:-1]
    return all(_PARTITION.fullmatch(level) or _split_of(level) for level in levels)


def _partitions(name: str) -> dict[str, str | None]:
    """Read the `KEY=VALUE` folders on a path, as Hive, Spark and Arrow write them."""
    levels = name.encode(errors="replace").decode().split("/")[:-1]
    pairs = (found.groups() for found in map(_PARTITION.fullmatch, levels) if found)
    return {unquote(k): None if v == _MISSING_PARTITION else unquote(v) for k, v in pairs}


def _lacking(part: Sheet[View], first: Sheet[View], is_held_out: bool) -> set[str]:
    """Return the columns that a part lacks. Only another split may lack one, and only its label."""

    def header(sheet: Sheet[View]) -> set[str]:
        """Leave out pandas' index, and the repeats of a column, which vary in Jira's exports."""
        return set(sheet.names).difference(sheet.index, *(c[1:] for c in sheet.repeated.values()))

    lacking = header(first) - header(part)
    if header(part) - header(first) or len(lacking) > is_held_out:
        hint = ", or pass --no-header" * traits_of(format_of(part.name)).is_delimited
        raise DataError(
            f"{part.name}: its columns, {listed(part.names, 5)}, are not those of "
            f"{first.name}; name the files that you want{hint}"
        )
    return lacking


def _files(root: str, inside: str, ancestors: set[str]) -> Iterator[str]:
    with os.scandir(os.path.join(root, inside)) as scan:
        entries = sorted(scan, key=lambda entry: entry.name)
    for entry in entries:
        if is_litter(entry.name):
            continue
        if not entry.is_dir():
            if entry.is_file() or not os.path.exists(entry.path):  # a broken link fails by name
                yield inside + entry.name
        elif (real := os.path.realpath(entry.path)) not in ancestors:
            yield from _files(root, f"{inside}{entry.name}/", ancestors | {real})
