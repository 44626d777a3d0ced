"""Run the wrapper quickly for nearest neighbours, whose distances add up column by column."""

import numpy as np

from textfss.learning.distance import Distance, Rule, difference, rule_of
from textfss.learning.folds import Limit
from textfss.learning.learners import neighbours
from textfss.learning.learners.neighbours import TIE, clear_nearest, offer, offer_all, vote
from textfss.learning.problem import Problem
from textfss.native import Array, kernel
from textfss.native.primitives import signed
from textfss.options.method import Method
from textfss.options.registry import DEFAULT_LEARNER, LEARNERS
from textfss.runtime.parallel import map_all, slices
from textfss.selection.subsets.criterion import Criterion, Subset, step_map
from textfss.selection.subsets.wrapper import FOLDS, Examiner

_FAR = 1e300  # less than the infinite distance that bars the rows in a query's fold
_ANSWERS_AT_ONCE = 1 << 22


class NeighboursWrapper(Criterion):
    """A feature only adds to distances, so only the rows nearest on the subset need a look."""

    rows = Limit(3_000, 2_000)
    columns = Limit(500, 100)

    def __init__(self, problem: Problem, method: Method) -> None:
        super().__init__(problem, method)
        self._distance = Distance(problem.features, dense=True)
        self._examiner = Examiner(problem, method)
        self._folds = self._examiner.folds
        self._barred = np.where(self._folds == np.arange(FOLDS)[:, None], np.inf, 0)
        self._count = min(method.neighbours or neighbours.NEIGHBOURS, len(problem.y))
        self._weighted = LEARNERS[method.learner or DEFAULT_LEARNER].weighted

    def with_each(self, subset: Subset, candidates: Array) -> Array:
        if subset:
            return self._try(subset, candidates, 1.0)
        return np.fromiter(step_map(self._alone, candidates.tolist()), float)

    def without_each(self, subset: Subset) -> Array:
        return self._try(subset, np.array(subset), -1.0)

    def _alone(self, feature: int) -> float:
        values, rules = self._distance.columns[feature], self._distance.rules[feature:]
        (predicted, shares), voters = self._room(1), np.empty(FOLDS, np.int64)
        given = values, np.argsort(values), rules, self._folds, voters
        _try_alone(*given, predicted[0], shares[0], *self._voting())
        return float(self._examiner.merits(predicted, shares)[0])

    def _try(self, subset: Subset, features: Array, sign: float) -> Array:
        size = _ANSWERS_AT_ONCE // (len(self._folds) * max(self._examiner.scored, 1))
        parts = slices(len(features), size)
        return np.concatenate([self._try_some(subset, features[part], sign) for part in parts])

    def _try_some(self, subset: Subset, features: Array, sign: float) -> Array:
        distance, rows = self._distance, len(self._folds)
        predicted, shares = self._room(len(features))

        def classify(part: slice) -> None:
            apart = distance.to_all(distance.rows[part], np.array(subset))
            apart += self._barred[self._folds[part]]
            repays_sorting = sign > 0 and len(features) > 8
            keys = _sorted_keys(apart) if repays_sorting else np.zeros((0, 0), np.int64)
            given = part.start, apart, keys, features, sign, distance.columns, distance.rules
            _try_each(*given, np.empty(rows), predicted, shares, *self._voting())

        def merits(some: slice) -> Array:
            return self._examiner.merits(predicted[some], shares[some])

        list(step_map(classify, distance.blocks(rows)))
        return np.concatenate(map_all(merits, slices(len(features), 32)))

    def _room(self, tries: int) -> tuple[Array, Array]:
        rows, scored = len(self._folds), self._examiner.scored
        return np.empty((tries, rows), np.int32), np.zeros((tries, scored, rows), np.float32)

    def _voting(self) -> tuple[Array, bool, Array, Array, Array]:
        room = neighbours.vote_buffers(self._count, len(self.problem.classes))
        return self.problem.y, self._weighted, *room


def _sorted_keys(distances: Array) -> Array:
    """Sort each query's distances, rounded down, with the row in the low bits to break ties."""
    rows = distances.shape[1]
    keys = distances.view(np.int64) & ~_row_mask(rows)
    keys |= np.arange(rows)
    keys.sort()
    return keys


