"""Keep a test from reusing the labels that shaped its data."""

from textfss.data.dataset import Dataset
from textfss.runtime.errors import DataError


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
