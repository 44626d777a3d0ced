"""An output such as out/part-*.tfss: a file for each shard, written by the worker that holds it."""

import os
import re
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

from textfss.cluster.shards import Spread
from textfss.cluster.urls import explained, locate, require_bucket
from textfss.dataset import Batch, Dataset
from textfss.errors import DataError, UsageError
from textfss.formats.plain import write_lines
from textfss.formats.source import is_url
from textfss.formats.target import Outputs
from textfss.formats.writing import write
from textfss.text.tfidf import every_term

_MOVERS = 16  # threads; on an object store, each move waits for a copy


class Parts:
    """They wait in a hidden folder until all are complete. The first is the last to be named."""

    def __init__(self, pattern: str, format: str) -> None:
        self._pattern, self._format = pattern, format
        whole = pattern if is_url(pattern) else os.path.abspath(pattern)
        self._url, _, self._name = whole.rpartition("/")
        if pattern.count("*") != 1 or "*" not in self._name:
            raise UsageError(f"{pattern}: put one * in the file's name, as in out/part-*.tfss")
        require_bucket(self._url + "/")
        self._system, self._folder = locate(self._url + "/")
        is_match = re.compile(".*".join(map(re.escape, self._name.split("*")))).fullmatch
        with explained(pattern):
            # Parts of an earlier run would pass for ours. They may also be our inputs.
            if found := next(filter(is_match, self._names_in(self._folder)), None):
                raise DataError(f"{pattern}: {found} is there already; remove the old parts first")

    def write(self, dataset: Dataset) -> None:
        if dataset.kind == "counts" and self._format != "tfss":
            dataset = every_term(dataset)  # so that all parts have the same columns
        shards = dataset.batches.stored() if isinstance(dataset.batches, Spread) else None
        digits = max(len(str(len(shards.sources))) if shards else 0, 5)
        hidden = f".textfss-{os.urandom(8).hex()}"
        url, name, format = f"{self._url}/{hidden}", self._name, self._format
        head, drafts = replace(dataset, batches=[]), f"{self._folder}/{hidden}"

        def write_part(number: int, batches: Iterable[Batch]) -> None:
            with Outputs() as outputs:
                target = outputs.open(f"{url}/{name.replace('*', f'{number:0{digits}}')}")
                if format == "tokens":
                    write_lines(replace(head, batches=batches), target)
                else:
                    write(replace(head, batches=batches), target, format)

        try:
            with explained(self._pattern):
                self._system.makedirs(drafts, exist_ok=True)
            if shards:
                shards.cluster.wait(written := shards.each(write_part), "writing")
                list(shards.cluster.values(written))  # for their notices
            else:  # some step needed all the rows here
                write_part(0, dataset.batches)
            with explained(self._pattern):
                self._publish(drafts)
        finally:
            with suppress(Exception):
                self._system.rm(drafts, recursive=True)

    def _publish(self, drafts: str) -> None:
        def move(name: str) -> None:
            self._system.mv(f"{drafts}/{name}", f"{self._folder}/{name}")

        first, *rest = self._names_in(drafts)
        try:
            with ThreadPoolExecutor(_MOVERS) as pool:
                list(pool.map(move, rest))
            move(first)
        except Exception:
            for name in rest:
                with suppress(Exception):
                    self._system.rm_file(f"{self._folder}/{name}")
            raise

    def _names_in(self, folder: str) -> list[str]:
        with suppress(FileNotFoundError):
            return sorted(path.rpartition("/")[2] for path in self._system.ls(folder, detail=False))
        return []
