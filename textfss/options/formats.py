"""The file formats."""

from textfss.options.entries import Registry

READERS = Registry(
    "io.formats",
    {
        "arff": "arff.reader:read",
        "csv": "csv.reader:read_csv",
        "fasttext": "plain:read_fasttext",
        "json": "json:read_array",
        "jsonl": "json:read_lines",
        "lines": "plain:read_lines",
        "mtx": "matrix.mtx:read",
        "npz": "matrix.npz:read",
        "parquet": "parquet:read",
        "svmlight": "matrix.svmlight:read",
        "tfss": "tfss:read",
        "tsv": "csv.reader:read_tsv",
        "xlsx": "xlsx:read",
    },
)

WRITERS = Registry(
    "io.formats",
    {
        "arff": "arff.writer:write",
        "csv": "csv.writer:write_csv",
        "jsonl": "json:write",
        "mtx": "matrix.mtx:write",
        "npz": "matrix.npz:write",
        "parquet": "parquet:write",
        "svmlight": "matrix.svmlight:write",
        "tfss": "tfss:write",
        "tsv": "csv.writer:write_tsv",
    },
)

REPORT_FORMATS = ("tsv", "csv", "jsonl")
