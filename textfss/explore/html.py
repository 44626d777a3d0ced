"""Puts the page's files and its data together."""

import base64
import hashlib
import re
from importlib.resources import files

from textfss.explore.packing import Content, packed_json

_IMPORT = re.compile(r'^import [^;]* from "\./(\w+\.js)";\n', re.MULTILINE)


def page(content: Content) -> str:
    """Return the HTML. Its policy allows only this very script and style, and no fetching."""
    script, style = "\n".join(_modules("main.js", {}).values()), _read("page.css")
    parts = {
        "policy": f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}; "
        "base-uri 'none'; form-action 'none'",
        "style": style,
        "script": script,
        # Without a "<", no text can end the element that holds it.
        "data": packed_json(content).replace("<", "\\u003c"),
    }
    return re.sub(r"\{\{(\w+)\}\}", lambda found: parts[found[1]], _read("page.html"))


def _modules(name: str, found: dict[str, str]) -> dict[str, str]:
    """Add a module after those that it imports. Joined, they share one scope."""
    if name not in found:
        source = _read(name)
        for imported in _IMPORT.findall(source):
            _modules(imported, found)
        found[name] = re.sub(r"(?m)^export ", "", _IMPORT.sub("", source))
    return found


def _read(name: str) -> str:
    return (files(__package__) / "page" / name).read_text("utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
