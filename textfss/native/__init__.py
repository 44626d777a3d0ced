"""Kernels are Python functions that numba compiles once, and that later runs load without numba.

Importing numba and waking its cache takes 0.6 s, longer than most of our jobs. So we keep each
kernel's machine code ourselves, link it with llvmlite and call it through ctypes, which also
releases the GIL. In return a kernel takes only numbers and C-contiguous arrays, returns one number
or nothing, and neither allocates nor raises. Nothing checks its indices: callers do.
"""

import ctypes
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
import xxhash

from textfss.native.fingerprints import fingerprint
from textfss.native.linker import place
from textfss.native.types import Array, Signature
from textfss.runtime import drafts, notes
from textfss.runtime.locks import process_lock

__all__ = ["Array", "kernel"]

Function = TypeVar("Function", bound=Callable[..., Any])

_HERE = Path(__file__).parent
_RESULTS = {int: ctypes.c_int64, float: ctypes.c_double, None: None}
_DIGEST_BYTES = 16
_FLOAT, _INTEGER = (np.dtype(float), 0), (np.dtype(np.int64), 0)
# An array's address follows its object header, as numpy's C API has it. Asking numpy for it would
# take longer than many of our kernels do.
_DATA_FIELD, _pointer_at = object.__basicsize__, ctypes.c_size_t.from_address
_linking = process_lock()


def kernel(function: Function) -> Function:
    """Run `function` as machine code. It may call plain functions that obey the same rules."""
    variants: dict[tuple[Any, ...], Callable[..., Any]] = {}

    @wraps(function)
    def call(*arguments: Any) -> Any:
        kinds: list[Any] = []
        flat: list[int | float] = []
        for argument in arguments:
            if isinstance(argument, np.ndarray):
                if not (argument.flags.c_contiguous and argument.ndim):
                    raise ValueError(f"{function.__name__} needs C-contiguous arrays, and not 0-d")
                kinds += argument.dtype, argument.ndim
                flat.append(_pointer_at(id(argument) + _DATA_FIELD).value)
                flat += argument.shape
            elif isinstance(argument, (float, np.floating)):
                kinds += _FLOAT
                flat.append(float(argument))
            else:
                kinds += _INTEGER
                flat.append(int(argument))
        if (variant := variants.get(key := tuple(kinds))) is None:
            with _linking:
                if key not in variants:
                    names = (dtype.str for dtype in key[::2])
                    variants[key] = _link(function, tuple(zip(names, key[1::2], strict=True)))
            variant = variants[key]
        return variant(*flat)

    return cast(Function, call)


def _link(function: Callable[..., Any], signature: Signature) -> Callable[..., Any]:
    try:
        symbol = f"{function.__name__.strip('_')}_{fingerprint(function, signature)}"
        address = place(_load(symbol) or _compile(function, signature, symbol), symbol)
    except (ImportError, AttributeError, TypeError, RuntimeError, OSError) as error:
        # An llvmlite that does not suit us may raise any of these.
        from textfss.native.process import described, unusable

        raise unusable(function, described(error)) from error
    parameters: list[Any] = []
    for dtype, dimensions in signature:
        first = ctypes.c_void_p if dimensions else _RESULTS[float if dtype.endswith("f8") else int]
        parameters += [first] + [ctypes.c_int64] * dimensions
    result = _RESULTS[function.__annotations__["return"]]
    return ctypes.CFUNCTYPE(result, *parameters)(address)


def _compile(function: Callable[..., Any], signature: Signature, symbol: str) -> bytes:
    from textfss.native.process import compiled

    notes.aside("compiling for this machine, which takes some seconds; later runs skip it")
    _save(symbol, code := compiled(function, signature, symbol))
    return code


def _cache_folders() -> Iterator[Path]:
    if chosen := os.environ.get("TEXTFSS_CACHE"):
        yield Path(chosen)
        return
    yield _HERE / "__pycache__"
    personal = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "textfss")
    if personal.is_absolute():  # without a home it is not, and we would run code from any folder
        yield personal


def _load(symbol: str) -> bytes | None:
    for folder in _cache_folders():
        with suppress(OSError):
            stored = (folder / f"{symbol}.kernel").read_bytes()
            digest, code = stored[:_DIGEST_BYTES], stored[_DIGEST_BYTES:]
            if digest == xxhash.xxh3_128_digest(code):
                return code
    return None


def _save(symbol: str, code: bytes) -> None:
    """Write `code` to the first writable cache folder. With none, the next run compiles again."""
    for folder in _cache_folders():
        draft = folder / drafts.name()
        with suppress(OSError), drafts.removed_by(draft.unlink):
            folder.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(xxhash.xxh3_128_digest(code) + code)
            draft.replace(folder / f"{symbol}.kernel")
            return
