"""Hold the built-in stop lists, and tell by them what language a text is in."""

import re
from collections import Counter
from pathlib import Path

import pyarrow as pa

from textfss.options.languages import base_language

_LISTS = Path(__file__).with_name("stopwords")
# To be plain, a language's stop words are this share of the words, and this many of them differ.
_SHARE, _DISTINCT = 0.12, 4
_LEAD = 3  # over the chosen language, in the stop words that only one of the two has


def built_in_stopwords(language: str) -> list[str] | None:
    path = _LISTS / f"{base_language(language)}.txt"
    return split_word_list(path.read_text("utf-8")) if path.exists() else None


def split_word_list(text: str) -> list[str]:
    """Return a word list's lines without comments, which start with `#` or Snowball's `|`."""
    lines = (re.sub(r"(^|\s)[#|].*", "", line).strip() for line in text.splitlines())
    return [line.replace("\\#", "#") for line in lines if line]


def other_language(sample: pa.Array, language: str) -> str | None:
    """Name the language that some texts are plainly in, unless it is this one."""
    words = Counter(w.strip('.,;:!?"()«»“”') for w in " ".join(sample.to_pylist()).lower().split())
    names = sorted(path.stem for path in _LISTS.glob("*.txt"))
    found = {
        name: words.keys() & " ".join(built_in_stopwords(name) or ()).split() for name in names
    }

    def uses(listed: set[str]) -> int:
        return sum(words[word] for word in listed)

    own = found.get(base_language(language), set())
    # A list's commonest word is left out, since one word can be common anywhere, as `a` is.
    best = max(found, key=lambda name: sum(sorted(words[word] for word in found[name])[:-1]))
    telling = {word for word in found[best] - own if len(word) > 1}
    is_plain = uses(found[best]) >= _SHARE * words.total() and len(telling) >= _DISTINCT
    return best if is_plain and uses(telling) > _LEAD * uses(own - found[best]) else None
