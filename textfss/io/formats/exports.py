"""Work out the counts and column names that several writers need."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from textfss.arrays.sparse import Sparse
from textfss.data.dataset import Dataset
from textfss.data.labels import NO_CLASS, Classes
from textfss.io.sheets.sheet import ID, LABEL, TEXT
from textfss.runtime.errors import DataError

if TYPE_CHECKING:
    from textfss.data.dates import DateFormat

MAX_DENSE_COLUMNS = 200_000


@dataclass(frozen=True)
class Survey:
    """A survey holds what a file's header must state before the rows come."""

    rows: int
    nonzeros: int
    classes: list[str]
    multilabel: bool
    has_no_class: bool  # some row is known to have none of the classes


def survey(dataset: Dataset, count_cells: bool = False) -> tuple[Dataset, Survey]:
    dataset = dataset.stored()
    classes = Classes(dataset.recipe.classes)
    nonzeros = 0
    terms = dataset.columns.terms
    # Only a term that is in every document weighs 0, so most matrices need no weighing here.
    weigh = terms and terms.documents in terms.docs
    for batch in dataset.batches:
        classes.add(batch.labels)
        if count_cells:
            values = dataset.values(batch) if weigh else batch.cells
            nonzeros += int(np.count_nonzero(values.data if isinstance(values, Sparse) else values))
    labelling = classes.ordered(), classes.multilabel, NO_CLASS in classes.names
    return dataset, Survey(classes.rows, nonzeros, *labelling)


def date_columns(dataset: Dataset) -> tuple[Dataset, dict[int, "DateFormat"]]:
    """Find, by position, the format of each date column, so that all its cells look alike."""
    if not (dates := dataset.columns.dates):
        return dataset, {}
    from textfss.data.dates import DateFormat

    dataset = dataset.stored()
    return dataset, {
        position: DateFormat.of(dataset.column(name), dates[name])
        for position, name in enumerate(dataset.columns.names)
        if name in dates
    }


def export_names(dataset: Dataset, dense: bool = True) -> list[str]:
    """Name an export's columns. The label is last, where Weka and most people look for it."""
    names = dataset.columns.names if dataset.has_columns else [TEXT]
    if dense and len(names) > MAX_DENSE_COLUMNS:
        raise DataError(
            f"{dataset.name}: {len(names):,} columns pass this format's limit of "
            f"{MAX_DENSE_COLUMNS:,}; keep fewer, or write .mtx, .npz, .svm or .arff"
        )
    if dataset.has_columns and (clash := {ID, LABEL, TEXT}.intersection(names)):
        raise DataError(
            f"{dataset.name}: exports reserve the name {min(clash)!r}; leave it out with --ignore"
        )
    return [ID, *names, LABEL]
