"""These locks are safe to fork: no child finds one held by a thread that it does not have."""

import os
import threading
from collections.abc import Callable
from typing import Any, Generic, Self, TypeVar, overload

Value = TypeVar("Value")


def process_lock() -> threading.Lock:
    """Make a lock for a module's state. A fork waits for it, so the child gets that state whole."""
    lock = threading.Lock()
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(
            before=lock.acquire, after_in_parent=lock.release, after_in_child=lock.release
        )
    return lock


class cached_property(Generic[Value]):
    """Cache a property, making a thread wait only for another that works on the same instance.

    In Python 3.11 functools has one lock for all instances. Its holder may be waiting for our pool
    while the pool waits for the lock, and a forked child may inherit it held.
    """

    def __init__(self, function: Callable[[Any], Value]) -> None:
        self._function = function
        self._locks: dict[tuple[int, int], threading.RLock] = {}
        self.__doc__ = function.__doc__

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, instance: None, owner: type | None = None) -> Self: ...

    @overload
    def __get__(self, instance: object, owner: type | None = None) -> Value: ...

    def __get__(self, instance: object, owner: type | None = None) -> Self | Value:
        if instance is None:
            return self
        key, known = (os.getpid(), id(instance)), vars(instance)
        with self._locks.setdefault(key, threading.RLock()):
            try:
                if self._name not in known:
                    known[self._name] = self._function(instance)
            finally:
                self._locks.pop(key, None)
        return known[self._name]
