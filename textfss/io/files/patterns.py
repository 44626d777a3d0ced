"""Match `*` in a URL. No other character is special, though to fsspec `?` and `[` are."""

import re
from collections.abc import Sequence

from textfss.io.files.endings import is_litter

_ANY_FOLDERS = "**"


def is_match(pattern: str, path: str) -> bool:
    """Match names that `/` separates. `*` stays within a name, and `**` is any number of names."""
    return _are_matches(pattern.split("/"), path.split("/"))


def reach(pattern: str) -> tuple[str, int | None]:
    """Return the folder that holds every match, and how deep they lie in it, if that is known."""
    folder = pattern[: pattern.rfind("/", 0, pattern.index("*")) + 1]
    rest = pattern.removeprefix(folder).split("/")
    return folder, None if _ANY_FOLDERS in rest else len(rest)


def _are_matches(patterns: Sequence[str], names: Sequence[str]) -> bool:
    if not patterns or not names:
        return not patterns and not names
    first, rest = patterns[0], patterns[1:]
    if first == _ANY_FOLDERS and _are_matches(rest, names):
        return True
    if is_litter(names[0]) and not is_litter(first):
        return False
    if not re.fullmatch(".*".join(map(re.escape, re.split(r"\*+", first))), names[0], re.DOTALL):
        return False
    goes_on = first == _ANY_FOLDERS and _are_matches(patterns, names[1:])
    return goes_on or _are_matches(rest, names[1:])
