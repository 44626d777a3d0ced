"""Sums up a method's predictions over the folds."""

from dataclasses import dataclass, field

import numpy as np

from textfss.evaluation.trial import Outcome
from textfss.native import Array


@dataclass
class Record:
    """Holds each fold's `counts`, (3, classes): the right answers, predictions and true rows."""

    classes: int
    counts: list[Array] = field(default_factory=list)
    repeats: list[int] = field(default_factory=list)
    features: list[int] = field(default_factory=list)
    seconds: float = 0.0

    def add(self, outcome: Outcome, truth: Array, repeat: int) -> None:
        sides = truth[truth == outcome.predicted], outcome.predicted, truth
        self.counts.append(np.array([np.bincount(side, minlength=self.classes) for side in sides]))
        self.repeats.append(repeat)
        self.features.append(outcome.features)
        self.seconds += outcome.seconds

    def accuracy(self) -> tuple[float, float | None]:
        """Return the accuracy over all the test rows, and its standard deviation between folds."""
        counts = np.array(self.counts).sum(axis=2)
        return float(counts[:, 0].sum() / counts[:, 2].sum()), _spread(counts[:, 0] / counts[:, 2])

    def macro_f1(self) -> tuple[float, float | None]:
        """Return macro F1 and its spread. A repeat's folds are pooled, as one may lack a class."""
        counts, repeats = np.array(self.counts), np.array(self.repeats)
        pooled = [_macro_f1(counts[repeats == repeat].sum(axis=0)) for repeat in set(self.repeats)]
        return float(np.mean(pooled)), _spread(np.array([_macro_f1(fold) for fold in counts]))

    def noise(self) -> float:
        """Return the accuracy's standard error. Repeats test the same rows, so do not lower it."""
        accuracy, spread = self.accuracy()
        if spread is None:
            return float(np.sqrt(accuracy * (1 - accuracy) / self.counts[0][2].sum()))
        return float(spread / np.sqrt(self.repeats.count(0)))

    def by_class(self) -> tuple[Array, Array, Array, Array]:
        """Return each class's precision, recall, F1 and number of rows."""
        right, predicted, true = np.sum(self.counts, axis=0)
        shares = (
            right / np.maximum(whole, 1) for whole in (predicted, true, (predicted + true) / 2)
        )
        precision, recall, f1 = shares
        return precision, recall, f1, true // len(set(self.repeats))


def smallest_as_good(records: dict[int, Record]) -> int:
    """Return the least size whose accuracy is within one standard error of the best."""
    best = max(records.values(), key=lambda record: record.accuracy()[0])
    enough = best.accuracy()[0] - best.noise() - 1e-12
    return min(size for size, record in records.items() if record.accuracy()[0] >= enough)


def _macro_f1(counts: Array) -> float:
    right, predicted, true = counts[:, counts[1] + counts[2] > 0]
    return float(np.mean(2 * right / (predicted + true)))


def _spread(values: Array) -> float | None:
    return float(values.std(ddof=1)) if len(values) > 1 else None
