"""Search for subsets. A search only chooses where to look: a `Walk` scores and remembers them."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, count

import numpy as np

from textfss.arrays.strings import string_array
from textfss.data.order import ROUNDING, tied_for_best
from textfss.data.order import best_first as by_score
from textfss.data.report import Report, from_rows
from textfss.learning.problem import best_columns
from textfss.native import Array
from textfss.runtime.notes import Advance
from textfss.selection.subsets.criterion import Criterion, Subset

MIN_GAIN = 1e-5  # what a feature must add to the merit
MIN_GROWTH = 0.02  # the share that it must add, for a criterion that only grows
PATIENCE = 5
_BRANCHES = 16


@dataclass(frozen=True)
class Scored:
    subset: Subset
    merit: float


class Walk:
    """A walk records the best subsets. All hold `kept`, and `top` sets the answer's size."""

    def __init__(
        self,
        criterion: Criterion,
        only_grows: bool,
        kept: Subset,
        top: int | None,
        advance: Advance,
    ) -> None:
        names = criterion.problem.columns.names
        self.kept, self.top = kept, top and max(min(top, len(names)), len(kept))
        self.best: Scored | None = None
        self.of_size: dict[int, Scored] = {}
        self._criterion, self._only_grows, self._advance = criterion, only_grows, advance
        self._names = string_array(names)
        self._path: list[tuple[str, int | None, Scored]] = []
        free = best_columns([criterion.problem], np.where(criterion.useless, 0.0, 1.0))
        free = free[~np.isin(free, kept)]
        self._useful = np.count_nonzero(~criterion.useless[free])
        # A search may add these features, in order of name. Useless ones only serve for `top`.
        self.free: Array = free[: max(self._useful, (self.top or 1) - len(kept))]
        self.limit = self.top or len(kept) + len(self.free)
        if kept:
            self.visit(kept)

    def visit(self, subset: Subset) -> None:
        self._note("start", None, Scored(subset, self._criterion.merit(subset)))

    def extend(self, subset: Subset, most: int = 1, among: Array | None = None) -> list[Scored]:
        """Return the `most` best subsets that have one more feature."""
        if among is None:
            unused = np.ones(len(self._names), bool)
            unused[list(subset)] = False
            useful = self.free[: self._useful][unused[self.free[: self._useful]]]
            among = useful if len(useful) else self.free[unused[self.free]]
        if not len(among):
            return []
        merits = self._criterion.with_each(subset, among)
        self._advance(len(among))
        if len(tied := tied_for_best(merits)) > 1:
            tied = tied[[self._criterion.promise(subset, among[tied]).argmax()]]
        others = by_score(merits, self._names.take(among), most).tolist() if most > 1 else []
        order = dict.fromkeys([tied[0], *others])
        found = [Scored((*subset, int(among[at])), float(merits[at])) for at in order]
        self._note("add", found[0].subset[-1], found[0])
        return found

    def shrink(self, subset: Subset) -> Scored:
        """Return the best subset with one feature fewer. A tie drops the last by name."""
        merits, members = self._criterion.without_each(subset), np.array(subset)
        merits[: len(self.kept)] = -np.inf
        self._advance(len(subset))
        at = max(tied_for_best(merits), key=lambda at: self._names[members[at]].as_py())
        found = Scored(subset[:at] + subset[at + 1 :], float(merits[at]))
        self._note("drop", subset[at], found)
        return found

    def answer(self) -> Scored:
        assert self.best
        return self.of_size[self.top] if self.top else self.best

    def trace(self) -> Report:
        names = self._names.to_pylist()

        def rows() -> Iterator[tuple[int, str, str | None, int, float, str]]:
            for step, (action, feature, found) in enumerate(self._path, 1):
                name = None if feature is None else names[feature]
                members = ", ".join(names[member] for member in found.subset)
                yield step, action, name, len(found.subset), found.merit, members

        return from_rows(("step", "action", "feature", "size", "merit", "subset"), rows())

    def _worth(self, found: Scored) -> tuple[float, int]:
        """Return a key that compares subsets of different sizes, by charging for each feature."""
        size = len(found.subset)
        if not self._only_grows:
            return found.merit - MIN_GAIN * size, -size
        return (found.merit / (1 + MIN_GROWTH) ** size if found.merit > 0 else found.merit), -size

    def _note(self, action: str, feature: int | None, found: Scored) -> None:
        known = self.of_size.get(len(found.subset))
        is_record = known is None or found.merit > known.merit + ROUNDING * abs(known.merit)
        if is_record:
            self.of_size[len(found.subset)] = found
            if self.best is None or self._worth(found) > self._worth(self.best):
                self.best = found
        if is_record or len(self._path) < 10_000:
            self._path.append((action, feature, found))


