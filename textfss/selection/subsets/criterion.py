"""Define what a search needs of a subset criterion."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np

from textfss.learning.folds import Limit
from textfss.learning.problem import Problem
from textfss.native import Array
from textfss.options.method import Method
from textfss.runtime import notes
from textfss.runtime.parallel import ordered_map

Subset = tuple[int, ...]  # positions of columns, in the order that they were added
State = TypeVar("State")
_STATES_KEPT = 4


def step_map(
    function: Callable[[Any], Any], parts: Sequence[Any], threaded: bool = True
) -> Iterator[Any]:
    """Map over the parts of one step of a search. A long step gets a progress bar of its own."""
    with notes.progress("this step", len(parts), "part") as advance:
        for result in (ordered_map if threaded else map)(function, parts):
            advance(1)
            yield result


class Criterion:
    """A criterion gives a subset its merit, where more is better. Define `merit` or `with_each`."""

    # A costly criterion limits the rows and columns that it takes by default.
    rows: ClassVar[Limit | None] = None
    columns: ClassVar[Limit | None] = None
    only_grows: ClassVar[bool] = False  # adding a feature seldom or never lowers the merit

    def __init__(self, problem: Problem, method: Method) -> None:
        self.problem = problem
        self.method = method
        self.useless = np.zeros(len(problem.columns), bool)  # added only to reach --top

    @classmethod
    def row_limit(cls, problem: Problem) -> Limit | None:
        return cls.rows

    @classmethod
    def suits(cls, problem: Problem) -> bool:
        """Tell whether to use this criterion where the user did not ask for it by name."""
        return True

    def merit(self, subset: Subset) -> float:
        return float(self.with_each(subset[:-1], np.array(subset[-1:]))[0])

    def with_each(self, subset: Subset, candidates: Array) -> Array:
        """Return the merit of the subset with each candidate added, as (candidates,)."""
        return self._merits([(*subset, candidate) for candidate in candidates.tolist()])

    def without_each(self, subset: Subset) -> Array:
        """Return the merit of the subset with each member taken out, as (members,)."""
        return self._merits([subset[:at] + subset[at + 1 :] for at in range(len(subset))])

    def promise(self, subset: Subset, candidates: Array) -> Array:
        """Rate candidates of equal merit, to break their tie. If these tie too, names decide."""
        return np.zeros(len(candidates))

    def completed(self, subset: Subset) -> Subset:
        """Return the final subset, given the one at which a search stopped by itself."""
        return subset

    def _merits(self, subsets: Sequence[Subset]) -> Array:
        # A criterion with its own `with_each` uses the threads there.
        threaded = type(self).with_each is Criterion.with_each
        return np.fromiter(step_map(self.merit, subsets, threaded), float)


class Incremental(Criterion, Generic[State]):
    """This keeps the last few subsets' states, and gets a new one by adding to one of those."""

    def __init__(self, problem: Problem, method: Method) -> None:
        super().__init__(problem, method)
        self._states: dict[Subset, State] = {}

    def empty(self) -> State:
        raise NotImplementedError

    def added(self, state: State, feature: int) -> State:
        raise NotImplementedError

    def state(self, subset: Subset) -> State:
        prefixes = (known for known in self._states if known == subset[: len(known)])
        prefix = max(prefixes, key=len, default=None)
        state = self.empty() if prefix is None else self._states[prefix]
        for feature in subset[len(prefix or ()) :]:
            state = self.added(state, feature)
        self._states.pop(subset, None)
        self._states[subset] = state
        if len(self._states) > _STATES_KEPT:
            del self._states[next(iter(self._states))]
        return state


class Averaged(Criterion):
    """On multi-label data, the merit is the mean over each class against the rest."""

    def __init__(self, parts: Sequence[Criterion]) -> None:
        super().__init__(parts[0].problem, parts[0].method)
        self._parts = parts
        self.useless = np.logical_and.reduce([part.useless for part in parts])

    def with_each(self, subset: Subset, candidates: Array) -> Array:
        return self._mean(lambda part: part.with_each(subset, candidates))

    def without_each(self, subset: Subset) -> Array:
        return self._mean(lambda part: part.without_each(subset))

    def _mean(self, merits: Callable[[Criterion], Array]) -> Array:
        return np.mean(list(step_map(merits, self._parts, threaded=False)), axis=0)
