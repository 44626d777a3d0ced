"""Compute ReliefF's distance, which sums the columns' differences, each from 0 to 1."""

import numpy as np

from textfss.arrays.sparse import Matrix, Sparse, as_dense
from textfss.learning.features import Features
from textfss.native import Array, kernel
from textfss.runtime.parallel import slices

_TILE = 512
_BLOCK_CELLS = 1 << 22
CAP, ONE_MISSING, SLOPE, MIDDLE, BOTH_MISSING = range(5)
Rule = tuple[float, float, float, float, float]


class Distance:
    """This measures distances to the reference rows, with separate dense and sparse loops."""

    def __init__(self, reference: Features, dtype: type = np.float64, dense: bool = False) -> None:
        self.scaling = reference.scaling
        self.is_sparse = reference.is_mostly_zeros and not dense
        self.rows = self.scaled(reference)
        self._dtype = dtype
        levels = reference.level_counts
        nominal, unknown = levels >= 0, 1 - 1 / np.maximum(levels, 1)
        # Each column has a row here, with the five numbers that `difference` needs.
        self.rules = np.column_stack(
            [
                np.where(nominal, 1, np.inf),
                np.where(nominal, unknown, 0.5),
                ~nominal,
                self.scaling.middles,
                np.where(nominal, unknown, 1),
            ]
        )
        telling = reference.missing_is_value
        self.rules[np.flatnonzero(telling)[:, None], [ONE_MISSING, SLOPE, BOTH_MISSING]] = 1, 0, 0
        self._is_plain = (levels <= 2) & ~reference.has_missing  # the difference is just |a - b|
        if isinstance(self.rows, Sparse):
            self._columns = self.rows.transposed()
            self._norms = self._from_zero(self.rows)
        else:
            self.columns: Array = np.ascontiguousarray(self.rows.T, dtype)

    def scaled(self, features: Features) -> Matrix:
        return self.scaling.apply(features.by_row if self.is_sparse else as_dense(features.values))

    def blocks(self, count: int) -> list[slice]:
        """Split `count` query rows into slices whose distances fit a fixed budget of memory."""
        return slices(count, min(_BLOCK_CELLS // max(len(self.rows), 1), 48))

    def to_all(self, queries: Matrix, columns: Array | None = None) -> Array:
        """Return (queries, rows) distances from scaled rows. Dense data can pick `columns`."""
        result: Array = np.zeros((len(queries), len(self.rows)), self._dtype)
        if isinstance(queries, Sparse):
            result += self._norms + self._from_zero(queries)[:, None]
            cells = queries.indptr, queries.indices, queries.data
            others = self._columns.indptr, self._columns.indices.view(np.uint32), self._columns.data
            _correct_shared(*cells, *others, self._is_plain, self.rules, result)
            return result
        queries = np.ascontiguousarray(queries, self._dtype)
        columns = np.arange(queries.shape[1]) if columns is None else columns
        plain = (self._is_plain & ~np.isnan(queries).any(axis=0))[columns]
        eights = np.flatnonzero(plain)[: np.count_nonzero(plain) // 8 * 8]
        rules: Array = self.rules.astype(self._dtype)
        grouped, single = columns[eights], np.delete(columns, eights)
        _add_dense(queries, self.columns, grouped, single, rules, result)
        return result

    def _from_zero(self, rows: Sparse) -> Array:
        norms = np.zeros(len(rows))
        _norms(rows.indptr, rows.indices, rows.data, self.rules, norms)
        return norms


def rule_of(rules: Array, column: int) -> Rule:
    rule = rules[column]
    return rule[CAP], rule[ONE_MISSING], rule[SLOPE], rule[MIDDLE], rule[BOTH_MISSING]


def difference(one: float, other: float, rule: Rule) -> float:
    """Compare two values, in a kernel. A number v is max(v, 1 - v) away from a missing value."""
    cap, one_missing, slope, middle, both_missing = rule
    apart = abs(one - other)
    known = other if one != one else one
    # For v from 0 to 1, max(v, 1 - v) is 1/2 + |v - 1/2|.
    unknown = one_missing + slope * abs(known - middle) if known == known else both_missing
    return (apart if apart < cap else cap) if apart == apart else unknown


def _add_eight(query: Array, columns: Array, chosen: Array, tile: slice, sums: Array) -> None:
    a, b, c, d = chosen[0], chosen[1], chosen[2], chosen[3]
    e, f, g, h = chosen[4], chosen[5], chosen[6], chosen[7]
    v = query[a], query[b], query[c], query[d], query[e], query[f], query[g], query[h]
    xa, xb, xc, xd = columns[a, tile], columns[b, tile], columns[c, tile], columns[d, tile]
    xe, xf, xg, xh = columns[e, tile], columns[f, tile], columns[g, tile], columns[h, tile]
    for at in range(len(sums)):
        low = abs(xa[at] - v[0]) + abs(xb[at] - v[1]) + (abs(xc[at] - v[2]) + abs(xd[at] - v[3]))
        high = abs(xe[at] - v[4]) + abs(xf[at] - v[5]) + (abs(xg[at] - v[6]) + abs(xh[at] - v[7]))
        sums[at] += low + high


@kernel
def _add_dense(
    queries: Array, columns: Array, plain: Array, others: Array, rules: Array, result: Array
) -> None:
    """Add to `result`, (queries, rows). Plain columns go by eights, to spare loads and stores."""
    for start in range(0, columns.shape[1], _TILE):
        tile = slice(start, start + _TILE)
        for group in range(0, len(plain), 8):
            for query in range(len(queries)):
                _add_eight(queries[query], columns, plain[group:], tile, result[query, tile])
        for column in others:
            rule, values = rule_of(rules, column), columns[column, tile]
            for query in range(len(queries)):
                value, sums = queries[query, column], result[query, tile]
                for at in range(len(sums)):
                    sums[at] += difference(value, values[at], rule)


@kernel
def _norms(indptr: Array, indices: Array, data: Array, rules: Array, norms: Array) -> None:
    for row in range(len(norms)):
        for cell in range(indptr[row], indptr[row + 1]):
            norms[row] += difference(data[cell], 0.0, rule_of(rules, indices[cell]))


@kernel
def _correct_shared(
    indptr: Array,
    indices: Array,
    data: Array,
    column_starts: Array,
    rows: Array,
    values: Array,
    is_plain: Array,
    rules: Array,
    result: Array,
) -> None:
    """Correct `result`, the sums of two rows' distances from zero, for the columns they share."""
    for query in range(len(result)):
        sums = result[query]
        for cell in range(indptr[query], indptr[query + 1]):
            column, value = indices[cell], data[cell]
            rule = rule_of(rules, column)
            size = difference(value, 0.0, rule)
            cells = range(np.uint64(column_starts[column]), np.uint64(column_starts[column + 1]))
            if is_plain[column] and value == value:
                for at in cells:
                    sums[rows[at]] += abs(value - values[at]) - abs(values[at]) - size
            else:
                for at in cells:
                    other = values[at]
                    apart = difference(value, other, rule) - difference(other, 0.0, rule)
                    sums[rows[at]] += apart - size
