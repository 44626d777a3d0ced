"""Select terms jointly, by picking each for what it adds to those already picked.

A softmax model of the picked terms gives each row its class probabilities. A candidate gets a
weight for each class, fitted on the rows that hold it, and scores what that does for those rows.
The measure is a proper scoring rule that lies close to accuracy, so a term for a class that is
still missed beats one that makes a sure class surer.

On few rows that gain is mostly luck. So it counts in proportion to the term's weight in linear
machines, which see every row and how often it has the term, and which also find the candidates.
"""

import heapq
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from textfss.learning.linear.elimination import eliminate, merits_of
from textfss.learning.linear.examples import Penalty
from textfss.learning.problem import Problem, best_columns, mean_infogain, on_columns
from textfss.native import Array, kernel
from textfss.options.method import Method
from textfss.runtime import notes
from textfss.runtime.parallel import map_all
from textfss.selection.rfe import examples_of, sampled

DEFAULT_PICKS = 500
CANDIDATES = 3  # for each pick, and for a hundred at least
PENALTY = Penalty(0.1, odds=True)  # of the machines that find the candidates, and weigh them
ALONE = 0.03  # of what a term tells by itself, which counts even if the others tell it too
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
    problems = sampled(problems, method)
    candidates, trust = _candidates(problems, method, top, kept)
    models = list(map(_Model, on_columns(problems, candidates)))
    is_kept, picked, alone = np.isin(candidates, kept), list[int](), dict[int, float]()

    def tried(candidate: int) -> tuple[float, int, int, float]:
        adds = sum(model.gain(candidate) for model in models) / len(models)
        worth = (adds + ALONE * alone.setdefault(candidate, adds)) * trust[candidate]
        worth = np.inf if is_kept[candidate] else round(worth, 12)
        return -worth, candidate, len(picked), adds

    # Picks seldom raise what another term adds, so between refits only the best is tried again.
    waiting, scores, refitted = sorted(map(tried, range(len(candidates)))), [], 0
    with notes.progress("joint", top, "term") as advance:
        while len(picked) < top:
            _, candidate, tried_at, adds = heapq.heappop(waiting)
            if tried_at < len(picked):
                heapq.heappush(waiting, tried(candidate))
                continue
            picked.append(candidate)
            scores.append(adds)
            for model in models:
                model.learn(candidate)
            if refitted * _REFITTING <= len(picked) < top:
                refitted = len(picked)
                map_all(lambda model: model.refit(picked), models)
                waiting = sorted(tried(entry[1]) for entry in waiting)
            advance(1)
    return candidates[picked], np.array(scores)


def _candidates(
    problems: list[Problem], method: Method, top: int, kept: Array
) -> tuple[Array, Array]:
    """Return the columns to pick from, and how far to trust what each seems to add."""
    features, count = problems[0].features, CANDIDATES * max(top, 100)
    if method.shortlist or not features.columns.terms:
        most = max(method.shortlist or count, top)
        columns = best_columns(problems, mean_infogain(problems), most, kept)
    if not features.columns.terms:  # A line would miss a column that tells by its middle range.
        return columns, np.ones(len(columns))
    examples, everything = examples_of(problems)
    if not method.shortlist:
        columns = eliminate(examples, PENALTY, count, everything, kept)[0][:count]
    merits = merits_of(examples.take_columns(columns), PENALTY)
    return columns, np.sqrt(merits / (merits.max() or 1))


class _Model:
    """The model has (rows, classes) probabilities, which a change of weights rescales."""

    def __init__(self, problem: Problem) -> None:
        self._y, self._starts = problem.y, problem.value_index.starts
        self._earned = problem.earned
        self._holders = problem.indicators.transposed()
        self._probs = np.tile(problem.sizes / len(problem.y), (len(problem.y), 1))
        self._odds: dict[int, Array] = {}  # e to the power of a picked value's weights
        self._merits = np.zeros(len(problem.y))
        self._scratch = np.empty((3, len(problem.classes)))
        self._even = np.ones(len(problem.classes))
        self.refit([])

    def gain(self, feature: int) -> float:
        gains = (self._weigh(rows, 1.0, self._even, False) for _, rows in self._values(feature))
        return sum(gains) * self._earned[feature] / len(self._y)

    def learn(self, feature: int) -> None:
        for value, rows in self._values(feature):
            self._weigh(rows, 1.0, self._odds.setdefault(value, self._even.copy()), True)

    def refit(self, features: list[int]) -> None:
        """Fit the bias again, and then the weights of each of these features."""
        self._weigh(np.arange(len(self._y), dtype=np.int32), 1e-9, self._even.copy(), True)
        for feature in features:
            self.learn(feature)

    def _values(self, feature: int) -> Iterator[tuple[int, Array]]:
        """Yield each of a feature's values that some rows have, with those rows."""
        first, end = self._starts[feature], self._starts[feature + 1]
        bounds = enumerate(pairwise(self._holders.indptr[first : end + 1].tolist()), int(first))
        return ((value, self._holders.indices[a:b]) for value, (a, b) in bounds if a < b)

    def _weigh(self, rows: Array, prior_rows: float, odds: Array, keep: bool) -> float:
        model = self._probs, self._merits, self._scratch
        return _weigh(rows, self._y, prior_rows, odds, keep, *model)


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
    odds: Array,
    keep: bool,
    probs: Array,
    merits: Array,
    scratch: Array,
) -> float:
    """Scale each class until these rows' probabilities sum to its count. Return the gain.

    It is as if each class had `prior_rows` more rows, which need no weight: their `odds` are even.
    """
    factors, wanted, work = scratch[0], scratch[1], scratch[2]
    for label in range(len(factors)):
        factors[label], wanted[label] = 1, prior_rows
    for row in rows:
        wanted[y[row]] += 1
    for _ in range(_STEPS):
        for label in range(len(work)):
            work[label] = prior_rows * odds[label]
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
    for label in range(len(odds) if keep else 0):
        odds[label] *= factors[label]
    return gain
