"""Define what every classifier offers."""

from typing import Any

import numpy as np

from textfss.learning.features import Features
from textfss.learning.problem import Problem
from textfss.native import Array
from textfss.options.method import Method


class Learner:
    """A learner is fitted when it is made. `registry.LEARNERS` lists the subclasses."""

    class_count: int

    def __new__(cls, problem: Problem | None = None, *_: Any, **__: Any) -> Any:
        """Note the number of classes here, since a subclass does not call our `__init__`."""
        learner = super().__new__(cls)
        learner.class_count = len(problem.classes) if problem else 0
        return learner

    def __init__(self, problem: Problem, method: Method) -> None:
        raise NotImplementedError

    def predict(self, features: Features) -> Array:
        """Return each row's predicted class, as a position in the problem's classes."""
        raise NotImplementedError

    def scores(self, features: Features) -> Array:
        """Return (rows, classes), where a row that scores higher is likelier to have that class."""
        return np.equal.outer(self.predict(features), np.arange(self.class_count)).astype(float)
