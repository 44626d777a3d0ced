"""Describe a dataset: its shape, classes, columns and recipe."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from textfss.arrays.interning import StringTable
from textfss.arrays.sparse import Sparse
from textfss.arrays.strings import buffers
from textfss.data.dataset import Dataset
from textfss.data.labels import NO_CLASS, Classes
from textfss.data.report import Cell, Report, from_rows
from textfss.data.spelling import class_spellings
from textfss.native import Array
from textfss.runtime.errors import counted

MAX_LEVELS_SHOWN = 8
MAX_TERMS_SHOWN = 20
_ORDERS = {"dmy": "day", "mdy": "month"}
Row = tuple[str, str, Cell, Cell]


def info(dataset: Dataset) -> Report:
    classes, terms = Classes(dataset.recipe.classes), StringTable()
    missing = np.zeros(len(dataset.columns), np.int64)
    size = 0
    for batch in dataset.batches:
        classes.add(batch.labels)
        cells = batch.cells
        if dataset.kind == "corpus":
            size += int(np.ptp(buffers(cells)[1]))
        elif isinstance(cells, Sparse):
            size += len(cells.data)
            missing += np.bincount(cells.indices[np.isnan(cells.data)], minlength=len(missing))
        else:
            missing += len(cells) - Sparse.over(cells).moments()[0].astype(int)
        if batch.vocabulary:
            terms.add(batch.vocabulary.terms)
    kind = "terms" if dataset.columns.terms else dataset.kind
    shape: dict[str, Cell] = {
        "kind": {"dense": "table", "sparse": "sparse table"}.get(kind, kind),
        "rows": classes.rows,
    }
    if dataset.kind == "corpus":
        shape["bytes of text"] = size
    else:
        shape["columns"] = len(dataset.columns) or len(terms)
    if dataset.kind in ("counts", "sparse"):
        shape["stored cells"] = size
    size_of = Counter[str]()
    usual = class_spellings(dataset, classes)
    for name, rows_of_class in zip(classes.names, classes.sizes.tolist(), strict=True):
        size_of[usual.get(name, name)] += rows_of_class
    found = [name for name in classes.ordered() if size_of[name]]
    shape |= {"classes": len(found), "unlabelled rows": classes.unlabelled}
    if size_of[NO_CLASS]:
        shape["rows of no class"] = size_of[NO_CLASS]
    if classes.multilabel:
        shape["multi-label"] = "yes"
    rows: list[Row] = [("data", name, value, None) for name, value in shape.items()]
    rows += _roles(dataset)
    rows += [("class", name, size_of[name], None) for name in found]
    rows += _columns(dataset, missing)
    rows += [("recipe", step.kind, None, step.describe()) for step in dataset.recipe.steps]
    return from_rows(("section", "name", "value", "detail"), rows)


def _roles(dataset: Dataset) -> Iterator[Row]:
    roles = dataset.recipe.roles
    named = [("id", roles.id), *(("label", name) for name in roles.label_columns)]
    named += [("text", name) for name in roles.text]
    named += [("unused", name) for name in roles.unused]
    return (("role", name, role, None) for role, name in named if name)


def _columns(dataset: Dataset, missing: Array) -> Iterator[Row]:
    columns = dataset.columns
    if terms := columns.terms:
        shown = zip(columns.names[:MAX_TERMS_SHOWN], terms.words, terms.docs, strict=False)
        for name, word, docs in shown:
            yield "column", name, "term", f"{word}, in {counted(docs, 'document')}"
        if (more := len(columns) - MAX_TERMS_SHOWN) > 0:
            yield "column", "...", "term", f"{more:,} more; `rank` lists them all"
        return
    explained = dataset.recipe.steps[-1].explain() if dataset.recipe.steps else {}
    for name, count in zip(columns.names, missing.tolist(), strict=True):
        details = [explained[name]] if name in explained else []
        if (levels := columns.levels.get(name)) is not None:
            listing = ", ".join(levels[:MAX_LEVELS_SHOWN])
            listing += ", ..." * (len(levels) > MAX_LEVELS_SHOWN)
            details.append(f"{counted(len(levels), 'value')}: {listing}")
        if order := _ORDERS.get(dataset.recipe.roles.dates.get(name, "")):
            details.append(f"read with the {order} first")
        details += [counted(count, "missing value")] if count else []
        yield "column", name, columns.type_of(name), "; ".join(details)
