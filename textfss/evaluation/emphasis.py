"""List the ways in which `train` may favour some terms over others, or leave them out."""

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow.compute as pc

from textfss.arrays.strings import string_array
from textfss.data.columns import Columns
from textfss.data.dataset import Dataset
from textfss.learning.linear.examples import Penalty
from textfss.native import Array
from textfss.options.registry import CANDIDATES, SPACES
from textfss.options.text import TextOptions
from textfss.text.languages import built_in_stopwords
from textfss.text.signs import is_mark
from textfss.text.tfidf import tokenizer_of

_OPEN = {
    "stopwords": [],
    "ngrams": 2,
    "min_length": 1,
    "tokens": ["words", "emoji", "numbers", "marks"],
}
_NUMBER = r"(^| )[\p{Nd}\p{M}']+( |$)|\p{Nd}[.,]\p{Nd}"  # or a word with one, such as v1.2
_COST = 0.4
_FEW_FACES = 0.005  # of the documents


def opened(dataset: Dataset, given: TextOptions) -> TextOptions:
    """Let the text passes keep all that might matter, except where the user has chosen."""
    if dataset.has_columns:
        return given
    wanted: dict[str, Any] = {"vocab": CANDIDATES, **(_OPEN if dataset.kind == "corpus" else {})}
    wanted |= {"tokens": [SPACES]} if "tokens" in wanted and dataset.recipe.roles.is_split else {}
    return replace(given, **{k: v for k, v in wanted.items() if getattr(given, k) is None})


@dataclass(frozen=True)
class Style:
    """The first four multiply the costs of their kinds of term, and 0 leaves a kind out.

    Numbers and marks make `predict` slower, so they are left out unless they clearly help.
    """

    stop_words: float = 0.5
    phrases: float = 0.5
    numbers: float = 0.0
    marks: float = 0.0
    rarity: float = 1.0  # the power of IDF that costs follow
    odds: bool = True


_CHANGES = [("stop_words", 0.0), ("phrases", 0.0), ("numbers", 1.0), ("marks", 1.0)]
_CHANGES += [("rarity", 0.0), ("odds", False)]
# These lean on rare terms, for which a small model has no room.
_CHANGES_WITH_ROOM = [("phrases", 1.0), ("rarity", 2.0)]
_OPTION_OF = {
    "stop_words": "stopwords",
    "phrases": "ngrams",
    "numbers": "tokens",
    "marks": "tokens",
}


class Emphasis:
    """This knows which of a matrix's terms are of each kind."""

    def __init__(self, dataset: Dataset, given: TextOptions, docs: Array, kept: Array) -> None:
        names, terms = dataset.columns.names, dataset.columns.terms
        assert terms
        self._idf = 1 + np.log((sum(map(len, dataset.batches)) + 1) / (docs + 1))
        self._kept = kept
        self._kinds: dict[str, Array] = {}
        if dataset.recipe.reads_text:
            stop_list = built_in_stopwords(tokenizer_of(dataset.recipe).language) or ()
            stopped = set(" ".join(stop_list).split())
            kinds = {
                "stop_words": [stopped.issuperset(word.split(" ")) for word in terms.words],
                "phrases": [" " in name for name in names],
                "numbers": pc.match_substring_regex(string_array(names), _NUMBER).to_pylist(),
                "marks": list(map(_is_mark, names)),
            }
            self._kinds = {kind: np.array(mask) for kind, mask in kinds.items() if any(mask)}
        self._asked = {
            kind for kind, name in _OPTION_OF.items() if getattr(given, name) is not None
        }

    def changes(self, keeps_all: bool) -> list[dict[str, float]]:
        """List the changes to the usual style that would make a difference, and are allowed."""
        is_open = self._kinds.keys() - self._asked
        changes = _CHANGES + _CHANGES_WITH_ROOM * keeps_all
        return [
            {name: value} for name, value in changes if name in is_open or name not in _OPTION_OF
        ]

    def penalty(self, style: Style) -> Penalty:
        emphasis = self._idf**style.rarity
        for kind, is_of_kind in self._kinds.items():
            emphasis[is_of_kind] *= getattr(style, kind) or float(kind in self._asked)
        emphasis[self._kept] = self._idf[self._kept] ** style.rarity
        return Penalty(_COST, emphasis if emphasis.any() else self._idf, style.odds)

    def plain_words(self) -> Array:
        """Return the positions of the terms that are of none of the kinds."""
        return np.flatnonzero(sum(self._kinds.values(), np.zeros(len(self._idf))) == 0)

    def used(self, columns: Array) -> str:
        """Count the terms of each kind among these."""
        counts = {kind: int(mask[columns].sum()) for kind, mask in self._kinds.items()}
        return ", ".join(f"{kind.replace('_', ' ')} {n:,}" for kind, n in counts.items() if n)


def without_unused_tokens(fitted: Dataset, candidates: Columns) -> Dataset:
    """Stop pass 1 looking for numbers, or marks, where that leaves the model's counts alone."""
    old, names, terms = tokenizer_of(fitted.recipe), fitted.columns.names, candidates.terms
    assert terms
    # Without marks, the end of a face such as :D would be read as a word.
    pairs = zip(candidates.names, terms.docs, strict=True)
    faces = sum(docs for name, docs in pairs if _is_mark(name) and name[-1].isalnum())
    needs_marks = any(map(_is_mark, names)) or faces > _FEW_FACES * terms.documents
    unused = ["numbers"] * (not re.search(r"\d", "".join(names))) + ["marks"] * (not needs_marks)
    new = replace(old, tokens=[kind for kind in old.tokens if kind not in unused])
    steps = tuple(new if step is old else step for step in fitted.recipe.steps)
    return replace(fitted, recipe=replace(fitted.recipe, steps=steps))


def _is_mark(term: str) -> bool:
    return not term[0].isalnum() and " " not in term and is_mark(term)
