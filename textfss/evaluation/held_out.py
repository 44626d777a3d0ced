"""Judge linear machines by their margins on rows that they were not fitted on."""

from dataclasses import dataclass

import numpy as np

from textfss.data.order import content_hashes
from textfss.learning.linear.calibration import Calibration, decisions, losses, prior_scores
from textfss.learning.metrics import (
    ACCURACY,
    AUC,
    BALANCED,
    MACRO_F1,
    PREDICTED,
    RIGHT,
    TRUE,
    Marker,
    measured,
)
from textfss.native import Array
from textfss.options.registry import DEFAULT_FOLDS
from textfss.runtime.locks import cached_property

_LEANS = np.linspace(0, 1, 11)  # how much of the classes' shares a decision may leave out
_BY_THEORY = 0.05  # With true probabilities, the full lean is best for balanced accuracy.
_CLEAR, _SLIGHT = 0.5, 0.001  # A rival must lead by these shares of a standard error and the loss.


@dataclass(frozen=True)
class Exam:
    """`truth` is (held-out rows, machines), and each machine has its `sizes` of all `rows`."""

    truth: Array
    sizes: Array
    rows: int
    multilabel: bool
    metric: str | None  # Without one, what counts is the likelihood, which luck moves least.

    @property
    def is_softmax(self) -> bool:
        return len(self.shares) > 1 and not self.multilabel

    @cached_property
    def shares(self) -> Array:
        return (self.sizes + 0.5) / (self.rows + 1)

    @cached_property
    def majority(self) -> float:
        """Return the share of the rows that have the commonest class, or set of classes."""
        counts = np.unique(content_hashes(self.truth), return_counts=True)[1]
        return float(counts.max() / counts.sum())

    def leanings(self, scores: Array) -> Array:
        """Return what to add to the scores so that the metric is best, as (machines,)."""
        if (metric := self.metric) not in (BALANCED, MACRO_F1):
            return np.zeros(len(self.sizes))
        # A few stray rows, such as those of a misspelled label, earn their class no favour.
        priors, usual = self.guessed[0], self.guessed[0].max() if self.is_softmax else 0
        priors = np.where(self.sizes < DEFAULT_FOLDS, usual, priors)
        merits = [self.level(metric, scores - lean * priors) for lean in _LEANS]
        return -_LEANS[np.argmax(merits + _BY_THEORY * (metric == BALANCED) * _LEANS)] * priors

    @cached_property
    def guessed(self) -> Array:
        """Return the scores of a model that knows only the classes' shares."""
        return np.broadcast_to(prior_scores(self.shares, self.is_softmax), self.truth.shape)

    def level(self, metric: str, scores: Array) -> float:
        truth, chosen = self.truth, decisions(scores, self.is_softmax)
        if metric == ACCURACY:
            return float((chosen == truth).all(axis=1).mean())
        if metric == AUC:
            levels = [x for x in map(_auc, scores.T, truth.T) if not np.isnan(x)]
            return float(np.mean(levels or [0.5]))
        if len(self.shares) == 1:  # The rest counts as a class too.
            truth, chosen = np.hstack([truth, ~truth]), np.hstack([chosen, ~chosen])
        counts = np.zeros((5, truth.shape[1]))
        counts[[RIGHT, PREDICTED, TRUE]] = [m.sum(axis=0) for m in (truth & chosen, chosen, truth)]
        return float(np.nan_to_num(measured(metric, counts)))


class Result:
    """This holds what one way of fitting came to, once its margins are calibrated."""

    def __init__(self, exam: Exam, by_fold: list[Array]) -> None:
        self._exam, margins = exam, np.vstack(by_fold)
        # A small fold's machines lean away from the classes that it holds out. That says nothing of
        # what a margin is worth, so every fold gets the same mean.
        level = np.vstack([own - own.mean(axis=0) for own in by_fold]) + margins.mean(axis=0)
        self.calibration = Calibration.fit(level, exam.truth, exam.shares, exam.is_softmax)
        self.losses = losses(self.calibration.scores(level), exam.truth, exam.is_softmax)
        scores = self.calibration.scores(margins)
        self.leanings = exam.leanings(scores)
        self.scores = scores + self.leanings

    def level(self, metric: str) -> float:
        return self._exam.level(metric, self.scores)

    @cached_property
    def merit(self) -> tuple[float, float]:
        metric = self._exam.metric
        return self.level(metric) if metric else 0.0, -float(self.losses.mean())

    def beats(self, other: "Result") -> bool:
        if self._exam.metric:
            return self.merit > other.merit
        lead, error = _lead(self.losses, other.losses)
        return lead > max(_CLEAR * error, _SLIGHT * self.losses.mean())

    def over_guessing(self) -> tuple[float, float]:
        """Return the lead in likelihood over knowing only the shares, and its standard error."""
        exam = self._exam
        return _lead(self.losses, losses(exam.guessed, exam.truth, exam.is_softmax))


def _lead(ours: Array, theirs: Array) -> tuple[float, float]:
    gains = theirs - ours
    return float(gains.mean()), float(gains.std() / np.sqrt(max(len(gains) - 1, 1)))


def _auc(scores: Array, truth: Array) -> float:
    both = np.stack([-scores, scores])[None]
    return float(measured(AUC, Marker(truth, 2).scores(lambda rows: both[..., rows]))[0])
