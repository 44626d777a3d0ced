"""Take markup, code, quotes, addresses and headers out of texts. RE2 keeps each pattern linear."""

import html
from collections.abc import Callable

import pyarrow as pa
import pyarrow.compute as pc

from textfss.arrays.strings import string_array

_GAP = "\f"  # It is white space, which no phrase crosses.
_END = r"(?:\r?\n|\r|$)"
_FIELD = rf"(?:[!-9;-~]+:[^\r\n]*{_END}(?:[ \t]+\S[^\r\n]*{_END})*)"
# A report may well open with "Steps: ...", so a block must hold a field that only mail has.
_MAIL_FIELD = _FIELD.replace(
    "[!-9;-~]+", "(?i:from|subject|received|message-id|newsgroups|return-path|mime-version)"
)
_HEADERS = rf"^\s*(?:From [^\r\n]*{_END})?{_FIELD}*{_MAIL_FIELD}{_FIELD}*"

# One joint pattern would scan an unclosed <script> to the end again after every comment.
_HIDDEN = (r"<script\b[^<>]*>.*?</script\s*>", r"<style\b[^<>]*>.*?</style\s*>", r"<!--.*?-->")
_ATTRIBUTES = r"""(?:\s(?:[^<>"']|"[^"<]*"|'[^'<]*')*)?/?"""
_INLINE_TAG = rf"(?i)</?(?:b|i|u|em|strong|mark|wbr){_ATTRIBUTES}>"  # these may sit inside a word
_TAG = rf"</?[a-zA-Z][a-zA-Z0-9:-]*{_ATTRIBUTES}>|<[!?][a-zA-Z][^<>]*>"
_ENDLESS_ENTITY = r"&#[0-9]{32,};?"  # Python refuses to convert thousands of digits

# Text without spaces may follow an address directly, so one ends at Han, kana or their punctuation.
_URL = (
    r"(?i)\b(?:[a-z][a-z0-9+]{1,15}://|www\.)"
    r"""[^\s<>"\x{a0}\x{2000}-\x{206f}\x{3000}-\x{9fff}\x{ff00}-\x{ffef}]+"""
)
_LETTERS = r"0-9A-Za-z\x{c0}-\x{52f}"
_EMAIL = rf"(?:mailto:)?[{_LETTERS}._%+=!$-]+@[{_LETTERS}_-]+(?:\.[{_LETTERS}_-]+)+"

_REST, _BREAK, _LINE = r"[^\r\n]*", r"(?:\r\n?|\n)", r"(?:^|\r)"
# A fence may be indented in a list or a quote. As in Markdown, one of backticks that is never
# closed runs to the end. Tildes also underline headings and compilers' complaints.
_FENCES = "(?m)" + "|".join(
    rf"{_LINE}[ \t>]*{fence}[^`\r\n]*{_BREAK}(?s:.*?)"
    rf"(?:{_LINE}[ \t>]*{fence}|{fence}[ \t]*\r?$|\z)"
    for fence in ("````+", "```")
)
_TILDES = rf"(?m){_LINE}[ \t]*~~~[ \w]*{_BREAK}(?s:.*?){_LINE}[ \t]*~~~"
_ELEMENTS = [rf"(?is)<{tag}(?:\s[^<>]*)?>.*?</{tag}\s*>" for tag in ("details", "pre", "code")]
_INDENT = r"(?: {4}|\t)[ \t]*"
# Lists are indented too, so the first line must have one of the signs that prose seldom has.
_INDENTED = (
    rf"\n[ \t\r]*\n{_INDENT}(?:[^-*+\d\s]{_REST})?(?:[=;{{}}$_<>\\]|\w\(){_REST}"
    rf"(?:(?:\r?\n)+{_INDENT}{_REST})*"
)
# A backtick inside a word is an apostrophe.
_INLINE_CODE = r"```[^`]+```|``(?:[^`\r\n]|`[^`\r\n])+``|\B`[^`\r\n]+`"

_QUOTED = rf"[ \t]*(?:[|:] ?|[A-Z]{{1,3}})?>{_REST}"
_WRITES = rf"{_REST}(?:writes|wrote|schrieb|a écrit|escribió|escreveu|ha scritto){_REST}:[ \t]*"
_ATTRIBUTION = rf"(?:(?:In article|On) {_REST}{_BREAK})?{_WRITES}(?:{_BREAK}[ \t]*)+"
_EARLIER_MAIL = r"(?:[ \t]*-{3,} ?Original Message ?-{3,}|From: .*\nSent: )(?s:.*)"
# Two dashes alone, straight under a line, make that a heading.
_SIGNATURE = rf"(?:-- |\r?\n--)(?:{_BREAK}{_REST}){{1,12}}\s*\z"
_DEVICE = r"Sent from my (?:iP|Android|Samsung|Galaxy|BlackBerry|phone|mobile)[\w ]{0,30}\r?$"
_QUOTES = (
    rf"(?m){_LINE}(?:(?:{_ATTRIBUTION})?{_QUOTED}(?:{_BREAK}{_QUOTED})*"
    rf"|{_EARLIER_MAIL}|{_SIGNATURE}|{_DEVICE})"
)


def _remove(pattern: str, replacement: str = _GAP) -> Callable[[pa.Array], pa.Array]:
    return lambda texts: pc.replace_substring_regex(texts, pattern, replacement)


def _strip_code(texts: pa.Array) -> pa.Array:
    def remove(found: pa.Array) -> pa.Array:
        for pattern in _FENCES, _TILDES, *_ELEMENTS:
            found = _remove(pattern)(found)
        return found

    texts = _where("```|~~~|(?i:<(?:details|pre|code)[\\s>])", remove, texts)
    return _remove(f"{_INDENTED}|{_INLINE_CODE}")(texts)


def _strip_html(texts: pa.Array) -> pa.Array:
    texts = _where(rf"(?i)<script|<style|<!--|{_INLINE_TAG}", _remove_inner, texts)
    return _where("&[#a-zA-Z]", _unescape, _remove(_TAG)(texts))


def _where(clue: str, change: Callable[[pa.Array], pa.Array], texts: pa.Array) -> pa.Array:
    """Change only the texts that hold a clue, since looking costs far less than copying."""
    found = pc.match_substring_regex(texts, clue)
    if not found.true_count:
        return texts
    return pc.replace_with_mask(texts, found, change(texts.filter(found)))


def _remove_inner(texts: pa.Array) -> pa.Array:
    for pattern in _HIDDEN:
        texts = _remove(f"(?is){pattern}")(texts)
    return _remove(_INLINE_TAG, "")(texts)


def _unescape(texts: pa.Array) -> pa.Array:
    return string_array(map(html.unescape, _remove(_ENDLESS_ENTITY)(texts).to_pylist()))


def have_headers(texts: pa.Array) -> bool:
    return bool(2 * pc.match_substring_regex(texts, _HEADERS).true_count > len(texts))


STRIPPERS = {
    "headers": _remove(_HEADERS),
    "code": _strip_code,
    "quotes": _remove(_QUOTES),
    "html": _strip_html,
    "urls": _remove(_URL),
    "emails": _remove(_EMAIL),
}
