"""What a plug-in builds on. docs/plugins.md shows one."""

from textfss.features import Features
from textfss.learners import Learner
from textfss.method import Method
from textfss.problem import Problem
from textfss.selection.criterion import Criterion, Subset
from textfss.selection.searches import Walk

__all__ = ["Criterion", "Features", "Learner", "Method", "Problem", "Subset", "Walk"]
