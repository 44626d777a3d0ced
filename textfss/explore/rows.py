"""Chooses the rows that the page holds, and gives it the folds and the guards of `evaluate`."""

from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa

from textfss.arrays.sparse import Sparse, gather
from textfss.data.columns import Terms
from textfss.data.dataset import Dataset
from textfss.evaluation.splits import against_rest, fold_numbers, in_memory
from textfss.explore.packing import Content, as_json, rounded, sparse
from textfss.learning.features import Features
from textfss.learning.folds import folds_of, stratified_sample
from textfss.learning.labelled import Labelled
from textfss.learning.learners.bayes import flat_columns, least_deviations, missing_together
from textfss.learning.problem import Problem, best_columns, mean_infogain
from textfss.native import Array
from textfss.options.method import Method
from textfss.options.registry import DEFAULT_FOLDS
from textfss.plots.views import TREE_ROWS, shown_problem, shown_target, with_levels_in_use
from textfss.runtime.errors import DataError
from textfss.runtime.parallel import map_all

MAX_ROWS, LEAST_ROWS = 100_000, 2_000
MAX_BYTES = 9_000_000  # of cells and ids, spelled out; they compress to a third or so
_TRIAL_ROWS = 1_000


def held(data: Labelled, source: Dataset, columns: list[int], method: Method) -> Content:
    """Return the rows that fit, by column. `source` is the table, or the text before pass 2."""
    problem, batches = shown_problem(data, method), data.dataset.loaded()
    ids = pa.concat_arrays([batch.ids for batch in batches]).take(data.order)

    def cells_of(rows: Array | slice) -> Sparse:
        return Sparse.from_matrix(gather([batch.cells for batch in batches], data.order[rows]))

    trial = cells_of(slice(_TRIAL_ROWS)).take_columns(columns)
    rows = stratified_sample(problem.y, _room(trial, ids[:_TRIAL_ROWS]))
    if len(rows) < data.rows:
        problem = problem.take_rows(rows)
        folds = folds_of(problem, DEFAULT_FOLDS)
    else:
        folds = _folds_of_evaluate(data, source, method)
    cells = cells_of(rows)
    shown = with_levels_in_use(Features(data.columns, cells).take_columns(columns))
    distinct = np.arange(len(rows)) if problem.distinct_rows is None else problem.distinct_rows
    size = method.rows or TREE_ROWS
    content = {
        "ids": ids.take(rows),
        "members": sparse(data.membership[rows].transposed()),
        "cells": sparse(Sparse.from_matrix(shown.values).transposed()),
        "folds": folds,
        "isDistinct": np.isin(np.arange(len(rows)), distinct),
        "drawn": distinct[stratified_sample(problem.y[distinct], size)],
        "mostDrawn": size,
    }
    if terms := data.columns.terms:
        lengths = _lengths(terms, cells) if terms.normalize else np.ones(len(rows))
        weighing = {"weight": terms.weight, "documents": terms.documents}
        return content | weighing | {"lengths": rounded(lengths, 6)}
    features = data.features.take_rows(rows)  # These still have the columns that are noise.
    return content | {
        "levels": pa.array([shown.columns.levels.get(name) for name in shown.columns.names]),
        "levelCounts": data.features.level_counts[columns].clip(1),
        "isFlat": flat_columns(problem)[columns],
        "missingTells": problem.features.missing_is_value[columns],
        "guards": map_all(
            lambda fold: _fold_guards(problem, features, columns, folds != fold),
            range(folds.max() + 1),
        ),
    }


def _room(trial: Sparse, ids: pa.Array) -> int:
    """Return how many rows like these fit."""
    size = len(as_json(trial.data)) + 2 * len(trial.data) + len(as_json(ids))
    return int(np.clip(MAX_BYTES * len(trial) / size, LEAST_ROWS, MAX_ROWS))


def _folds_of_evaluate(data: Labelled, source: Dataset, method: Method) -> Array:
    """Return each row's fold. A single fold says that the rows are too alike to test."""
    labelled = zip(source.batches, data.dataset.batches, strict=True)
    dataset = replace(source, batches=[replace(b, labels=like.labels) for b, like in labelled])
    if (target := shown_target(data, method)) is not None:
        dataset = dataset.map(partial(against_rest, data.rest_of(target), data.classes[target]))
    try:
        return next(fold_numbers(in_memory(dataset), DEFAULT_FOLDS, 1, method))[data.order]
    except DataError:
        return np.zeros(data.rows, int)


def _lengths(terms: Terms, counts: Sparse) -> Array:
    """Return the length of each document's weights, before they are scaled to 1."""
    weights = replace(terms, normalize=False).weigh(counts)
    return np.sqrt(np.bincount(weights.row_of_cells(), weights.data**2.0, len(weights)))


def _fold_guards(
    problem: Problem, features: Features, columns: list[int], is_fitted: Array
) -> Content:
    """Return what naive Bayes settles about each column, when it is fitted on the masked rows."""
    if not len(rows := np.flatnonzero(is_fitted)):
        return {}
    fitted = Problem.of(features.take_rows(rows), problem.y[rows], problem.classes, problem.method)
    least = fitted.features.scaling.spans * least_deviations(fitted)
    telling = np.flatnonzero(fitted.features.missing_is_value[columns])
    if len(telling) > 1:  # `evaluate` hands them over by InfoGain, and the first of twins counts.
        ranks = np.argsort(best_columns([fitted], mean_infogain([fitted])))[columns]
        telling = telling[np.argsort(ranks[telling])]
    twins = missing_together(fitted.features.take_columns([columns[at] for at in telling]).by_row)
    return {
        "isFlat": flat_columns(fitted)[columns],
        "leastDeviation": least[columns],
        "missingTells": telling,
        "twins": twins.ravel(),
    }
