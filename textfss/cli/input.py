"""Reads a command's input, and takes it through the text passes that it lacks."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

from textfss.cli.parameters import STANDARD
from textfss.options.method import Method
from textfss.options.option import Settings
from textfss.options.registry import BOILERPLATE
from textfss.options.text import TextOptions
from textfss.runtime.errors import UsageError

if TYPE_CHECKING:
    from textfss.cluster.tasks import Cluster
    from textfss.data.dataset import Dataset, Roles
    from textfss.learning.labelled import Labelled


class Input:
    def __init__(self, settings: Settings, other_files: list[str]) -> None:
        if "share" in settings and "best" not in settings:
            raise UsageError("--share is the share of the rows that --best takes")
        if not settings["inputs"] and os.isatty(0):
            raise UsageError("no input: name a file, or pipe data in")
        self._settings, self._paths = settings, settings["inputs"] or [STANDARD]
        self.cluster: Cluster | None = None
        # No output may replace any of these.
        self.files = [*other_files, *self._paths, *filter(None, [settings.get("fitted_path")])]

    def read(
        self,
        fitted: "Roles | None" = None,
        paths: Sequence[str] = (),
        adjust: Callable[[Any], Any] = lambda options: options,
    ) -> "Dataset":
        from textfss.io.files.endings import uncompressed
        from textfss.io.formats.reading import Files, read
        from textfss.io.sheets.options import ReadOptions

        options = adjust(Settings(self._settings, fitted=fitted).make(ReadOptions))
        if self.cluster:
            from textfss.cluster import shards

            return shards.read(self.cluster, paths or self._paths, options)
        dataset = read(paths := list(paths or self._paths), options)
        # Boilerplate needs two passes, and reading a plain file again costs less than a copy.
        are_plain = all(
            p != STANDARD and os.path.isfile(p) and uncompressed(p) == PurePath(p) for p in paths
        )
        if dataset.kind == "corpus" and are_plain and self._settings.get("strip") == [BOILERPLATE]:
            return replace(dataset, batches=Files(paths, lambda: read(paths, options)))
        return dataset

    def read_columns(self) -> "Dataset":
        """Read the input as a matrix: after the missing text passes, and with `--best` applied."""
        from textfss.text.passes import with_columns

        return self.with_best(with_columns(self.read(), self._settings.make(TextOptions)))

    def read_labelled(self) -> "Labelled":
        from textfss.learning.labelled import Labelled

        return Labelled(self.read_columns(), self._settings.make(Method))

    def with_best(self, dataset: "Dataset") -> "Dataset":
        if not (best := self._settings.get("best")):
            return dataset
        from textfss.learning.best import best_and_rest

        return best_and_rest(dataset, best == "high", self._settings.get("share"))

    def read_fitted(self, path: str) -> "Dataset":
        from textfss.io.formats.reading import read
        from textfss.io.sheets.options import ReadOptions

        if path == STANDARD and STANDARD in self._paths:
            raise UsageError("standard input can bring the fitted file or the new data, not both")
        return read([path], ReadOptions(format="tfss")).without_rows()
