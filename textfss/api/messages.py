"""Respells the options in the library's errors and notices, which name them as commands do."""

import logging
import re
from contextlib import suppress

from textfss.options import commands, values
from textfss.options.option import declared
from textfss.options.reading import Reading

# These options are declared for the command line alone. In Python, this takes the place of each.
COUNTERPARTS = {
    "best": "best()",
    "confusion": "confusion",
    "feature": "take()",
    "plot": "plot()",
    "save": "save()",
    "to": "format=",
    "test": "test=",
    "split": "ids='split'",
}
_QUOTED = r"""(?<!\w)(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_FLAG = r"(?<![^\s(])(--[a-z-]++)(?![\w/]|\.\w)"
# Users' text is quoted, and matching it first leaves alone whatever it holds.
_MENTION = rf"{_QUOTED}|{_FLAG}(?: ({_QUOTED}|[\w|%.-]*[\w%]|[.,](?= |$)))?"


def in_python(message: str) -> str:
    """Respell the options that a message mentions, so that `--by cfs` becomes `by='cfs'`."""
    return re.sub(_MENTION, lambda m: _respelled(m[1], m[2]) if m[1] else m[0], message)


def _respelled(flag: str, word: str | None) -> str:
    """`word` follows the flag, and may be its value or the next word of the sentence."""
    after = f" {word}" if word else ""
    if counterpart := COUNTERPARTS.get(flag[2:]):
        if flag == "--to" and word:
            return f"{counterpart}{word!r}"
        return counterpart + after * (word != "high|low" and after[1:2] not in "'\"")
    groups = declared(Reading), *commands.OPTIONS.values(), commands.LIMITS
    for spelled in flag, flag.replace("--no-", "--", 1):
        found = [
            (k, o.value) for group in groups for k, o in group.items() if spelled in o.flags_for(k)
        ]
        if not found:
            continue
        keyword, kind = found[0]
        if kind in (values.FLAG, values.SWITCH):
            return f"{keyword}={spelled == flag}{after}"
        if word == "FILE":
            return f"{keyword}=[...]"
        if word and (word[0] in "'\"" or word.isupper() or re.fullmatch(r"\d[\d.]*", word)):
            return f"{keyword}={word}"
        if word and any(_is_value(word.split("|")[0], kind) for _, kind in found):
            return f"{keyword}={'|'.join(map(repr, word.split('|')))}"
        return f"{keyword}={after}"
    return flag + after


def _is_value(word: str, kind: values.Value) -> bool:
    """Where any word would do, one is a value only if it is a name of ours, such as `_label`."""

    def is_accepted(text: str) -> bool:
        with suppress(values.BadValue):
            return kind.parse(text) is not None
        return False

    return word.startswith("_") or (is_accepted(word) and not is_accepted("any word"))


def _respell_notice(record: logging.LogRecord) -> bool:
    record.msg = in_python(str(record.msg))
    return True


logging.getLogger("textfss").addFilter(_respell_notice)
