"""Checks what a plug-in returns, so that its faults are named and never become results."""

import traceback
from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np

from textfss.learning.learners.learner import Learner
from textfss.native import Array
from textfss.runtime.errors import TextfssError
from textfss.selection.subsets.criterion import Criterion

# A check takes a call's result and then its arguments, and gives the result.
Check = Callable[..., Any]


class _Nonsense(Exception):
    pass


def score(name: str, function: Any) -> Any:
    return _checked(name, function, lambda found, problem, _: _numbers(found, len(problem.columns)))


def search(name: str, function: Any) -> Any:
    return _checked(name, function, _searched)


def criterion(name: str, kind: Any) -> type:
    checks: dict[str, Check] = {
        "merit": lambda found, *_: float(_numbers(found)),
        "with_each": lambda found, _, subset, others: _numbers(found, len(others)),
        "without_each": lambda found, _, subset: _numbers(found, len(subset)),
    }
    defined = {
        method: check
        for method, check in checks.items()
        if getattr(kind, method, None) not in (None, getattr(Criterion, method))
    }
    guarded = _subclass(name, kind, Criterion, defined | {"__init__": lambda *_: None})
    if not defined.keys() & {"merit", "with_each"}:
        raise TextfssError(f"the plug-in {name!r} defines neither merit nor with_each")
    return guarded


def learner(name: str, kind: Any) -> type:
    checks: dict[str, Check] = {
        "__init__": lambda *_: None,
        "predict": _predictions,
        "scores": _scores,
    }
    return _subclass(name, kind, Learner, checks)


def _subclass(name: str, kind: Any, base: type, checks: dict[str, Check]) -> type:
    if not (isinstance(kind, type) and issubclass(kind, base)):
        raise TextfssError(f"the plug-in {name!r} is not a subclass of {base.__name__}")
    methods = {key: _checked(name, getattr(kind, key), check) for key, check in checks.items()}
    return type(kind.__name__, (kind,), methods)


def _checked(name: str, function: Any, check: Check) -> Any:
    @wraps(function)
    def call(*arguments: Any) -> Any:
        try:
            return check(function(*arguments), *arguments)
        except (TextfssError, MemoryError):
            raise
        except Exception as error:
            raise TextfssError(f"the plug-in {name!r} {_described(error)}") from error

    return call


def _numbers(found: Any, *shape: int) -> Array:
    wanted = f"{' by '.join(f'{size:,}' for size in shape)} numbers" if shape else "one number"
    values = np.asarray(found)
    if values.dtype.kind not in "biuf":
        raise _Nonsense(f"must return {wanted}, not {type(found).__name__} {found!r:.40}")
    if values.shape != shape:
        raise _Nonsense(f"must return {wanted}, not the shape {values.shape}")
    if not np.isfinite(values).all():
        raise _Nonsense("returned NaN or infinity")
    return values.astype(float)


def _searched(_: None, walk: Any) -> None:
    if not walk.of_size:
        raise _Nonsense("tried no subset; a search must call the walk's extend or shrink")


def _scores(found: Any, learner: Any, features: Any) -> Array:
    return _numbers(found, len(features), learner.class_count)


def _predictions(found: Any, learner: Any, features: Any) -> Array:
    values = _numbers(found, len(features))
    if not np.isin(values, np.arange(learner.class_count)).all():
        raise _Nonsense("must predict positions in problem.classes")
    return values.astype(np.int64)


def _described(error: Exception) -> str:
    if isinstance(error, _Nonsense):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)
    place = frames[min(1, len(frames) - 1)]  # The first frame is our own call.
    return f"fails at {place.filename}, line {place.lineno}: {error!r}"
