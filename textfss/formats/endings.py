"""What a file's name says about its format."""

from pathlib import PurePath

COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "xz", ".zst": "zstd", ".zstd": "zstd"}
# Added to the name of a matrix, for the files beside it.
COLUMNS, ROWS, CLASSES = ".columns.tsv", ".rows.tsv", ".classes.tsv"
FORMATS = {
    ".arff": "arff",
    ".csv": "csv",
    ".json": "json",
    ".jsonl": "jsonl",
    ".libsvm": "svmlight",
    ".mm": "mtx",
    ".mtx": "mtx",
    ".ndjson": "jsonl",
    ".npz": "npz",
    ".parquet": "parquet",
    ".pq": "parquet",
    ".svm": "svmlight",
    ".svmlight": "svmlight",
    ".tab": "tsv",
    ".tfss": "tfss",
    ".tsv": "tsv",
    ".xls": "xlsx",
    ".xlsm": "xlsx",
    ".xlsx": "xlsx",
}


def compression_of(path: str) -> str | None:
    return COMPRESSIONS.get(PurePath(path).suffix.lower())


def uncompressed(path: str) -> PurePath:
    return PurePath(path).with_suffix("") if compression_of(path) else PurePath(path)


def format_of(path: str) -> str | None:
    return FORMATS.get(uncompressed(path).suffix.lower())


def is_litter(name: str) -> bool:
    return name.startswith(".") or name in ("Thumbs.db", "desktop.ini", "__MACOSX", "_SUCCESS")
