"""Take markup, addresses and mail headers out of texts. RE2 keeps every pattern linear."""

import html
from collections.abc import Callable

import pyarrow as pa
import pyarrow.compute as pc

from textfss.arrays.strings import string_array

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


def _remove(pattern: str, replacement: str = " ") -> Callable[[pa.Array], pa.Array]:
    return lambda texts: pc.replace_substring_regex(texts, pattern, replacement)


def _strip_html(texts: pa.Array) -> pa.Array:
    for pattern in _HIDDEN:
        texts = _remove(f"(?is){pattern}")(texts)
    texts = _remove(_TAG)(_remove(_INLINE_TAG, "")(texts))
    escaped = pc.match_substring(texts, "&")
    entities = _remove(_ENDLESS_ENTITY)(texts.filter(escaped))
    plain = string_array([html.unescape(text) for text in entities.to_pylist()])
    return pc.replace_with_mask(texts, escaped, plain)


STRIPPERS = {
    "headers": _remove(_HEADERS),
    "html": _strip_html,
    "urls": _remove(_URL),
    "emails": _remove(_EMAIL),
}
