"""This package is the Python API. It only parses arguments and passes them on to the library."""

from typing import Any, Unpack

from textfss.api.arguments import READING, ReadingArrays, door, parsed
from textfss.api.data import Data, reduced
from textfss.api.report import Report
from textfss.api.sources import Source, dataset_of
from textfss.options.commands import LIMITS, OPTIONS
from textfss.options.method import Selecting
from textfss.options.option import declared
from textfss.options.registry import DEFAULT_TOP
from textfss.options.text import FirstPass, Vocabulary
from textfss.options.unused import point_out_unused
from textfss.runtime import parallel, spool

__all__ = ["Data", "Report", "limit", "read", "reduce"]


class Reducing(Selecting, FirstPass, Vocabulary, ReadingArrays, total=False):
    pass


@door
def read(source: Source, labels: Any = None, **options: Unpack[ReadingArrays]) -> Data:
    """Read a path or a list of `Path`s, a list of texts, an array, or a data frame.

    An array may be numpy's or scipy's, and a frame pandas's, polars's or Arrow's. `labels` has an
    entry for each row: a label, a list of them, or None. Files and frames have their own.
    """
    return Data(dataset_of(source, labels, parsed(READING, options)))


@door
def reduce(
    source: Source,
    labels: Any = None,
    top: int | str = DEFAULT_TOP,
    *,
    stability: int | None = None,
    **options: Unpack[Reducing],
) -> Report:
    """Do the main job: find a corpus's top terms. The report's `data` is their matrix.

    `source` is a `Data`, or anything that `read` takes.
    """
    given = parsed(
        OPTIONS["reduce"] | declared(Reducing), {**options, "top": top, "stability": stability}
    )
    point_out_unused("reduce", given)
    reading = {name: given[name] for name in given.keys() & READING}
    is_ready = isinstance(source, Data) and labels is None and not reading
    if type(given.get("group")) is str:  # It is a column's name.
        reading["group"] = given["group"]
    return reduced(source if is_ready else Data(dataset_of(source, labels, reading)), given)


@door
def limit(jobs: int | None = None, memory: int | str | None = None) -> None:
    """Set the threads, and the bytes (or a size such as "2G") that the text passes may use.

    The limits hold for the whole process. None is the default.
    """
    settings = parsed(LIMITS, {"jobs": jobs, "memory": memory})
    parallel.set_jobs(settings.get("jobs"))
    spool.set_memory(settings.get("memory"))
