"""Choose a linear model's columns and penalty by cross-validation, with every step inside it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from textfss.arrays.sparse import Matrix, Sparse, take_columns, take_rows
from textfss.evaluation.emphasis import Emphasis, Style
from textfss.evaluation.held_out import Exam, Result
from textfss.learning.linear.elimination import eliminate
from textfss.learning.linear.encoding import Encoding, term_cells
from textfss.learning.linear.examples import Examples, Penalty, margins
from textfss.native import Array
from textfss.runtime.parallel import map_all

TERM_COSTS = 0.05, 0.125, 0.25, 0.5, 1.0, 2.5
TABLE_COSTS = 0.0625, 0.25, 1.0, 4.0, 16.0, 64.0
_CHEAP = 4  # The last of these is the usual cost. Higher ones are slower, and must show promise.
_TOLERANCE = 0.02  # enough to compare two fits


@dataclass(frozen=True)
class Space:
    """This holds the rows to tune on: term counts, or a table with its encoding."""

    cells: Matrix
    members: Sparse
    encoding: Encoding | None

    def take_rows(self, rows: Array) -> "Space":
        return Space(take_rows(self.cells, rows), self.members[rows], self.encoding)

    def examples(self, columns: Array) -> Examples:
        return Examples(encoder(self.encoding, columns)(self.cells), self.members)


@dataclass(frozen=True)
class Trial:
    """A trial fits on some rows, where some columns are allowed, and tests on the others."""

    train: Space
    test: Space
    allowed: Array  # the positions of those columns


@dataclass(frozen=True)
class Tuned:
    columns: Array
    penalty: Penalty  # for the inputs that those give
    result: Result


def encoder(encoding: Encoding | None, columns: Array) -> Callable[[Matrix], Sparse]:
    """Return the function that makes a model's inputs from these of the columns."""
    if encoding is None:
        return lambda cells: term_cells(Sparse.from_matrix(cells).take_columns(columns))
    narrow = encoding.take(columns)
    return lambda cells: narrow.encode(take_columns(cells, columns))


def tune(
    whole: Trial,
    folds: Sequence[Trial],
    exam: Exam,
    emphasis: Emphasis | None,
    top: int,
    kept: Array,
) -> Tuned:
    """Settle the style on all the columns, eliminate, and then settle the cost on those left."""
    penalty = (
        _styled(folds, exam, emphasis, top >= len(whole.allowed)) if emphasis else Penalty(1.0)
    )
    *chosen, columns = map_all(lambda t: _best(t, penalty, top, kept), [*folds, whole])
    penalties = [replace(penalty, cost=c) for c in (TERM_COSTS if emphasis else TABLE_COSTS)]
    narrow = [replace(fold, allowed=left) for fold, left in zip(folds, chosen, strict=True)]
    results = _results(narrow, exam, penalties[:_CHEAP])
    if (usual := results[-1]).beats(results[-2]):
        results += _results(narrow, exam, penalties[_CHEAP:])
    result = max((usual, *(r for r in results if r.beats(usual))), key=lambda r: r.merit)
    best = penalties[results.index(result)]
    return Tuned(columns, best.take(columns), result)


def _styled(folds: Sequence[Trial], exam: Exam, emphasis: Emphasis, keeps_all: bool) -> Penalty:
    """Try each change to the usual style by itself, and make those that clearly help."""
    changes: list[dict[str, Any]] = [{}, *emphasis.changes(keeps_all)]
    usual, *others = _results(folds, exam, [emphasis.penalty(Style(**c)) for c in changes])
    helpful = [pair for pair in zip(others, changes[1:], strict=True) if pair[0].beats(usual)]
    made = {k: v for _, c in sorted(helpful, key=lambda p: p[0].merit) for k, v in c.items()}
    return emphasis.penalty(Style(**made))


def _best(trial: Trial, penalty: Penalty, top: int, kept: Array) -> Array:
    """Return the `top` columns that elimination leaves, in their own order."""
    columns, encoding = trial.allowed, trial.train.encoding
    if (is_wanted := np.broadcast_to(penalty.take(columns).emphasis, len(columns)) > 0).any():
        columns = np.union1d(columns[is_wanted], kept)
    if len(columns) <= (top := max(top, len(kept))):
        return columns
    sources = encoding.take(columns).sources if encoding else np.arange(len(columns))
    asked = top, sources, np.searchsorted(columns, kept)
    order, _ = eliminate(trial.train.examples(columns), penalty.take(columns), *asked)
    return np.sort(columns[order[:top]])


def _results(folds: Sequence[Trial], exam: Exam, penalties: list[Penalty]) -> list[Result]:
    ready = map_all(lambda f: (f.train.examples(f.allowed), f.test.examples(f.allowed)), folds)

    def result(penalty: Penalty) -> Result:
        parts = []
        for fold, (train, test) in zip(folds, ready, strict=True):
            tested = partial(margins, test.cells)
            parts.append(
                np.hstack([*train.each_block(tested, penalty.take(fold.allowed), _TOLERANCE)])
            )
        return Result(exam, parts)

    return map_all(result, penalties)
