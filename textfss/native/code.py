"""Collect the functions and constants of a kernel, to fingerprint it or to have it compiled."""

import io
import marshal
import pickle
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from types import BuiltinFunctionType, CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

_CONSTANTS = (int, float, bytes, str, tuple, np.generic, np.ndarray)  # numba compiles these in
_PRIMITIVES = "textfss.native.primitives"


def dependencies(function: Callable[..., Any]) -> dict[str, Any]:
    """Return `function`, and the functions and constants that it reaches, by full name."""
    found: dict[str, Any] = {}

    def visit(name: str, value: Any) -> None:
        if isinstance(value, FunctionType):
            if not any(value is known for known in found.values()):
                name = f"{value.__module__}.{value.__qualname__}"
                name += f"#{len(found)}" * (name in found)  # closures can share a name
                found[name] = value
                for local_name, reached in _references(value):
                    visit(f"{name}:{local_name}", reached)
        elif isinstance(value, _CONSTANTS):
            found[name] = value
        elif isinstance(value, type | np.ufunc | BuiltinFunctionType):
            found[name] = value.__name__  # `log` may be imported from log2 tomorrow

    visit("", function)
    return found


def _references(function: FunctionType) -> Iterator[tuple[str, Any]]:
    """Yield the globals, members of its package's modules and cells that `function` uses."""
    names = _names(function)
    package = function.__module__.partition(".")[0]
    for name in names:
        value = _plain(function.__globals__.get(name))
        yield name, value
        if isinstance(value, ModuleType) and value.__name__.partition(".")[0] == package:
            yield from ((f"{name}.{m}", _plain(vars(value).get(m))) for m in names)
    cells = (cell.cell_contents for cell in function.__closure__ or ())
    yield from zip(function.__code__.co_freevars, cells, strict=True)


def _plain(value: Any) -> Any:
    """Return a kernel's own function in place of the wrapper through which Python calls it."""
    return getattr(value, "__wrapped__", value) if isinstance(value, FunctionType) else value


def _names(function: FunctionType) -> list[str]:
    return list(dict.fromkeys(n for code in _nested(function.__code__) for n in code.co_names))


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def content(value: Any) -> Any:
    """Reduce `value` to plain data whose repr is complete, and the same in every process."""
    if isinstance(value, FunctionType):
        return content((value.__code__, value.__defaults__))
    if isinstance(value, CodeType):
        return value.co_code, value.co_names, content(value.co_consts)
    if isinstance(value, np.ndarray | np.generic):
        return value.dtype.str, value.shape, value.tobytes()
    return [content(item) for item in value] if isinstance(value, tuple) else value


def pickled(function: Callable[..., Any]) -> bytes:
    """Pickle `function` with its code as loaded, since its file may have changed or not exist."""
    names = {
        name
        for value in dependencies(function).values()
        if isinstance(value, FunctionType)
        for name in _names(value)
    }
    package = function.__module__.partition(".")[0]

    class Pickler(pickle.Pickler):
        def reducer_override(self, value: Any) -> Any:
            if isinstance(value, CodeType):
                return marshal.loads, (marshal.dumps(value),)
            if isinstance(value, ModuleType):
                if value.__name__.partition(".")[0] != package:
                    return _module, (value.__name__,)
                return ModuleType, (value.__name__,), _among(vars(value), names)
            # The compiler knows the primitives by their identity.
            if isinstance(value, FunctionType) and value.__module__ not in (__name__, _PRIMITIVES):
                return _by_value(value)
            return NotImplemented

    Pickler(file := io.BytesIO()).dump(function)
    return file.getvalue()


def _among(namespace: dict[str, Any], names: Iterable[str]) -> dict[str, Any]:
    return {name: _plain(namespace[name]) for name in names if name in namespace}


def _module(name: str) -> ModuleType:
    return import_module(name)


def _by_value(function: FunctionType) -> tuple[Any, ...]:
    """Pickle a function as a blank that is filled afterwards, since it may refer to itself."""
    used = _among(function.__globals__, _names(function))
    cells = [cell.cell_contents for cell in function.__closure__ or ()]
    state = used, cells, function.__defaults__
    return _blank, (function.__code__, function.__module__), state, None, None, _fill


def _blank(code: CodeType, module: str) -> FunctionType:
    cells = tuple(CellType() for _ in code.co_freevars)
    return FunctionType(code, {"__name__": module}, closure=cells)


def _fill(function: FunctionType, state: tuple[Any, ...]) -> None:
    used, cells, function.__defaults__ = state
    function.__globals__.update(used)
    for cell, value in zip(function.__closure__ or (), cells, strict=True):
        cell.cell_contents = value
