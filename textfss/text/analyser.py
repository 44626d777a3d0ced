"""The analyser holds all that we know about language: tokens, stop words, stems and phrases."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from string import ascii_letters, digits
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import Stemmer

from textfss.arrays.offsets import offsets_of
from textfss.arrays.strings import buffers, from_buffers, string_array, take_strings
from textfss.native import Array
from textfss.options.registry import MAX_LENGTH, SPACES
from textfss.runtime.locks import cached_property
from textfss.text import signs, spans
from textfss.text.characters import UNSPACED, code_points, normalize, pattern, traits_of

_START = rf"[[\p{{L}}\p{{Nd}}]--{UNSPACED}]"
_INSIDE = rf"[{_START}\p{{M}}]"
_ELISIONS = {
    "catalan": "d l m n s t",
    "french": "c d j l m n s t qu jusqu lorsqu puisqu quoiqu",
    "irish": "b d m",
    "italian": "c d l m s t v un gl all coll dall dell nell sull "
    "agl dagl degl negl sugl quell quest",
}
_OTHER_SPACES = [0x85, 0x1680, 0x2028, 0x2029]  # NFKC leaves these as they are.


@dataclass(frozen=True)
class Analysis:
    """Text i gave the words `numbers[offsets[i]:offsets[i + 1]]` of `spellings` and `stems`.

    If they were placed, `surfaces` has the normalised texts with `spans.STOP` wherever a phrase
    must end, and `bounds` (words, 2) has each word's bytes in its surface.
    """

    offsets: Array
    numbers: Array
    spellings: pa.Array
    stems: pa.Array
    surfaces: pa.Array = None
    bounds: Array | None = None

    @property
    def terms(self) -> pa.Array:
        return self.stems.take(self.numbers)


@cache
def stemmer_release() -> str:
    """Read PyStemmer's release from the name of its metadata folder, as its `version()` may lag.

    importlib.metadata would add a twentieth to a small run, and may find another copy's.
    """
    found = list(Path(Stemmer.__file__).parent.glob("[Pp]y[Ss]temmer-*.dist-info"))
    return found[0].stem.partition("-")[2] if len(found) == 1 else Stemmer.version()


class Analyser:
    """An analyser splits text into tokens, drops some and stems the rest. Threads may share one."""

    def __init__(
        self,
        language: str,
        stemmer: str,
        stopwords: Iterable[str],
        min_length: int,
        kinds: Collection[str],
        suffixes: bool,
        entities: bool,
    ) -> None:
        self._language = language
        self._min_length = min_length
        self._algorithm = {"none": None, "porter": "porter"}.get(stemmer, language)
        self._kinds, self._suffixes, self._entities = kinds, suffixes, entities
        self.is_split = SPACES in kinds
        self._stopwords = string_array(self.split(" ".join(stopwords)))

    def byte_table(self) -> Array:
        """Map each byte (256,) to its lower case for the kernel, or to 0 if it is never needed."""
        table = np.arange(256, dtype=np.uint8)
        table[: 33 if self.is_split else 128] = 0
        needed = "'" + "+#" * self._suffixes + "&#" * self._entities
        needed += "".join(signs.PUNCTUATION.get(kind, "") for kind in self._kinds)
        for character in ascii_letters + digits + needed:
            dotless = character == "I" and self._language == "turkish"
            table[ord(character)] = ord(character if dotless else character.lower())
        return table

    def normalize(self, text: str) -> list[str]:
        """Return normalised text and emoji by turns. Normalising would take an emoji apart."""
        has_emoji = "emoji" in self._kinds or self.is_split
        parts = signs.split_at_emoji(text) if has_emoji else [text]
        parts[::2] = [normalize(part, self._language) for part in parts[::2]]
        return parts

    def split(self, text: str) -> list[str]:
        """Return the normalised tokens of a text, before any is dropped."""
        found = self._find(text)
        return list(found.words.take(found.numbers).to_pylist())

    def stem(self, words: pa.Array) -> pa.Array:
        if self._algorithm is None:
            return words
        stemmer = Stemmer.Stemmer(self._algorithm, maxCacheSize=0)  # threads cannot share one
        encoded = stemmer.stemWords(words.view(pa.binary()).to_pylist())
        stems = pa.array(encoded, pa.binary()).view(pa.string())
        return pc.if_else(pc.equal(stems, ""), words, stems)

    def analyse(self, texts: pa.Array, placed: bool = False) -> Analysis:
        """Find the texts' terms, and if `placed` where they stand. A line break is a space."""
        # Most of the kernel's pieces are one plain word already.
        plain = _matches(texts, "^[a-z0-9]+$")
        words, lengths = texts.filter(plain), np.ones(len(texts), np.int32)
        others = pc.replace_substring(texts.filter(~plain), "\n", " ").to_pylist()
        found = self._find("\n".join(others))
        lengths[~plain] = np.diff(found.ends, prepend=0)[: len(others)]
        own = np.arange(len(words), dtype=np.int32)
        places = offsets_of(lengths)[:-1][plain] - own
        numbers = np.insert(found.numbers + len(words), places, own)
        is_sign = np.append(np.zeros(len(words), bool), found.is_sign)
        words = pa.concat_arrays([words, found.words])
        is_token, is_kept = self._sift(words, is_sign)
        kept = is_kept.take(numbers)
        offsets = offsets_of(kept)[offsets_of(lengths)]
        spellings = words.filter(is_kept)
        stems = self._terms(spellings, is_sign[is_kept])
        parts = offsets, offsets_of(is_kept).take(numbers[kept]), spellings, stems
        if not placed:
            return Analysis(*parts)
        data, starts, bounds = _surfaces(words[: len(own)], found, plain)
        bounds = np.insert(bounds, places, _whole(words[: len(own)]), axis=0)
        ends_phrase = ~is_token
        ends_phrase[is_sign] = list(map(signs.is_mark, words.filter(is_sign).to_pylist()))
        data[(np.repeat(starts[:-1], lengths) + bounds[:, 0])[ends_phrase[numbers]]] = spans.STOP
        return Analysis(*parts, from_buffers(data, starts), bounds[kept])

    def _terms(self, words: pa.Array, is_sign: Array) -> pa.Array:
        if not is_sign.any():
            return self.stem(words)
        unstemmed = string_array(map(signs.standard_form, words.filter(is_sign).to_pylist()))
        return pc.replace_with_mask(self.stem(words), pa.array(is_sign), unstemmed)

    def _sift(self, words: pa.Array, is_sign: Array) -> tuple[Array, Array]:
        """Mask the tokens of the wanted kinds, and those that are neither short nor stopped."""
        lengths = pc.utf8_length(words).to_numpy()
        is_number = _matches(words, r"^[\p{Nd}\p{M}'.,]*$")
        is_wanted = np.where(is_number, "numbers" in self._kinds, "words" in self._kinds)
        is_token = (is_wanted | is_sign | self.is_split) & (lengths <= MAX_LENGTH)
        is_long = (lengths >= self._min_length) | is_sign | is_number
        # A Han character is a word by itself, and a pair of graphemes is never too short.
        wide = np.flatnonzero(~is_long & (pc.binary_length(words).to_numpy() > 2))
        if len(wide):
            never_short = pattern(rf"\p{{Han}}|{UNSPACED}\p{{M}}*{UNSPACED}").match
            is_long[wide] = [bool(never_short(word)) for word in words.take(wide).to_pylist()]
        is_stopped = pc.is_in(words, self._stopwords).to_numpy(zero_copy_only=False)
        return is_token, is_token & is_long & ~is_stopped

    def _find(self, text: str) -> spans.Found:
        """Find the tokens of each line."""
        parts = self.normalize(text + "\n")
        text = "".join(parts)
        traits = traits_of(codes := code_points(text))
        if self.is_split:
            is_token = (codes > 32) & ~np.isin(codes, _OTHER_SPACES)
            traits[is_token] = spans.recast(traits[is_token], spans.SPACED)
            found = spans.find_words(text, codes, traits)
            found.is_sign[:] = _matches(found.words, r"^[#@]|^[^\pL\pN]+$")
            return found
        ends = np.cumsum(list(map(len, parts)))
        spans.paint(traits, ends[:-1].reshape(-1, 2), spans.SIGN, spans.ALONE)
        # No other pattern may match inside an emoji.
        parts[1::2] = ["\ufffc" * len(part) for part in parts[1::2]]
        masked = "".join(parts)
        for clues, find, trait, first in self._patterns:
            if any(clue in masked for clue in clues):
                matches = [match.span() for match in find(masked)]
                spans.paint(traits, np.array(matches, int).reshape(-1, 2), trait, first)
        return spans.find_words(text, codes, traits)

    @cached_property
    def _patterns(self) -> list[tuple[str, Callable[[str], Any], int, int]]:
        """List what a match must hold, its finder, its trait, and its first character's too."""

        def quick(source: str) -> Callable[[str], Any]:  # for what Python's own engine can do
            return lambda text: re.finditer(source, text)

        def full(source: str) -> Callable[[str], Any]:
            return lambda text: pattern(source).finditer(text)

        affixes = rf"'s(?<={_START}\p{{M}}*'s)(?!{_INSIDE}|'{_START})"
        if elisions := _ELISIONS.get(self._language, "").replace(" ", "|"):
            affixes += rf"|(?<!{_START}\p{{M}}*'?)(?:(?:{elisions})'(?={_START}))+"
        every = [
            (True, "'", full(affixes), spans.JOINER, 0),
            (self._suffixes, "+", quick(signs.PLUSES), spans.SIGN, 0),
            (self._suffixes, "#", quick(signs.SHARP), spans.SIGN, 0),
            (self._entities, "&", quick(signs.ENTITY), spans.KNOWN, 0),
            ("numbers" in self._kinds, ".,", full(signs.IN_NUMBER), spans.JOINER, 0),
            ("tags" in self._kinds, "#@", full(signs.TAG), spans.SIGN, spans.ALONE),
            ("marks" in self._kinds, "?!¿¡؟:;=<", quick(signs.MARK), spans.SIGN, spans.ALONE),
        ]
        return [entry[1:] for entry in every if entry[0]]


def _matches(strings: pa.Array, source: str) -> Array:
    return pc.match_substring_regex(strings, source).to_numpy(zero_copy_only=False)


def _whole(strings: pa.Array) -> Array:
    lengths = np.diff(buffers(strings)[1])
    return np.column_stack([np.zeros_like(lengths), lengths])


def _surfaces(words: pa.Array, found: spans.Found, plain: Array) -> tuple[Array, Array, Array]:
    """Return every text's surface, as bytes and offsets, and the found words' bounds."""
    data, line_ends = found.surface(), np.flatnonzero(found.data == ord("\n"))
    lines = from_buffers(np.delete(data, line_ends), offsets_of(np.diff(line_ends, prepend=-1) - 1))
    order = np.where(plain, offsets_of(plain)[:-1], len(words) + offsets_of(~plain)[:-1])
    data, offsets = buffers(take_strings(pa.concat_arrays([words, lines]), order))
    line_starts = np.append(0, line_ends[:-1] + 1).repeat(np.diff(found.ends, prepend=0))
    return data.copy(), offsets, (found.bounds - line_starts[:, None]).astype(np.int32)
