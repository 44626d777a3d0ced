"""Compute the methods straight from their definitions, with no thought for speed."""

import math
from collections import Counter, defaultdict
from itertools import combinations

import numpy as np


def entropy(counts):
    total = sum(counts)
    return -sum(count / total * math.log2(count / total) for count in counts if count)


def mdl_cuts(values, y):
    rows = sorted((value, label) for value, label in zip(values, y, strict=True) if value == value)

    def spread(part):
        return entropy(Counter(label for _, label in part).values())

    def cut(part):
        places = [at for at in range(1, len(part)) if part[at - 1][0] < part[at][0]]
        if not places:
            return []
        weighted = [at * spread(part[:at]) + (len(part) - at) * spread(part[at:]) for at in places]
        at = next(at for at, w in zip(places, weighted, strict=True) if w < min(weighted) + 1e-9)
        sides = part, part[:at], part[at:]
        k, k1, k2 = (len({label for _, label in side}) for side in sides)
        h, h1, h2 = map(spread, sides)
        cost = math.log2(len(places)) + math.log2(3**k - 2) - k * h + k1 * h1 + k2 * h2
        if h - min(weighted) / len(part) <= cost / len(part):
            return []
        return [*cut(part[:at]), (part[at - 1][0] + part[at][0]) / 2, *cut(part[at:])]

    return cut(rows)


def codes(table):
    """Yield each column's nominal values or MDL ranges, with None for a missing value."""
    for values, levels in zip(table.values.T, table.levels, strict=True):
        cuts = np.arange(levels) + 0.5 if levels else mdl_cuts(values, table.y)
        yield [None if value != value else sum(cut < value for cut in cuts) for value in values]


def joint(one, other):
    """Return the contingency table, with each missing value shared among the known values."""

    def spreader(column):
        known = Counter(value for value in column if value is not None)
        shares = {value: count / known.total() for value, count in known.items()} or {0: 1}
        return lambda value: shares if value is None else {value: 1}

    counts, first, second = defaultdict(float), spreader(one), spreader(other)
    complete = [pair for pair in zip(one, other, strict=True) if None not in pair]
    for a, b in zip(one, other, strict=True):
        if a is None and b is None:
            for pair in complete:
                counts[pair] += 1 / len(complete)
            continue
        for x, p in first(a).items():
            for z, q in second(b).items():
                counts[x, z] += p * q
    counts = counts or {(0, 0): 1}
    rows, columns = ({key[side] for key in counts} for side in (0, 1))
    return np.array([[counts[x, z] for z in columns] for x in rows])


def measures(one, other):
    counts = joint(one, other)
    h_one, h_other = entropy(counts.sum(axis=1)), entropy(counts.sum(axis=0))
    gain = h_one + h_other - entropy(counts.ravel())
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    return {
        "infogain": gain,
        "gainratio": gain / h_one if h_one > 1e-12 else 0,
        "su": 2 * gain / (h_one + h_other) if h_one + h_other > 1e-12 else 0,
        "chi2": ((counts - expected) ** 2 / expected).sum(),
    }


def scaled(table):
    values = table.values.copy()
    for column, levels in zip(values.T, table.levels, strict=True):
        known = column[~np.isnan(column)]
        if not levels and len(known):
            column[:] = (column - known.min()) / (np.ptp(known) or 1)
    return values


def differences(table):
    """Return ReliefF's differences, as (rows, rows, columns)."""

    def between(a, b, levels):
        known = [value for value in (a, b) if value == value]
        if len(known) == 2:
            return float(a != b) if levels else abs(a - b)
        if levels:
            return 1 - 1 / levels
        return max(known[0], 1 - known[0]) if known else 1

    rows = scaled(table)
    return np.array([[list(map(between, a, b, table.levels)) for b in rows] for a in rows])


def relieff(table, k):
    apart, y = differences(table), table.y
    scores, share = np.zeros(len(table.levels)), np.bincount(y) / len(y)
    for row in range(len(y)):
        for label in set(y):
            others = [other for other in range(len(y)) if y[other] == label and other != row]
            if count := min(k, len(others)):
                distances = apart[row, others].sum(axis=1)
                edge = np.sort(distances)[count - 1]
                tied = np.isclose(distances, edge, rtol=0, atol=1e-10)
                closer = (distances < edge) & ~tied
                weights = closer + tied * (count - closer.sum()) / tied.sum()
                factor = -1 if label == y[row] else share[label] / (1 - share[y[row]])
                scores += factor * weights @ apart[row, others] / count
    return scores / len(y)


def _pairwise_sums(table, subset, measure):
    columns = list(codes(table))
    relevance = sum(measures(columns[f], list(table.y))[measure] for f in subset)
    pairs = combinations(subset, 2)
    return relevance, sum(measures(columns[f], columns[g])[measure] for f, g in pairs)


def cfs(table, subset):
    relevance, redundancy = _pairwise_sums(table, subset, "su")
    return relevance / math.sqrt(len(subset) + 2 * redundancy)


def mrmr(table, subset):
    relevance, redundancy = _pairwise_sums(table, subset, "infogain")
    return relevance - redundancy / max(len(subset) - 1, 1)


