"""Quotes the pieces of the page's command lines for a POSIX shell. The page only joins them."""

import shlex
from collections.abc import Sequence

from textfss.explore.html import Content
from textfss.options.method import Method
from textfss.options.registry import DEFAULT_SEED

SAVED = "data.tfss"


def quoted(words: Sequence[str]) -> str:
    return " ".join(map(_quoted, words))


def parts(source: Sequence[str] | None, seed: int) -> Content:
    """Return the command's start and end, and a note. `source` starts with its paths, if any."""
    note = ""
    if source is None:
        source, note = [SAVED], f"Save the data as {SAVED} first."
    elif not source or source[0].startswith("-"):
        note = "The data came from standard input: pipe the same into this command."
    seeded = ["--seed", str(seed)] * (seed != DEFAULT_SEED)
    start = quoted(["textfss", "select", *source, *seeded])
    return {"start": start, "end": "-o selected.tfss", "note": note}


def method_arguments(method: Method, top: int | None) -> str:
    words = ["--by", method.by, *["--textbook"] * method.textbook]
    numbers = {"--top": [top], "--bins": [method.bins], "--neighbours": [method.neighbours]}
    for option, values in (*numbers.items(), ("--target", method.target)):
        words += [word for value in values if value is not None for word in (option, str(value))]
    return quoted(words)


def _quoted(word: str) -> str:
    if word.isprintable():
        return shlex.quote(word)
    # A line break would end a Makefile's recipe, and a clipboard may drop other unseen characters.
    octal = "".join(f"\\{byte:03o}" for byte in word.encode(errors="surrogateescape"))
    return f"\"$(printf '{octal}')\""
