"""The analyser holds all that we know about language: words, stop words and stems."""

import sys
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from string import ascii_letters, digits
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex
import Stemmer

from textfss.arrays.offsets import offsets_of
from textfss.arrays.strings import string_array
from textfss.native import Array
from textfss.options.registry import MAX_LENGTH
from textfss.runtime.locks import cached_property
from textfss.text import spans

_OFTEN_CHANGED = "，！？：；（）～…\u3000\xa0\N{THAI CHARACTER SARA AM}"
_UNSPACED = (
    r"[[\p{L}\p{Nl}]&&[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{lb=SA}]--\p{scx=Latin}]"
)
_START = rf"[[\p{{L}}\p{{Nd}}]--{_UNSPACED}]"
_INSIDE = rf"[{_START}\p{{M}}]"
_ELISIONS = {
    "catalan": "d l m n s t",
    "french": "c d j l m n s t qu jusqu lorsqu puisqu quoiqu",
    "irish": "b d m",
    "italian": "c d l m s t v un gl all coll dall dell nell sull "
    "agl dagl degl negl sugl quell quest",
}
_traits = np.zeros(sys.maxunicode + 1, np.uint16)  # of each character met so far


@dataclass(frozen=True)
class Analysis:
    """Text i gave the words `numbers[offsets[i]:offsets[i + 1]]` of `spellings` and `stems`."""

    offsets: Array
    numbers: Array
    spellings: pa.Array
    stems: pa.Array

    @property
    def terms(self) -> pa.Array:
        return self.stems.take(self.numbers)


def normalize(text: str, language: str) -> str:
    if text.isascii() and language != "turkish":
        return text.lower()
    text = regex.sub(r"\p{Default_Ignorable_Code_Point}+", "", text)
    text = _nfkc(text.replace("’", "'").replace("´", "'"))
    if language == "turkish":
        text = text.replace("İ", "i").replace("I", "ı")
    # Folding can undo a composition, as it does for ΐ.
    return text if (folded := text.casefold()) == text else _nfkc(folded)


def _nfkc(text: str) -> str:
    """Apply NFKC by line, common changes first: Python is far quicker on a line that needs none."""
    nfkc = partial(unicodedata.normalize, "NFKC")
    for character in _OFTEN_CHANGED:
        text = text.replace(character, nfkc(character))
    return "\n".join(map(nfkc, text.split("\n")))


def _traits_of(text: str) -> Array:
    codes = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    if not (traits := _traits.take(codes)).all():
        for code in np.flatnonzero(np.bincount(codes[traits == 0])).tolist():
            _traits[code] = spans.with_width(_classify(chr(code)), chr(code))
        traits = _traits.take(codes)
    return traits


def _classify(character: str) -> int:
    if character.isascii():
        punctuation = {"'": spans.JOINER, "\n": spans.BREAK}
        return spans.SPACED if character.isalnum() else punctuation.get(character, 0)
    if _pattern(r"\p{M}").match(character):
        traits = spans.MARK
    elif _pattern(_UNSPACED).match(character):
        traits = spans.UNSPACED
        if _pattern(r"\p{Han}").match(character):
            return traits | spans.ALONE
    else:
        return spans.SPACED if _pattern(r"[\p{L}\p{Nd}]").match(character) else 0
    # A character's effect on a grapheme shows beside a known consonant and a known linker.
    consonant, linker = "\N{DEVANAGARI LETTER KA}", "\N{DEVANAGARI SIGN VIRAMA}"
    is_grapheme = _pattern(r"\X").fullmatch
    if not is_grapheme(consonant + character):
        return traits | spans.CONSONANT * bool(is_grapheme(consonant + linker + character))
    traits |= spans.LINKER * bool(is_grapheme(consonant + character + consonant))
    traits |= spans.TRANSPARENT * bool(is_grapheme(consonant + linker + character + consonant))
    return traits | spans.EXTENDS


@cache
def _pattern(source: str) -> Any:
    """Compile on first use, since all the patterns would cost a small job a tenth of its time."""
    return regex.compile(source, regex.V1)


@cache
def stemmer_release() -> str:
    """Read PyStemmer's release from the name of its metadata folder, as its `version()` may lag.

    importlib.metadata would add a twentieth to a small run, and may find another copy's.
    """
    found = list(Path(Stemmer.__file__).parent.glob("[Pp]y[Ss]temmer-*.dist-info"))
    return found[0].stem.partition("-")[2] if len(found) == 1 else Stemmer.version()


