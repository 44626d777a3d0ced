"""Score each feature by a function of its contingency table."""

from textfss.learning.counts.contingency import Tables
from textfss.learning.problem import Problem
from textfss.native import Array
from textfss.options.method import Method


def infogain(problem: Problem, method: Method) -> Array:
    return problem.scored(Tables.information)


def gain_ratio(problem: Problem, method: Method) -> Array:
    return problem.scored(Tables.gain_ratio)


def symmetric_uncertainty(problem: Problem, method: Method) -> Array:
    return problem.scored(Tables.symmetric_uncertainty)


def chi_squared(problem: Problem, method: Method) -> Array:
    return problem.scored(Tables.chi_squared)
