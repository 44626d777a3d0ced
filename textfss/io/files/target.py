"""Write outputs so that they appear whole or not at all, and never in the place of an input."""

import errno
import io
import os
import stat
import sys
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache
from types import TracebackType
from typing import Any

from textfss.io.files.compression import compressing
from textfss.io.files.endings import compression_of
from textfss.io.files.source import STDIN
from textfss.io.files.urls import explained, includes, is_url, local_path, locate, require_bucket
from textfss.runtime import drafts
from textfss.runtime.errors import DataError
from textfss.runtime.streams import Stream

STDOUT = "-"


class Target(io.RawIOBase):
    """A target is a file being written. Where the system allows, it has no name until complete."""

    def __init__(self, path: str, outputs: "Outputs") -> None:
        self.path = path
        self.name = "standard output" if path == STDOUT else path
        self._outputs = outputs
        self._final = os.path.realpath(path)  # write through a link, as the shell does
        self._draft = os.path.join(os.path.dirname(self._final), drafts.name())
        self._draft_exists = False
        # A device or a pipe cannot be replaced, so it is written as we go.
        self.is_stream = _is_stream(path)
        drafts.add(self.discard, is_url(path))
        try:
            with self._explained():
                self._file = self._open()
        except BaseException:
            self.discard()
            raise
        compression = None if self.is_stream else compression_of(path)
        self._sink = compressing(_Unclosed(self._file), compression) if compression else self._file

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        view = memoryview(data)
        if view.nbytes:
            with self._explained():
                self._sink.write(view.cast("B"))
        return view.nbytes

    def companion(self, ending: str) -> "Target":
        return self._outputs.open(self.path + ending)

    def finish(self) -> None:
        """Do everything that can still fail for lack of room, so that `publish` only renames."""
        with self._explained():
            if self._sink is not self._file:
                self._sink.close()
            self._file.flush()
            if not self.is_stream:
                with suppress(FileNotFoundError):
                    mode = stat.S_IMODE(os.stat(self._final).st_mode)
                    os.chmod(self._draft if self._draft_exists else self._file.fileno(), mode)
                if not self._draft_exists:
                    self._draft_exists = True
                    os.link(str(self._file.fileno()), self._draft, src_dir_fd=_open_files())
            self._file.close()

    def publish(self) -> None:
        if not self.is_stream:
            with self._explained():
                os.replace(self._draft, self._final)
        self.discard()

    def discard(self) -> None:
        # Close it first, since Windows removes no open file. A signal may come before it is open.
        with suppress(OSError, AttributeError):
            self._file.raw.close()  # without a flush, which might block or fail again
        with suppress(OSError):
            os.unlink(self._draft)
        drafts.forget(self.discard)

    def _open(self) -> io.BufferedWriter:
        if self.path == STDOUT:
            _widen_pipe(1)
            return io.BufferedWriter(Stream(1, "w", closefd=False))
        if self.is_stream:
            return io.BufferedWriter(Stream(self.path, "a"))
        if self.path.endswith((os.sep, "/")) or os.path.isdir(self._final):
            raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
        if os.path.exists(self._final) and not os.access(self._final, os.W_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
        if sys.platform == "linux":
            with suppress(OSError):  # not every file system has nameless files
                _open_files()
                folder = os.path.dirname(self._final)
                nameless = os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o666)
                return io.BufferedWriter(io.FileIO(nameless, "w"))
        self._draft_exists = True
        return io.BufferedWriter(io.FileIO(self._draft, "x"))

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except BrokenPipeError:
            # A reader that has seen enough ends the run, but not before its files are written.
            if not self._outputs.has_files:
                raise
        except OSError as error:
            cause = "its folder does not exist" if error.errno == errno.ENOENT else error.strerror
            raise DataError(f"{self.name}: cannot write it: {cause or error}") from None


