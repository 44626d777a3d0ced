"""Compute the key under which a kernel's machine code is cached."""

import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import xxhash

from textfss.native.code import content, dependencies
from textfss.native.linker import processor
from textfss.native.types import Signature


def fingerprint(function: Callable[..., Any], signature: Signature) -> str:
    """Hash everything that the machine code depends on, including callees in other files."""
    parts: list[object] = [_platform(), signature, function.__annotations__["return"]]
    parts += [(name, content(value)) for name, value in dependencies(function).items()]
    return xxhash.xxh3_128_hexdigest(repr(parts).encode())


@cache
def _platform() -> str:
    import llvmlite

    compiler = xxhash.xxh3_128_hexdigest(Path(__file__).with_name("compiler.py").read_bytes())
    return repr((sys.version, llvmlite.__version__, processor(), compiler))
