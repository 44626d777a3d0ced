"""Write an output such as out/part-*.tfss, where each shard's worker writes that shard's file."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from textfss.cluster.shards import Spread
from textfss.cluster.tasks import Future
from textfss.data.dataset import Batch, Dataset
from textfss.io.files.patterns import is_match
from textfss.io.files.target import Outputs, Target
from textfss.io.files.urls import abort_uploads, explained, is_url, locate, move, require_bucket
from textfss.io.formats.plain import write_lines
from textfss.io.formats.writing import write
from textfss.options.formats import traits_of
from textfss.runtime import drafts
from textfss.runtime.errors import DataError, UsageError
from textfss.text.tfidf import every_term

_MOVERS = 16  # threads; on an object store, each move waits for a copy


class Parts:
    """Parts wait in a hidden folder until all are complete, and the first is moved out last."""

    def __init__(self, pattern: str, format: str) -> None:
        self._pattern, self._format = pattern, format
        whole = pattern if is_url(pattern) else Path(os.path.abspath(pattern)).as_posix()
        self._url, _, self._name = whole.rpartition("/")
        if pattern.count("*") != 1 or "*" not in self._name:
            raise UsageError(f"{pattern}: put one * in the file's name, as in out/part-*.tfss")
        require_bucket(self._url + "/")
        self._system, self._folder = locate(self._url + "/")
        with explained(pattern):
            # Parts of an earlier run would pass for ours. They may also be our inputs.
            for name in self._names_in(self._folder):
                if is_match(self._name, name):
                    raise DataError(
                        f"{pattern}: {name} is there already; remove the old parts first"
                    )

    def write(self, dataset: Dataset) -> None:
        if dataset.kind == "counts" and not traits_of(self._format).holds_recipe:
            dataset = every_term(dataset)  # so that all parts have the same columns
        format = self._format
        self.write_each(
            dataset, write_lines if format == "tokens" else partial(write, format=format)
        )

    def write_each(self, dataset: Dataset, writer: Callable[[Dataset, Target], object]) -> None:
        shards = dataset.batches.stored() if isinstance(dataset.batches, Spread) else None
        digits = max(len(str(len(shards.sources))) if shards else 0, 5)
        hidden = drafts.name()
        url, name = f"{self._url}/{hidden}", self._name
        head, waiting = replace(dataset, batches=[]), f"{self._folder}/{hidden}"

        def write_part(number: int, batches: Iterable[Batch]) -> None:
            with Outputs() as outputs:
                target = outputs.open(f"{url}/{name.replace('*', f'{number:0{digits}}')}")
                writer(replace(head, batches=batches), target)

        tasks: list[Future] = []
        published: list[str] = []  # removed on failure, until the first part is published too
        movers = ThreadPoolExecutor(_MOVERS)

        def clear() -> None:
            movers.shutdown(cancel_futures=True)
            if shards:
                shards.cluster.cancel(tasks)
            self._remove(waiting, published)

        def publish(name: str) -> None:
            published.append(target := f"{self._folder}/{name}")
            move(self._system, f"{waiting}/{name}", target)

        with drafts.removed_by(clear, is_remote=True):
            with explained(self._pattern):
                self._system.makedirs(waiting, exist_ok=True)
            if shards:
                tasks += shards.each(write_part)
                shards.cluster.wait(tasks, "writing")
                list(shards.cluster.values(tasks))  # for their notices
            else:  # some step needed all the rows here
                write_part(0, dataset.batches)
            with explained(self._pattern):
                first, *rest = self._names_in(waiting)
                list(movers.map(publish, rest))
                movers.submit(publish, first).result()
            published.clear()

    def _remove(self, folder: str, files: list[str]) -> None:
        """Remove `files` and `folder` file by file, since fsspec's `rm` reads names as patterns."""

        def remove(path: str) -> None:
            with suppress(Exception):
                self._system.rm_file(path)

        with suppress(Exception):  # the credentials may not allow it
            abort_uploads(self._system, folder)
        with ThreadPoolExecutor(_MOVERS) as pool:
            pool.map(remove, reversed(files))
            pool.map(remove, self._system.find(folder))
        self._system.rmdir(folder)

    def _names_in(self, folder: str) -> list[str]:
        with suppress(FileNotFoundError):
            return sorted(path.rpartition("/")[2] for path in self._system.ls(folder, detail=False))
        return []
