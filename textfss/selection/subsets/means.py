"""Judge a subset by the distance between the two closest class means."""

import numpy as np

from textfss.arrays.offsets import ranges
from textfss.arrays.sparse import Sparse
from textfss.learning.folds import Limit
from textfss.learning.one_hot import OneHot
from textfss.learning.problem import Problem
from textfss.native import Array, kernel
from textfss.options.method import Method
from textfss.runtime.errors import DataError
from textfss.runtime.parallel import slices
from textfss.selection.subsets.criterion import Criterion, Incremental, Subset

RIDGE = 1e-9  # of a column's squared range; it keeps a singular covariance invertible
FEW_CLASSES = FEW_LEVELS = 100  # time grows with the square of either
MAX_SCATTER_CELLS = 1 << 27
_BLOCK_CELLS = 1 << 20


def _by_class(problem: Problem, cells: Sparse) -> tuple[OneHot, list[Sparse]]:
    """Encode the cells as numbers, and split them into the rows of each class that has any."""
    one_hot = OneHot.fit(problem.features.level_counts, [cells], problem.features.missing_is_value)
    encoded = one_hot.encode(cells)
    labels = np.flatnonzero(problem.sizes)
    return one_hot, [encoded[np.flatnonzero(problem.y == label)] for label in labels]


class Euclidean(Incremental[Array]):
    """The merit is a squared distance in the columns' units. The state has each class pair's."""

    only_grows = True

    @classmethod
    def suits(cls, problem: Problem) -> bool:
        return len(problem.classes) <= FEW_CLASSES

    def __init__(self, problem: Problem, method: Method) -> None:
        super().__init__(problem, method)
        self.useless = problem.noise
        one_hot, parts = _by_class(problem, problem.features.by_row)
        self._means = np.column_stack([part.means() for part in parts])
        if not np.abs(self._means).max() < 1e150:
            raise DataError("--by euclidean cannot square numbers so large; use --by mahalanobis")
        self._starts = one_hot.starts
        self._pairs = np.column_stack(np.triu_indices(len(parts), 1))

    def empty(self) -> Array:
        return np.zeros(len(self._pairs))

    def added(self, state: Array, feature: int) -> Array:
        means = self._means[self._starts[feature] : self._starts[feature + 1]]
        apart = means[:, self._pairs[:, 0]] - means[:, self._pairs[:, 1]]
        return state + (apart**2).sum(axis=0)

    def with_each(self, subset: Subset, candidates: Array) -> Array:
        state, merits = self.state(subset), np.zeros(len(candidates))
        if len(order := np.argsort(state)):
            distances, pairs = state[order], self._pairs[order]
            _closest(distances, pairs, self._means, self._starts, candidates, merits)
        return merits


class Mahalanobis(Criterion):
    """The merit is a squared distance under a pair's pooled covariance, so units do not matter."""

    only_grows = True
    columns = Limit(1_000, 500)

    @classmethod
    def suits(cls, problem: Problem) -> bool:
        return Euclidean.suits(problem) and problem.features.level_counts.max() <= FEW_LEVELS

    def __init__(self, problem: Problem, method: Method) -> None:
        super().__init__(problem, method)
        self.useless = problem.noise
        one_hot, parts = _by_class(problem, problem.features.scaled)
        if len(parts) * len(one_hot.fill) ** 2 > MAX_SCATTER_CELLS:
            raise DataError(
                f"mahalanobis cannot hold the covariances of {len(parts):,} classes over "
                f"{len(one_hot.fill):,} numbers and nominal values; pass a smaller --shortlist"
            )
        self._means = np.array([part.means() for part in parts])
        self._scatter = np.array([part.scatter(self._means[at]) for at, part in enumerate(parts)])
        self._sizes = np.array([len(part) for part in parts])
        self._pairs = np.column_stack(np.triu_indices(len(parts), 1))
        self._starts, self._widths = one_hot.starts[:-1], np.diff(one_hot.starts)

    def with_each(self, subset: Subset, candidates: Array) -> Array:
        members = ranges(self._starts[list(subset)], self._widths[list(subset)])
        step = _BLOCK_CELLS // (len(members) + 1) ** 2
        parts = (self._pairs[part] for part in slices(len(self._pairs), step))
        distances = np.concatenate([np.zeros(0), *(self._distances(p, members) for p in parts)])
        order = np.argsort(distances)
        merits = np.full(len(candidates), np.inf if len(order) else 0.0)
        for width in np.unique(self._widths[candidates]):
            # A feature only adds to a distance, so far pairs of classes need no look.
            open_, done = np.flatnonzero(self._widths[candidates] == width), 0
            while done < len(order) and len(open_ := open_[merits[open_] > distances[order[done]]]):
                room = _BLOCK_CELLS // (len(open_) * width * (len(members) + width))
                block = order[done : done + max(min(done + 2, room), 1)]
                new = self._starts[candidates[open_], None] + np.arange(width)
                totals = distances[block, None] + self._gains(self._pairs[block], members, new)
                merits[open_] = np.minimum(merits[open_], totals.min(axis=0))
                done += len(block)
        return merits

    def _pooled(self, pairs: Array, rows: Array, columns: Array) -> Array:
        """Return each pair's pooled covariances at these positions, which broadcast together."""
        one, other = (side.reshape(-1, *[1] * rows.ndim) for side in pairs.T)
        freedom = np.maximum(self._sizes[one] + self._sizes[other] - 2, 1)
        scatter = self._scatter[one, rows, columns] + self._scatter[other, rows, columns]
        return scatter / freedom + RIDGE * (rows == columns)

    def _apart(self, pairs: Array) -> Array:
        return self._means[pairs[:, 0]] - self._means[pairs[:, 1]]

    def _distances(self, pairs: Array, members: Array) -> Array:
        covariance = self._pooled(pairs, members[:, None], members)
        return _quadratic(covariance, self._apart(pairs)[:, members])

    def _gains(self, pairs: Array, members: Array, new: Array) -> Array:
        """Return (pairs, candidates): the distance in what the members leave unexplained."""
        left, apart = self._pooled(pairs, new[:, :, None], new[:, None, :]), self._apart(pairs)
        unexplained = apart[:, new]
        if len(members):  # Over an empty axis, numpy's einsum may read stray memory and give NaN.
            shape = len(pairs), len(members), *new.shape
            across = self._pooled(pairs, members[:, None], new.ravel())
            slopes = np.linalg.solve(self._pooled(pairs, members[:, None], members), across)
            slopes, across = slopes.reshape(shape), across.reshape(shape)
            left -= np.einsum("pmca,pmcb->pcab", across, slopes)
            unexplained -= np.einsum("pm,pmca->pca", apart[:, members], slopes)
        return np.maximum(_quadratic(left, unexplained), 0)


def _quadratic(covariances: Array, vectors: Array) -> Array:
    return (np.linalg.solve(covariances, vectors[..., None])[..., 0] * vectors).sum(axis=-1)


@kernel
def _closest(
    distances: Array, pairs: Array, means: Array, starts: Array, candidates: Array, merits: Array
) -> None:
    """Find each candidate's closest pair of classes. `distances` rise, so the scan ends early."""
    for position, feature in enumerate(candidates):
        least = np.inf
        for pair, distance in enumerate(distances):
            if distance >= least:
                break
            gain = 0.0
            for column in range(starts[feature], starts[feature + 1]):
                gain += (means[column, pairs[pair, 0]] - means[column, pairs[pair, 1]]) ** 2
            least = min(least, distance + gain)
        merits[position] = least