def forward(walk: Walk, subset: Subset | None = None) -> None:
    subset = walk.kept if subset is None else subset
    while len(subset) < walk.limit:
        subset = (found := walk.extend(subset)[0]).subset
        if not walk.top and found is not walk.best:
            return


def backward(walk: Walk) -> None:
    subset = (*walk.kept, *walk.free.tolist())
    walk.visit(subset)
    while len(subset) > max(walk.top or 1, len(walk.kept)):
        subset = (found := walk.shrink(subset)).subset
        if not walk.top and found is not walk.best:
            return


def best_first(walk: Walk) -> None:
    """Add features greedily, but go back to an earlier subset when that is the best one open."""
    _expand(walk, walk.kept)
    if walk.top:
        smaller = [size for size in walk.of_size if size < walk.top]
        forward(walk, walk.of_size[max(smaller)].subset if smaller else None)
    elif len(subset := walk.answer().subset) == 1:
        # Single features that are merely lucky can use up the patience, so look deeper once.
        while len(subset) < min(walk.limit, PATIENCE):
            subset = (found := walk.extend(subset)[0]).subset
            if found is walk.best:
                _expand(walk, subset)
                break


def _expand(walk: Walk, start: Subset) -> None:
    """Expand the best open subset, until five expansions in a row find no new best."""
    turn = count()
    waiting, seen, stale = [(0.0, 0, start)], set(), 0
    while waiting and stale < PATIENCE:
        subset, before = heapq.heappop(waiting)[2], walk.best
        for found in walk.extend(subset, _BRANCHES) if len(subset) < walk.limit else ():
            if (members := frozenset(found.subset)) not in seen and len(members) < walk.limit:
                seen.add(members)
                # Of equal merits the newest goes first, so that a plateau is crossed, not combed.
                order = next(turn) - len(members) * 2**40
                heapq.heappush(waiting, (-float(f"{found.merit:.12g}"), order, found.subset))
        stale = stale + 1 if walk.best is before else 0


def floating(walk: Walk) -> None:
    """After each addition, drop features while that sets a record (Pudil et al. 1994)."""
    subset, stale = walk.kept, 0
    # Going a little past the wanted size lets it come back with a better subset.
    limit = min(walk.limit + 2, len(walk.kept) + len(walk.free))
    while len(subset) < limit and (walk.top or stale < PATIENCE):
        before = walk.best
        subset = walk.extend(subset)[0].subset
        while len(subset) > len(walk.kept) + 2:
            smaller = walk.shrink(subset)
            if smaller is not walk.of_size[len(smaller.subset)]:
                break
            subset = smaller.subset
        stale = stale + 1 if walk.best is before else 0


def exhaustive(walk: Walk) -> None:
    free, most = walk.free.tolist(), walk.limit - len(walk.kept)
    for size in range(most if walk.top else 1, most + 1):
        for places in combinations(range(len(free) - 1), size - 1) if size else ():
            later = walk.free[places[-1] + 1 if places else 0 :]
            walk.extend((*walk.kept, *(free[at] for at in places)), among=later)
