"""Spells the page's data as JSON, in which every numpy or Arrow array is compressed."""

import base64
import zlib
from typing import Any

import numpy as np
import orjson
import pyarrow as pa

from textfss.arrays.sparse import Sparse
from textfss.native import Array

Content = dict[str, Any]


def packed_json(content: Content) -> str:
    return orjson.dumps(content, _packed).decode()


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
