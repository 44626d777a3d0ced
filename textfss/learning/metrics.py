"""Define what a classifier is judged by.

Each metric is a function of counts, (..., 5, classes), which add up over folds.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from textfss.arrays.offsets import offsets_of
from textfss.native import Array, kernel
from textfss.options.method import Method
from textfss.options.registry import DEFAULT_FOLDS
from textfss.runtime import notes
from textfss.runtime.parallel import slices

ACCURACY, BALANCED, MACRO_F1, AUC = "accuracy", "balanced", "macro-f1", "auc"
NAMES = {ACCURACY: "accuracy", BALANCED: "balanced accuracy", MACRO_F1: "macro F1", AUC: "AUC"}
# A pair is a row of the class and another row of its fold. It is won if the first scores higher.
RIGHT, PREDICTED, TRUE, WON, PAIRS = range(5)
RARE = 0.5  # A rare class has less than this share of the mean class's rows.
_FEW_CLASSES = 20  # Their scores take no more room than the rows do.
_SCORES_AT_ONCE = 1 << 19


def with_metric(method: Method, sizes: Sequence[Array]) -> Method:
    """Settle the metric for a whole run, from the sizes of the classes in each of its problems."""
    if method.metric:
        return method
    if method.textbook or not any(map(has_rare_class, sizes)):
        return replace(method, metric=ACCURACY)
    # Among many classes AUC is near 1 for most subsets, and costs many times as much.
    metric = AUC if max(map(len, sizes)) == 2 else BALANCED
    notes.notice(f"a class is rare, so learners are judged by {NAMES[metric]}; see --metric")
    return replace(method, metric=metric)


def has_rare_class(sizes: Array) -> bool:
    """A few stray rows among larger classes are too few to measure, and decide nothing."""
    measurable = sizes[sizes >= DEFAULT_FOLDS]
    sizes = measurable if len(measurable) > 1 else sizes[sizes > 0]
    return bool(sizes.min() < RARE * sizes.mean())


def measured(metric: str, counts: Array) -> Array:
    """Return the metric, as (...). AUC is NaN if no fold has rows of two classes."""
    right, predicted, true, won, pairs = np.moveaxis(counts, -2, 0)
    if metric == ACCURACY:
        return right.sum(axis=-1) / true.sum(axis=-1)
    ratios = {BALANCED: (right, true), MACRO_F1: (2 * right, predicted + true), AUC: (won, pairs)}
    part, whole = ratios[metric]
    with np.errstate(invalid="ignore"):  # Each is a mean over the classes that it is defined for.
        return np.nansum(part / whole, axis=-1) / np.count_nonzero(whole, axis=-1)


class Marker:
    """This marks several tries at once against the true classes, and gives (tries, 5, classes).

    Each fold has its own model, so scores are compared only within a fold.
    """

    def __init__(self, y: Array, classes: int, folds: Array | None = None) -> None:
        self._y, self._classes = y.astype(np.int32), classes
        folds = np.zeros(len(y), np.int64) if folds is None else folds.astype(np.int64)
        self._firsts = folds * classes  # A group is the rows of one class in one fold.
        groups = self._firsts + y
        sizes = np.bincount(groups, minlength=self._firsts.max() + classes).reshape(-1, classes)
        self._by_group, self._bounds = np.argsort(groups), offsets_of(sizes.ravel())
        self._true = sizes.sum(axis=0)
        self._pairs = (sizes * (sizes.sum(axis=1, keepdims=True) - sizes)).sum(axis=0)

    def predictions(self, predicted: Array) -> Array:
        """Mark predicted classes, (tries, rows)."""
        counts = np.zeros((len(predicted), 5, self._classes), np.int64)
        _count_predictions(np.ascontiguousarray(predicted, np.int32), self._y, counts)
        counts[:, TRUE] = self._true
        return counts

    def scores(self, scores_of: Callable[[slice], Array]) -> Array:
        """Mark the scores, (tries, classes, rows), which a function gives for some of the rows."""
        at_once = max(_SCORES_AT_ONCE, _FEW_CLASSES * len(self._y))
        parts = slices(len(self._y), at_once // self._classes)
        pieces = []
        for part in parts:
            scores = scores_of(part)
            pieces.append(scores[:, self._y[part], np.arange(scores.shape[2])])
        own = np.hstack(pieces).take(self._by_group, axis=1)
        for start, end in pairwise(np.unique(self._bounds).tolist()):
            own[:, start:end].sort()
        counts = np.zeros((len(own), 5, self._classes), np.int64)
        for part in parts:
            scores = np.ascontiguousarray(scores if len(parts) == 1 else scores_of(part))
            _count_wins(scores, self._y[part], self._firsts[part], own, self._bounds, counts)
        counts[:, PAIRS] = 2 * self._pairs  # Both count halves, since a tie is half a win.
        return counts


@kernel
def _count_predictions(predicted: Array, y: Array, counts: Array) -> None:
    for attempt, guesses in enumerate(predicted):
        for row, guess in enumerate(guesses):
            counts[attempt, PREDICTED, np.uint32(guess)] += 1
            counts[attempt, RIGHT, np.uint32(guess)] += guess == y[row]


def _below(rising: Array, start: int, size: int, score: float, or_equal: bool) -> int:
    """Count the lower values among `size` from `start`, by a search that never branches."""
    at = start
    while size > 1:
        half = size >> 1
        value = rising[np.uint64(at + half - 1)]
        at += half * (value <= score if or_equal else value < score)
        size -= half
    value = rising[np.uint64(at)]
    return at - start + (value <= score if or_equal else value < score)


@kernel
def _count_wins(
    scores: Array, y: Array, firsts: Array, own: Array, bounds: Array, counts: Array
) -> None:
    """Count the halves won against these rows. `own` has each group's scores, rising."""
    for attempt, rising in enumerate(own):
        for label, rivals in enumerate(scores[attempt]):
            halves = 0
            for row, score in enumerate(rivals):
                group = np.uint64(firsts[row] + label)
                start = int(bounds[group]) + 0
                size = bounds[group + np.uint64(1)] - start
                if size and y[row] != label:
                    lower = most = _below(rising, start, size, score, False)
                    if lower < size and rising[np.uint64(start + lower)] == score:
                        most = _below(rising, start, size, score, True)
                    halves += 2 * size - lower - most
            counts[attempt, WON, label] += halves
