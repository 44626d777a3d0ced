"""Fit a machine for each class against the rest, with each weight penalised as it deserves."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from textfss.arrays.products import times
from textfss.arrays.sparse import Sparse
from textfss.learning.linear import svm
from textfss.learning.problem import Problem
from textfss.native import Array
from textfss.native.primitives import LANES
from textfss.runtime.locks import cached_property
from textfss.runtime.parallel import ordered_map, slices

Result = TypeVar("Result")


@dataclass(frozen=True)
class Penalty:
    """A weight's cost is how little its square is penalised, as liblinear's C is.

    Columns have costs in proportion to their `emphasis`. With `odds`, a class's costs also follow
    the absolute log odds ratio of each column's presence (after Wang and Manning 2012). They are
    then scaled so that `cost` means the same whatever the rows' length, unless it `is_absolute`.
    """

    cost: float
    emphasis: Array | float = 1.0  # (columns,)
    odds: bool = False
    is_absolute: bool = False

    def take(self, columns: Array) -> "Penalty":
        if isinstance(self.emphasis, float):
            return self
        return replace(self, emphasis=self.emphasis[columns])


@dataclass(frozen=True)
class Examples:
    """`members`, (rows, machines), has a cell for each machine that should say yes to a row."""

    cells: Sparse  # float32
    members: Sparse

    def __len__(self) -> int:
        return len(self.cells)

    def take_rows(self, rows: Array) -> "Examples":
        return Examples(self.cells[rows], self.members[rows])

    def take_columns(self, columns: Array) -> "Examples":
        return Examples(self.cells.take_columns(columns), self.members)

    @cached_property
    def squares(self) -> Array:
        """Return each column's squared length."""
        return self.cells.squares()

    def weights(self, penalty: Penalty, tolerance: float = svm.TOLERANCE) -> Array:
        """Return (columns + 1, machines), where the last row is the bias."""
        return np.hstack(list(self.each_block(lambda weights: weights, penalty, tolerance)))

    def each_block(
        self, use: Callable[[Array], Result], penalty: Penalty, tolerance: float
    ) -> Iterator[Result]:
        """Fit a block of machines at a time on each core, and yield what `use` makes of each."""

        def fitted(block: slice) -> Result:
            members = self._by_machine[block]
            signs = np.full((len(self), len(members)), -1, np.int8)
            signs[members.indices, members.row_of_cells()] = 1
            return use(svm.solve(self.cells, signs, self._costs(members, penalty), tolerance))

        count = self.members.width
        return ordered_map(fitted, slices(count, -(-count // -(-count // LANES))))

    @cached_property
    def _by_machine(self) -> Sparse:
        return self.members.transposed()

    @cached_property
    def _holders(self) -> Array:
        return self.cells.summed(np.arange(len(self)), np.array([0, len(self)], np.int32)).dense()

    def _costs(self, members: Sparse, penalty: Penalty) -> Array:
        """Return (columns + 1, machines), or one column for them all."""
        if penalty.is_absolute:
            return np.full((1, 1), penalty.cost)
        costs = np.ones((1, self.cells.width), np.float32) * np.float32(penalty.emphasis)
        if penalty.odds:
            inside = self.cells.summed(members.indices, members.indptr).dense().astype(np.float32)
            sizes = np.diff(members.indptr).astype(np.float32)[:, None]
            outside = self._holders.astype(np.float32) - inside
            ratios = (inside + 1) * (len(self) - sizes - outside + 1)
            ratios /= (sizes - inside + 1) * (outside + 1)
            costs = costs * np.abs(np.log(ratios))
        length = (costs * self.squares).sum(axis=1, keepdims=True) / len(self)
        costs *= penalty.cost / np.maximum(length, 1e-9)
        return np.column_stack([costs, np.ones(len(costs), np.float32)]).T


def members_of(problems: Sequence[Problem]) -> Sparse:
    """Give a machine to each class of one problem, or to the class 1 of each problem of two."""
    if (count := len(problems[0].classes)) == 2:
        return Sparse.from_dense(np.column_stack([problem.y > 0 for problem in problems]))
    y = np.asarray(problems[0].y, np.int32)
    return Sparse(np.arange(len(y) + 1, dtype=np.int32), y, np.ones(len(y), bool), count)


def margins(cells: Sparse, weights: Array) -> Array:
    """Return each machine's score for each row, as (rows, machines)."""
    return times(cells, weights[:-1], np.ascontiguousarray(weights[-1]))
