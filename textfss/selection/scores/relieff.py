"""Score by ReliefF (Kononenko 1994): a good feature parts near rows just where classes differ."""

import numpy as np

from textfss.arrays.offsets import offsets_of
from textfss.arrays.sparse import Sparse
from textfss.learning.distance import Distance, difference, rule_of
from textfss.learning.folds import Limit, working_rows
from textfss.learning.problem import Problem
from textfss.native import Array, kernel
from textfss.options.method import Method
from textfss.runtime import notes
from textfss.runtime.parallel import ordered_map

NEIGHBOURS = 10
ROWS = Limit(20_000, 5_000)
_TIE = 1e-10


def relieff(problem: Problem, method: Method) -> Array:
    """Return each feature's mean difference from near misses, less that from near hits."""
    problem = problem.distinct()  # A copy would be the nearest hit, on every feature.
    order = np.argsort(problem.y, kind="stable")
    features, y = problem.features.take_rows(order), problem.y[order]
    # A sample of rows still finds its neighbours among all of them.
    sample = working_rows(y, method.rows, ROWS, "relieff")
    queries = np.arange(len(y)) if sample is None else sample
    width, count = len(problem.columns), min(method.neighbours or NEIGHBOURS, len(y))
    # Dense distances are only shortlisted in float32, and float64 decides the doubtful ones.
    distance = Distance(features, np.float64 if features.is_mostly_zeros else np.float32)
    rows, rules, bounds = distance.rows, distance.rules, offsets_of(problem.sizes)
    exact, error = (np.zeros((0, 0)), 0.0) if isinstance(rows, Sparse) else (rows, width * 2.0**-22)

    def score(part: slice) -> Array:
        batch = queries[part]
        distances = distance.to_all(rows[batch])
        distances[np.arange(len(batch)), batch] = np.inf
        pairs, weights = np.empty((distances.size, 2), np.int32), np.empty(distances.size)
        scratch = np.empty(count), np.empty(len(y))
        given = distances, batch, y, bounds, exact, rules, error
        found = _neighbours(*given, *scratch, pairs, weights)
        sums = np.zeros(width)
        if isinstance(rows, Sparse):
            cells = rows.indptr, rows.indices, rows.data
            _add_sparse(*cells, rules, pairs, weights[:found], np.zeros(width), sums)
        else:
            _add_dense(rows, np.ascontiguousarray(rules.T), pairs, weights[:found], sums)
        return sums

    total = np.zeros(width)
    blocks = distance.blocks(len(queries))
    with notes.progress("relieff", len(queries), "row") as advance:
        for part, sums in zip(blocks, ordered_map(score, blocks), strict=True):
            total += sums
            advance(part.stop - part.start)
    return np.where(np.abs(total) > 1e-13 * len(queries), total, 0) / len(queries)


def _kth_least(values: Array, least: Array, count: int) -> float:
    for at in range(count):
        least[at] = np.inf
    worst = np.inf
    for value in values:
        if value < worst:
            at = count - 1
            while at and least[at - 1] > value:
                least[at] = least[at - 1]
                at -= 1
            least[at] = value
            worst = least[count - 1]
    return worst


def _between(rows: Array, one: int, other: int, rules: Array) -> float:
    total = 0.0
    for column in range(rows.shape[1]):
        total += difference(rows[one, column], rows[other, column], rule_of(rules, column))
    return total


@kernel
def _neighbours(
    distances: Array,
    queries: Array,
    y: Array,
    bounds: Array,
    rows: Array,
    rules: Array,
    error: float,
    least: Array,
    near: Array,
    pairs: Array,
    weights: Array,
) -> int:
    """List each query's hits and misses, with signed weights. Rows are grouped by class."""
    found = 0
    for position, query in enumerate(queries):
        others = len(y) - (bounds[y[query] + 1] - bounds[y[query]])
        for label in range(len(bounds) - 1):
            start, end = bounds[label], bounds[label + 1]
            count = min(len(least), end - start - (label == y[query]))
            if not count:
                continue
            rough = distances[position, start:end]
            edge = _kth_least(rough, least, count)
            doubt, listed = error * (edge + 1) + _TIE, 0
            for at in range(len(rough)):
                if rough[at] <= edge + doubt:
                    pairs[found + listed, 1], near[listed] = start + at, rough[at]
                    listed += 1
            if listed > count and len(rows):
                for at in range(listed):
                    sure = near[at] < edge - doubt
                    near[at] = -1.0 if sure else _between(rows, query, pairs[found + at, 1], rules)
                edge = _kth_least(near[:listed], least, count)
            closer = tied = 0
            for at in range(listed):
                closer += near[at] < edge - _TIE
                tied += abs(near[at] - edge) <= _TIE
            weight = (-1.0 if label == y[query] else (end - start) / others) / count
            first = found
            for at in range(listed):
                if near[at] <= edge + _TIE:
                    pairs[found, 0], pairs[found, 1] = query, pairs[first + at, 1]
                    share = 1.0 if near[at] < edge - _TIE else (count - closer) / tied
                    weights[found] = weight * share
                    found += 1
    return found


@kernel
def _add_dense(rows: Array, rules: Array, pairs: Array, weights: Array, sums: Array) -> None:
    """Add the pairs' weighted differences to `sums`. `rules` is transposed to vectorise this."""
    for pair in range(len(weights)):
        one, other, weight = rows[pairs[pair, 0]], rows[pairs[pair, 1]], weights[pair]
        for at in range(len(sums)):
            rule = rules[0, at], rules[1, at], rules[2, at], rules[3, at], rules[4, at]
            sums[at] += weight * difference(one[at], other[at], rule)


@kernel
def _add_sparse(
    indptr: Array,
    indices: Array,
    data: Array,
    rules: Array,
    pairs: Array,
    weights: Array,
    query_row: Array,
    sums: Array,
) -> None:
    """Count each query's cells against zeros, and correct that for its neighbours' cells."""
    pair = 0
    while pair < len(weights):
        query, total = pairs[pair, 0], 0.0
        for cell in range(indptr[query], indptr[query + 1]):
            query_row[indices[cell]] = data[cell]
        while pair < len(weights) and pairs[pair, 0] == query:
            for cell in range(indptr[pairs[pair, 1]], indptr[pairs[pair, 1] + 1]):
                column = indices[cell]
                rule = rule_of(rules, column)
                apart = difference(query_row[column], data[cell], rule)
                sums[column] += weights[pair] * (apart - difference(query_row[column], 0.0, rule))
            total += weights[pair]
            pair += 1
        for cell in range(indptr[query], indptr[query + 1]):
            column = indices[cell]
            sums[column] += total * difference(data[cell], 0.0, rule_of(rules, column))
            query_row[column] = 0
