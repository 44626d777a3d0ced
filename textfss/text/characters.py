"""Normalise text, and classify its characters for the loop that finds words."""

import sys
import unicodedata
from functools import cache, partial
from typing import Any

import numpy as np
import regex

from textfss.native import Array
from textfss.text import spans

UNSPACED = r"[[\p{L}\p{Nl}]&&[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{lb=SA}]--\p{scx=Latin}]"
_OFTEN_CHANGED = "，！？：；（）～…\u3000\xa0\N{THAI CHARACTER SARA AM}"
_traits = np.zeros(sys.maxunicode + 1, np.uint16)  # of each character met so far


@cache
def pattern(source: str) -> Any:
    """Compile on first use, since all the patterns would cost a small job a tenth of its time."""
    return regex.compile(source, regex.V1)


def normalize(text: str, language: str) -> str:
    if text.isascii() and language != "turkish":
        return text.lower()
    text = pattern(r"\p{Default_Ignorable_Code_Point}+").sub("", text)
    text = _nfkc(text.replace("’", "'").replace("´", "'"))
    if language == "turkish":
        text = text.replace("İ", "i").replace("I", "ı")
    # Folding can undo a composition, as it does for ΐ.
    return text if (folded := text.casefold()) == text else _nfkc(folded)


def code_points(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def traits_of(codes: Array) -> Array:
    if not (traits := _traits.take(codes)).all():
        for code in np.flatnonzero(np.bincount(codes[traits == 0])).tolist():
            _traits[code] = spans.with_width(_classify(chr(code)), chr(code))
        traits = _traits.take(codes)
    return traits


def _nfkc(text: str) -> str:
    """Apply NFKC by line, common changes first: Python is far quicker on a line that needs none."""
    nfkc = partial(unicodedata.normalize, "NFKC")
    for character in _OFTEN_CHANGED:
        text = text.replace(character, nfkc(character))
    return "\n".join(map(nfkc, text.split("\n")))


def _classify(character: str) -> int:
    if character.isascii():
        punctuation = {"'": spans.JOINER, "\n": spans.BREAK}
        return spans.SPACED if character.isalnum() else punctuation.get(character, 0)
    if pattern(r"\p{M}").match(character):
        traits = spans.MARK
    elif pattern(UNSPACED).match(character):
        traits = spans.UNSPACED
        if pattern(r"\p{Han}").match(character):
            return traits | spans.ALONE
    else:
        return spans.SPACED if pattern(r"[\p{L}\p{Nd}]").match(character) else 0
    # A character's effect on a grapheme shows beside a known consonant and a known linker.
    consonant, linker = "\N{DEVANAGARI LETTER KA}", "\N{DEVANAGARI SIGN VIRAMA}"
    is_grapheme = pattern(r"\X").fullmatch
    if not is_grapheme(consonant + character):
        return traits | spans.CONSONANT * bool(is_grapheme(consonant + linker + character))
    traits |= spans.LINKER * bool(is_grapheme(consonant + character + consonant))
    traits |= spans.TRANSPARENT * bool(is_grapheme(consonant + linker + character + consonant))
    return traits | spans.EXTENDS
