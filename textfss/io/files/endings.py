"""Tell a file's format and compression from its name."""

import re
from os.path import splitext
from pathlib import PurePath

from textfss.options.formats import FORMATS

COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "xz", ".zst": "zstd", ".zstd": "zstd"}
# These are added to the name of a matrix to name the files beside it.
COLUMNS, ROWS, CLASSES = ".columns.tsv", ".rows.tsv", ".classes.tsv"
_ENDINGS = {ending: name for name, format in FORMATS.items() for ending in format.endings}
_LITTER = re.compile(
    r"\..*|(?i:thumbs\.db|desktop\.ini)|__MACOSX"
    # Hadoop, Spark and Dask leave these. Another name with an underscore may be a document's.
    r"|_SUCCESS(\.crc)?|_(common_|spark_)?metadata|_temporary|_delta_log"
    r"|_(committed|started)_.*|.*_\$folder\$",
    re.DOTALL,
)


def is_litter(name: str) -> bool:
    """Tell whether a file or folder is hidden, or is what a system or writer leaves beside data."""
    return bool(_LITTER.fullmatch(name))


def compression_of(path: str) -> str | None:
    return COMPRESSIONS.get(PurePath(path).suffix.lower())


def uncompressed(path: str) -> PurePath:
    return PurePath(path).with_suffix("") if compression_of(path) else PurePath(path)


def format_of(path: str) -> str | None:
    stem, ending = splitext(path.lower())  # several times quicker than a PurePath, for a folder
    return _ENDINGS.get(splitext(stem)[1] if ending in COMPRESSIONS else ending)
