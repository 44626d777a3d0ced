"""What every classifier offers."""

from textfss.learning.features import Features
from textfss.learning.problem import Problem
from textfss.native import Array
from textfss.options.method import Method


class Learner:
    """Making one fits it. Subclasses are listed in `registry.LEARNERS`."""

    def __init__(self, problem: Problem, method: Method) -> None:
        raise NotImplementedError

    def predict(self, features: Features) -> Array:
        """Each row's position in the problem's classes."""
        raise NotImplementedError