def consistency(table, subset):
    columns, patterns = list(codes(table)), defaultdict(Counter)
    for row, label in enumerate(table.y):
        patterns[tuple(columns[f][row] for f in subset)][label] += 1
    return sum(max(counts.values()) for counts in patterns.values()) / len(table.y)


def indicators(values, levels):
    """Give each nominal value a column of its own, and fill missing values with the mean."""
    parts = []
    for column, count in zip(values.T, levels, strict=True):
        part = (column[:, None] == np.arange(count)) * 1.0 if count else column[:, None].copy()
        missing = np.isnan(column)
        part[missing] = 0 if missing.all() else part[~missing].mean(axis=0)
        parts.append(part)
    return np.hstack(parts)


def _class_pairs(values, table, subset):
    numbers = indicators(values[:, subset], [table.levels[f] for f in subset])
    return combinations([numbers[table.y == label] for label in set(table.y)], 2)


def euclidean(table, subset):
    pairs = _class_pairs(table.values, table, list(subset))
    return min(((a.mean(axis=0) - b.mean(axis=0)) ** 2).sum() for a, b in pairs)


def mahalanobis(table, subset):
    def distance(a, b):
        centred = np.vstack([a - a.mean(axis=0), b - b.mean(axis=0)])
        pooled = centred.T @ centred / max(len(centred) - 2, 1)
        apart = a.mean(axis=0) - b.mean(axis=0)
        return apart @ np.linalg.solve(pooled + 1e-9 * np.eye(len(pooled)), apart)

    return min(distance(a, b) for a, b in _class_pairs(scaled(table), table, list(subset)))


def spanning_edges(table, subset):
    """Find the tree by Kruskal's method. Each edge is its length and its two rows."""
    rows, squares = scaled(table), 0
    for feature in subset:
        column = rows[:, feature]
        if table.levels[feature]:
            column = np.nan_to_num(column, nan=-1)
            squares += 1.0 * (column[:, None] != column)
        else:
            column = indicators(column[:, None], [0])
            squares += (column - column.T) ** 2
    component, edges = list(range(len(rows))), []
    for square, a, b in sorted((squares[a, b], a, b) for a, b in combinations(component, 2)):
        if component[a] != component[b]:
            component = [component[a] if old == component[b] else old for old in component]
            edges.append((math.sqrt(square), a, b))
    return edges


def friedman_rafsky(table, subset):
    return np.mean([table.y[a] == table.y[b] for _, a, b in spanning_edges(table, subset)])


def mst(table, subset, weight=lambda a, b: 1):
    sums = {True: np.zeros(2), False: np.zeros(2)}
    for length, a, b in spanning_edges(table, subset):
        sums[bool(table.y[a] != table.y[b])] += weight(a, b) * np.array([length, 1])
    if not sums[False][1]:
        return 0.25
    between, within = (sums[side][0] / sums[side][1] for side in (True, False))
    return (friedman_rafsky(table, subset) + between / (between + within)) / 2


def mst_weighted(table, subset):
    sizes = np.bincount(table.y)[table.y]
    return mst(table, subset, lambda a, b: 1 / sizes[a] + 1 / sizes[b])


def bayes(table, subset, train, test):
    """Predict the `test` rows. The floor of a deviation comes from all the rows."""
    classes = range(table.y.max() + 1)
    with np.errstate(divide="ignore"):
        scores = np.tile(np.log([np.mean(table.y[train] == c) for c in classes]), (len(test), 1))
    for feature in subset:
        column, levels = scaled(table)[:, feature], table.levels[feature]
        known = [row for row in train if column[row] == column[row]]
        distinct = len(set(column[~np.isnan(column)]))
        for label in classes:
            seen = column[[row for row in known if table.y[row] == label]]
            if levels:
                chance = [((seen == v).sum() + 1) / (len(seen) + levels) for v in column[test]]
                logs = np.log(chance)
            else:
                seen = seen if len(seen) else column[known] if known else np.zeros(1)
                deviation = max(seen.std(), 1 / max(distinct - 1, 1) / 6)
                logs = -np.log(deviation) - ((column[test] - seen.mean()) / deviation) ** 2 / 2
            scores[:, label] += np.where(np.isnan(column[test]), 0, logs)
    return np.argmax(scores >= scores.max(axis=1, keepdims=True) - 1e-9, axis=1)


def neighbours(table, subset, train, test, k=5, weighted=False):
    distances = differences(table)[:, :, list(subset)].sum(axis=2)
    predicted = []
    for row in test:
        votes = defaultdict(float)
        for other in sorted(train, key=lambda other: (round(distances[row, other], 10), other))[:k]:
            votes[table.y[other]] += 1 / max(distances[row, other], 1e-10) if weighted else 1
        predicted.append(max(votes, key=votes.get))
    return np.array(predicted)


def cross_validated(table, predict):
    """Return the accuracy over five folds, which are dealt class by class."""
    dealt, right = np.argsort(table.y, kind="stable"), 0
    for fold in range(5):
        test = dealt[fold::5]
        right += (predict(np.setdiff1d(dealt, test), test) == table.y[test]).sum()
    return right / len(table.y)
