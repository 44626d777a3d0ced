"""Puts the page's files and its data together."""

import base64
import hashlib
import json
import math
import re
from importlib.resources import files
from typing import Any

import numpy as np

from textfss.native import Array

Content = dict[str, Any]
_SCRIPTS = "drawing", "rankings", "scatter", "agreement", "nomogram", "main"


def page(content: Content) -> str:
    """Return the HTML. Its policy allows only this very script and style, and no fetching."""
    script = "\n".join(['"use strict";', *(_read(f"{name}.js") for name in _SCRIPTS)])
    style = _read("page.css")
    parts = {
        "policy": f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}; "
        "base-uri 'none'; form-action 'none'",
        "style": style,
        "script": script,
        # Without a "<", no text can end the element that holds it.
        "data": json.dumps(content, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c"),
    }
    return re.sub(r"\{\{(\w+)\}\}", lambda found: parts[found[1]], _read("page.html"))


def packed(numbers: Array) -> str:
    """Return whole numbers below 65,536 as base64."""
    return base64.b64encode(np.asarray(numbers).astype("<u2").tobytes()).decode()


def rounded(number: float | None) -> float | None:
    return float(f"{number:.6g}") if number is not None and math.isfinite(number) else None


def _read(name: str) -> str:
    return (files(__package__) / "page" / name).read_text("utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
