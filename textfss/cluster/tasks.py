"""Connect to a Dask scheduler, and run functions on its workers.

Values travel and wait as pickles. So Dask knows their true size, can spill them to disk, and can
run a lost task again on inputs that nothing has changed.
"""

import logging
import pickle
import sys
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from operator import getitem
from typing import Any

from textfss import __version__
from textfss.runtime import notes
from textfss.runtime.errors import TextfssError, import_extra
from textfss.runtime.parallel import set_jobs, slices

Future = Any
Function = Callable[..., Any]
Said = tuple[Callable[[str], None], str]  # how to say a message, and the message
CONNECT_SECONDS = 5
FAN_IN = 8
# Functions travel as bytecode, which another Python would misread.
_RELEASE = f"textfss {__version__} on Python {sys.version_info.major}.{sys.version_info.minor}"


class Cluster:
    def __init__(self, address: str) -> None:
        assert address  # without one, Dask would start a cluster, or join any that is configured
        self._address = address
        self._dask = import_extra("distributed", "cluster", "--scheduler")
        # Dask would log, with a traceback, what we go on to report in one line.
        for name in list(logging.root.manager.loggerDict):
            if name.startswith(("distributed", "tornado", "asyncio")):
                logging.getLogger(name).setLevel(logging.CRITICAL + 1)
        warnings.filterwarnings("ignore", module="distributed")
        try:
            self._client = self._dask.Client(
                address, timeout=CONNECT_SECONDS, set_as_default=False, direct_to_workers=False
            )
        except Exception as error:
            raise TextfssError(
                f"{address}: no Dask scheduler answers ({_cause(error)}); "
                "start one with `dask scheduler`, or check --scheduler"
            ) from None
        with self._explained():
            if not self._client.nthreads():
                notes.notice(f"{address}: waiting for a worker; start one with `dask worker`")

    def close(self) -> None:
        """Disconnect, whereupon the scheduler drops all that we left on the workers."""
        with suppress(Exception):
            self._client.close(timeout=CONNECT_SECONDS)

    def map(self, function: Function, inputs: Sequence[Sequence[Any]]) -> list[Future]:
        """Start a task for each list of arguments. A future among them stands for its value."""
        return self._submit(_call, function, inputs)

    def spread(
        self, function: Function, inputs: Sequence[Sequence[Any]], count: int
    ) -> list[list[Future]]:
        """Map a `function` that gives `count` values, and return futures as (count, inputs)."""
        tasks = self._submit(_call_for_several, function, inputs)
        with self._explained():
            return [self._client.map(getitem, tasks, [at] * len(tasks)) for at in range(count)]

    def merge_once(
        self, merge: Callable[[Sequence[Any]], Any], futures: list[Future]
    ) -> list[Future]:
        """Merge neighbours in groups of `FAN_IN`, which makes one level of a tree."""
        groups = [futures[group] for group in slices(len(futures), FAN_IN)]
        return self.map(lambda *values: merge(values), groups)

    def merge(self, merge: Callable[[Sequence[Any]], Any], futures: list[Future]) -> Future:
        while len(futures) > 1:
            futures = self.merge_once(merge, futures)
        return futures[0]

    def wait(self, futures: list[Future], task: str) -> None:
        """Show progress, and raise at the first failure."""
        with self._explained(), notes.progress(task, len(futures), "shard") as advance:
            for future in self._dask.as_completed(futures, loop=self._client.loop):
                if future.status in ("error", "cancelled"):
                    future.result()
                advance(1)

    def cancel(self, futures: list[Future]) -> None:
        """Keep these tasks from starting. Dask cannot stop those that have started."""
        with suppress(Exception):
            self._client.cancel(futures)

    def values(self, futures: list[Future], at_once: int = 1024) -> Iterator[Any]:
        for group in slices(len(futures), at_once):
            with self._explained():
                results = self._client.gather(futures[group])
            for value, notices in results:
                for say, message in notices:
                    say(message)
                yield pickle.loads(value)

    def _submit(
        self, call: Function, function: Function, inputs: Sequence[Sequence[Any]]
    ) -> list[Future]:
        import cloudpickle

        def packed(value: Any) -> Any:
            return value if isinstance(value, self._dask.Future) else (pickle.dumps(value), [])

        arguments = [[packed(value) for value in given] for given in inputs]
        with self._explained():
            # As a task, the code is sent once, and unlike scattered data it outlives a worker.
            code = self._client.submit(bytes, cloudpickle.dumps(function), pure=False)
            return self._client.map(call, arguments, code=code, version=_RELEASE, pure=False)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except TextfssError:
            raise
        except self._dask.KilledWorker:
            raise TextfssError(
                f"{self._address}: several workers died on the same task; give each more memory"
            ) from None
        except Exception as error:
            if isinstance(error, OSError) and error.filename:
                raise TextfssError(
                    f"{error.filename}: {error.strerror} on a worker; "
                    "every worker must see it at this path"
                ) from None
            if self._client.status != "running":
                raise TextfssError(f"{self._address}: the scheduler has gone away") from None
            raise TextfssError(
                f"{self._address}: the cluster failed ({_cause(error)}); "
                "check that the scheduler and the workers have this textfss installed"
            ) from None


def _cause(error: BaseException) -> str:
    return (str(error).strip() or type(error).__name__).splitlines()[0][:200]


class _Notices(notes.Listener, threading.local):
    """This listener keeps what each task says on a worker, for the client to repeat."""

    said: list[Said]

    def notice(self, message: str) -> None:
        self.said.append((notes.notice, message))

    def recap(self, message: str) -> None:
        self.said.append((notes.recap, message))


_notices = _Notices()
Packed = tuple[bytes, list[Said]]  # a value, and the notices from making it


def _run(arguments: list[Packed], code: bytes, version: str) -> Any:
    if version != _RELEASE:
        raise TextfssError(f"a worker has {_RELEASE}; it needs {version}, like this command")
    set_jobs(1)  # Dask has the threads
    notes.listen(_notices)
    _notices.said = []
    return pickle.loads(code)(*(pickle.loads(value) for value, _ in arguments))


def _packed(value: Any) -> Packed:
    data = pickle.dumps(value, protocol=5)
    said, _notices.said = _notices.said, []
    return data, said


def _call(arguments: list[Packed], code: bytes, version: str) -> Packed:
    return _packed(_run(arguments, code, version))


def _call_for_several(arguments: list[Packed], code: bytes, version: str) -> list[Packed]:
    return [_packed(value) for value in _run(arguments, code, version)]
