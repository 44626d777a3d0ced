"""Merge labels, and nominal values, that differ only in how they were typed.

They go by their commonest spelling, which is known only after the last row. So a corpus keeps its
labels as they were written until some step has counted them all.
"""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from unicodedata import normalize

from textfss.data.dataset import Batch, Dataset, Recipe, Roles
from textfss.data.labels import Classes, rename_labels
from textfss.runtime import notes
from textfss.runtime.errors import shown

Key = Callable[[str], object]  # equal for the spellings of one value
_FIGURES = re.compile(r"(?:[-0-9.,:e]++(?<!\.)\n)*+")
_WIDTH_FORMS = re.compile("[\uff00-\uffef]+")


def text_key(value: str) -> str:
    """Drop case, width, spacing and a final full stop. Grades and genotypes keep their case."""
    if not value.isascii():
        value = normalize("NFC", _WIDTH_FORMS.sub(lambda form: normalize("NFKC", form[0]), value))
    value = " ".join(value.split())
    value = value[:-1] if len(value) > 1 and value[-1] in ".。" else value
    return value.casefold() if len(set(value.lower())) > 1 else value


def number_key(value: str) -> object:
    try:
        return float(value)
    except ValueError:
        return text_key(value)


_KEYS: dict[str, Key] = {"exact": str, "text": text_key, "number": number_key}


def label_key(roles: Roles) -> Key:
    return _KEYS[roles.label_match]


def look_alikes(values: Collection[str], key: Key = text_key) -> list[list[str]]:
    """Return each group of two or more values that have the same key."""
    if key is text_key and _FIGURES.fullmatch("\n".join([*values, ""])):
        return []  # A quantity may have a label for each row, and figures have one spelling.
    groups: dict[object, list[str]] = {}
    for value in values:
        groups.setdefault(key(value), []).append(value)
    return [group for group in groups.values() if len(group) > 1]


def commonest(counts: dict[str, int], key: Key = text_key) -> dict[str, str]:
    """Map each rarer spelling to the commonest. Ties go to the shortest, then the first by name."""
    new_names: dict[str, str] = {}
    for group in look_alikes(counts, key):
        usual, *others = sorted(group, key=lambda value: (-counts[value], len(value), value))
        new_names |= dict.fromkeys(others, usual)
    return new_names


def known_spelling(known: Sequence[str], key: Key = text_key) -> Callable[[str], str]:
    """Return a function that respells a value as the only known one like it, if there is one."""
    alike = {key(value): value for value in known}
    for group in look_alikes(known, key):
        del alike[key(group[0])]
    return lambda value: alike.get(key(value), value)


def class_spellings(dataset: Dataset, classes: Classes) -> dict[str, str]:
    """Map each rarer spelling of a class to the commonest. `classes` must count all the rows."""
    roles = dataset.recipe.roles
    new_names = commonest(_sizes(classes), label_key(roles))
    report_merges(dataset.name, new_names, roles.label)
    return new_names


def merge_classes(dataset: Dataset, classes: Classes) -> Dataset:
    """Give each class one spelling. Return `dataset` itself if that changes nothing."""
    if not (new_names := class_spellings(dataset, classes)):
        return dataset
    kept = [name for name in dataset.recipe.classes if name not in new_names]
    merged = dataset.map(lambda batch: _respelled(batch, lambda name: new_names.get(name, name)))
    return replace(merged, recipe=replace(dataset.recipe, classes=kept))


def with_classes(dataset: Dataset, classes: Classes | None = None) -> Dataset:
    """Make `dataset` good for many passes, with its classes merged and listed in its recipe."""
    dataset = dataset.stored()
    if classes is None:
        classes = Classes.of((batch.labels for batch in dataset.batches), dataset.recipe.classes)
    recipe = replace(dataset.recipe, classes=classes.ordered())
    return merge_classes(replace(dataset, recipe=recipe), classes)


def merge_as_they_come(corpus: Dataset) -> Dataset:
    """Merge classes in a streaming corpus: each keeps the commonest spelling of its first batch."""
    roles, usual = corpus.recipe.roles, dict[object, str]()
    key = label_key(roles)

    def batches() -> Iterator[Batch]:
        merged: dict[str, str] = {}
        for batch in corpus.batches:
            sizes = _sizes(Classes.of([batch.labels]))
            local = commonest(sizes, key)
            for name in sizes:
                if (spelling := usual.setdefault(key(name), local.get(name, name))) != name:
                    merged[name] = spelling
            yield _respelled(batch, lambda name: merged.get(name, name))
        report_merges(corpus.name, merged, roles.label)

    return corpus if roles.label_match == "exact" else replace(corpus, batches=batches())


def with_fitted_classes(dataset: Dataset, fitted: Recipe) -> Dataset:
    """Respell the labels of new rows as the fitted classes are spelled."""
    if fitted.roles.label_match == "exact" or not fitted.classes:
        return dataset
    spelled = known_spelling(fitted.classes, label_key(fitted.roles))
    return dataset.map(lambda batch: _respelled(batch, spelled))


def _sizes(classes: Classes) -> dict[str, int]:
    return dict(zip(classes.names, classes.sizes.tolist(), strict=True))


def _respelled(batch: Batch, spelled: Callable[[str], str]) -> Batch:
    if all(spelled(name) == name for name in batch.labels.flatten().unique().to_pylist()):
        return batch
    return replace(batch, labels=rename_labels(batch.labels, spelled))


def report_merges(source: str, new_names: dict[str, str], column: str | None) -> None:
    if pairs := sorted(new_names.items()):
        some = ", ".join(f"{shown(rare, 40)} as {shown(usual, 40)}" for rare, usual in pairs[:3])
        more = f", and {len(pairs) - 3:,} more" * (len(pairs) > 3)
        cure = f"--nominal {column or '_label'!r} keeps spellings apart"
        notes.notice(f"{source}: read {some}{more}; {cure}")
