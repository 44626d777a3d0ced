"""Turn the machines' margins into probabilities, by what they were worth on held-out rows."""

from dataclasses import dataclass

import numpy as np

from textfss.native import Array

BEND = -0.5  # the margin at which a machine's slope may change
# Where a few rows say little, these hold: two slopes, the worth of the prior, and the intercept.
_USUAL, _TRUST = np.array([2.0, 2.0, 0.0, 0.0]), 0.1
_LEAST = np.array([0.01, 0.01, -np.inf, -np.inf])  # Held-out noise may run against its margins.
_SETTLED, _MAX_STEPS = 1e-3, 30


@dataclass(frozen=True)
class Calibration:
    """A machine's score, in log odds, is its offset plus a slope times its margin beyond `BEND`.

    Among several machines, leading the others counts for more than leading by far. So there is one
    slope below the bend and one above it. A lone machine has the same on both sides.
    """

    below: float
    above: float
    offsets: Array  # (machines,)

    @classmethod
    def fit(cls, margins: Array, truth: Array, shares: Array, exclusive: bool) -> "Calibration":
        """Fit four numbers for all the classes, since a rare one has too few rows for its own.

        `margins` and `truth` are (rows, machines), and `shares` has each class's share of the rows.
        As in Platt's scaling the truth is smoothed, so that a perfect split has a finite slope.
        """
        priors, is_lone = prior_scores(shares, exclusive), len(shares) == 1
        low = np.minimum(margins - BEND, 0) * (not is_lone)
        high = margins if is_lone else margins - BEND - low
        terms = np.array(np.broadcast_arrays(low, high, priors, 1.0 - exclusive), float)
        smoothed = (len(truth) * truth + shares) / (len(truth) + 1)
        below, above, worth, intercept = _likeliest(terms, smoothed, exclusive).tolist()
        offsets = worth * priors + intercept + is_lone * above * BEND
        return cls(above if is_lone else below, above, offsets)

    def scores(self, margins: Array) -> Array:
        sums = self.above * (margins.astype(float) - BEND)
        return bent(sums, self.below / self.above) + self.offsets

    def scaled(self, weights: Array) -> Array:
        """Return the weights, (columns + 1, machines), that give the sums which `bent` takes."""
        weights = self.above * weights
        weights[-1] -= self.above * BEND
        return weights


def bent(sums: Array, steepness: float) -> Array:
    return np.where(sums < 0, steepness * sums, sums)


def _likeliest(terms: Array, truth: Array, exclusive: bool) -> Array:
    """Find by Newton's method the factors of `terms`, (4, rows, machines), that sum to scores."""

    def tried(factors: Array) -> tuple[float, Array]:
        scores = np.tensordot(factors, terms, 1)
        doubt = _TRUST * np.square(factors - _USUAL).sum() / 2
        return losses(scores, truth, exclusive).sum() + doubt, scores

    factors, flat = _USUAL, terms.reshape(len(terms), -1)
    loss, scores = tried(factors)
    for _ in range(_MAX_STEPS):
        found = probabilities(scores, exclusive)
        slopes = flat @ (found - truth).ravel() + _TRUST * (factors - _USUAL)
        weighed = terms * (found if exclusive else found * (1 - found))
        curves = weighed.reshape(flat.shape) @ flat.T + _TRUST * np.eye(len(terms))
        if exclusive:
            curves -= (means := weighed.sum(axis=2)) @ means.T
        free, step = np.flatnonzero((factors > _LEAST) | (slopes < 0)), np.zeros(len(terms))
        step[free] = np.linalg.solve(curves[np.ix_(free, free)], slopes[free])
        if slopes @ step < _SETTLED:
            break
        while (better := tried(moved := np.maximum(factors - step, _LEAST)))[0] > loss:
            step /= 2
        factors, (loss, scores) = moved, better
    return factors


def prior_scores(shares: Array, exclusive: bool) -> Array:
    """Return the scores (machines,) that give each class its share."""
    return np.log(shares) - (np.log(shares).mean() if exclusive else np.log1p(-shares))


def probabilities(scores: Array, exclusive: bool) -> Array:
    """Return the softmax of each row if the classes are exclusive, or else each score's sigmoid."""
    return np.exp(scores - _normaliser(scores, exclusive))


def losses(scores: Array, truth: Array, exclusive: bool) -> Array:
    """Return each row's negative log likelihood."""
    return _normaliser(scores, exclusive).sum(axis=1) - (truth * scores).sum(axis=1)


def decisions(scores: Array, exclusive: bool) -> Array:
    """Mask the classes that are predicted for each row, as (rows, machines)."""
    if not exclusive:
        return scores > 0
    return np.equal.outer(scores.argmax(axis=1), np.arange(scores.shape[1]))


def _normaliser(scores: Array, exclusive: bool) -> Array:
    if not exclusive:
        return np.maximum(scores, 0) + np.log1p(np.exp(-np.abs(scores)))
    most = scores.max(axis=1, keepdims=True)
    return most + np.log(np.exp(scores - most).sum(axis=1, keepdims=True))
