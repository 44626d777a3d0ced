"""Chooses the features of a nomogram's chart, and scores their ranges."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from textfss.arrays.sparse import Sparse
from textfss.data.order import best_first
from textfss.learning.counts.contingency import Tables
from textfss.learning.counts.value_index import ValueIndex
from textfss.learning.problem import Problem
from textfss.native import Array
from textfss.rules.ranges import Likelihoods
from textfss.runtime.locks import cached_property

REPEATED = 0.5  # a near copy shares more than this of its scores' variance with another feature
CLASS_WEIGHT = 0.04  # this much of what the class explains counts, for features that decide it
MAX_COMPARED = 1000


@dataclass(frozen=True)
class Candidates:
    """Holds what each feature tells of one class against the rest."""

    tables: Tables
    shared: Problem  # its cuts and pools are those of the tables
    names: pa.Array

    @cached_property
    def gains(self) -> Array:
        """Return each feature's InfoGain, less what chance gives to a column of many values."""
        return np.asarray(self.tables.information() * self.shared.earned)

    @cached_property
    def log_odds_ratios(self) -> Array:
        return self.scores("lor")

    def scores(self, by: str) -> Array:
        """Score every value. A pooled one scores nothing, unless it tells by not being missing."""
        index, scores = self.tables.coding, Likelihoods.of(self.tables).scores(by)
        if (pooled := index.pooled) is not None:
            tells = index.missing_is_value[index.feature_of[pooled]]
            scores[pooled] = np.where(tells, scores[index.counted_as[pooled]], 0)
        return scores

    def best(self, top: int) -> Array:
        return best_first(np.where(self.gains > 0, self.gains, -np.inf), self.names, top)

    def likely(self, top: int) -> Array:
        """Return the `top` features even if they gain nothing, as on other rows they might."""
        return best_first(self.gains, self.names, top)

    def distinct(self, top: int, indicators: Sparse, y: Array) -> tuple[Array, list[int]]:
        """Return the `top` features that are no near copies in these rows, and the copies met."""
        count = min(2 * top, MAX_COMPARED)
        while True:
            ranked = self.best(count)
            taken, copies = _without_copies(_correlations(self._moves(ranked, indicators), y), top)
            if len(taken) == top or len(ranked) < count or count == MAX_COMPARED:
                break
            count = min(4 * count, MAX_COMPARED)
        chosen = ranked[taken]
        if len(taken) < top and len(ranked) == MAX_COMPARED:
            chosen = np.append(chosen, self.best(top + len(copies))[MAX_COMPARED:])
        return chosen, ranked[copies].tolist()

    def totals(self, features: Array, indicators: Sparse) -> Array:
        """Sum each row's log odds ratios over these features."""
        moves = self._moves(features, indicators)
        of_zeros = self.log_odds_ratios[self._index.implicit[features]].sum()
        return np.asarray(of_zeros + np.bincount(moves.row_of_cells(), moves.data, len(moves)))

    @property
    def _index(self) -> ValueIndex:
        return self.tables.coding

    def _moves(self, features: Array, indicators: Sparse) -> Sparse:
        """Return (rows, features): each cell's log odds ratio, less that of the implicit value."""
        index, scores = self._index, self.log_odds_ratios
        places = np.full(len(index.implicit), -1, np.int32)
        places[features] = np.arange(len(features))
        values = indicators.with_data(indicators.indices)
        values = values.remap(places[index.feature_of], len(features))
        of_zeros = scores[index.implicit[features]]
        return values.with_data(scores[values.data] - of_zeros[values.indices])


def _correlations(moves: Sparse, y: Array) -> Array:
    """Correlate columns within the classes, since two that agree only by the class both count."""
    if not moves.width:
        return np.zeros((0, 0))
    means, count = moves.means(), int(y.sum())
    scatter = moves.scatter(means)
    if 0 < count < len(y):
        lead = moves[np.flatnonzero(y)].means() - means
        scatter -= (1 - CLASS_WEIGHT) * count * len(y) / (len(y) - count) * np.outer(lead, lead)
    lengths = np.sqrt(np.maximum(scatter.diagonal(), 1e-9))
    return np.asarray(scatter / np.outer(lengths, lengths))


def _without_copies(correlations: Array, top: int) -> tuple[list[int], list[int]]:
    taken, copies = list[int](), list[int]()
    # Rounding must not decide, as it may differ with the number of threads.
    shares = np.round(np.maximum(correlations, 0) ** 2, 9)
    for at, shared in enumerate(shares):
        if len(taken) == top:
            break
        (copies if shared[taken].max(initial=0) > REPEATED else taken).append(at)
    return taken, copies
