"""The wrapper (Kohavi and John 1997) scores a subset by a learner's cross-validated metric."""

from dataclasses import replace

import numpy as np

from textfss.learning.folds import Limit, folds_of
from textfss.learning.learners.newton import suits_newton
from textfss.learning.metrics import ACCURACY, AUC, Marker, measured, with_metric
from textfss.learning.problem import Problem
from textfss.native import Array
from textfss.options.method import Method
from textfss.options.registry import DEFAULT_LEARNER, FAST_WRAPPERS, LEARNERS
from textfss.runtime import notes
from textfss.selection.subsets.criterion import Criterion, Subset

FOLDS = 5
_TRIAL_ROWS = Limit(5_000, 5_000)


def for_learner(method: Method) -> type[Criterion]:
    return FAST_WRAPPERS.get(str(method.learner or DEFAULT_LEARNER), Refitting)


def settled(method: Method, problems: list[Problem]) -> Method:
    """Settle the metric and the learner that the user left open, once for a run.

    Naive Bayes ranks rows badly on columns that overlap, so by its AUC it drops some that other
    classifiers need. A logistic regression takes its place if it does better on all the columns.
    """
    method = with_metric(method, [problem.sizes for problem in problems])
    if method.by == "wrapper" and method.metric == ACCURACY:
        guessed = np.mean([problem.sizes.max() / problem.sizes.sum() for problem in problems])
        notes.tally(accuracy_of_the_majority_class=f"{guessed:.1%}")
    if method.learner or method.textbook or method.metric != AUC:
        return method
    if len(problems) > 1 or not suits_newton(problems[0]):
        return method
    with notes.muted():
        sample = problems[0].sampled(None, _TRIAL_ROWS, "")
        rivals = (replace(method, learner=learner) for learner in (DEFAULT_LEARNER, "logistic"))
        everything = tuple(range(len(sample.columns)))
        best = max(rivals, key=lambda rival: for_learner(rival)(sample, rival).merit(everything))
    if best.learner != DEFAULT_LEARNER:
        notes.notice(
            f"{best.learner} has a better AUC than {DEFAULT_LEARNER} here, so it judges the "
            "columns; --learner changes that"
        )
    return best


class Examiner:
    """This gives every subset the same folds and metric, so that their merits can be compared."""

    def __init__(self, problem: Problem, method: Method, by_fold: bool = False) -> None:
        """With `by_fold`, answers come in `order`, which is fold by fold."""
        self._metric = method.metric or ACCURACY
        self.folds = folds_of(problem, FOLDS)
        self.order = np.argsort(self.folds, kind="stable") if by_fold else slice(None)
        self._marker = Marker(problem.y[self.order], len(problem.classes), self.folds[self.order])
        # This is how many classes' scores an answer holds for a row. With 0, it is a prediction.
        self.scored = len(problem.classes) if self._metric == AUC else 0

    def merits(self, predicted: Array, scores: Array) -> Array:
        """Judge tries by their predictions, (tries, rows), or scores, (tries, scored, rows)."""
        if self.scored:
            counts = self._marker.scores(lambda rows: scores[..., rows])
        else:
            counts = self._marker.predictions(predicted)
        return np.nan_to_num(measured(self._metric, counts), nan=0.5)


class Refitting(Criterion):
    """Fits the learner again for each subset and fold, which works for any learner."""

    rows = Limit(3_000, 1_000)
    columns = Limit(40, 20)

    def __init__(self, problem: Problem, method: Method) -> None:
        super().__init__(problem, method)
        self._learner = LEARNERS[method.learner or DEFAULT_LEARNER]
        notes.aside(f"{method.learner} is refitted for every subset; nb and knn are much quicker")
        self._examiner = Examiner(problem, method)

    def merit(self, subset: Subset) -> float:
        problem, folds = self.problem.take_columns(sorted(subset)), self._examiner.folds
        predicted, scores = np.zeros(len(folds), int), np.zeros((self._examiner.scored, len(folds)))
        for fold in np.unique(folds) if np.ptp(folds) else ():
            held = folds == fold
            model = self._learner(problem.take_rows(np.flatnonzero(~held)), self.method)
            test = problem.features.take_rows(np.flatnonzero(held))
            if len(scores):
                scores[:, held] = model.scores(test).T
            else:
                predicted[held] = model.predict(test)
        return float(self._examiner.merits(predicted[None], scores[None])[0])
