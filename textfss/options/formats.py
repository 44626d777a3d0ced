"""One record for each file format says all that the rest of the package knows about it."""

from typing import NamedTuple

from textfss.options.entries import Registry


class Format(NamedTuple):
    """A format names its code as "module:function" inside `io.formats`, to be loaded on demand."""

    endings: tuple[str, ...] = ()  # in lower case, each with its dot
    reader: str = ""  # (Source, ReadOptions) -> Sheet or Dataset
    writer: str = ""  # (Dataset, Target) -> None
    signature: bytes = b""  # a regex for its first bytes, tried if the ending names no format
    signature_beats_ending: bool = False
    is_binary: bool = False  # not printed on a terminal, and in a folder not taken for a document
    is_zip: bool = False  # stored as a zip file, which must not be unpacked as an archive
    is_delimited: bool = False  # --no-header and --delimiter apply to it
    holds_text: bool = True  # if not, its writer is never given a corpus
    holds_recipe: bool = False  # if not, its writer gets term counts as a matrix of all terms
    applies_where: bool = False  # its reader returns a dataset that --where has already filtered
    record_start: bytes = b""  # one byte; a cluster may cut a file at any line that starts with it


# Signatures are tried in this order. It also breaks a tie between binary formats in a folder.
FORMATS: dict[str, Format] = {
    "parquet": Format(
        (".parquet", ".pq"),
        "parquet:read",
        "parquet:write",
        signature=rb"PAR1[\x00-\x1f]",
        signature_beats_ending=True,
        is_binary=True,
    ),
    "xlsx": Format(
        (".xlsx", ".xlsm", ".xls"),
        "xlsx:read",
        signature=rb"(?s)PK\x03\x04(?!.{26}\w+\.npy)",
        is_binary=True,
        is_zip=True,
    ),
    "tfss": Format(
        (".tfss",),
        "tfss:read",
        "tfss:write",
        signature=rb"\xff\xff\xff\xff",
        signature_beats_ending=True,
        is_binary=True,
        holds_recipe=True,
    ),
    "npz": Format(
        (".npz",),
        "matrix.npz:read",
        "matrix.npz:write",
        signature=rb"(?s)PK\x03\x04.{26}\w+\.npy",
        is_binary=True,
        is_zip=True,
        holds_text=False,
    ),
    "mtx": Format(
        (".mtx", ".mm"), "matrix.mtx:read", "matrix.mtx:write", rb"%%MatrixMarket", holds_text=False
    ),
    "fasttext": Format(
        reader="plain:read_fasttext",
        signature=rb"\s*(?:__label__|[^\r\n{]*[ \t]__label__\S+[ \t]*[\r\n])",
    ),
    "json": Format((".json",), "json:read_array", signature=rb'\s*\[\s*[{"\]]'),
    "jsonl": Format(
        (".jsonl", ".ndjson"), "json:read_lines", "json:write", rb'\s*\{\s*["}]', record_start=b"{"
    ),
    "arff": Format(
        (".arff",),
        "arff.reader:read",
        "arff.writer:write",
        signature=rb"(?i)(?:\s|%[^\r\n]*+)*+@relation\s",
        applies_where=True,
    ),
    "svmlight": Format(
        (".svm", ".svmlight", ".libsvm"),
        "matrix.svmlight:read",
        "matrix.svmlight:write",
        signature=rb"(?:#[^\r\n]*+\s+)*+[-+\d.,]*(?:[ \t]+(?:\d+|qid):[-+\d.eE]+)+[ \t]*[\r\n#]",
        holds_text=False,
    ),
    "csv": Format((".csv",), "csv.reader:read_csv", "csv.writer:write_csv", is_delimited=True),
    "tsv": Format(
        (".tsv", ".tab"), "csv.reader:read_tsv", "csv.writer:write_tsv", is_delimited=True
    ),
    "lines": Format(reader="plain:read_lines"),  # it claims no ending: .txt may hold any format
}

READERS = Registry("io.formats", {n: f.reader for n, f in sorted(FORMATS.items()) if f.reader})
WRITERS = Registry("io.formats", {n: f.writer for n, f in sorted(FORMATS.items()) if f.writer})
REPORT_FORMATS = ("tsv", "csv", "jsonl")


def traits_of(name: str | None) -> Format:
    """Return the record of a format, or the default traits for None or an unknown name."""
    return FORMATS.get(name or "", Format())
