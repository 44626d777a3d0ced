"""The Python API. It only checks arguments and passes them on, as the command line does."""

from typing import Any, Unpack

from textfss import parallel, spool
from textfss.api.arguments import Reading, Selecting, checked
from textfss.api.data import Data
from textfss.api.report import Report
from textfss.api.sources import Source, dataset_of
from textfss.registry import DEFAULT_TOP

__all__ = ["Data", "Report", "limit", "read", "reduce"]


def read(source: Source, labels: Any = None, **options: Unpack[Reading]) -> Data:
    """Data from a path or a list of `Path`s, a list of texts, an array, or a data frame.

    An array may be numpy's or scipy's, and a frame pandas's, polars's or Arrow's. `labels` has an
    entry for each row: a label, a list of them, or None. Files and frames have their own.
    """
    return Data(dataset_of(source, labels, options))


def reduce(
    source: Source | Data,
    labels: Any = None,
    top: int | str = DEFAULT_TOP,
    **options: Unpack[Selecting],
) -> Report:
    """The main job: a corpus's top terms. The report's `data` is the matrix of those terms."""
    is_ready = isinstance(source, Data) and labels is None
    return (source if is_ready else read(source, labels)).reduce(top, **options)


def limit(jobs: int | None = None, memory: int | None = None) -> None:
    """Set the threads, and the bytes that the text passes may use. None is the default."""
    checked({"jobs": jobs, "memory": memory})
    parallel.set_jobs(jobs)
    spool.set_memory(memory)