def _row_mask(rows: int) -> int:
    mask = 0xFFF
    while mask < rows:
        mask = 2 * mask + 1
    return mask


def _scan_outward(
    values: Array, ranked: Array, place: int, folds: Array, rule: Rule, near: Array, rows: Array
) -> None:
    """Scan up and down one feature's sorted values, and then the missing ones, which come last."""
    value, fold, reach = values[ranked[place]], folds[ranked[place]], _FAR
    is_missing = np.isnan(value)  # then the order says nothing, and every row needs a look
    start = -1 if is_missing else place
    for at, step, nans in (start + 1, 1, False), (start, -1, False), (len(ranked) - 1, -1, True):
        while 0 <= at < len(ranked) and np.isnan(values[ranked[at]]) == nans:
            row = ranked[at]
            distance = difference(value, values[row], rule)
            if distance > reach and not is_missing:
                break
            if folds[row] != fold:
                reach = min(offer(distance, row, near, rows), _FAR)
            at += step


def _scan_nearest(
    apart: Array, keys: Array, value: float, values: Array, rule: Rule, near: Array, rows: Array
) -> None:
    mask, last, reach, at = _row_mask(len(keys)), len(near) - 1, _FAR, 0
    while at < len(keys):
        key = keys[np.uint64(at)]
        row, least = np.uint64(key & mask), np.int64(key & ~mask).view(np.float64)
        if least > reach:
            break
        if least >= near[last] - TIE and signed(row) > rows[last]:
            at = _first_above(keys, key | mask, at)  # the rest of these equals would lose the tie
            continue
        distance = apart[row] + difference(value, values[row], rule)
        if distance <= reach:
            reach = min(offer(distance, signed(row), near, rows), _FAR)
        at += 1


def _first_above(keys: Array, key: int, low: int) -> int:
    high = len(keys)
    while low < high:
        middle = (low + high) >> 1
        low, high = (low, middle) if keys[middle] > key else (middle + 1, high)
    return low


@kernel
def _try_alone(
    values: Array,
    ranked: Array,
    rules: Array,
    folds: Array,
    voters: Array,
    predicted: Array,
    shares: Array,
    y: Array,
    weighted: bool,
    near: Array,
    rows: Array,
    votes: Array,
) -> None:
    """Classify the rows by one feature. Equal values in a fold share the first one's vote."""
    before = -np.inf
    for place, query in enumerate(ranked):
        value = np.inf if np.isnan(values[query]) else values[query]
        for fold in range(len(voters) if value != before else 0):
            voters[fold] = -1
        before, voter = value, voters[folds[query]]
        if voter < 0:
            voters[folds[query]] = query
            clear_nearest(near, rows)
            _scan_outward(values, ranked, place, folds, rule_of(rules, 0), near, rows)
            predicted[query] = vote(near, rows, y, weighted, votes, shares[:, query])
        else:
            predicted[query] = predicted[voter]
            for label in range(len(shares)):
                shares[label, query] = shares[label, voter]


@kernel
def _try_each(
    first: int,
    distances: Array,
    keys: Array,
    features: Array,
    sign: float,
    columns: Array,
    rules: Array,
    scratch: Array,
    predicted: Array,
    shares: Array,
    y: Array,
    weighted: bool,
    near: Array,
    rows: Array,
    votes: Array,
) -> None:
    """Classify the queries with each feature added or removed. `keys` may be empty."""
    for query, apart in enumerate(distances):
        for position, feature in enumerate(features):
            values, rule = columns[feature], rule_of(rules, feature)
            value = values[first + query]
            clear_nearest(near, rows)
            if len(keys):
                _scan_nearest(apart, keys[query], value, values, rule, near, rows)
            else:
                for row in range(len(apart)):
                    scratch[row] = apart[row] + sign * difference(value, values[row], rule)
                offer_all(scratch, near, rows)
            of_query = shares[position, :, first + query]
            predicted[position, first + query] = vote(near, rows, y, weighted, votes, of_query)
