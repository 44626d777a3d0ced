"""Declares the options of passes 1 and 2."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Annotated, Any, TypedDict

from textfss.options import values
from textfss.options.option import Option
from textfss.options.reading import Names
from textfss.options.registry import (
    DEFAULT_VOCAB,
    MAX_LENGTH,
    MAX_NGRAMS,
    STEMMERS,
    STRIPS,
    TOKENS,
    WEIGHTS,
)
from textfss.options.values import DOCUMENTS, WORDS, one_of, several, whole

_option = partial(Option, section="Text")

DEDUPE = _option(values.FLAG, "Drop documents that repeat an earlier text and label.")
VOCAB = _option(
    values.COUNT, f"How many terms to keep by Tf*IDF. Default: {DEFAULT_VOCAB}.", setting="vocab"
)
KEEP = _option(WORDS, "Words, or a table's columns, that stay through every cut.")


class FirstPass(TypedDict, total=False):
    language: Annotated[
        str,
        _option(values.LANGUAGE, "Any Snowball language, by name or ISO code. Default: english."),
    ]
    tokens: Annotated[
        Names,
        _option(
            several(one_of(TOKENS), True),
            "Any of words, emoji, numbers, tags and marks; or spaces, for text that is split "
            "already. Default: words,emoji.",
        ),
    ]
    stopwords: Annotated[
        Sequence[str] | None, _option(values.STOPWORDS, "Replaces the language's stop list.")
    ]
    stemmer: Annotated[str, _option(one_of(STEMMERS), "{choices}. Default: snowball.")]
    min_length: Annotated[int, _option(whole(1, MAX_LENGTH), "The shortest word kept. Default: 2.")]
    ngrams: Annotated[
        int,
        _option(
            whole(1, MAX_NGRAMS), "Also count phrases of up to N terms (at most 3). Default: 1."
        ),
    ]
    strip: Annotated[Names, _option(several(one_of(STRIPS), True), "Take out any of {choices}.")]
    dedupe: Annotated[bool, DEDUPE]


class Filters(TypedDict, total=False):
    min_docs: Annotated[int | str, _option(DOCUMENTS, "Drop terms that are in fewer documents.")]
    max_docs: Annotated[int | str, _option(DOCUMENTS, "Drop terms that are in more documents.")]
    keep: Annotated[Names, KEEP]
    drop: Annotated[Names, _option(WORDS, "Words to leave out.")]


class SecondPass(Filters, total=False):
    weight: Annotated[str, _option(one_of(WEIGHTS), "The cells: {choices}. Default: tfidf.")]
    normalize: Annotated[bool, _option(values.SWITCH, "Give each row unit length. Default: yes.")]


class Vocabulary(SecondPass, total=False):
    """Adds the size of pass 2, for a command in which `top` means something else."""

    vocab: Annotated[int, VOCAB]


@dataclass(frozen=True)
class TextOptions:
    """Holds the parsed options of passes 1 and 2. None means not given."""

    language: str | None = None
    tokens: Sequence[str] | None = None
    stopwords: Sequence[str] | None = None
    stemmer: str | None = None
    min_length: int | None = None
    ngrams: int | None = None
    strip: Sequence[str] | None = None
    dedupe: bool | None = None

    vocab: int | None = None
    min_docs: int | Fraction | None = None
    max_docs: int | Fraction | None = None
    keep: Sequence[str] | None = None
    drop: Sequence[str] | None = None
    weight: str | None = None
    normalize: bool | None = None

    def given(self, *groups: type) -> dict[str, Any]:
        """Return the values that were given for the options of these groups."""
        names = (name for group in groups for name in group.__annotations__)
        return {name: value for name in names if (value := getattr(self, name)) is not None}

    def after_first_pass(self) -> "TextOptions":
        """Return the options that are left for text that has been tokenised."""
        return replace(self, **dict.fromkeys(self.given(FirstPass)))
