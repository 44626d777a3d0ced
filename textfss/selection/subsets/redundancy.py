"""Judge a subset by its relevance to the class, against the redundancy between its features."""

import numpy as np

from textfss.arrays.sparse import Sparse
from textfss.arrays.strings import string_array
from textfss.data.order import best_first
from textfss.learning.counts.chance import evidence
from textfss.learning.counts.contingency import Tables, count_pairs
from textfss.learning.problem import Problem
from textfss.native import Array
from textfss.options.method import Method
from textfss.selection.subsets.criterion import Incremental, Subset

_CACHED_CELLS = 1 << 23


class _Pairwise(Incremental[Array]):
    """The state is each feature's summed redundancy with the members, itself left out."""

    def __init__(self, problem: Problem, method: Method) -> None:
        super().__init__(problem, method)
        self.relevance = problem.scored(self.measure)
        self.useless = self.relevance == 0
        self._is_guarded = problem.is_guarded
        self._holders = problem.indicators.transposed()
        self._held = np.diff(self._holders.indptr).astype(float)
        self._redundancies: dict[int, Array] = {}

    def measure(self, tables: Tables) -> Array:
        raise NotImplementedError

    def combine(self, relevance: Array, redundancy: Array, size: int) -> Array:
        """Return the merit, given the sums over the members and over their pairs."""
        raise NotImplementedError

    def empty(self) -> Array:
        return np.zeros(len(self.relevance))

    def added(self, state: Array, feature: int) -> Array:
        return state + self.redundancy(feature)

    def with_each(self, subset: Subset, candidates: Array) -> Array:
        return self._changed(subset, candidates, 1)

    def without_each(self, subset: Subset) -> Array:
        return self._changed(subset, np.array(subset), -1)

    def redundancy(self, feature: int) -> Array:
        """Return the measure between this feature and every other, as (features,)."""
        if feature not in self._redundancies:
            if len(self._redundancies) * len(self.relevance) > _CACHED_CELLS:
                del self._redundancies[next(iter(self._redundancies))]
            found = self.measure(tables := self._tables_against(feature))
            # A column of many values has much in common with any other, by chance alone.
            if (guarded := self._is_guarded | self._is_guarded[feature]).any():
                found[guarded] *= evidence(tables).earned()[guarded]
            found[feature], self._redundancies[feature] = 0, found
        return self._redundancies[feature]

    def _changed(self, subset: Subset, features: Array, sign: int) -> Array:
        state, members = self.state(subset), list(subset)
        relevance = self.relevance[members].sum() + sign * self.relevance[features]
        redundancy = state[members].sum() / 2 + sign * state[features]
        return self.combine(relevance, redundancy, len(subset) + sign)

    def _tables_against(self, feature: int) -> Tables:
        """Count by this feature's values as classes, visiting only rows with explicit ones."""
        value_index, indicators = self.problem.value_index, self.problem.indicators
        first, end = value_index.starts[feature : feature + 2]
        holders = self._holders[first:end]
        explicit, sizes = count_pairs(holders, indicators), np.diff(holders.indptr)
        # The rows that have the implicit value are all the others, and come first.
        rest = self._held - np.bincount(explicit.indices, explicit.data, len(value_index))
        sizes, unlabelled = np.append(len(indicators) - sizes.sum(), sizes), None
        if value_index.has_missing[feature]:
            unlabelled = value_index.with_implicit(explicit[-1:].dense()[0], sizes[-1])
            explicit, sizes = explicit[:-1], sizes[:-1]
        explicit = Sparse.stack([Sparse.from_dense(rest[None]), explicit])
        return Tables(value_index, explicit.transposed(), sizes, unlabelled)


class Cfs(_Pairwise):
    """This is correlation-based feature selection (Hall 1999), on symmetric uncertainty (SU).

    For k members, the merit is sum(SU with the class) / sqrt(k + 2 sum(SU of each pair)).
    """

    def measure(self, tables: Tables) -> Array:
        return tables.symmetric_uncertainty()

    def combine(self, relevance: Array, redundancy: Array, size: int) -> Array:
        return relevance / np.sqrt(size + 2 * redundancy)

    def completed(self, subset: Subset) -> Subset:
        """Add each other feature that is closer to the class than to any that is kept."""
        kept = dict.fromkeys(subset)
        closest = np.max([self.redundancy(feature) for feature in subset], axis=0)
        names = string_array(self.problem.columns.names)
        for feature in best_first(self.relevance, names).tolist():
            if feature not in kept and closest[feature] <= self.relevance[feature] > 0:
                kept[feature] = None
                closest = np.maximum(closest, self.redundancy(feature))
        return tuple(kept)


class Mrmr(_Pairwise):
    """This is minimum redundancy, maximum relevance (Peng et al. 2005), on mutual information.

    With this merit, forward selection takes the feature whose relevance most exceeds its mean
    redundancy with those before it, which is their rule.
    """

    only_grows = True

    def measure(self, tables: Tables) -> Array:
        return tables.information()

    def combine(self, relevance: Array, redundancy: Array, size: int) -> Array:
        return relevance - redundancy / max(size - 1, 1)
