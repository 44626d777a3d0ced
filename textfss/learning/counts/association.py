"""Compute mutual information and chi-squared, in time proportional to the pairs that occur.

Missing values are shared out as Weka does it. A row that lacks the feature goes to its values, as
frequent as they are; one that lacks the class goes to the classes likewise; and one that lacks both
goes where the rows that have both are.

That puts a fraction into every cell. But both measures sum a term for each cell, and cells whose
counts are the same multiple of their expected counts can be pooled into one term. Under one value,
that is so of the empty cells of all classes that lack the feature equally often.
"""

from typing import NamedTuple

import numpy as np

from textfss.arrays.offsets import ranges
from textfss.arrays.sparse import Sparse
from textfss.learning.counts.value_index import ValueIndex
from textfss.native import Array, kernel

_TRACE = 1e-15  # what the rounding of shared fractions leaves where a score is truly 0
_WORK_PER_CALL = 1 << 24  # signals wait while a kernel runs
_EXPLICIT, _MISSING, _POOL, _TOUCHED = range(4)  # the rows of `by_class`

# These are a feature's rows, the weight of a complete row, and its unlabelled per labelled row.
Margins = tuple[float, float, float]
# These are a value's rows, its share of the known values, and its unlabelled per labelled row.
Value = tuple[float, float, float]


class Association(NamedTuple):
    score: Array
    class_entropy: Array  # for each feature, since its missing values may move the classes' shares
    shares: Array  # each value's share of its feature's rows

    def value_entropy(self, value_index: ValueIndex) -> Array:
        return value_index.by_feature(_entropy_terms(self.shares))


def association(
    value_index: ValueIndex, explicit: Sparse, sizes: Array, unlabelled: Array | None, squared: bool
) -> Association:
    """Score features by mutual information in bits, or by chi-squared. `Tables` has the shapes."""
    sizes, width = sizes.astype(np.int64), len(value_index.implicit)
    entropy = _entropy_terms(sizes / max(sizes.sum(), 1)).sum()
    found = Association(np.zeros(width), np.full(width, entropy), np.zeros(len(value_index)))
    labels, counts = _by_missing_share(value_index, explicit, sizes)
    if value_index.cuts is None and unlabelled is None:
        cells = explicit.indptr.view(np.uint32), labels.view(np.uint32), counts
        _measure_terms(squared, *cells, sizes, sizes.sum(), found.score, found.shares)
        return found
    unlabelled = np.zeros(len(value_index)) if unlabelled is None else unlabelled
    layout = value_index.starts, value_index.implicit, value_index.has_missing
    given = squared, *layout, explicit.indptr, labels, counts
    scratch = np.zeros((4, len(sizes)), np.int64), np.zeros((len(sizes) + 1, 4), np.int64)
    done = 0
    while done < width:
        done = _measure(done, *given, sizes, sizes.sum(), unlabelled, *scratch, *found)
    return found


def _by_missing_share(
    value_index: ValueIndex, explicit: Sparse, sizes: Array
) -> tuple[Array, Array]:
    """Return the cells' classes and counts, grouped by how often the class lacks the feature."""
    labels, counts = explicit.indices, explicit.data
    if len(value_index.missing_values):
        firsts = explicit.indptr[value_index.missing_values]
        lengths = explicit.indptr[value_index.missing_values + 1] - firsts
        cells, labels, counts = ranges(firsts, lengths), labels.copy(), counts.copy()
        order = cells[np.lexsort((counts[cells] / sizes[labels[cells]], firsts.repeat(lengths)))]
        labels[cells], counts[cells] = labels[order], counts[order]
    return labels, counts


def _entropy_terms(shares: Array) -> Array:
    return -shares * np.log2(np.where(shares > 0, shares, 1))


def _class_total(size: int, missing: int, margins: Margins) -> float:
    return (size - missing) * margins[1] + missing + size * margins[2]


def _term(
    count: float, size: int, missing: int, value: Value, margins: Margins, squared: bool
) -> float:
    """Return one cell's term. Its class, or pool, has `size` rows, and `missing` lack the feature.

    Both counts are times the rows, so that a feature without information scores exactly 0.
    """
    shared = (count * margins[1] + missing * value[1] + size * value[2]) * margins[0]
    expected = _class_total(size, missing, margins) * value[0]
    if squared:
        return (shared - expected) ** 2 / expected if expected else 0.0
    return shared * np.log2(shared / expected) if shared else 0.0


def _score(terms: float, rows: float, squared: bool) -> float:
    score = terms / (rows if squared else rows * rows)
    return score if score > _TRACE else 0.0


def _pool(
    labels: Array, counts: Array, sizes: Array, labelled: int, by_class: Array, pools: Array
) -> int:
    """Pool the classes that lack the feature equally often, and return the number of pools.

    A pool has its rows, those that lack the feature, and two scratch cells. In pool 0 none lack it.
    """
    last, share = 0, 0.0
    pools[0, 0] = labelled
    for at, label in enumerate(labels):
        if counts[at] / sizes[label] != share:
            last, share = last + 1, counts[at] / sizes[label]
            pools[last, 0] = pools[last, 1] = 0
        by_class[_MISSING, label], by_class[_POOL, label] = counts[at], last
        pools[last, 0] += sizes[label]
        pools[last, 1] += counts[at]
        pools[0, 0] -= sizes[label]
    return last + 1


