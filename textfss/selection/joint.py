"""Select terms jointly, by picking each for what it adds to those already picked.

A softmax model of the picked terms gives each row its class probabilities. A candidate gets a
weight for each class, fitted on the rows that hold it, and scores what that does for those rows.
The measure is a proper scoring rule that lies close to accuracy, so a term for a class that is
still missed beats one that makes a sure class surer.
"""

import heapq
from itertools import pairwise

import numpy as np

from textfss.learning.folds import Limit
from textfss.learning.problem import Problem, best_columns, mean_infogain, on_columns
from textfss.native import Array, kernel
from textfss.options.method import Method
from textfss.runtime import notes

ROWS = Limit(60_000, 40_000)
CANDIDATES = 600  # how many of the best by InfoGain are tried, or five for each pick if more
DEFAULT_PICKS = 500
FEW_ROWS = 1_300  # with so many rows, a term's own InfoGain counts as much as what it adds
PRIOR_ROWS = 2.0  # weights are fitted as if so many more rows of each class agreed with the model
LIKELIHOOD_SHARE = 0.15  # the weight of log likelihood, which still moves where accuracy is level
_STEPS = 4
_REFITTING = 1.4  # all weights are fitted again whenever the picks have grown by this factor


def joint(
    problems: list[Problem], method: Method, top: int | None, kept: Array
) -> tuple[Array, Array]:
    """Return the columns in order of picking, and each one's gain per row, averaged over labels."""
    names = problems[0].columns.names
    if top is None and len(names) > DEFAULT_PICKS:
        notes.notice(f"joint ranks the first {DEFAULT_PICKS} of {len(names):,} columns; see --top")
    top = max(min(top or DEFAULT_PICKS, len(names)), len(kept))
    gains = mean_infogain(problems)
    candidates = best_columns(
        problems, gains, max(method.shortlist or max(CANDIDATES, 5 * top), top), kept
    )
    models = [_Model(problem, method) for problem in on_columns(problems, candidates)]
    # Where rows are few, what a term seems to add is mostly noise, so lean on its own evidence.
    lean = (FEW_ROWS / len(problems[0].y)) ** 3 * gains[candidates]
    lean[np.isin(candidates, kept)] = np.inf
    picked: list[int] = []

    def tried(candidate: int) -> tuple[float, int, int, float]:
        adds = sum(model.gain(candidate) for model in models) / len(models)
        return -round(adds + lean[candidate], 12), candidate, len(picked), adds

    # Picks seldom raise what another term adds, so only the one on top is tried again.
    waiting, scores, refitted = sorted(map(tried, range(len(candidates)))), [], 0
    with notes.progress("joint", top, "term") as advance:
        while len(picked) < top:
            _, candidate, tried_at, adds = heapq.heappop(waiting)
            if tried_at < len(picked):
                heapq.heappush(waiting, tried(candidate))
                continue
            picked.append(candidate)
            scores.append(adds)
            is_due = len(picked) >= refitted * _REFITTING
            refitted = len(picked) if is_due else refitted
            for model in models:
                model.learn(candidate)
                if is_due:
                    model.refit(picked)
            advance(1)
    return candidates[picked], np.array(scores)


class _Model:
    """The model keeps no weights, only (rows, classes) probabilities that a new weight rescales."""

    def __init__(self, problem: Problem, method: Method) -> None:
        problem = problem.sampled(method.rows, ROWS, "joint")
        self._y, self._starts = problem.y, problem.value_index.starts
        self._earned = problem.earned
        self._holders = problem.indicators.transposed()
        self._probs = np.tile(problem.sizes / len(problem.y), (len(problem.y), 1))
        self._merits = np.zeros(len(problem.y))
        self._scratch = np.empty((3, len(problem.classes)))
        self.refit([])

    def gain(self, feature: int) -> float:
        return self._weigh_values(feature, keep=False) * self._earned[feature] / len(self._y)

    def learn(self, feature: int) -> None:
        self._weigh_values(feature, keep=True)

    def refit(self, features: list[int]) -> None:
        """Fit the bias again, and then the weights of each of these features."""
        self._weigh(np.arange(len(self._y), dtype=np.int32), 1e-9, keep=True)
        for feature in features:
            self.learn(feature)

    def _weigh_values(self, feature: int, keep: bool) -> float:
        first, end = self._starts[feature], self._starts[feature + 1]
        bounds = self._holders.indptr[first : end + 1].tolist()
        parts = (self._holders.indices[a:b] for a, b in pairwise(bounds) if a < b)
        return sum(self._weigh(rows, PRIOR_ROWS, keep) for rows in parts)

    def _weigh(self, rows: Array, prior_rows: float, keep: bool) -> float:
        return _weigh(rows, self._y, prior_rows, keep, self._probs, self._merits, self._scratch)


def _dot(one: Array, other: Array) -> float:
    even = odd = 0.0  # two sums, so that each addition need not wait for the last
    for at in range(0, len(one) - 1, 2):
        even += one[np.uint64(at)] * other[np.uint64(at)]
        odd += one[np.uint64(at + 1)] * other[np.uint64(at + 1)]
    return even + odd + (one[len(one) - 1] * other[len(one) - 1] if len(one) % 2 else 0.0)


@kernel
def _weigh(
    rows: Array,
    y: Array,
    prior_rows: float,
    keep: bool,
    probs: Array,
    merits: Array,
    scratch: Array,
) -> float:
    """Scale each class until these rows' probabilities sum to its count. Return the gain."""
    factors, wanted, work = scratch[0], scratch[1], scratch[2]
    for label in range(len(factors)):
        factors[label], wanted[label] = 1, prior_rows
    for row in rows:
        wanted[y[row]] += 1
    for _ in range(_STEPS):
        for label in range(len(work)):
            work[label] = prior_rows
        for row in rows:
            row_probs = probs[row]
            scale = 1 / _dot(row_probs, factors)
            for label in range(len(work)):
                work[label] += row_probs[label] * scale
        for label in range(len(work)):
            factors[label] = wanted[label] / work[label]
    gain = 0.0
    for row in rows:
        row_probs = probs[row]
        scale = 1 / _dot(row_probs, factors)
        for label in range(len(work)):
            work[label] = (row_probs[label] * factors[label] * scale) ** 4
        right = row_probs[y[row]] * factors[y[row]] * scale
        # This is the pseudo-spherical score of order 8.
        merit = (right / np.sqrt(np.sqrt(np.sqrt(_dot(work, work))))) ** 7
        merit += LIKELIHOOD_SHARE * np.log(max(right, 1e-300))
        gain += merit - merits[row]
        if keep:
            merits[row] = merit
            for label in range(len(work)):
                row_probs[label] *= factors[label] * scale
    return gain
