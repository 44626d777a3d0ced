"""Wraps scikit-learn's classifiers as learners."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from textfss.arrays.sparse import Sparse
from textfss.learning.features import Features, is_mostly_zeros
from textfss.learning.learners.learner import Learner
from textfss.learning.learners.newton import Newton, suits_newton
from textfss.learning.one_hot import OneHot
from textfss.learning.problem import Problem
from textfss.native import Array
from textfss.options.method import Method
from textfss.options.registry import Estimator
from textfss.runtime.errors import UsageError, import_extra, listed
from textfss.runtime.parallel import serial_blas


class Numbers:
    """Turns rows into what scikit-learn takes. It scales a table's numbers, but not terms."""

    def __init__(self, features: Features) -> None:
        self._scaling = None if features.columns.terms else features.scaling
        parts = [self._scaled(features)]
        self.one_hot = OneHot.fit(features.level_counts, parts, features.missing_is_value)

    def cells(self, features: Features) -> Sparse:
        return self.one_hot.encode(self._scaled(features))

    def matrix(self, cells: Sparse) -> Any:
        return cells.to_scipy() if is_mostly_zeros(cells) else cells.dense()

    def _scaled(self, features: Features) -> Any:
        return self._scaling.apply(features.values) if self._scaling else features.values


def decision_tree(purpose: str, **settings: Any) -> Any:
    return _scikit("tree", purpose).DecisionTreeClassifier(**settings)


def _scikit(module: str, purpose: str) -> Any:
    # Its remarks on slow convergence and on small classes name nothing that a user could change.
    warnings.filterwarnings("ignore", module=r"sklearn\.linear_model")
    warnings.filterwarnings("ignore", "The number of unique classes")
    return import_extra(f"sklearn.{module}", "learn", purpose)


class _Scikit(Learner):
    """A subclass turns features into a matrix, and calls `_fit`. One class needs no model."""

    _classes: Array  # those that have rows, which the model numbers without a break
    _model: Any = None

    def predict(self, features: Features) -> Array:
        if self._model is None:
            return np.full(len(features), self._classes[0])
        return self._classes[np.ravel(self._model.predict(self._matrix(features)))]

    def scores(self, features: Features) -> Array:
        if hasattr(self._model, "predict_proba"):
            found = self._model.predict_proba(self._matrix(features))
        elif hasattr(self._model, "decision_function"):
            found = self._model.decision_function(self._matrix(features))
            found = np.column_stack([-found, found]) if found.ndim == 1 else found
        else:
            return super().scores(features)
        scores = np.zeros((len(features), self.class_count))
        scores[:, self._classes] = found
        return scores

    def _fit(self, model: Any, problem: Problem) -> None:
        self._classes, y = np.unique(problem.y, return_inverse=True)
        if len(self._classes) > 1:
            self._model = model
            model.fit(self._matrix(problem.features), y)

    def _matrix(self, features: Features) -> Any:
        raise NotImplementedError


class Tree(_Scikit):
    def __init__(self, problem: Problem, method: Method) -> None:
        self._numbers = Numbers(problem.features)
        model = decision_tree("--learner tree", criterion="entropy", random_state=method.seed)
        self._fit(model, problem)

    def _matrix(self, features: Features) -> Any:
        return self._numbers.matrix(self._numbers.cells(features))


class Logistic(_Scikit):
    """Fits a logistic regression, for which a table's numeric columns are standardised."""

    def __init__(self, problem: Problem, method: Method) -> None:
        self._is_narrow, model = suits_newton(problem), Newton()
        if not self._is_narrow:
            model = _scikit("linear_model", "--learner logistic").LogisticRegression(max_iter=300)
        self._numbers = Numbers(problem.features)
        self._factors = np.ones(len(self._numbers.one_hot.fill))
        if not problem.columns.terms:
            cells, numeric = self._numbers.cells(problem.features), self._numbers.one_hot.is_number
            spread = cells.deviations(cells.means())
            np.divide(1, spread, out=self._factors, where=numeric & (spread > 1e-12))
        with serial_blas():
            self._fit(model, problem)

    def _matrix(self, features: Features) -> Any:
        cells = self._numbers.cells(features)
        cells = cells.with_data(cells.data * self._factors[cells.indices])
        return cells.dense() if self._is_narrow else self._numbers.matrix(cells)


class UsersClassifier(_Scikit):
    """Fits a clone of the scikit-learn classifier that the caller gave as the learner.

    It sees numbers unscaled, nominal values one-hot, and a missing value as its column's mean. A
    column in which being missing tells the class has an indicator of that too.
    """

    def __init__(self, problem: Problem, method: Method) -> None:
        from sklearn.base import is_classifier
        from sklearn.utils import get_tags

        assert isinstance(method.learner, Estimator)
        classifier = method.learner.classifier
        if not (hasattr(classifier, "__sklearn_tags__") and is_classifier(classifier)):
            raise UsageError(f"the learner {method.learner} is not a scikit-learn classifier")
        self._takes_sparse = get_tags(classifier).input_tags.sparse
        features = problem.features
        self._one_hot = OneHot.fit(
            features.level_counts, [features.values], features.missing_is_value
        )
        names, model = [problem.classes[number] for number in np.unique(problem.y)], None
        if len(names) > 1:
            model = reweighted(classifier, partial(_position, names, problem.has_target))
            settings = model.get_params()
            unseeded = (k for k in settings if k.endswith("random_state") and settings[k] is None)
            model.set_params(**dict.fromkeys(unseeded, method.seed))
            # A score for each pair of classes would not be one for each class.
            shapes = (k for k in settings if k.endswith("decision_function_shape"))
            model.set_params(**dict.fromkeys(shapes, "ovr"))
        self._fit(model, problem)

    def _matrix(self, features: Features) -> Any:
        cells, offsets = self._one_hot.encode(features.values), self._one_hot.offsets
        is_sparse = self._takes_sparse and is_mostly_zeros(cells) and not offsets.any()
        return cells.to_scipy() if is_sparse else cells.dense() + offsets


def reweighted(classifier: Any, new_key: Callable[[Any], Any]) -> Any:
    """Clone a classifier, with new keys in each `class_weight`. A key of None drops its weight."""
    from sklearn.base import clone

    classifier = clone(classifier)
    for name, weights in classifier.get_params().items():
        if name.endswith("class_weight") and isinstance(weights, dict):
            weights = {new_key(key): weight for key, weight in weights.items()}
            classifier.set_params(**{name: {k: w for k, w in weights.items() if k is not None}})
    return classifier


def _position(classes: list[str], has_target: bool, key: Any) -> int | None:
    """Find the class that a key names. Against a target, the others have merged into the rest."""
    if (name := str(key).removesuffix(".0")) not in classes and not has_target:
        raise UsageError(f"the learner weighs {key!r}, but the classes are {listed(classes)}")
    return classes.index(name) if name in classes else None
