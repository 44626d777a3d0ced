"""Share work among threads. Kernels and Arrow release the GIL, and results keep their order."""

import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import copy_context
from functools import cache, partial
from typing import Any, TypeVar

from textfss.runtime.locks import process_lock

Item = TypeVar("Item")
Result = TypeVar("Result")

_THREAD_NAME = "textfss"
_jobs: int | None = None
_blas_limits: list[ExitStack] = []
_blas_lock = process_lock()


def set_jobs(count: int | None) -> None:
    global _jobs
    _jobs = count


def jobs() -> int:
    if _jobs:
        return _jobs
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _pool(threads: int, process: int) -> ThreadPoolExecutor:
    """Return this process's pool. `process` keys the cache, as threads do not survive a fork."""
    return ThreadPoolExecutor(threads, thread_name_prefix=_THREAD_NAME)


def _submit(threads: int, task: Callable[[], Result]) -> Future[Result]:
    try:
        return _pool(threads, os.getpid()).submit(copy_context().run, task)
    except RuntimeError as error:
        if "shutdown" not in str(error):
            raise
    # Pools close when the main thread ends, though the user's other threads may go on.
    done: Future[Result] = Future()
    done.set_result(task())
    return done


def ordered_map(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Map lazily on the thread pool, working a few items ahead of the reader.

    `function` sees the caller's context variables, such as whether notices are muted. If it calls
    `ordered_map` itself, the inner map stays in its thread.
    """
    threads = jobs()
    is_single = isinstance(items, list) and len(items) < 2
    if threads == 1 or is_single or threading.current_thread().name.startswith(_THREAD_NAME):
        yield from map(function, items)
        return
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            pending.append(_submit(threads, partial(function, item)))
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
    """Keep BLAS to one thread: its idle ones spin on our cores, and their number changes its sums.

    Most builds have one limit for the process, which threadpoolctl lets only one thread set. So a
    pool of one holds it while any caller is inside. Other builds have a limit for each thread.
    """
    with _blas_lock:
        limit = partial(_blas("scipy.linalg" in sys.modules).limit, limits=1, user_api="blas")
        _blas_limits.append(held := ExitStack())
        _submit(1, lambda: held.enter_context(limit())).result()
    try:
        with limit():
            yield
    finally:
        with _blas_lock:  # whichever thread leaves, the first limit is the last to be undone
            _submit(1, _blas_limits.pop().close).result()


@cache
def _blas(with_scipy: bool) -> Any:
    """Find the BLAS libraries loaded so far. `with_scipy` keys the cache, as scipy has its own."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def slices(length: int, size: int) -> list[slice]:
    size = max(size, 1)
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]
