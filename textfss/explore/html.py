"""Puts the page's files and its data together."""

import base64
import hashlib
import re
import zlib
from importlib.resources import files
from typing import Any

import numpy as np
import orjson
import pyarrow as pa

from textfss.arrays.sparse import Sparse
from textfss.native import Array

Content = dict[str, Any]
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
        "data": orjson.dumps(content, _packed).decode().replace("<", "\\u003c"),
    }
    return re.sub(r"\{\{(\w+)\}\}", lambda found: parts[found[1]], _read("page.html"))


def sparse(cells: Sparse) -> Content:
    """Give each index as the step from the one before, since small numbers compress well."""
    cells = cells.sorted()
    steps, starts = np.diff(cells.indices, prepend=0), cells.indptr[:-1][np.diff(cells.indptr) > 0]
    steps[starts] = cells.indices[starts]
    return {"lengths": np.diff(cells.indptr), "steps": steps, "values": cells.data}


def rounded(numbers: Array, digits: int) -> Array:
    return np.array([float(f"{number:.{digits}g}") for number in numbers.tolist()])


def as_json(array: Array | pa.Array) -> bytes:
    """Spell an array, with null for what is not a finite number."""
    if isinstance(array, pa.Array):
        return orjson.dumps(array.to_pylist())
    return orjson.dumps(np.ascontiguousarray(array), option=orjson.OPT_SERIALIZE_NUMPY)


def _packed(array: Array | pa.Array) -> Content:
    """Compress an array. Counts go as their low bytes, then their next, and all else as JSON."""
    if isinstance(array, np.ndarray) and array.dtype.kind in "biu":
        planes = max(-(-int(array.max(initial=0)).bit_length() // 8), 1)
        content = array.astype("<u4").view(np.uint8).reshape(-1, 4).T[:planes].tobytes()
    else:
        planes, content = 0, as_json(array)
    return {"packed": base64.b64encode(zlib.compress(content)).decode(), "planes": planes}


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
