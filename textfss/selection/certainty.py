"""Say how far the features can be believed, and point out answers that would mislead."""

import numpy as np

from textfss.learning.counts.chance import q_values
from textfss.learning.counts.contingency import Tables
from textfss.learning.labelled import Labelled
from textfss.learning.leaks import columns_offered, is_made_from_labels
from textfss.learning.problem import Problem
from textfss.native import Array
from textfss.runtime import notes
from textfss.runtime.errors import listed
from textfss.runtime.parallel import ordered_map

FALSE_DISCOVERIES = 0.05
GIVEAWAY = 0.9  # the share of the label's entropy that one feature seldom has honestly


def certainty(data: Labelled, problems: list[Problem] | None = None, lists: int = 1) -> Array:
    """Return each column's q, for the best of the problems, in one of so many lists.

    It is NaN without classes, and where the columns were made from them, which spoils any test.
    """
    width = len(data.columns)
    if len(data.classes) < 2 or is_made_from_labels(data.dataset):
        return np.full(width, np.nan)
    # The columns that an earlier selection dropped had their chance too.
    p_values = np.ones(max(width, columns_offered(data.dataset)))
    problems = problems or data.problems()
    for found in ordered_map(Problem.p_values, problems):
        np.minimum(p_values[:width], found, out=p_values[:width])
    return q_values(p_values * len(problems) * lists)[:width]


def point_out(data: Labelled, problems: list[Problem]) -> Array:
    """Say if no column beats chance, or if one seems to be the label in disguise. Return `q`."""
    point_out_chance(data, (q := certainty(data, problems)).min())
    point_out_leaks(data, problems, q)
    return q


def point_out_leaks(data: Labelled, problems: list[Problem], q: Array | None = None) -> None:
    if len(problems) > 1 or not (found := _giveaways(problems[0])).any():
        return
    found &= (certainty(data, problems) if q is None else q) < FALSE_DISCOVERIES
    if names := [data.columns.names[at] for at in np.flatnonzero(found).tolist()]:
        notes.notice(
            f"{data.dataset.name}: {listed(names, 5)} give{'s' * (len(names) == 1)} the label "
            f"away; to leave out a leak, use {'--drop FILE' if data.columns.terms else '--ignore'}"
        )


def point_out_chance(data: Labelled, least_q: float) -> None:
    if is_made_from_labels(data.dataset):
        notes.notice(
            f"{data.dataset.name}: an earlier stage made these data from all the labels, so they "
            "look more telling than they are, and cannot be tested against chance"
        )
    elif least_q >= FALSE_DISCOVERIES:
        notes.notice(
            f"{data.dataset.name}: no {'term' if data.columns.terms else 'column'} by itself beats "
            f"chance (the least q is {least_q:.2g}); shuffled labels could give such an answer"
        )


def _giveaways(problem: Problem) -> Array:
    if not problem.columns.terms:
        return (problem.scored(_explained) >= GIVEAWAY) | problem.screening.filled_for_one_class()
    if len(problem.classes) > 2:  # A term is just present or absent, which cannot tell more.
        return np.zeros(len(problem.columns), bool)
    return problem.scored(_explained) >= GIVEAWAY


def _explained(tables: Tables) -> Array:
    shares = tables.sizes[tables.sizes > 0] / tables.sizes.sum()
    return tables.information() / max(-np.sum(shares * np.log2(shares)), 1e-12)
