"""Pass 3: keeps the chosen columns."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from textfss.data.align import align
from textfss.data.columns import Columns, positions
from textfss.data.dataset import Dataset, Step
from textfss.learning.labelled import Labelled
from textfss.options.method import Method
from textfss.options.registry import SELECTORS
from textfss.runtime import notes
from textfss.runtime.errors import DataError, counted, listed
from textfss.selection.ranking import Ranking

BY_NAME = "name"


@dataclass(frozen=True)
class Select(Step):
    kind = "select"

    by: str
    columns: Columns

    @property
    def uses_labels(self) -> bool:
        return self.by not in SELECTORS or SELECTORS.entry(self.by).needs_labels

    def describe(self) -> str:
        return f"{counted(len(self.columns), 'column')} by {self.by}"

    def transform(self, dataset: Dataset) -> Dataset:
        return align(dataset, self.columns)


def by_name(dataset: Dataset, names: Sequence[str], seed: int) -> Ranking:
    """Choose just these columns, in this order. A term goes by its stem."""
    found = positions(dataset.columns.names, names)
    if missing := [name for name, at in zip(names, found, strict=True) if at is None]:
        raise DataError(
            f"{dataset.name}: --feature names no such columns: {listed(missing)}; rank lists them"
        )
    chosen = np.array(list(dict.fromkeys(found)))
    return Ranking(
        Labelled(dataset, Method(seed=seed), needs_labels=False), chosen, np.zeros(len(chosen))
    )


def keep_ranked(ranking: Ranking, by: str) -> Dataset:
    """Cut the dataset down to the ranked columns, in their order."""
    dataset = ranking.data.as_given
    columns = dataset.columns.take(ranking.chosen.tolist())
    notes.tally(**{"terms_kept" if columns.terms else "columns_kept": len(columns)})
    return Select(by, columns.plain()).apply(dataset)
