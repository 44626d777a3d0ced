"""Classifiers, for the wrapper and for evaluation."""

from typing import TYPE_CHECKING

from textfss.features import Features
from textfss.method import Method
from textfss.native import Array
from textfss.problem import Problem

if TYPE_CHECKING:
    from textfss.selection.criterion import Criterion


class Learner:
    """Making one fits it. Subclasses are listed in `registry.LEARNERS`."""

    def __init__(self, problem: Problem, method: Method) -> None:
        raise NotImplementedError

    def predict(self, features: Features) -> Array:
        """Each row's position in the problem's classes."""
        raise NotImplementedError

    @classmethod
    def wrapper(cls) -> "type[Criterion]":
        """The criterion that cross-validates this learner. Some need not refit for that."""
        from textfss.selection.wrapper import Refitting

        return Refitting
