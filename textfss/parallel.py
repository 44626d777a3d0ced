"""Threads. Kernels and Arrow release the GIL, and results keep their order whatever the count."""

import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_THREAD_NAME = "textfss"
_jobs: int | None = None
_blas_limits: list[Any] = []
_blas_lock = threading.Lock()


def set_jobs(count: int | None) -> None:
    global _jobs
    _jobs = count


def jobs() -> int:
    if _jobs:
        return _jobs
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _pool(threads: int, process: int) -> ThreadPoolExecutor:
    """One pool for each process, since threads do not survive a fork."""
    return ThreadPoolExecutor(threads, thread_name_prefix=_THREAD_NAME)


def ordered_map(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """A lazy `map` that works a few items ahead. One that `function` starts runs in its thread."""
    threads = jobs()
    is_single = isinstance(items, list) and len(items) < 2
    if threads == 1 or is_single or threading.current_thread().name.startswith(_THREAD_NAME):
        yield from map(function, items)
        return
    pool = _pool(threads, os.getpid())
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()


def map_all(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    return list(ordered_map(function, items))


@contextmanager
def serial_blas() -> Iterator[None]:
    """BLAS's idle threads spin on the cores that ours need, and their number changes its sums."""
    with _blas_lock:
        _blas_limits.append(_blas("scipy.linalg" in sys.modules).limit(limits=1, user_api="blas"))
    try:
        yield
    finally:
        with _blas_lock:  # whichever thread leaves, the first limit is the last to be undone
            _blas_limits.pop().restore_original_limits()


@cache
def _blas(with_scipy: bool) -> Any:
    """It sees only the libraries that are loaded, and scipy brings its own."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def slices(length: int, size: int) -> list[slice]:
    size = max(size, 1)
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]
