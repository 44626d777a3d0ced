"""Turn a numeric label into two classes: the best rows, and the rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import pyarrow as pa

from textfss.arrays.strings import string_array
from textfss.data.dataset import Dataset, Step
from textfss.data.labels import Classes
from textfss.io.sheets.numbers import parse_numbers
from textfss.learning.label_scale import Scale, relabelled
from textfss.learning.range_names import cut_text
from textfss.native import Array
from textfss.runtime import notes
from textfss.runtime.errors import DataError, shown

BEST, REST = "best", "rest"
SHARE = Fraction(1, 5)


@dataclass(frozen=True)
class BestAndRest(Step):
    kind = "best"

    is_high: bool
    threshold: float  # the worst label that still counts as best
    scale: Scale | None = None  # Without one, a comma in a label is always a decimal mark.

    def describe(self) -> str:
        threshold = cut_text(self.threshold, self.scale.dates if self.scale else None)
        return f"{BEST} is {'>=' if self.is_high else '<='} {threshold}"

    def transform(self, dataset: Dataset) -> Dataset:
        def codes_of(labels: pa.Array) -> Array:
            numbers = (
                self.scale.values(labels) if self.scale else parse_numbers(labels).values[:, 0]
            )
            is_rest = numbers < self.threshold if self.is_high else numbers > self.threshold
            return np.where(np.isnan(numbers), -1, is_rest)

        return relabelled(dataset, [BEST, REST], codes_of)


def best_and_rest(dataset: Dataset, is_high: bool, share: Fraction | None = None) -> Dataset:
    """Label about a `share` of the rows best: as near to it as keeps equal numbers together."""
    dataset = dataset.stored()
    classes = Classes.of(batch.labels for batch in dataset.batches)
    scale, words = Scale.of(dataset, labels := string_array(classes.names), classes.sizes)
    if words:
        word = shown(words[0])
        raise DataError(f"{dataset.name}: --best needs a numeric label, and {word} is no number")
    known = ~np.isnan(values := scale.values(labels))
    numbers, at = np.unique(values[known] * (-1 if is_high else 1), return_inverse=True)
    if len(numbers) < 2 or classes.multilabel:
        raise DataError(f"{dataset.name}: --best needs one number in each row, and not all alike")
    taken = np.cumsum(np.bincount(at, classes.sizes[known]))
    last = np.abs(taken[:-1] - float(share or SHARE) * taken[-1]).argmin()
    step = BestAndRest(is_high, float(-numbers[last] if is_high else numbers[last]) + 0.0, scale)
    notes.notice(
        f"{dataset.name}: {step.describe()}, in {taken[last]:,.0f} of {taken[-1]:,.0f} rows"
    )
    return step.apply(dataset)


def targets(dataset: Dataset, named: Sequence[str]) -> Sequence[str]:
    """Return the classes of interest: those named, else "best" if the labels were split so."""
    is_split = any(isinstance(step, BestAndRest) for step in dataset.recipe.steps)
    return named or ([BEST] if is_split else [])
