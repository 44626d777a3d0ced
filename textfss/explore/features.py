"""Chooses the features that the page lists, and ranks them by each method."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from textfss.explore.commands import method_arguments, quoted
from textfss.explore.html import Content, rounded
from textfss.learning.counts.contingency import count_pairs
from textfss.learning.favour import favoured_classes
from textfss.learning.labelled import Labelled
from textfss.native import Array
from textfss.options.method import Method
from textfss.options.registry import CRITERIA, DEFAULT_TOP, ORDERINGS, SELECTORS
from textfss.runtime import notes
from textfss.selection.ranking import Ranking, choose, kept_columns

TERM_METHODS = "infogain", "chi2", "tfidf", "joint", "cfs"
TABLE_METHODS = "infogain", "gainratio", "relieff", "joint", "cfs"
RELIEFF_WORK = 3e9  # rows squared, times columns; beyond it, ReliefF is no default
MAX_JOINT_CLASSES = 100
MAX_TASKS = 10  # of several labels, each takes a search of its own
SIZES = 1, 2, 3, 5, 10, 20, 50, 100  # of the subsets that a ranking offers
MAX_COUNTS = 20  # the classes shown for a term


@dataclass(frozen=True)
class Listing:
    data: Labelled
    rankings: dict[str, Ranking]
    columns: list[int]  # those listed, by their best rank; the page numbers them in this order
    has_kept: bool

    def offers(self, by: str) -> list[list[int]]:
        """Return a method's subsets, by the page's numbers. A criterion offers just one."""
        places = {column: place for place, column in enumerate(self.columns)}
        chosen = self.rankings[by].chosen.tolist()
        sizes = [len(chosen)] if by in CRITERIA else [n for n in SIZES if n <= len(chosen)]
        subsets = (chosen[:size] for size in sizes if size)
        return [[places[c] for c in subset] for subset in subsets if places.keys() >= set(subset)]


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


def described(listing: Listing) -> list[Content]:
    data = listing.data
    columns = data.columns.take(listing.columns)
    features: list[Content] = [
        {"name": name, "type": columns.type_of(name), "argument": quoted(["--feature", name])}
        for name in columns.names
    ]
    if terms := columns.terms:
        favoured = favoured_classes(data, np.array(listing.columns))
        numbers = {name: number for number, name in enumerate(data.classes)}
        for at, counts in enumerate(_class_counts(data, listing.columns)):
            best = np.argsort(-counts / data.sizes, kind="stable")[:MAX_COUNTS]
            features[at] |= {
                "word": terms.words[at],
                "class": numbers[favoured[at] or ""],
                "docs": int(terms.docs[at]),
                "counts": [[number, int(counts[number])] for number in best.tolist()],
            }
    return features


def methods(listing: Listing, method: Method) -> list[Content]:
    found = []
    for by, ranking in listing.rankings.items():
        pairs = zip(ranking.chosen.tolist(), ranking.scores.tolist(), strict=True)
        ranks = {column: [rank, rounded(score)] for rank, (column, score) in enumerate(pairs, 1)}
        offers = []
        for subset in listing.offers(by):
            words = method_arguments(_method(by, method), None if by in CRITERIA else len(subset))
            # With --keep, the best N are not the first N, so the page names each feature.
            is_exact = by in CRITERIA or not listing.has_kept
            offers.append({"features": subset, "arguments": words if is_exact else None})
        listed = [ranks.get(column) for column in listing.columns]
        found.append({"name": by, "isSearch": by in CRITERIA, "ranks": listed, "offers": offers})
    return found


def _method(by: str, shared: Method) -> Method:
    """Return the method with only the settings that the page's command lines spell out."""
    uses = SELECTORS.entry(by).uses  # A shortlist is made by InfoGain, which uses bins.
    spelled = {"target", "bins", "neighbours"} & {*uses, *["bins"] * ("shortlist" in uses)}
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


def _class_counts(data: Labelled, terms: list[int]) -> Array:
    """Count the documents that hold each term, as (terms, classes)."""
    presence = data.features.take_columns(terms).presence
    return count_pairs(data.membership.transposed(), presence).transposed().dense()
