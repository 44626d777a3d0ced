"""Say what counts as a token beside words: emoji, numbers, tags and marks."""

import re

from textfss.text.characters import pattern

# These are the ASCII characters, beside letters and digits, that each kind's patterns look at.
PUNCTUATION = {"emoji": "#", "numbers": ".,", "tags": "#@_&/", "marks": "?!:;=()[<|/-_.,"}

# The signs that end c++, cd4+ and c#. Between two words they are operators, as in ctrl+c.
PLUSES = r"\+(?:(?<=[a-z]\+)|(?<=[a-z][0-9]\+)|(?<=[a-z][0-9]{2}\+))(?:\+(?![+a-z])|(?![+a-z0-9]))"
SHARP = r"#(?<=[a-z]#)(?<![a-z0-9'][a-z]#)(?![#a-z0-9])"
# Feeds and exports leave HTML's escapes in plain text.
ENTITY = (
    r"&(?:amp|lt|gt|quot|apos|nbsp|[lr][sd]quo|[mn]dash|hellip|#x[0-9a-f]+|#[0-9]+)(?![a-z0-9])"
)
# A comma joins thousands or decimals, but not the items of 1,2,3.
IN_NUMBER = r"\.(?<=\d\.)(?=\d)|,(?<=\d,)(?=\d{3}(?!\d))|,(?<=(?<![\d,])\d+,)(?=\d++(?!,\d))"
# An @ inside an address is no tag, nor is a # in an entity or a URL. Tags may follow one another.
TAG = r"(?:(?<![\w&/#@])|\G(?=#[a-z]))[#@]\w+"
MARK = (
    r"[?!¿¡؟](?![a-z0-9_]*=|\[|--)"  # but not in a URL's query, != or markup
    r"|[:;=]['-]?(?:\)|\((?![\w']))"
    r"|(?<![\w:;])[:;]-?[dp/|](?![\w/|])"
    r"|<3(?!\w|[.,]\d)"
)

_AS_EMOJI = "\N{VARIATION SELECTOR-16}"
# Symbols below U+2600, such as © and ™, are emoji only if they ask to be.
_PICTURE = (
    rf"(?:[\p{{Emoji}}--\p{{ASCII}}](?={_AS_EMOJI})|\p{{Emoji_Presentation}}"
    r"|[\p{Emoji}&&[\u2600-\u27ff]]|[\p{Extended_Pictographic}&&[\U0001f300-\U0001faff]])"
)
_DETAILS = rf"{_AS_EMOJI}?\p{{Emoji_Modifier}}?[\U000e0020-\U000e007f]*"
EMOJI = (
    rf"(\p{{Regional_Indicator}}{{2}}|[#*0-9]?{_AS_EMOJI}?\u20e3"
    rf"|{_PICTURE}{_DETAILS}(?:\u200d\p{{Extended_Pictographic}}{_DETAILS})*)"
)
_MAY_BE_EMOJI = "[\u20e3\u231a-\u23ff\u25fd-\u27ff\u2b1b-\u2b55\ufe0f\U0001f000-\U0001faff]"


def split_at_emoji(text: str) -> list[str]:
    """Return plain text and emoji by turns, with plain text at both ends."""
    if text.isascii() or not re.search(_MAY_BE_EMOJI, text):
        return [text]
    parts = pattern(EMOJI).split(text)
    # The kernel cuts at an asterisk, which is far too common to keep for the sake of its keycap.
    parts[1::2] = ["*" * (part[0] in "\ufe0f\u20e3") + part for part in parts[1::2]]
    return parts


def standard_form(sign: str) -> str:
    """Spell an emoji as Unicode recommends, since keyboards differ in the selectors they add."""
    if sign.isascii() or not pattern(EMOJI).fullmatch(sign):
        return sign
    needs_selector = r"(?<=[\p{Emoji}--\p{Emoji_Presentation}])(?!\p{Emoji_Modifier})"
    return pattern(needs_selector).sub(_AS_EMOJI, sign.replace(_AS_EMOJI, ""))


def is_mark(sign: str) -> bool:
    """Tell whether a token that is no word is punctuation, which no phrase may hold."""
    return not pattern(r"[#@]\w").match(sign) and len(split_at_emoji(sign)) == 1
