"""Sums up a method's predictions over the folds."""

from collections import Counter
from dataclasses import dataclass, field
from statistics import NormalDist

import numpy as np

from textfss.learning.confusion import Confusion
from textfss.learning.metrics import ACCURACY, AUC, BALANCED, NAMES, TRUE, measured
from textfss.native import Array
from textfss.runtime import notes

LUCK = 0.025  # how often the best of many tries may beat guessing by chance
NO_BETTER = "that is not clearly better than guessing"


@dataclass(frozen=True)
class Outcome:
    features: int
    counts: Array  # (5, classes), which the metrics read
    confusion: Confusion
    seconds: float


@dataclass
class Record:
    """Holds each fold's `counts`, which the metrics read."""

    counts: list[Array] = field(default_factory=list)
    repeats: list[int] = field(default_factory=list)
    features: list[int] = field(default_factory=list)
    seconds: float = 0.0
    confusion: Confusion = field(default_factory=Counter)  # of the first repeat

    def add(self, outcome: Outcome, repeat: int) -> None:
        self.counts.append(outcome.counts)
        self.repeats.append(repeat)
        self.features.append(outcome.features)
        self.seconds += outcome.seconds
        self.confusion.update(outcome.confusion if repeat == 0 else ())

    def level(self, metric: str) -> float:
        """Return the mean over repeats. A repeat's folds are pooled, as one may lack a class."""
        counts, repeats = np.array(self.counts), np.array(self.repeats)
        pooled = [counts[repeats == repeat].sum(axis=0) for repeat in set(self.repeats)]
        return float(measured(metric, np.array(pooled)).mean())

    def usable(self, metric: str) -> str:
        """Return the metric, or what stands in for an AUC that these folds leave undefined."""
        if not np.isnan(self.level(metric)):
            return metric
        notes.notice("no fold tests two classes, as AUC needs, so balanced accuracy is used")
        return BALANCED

    def spread(self, metric: str) -> float | None:
        """Return the standard deviation between folds."""
        levels = measured(metric, np.array(self.counts))
        levels = levels[~np.isnan(levels)]
        return float(levels.std(ddof=1)) if len(levels) > 1 else None

    def noise(self, metric: str) -> float:
        """Return the standard error. Repeats test the same rows, so do not lower it."""
        if (spread := self.spread(metric)) is None:
            return sampling_error(metric, self.level(metric), self.sizes)
        return float(spread / np.sqrt(self.repeats.count(0)))

    @property
    def sizes(self) -> Array:
        return np.sum(self.counts, axis=0)[TRUE] // len(set(self.repeats))

    def by_class(self) -> tuple[Array, Array, Array, Array]:
        """Return each class's precision, recall, F1 and number of rows."""
        right, predicted, true, *_ = np.sum(self.counts, axis=0)
        shares = (
            right / np.maximum(whole, 1) for whole in (predicted, true, (predicted + true) / 2)
        )
        precision, recall, f1 = shares
        return precision, recall, f1, self.sizes


def smallest_as_good(records: dict[int, Record], metric: str) -> int:
    """Return the least size that is within one standard error of the best."""
    best = max(records.values(), key=lambda record: record.level(metric))
    enough = best.level(metric) - best.noise(metric) - 1e-12
    return min(size for size, record in records.items() if record.level(metric) >= enough)


def sampling_error(metric: str, level: float, sizes: Array) -> float:
    """Return about the standard error of a metric at this level, on classes of these sizes."""
    sizes = sizes[sizes > 0]
    rows = sizes.sum() if metric == ACCURACY else len(sizes) / np.mean(1 / sizes)
    # Ranks vary a third as much as right and wrong do, but count for both classes of a pair.
    return float(np.sqrt(level * (1 - level) / rows * (4 / 3 if metric == AUC else 1)))


def is_beyond_luck(lead: float, error: float, tries: int) -> bool:
    """Tell whether the best of so many tries leads guessing by more than chance would."""
    return lead > error * NormalDist().inv_cdf(1 - LUCK / tries)


def verdict(records: list[Record], majority: Record, metric: str) -> tuple[str, bool]:
    """Set the best record beside the majority's, and tell whether it is clearly better."""
    best = max(records, key=lambda record: record.level(metric))
    level, guessed = best.level(metric), majority.level(metric)
    # Guessing has no error of its own to measure, and a few folds may agree by chance.
    error = max(best.noise(metric), sampling_error(metric, (level + guessed) / 2, best.sizes))
    return beside(metric, level, guessed), is_beyond_luck(level - guessed, error, len(records))


def beside(metric: str, level: float, guessed: float) -> str:
    style = ".1%" if metric == ACCURACY else ".3f"
    return f"{NAMES[metric]} {level:{style}}, against {guessed:{style}} for the majority class"
