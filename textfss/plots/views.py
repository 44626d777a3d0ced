"""Works out where each row goes in a scatter plot."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa

from textfss.arrays.sparse import as_dense
from textfss.data.dataset import Batch, Dataset
from textfss.data.labels import Classes, first_labels, no_labels
from textfss.data.order import row_order
from textfss.learning.features import Features
from textfss.learning.folds import stratified_sample
from textfss.learning.labelled import Labelled
from textfss.learning.problem import Problem
from textfss.learning.quantity import class_order, label_ranges
from textfss.learning.range_names import cut_text
from textfss.learning.spanning import Tree, points_of, tree_of
from textfss.native import Array
from textfss.options.method import Method
from textfss.options.registry import DEFAULT_SEED
from textfss.plots.style import COLOURS, colours_for
from textfss.projection.project import Project
from textfss.projection.svd import pca
from textfss.runtime import notes
from textfss.runtime.errors import DataError

TREE_ROWS = 1_000
MAX_MAP_ROWS = 200_000
DATE_TICKS = 3
SPREAD = 0.28  # of the step between two levels


@dataclass(frozen=True)
class Axis:
    title: str
    values: Array
    levels: list[str] = field(default_factory=list)  # the names of 0, 1, 2 and so on
    ticks: list[tuple[float, str]] = field(default_factory=list)  # for dates


@dataclass(frozen=True)
class View:
    axes: list[Axis]  # two or three
    y: Array  # -1 for a row without a label
    classes: list[str]
    tree: Tree | None = None
    colours: Sequence[str] = COLOURS


def map_view(placed: Dataset, seed: int = DEFAULT_SEED) -> View:
    """Place rows on the first two axes, or on all of three. A row's class is its first label."""
    step = placed.recipe.steps[-1]
    assert isinstance(step, Project)
    dims = len(step.names) if len(step.names) <= 3 else 2
    placed = replace(placed, batches=placed.take(list(range(dims))).loaded())
    with suppress(DataError):  # A stray word among the labels only costs the map its shading.
        if ranges := label_ranges(placed, Classes.of(batch.labels for batch in placed.batches)):
            placed = ranges.apply(placed)
    whole = placed.whole()
    whole = whole.take(row_order([whole], seed)[:MAX_MAP_ROWS])
    classes = sorted(Classes.of([whole.labels]).names, key=class_order(placed.recipe))
    numbers = {name: number for number, name in enumerate(classes)}
    y = np.array([numbers.get(label, -1) for label in first_labels(whole.labels).to_pylist()])
    axes = [
        Axis(f"{step.names[at]} ({step.shares[at]:.1%})", whole.cells[:, at]) for at in range(dims)
    ]
    if dims == 1:
        axes.append(class_axis(y, classes))
    return View(axes, y, classes, colours=colours_for(placed.recipe))


def shown_target(data: Labelled, method: Method) -> int | None:
    """Return the class that faces the rest, if any: of several labels or targets, the commonest."""
    if not (data.multilabel or method.target):
        return None
    return max(data.class_numbers(method.target), key=data.sizes.__getitem__)


def shown_problem(data: Labelled, method: Method) -> Problem:
    """Give each row one class."""
    if not data.classes:
        whole = data.dataset.whole()
        values = data.dataset.values(whole.take(row_order([whole], method.seed)))
        return Problem.of(Features(data.columns, values), np.zeros(len(whole), int), ["no label"])
    target = shown_target(data, method)
    return data.single() if target is None else data.against_rest(target)


def sampled(problem: Problem, rows: int) -> Problem:
    return problem.take_rows(stratified_sample(problem.y, rows))


def subset_view(problem: Problem) -> View:
    """Place rows by all the problem's columns, with the tree that the criteria see."""
    width = len(problem.columns)
    if width > 2:
        axes = principal_axes(problem.features)
    else:
        axes = [column_axis(problem.features, column) for column in range(width)]
        axes += [class_axis(problem.y, problem.classes)] * (width == 1)
    tree = tree_of(points_of(problem.features).transposed(), problem.features)
    return View(axes, problem.y, problem.classes, tree)


def column_axis(features: Features, column: int) -> Axis:
    """Place a missing value at the mean, or at a level of its own, as the tree does."""
    columns = features.columns
    name, values = columns.names[column], as_dense(features.take_columns([column]).values)[:, 0]
    missing = np.isnan(values)
    if (levels := columns.levels.get(name)) is not None:
        codes = np.where(missing, len(levels), values)
        return Axis(name, _spread(codes, column), levels + ["?"] * bool(missing.any()))
    title = columns.terms.words[column] if columns.terms else name
    if missing.any():
        mean = 0 if missing.all() else np.sum(values[~missing] / np.count_nonzero(~missing))
        title, values = f"{name} (missing values at the mean)", np.where(missing, mean, values)
    if not (kind := columns.dates.get(name)):
        return Axis(title, values)
    from textfss.data.dates import rounded_cuts

    spots = rounded_cuts(
        np.linspace(values.min(), values.max(), DATE_TICKS).tolist(), values[~missing]
    )
    return Axis(title, values, ticks=[(spot, cut_text(spot, kind)) for spot in spots])


def class_axis(y: Array, classes: list[str]) -> Axis:
    levels = classes + ["no label"] * bool((y < 0).any())
    return Axis("class", _spread(np.where(y < 0, len(classes), y), -1), levels)


def principal_axes(features: Features) -> list[Axis]:
    """Return the first two principal axes of the columns, scaled as they are for the tree."""
    rows = len(features)
    features = with_levels_in_use(features)
    cells = points_of(features) if features.columns.terms else features.scaled
    batch = Batch(pa.nulls(rows, pa.string()), no_labels(rows), cells)
    with notes.muted():
        placed = pca(Dataset("the subset", "sparse", [batch], features.columns.plain()), 2, False)
    return [Axis(f"principal axis {at + 1}", placed.whole().cells[:, at]) for at in range(2)]


def with_levels_in_use(features: Features) -> Features:
    """Drop the levels that no row has, of which a sample may have very many."""
    if not features.columns.levels:
        return features
    columns, levels = features.by_row.transposed(), {}
    for column, name in enumerate(features.columns.names):
        if names := features.columns.levels.get(name):
            codes = columns.data[columns.indptr[column] : columns.indptr[column + 1]]
            is_known = ~np.isnan(codes)
            used = np.union1d(0, codes[is_known])  # the first value is the implicit one
            codes[is_known] = np.searchsorted(used, codes[is_known])
            levels[name] = [names[int(code)] for code in used]
    narrowed = replace(features.columns, levels=features.columns.levels | levels)
    return Features(narrowed, columns.transposed())


def _spread(codes: Array, column: int) -> Array:
    """Rows at one level would hide each other. Each column spreads them in its own way."""
    return codes + np.random.default_rng(column + 1).uniform(-SPREAD, SPREAD, len(codes))
