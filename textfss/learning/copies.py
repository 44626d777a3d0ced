"""Find the rows that are copies: equal to others, where that can't be chance.

Equal rows share a pattern. In a few discrete columns patterns recur by themselves, and new rows
will repeat them too. So a pattern's rows are copies only if a model of the columns, fitted without
the labels, makes so many of them unlikely.
"""

import numpy as np

from textfss.arrays.sparse import Matrix, as_dense, take_columns, take_rows
from textfss.data.order import content_hashes
from textfss.learning.counts.chance import q_values
from textfss.native import Array

# Chance may explain this share of the patterns that are called copies. To keep those in one fold
# costs little, while a copy that is missed gives its answer away.
FALSE_SHARE = 0.5
_WIDTH = 48  # Neighbouring columns of a wider table are merged into so many.
_TRIAL_PATTERNS = 2_000  # Each column's parents are chosen on so many.
_DOUBT = 2  # An estimate from fewer parents is worth so many patterns.
_CROWD = 10  # Among so many other patterns, half of a pattern's own rows count.
_TINY = 1e-300


def copies_in(cells: Matrix, textbook: bool = False, is_text: bool = False) -> Array:
    """Return for each row the position of its first copy, which for most is its own.

    With `is_text`, rows hold all the words of documents, so equal ones need no test.
    """
    rows = np.arange(len(cells))
    if textbook and not is_text:
        return rows
    hashes = content_hashes(cells)
    _, first, pattern, counts = np.unique(hashes, True, True, True)
    if len(first) == len(rows):
        return rows
    if is_text:  # Empty documents are alike by accident, and give nothing away.
        are_copies = hashes[first] != 0
    else:
        expected = len(rows) * _chances(take_rows(cells, first), counts)
        # A geometric tail, unlike Poisson's, allows for a model that is a few times out.
        tails = (expected / (1 + expected)) ** (counts - 1)
        are_copies = (expected < 1) & (q_values(tails) < FALSE_SHARE)
    return np.where(are_copies[pattern], first[pattern], rows)


def _chances(patterns: Matrix, counts: Array) -> Array:
    """Return each pattern's probability, where a column may depend on those with more values."""
    rows, chances = counts.sum(), np.ones(len(counts))
    few = np.sqrt(rows)
    blocks = np.array_split(np.arange(patterns.shape[1]), min(patterns.shape[1], _WIDTH))
    coded = [_coded(take_columns(patterns, block), counts, few) for block in blocks]
    coded.sort(key=lambda column: -len(column[1]))
    if _mixes([codes for codes, _ in reversed(coded)], few) <= rows:
        return chances  # With a row for every mix of a few categories, any of them may recur.
    if len(coded) == 2 and len(coded[1][1]) <= few and _decides(coded[0][0], coded[1][0]):
        del coded[1]  # A town and its region are no more evidence than the town alone.
    parents: list[Array] = []
    for codes, shares in coded:
        # The other patterns can't vouch for a column that only restates a category.
        if not any(parent.max() < few and _decides(parent, codes) for parent in parents):
            chances *= _given_best(parents, codes, shares[codes], counts)
            parents.append(codes)
        if chances[counts > 1].max() * rows * len(counts) < FALSE_SHARE:
            break  # More columns would only make them rarer.
    return chances


def _mixes(columns: list[Array], few: float) -> float:
    """Count the mixes of values, but for columns that earlier ones decide, up to `few` squared."""
    mixes, earlier = 1.0, np.zeros_like(columns[0])
    for codes in columns:
        if not _decides(earlier, codes):
            mixes *= codes.max() + 1
            if codes.max() >= few or mixes > few**2:
                return np.inf
            earlier = _joint(earlier, codes)
    return mixes


def _coded(cells: Matrix, counts: Array, few: float) -> tuple[Array, Array]:
    """Return each pattern's value in these columns as a number, and each value's probability."""
    is_single = cells.shape[1] == 1
    keys = as_dense(cells)[:, 0] if is_single else content_hashes(cells)
    values, codes = np.unique(keys, return_inverse=True)
    shares = np.bincount(codes, counts) / counts.sum()
    if is_single and len(steps := np.diff(values[~np.isnan(values)] / 2)) > few:
        # A measurement that no other pattern has could as well have been any number near it.
        is_lone = (np.bincount(codes) == 1) & (np.abs(values) > 0)
        shares[is_lone] *= steps.min() / (np.median(steps) or 1)
    return codes.astype(np.int32), shares


def _decides(parent: Array, codes: Array) -> bool:
    implied = np.zeros(parent.max() + 1, codes.dtype)
    implied[parent] = codes
    return np.array_equal(implied[parent], codes)


def _given_best(parents: list[Array], codes: Array, alone: Array, counts: Array) -> Array:
    """Return the probability of each pattern's value, given the parents that help foretell it."""
    trial, sizes = slice(_TRIAL_PATTERNS), counts / counts.mean()

    def refined(context: Array, some: slice, trust: float) -> Array:
        """A pattern's own rows count only among many others, or every copy would look likely."""
        weights = sizes[some]
        keys = _joint(context, codes[some]), context
        both, either = (np.bincount(key, weights)[key] - weights for key in keys)
        own = trust * weights * either / (either + _CROWD)
        return (both + own + _DOUBT * chances[some]) / (either + own + _DOUBT)

    def gain(parent: Array) -> float:
        better = refined(_joint(context[trial], parent[trial]), trial, trust=0)
        return float(sizes[trial] @ np.log((better + _TINY) / (chances[trial] + _TINY)))

    chances, context = alone, np.zeros_like(codes)
    for parent in sorted(parents, key=gain, reverse=True):
        if gain(parent) > 1:
            context = _joint(context, parent)
            chances = refined(context, slice(None), trust=0)
    return refined(context, slice(None), trust=1) if context.any() else alone


def _joint(one: Array, other: Array) -> Array:
    """Number the pairs of values."""
    keys = one.astype(np.int64) * (int(other.max()) + 1) + other
    return keys if keys.max() < 4 * len(keys) else np.unique(keys, return_inverse=True)[1]
