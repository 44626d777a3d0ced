"""Find where words start and end, given the traits that the analyser sees in each character."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from textfss.arrays.interning import StringTable
from textfss.arrays.offsets import ranges
from textfss.native import Array, kernel

KNOWN = 1
SPACED = 2  # starts or continues a word
UNSPACED = 4  # starts or continues a span without spaces, whose words are pairs of graphemes
MARK = 8  # a combining mark, which continues either
JOINER = 16  # continues a word, if a SPACED character follows
ALONE = 32  # its grapheme is a word by itself too; or with SIGN, it starts a token
BREAK = 64  # ends a text
EXTENDS = 128  # belongs to the grapheme before it
# A CONSONANT also extends a grapheme after a LINKER, if only TRANSPARENT characters lie between.
CONSONANT, LINKER, TRANSPARENT = 256, 512, 1024
SIGN = 2048  # belongs to a token that is no word, or to the end of a word such as c++
_WIDTH = 12  # the bits from here up hold the length in UTF-8
_IN_TOKEN = SPACED | UNSPACED | MARK | SIGN
LINKS = tuple(b"-_/")  # A phrase goes on over one of these that stands between two words.
STOP = ord("\f")  # In a surface, it replaces the first byte of what ends a phrase.


@dataclass(frozen=True)
class Found:
    """Holds the tokens of a text, in which each BREAK ends a line."""

    words: pa.Array  # distinct
    is_sign: Array  # (words,)
    numbers: Array  # (tokens,) positions in `words`
    bounds: Array  # (tokens, 2) positions in `data`
    ends: Array  # (lines,) positions among the tokens
    data: Array
    codes: Array  # (characters,)
    traits: Array  # (characters,)

    def surface(self) -> Array:
        """Return `data` with a STOP for all but tokens, apostrophes, links and spaces."""
        widths = self.traits >> _WIDTH
        starts = np.cumsum(widths, dtype=np.int32) - widths
        in_token = self.traits & _IN_TOKEN != 0
        is_link = (
            np.isin(self.codes, [*LINKS, ord("\N{HYPHEN}")])
            & np.roll(in_token, 1)
            & np.roll(in_token, -1)
        )
        is_space = np.isin(self.codes, list(b" \t\r"))
        surface = self.data.copy()
        surface[starts[is_space]] = ord(" ")
        surface[starts[~(in_token | is_link | is_space | (self.traits & JOINER != 0))]] = STOP
        return surface


def with_width(traits: int, character: str) -> int:
    return KNOWN | traits | len(character.encode()) << _WIDTH


def recast(traits: Array, trait: int) -> Array:
    """Return the traits of characters that keep their widths, and have no other trait than this."""
    return traits >> _WIDTH << _WIDTH | trait


def paint(traits: Array, bounds: Array, trait: int, first: int) -> None:
    """Recast the characters within `bounds` (spans, 2), and add `first` to each span's first."""
    inside = ranges(bounds[:, 0], bounds[:, 1] - bounds[:, 0])
    traits[inside] = recast(traits[inside], trait)
    traits[bounds[:, 0]] |= first


def find_words(text: str, codes: Array, traits: Array) -> Found:
    bounds, signs = np.empty(4 * len(traits), np.int32), np.zeros(2 * len(traits), bool)
    ends = np.empty(np.count_nonzero(traits & BREAK), np.int32)
    found = _find(traits, bounds, signs, ends)
    table, data = StringTable(expected=found // 24), np.frombuffer(text.encode(), np.uint8)
    numbers = table.add_spans(data, bounds[:found])
    is_sign = np.zeros(len(table), bool)
    is_sign[numbers[signs[: len(numbers)]]] = True
    pairs = bounds[:found].reshape(-1, 2)
    return Found(table.view(), is_sign, numbers, pairs, ends, data, codes, traits)


def _note(bounds: Array, found: int, start: int, end: int) -> int:
    bounds[found], bounds[found + 1] = start, end
    return found + 2


def _grapheme_end(traits: Array, at: int, byte: int) -> tuple[int, int]:
    is_linked = False
    while True:
        byte += traits[at] >> _WIDTH
        at += 1
        trait = traits[at]
        if not trait & (UNSPACED | MARK):
            return at, byte
        if is_linked and trait & CONSONANT:
            is_linked = False
        elif trait & EXTENDS:
            is_linked = trait & LINKER != 0 or (is_linked and trait & TRANSPARENT != 0)
        else:
            return at, byte


def _continues_word(traits: Array, at: int) -> bool:
    if traits[at] & JOINER:
        return traits[at + 1] & SPACED != 0
    return traits[at] & (SPACED | MARK) != 0


@kernel
def _find(traits: Array, bounds: Array, signs: Array, ends: Array) -> int:
    """Write each word's byte span to `bounds`, given `traits` (characters,) that end in a BREAK."""
    at = byte = found = texts = 0
    while at < len(traits):
        start = byte
        if traits[at] & UNSPACED:
            previous = -1
            while traits[at] & (UNSPACED | MARK):
                start, is_word = byte, traits[at] & ALONE != 0
                at, byte = _grapheme_end(traits, at, byte)
                if previous >= 0:
                    found = _note(bounds, found, previous, byte)
                if is_word or (previous < 0 and not traits[at] & (UNSPACED | MARK)):
                    found = _note(bounds, found, start, byte)
                previous = start
        elif traits[at] & SPACED or traits[at] & (SIGN | ALONE) == SIGN | ALONE:
            if traits[at] & SIGN:
                signs[found // 2] = True
                byte += traits[at] >> _WIDTH
                at += 1
            while not signs[found // 2] and _continues_word(traits, at):
                byte += traits[at] >> _WIDTH
                at += 1
            while traits[at] & (SIGN | ALONE) == SIGN:
                byte += traits[at] >> _WIDTH
                at += 1
            found = _note(bounds, found, start, byte)
        else:
            if traits[at] & BREAK:
                ends[texts] = found // 2
                texts += 1
            byte += traits[at] >> _WIDTH
            at += 1
    return found
