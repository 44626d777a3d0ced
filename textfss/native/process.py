"""Run the compiler in a child process.

numba's settings hold for a whole process, and come from its environment, its folder and its code.
So only a child can have our settings while the user keeps theirs, and let us explain a crash.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from textfss.native.code import pickled
from textfss.native.types import Signature
from textfss.runtime.errors import TextfssError

_HERE = Path(__file__).parent
_PROGRAM = "import sys; sys.path[:] = sys.argv[1:]; import textfss.native.process as p; p.serve()"
_process: "subprocess.Popen[bytes] | None" = None


def compiled(function: Callable[..., Any], signature: Signature, symbol: str) -> bytes:
    """Have the child run `compiler.compile_kernel`. Only one thread at a time may call this."""
    global _process
    request = pickled(function), signature, function.__annotations__["return"], symbol
    # After a fork the inherited compiler seems to have ended, so the fork starts a new one.
    if _process is None or _process.poll() is not None:
        _stop()
        _process = _start()
    assert _process.stdin
    assert _process.stdout
    try:
        pickle.dump(request, _process.stdin)
        _process.stdin.flush()
        answer = pickle.load(_process.stdout)
    except (OSError, EOFError, pickle.UnpicklingError):
        _stop()
        answer = f"the compiler's process ended with status {_process.returncode}"
    except BaseException:
        _stop()  # or its answer would pass for the next one
        raise
    if isinstance(answer, str):
        raise unusable(function, answer)
    return answer


def unusable(function: Callable[..., Any], cause: str) -> TextfssError:
    def release(package: str) -> str:
        with suppress(PackageNotFoundError):
            return f"{package} {version(package)}"
        return f"no {package}"

    return TextfssError(
        f"cannot make machine code for {function.__name__} with {release('numba')} and "
        f"{release('llvmlite')} ({cause}); unless you have changed that kernel, install an "
        "earlier numba or a later textfss"
    )


def described(error: BaseException) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())[:300]


def _start() -> "subprocess.Popen[bytes]":
    environment = {name: os.environ[name] for name in os.environ if not name.startswith("NUMBA_")}
    environment["NUMBA_DISABLE_INTEL_SVML"] = "1"  # only numba itself can link to that library
    folders = [os.path.abspath(folder) for folder in sys.path] + [str(_HERE.parent.parent)]
    try:
        return subprocess.Popen(
            # -S keeps out sitecustomize and .pth files, which may print or configure numba.
            [sys.executable or "", "-S", "-W", "ignore", "-c", _PROGRAM, *folders],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=_HERE,  # which has no .numba_config.yaml
            env=environment,
        )
    except OSError as error:
        raise TextfssError(
            f"cannot start Python ({sys.executable!r}) to compile a kernel: {error.strerror}"
        ) from None


@atexit.register
def _stop() -> None:
    if _process:
        with suppress(OSError), _process:
            _process.kill()


def serve() -> None:
    """Answer each request with machine code or an error's text, until the parent has gone."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent may go on after a Ctrl-C
    requests, answers = os.fdopen(0, "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # so that nothing printed gets among the answers
    while requests.peek(1):
        function, *rest = pickle.load(requests)
        answer: bytes | str
        try:
            from textfss.native.compiler import compile_kernel

            answer = compile_kernel(pickle.loads(function), *rest)
        except Exception as error:
            answer = described(error)
        pickle.dump(answer, answers)
        answers.flush()
    os._exit(0)