def built_in_stopwords(language: str) -> list[str] | None:
    name = {"porter": "english", "dutch_porter": "dutch"}.get(language, language)
    path = Path(__file__).with_name("stopwords") / f"{name}.txt"
    return split_word_list(path.read_text("utf-8")) if path.exists() else None


def split_word_list(text: str) -> list[str]:
    """Return a word list's lines without comments, which start with `#` or Snowball's `|`."""
    lines = (regex.sub(r"(^|\s)[#|].*", "", line).strip() for line in text.splitlines())
    return [line for line in lines if line]


class Analyser:
    """An analyser splits text into words, drops some and stems the rest. Threads may share one."""

    def __init__(
        self, language: str, stemmer: str, stopwords: Iterable[str], min_length: int
    ) -> None:
        self._language = language
        self._min_length = min_length
        self._algorithm = {"none": None, "porter": "porter"}.get(stemmer, language)
        self._stopwords = string_array(self.split(" ".join(stopwords)))

    def byte_table(self) -> Array:
        """Map each byte (256,) to its lower case for the kernel, or to 0 if no word holds it."""
        table = np.arange(256, dtype=np.uint8)
        table[:128] = 0
        for character in ascii_letters + digits + "'":
            dotless = character == "I" and self._language == "turkish"
            table[ord(character)] = ord(character if dotless else character.lower())
        return table

    def split(self, text: str) -> list[str]:
        """Return the normalised words of a text, before any is dropped."""
        words, numbers, _ = self._split_lines(text)
        return list(words.take(numbers).to_pylist())

    def stem(self, words: pa.Array) -> pa.Array:
        if self._algorithm is None:
            return words
        stemmer = Stemmer.Stemmer(self._algorithm, maxCacheSize=0)  # threads cannot share one
        encoded = stemmer.stemWords(words.view(pa.binary()).to_pylist())
        stems = pa.array(encoded, pa.binary()).view(pa.string())
        return pc.if_else(pc.equal(stems, ""), words, stems)

    def analyse(self, texts: pa.Array) -> Analysis:
        # Most of the kernel's pieces are one plain word already.
        plain = pc.match_substring_regex(texts, "^[a-z0-9]+$").to_numpy(zero_copy_only=False)
        words, lengths = texts.filter(plain), np.ones(len(texts), np.int32)
        numbers = np.arange(len(words), dtype=np.int32)
        if others := pc.replace_substring(texts.filter(~plain), "\n", " ").to_pylist():
            found, found_numbers, ends = self._split_lines("\n".join(others))
            lengths[~plain] = np.diff(ends, prepend=0)
            places = offsets_of(lengths)[:-1][plain] - numbers
            numbers = np.insert(found_numbers + len(words), places, numbers)
            words = pa.concat_arrays([words, found])
        is_kept = self._is_kept(words)
        kept = is_kept.take(numbers)
        offsets = offsets_of(kept)[offsets_of(lengths)]
        words = words.filter(is_kept)
        return Analysis(offsets, offsets_of(is_kept).take(numbers[kept]), words, self.stem(words))

    def _is_kept(self, words: pa.Array) -> Array:
        lengths = pc.utf8_length(words).to_numpy()
        kept = (self._min_length <= lengths) & (lengths <= MAX_LENGTH)
        # A Han character is a word by itself, and a pair of graphemes is never too short.
        sizes = pc.binary_length(words).to_numpy()
        wide = np.flatnonzero((lengths < self._min_length) & (sizes > 2))
        if len(wide):
            never_short = _pattern(rf"\p{{Han}}|{_UNSPACED}\p{{M}}*{_UNSPACED}").match
            kept[wide] = [bool(never_short(word)) for word in words.take(wide).to_pylist()]
        unwanted = pc.or_(
            pc.match_substring_regex(words, r"^[\p{Nd}\p{M}']*$"),  # no letter
            pc.is_in(words, self._stopwords),
        )
        return kept & ~unwanted.to_numpy(zero_copy_only=False)

    def _split_lines(self, text: str) -> tuple[pa.Array, Array, Array]:
        """Return the distinct words, each word's number in order, and where each line ends."""
        text = normalize(text, self._language) + "\n"
        if "'" in text:
            text = self._affixes.sub("", text)
        return spans.find_words(text, _traits_of(text))

    @cached_property
    def _affixes(self) -> Any:
        pattern = rf"'s(?<={_START}\p{{M}}*'s)(?!{_INSIDE}|'{_START})"
        if elisions := _ELISIONS.get(self._language, "").replace(" ", "|"):
            pattern += rf"|(?<!{_START}\p{{M}}*'?)(?:(?:{elisions})'(?={_START}))+"
        return _pattern(pattern)
