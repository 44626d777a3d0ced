import math
import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from types import ModuleType

import numpy as np
import pytest

from tests.support import BUGS, PROGRAM
from textfss import native
from textfss.native import fingerprints, kernel, primitives
from textfss.runtime import notes
from textfss.runtime.errors import TextfssError

SCRIPT = """
import sys
import numpy as np
from textfss.native import kernel

@kernel
def total(values) -> float:
    def twice(value):
        return 2 * value
    result = 0.0
    for value in values:
        result += twice(np.log(value)) + np.exp(value) + value**1.5
    return result

print(round(total(np.array([1.0, 4.0])), 6), "numba" in sys.modules)
"""
TOTAL = str(round(2 * math.log(4) + math.e + math.exp(4) + 9, 6))


def start(cache):
    environment = os.environ | {"TEXTFSS_CACHE": str(cache)}
    return subprocess.Popen([sys.executable, "-c", SCRIPT], env=environment, stdout=subprocess.PIPE)


def printed(process):
    return process.communicate()[0].decode().split()


def test_two_cold_runs_at_once_and_then_one_without_numba():
    for process in [start("cache"), start("cache")]:
        assert printed(process)[0] == TOTAL
    assert [path.suffix for path in Path("cache").iterdir()] == [".kernel"]
    assert printed(start("cache")) == [TOTAL, "False"]


def test_the_users_numba_settings_and_ours_never_meet(monkeypatch):
    def run(code, cache):
        monkeypatch.setenv("TEXTFSS_CACHE", cache)
        done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
        return done.stdout.split() or done.stderr

    assert run(SCRIPT, "plain") == [TOTAL, "False"]
    Path(".numba_config.yaml").write_text("boundscheck: 1\ndebuginfo: 1\n")
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    monkeypatch.setenv("NUMBA_CPU_NAME", "generic")
    assert run(SCRIPT, "before") == [TOTAL, "False"]
    code = f"""
import numba
numba.config.LOOP_VECTORIZE, function = 0, lambda: 0
{SCRIPT}
print(numba.njit(function) is function, numba.config.LOOP_VECTORIZE)
"""
    assert run(code, "after") == [TOTAL, "True", "True", "0"]
    plain, *others = (next(Path(name).iterdir()) for name in ("plain", "before", "after"))
    assert [path.read_bytes() for path in others] == [plain.read_bytes()] * 2


@pytest.mark.parametrize(
    ("package", "source", "cause"),
    [
        ("numba", "", "ImportError: cannot import name 'types'"),
        ("numba", "import os; os._exit(139)", "the compiler's process ended with status 139"),
        ("llvmlite", "", "has no attribute"),
    ],
)
def test_a_release_that_breaks_the_loader_is_named(package, source, cause, monkeypatch):
    Path(f"{package}.py").write_text(source)
    monkeypatch.setenv("TEXTFSS_CACHE", "cache")
    done = subprocess.run([*PROGRAM, "reduce", BUGS], capture_output=True, text=True)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1), done.stderr
    assert f"with numba {version('numba')} and llvmlite" in done.stderr
    assert cause in done.stderr
    assert not Path("cache").exists()


def add(left, right) -> float:
    return left + right


@pytest.fixture
def compilations(monkeypatch):
    """Empty the cache, and return a list that gains an item for each compilation."""
    seen = []
    monkeypatch.setenv("TEXTFSS_CACHE", "cache")
    monkeypatch.setattr(notes, "aside", seen.append)
    return seen


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:-9], lambda b: b[:99] + b[100:]])
def test_a_damaged_cache_is_made_again(compilations, damage):
    kernel(add)(1, 2)
    (path,) = Path("cache").iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert kernel(add)(1, 2) == kernel(add)(2, 1) == 3
    assert len(compilations) == 2


