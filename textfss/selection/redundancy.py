"""Criteria that weigh relevance to the class against redundancy between pairs of features."""

from dataclasses import replace

import numpy as np

from textfss.contingency import Tables, add_marks
from textfss.method import Method
from textfss.native import Array
from textfss.order import best_first
from textfss.problem import Problem
from textfss.selection.criterion import Incremental, Subset
from textfss.strings import offsets_of, string_array

_CACHED_CELLS = 1 << 23


class _Pairwise(Incremental[Array]):
    """The state is each feature's summed redundancy with the members, itself left out."""

    def __init__(self, problem: Problem, method: Method) -> None:
        super().__init__(problem, method)
        self.relevance = self.measure(problem.tables)
        self.useless = self.relevance == 0
        self._holders = problem.marks.transposed()
        self._redundancies: dict[int, Array] = {}

    def measure(self, tables: Tables) -> Array:
        raise NotImplementedError

    def combine(self, relevance: Array, redundancy: Array, size: int) -> Array:
        """The merit, from the sums over the members and over their pairs."""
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
        if feature not in self._redundancies:
            if len(self._redundancies) * len(self.relevance) > _CACHED_CELLS:
                del self._redundancies[next(iter(self._redundancies))]
            self._redundancies[feature] = self.measure(self._tables_against(feature))
            self._redundancies[feature][feature] = 0
        return self._redundancies[feature]

    def _changed(self, subset: Subset, features: Array, sign: int) -> Array:
        state, members = self.state(subset), list(subset)
        relevance = self.relevance[members].sum() + sign * self.relevance[features]
        redundancy = state[members].sum() / 2 + sign * state[features]
        return self.combine(relevance, redundancy, len(subset) + sign)

    def _tables_against(self, feature: int) -> Tables:
        """With the feature's values as the classes. Only the rows that mark one are visited."""
        coding, marks = self.problem.coding, self.problem.marks
        first, end = coding.starts[feature : feature + 2]
        holders = self._holders[first:end]
        own = np.full(len(marks), -1, np.int32)
        own[holders.indices] = holders.row_of_cells()
        marked = np.zeros((end - first, len(coding)), np.int64)
        add_marks(marked, marks, offsets_of(own >= 0), own[own >= 0])
        sizes, unmarked = np.diff(holders.indptr), coding.unmarked[feature] - first
        marked[unmarked] = np.diff(self._holders.indptr) - marked.sum(axis=0)
        sizes[unmarked] = len(marks) - sizes.sum()
        tables = Tables.from_marked(coding, marked, sizes)
        return replace(tables, last_is_gap=bool(coding.has_gap[feature]))


class Cfs(_Pairwise):
    """Correlation-based feature selection (Hall 1999), on symmetric uncertainty."""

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
    """Minimum redundancy, maximum relevance (Peng et al. 2005), on mutual information.

    With this merit, forward selection takes the feature whose relevance most exceeds its mean
    redundancy with those before it, which is their rule.
    """

    only_grows = True

    def measure(self, tables: Tables) -> Array:
        return tables.information()

    def combine(self, relevance: Array, redundancy: Array, size: int) -> Array:
        return relevance - redundancy / max(size - 1, 1)
