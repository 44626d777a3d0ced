"""Quotes the pieces of the page's command lines for a POSIX shell. The page only joins them."""

import os
import shlex
from collections.abc import Sequence
from contextlib import suppress

from textfss.explore.packing import Content
from textfss.options.method import Method
from textfss.options.registry import DEFAULT_SEED

SAVED = "data.tfss"


def quoted(words: Sequence[str]) -> str:
    return " ".join(map(_quoted, words))


def parts(source: Sequence[str] | None, seed: int) -> Content:
    """Return the arguments that read the data, the folder that they hold in, and a note.

    `source` starts with its paths, if it has any.
    """
    folder, note = None, ""
    if source is None:
        source, note = [SAVED], f"Save the data as {SAVED} first."
    else:
        with suppress(OSError):  # The folder may have been deleted.
            folder = quoted([os.getcwd()])
        if not source or source[0].startswith("-"):
            note = "The data came from standard input: pipe the same into this command."
    seeded = ["--seed", str(seed)] * (seed != DEFAULT_SEED)
    return {"source": quoted([*source, *seeded]), "folder": folder, "note": note}


def method_arguments(method: Method, top: int | None) -> str:
    words = ["--by", method.by, *["--textbook"] * method.textbook]
    given = {"--top": top, "--bins": method.bins, "--neighbours": method.neighbours}
    options = [*given.items(), ("--learner", method.learner)]
    options += [("--target", name) for name in method.target]
    words += [word for option, value in options if value for word in (option, str(value))]
    return quoted(words)


def _quoted(word: str) -> str:
    if word.isprintable():
        return shlex.quote(word)
    # A line break would end a Makefile's recipe, and a clipboard may drop other unseen characters.
    octal = "".join(f"\\{byte:03o}" for byte in word.encode(errors="surrogateescape"))
    return f"\"$(printf '{octal}')\""