def _explicit_terms(
    labels: Array,
    counts: Array,
    sizes: Array,
    by_class: Array,
    pools: Array,
    value: Value,
    margins: Margins,
    squared: bool,
) -> float:
    """Sum an explicit value's terms: the classes that have it, then the rest of each pool."""
    terms = 0.0
    for at, label in enumerate(labels):
        missing, pool = by_class[_MISSING, label], by_class[_POOL, label]
        terms += _term(counts[at], sizes[label], missing, value, margins, squared)
        pools[pool, 2] += sizes[label]
        pools[pool, 3] += missing
    for pool in range(len(pools)):
        size, missing = pools[pool, 0] - pools[pool, 2], pools[pool, 1] - pools[pool, 3]
        terms += _term(0.0, size, missing, value, margins, squared)
        pools[pool, 2] = pools[pool, 3] = 0
    return terms


def _implicit_terms(
    touched: int,
    sizes: Array,
    labelled: int,
    by_class: Array,
    value: Value,
    margins: Margins,
    squared: bool,
) -> float:
    """Sum the implicit value's terms. The classes that have no other value form one pool."""
    terms, rest = 0.0, labelled
    for at in range(touched):
        label = by_class[_TOUCHED, at]
        size, stored, missing = sizes[label], by_class[_EXPLICIT, label], by_class[_MISSING, label]
        terms += _term(float(size - stored), size, missing, value, margins, squared)
        rest -= size
    return terms + _term(float(rest), rest, 0, value, margins, squared)


def _class_entropy(sizes: Array, by_class: Array, margins: Margins) -> float:
    entropy = 0.0
    for label, size in enumerate(sizes):
        share = _class_total(size, by_class[_MISSING, label], margins) / margins[0]
        entropy -= share * np.log2(share) if share else 0.0
    return entropy


@kernel
def _measure(
    start: int,
    squared: bool,
    starts: Array,
    implicit: Array,
    has_missing: Array,
    indptr: Array,
    labels: Array,
    counts: Array,
    sizes: Array,
    labelled: int,
    unlabelled: Array,
    by_class: Array,
    pools: Array,
    scores: Array,
    class_entropy: Array,
    shares: Array,
) -> int:
    """Score the features from `start` on, for a short while. Return the first that is not done."""
    work = 0
    for feature in range(start, len(implicit)):
        if work > _WORK_PER_CALL:
            return feature
        first, end = starts[feature], starts[feature + 1]
        known_end = end - has_missing[feature]
        values, first_missing = range(first, known_end), indptr[known_end]
        touched, stored, lacking, others = 0, 0.0, 0.0, 0.0
        for cell in range(indptr[first], indptr[end]):
            if not by_class[_EXPLICIT, labels[cell]]:
                by_class[_TOUCHED, touched] = labels[cell]
                touched += 1
            by_class[_EXPLICIT, labels[cell]] += counts[cell]
            stored += counts[cell]
            lacking += counts[cell] * (cell >= first_missing)
        for number in values:
            others += unlabelled[number]
        span = slice(first_missing, indptr[end])
        used = _pool(labels[span], counts[span], sizes, labelled, by_class, pools)
        complete = labelled - lacking
        neither = unlabelled[end - 1] if has_missing[feature] and complete else 0.0
        if labelled and complete + others:
            rows, terms = labelled + others + neither, 0.0
            margins = rows, 1 + neither / max(complete, 1), others / labelled
            for number in values:
                span = slice(indptr[number], indptr[number + 1])
                count = labelled - stored if number == implicit[feature] else 0.0
                for cell in range(indptr[number], indptr[number + 1]):
                    count += counts[cell]
                share = (count + unlabelled[number]) / (complete + others)
                total = count * margins[1] + lacking * share + unlabelled[number]
                value, shares[number] = (total, share, unlabelled[number] / labelled), total / rows
                if number == implicit[feature]:
                    terms += _implicit_terms(
                        touched, sizes, labelled, by_class, value, margins, squared
                    )
                elif total:
                    cells = labels[span], counts[span], sizes, by_class, pools[:used]
                    terms += _explicit_terms(*cells, value, margins, squared)
            scores[feature] = _score(terms, rows, squared)
            if neither:
                class_entropy[feature] = _class_entropy(sizes, by_class, margins)
                work += len(sizes)
        for at in range(touched):
            label = by_class[_TOUCHED, at]
            by_class[_EXPLICIT, label] = by_class[_MISSING, label] = by_class[_POOL, label] = 0
        work += indptr[end] - indptr[first] + (end - first) * used
    return len(implicit)


@kernel
def _measure_terms(
    squared: bool,
    indptr: Array,
    labels: Array,
    counts: Array,
    sizes: Array,
    labelled: int,
    scores: Array,
    shares: Array,
) -> None:
    """Do what `_measure` does, twice as fast, for features that are just absent or present."""
    rows = float(labelled)
    margins = rows, 1.0, 0.0
    for feature in range(len(scores)):
        cells, held = range(indptr[2 * feature + 1], indptr[2 * feature + 2]), 0.0
        for cell in cells:
            held += counts[cell]
        absent, present, terms, rest = (rows - held, 0.0, 0.0), (held, 0.0, 0.0), 0.0, labelled
        for cell in cells:
            size = sizes[labels[cell]]
            terms += _term(counts[cell], size, 0, present, margins, squared)
            terms += _term(size - counts[cell], size, 0, absent, margins, squared)
            rest -= size
        terms += _term(0.0, rest, 0, present, margins, squared)
        terms += _term(float(rest), rest, 0, absent, margins, squared)
        scores[feature] = _score(terms, rows, squared)
        shares[2 * feature], shares[2 * feature + 1] = absent[0] / rows, held / rows
