"""Read any input, or several at once, as one dataset."""

import codecs
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import PurePath
from typing import Any, TypeVar

from textfss.data.dataset import Batch, Dataset, Dialect
from textfss.data.labels import no_labels
from textfss.io.files.blocks import BLOCK_BYTES, is_utf8
from textfss.io.files.endings import format_of, uncompressed
from textfss.io.files.source import STDIN, Source, open_source
from textfss.io.files.urls import is_url, matches
from textfss.io.formats.joining import join
from textfss.io.sheets.interpret import interpret
from textfss.io.sheets.options import ReadOptions
from textfss.io.sheets.retype import merge_table
from textfss.io.sheets.sheet import Sheet
from textfss.io.sheets.view import View, viewed
from textfss.io.sheets.where import filter_dataset
from textfss.options.formats import FORMATS, READERS, traits_of
from textfss.runtime import notes
from textfss.runtime.errors import DataError

Item = TypeVar("Item")

_HEADER = rb"""(?i)(?:[^\r\n]*[,;\t|])?\s*"?_?(?:text|labels?|class|id)"?[ ]*[,;\t|\r\n]"""


@dataclass(frozen=True)
class Files:
    """Reads a corpus on disk again for each pass, which is cheaper than keeping a copy."""

    paths: list[str]
    open: Callable[[], Dataset]

    def __iter__(self) -> Iterator[Batch]:
        with notes.muted():  # What was guessed has been said.
            return iter(self.open().batches)


def read(
    paths: Sequence[str], options: ReadOptions, opener: Callable[[str], Source] = open_source
) -> Dataset:
    """Read the paths, or standard input for none or "-". A corpus streams; a table is loaded."""
    paths, sizes = sized(paths or [STDIN])
    prefixes = dict(zip(paths, id_prefixes(paths), strict=True))
    sources: list[Source] = []

    def open_file(path: str, id_prefix: str | None, options: ReadOptions) -> Dataset | Sheet[View]:
        sources.append(source := opener(path))
        source.id_prefix = id_prefix or source.id_prefix
        return _opened(source, options)

    def read_one(path: str, options: ReadOptions) -> Dataset:
        if os.path.isdir(path):
            return _read_folder(path, options, open_file)
        found = open_file(path, prefixes[path] if len(paths) > 1 else None, options)
        return found if isinstance(found, Dataset) else interpret(found, options)

    dataset = read_one(paths[0], options)
    if len(paths) > 1:
        later = replace(options, first_input=dataset.recipe.roles)
        inputs = chain([dataset], (read_one(path, later) for path in paths[1:]))
        named = map(from_source, inputs, source_names(paths))
        dataset = join(next(named), named, len(paths))
    dataset = finish(dataset, options)
    if dataset.kind != "corpus" or not sources:
        return dataset

    def watched() -> Iterator[Batch]:
        with notes.progress("reading", sum(sizes) if all(sizes) else None, "B") as advance:
            done = in_earlier_files = 0
            for batch in dataset.batches:
                in_earlier_files += sum(source.raw.position for source in sources[:-1])
                del sources[:-1]
                position = in_earlier_files + sources[0].raw.position
                advance(position - done)
                done = position
                yield batch

    return replace(dataset, batches=watched())


def finish(dataset: Dataset, options: ReadOptions) -> Dataset:
    """Do what needs all the inputs. New data is left to take its spellings from the recipe."""
    if options.no_label:
        dataset = _without_labels(dataset)
    is_raw_table = not (dataset.is_text or dataset.recipe.steps or options.fitted)
    return merge_table(dataset) if is_raw_table else dataset


def sized(paths: Sequence[str]) -> tuple[list[str], list[int]]:
    """Return the paths and their sizes, with each URL replaced by the files that it matches."""
    found: list[tuple[str, int]] = []
    for path in paths:
        if is_url(path):
            found += matches(path).items()
        else:
            is_file = path != STDIN and not os.path.isdir(path)
            found.append((path, os.stat(path).st_size if is_file else 0))
    return [path for path, _ in found], [size for _, size in found]


def id_prefixes(paths: list[str]) -> list[str]:
    """Return what each file's rows are named after: its name, or its path if names repeat."""
    names = ["stdin" if path == STDIN else uncompressed(path).name for path in paths]
    return paths if len(set(names)) < len(names) else names


def source_names(paths: list[str]) -> list[str]:
    """Name several inputs as briefly as keeps them apart: without folders and endings, or whole."""
    whole = ["stdin" if path == STDIN else path.rstrip("/" + os.sep) for path in paths]
    names = [PurePath(path).name for path in whole]
    stems = [
        n if os.path.isdir(p) else uncompressed(n).stem for n, p in zip(names, whole, strict=True)
    ]
    found = next(tried for tried in (stems, names, whole) if len(set(tried)) == len(set(whole)))
    pairs = zip(found, paths, strict=True)
    return [(name or path).encode(errors="replace").decode() for name, path in pairs]