@pytest.mark.skipif(not hasattr(os, "fork"), reason="no fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_compiles_beside_its_parent(compilations):
    assert kernel(add)(1, 2) == 3
    if not (child := os.fork()):
        try:
            os._exit(int(kernel(add)(1.5, 2.5)))
        finally:
            os._exit(0)
    assert kernel(add)(1, 0.5) == 1.5
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 4
    assert kernel(add)(0.5, 2) == 2.5


def test_kernels_run_without_a_cache(compilations):
    Path("cache").write_text("a file, so no folder can be made")
    assert kernel(add)(1, 2) == 3


def test_the_personal_cache_serves_when_ours_cannot(monkeypatch, tmp_path):
    monkeypatch.delenv("TEXTFSS_CACHE", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(native, "_HERE", Path(os.devnull))
    assert kernel(add)(1, 2) == 3
    assert len(list(Path("textfss").glob("add_*.kernel"))) == 1


def test_numpy_numbers_are_numbers():
    assert kernel(add)(np.float32(0.5), np.bool_(True)) == 1.5
    assert kernel(add)(np.int32(2), np.float64(0.25)) == 2.25


def test_libm_links():
    @kernel
    def apply(values, results) -> None:
        for at, x in enumerate(values):
            results[0, at] = math.log(x) + math.log2(x) + math.log1p(x) + np.log10(x)
            results[1, at] = math.exp(x) + math.pow(x, 0.3) + 2.0**x + np.expm1(x)
            results[2, at] = math.sqrt(x) + math.sin(x) + math.cos(x) + math.tanh(x) + x % 0.7

    for dtype in np.float64, np.float32:
        values, found, expected = np.linspace(0.1, 5, 20, dtype=dtype), *np.zeros((2, 3, 20))
        apply(values, found)
        apply.__wrapped__(values, expected)
        assert found == pytest.approx(expected, rel=1e-5)


def test_instructions_equal_their_definitions():
    @kernel
    def apply(data, results) -> None:
        for at in range(len(results)):
            primitives.prefetch(data, at + 10**9)
            mask = primitives.match_mask(data, at, 1)
            results[at, 0], results[at, 1] = mask, primitives.load_word(data, at)
            results[at, 2] = primitives.trailing_zeros(mask) + 100 * primitives.count_ones(mask)
            primitives.store_word(data, at + 200, mask)

    data = np.append(np.zeros(70), np.random.default_rng(0).integers(0, 3, 250)).astype(np.uint8)
    copy, (found, expected) = data.copy(), np.zeros((2, 100, 3), np.uint64)
    apply(data, found)
    apply.__wrapped__(copy, expected)
    np.testing.assert_equal((found, data), (expected, copy))


def test_broken_rules_are_refused():
    @kernel
    def raises(value) -> int:
        if value:
            raise ValueError
        return 0

    with pytest.raises(TextfssError, match="may raise or allocate"):
        raises(0)
    with pytest.raises(ValueError, match="contiguous"):
        raises(np.zeros(4)[::2])


SOURCE = """
from math import log as curve
LIMIT, PAIR, TABLE, TYPED = 10, (20, 21), np.arange(2000), np.int32(7)

def callee(value, step=30):
    return value + step + 40

def make(factor):
    return lambda value: factor * value

scaled, other = make(50), make(51)

def entry(value) -> int:
    def inner(x):
        return callee(x) + LIMIT + 60
    return inner(value) + PAIR[1] + TABLE[9] + TYPED + scaled(1) + other(1) + near.FAR + curve(2)
"""


def fingerprint(source):
    near = ModuleType("package.near")
    names = {"np": np, "near": near, "__name__": "package.module"}
    exec(source, names)
    near.FAR = names.get("far", 0)
    return fingerprints.fingerprint(names["entry"], (("i8", 0),))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        *((str(number), "99") for number in (10, 21, 30, 40, 50, 51, 60)),
        ("np.arange(2000)", "np.where(np.arange(2000) == 999, 0, np.arange(2000))"),
        ("int32", "uint32"),
        ("import log", "import log2"),
        ("def make", "far = 1\ndef make"),
    ],
)
def test_any_edit_that_reaches_a_kernel_compiles_it_again(old, new):
    assert fingerprint(SOURCE.replace(old, new)) != fingerprint(SOURCE)


def test_other_edits_do_not():
    assert fingerprint("\n\nUNUSED = 1" + SOURCE) == fingerprint(SOURCE)


@kernel
def sqrt(values) -> float:
    return np.sqrt(values[0])


@kernel
def root_of_last(values) -> float:
    return sqrt(values[-1:])


def test_a_kernel_may_call_another_or_share_a_name_with_what_it_calls():
    assert (sqrt(np.array([9.0, 16])), root_of_last(np.array([9.0, 16]))) == (3, 4)
    with pytest.raises(ValueError, match="0-d"):
        sqrt(np.array(9.0))
