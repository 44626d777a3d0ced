"""Runs the text passes that an input has not been through yet."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

from textfss.data.align import align
from textfss.data.columns import Scheme
from textfss.data.dataset import Dataset
from textfss.data.spelling import with_fitted_classes
from textfss.runtime.errors import DataError, UsageError
from textfss.text.dedupe import dedupe
from textfss.text.tfidf import DocumentLimit, TfidfOptions, tfidf
from textfss.text.tokenize import Tokenize, Tokenizer, require_corpus, require_text, tokenize

_FIRST_PASS = ("language", "stopwords", "stemmer", "min_length", "ngrams", "strip", "dedupe")


@dataclass(frozen=True)
class TextOptions:
    """The options of passes 1 and 2. None means not given."""

    language: str | None = None
    stopwords: Sequence[str] | None = None
    stemmer: str | None = None
    min_length: int | None = None
    ngrams: int | None = None
    strip: Sequence[str] | None = None
    dedupe: bool | None = None

    vocab: int | None = None
    min_docs: DocumentLimit | None = None
    max_docs: DocumentLimit | None = None
    keep: Sequence[str] | None = None
    drop: Sequence[str] | None = None
    weight: Scheme | None = None
    normalize: bool | None = None

    def first_pass(self) -> dict[str, Any]:
        return {name: value for name, value in self._given().items() if name in _FIRST_PASS}

    def second_pass(self) -> dict[str, Any]:
        return {name: value for name, value in self._given().items() if name not in _FIRST_PASS}

    def tokenizer(self) -> Tokenize:
        return Tokenize.configure(**{k: v for k, v in self.first_pass().items() if k != "dedupe"})

    def _given(self) -> dict[str, Any]:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {name: value for name, value in values.items() if value is not None}


def term_counts(dataset: Dataset, options: TextOptions) -> Dataset:
    """Pass 1, unless it is done."""
    require_text(dataset)
    if dataset.kind != "corpus":
        _refuse(options.first_pass(), f"{dataset.name} is tokenised already; give it to tokenize")
        return dataset
    return tokenize(dedupe(dataset) if options.dedupe else dataset, options.tokenizer())


def weighted_terms(dataset: Dataset, options: TextOptions) -> Dataset:
    """Pass 2, after pass 1 if that is missing."""
    return tfidf(term_counts(dataset, options), TfidfOptions(**options.second_pass()))


def with_columns(dataset: Dataset, options: TextOptions) -> Dataset:
    """A table or a term matrix as it is, and text after the passes that it lacks."""
    if not dataset.has_columns:
        return weighted_terms(dataset, options)
    given = options.first_pass() | options.second_pass()
    given.pop("keep", None)  # it also serves pass 3
    if dataset.is_text:
        _refuse(
            given, f"{dataset.name} has its terms already; give it to the command that made them"
        )
    else:
        _refuse(given, f"{dataset.name} is a table; name its text with --text NAME")
    return dataset


def spelled_out(corpus: Dataset, options: TextOptions) -> Dataset:
    """The corpus with each text replaced by its terms, in order."""
    corpus = dedupe(corpus) if options.dedupe else corpus
    return corpus.map(Tokenizer(options.tokenizer()).spell_out)


def as_fitted(dataset: Dataset, fitted: Dataset, drop_repeats: bool = False) -> Dataset:
    """New data after the fitted recipe, with the fitted columns."""
    if drop_repeats:
        require_corpus(dataset)
        dataset = dedupe(dataset)
    if dataset.kind == "corpus" and fitted.has_columns and not fitted.recipe.reads_text:
        raise DataError(f"{dataset.name}: it is text, but {fitted.name} was fitted on a table")
    result = fitted.recipe.run(with_fitted_classes(dataset, fitted.recipe))
    return align(result, fitted.columns) if fitted.has_columns else result


def _refuse(given: dict[str, Any], reason: str) -> None:
    for name in given:
        option = "no-normalize" if name == "normalize" else name.replace("_", "-")
        raise UsageError(f"--{option} does not apply: {reason}")
