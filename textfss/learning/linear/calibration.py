"""Turn the machines' margins into probabilities, by what they were worth on held-out rows."""

from dataclasses import dataclass

import numpy as np

from textfss.native import Array

# Where a few rows say little, these hold: the slope, the worth of the prior, and the intercept.
_USUAL, _TRUST = np.array([2.0, 0.0, 0.0]), 0.1
_LEAST_SLOPE = 0.01  # Held-out rows of noise may even run against their margins.
_SETTLED, _MAX_STEPS = 1e-3, 30


@dataclass(frozen=True)
class Calibration:
    """A machine's score is `slope * margin + offset`, in the units of log odds."""

    slope: float
    offsets: Array  # (machines,)

    @classmethod
    def fit(cls, margins: Array, truth: Array, shares: Array, exclusive: bool) -> "Calibration":
        """Fit three numbers for all the classes, since a rare one has too few rows for its own.

        `margins` and `truth` are (rows, machines), and `shares` has each class's share of the rows.
        As in Platt's scaling the truth is smoothed, so that a perfect split has a finite slope.
        """
        priors = prior_scores(shares, exclusive)
        smoothed = (len(truth) * truth + shares) / (len(truth) + 1)
        terms = margins.astype(float), priors[None], np.full((1, len(priors)), 1.0 - exclusive)

        def tried(factors: Array) -> tuple[float, Array]:
            scores = sum(factor * term for factor, term in zip(factors, terms, strict=True))
            loss = losses(np.asarray(scores), smoothed, exclusive).sum()
            return loss + _TRUST * np.square(factors - _USUAL).sum() / 2, np.asarray(scores)

        factors = _USUAL
        loss, scores = tried(factors)
        for _ in range(_MAX_STEPS):
            found = probabilities(scores, exclusive)
            slopes = np.array([((found - smoothed) * term).sum() for term in terms])
            slopes += _TRUST * (factors - _USUAL)
            spreads = found if exclusive else found * (1 - found)
            apart = [t - exclusive * (found * t).sum(axis=1, keepdims=True) for t in terms]
            curves = np.array([[(w * b).sum() for b in apart] for w in map(spreads.__mul__, apart)])
            curves += _TRUST * np.eye(3)
            step = np.linalg.solve(curves, slopes)
            if (room := factors[0] - _LEAST_SLOPE) < step[0]:
                rest = np.linalg.solve(curves[1:, 1:], slopes[1:] - curves[1:, 0] * room)
                step = np.append(room, rest)
            if slopes @ step < _SETTLED:
                break
            while (better := tried(factors - step))[0] > loss:
                step /= 2
            factors, (loss, scores) = factors - step, better
        return cls(float(factors[0]), factors[1] * priors + factors[2])

    def scores(self, margins: Array) -> Array:
        return self.slope * margins.astype(float) + self.offsets

    def scaled(self, weights: Array) -> Array:
        """Return the weights, (columns + 1, machines), that give the scores themselves."""
        weights = self.slope * weights
        weights[-1] += self.offsets
        return weights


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
