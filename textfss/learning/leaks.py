"""Keep a test from reusing the labels that shaped its data."""

from itertools import dropwhile

from textfss.data.dataset import Dataset
from textfss.runtime.errors import DataError
from textfss.text.tfidf import Tfidf


def seen_labels(dataset: Dataset) -> str | None:
    """Return a warning if a step of the recipe was fitted to these rows' labels."""
    if not (kinds := [step.kind for step in dataset.recipe.steps if step.uses_labels]):
        return None
    return (
        f"{dataset.name}: its {kinds[0]} step has seen the labels of every row, which "
        "would flatter the result; pass the raw data"
    )


def refuse_seen_labels(dataset: Dataset) -> None:
    if warning := seen_labels(dataset):
        raise DataError(warning)


def columns_offered(dataset: Dataset) -> int:
    """Return the most columns that steps which used the labels could have chosen among, or 0."""
    recipe = dataset.recipe
    if not seen_labels(dataset):
        return 0
    widths = [len(step.columns) for step in recipe.steps if isinstance(step, Tfidf)]
    return max(widths, default=len(recipe.roles.numeric + recipe.roles.nominal))


def is_made_from_labels(dataset: Dataset) -> bool:
    """Tell whether the labels shaped the rows or the cells, rather than only chose the columns."""
    since = list(dropwhile(lambda step: not step.uses_labels, dataset.recipe.steps))
    return any(s.kind == "project" or (s.uses_labels and s.kind != "select") for s in since)
