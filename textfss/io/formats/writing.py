"""Choose an output's format, and write a dataset in it."""

from textfss.data.dataset import Dataset
from textfss.data.spelling import merge_as_they_come
from textfss.io.files.endings import format_of, uncompressed
from textfss.io.files.target import Target
from textfss.options.formats import FORMATS, REPORT_FORMATS, WRITERS
from textfss.runtime.errors import UsageError


def dataset_format(path: str, chosen: str | None) -> str:
    return chosen or _by_ending(path, tuple(WRITERS), "a dataset") or "tfss"


def report_format(path: str, chosen: str | None) -> str | None:
    return chosen or _by_ending(path, REPORT_FORMATS, "a report")


def write(dataset: Dataset, target: Target, format: str) -> None:
    if dataset.kind == "corpus" and not FORMATS[format].holds_text:
        raise UsageError(f"{format} holds numbers, and {dataset.name} is text; run tfidf on it")
    if dataset.kind == "counts" and not FORMATS[format].holds_recipe:
        from textfss.text.tfidf import every_term

        dataset = every_term(dataset)
    if dataset.kind == "corpus":
        dataset = merge_as_they_come(dataset)
    WRITERS[format](dataset, target)


def _by_ending(path: str, formats: tuple[str, ...], what: str) -> str | None:
    """Return the format that the ending promises, if any. Refuse one that is not in `formats`."""
    format = format_of(path)
    if format is None or format in formats:
        return format
    ending = uncompressed(path).suffix
    raise UsageError(
        f"{path}: {what} cannot be written as {ending}; use one of {', '.join(formats)}"
    )
