"""Any input, or several at once, as one dataset."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from textfss import notes
from textfss.dataset import Batch, Dataset
from textfss.errors import DataError
from textfss.formats.endings import format_of, uncompressed
from textfss.formats.joining import join
from textfss.formats.options import ReadOptions
from textfss.formats.source import STDIN, Source, is_url, open_source
from textfss.labels import no_labels
from textfss.registry import READERS

_BINARY_SIGNS = {"tfss": rb"\xff\xff\xff\xff", "parquet": rb"PAR1[\x00-\x1f]"}
_SIGNS = {
    "npz": rb"(?s)PK\x03\x04.{26}\w+\.npy",
    "xlsx": rb"PK\x03\x04",
    "mtx": rb"%%MatrixMarket",
    "json": rb'\s*\[\s*[{"\]]',
    "jsonl": rb'\s*\{\s*["}]',
    "arff": rb"(?i)(?:\s|%[^\r\n]*+)*+@relation\s",
    "svmlight": rb"(?:#[^\r\n]*+\s+)*+[-+\d.,]*(?:[ \t]+(?:\d+|qid):[-+\d.eE]+)+[ \t]*[\r\n#]",
}
_HEADER = rb"""(?i)(?:[^\r\n]*[,;\t|])?\s*"?_?(?:text|labels?|class|id)"?[ ]*[,;\t|\r\n]"""


def read(
    paths: Sequence[str], options: ReadOptions, opener: Callable[[str], Source] = open_source
) -> Dataset:
    """No paths, or "-", is standard input. A corpus streams; a table is loaded at once."""
    paths, sizes = sized(paths or [STDIN])
    prefixes = dict(zip(paths, id_prefixes(paths), strict=True))
    sources: list[Source] = []

    def read_one(path: str) -> Dataset:
        if os.path.isdir(path):
            from textfss.formats.plain import read_folder

            return read_folder(path, options)
        sources.append(source := opener(path))
        if len(paths) > 1:
            source.id_prefix = prefixes[path]
        dataset = READERS[options.format or _format_of(source, options)](source, options)
        if isinstance(dataset.batches, list):
            source.close()
        if not isinstance(dataset.batches, Iterator):
            return dataset
        return replace(dataset, batches=_closing(dataset.batches, source))

    first = read_one(paths[0])
    dataset = first if len(paths) == 1 else join(first, map(read_one, paths[1:]), len(paths))
    if options.no_label:
        dataset = _without_labels(dataset)
    if dataset.kind != "corpus" or not sources:
        return dataset

    def watched() -> Iterator[Batch]:
        with notes.progress("reading", sum(sizes) if all(sizes) else None, "B") as advance:
            done = 0
            for batch in dataset.batches:
                position = sum(source.raw.position for source in sources)
                advance(position - done)
                done = position
                yield batch

    return replace(dataset, batches=watched())


def sized(paths: Sequence[str]) -> tuple[list[str], list[int]]:
    """The paths and their sizes, with each URL replaced by the files that it matches."""
    found: list[tuple[str, int]] = []
    for path in paths:
        if is_url(path):
            from textfss.cluster.urls import matches

            found += matches(path).items()
        else:
            found.append((path, 0 if path == STDIN else os.stat(path).st_size))
    return [path for path, _ in found], [size for _, size in found]


def id_prefixes(paths: list[str]) -> list[str]:
    """What the rows of each file are named after: its name, or its path if names repeat."""
    names = ["stdin" if path == STDIN else uncompressed(path).name for path in paths]
    return paths if len(set(names)) < len(names) else names


def _without_labels(dataset: Dataset) -> Dataset:
    roles = dataset.recipe.roles
    roles = replace(roles, label=None, nominal=[n for n in roles.nominal if n != roles.label])
    recipe = replace(dataset.recipe, roles=roles, classes=[])
    return dataset.map(lambda batch: replace(batch, labels=no_labels(len(batch))), recipe=recipe)


def _closing(batches: Iterator[Batch], source: Source) -> Iterator[Batch]:
    yield from batches
    source.close()


def _format_of(source: Source, options: ReadOptions) -> str:
    head = source.peek(1 << 16).removeprefix(b"\xef\xbb\xbf")
    binary = (name for name, sign in _BINARY_SIGNS.items() if re.match(sign, head))
    if found := next(binary, None) or format_of(source.path):
        return found
    is_txt = uncompressed(source.path).suffix.lower() in (".txt", ".text")
    if not head and not (is_txt and options.fitted):
        hint = "; did the command before this one fail?" if source.path == STDIN else ""
        raise DataError(f"{source.name}: it is empty{hint}")
    if found := next((name for name, sign in _SIGNS.items() if re.match(sign, head)), None):
        return found
    has_columns = options.text or options.label or options.delimiter or options.header is not None
    if has_columns or re.match(_HEADER, head):
        return "csv"
    if is_txt:
        return "lines"
    raise DataError(f"{source.name}: cannot tell its format; pass --from csv, lines or another")
