"""What a command reads."""

import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from textfss.cli.values import STANDARD
from textfss.runtime.errors import UsageError

if TYPE_CHECKING:
    from fractions import Fraction

    from textfss.cluster.tasks import Cluster
    from textfss.data.dataset import Dataset, Roles
    from textfss.learning.labelled import Labelled
    from textfss.text.passes import TextOptions


class Input:
    def __init__(self, other_files: list[str]) -> None:
        self.files = list(other_files)  # all that are read, which no output may replace
        self.cluster: Cluster | None = None
        self._best: str | None = None

    def set_source(self, inputs: Sequence[str], fitted: str | None = None, **reading: Any) -> None:
        self._paths, self._reading = inputs or [STANDARD], reading
        self.files += [*self._paths, *filter(None, [fitted])]
        self._fitted = fitted
        if not inputs and os.isatty(0):
            raise UsageError("no input: name a file, or pipe data in")

    def set_best(self, best: str | None, share: "Fraction | None") -> None:
        if share is not None and not best:
            raise UsageError("--share is the share of the rows that --best takes")
        self._best, self._share = best, share

    def read(
        self,
        fitted: "Roles | None" = None,
        paths: Sequence[str] = (),
        adjust: Callable[[Any], Any] = lambda options: options,
    ) -> "Dataset":
        from textfss.io.formats.reading import read
        from textfss.io.sheets.options import ReadOptions

        options = adjust(ReadOptions(**self._reading, fitted=fitted))
        if self.cluster:
            from textfss.cluster import shards

            return shards.read(self.cluster, paths or self._paths, options)
        return read(paths or self._paths, options)

    def read_columns(self, text: "TextOptions") -> "Dataset":
        """The input as a matrix: after the missing text passes, and with `--best` applied."""
        from textfss.text.passes import with_columns

        return self.with_best(with_columns(self.read(), text))

    def read_labelled(self, text: "TextOptions", seed: int, bins: int | None = None) -> "Labelled":
        from textfss.learning.labelled import Labelled

        return Labelled(self.read_columns(text), seed, bins)

    def with_best(self, dataset: "Dataset") -> "Dataset":
        if not self._best:
            return dataset
        from textfss.learning.best import best_and_rest

        return best_and_rest(dataset, self._best == "high", self._share)

    def read_fitted(self) -> "Dataset":
        from textfss.io.formats.reading import read
        from textfss.io.sheets.options import ReadOptions

        assert self._fitted
        if self._fitted == STANDARD and STANDARD in self._paths:
            raise UsageError("standard input can bring the fitted file or the new data, not both")
        return read([self._fitted], ReadOptions(format="tfss")).without_rows()
