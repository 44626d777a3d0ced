"""Exports what a plug-in builds on. docs/plugins.md shows one."""

from textfss.learning.features import Features
from textfss.learning.learners.learner import Learner
from textfss.learning.problem import Problem
from textfss.options.method import Method
from textfss.selection.subsets.criterion import Criterion, Subset
from textfss.selection.subsets.searches import Walk

__all__ = ["Criterion", "Features", "Learner", "Method", "Problem", "Subset", "Walk"]
