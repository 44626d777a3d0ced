"""Tries one method on one split: fits it on the training rows, and classifies the test rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from time import perf_counter
from typing import TYPE_CHECKING

import numpy as np

from textfss.arrays.interning import StringTable
from textfss.arrays.sparse import Sparse
from textfss.arrays.strings import string_array
from textfss.data.columns import unit_rows
from textfss.data.dataset import Dataset
from textfss.data.order import row_order
from textfss.evaluation.scoring import Outcome
from textfss.evaluation.splits import Split, in_memory
from textfss.learning.confusion import Confusion, pair_counts
from textfss.learning.features import Features
from textfss.learning.labelled import Labelled
from textfss.learning.learners.learner import Learner
from textfss.learning.metrics import Marker
from textfss.learning.model import Rows
from textfss.learning.problem import Problem
from textfss.learning.quantity import as_classes
from textfss.native import Array
from textfss.options.method import Method
from textfss.options.registry import DEFAULT_LEARNER, LEARNERS, PROJECTIONS, TRAIN
from textfss.options.text import TextOptions
from textfss.runtime import notes
from textfss.runtime.errors import DataError, TooManyAxes
from textfss.selection.ranking import choose, kept_columns, rank
from textfss.text.passes import as_fitted, with_columns

if TYPE_CHECKING:
    from textfss.learning.linear.model import Linear

NONE, MAJORITY = "none", "majority"


class _Majority(Learner):
    def __init__(self, problem: Problem, method: Method) -> None:
        self._commonest = problem.sizes.argmax()

    def predict(self, features: Features) -> Array:
        return np.full(len(features), self._commonest)


@dataclass(frozen=True)
class _Replay:
    """This lets a model be marked as a learner is, with its classes in the given order."""

    model: "Linear"
    places: list[int]

    def predict(self, features: Features) -> Array:
        return self.model.chosen(self._scores(features))[:, self.places].argmax(axis=1)

    def scores(self, features: Features) -> Array:
        return self.model.chances(self._scores(features))[:, self.places]

    def _scores(self, features: Features) -> Array:
        return self.model.scores(Rows(features.columns, features.values))


class Fold:
    """Holds a split after the text passes, which were fitted on its training rows alone."""

    def __init__(
        self, split: Split, classes: list[str], text: TextOptions, method: Method, auc: bool = True
    ) -> None:
        self.train = _with_terms(as_classes(split.train), text)
        self.keep = text.keep or ()
        with notes.muted():
            self.kept = set(kept_columns(self.train, self.keep, None).tolist())
        self._test = self._like(self.train, split.test)
        self.data = Labelled(self.train, method)
        numbers = StringTable.of(string_array(classes))
        self._numbers = numbers.find(string_array(self.data.classes))
        self._labels = self._test.whole().labels.flatten()
        self._marker = Marker(numbers.find(self._labels), len(classes))
        self._split, self._text = split, text
        self._class_count, self._auc = len(classes), auc
        self._test_features = _features(self._test)

    def outcomes(self, method: Method, sizes: Sequence[int | None]) -> list[Outcome]:
        """Try each number of features. None lets a search stop by itself, or else takes all."""
        if method.by == MAJORITY or len(self.data.classes) == 1:
            guess = self._marked(_Majority(self.data.single(), method), self._test_features)
            return [Outcome(0, *guess, 0.0)] * len(sizes)
        if method.by == TRAIN:
            return [self._trained(method, size) for size in sizes]
        if len(sizes) > 1 and (method.search or None in sizes):
            return [self.outcomes(method, [size])[0] for size in sizes]
        started = perf_counter()
        problem, test = self._reduced(method, max(sizes, key=lambda size: size or 0))
        fitting = perf_counter() - started
        least, most = 0 if method.by in PROJECTIONS else len(self.kept), len(problem.columns)
        counts = [min(max(size or most, least), most) for size in sizes]
        found, started = [], perf_counter()
        for count, fitted in zip(counts, _fitted(problem, test, method, counts), strict=True):
            found.append(Outcome(count, *self._marked(*fitted), fitting + perf_counter() - started))
            started = perf_counter()
        return found

    def _trained(self, method: Method, top: int | None) -> Outcome:
        """Do as `train` and then `predict` would."""
        from textfss.evaluation.train import train  # Most runs need not load this.

        started = perf_counter()
        with notes.muted():
            trained = train(as_classes(self._split.train), method, self._text, top)
            test = in_memory(as_fitted(self._split.test, trained.fitted))
        places = list(map(trained.model.outcomes.index, self.data.classes))
        marks = self._marked(_Replay(trained.model, places), _features(test))
        return Outcome(len(test.columns), *marks, perf_counter() - started)

    def _marked(self, model: Learner | _Replay, test: Features) -> tuple[Array, Confusion]:
        def scores(rows: slice) -> Array:
            some = test if rows.stop - rows.start == len(test) else test.take_rows(np.r_[rows])
            found = np.zeros((1, self._class_count, len(some)))
            found[0, self._numbers] = model.scores(some).T
            return found

        counts = self._marker.predictions(self._numbers[predicted := model.predict(test)][None])
        confusion = pair_counts(self._labels, string_array(self.data.classes).take(predicted))
        return (counts + self._marker.scores(scores) if self._auc else counts)[0], confusion

    def _reduced(self, method: Method, size: int | None) -> tuple[Problem, Features]:
        """Return the training and the test rows on at most `size` features, best first."""
        if method.by == NONE:
            return self.data.single(), self._test_features
        if method.by in PROJECTIONS:
            # The input's order would move the axes' last bits, which seed the learner's order.
            rows = (whole := self.train.whole()).take(row_order([whole], method.seed))
            project = partial(PROJECTIONS[method.by], replace(self.train, batches=[rows]))
            try:
                axes = project(size, seed=method.seed)
            except TooManyAxes as error:
                axes = project(error.most, seed=method.seed)
            placed = Labelled(axes, method)
            return placed.single(), _features(self._like(axes, self._test))
        if method.search or size is None:
            ranking = choose(self.data, method, size, self.keep)
        else:
            ranking = rank(self.data, method, size, self.keep)[0]
        # With the kept ones first, each prefix is what `select` would give.
        chosen = sorted(ranking.chosen.tolist(), key=lambda column: column not in self.kept)
        return self.data.single().take_columns(chosen), self._test_features.take_columns(chosen)

    @staticmethod
    def _like(fitted: Dataset, dataset: Dataset) -> Dataset:
        for step in fitted.recipe.steps[len(dataset.recipe.steps) :]:
            dataset = step.apply(dataset)
        return in_memory(dataset)


def _with_terms(train: Dataset, text: TextOptions) -> Dataset:
    try:
        return train if train.has_columns else in_memory(with_columns(train, text))
    except DataError as error:
        raise DataError(f"{error} (counting only the rows that are fitted on)") from None


def _features(dataset: Dataset) -> Features:
    return Features(dataset.columns, dataset.values(dataset.whole()))


def _fitted(
    problem: Problem, test: Features, method: Method, counts: list[int]
) -> Iterator[tuple[Learner, Features]]:
    """For each count, give a model of that many of the first columns, and the test rows for it."""
    learner = LEARNERS[method.learner or DEFAULT_LEARNER]
    if hasattr(learner, "on_first"):
        model = learner(problem, method)
        yield from ((model.on_first(count), test) for count in counts)
        return
    for count in counts:
        narrowed = problem.with_rows(_first(problem.features, count), problem.y)
        yield learner(narrowed, method), _first(test, count)


def _first(features: Features, count: int) -> Features:
    """Keep the first columns as `select` would: rows of terms get unit length over those."""
    features, terms = features.take_columns(list(range(count))), features.columns.terms
    if terms and terms.normalize and isinstance(features.values, Sparse):
        return Features(features.columns, unit_rows(features.values))
    return features
