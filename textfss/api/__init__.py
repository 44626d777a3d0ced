"""The Python API. It only checks arguments and passes them on, as the command line does."""

from typing import Any, Unpack

from textfss.api.arguments import (
    FirstPass,
    Reading,
    Reducing,
    SecondPass,
    Selecting,
    checked,
    those_for,
)
from textfss.api.data import Data
from textfss.api.report import Report
from textfss.api.sources import Source, dataset_of
from textfss.options.registry import DEFAULT_TOP
from textfss.runtime import parallel, spool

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
    **options: Unpack[Reducing],
) -> Report:
    """The main job: a corpus's top terms. The report's `data` is the matrix of those terms."""
    checked(options, Reducing)
    reading, first, second = (those_for(own, options) for own in (Reading, FirstPass, SecondPass))
    is_ready = isinstance(source, Data) and labels is None and not reading
    data = source if is_ready else read(source, labels, **reading)
    data = data.tokenize(**first) if first else data
    if second.keys() - {"keep"} or "vocab" in options:
        data = data.tfidf(options.get("vocab"), **second)
    return data.reduce(top, **those_for(Selecting, options))


def limit(jobs: int | None = None, memory: int | None = None) -> None:
    """Set the threads, and the bytes that the text passes may use. None is the default."""
    checked({"jobs": jobs, "memory": memory})
    parallel.set_jobs(jobs)
    spool.set_memory(memory)
