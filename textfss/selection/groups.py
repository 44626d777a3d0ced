"""Prefer the features that hold in every group, such as each repository, author or year."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pyarrow as pa

from textfss.arrays.sparse import split_like
from textfss.data.dataset import Batch
from textfss.data.labels import first_labels
from textfss.learning.folds import grouped_folds
from textfss.learning.groups import group_numbers, ranks
from textfss.learning.labelled import Labelled
from textfss.learning.problem import Problem
from textfss.learning.quantity import as_classes
from textfss.native import Array
from textfss.runtime import notes
from textfss.runtime.errors import DataError, counted
from textfss.runtime.spool import Spool

_FEWEST_ROWS, _MOST_ALONE = 20, 200  # for groups that are scored by themselves
_FEWEST_OTHERS = 3  # of their rows, outside the commonest class
_POOLS = 5


class Parts:
    """Holds the rows in two or more parts. Each is one group, or several small ones."""

    def __init__(self, data: Labelled) -> None:
        dataset = data.dataset
        keys = [(batch.groups, batch.labels) for batch in dataset.batches]
        groups, labels = (pa.concat_arrays(column) for column in zip(*keys, strict=True))
        labels, numbers = first_labels(labels), group_numbers(groups, dataset)
        is_labelled = labels.is_valid().to_numpy(zero_copy_only=False)
        self._without = int(np.count_nonzero(is_labelled & (numbers < 0)))
        rows, parts = np.flatnonzero(is_labelled & (numbers >= 0)), np.full(len(labels), -1)
        distinct, numbers = np.unique(numbers[rows], return_inverse=True)
        if len(rows):
            parts[rows] = _parts(ranks(labels.take(rows)), numbers)
        spools: list[Spool[Batch]] = [Spool() for _ in range(parts.max() + 1)]
        for batch, own in zip(
            dataset.batches, split_like(parts, [k[0] for k in keys]), strict=True
        ):
            for part in np.unique(own[own >= 0]).tolist():
                spools[part].append(batch.take(np.flatnonzero(own == part)))
        self._count = len(distinct)
        with notes.muted():
            self._parts = [
                Labelled(as_classes(replace(dataset, batches=spool)), data.method)
                for spool in spools
            ]

    def require_several(self, source: str) -> None:
        if len(self._parts) < 2:
            raise DataError(
                f"{source}: --group gives {counted(self._count, 'group')}, and needs two or more "
                "with enough rows of several classes"
            )
        if self._without:
            notes.notice(f"{source}: {counted(self._without, 'row')} without a group count in none")
        notes.tally(groups=self._count)

    def holding(self, problem: Problem, score: Callable[[Problem], Array], whole: Array) -> Array:
        """Return the score that a feature reaches in more than half of the parts.

        It is at most the score on the `whole`, where opposite effects in two groups cancel out.
        """
        scores = []
        with notes.muted():
            for part in self._parts:
                if not problem.has_target:
                    scores.append(score(part.single()))
                elif (name := problem.classes[1]) in part.classes:
                    scores.append(score(part.against_rest(part.classes.index(name))))
        median = np.sort(scores or [whole], axis=0)[max(len(scores) - 1, 0) // 2]
        return np.minimum(median, whole)


def _parts(y: Array, groups: Array) -> Array:
    """Return each row's part, or -1. Groups that show too little alone are pooled, each whole."""
    sizes = np.bincount(groups)
    is_alone = sizes >= max(_FEWEST_ROWS, len(y) / _MOST_ALONE)
    is_alone &= _others(y, groups) >= _FEWEST_OTHERS
    parts, alone = np.where(is_alone, np.cumsum(is_alone) - 1, -1)[groups], int(is_alone.sum())
    rest = np.flatnonzero(parts < 0)
    rest = rest[np.lexsort((y[rest], groups[rest]))]  # so that the order of rows has no say
    pooled = np.unique(groups[rest], return_inverse=True)[1]
    # A pool has as much say as a group of its size.
    wanted = round(len(rest) / sizes[is_alone].mean()) if alone else _POOLS
    for count in range(min(max(wanted, alone == 1), _POOLS, len(np.unique(pooled))), 0, -1):
        pools = np.unique(grouped_folds(y[rest], pooled, count), return_inverse=True)[1]
        # A handful of rows must not outvote a large group.
        is_large = np.bincount(pools).min() >= min(_FEWEST_ROWS, sizes.max() / 4)
        if is_large and _others(y[rest], pools).all():
            parts[rest] = alone + pools
            break
    return parts


def _others(y: Array, groups: Array) -> Array:
    """Count each group's rows that are not of its commonest class."""
    classes, sizes = int(y.max()) + 1, np.bincount(groups)
    pairs, counts = np.unique(groups * classes + y, return_counts=True)
    most = np.zeros_like(sizes)
    np.maximum.at(most, pairs // classes, counts)
    return sizes - most
