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

_REST, _BREAK = r"[^\r\n]*", r"(?:\r\n?|\n)"
# A fence may be indented in a list or a quote. As in Markdown, an unclosed one runs to the end.
_FENCES = "|".join(
    rf"^[ \t>]*{fence}[^`\r\n]*{_BREAK}(?s:.*?)(?:{fence}[ \t]*\r?$|\z)"
    for fence in ("````+", "```", "~~~")
)
_ELEMENTS = "|".join(rf"<{tag}\b[^<>]*>.*?</{tag}\s*>" for tag in ("details", "pre", "code"))
_INDENT = r"(?: {4}|\t)[ \t]*"
# An indented line that starts like an item belongs to a list.
_INDENTED = rf"\n[ \t\r]*\n{_INDENT}[^-*+\d\s]{_REST}(?:(?:\r?\n)+{_INDENT}{_REST})*"
_CODE = rf"(?m){_FENCES}|(?is:{_ELEMENTS})|{_INDENTED}|```(?s:.*?)```|``[^\r\n]+?``|`[^`\r\n]+`"

_QUOTED = rf"[ \t]*(?:[|:] ?|[A-Z]{{1,3}})?>{_REST}"
_WRITES = rf"{_REST}(?:writes|wrote|schrieb|a écrit|escribió|escreveu|ha scritto){_REST}:[ \t]*"
_ATTRIBUTION = rf"(?:(?:In article|On) {_REST}{_BREAK})?{_WRITES}(?:{_BREAK}[ \t]*)+"
_EARLIER_MAIL = r"(?:[ \t]*-{3,} ?Original Message ?-{3,}|From: .*\nSent: )(?s:.*)"
_SIGNATURE = rf"-- ?(?:{_BREAK}{_REST}){{1,12}}\s*\z|Sent from my [\w ]{{1,30}}\r?$"
_QUOTES = (
    rf"(?m)^(?:(?:{_ATTRIBUTION})?{_QUOTED}(?:{_BREAK}{_QUOTED})*|{_EARLIER_MAIL}|{_SIGNATURE})"
)


def _remove(pattern: str, replacement: str = _GAP) -> Callable[[pa.Array], pa.Array]:
    return lambda texts: pc.replace_substring_regex(texts, pattern, replacement)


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
    "code": _remove(_CODE),
    "quotes": _remove(_QUOTES),
    "html": _strip_html,
    "urls": _remove(_URL),
    "emails": _remove(_EMAIL),
}
