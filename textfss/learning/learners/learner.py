"""Define what every classifier offers."""

from textfss.learning.features import Features
from textfss.learning.problem import Problem
from textfss.native import Array
from textfss.options.method import Method


class Learner:
    """A learner is fitted when it is made. `registry.LEARNERS` lists the subclasses."""

    def __init__(self, problem: Problem, method: Method) -> None:
        raise NotImplementedError

    def predict(self, features: Features) -> Array:
        """Return each row's predicted class, as a position in the problem's classes."""
        raise NotImplementedError