class Upload(Target):
    """A target at a URL is written to a temporary file, sent when complete, and named last."""

    _remote: Any = None

    def _open(self) -> io.BufferedWriter:
        require_bucket(self.path)
        self._copy = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115 - closed with the target
        return io.BufferedWriter(self._copy)

    def finish(self) -> None:
        system, path = locate(self.path)
        with explained(self.path):
            if self._sink is not self._file:
                self._sink.close()
            self._file.seek(0)
            self._remote = system.open(path, "wb", autocommit=False)
            # Another thread sends, so that a signal's handler can wait for a request to end.
            self._sender = ThreadPoolExecutor(1)
            while data := self._copy.read(1 << 24):
                self._sender.submit(self._remote.write, data).result()
            self._sender.submit(self._remote.close).result()
            self._sender.shutdown()

    def publish(self) -> None:
        with explained(self.path):
            self._remote.commit()
        self._remote = None
        self.discard()

    def discard(self) -> None:
        if self._remote is not None:
            with suppress(Exception):
                self._remote.discard()
            # A request that was under way may have been the one that starts the upload.
            with suppress(Exception):
                self._sender.shutdown()
                self._remote.discard()
            with suppress(Exception):
                self._remote.closed = True  # or it would send the rest when it is collected
            self._remote = None
        super().discard()


class _Unclosed(io.RawIOBase):
    """This wrapper keeps a compressor from closing the file under it."""

    def __init__(self, file: io.BufferedWriter) -> None:
        self._file = file

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        return 0 if self._file.closed else self._file.write(data)


class Outputs:
    """The targets that are opened here take their names together if the `with` block succeeds."""

    def __init__(self, inputs: Sequence[str] = ()) -> None:
        self._inputs = inputs
        self._targets: list[Target] = []

    @property
    def has_files(self) -> bool:
        """Tell whether any target is still waiting for its name."""
        return not all(target.is_stream for target in self._targets)

    def open(self, path: str) -> Target:
        if self._is_input(path):
            shown = "standard output" if path == STDOUT else path
            raise DataError(f"{shown}: it is also an input, which we never overwrite")
        if path == STDOUT or not _is_stream(path):
            for other in self._targets:
                if _place(other.path) == _place(path):
                    raise DataError(f"{other.name}: two outputs would go there; name another file")
        self._targets.append((Upload if is_url(path) else Target)(path, self))
        return self._targets[-1]

    def __enter__(self) -> "Outputs":
        return self

    def __exit__(self, kind: object, error: object, trace: TracebackType | None) -> None:
        try:
            if error is None:
                self.commit()
        finally:
            for target in self._targets:
                target.discard()

    def commit(self, but: Target | None = None) -> None:
        """Name the targets, latest first, so that a file's companions are in place before it is."""
        ready = [target for target in reversed(self._targets) if target is not but]
        for target in ready:
            target.finish()
        for target in ready:
            target.publish()
            self._targets.remove(target)

    def _is_input(self, path: str) -> bool:
        if path != STDOUT and any(map(is_url, [path, *self._inputs])):
            if any(includes(name, path) for name in filter(is_url, self._inputs)):
                return True
            path = local_path(path) or path
        output = _status(1 if path == STDOUT else path)
        if output is None or not stat.S_ISREG(output.st_mode):
            return False
        for name in self._inputs:
            source = _status(0 if name == STDIN else name)
            inside = source and stat.S_ISDIR(source.st_mode) and path != STDOUT
            inside = inside and _place(path).startswith(os.path.join(_place(name), ""))
            if inside or (source and os.path.samestat(source, output)):
                return True
        return False


def _place(path: str) -> str:
    return os.path.normcase(os.path.realpath(path))


def _status(file: str | int) -> os.stat_result | None:
    try:
        return os.stat(file)
    except OSError:
        return None


def _is_stream(path: str) -> bool:
    if path == STDOUT or path.startswith(("/dev/fd/", "/dev/stdout", "/dev/stderr")):
        return True
    status = _status(path)
    return status is not None and not stat.S_ISREG(status.st_mode)


def _open_files() -> int:
    """Open Linux's folder of our open files. Linking to an entry there names a nameless file."""
    return _folder_of_open_files(os.getpid())


@cache
def _folder_of_open_files(process: int) -> int:
    return os.open("/proc/self/fd", os.O_RDONLY)


def _widen_pipe(descriptor: int) -> None:
    """Enlarge a pipe, since the default of 64 kB makes two stages take turns far too often."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_SETPIPE_SZ, 1 << 20)
