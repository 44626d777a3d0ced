"""Find where words start and end, given the traits that the analyser sees in each character."""

import numpy as np
import pyarrow as pa

from textfss.arrays.interning import StringTable
from textfss.native import Array, kernel

KNOWN = 1
SPACED = 2  # starts or continues a word
UNSPACED = 4  # starts or continues a span without spaces, whose words are pairs of graphemes
MARK = 8  # a combining mark, which continues either
JOINER = 16  # continues a word, if a SPACED character follows
ALONE = 32  # its grapheme is a word by itself too
BREAK = 64  # ends a text
EXTENDS = 128  # belongs to the grapheme before it
# A CONSONANT also extends a grapheme after a LINKER, if only TRANSPARENT characters lie between.
CONSONANT, LINKER, TRANSPARENT = 256, 512, 1024
_WIDTH = 12  # the bits from here up hold the length in UTF-8


def with_width(traits: int, character: str) -> int:
    return KNOWN | traits | len(character.encode()) << _WIDTH


def find_words(text: str, traits: Array) -> tuple[pa.Array, Array, Array]:
    """Return the distinct words, each word's number in order, and each BREAK's offset in those."""
    bounds = np.empty(4 * len(traits), np.int32)
    ends = np.empty(np.count_nonzero(traits & BREAK), np.int32)
    found = _find(traits, bounds, ends)
    table = StringTable(expected=found // 24)
    numbers = table.add_spans(np.frombuffer(text.encode(), np.uint8), bounds[:found])
    return table.view(), numbers, ends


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


@kernel
def _find(traits: Array, bounds: Array, ends: Array) -> int:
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
        elif traits[at] & SPACED:
            while traits[at] & (SPACED | MARK) or (traits[at] & JOINER and traits[at + 1] & SPACED):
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
