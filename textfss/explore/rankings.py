"""Chooses the features that the page lists, and ranks them by each method."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from textfss.evaluation.compare import subsets_to_try
from textfss.explore.commands import method_arguments
from textfss.explore.packing import Content, rounded
from textfss.learning.labelled import Labelled
from textfss.options.method import Method
from textfss.options.registry import (
    CRITERIA,
    DEFAULT_SUBSETS,
    DEFAULT_TOP,
    LEARNERS,
    ORDERINGS,
    SELECTORS,
)
from textfss.runtime import notes
from textfss.selection.ranking import Ranking, choose, kept_columns
from textfss.selection.subsets.criterion import Subset

TERM_METHODS = "infogain", "chi2", "tfidf", "joint", "cfs"
TABLE_METHODS = "infogain", "gainratio", "relieff", "joint", "cfs"
RELIEFF_WORK = 3e9  # rows squared, times columns; beyond it, ReliefF is no default
MAX_JOINT_CLASSES = 100
MAX_TASKS = 10  # of several labels, each takes a search of its own
SIZES = 1, 2, 3, 5, 10, 20, 50, 100  # of the subsets that a ranking offers
MIXED, DRAWN = 20, 100  # other subsets are of so many of the best features, and so many


@dataclass(frozen=True)
class Listing:
    data: Labelled
    rankings: dict[str, Ranking]
    columns: list[int]  # those listed, by their best rank; the page numbers them in this order
    has_kept: bool


def listing(
    data: Labelled, method: Method, by: Sequence[str], top: int, keep: Sequence[str]
) -> Listing:
    width, rankings = len(data.columns), {}
    names = by or _defaults(data)
    with notes.progress("ranking", len(names), "method") as advance, notes.muted(notices=False):
        for name in names:
            size = None if name in CRITERIA else DEFAULT_TOP if name in ORDERINGS else width
            rankings[name] = choose(data, _method(name, method), size, keep)
            advance(1)
    ranks = np.full((len(rankings), width), width)
    for method_ranks, ranking in zip(ranks, rankings.values(), strict=True):
        method_ranks[ranking.chosen] = np.arange(len(ranking.chosen))
    order = np.lexsort((*ranks[::-1], ranks.min(axis=0)))
    searched = [column for name in names if name in CRITERIA for column in rankings[name].chosen]
    columns = order[(np.arange(width) < top) | np.isin(order, searched)]
    with notes.muted():
        has_kept = len(kept_columns(data.dataset, keep, None)) > 0
    return Listing(data, rankings, columns.tolist(), has_kept)


def methods(listing: Listing, method: Method) -> list[Content]:
    """Give each method's features in its order. A criterion offers one subset, and others many."""
    found, listed_as = [], np.full(len(listing.data.columns), -1)
    listed_as[listing.columns] = np.arange(len(listing.columns))
    for by, ranking in listing.rankings.items():
        numbers, is_search = listed_as[ranking.chosen], by in CRITERIA
        ranks = np.flatnonzero(numbers >= 0)
        most = int(np.count_nonzero(ranks == np.arange(len(ranks))))
        sizes = [most] if is_search else sorted({min(size, most) for size in SIZES})
        spelled = _method(by, method)
        # With --keep, the best N are not the first N; and an estimator has no name to give. The
        # page then names each feature.
        is_exact = (is_search or not listing.has_kept) and spelled.learner in (None, *LEARNERS)
        offers: list[Content] = [{"size": size} for size in sizes if size]
        for offer in offers if is_exact else ():
            offer["arguments"] = method_arguments(spelled, None if is_search else offer["size"])
        ranked = {"order": numbers[ranks], "skipped": np.diff(ranks, prepend=-1) - 1}
        ranked["scores"] = rounded(ranking.scores[ranks], 3)
        found.append({"name": by, "isSearch": is_search, "offers": offers, **ranked})
    return found


def other_subsets(listing: Listing, method: Method) -> list[Subset]:
    """Return every subset of a narrow table, or some of a wide one's best columns."""
    if listing.data.columns.terms:
        return []
    width = min(len(listing.columns), MIXED)
    count = DEFAULT_SUBSETS if 2**width - 1 <= DEFAULT_SUBSETS else DRAWN
    return subsets_to_try(width, None, count, np.random.default_rng(method.seed))


def _method(by: str, shared: Method) -> Method:
    """Return the method with only the settings that the page's command lines spell out."""
    uses = set(SELECTORS.entry(by).uses)
    if "shortlist" in uses:  # It is made by InfoGain, which uses bins.
        uses.add("bins")
    spelled = uses & {"target", "bins", "neighbours", "learner"}
    return Method(
        by,
        seed=shared.seed,
        textbook=shared.textbook,
        **{name: getattr(shared, name) for name in spelled},
    )


def _defaults(data: Labelled) -> Sequence[str]:
    """Return the default methods that are quick on this data."""
    tasks = len(data.classes) if data.multilabel else 1
    slow = {"joint", "cfs"} if tasks > MAX_TASKS else set()
    if len(data.classes) > MAX_JOINT_CLASSES:
        slow.add("joint")
    if data.rows**2 * len(data.columns) * tasks > RELIEFF_WORK:
        slow.add("relieff")
    return [by for by in (TERM_METHODS if data.columns.terms else TABLE_METHODS) if by not in slow]
