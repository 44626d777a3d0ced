"""Turn a numeric label into two classes: the best rows, and the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from textfss.arrays.offsets import offsets_of
from textfss.arrays.strings import string_array
from textfss.data.dataset import Batch, Dataset, Step
from textfss.data.labels import Classes, label_lists, labels_per_row
from textfss.io.sheets.numbers import WORD, parse_numbers
from textfss.learning.discretize import number_text
from textfss.runtime import notes
from textfss.runtime.errors import DataError, shown

BEST, REST = "best", "rest"
SHARE = Fraction(1, 5)


@dataclass(frozen=True)
class BestAndRest(Step):
    kind = "best"

    is_high: bool
    threshold: float  # the worst label that still counts as best

    def describe(self) -> str:
        return f"{BEST} is {'>=' if self.is_high else '<='} {number_text(self.threshold)}"

    def transform(self, dataset: Dataset) -> Dataset:
        def relabel(batch: Batch) -> Batch:
            numbers = parse_numbers(batch.labels.flatten()).values[:, 0]
            is_best = numbers >= self.threshold if self.is_high else numbers <= self.threshold
            known = ~np.isnan(numbers)
            offsets = offsets_of(known)[offsets_of(labels_per_row(batch.labels))]
            names = string_array([REST, BEST]).take(is_best[known].astype(np.int8))
            return replace(batch, labels=label_lists(offsets, names))

        return dataset.map(relabel, recipe=replace(dataset.recipe, classes=[BEST, REST]))


def best_and_rest(dataset: Dataset, is_high: bool, share: Fraction | None = None) -> Dataset:
    """Label about a `share` of the rows best: as near to it as keeps equal numbers together."""
    dataset = dataset.stored()
    classes = Classes.of(batch.labels for batch in dataset.batches)
    parsed = parse_numbers(string_array(classes.names))
    if (kinds := parsed.kinds[:, 0]).max(initial=0) == WORD:
        word = shown(classes.names[kinds.argmax()])
        raise DataError(f"{dataset.name}: --best needs a numeric label, and {word} is no number")
    known = ~np.isnan(parsed.values[:, 0])
    numbers, at = np.unique(parsed.values[known, 0] * (-1 if is_high else 1), return_inverse=True)
    if len(numbers) < 2 or classes.multilabel:
        raise DataError(f"{dataset.name}: --best needs one number in each row, and not all alike")
    taken = np.cumsum(np.bincount(at, classes.sizes[known]))
    last = np.abs(taken[:-1] - float(share or SHARE) * taken[-1]).argmin()
    step = BestAndRest(is_high, float(-numbers[last] if is_high else numbers[last]) + 0.0)
    notes.notice(
        f"{dataset.name}: {step.describe()}, in {taken[last]:,.0f} of {taken[-1]:,.0f} rows"
    )
    return step.apply(dataset)


def targets(dataset: Dataset, named: Sequence[str]) -> Sequence[str]:
    """Return the classes of interest: those named, else "best" if the labels were split so."""
    is_split = any(isinstance(step, BestAndRest) for step in dataset.recipe.steps)
    return named or ([BEST] if is_split else [])
