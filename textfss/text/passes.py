"""Runs the text passes that an input has not been through yet."""

from dataclasses import replace
from typing import Any

from textfss.data.align import align
from textfss.data.dataset import Dataset
from textfss.data.spelling import with_fitted_classes
from textfss.options.registry import SPACES
from textfss.options.text import FirstPass, TextOptions, Vocabulary
from textfss.runtime.errors import DataError, UsageError
from textfss.text.dedupe import dedupe
from textfss.text.sparing import Sparing
from textfss.text.tfidf import TfidfOptions, tfidf
from textfss.text.tokenize import Tokenize, require_corpus, require_text, tokenize


def term_counts(dataset: Dataset, options: TextOptions) -> Dataset:
    """Run pass 1, unless it is done."""
    require_text(dataset)
    if dataset.kind != "corpus":
        _refuse(
            options.given(FirstPass), f"{dataset.name} is tokenised already; give it to tokenize"
        )
        return dataset
    return tokenize(*cleaned(dataset, options))


def weighted_terms(dataset: Dataset, options: TextOptions) -> Dataset:
    """Run pass 2, after pass 1 if that is missing."""
    return tfidf(term_counts(dataset, options), TfidfOptions(**options.given(Vocabulary)))


def with_columns(dataset: Dataset, options: TextOptions) -> Dataset:
    """Return a table or a term matrix as it is, and text after the passes that it lacks."""
    if not dataset.has_columns:
        return weighted_terms(dataset, options)
    given = options.given(FirstPass, Vocabulary)
    given.pop("keep", None)  # It also serves pass 3.
    if dataset.is_text:
        _refuse(
            given, f"{dataset.name} has its terms already; give it to the command that made them"
        )
    else:
        _refuse(given, f"{dataset.name} is a table; name its text with --text NAME")
    return dataset


def spelled_out(corpus: Dataset, options: TextOptions) -> Dataset:
    """Return the corpus with each text replaced by its terms, in order."""
    settings, corpus = cleaned(corpus, options)
    return corpus.map(settings.tokenizer().spell_out)


def cleaned(corpus: Dataset, options: TextOptions) -> tuple[Tokenize, Dataset]:
    """Return the fitted pass 1, and the texts that it would split."""
    return _first_pass(corpus, options).fit(dedupe(corpus) if options.dedupe else corpus)


def as_fitted(dataset: Dataset, fitted: Dataset, drop_repeats: bool = False) -> Dataset:
    """Run the fitted recipe on new data, and give the result the fitted columns."""
    if drop_repeats:
        require_corpus(dataset)
        dataset = dedupe(dataset)
    if dataset.kind == "corpus" and fitted.has_columns and not fitted.recipe.reads_text:
        raise DataError(f"{dataset.name}: it is text, but {fitted.name} was fitted on a table")
    result = fitted.recipe.run(with_fitted_classes(dataset, fitted.recipe))
    return align(result, fitted.columns) if fitted.has_columns else result


def for_its_terms(fitted: Dataset) -> Dataset:
    """Spare pass 1 the n-grams that the fitted columns lack. The recipe is then not for storing."""
    if not fitted.columns.terms:
        return fitted
    steps = tuple(
        Sparing(**step.__getstate__(), wanted=fitted.columns.names)
        if type(step) is Tokenize
        else step
        for step in fitted.recipe.steps
    )
    return replace(fitted, recipe=replace(fitted.recipe, steps=steps))


def _first_pass(corpus: Dataset, options: TextOptions) -> Tokenize:
    tokens = options.tokens or ([SPACES] if corpus.recipe.roles.is_split else None)
    return Tokenize.configure(**replace(options, dedupe=None, tokens=tokens).given(FirstPass))


def _refuse(given: dict[str, Any], reason: str) -> None:
    for name, value in given.items():
        flag = "--" + "no-" * (value is False) + name.replace("_", "-")
        raise UsageError(f"{flag} does not apply: {reason}")