def from_source(dataset: Dataset, source: str) -> Dataset:
    marked = (replace(batch, source=source) for batch in dataset.batches)
    return replace(dataset, batches=list(marked) if isinstance(dataset.batches, list) else marked)


def _without_labels(dataset: Dataset) -> Dataset:
    roles = dataset.recipe.roles
    nominal = [name for name in roles.nominal if name != roles.label]
    roles = replace(roles, label=None, flags=[], nominal=nominal)
    recipe = replace(dataset.recipe, roles=roles, classes=[])
    return dataset.map(lambda batch: replace(batch, labels=no_labels(len(batch))), recipe=recipe)


def _opened(source: Source, options: ReadOptions) -> Dataset | Sheet[View]:
    """Call the format's reader. It gives a dataset, or a sheet whose columns have no roles yet."""
    options = _with_fitted_encoding(source, options)
    format = options.format or _format_of(source, options)
    if format not in READERS:
        raise DataError(f"{source.name}: textfss does not read {format}; see --from")
    found = READERS[format](source, options)
    if isinstance(found, Sheet):
        sheet = viewed(found, options)
        return replace(sheet, chunks=lambda wanted: _closing(sheet.chunks(wanted), source))
    if isinstance(found.batches, list):
        source.close()
    else:
        found = replace(found, batches=_closing(found.batches, source))
    return found if FORMATS[format].applies_where else filter_dataset(found, options)


def _read_folder(
    folder: str,
    options: ReadOptions,
    open_file: Callable[[str, str, ReadOptions], Dataset | Sheet[View]],
) -> Dataset:
    from textfss.io.formats import folders

    files = folders.files_in(folder)
    if not (parts := folders.table_parts(folder, files, options)):
        corpus = interpret(folders.documents_sheet(folder, files, options), options)
        roles = replace(corpus.recipe.roles, id=None, text=[])  # those are no columns of the user's
        return replace(corpus, recipe=replace(corpus.recipe, roles=roles))

    opened: Any = (open_file(os.path.join(folder, name), name, options) for name in parts)
    if isinstance(first := next(opened), Dataset):
        return replace(join(first, opened, len(parts)), name=folder)
    return interpret(folders.parts_sheet(folder, parts, chain([first], opened)), options)


def _closing(items: Iterable[Item], source: Source) -> Iterator[Item]:
    yield from items
    source.close()


def _with_fitted_encoding(source: Source, options: ReadOptions) -> ReadOptions:
    """Give a new file that is not UTF-8 the encoding that was named for the fitted one."""
    fitted = options.fitted.dialect.encoding if options.fitted else options.encoding
    if is_utf8(options.encoding) and not is_utf8(fitted):
        try:
            codecs.utf_8_decode(source.peek(BLOCK_BYTES))
        except UnicodeDecodeError:
            return replace(options, encoding=fitted)
    return options


def _by_signature(head: bytes, beats_ending: bool) -> str | None:
    tried = {n: f.signature for n, f in FORMATS.items() if f.signature_beats_ending == beats_ending}
    return next((name for name, regex in tried.items() if regex and re.match(regex, head)), None)


def _format_of(source: Source, options: ReadOptions) -> str:
    head = source.peek(1 << 16).removeprefix(b"\xef\xbb\xbf")
    if found := _by_signature(head, beats_ending=True) or format_of(source.filename):
        return found
    if head[257:263] in (b"ustar\0", b"ustar "):
        raise DataError(f"{source.name}: it is a tar archive; unpack it, and name what it holds")
    is_txt = uncompressed(source.filename).suffix.lower() in (".txt", ".text")
    if not head and not (is_txt and options.fitted):
        hint = "; did the command before this one fail?" if source.path == STDIN else ""
        raise DataError(f"{source.name}: it is empty{hint}")
    if found := _by_signature(head, beats_ending=False):
        return found
    has_columns = options.text or options.label or options.delimiter or options.header is not None
    if has_columns or re.match(_HEADER, head):
        return "csv"
    fitted = options.fitted.dialect if options.fitted else Dialect()
    was_delimited = traits_of(fitted.format).is_delimited
    had_columns = was_delimited or fitted.delimiter or fitted.header is not None
    # Prose has commas too, but seldom another delimiter on every line.
    lines = head.splitlines()[:-1] or [head]
    is_delimited = any(all(byte in line for line in lines if line) for byte in b"\t;|")
    if had_columns and (is_delimited or not is_txt):
        return "csv"
    if is_txt:
        return "lines"
    if fitted.format:
        return fitted.format
    raise DataError(
        f"{source.name}: cannot tell its format; name it, as in --from csv or --from lines"
    )
