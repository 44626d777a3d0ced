"""One `Data`, and the process's state, are shared by several threads and by forked children."""

import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import textfss
from tests.cluster.support import documents
from tests.support import BUGS
from textfss import native
from textfss.arrays.strings import string_array
from textfss.runtime import notes, parallel
from textfss.runtime.errors import DataError
from textfss.runtime.locks import cached_property
from textfss.runtime.spool import Spool
from textfss.text.lexicon import Lexicon
from textfss.text.tokenize import Tokenize

PATIENCE = 120  # seconds; only a hang takes so long
needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="no fork")
pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


@pytest.fixture(autouse=True)
def busy_threads():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-4)
    parallel.set_jobs(2)
    yield
    parallel.set_jobs(None)
    sys.setswitchinterval(interval)


def in_threads(*functions):
    with ThreadPoolExecutor(4) as pool:
        return list(pool.map(lambda function: function(), functions))


def hold_in_children(*claims):
    """Tell whether every claim holds, each in a separate forked child. They run side by side."""
    children = []
    for claim in claims:
        if not (child := os.fork()):
            try:
                signal.alarm(PATIENCE)
                os._exit(0 if claim() else 1)
            finally:
                os._exit(2)
        children.append(child)
    return [os.waitpid(child, 0)[1] for child in children] == [0] * len(claims)


@pytest.fixture(scope="module")
def claims(tmp_path_factory):
    """Return functions that use shared data, and tell whether they got what a lone caller gets."""
    texts, labels = documents(2000, unique_words=5)
    counts = textfss.read(texts, labels).tokenize()
    terms = counts.tfidf(200)
    few, lazy = terms.select(8), counts.apply(textfss.read(BUGS))
    model, folder = few.rules().data, tmp_path_factory.mktemp("saved")

    def saved():
        few.save(path := folder / f"{os.getpid()}-{threading.get_ident()}.npz")
        return path.read_bytes()

    uses = [
        lambda: terms.labels,
        lambda: list(terms.rank()["score"]),
        lambda: terms.matrix().data.tolist(),
        lambda: lazy.matrix().data.tolist(),
        lambda: terms.apply(texts[:99]).matrix().data.tolist(),
        lambda: list(model.predict(texts[:99])["predicted"]),
        lambda: few.select(by="cfs").features,
        lambda: list(counts.evaluate(top=5, folds=2)["accuracy"]),
        saved,
    ]
    return [lambda use=use, alone=use(): use() == alone for use in uses]  # noqa: B008


def test_threads_share_a_data(claims):
    assert all(in_threads(*claims * 4))


@needs_fork
def test_children_share_a_data_with_their_parents_threads(claims):
    with ThreadPoolExecutor(2) as pool:
        results = pool.map(lambda claim: claim(), claims * 3)
        assert hold_in_children(*claims)
        assert all(results)


@pytest.mark.parametrize("has_pread", [True, False])
def test_threads_draw_from_one_spool(has_pread, monkeypatch):
    if not has_pread:
        monkeypatch.delattr(os, "pread", raising=False)
    sizes = [3_000_000, *range(1, 60_000, 300)]
    spool = Spool(np.full(size, size % 251, np.uint8) for size in sizes)
    found = in_threads(*[lambda: [int(item.sum()) for item in spool]] * 6)
    assert found == [[size * (size % 251) for size in sizes]] * 6


def test_a_broken_stream_fails_for_every_reader():
    def items():
        yield 1
        raise DataError("cut off")

    spool = Spool(items())
    for _ in range(2):
        with pytest.raises(DataError, match="cut off"):
            list(spool)


@needs_fork
def test_a_child_leaves_a_partly_read_stream_alone():
    spool = Spool([1, 2, 3])
    next(iter(spool))

    def is_refused():
        with pytest.raises(RuntimeError, match="partly read"):
            list(spool)
        return True

    assert hold_in_children(is_refused)
    assert list(spool) == [1, 2, 3]


@needs_fork
@pytest.mark.parametrize("lock", [native._linking, parallel._blas_lock], ids=["linker", "BLAS"])
def test_a_fork_waits_for_the_processs_locks(lock):
    lock.acquire()
    threading.Timer(0.05, lock.release).start()
    assert hold_in_children(lambda: not lock.locked())


@needs_fork
def test_a_child_needs_no_lock_of_the_lexicon():
    lexicon, pieces = Lexicon(Tokenize.configure().analyser(), placed=False), string_array(["cats"])
    lexicon.analyse(pieces)
    with lexicon._cache.lock:
        assert hold_in_children(lambda: lexicon.analyse(pieces).terms.to_pylist() == ["cat"])


@needs_fork
def test_a_cached_property_holds_up_no_other_instance_and_no_child():
    entered, may_leave, parent, calls = threading.Event(), threading.Event(), os.getpid(), []

    class Thing:
        @cached_property
        def value(self):
            calls.append(self)
            if self is slow and os.getpid() == parent:
                entered.set()
                assert may_leave.wait(PATIENCE)
            return 7

    slow = Thing()
    with ThreadPoolExecutor(2) as pool:
        values = pool.map(lambda thing: thing.value, [slow, slow])
        entered.wait()
        assert Thing().value == 7
        assert hold_in_children(lambda: slow.value == 7)
        may_leave.set()
    assert (list(values), calls.count(slow)) == ([7, 7], 1)


def printed(code):
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "2"}
    done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True)
    assert not done.stderr
    return done.stdout.decode().split()


def test_blas_is_serial_until_the_last_thread_leaves():
    before, *others = printed("""
from concurrent.futures import ThreadPoolExecutor
import numpy, threadpoolctl
from textfss.runtime.parallel import serial_blas

def show(*_):
    print(max((library["num_threads"] for library in threadpoolctl.threadpool_info()), default=1))

other, block = ThreadPoolExecutor(1), serial_blas()
show()
with serial_blas():
    other.submit(block.__enter__).result()
other.submit(show).result()
other.submit(block.__exit__, None, None, None).result()
show()
other.submit(serial_blas()(show)).result()
show()
""")
    assert others == ["1", before, "1", before]


def test_a_thread_may_outlive_the_main_one():
    assert printed("""
import threading
from textfss.runtime import parallel

def late():
    threading.main_thread().join()
    with parallel.serial_blas():
        print(*parallel.map_all(abs, [-1, -2]))

parallel.set_jobs(2)
threading.Thread(target=late).start()
""") == ["1", "2"]


def test_muting_ends_in_any_order_and_hides_no_other_thread(caplog):
    other, block = ThreadPoolExecutor(1), notes.muted()
    with notes.muted():
        other.submit(notes.notice, "beside").result()
        other.submit(block.__enter__).result()
        notes.notice("hidden")
    notes.notice("between")
    other.submit(block.__exit__, None, None, None).result()
    notes.notice("after")
    assert caplog.messages == ["beside", "between", "after"]


def test_muting_covers_our_pool_and_inner_blocks(caplog):
    with notes.muted(), notes.muted(notices=False):
        parallel.map_all(notes.notice, ["hidden"] * 4)
    with notes.muted(notices=False):
        parallel.map_all(notes.notice, ["heard"] * 4)
    assert caplog.messages == ["heard"] * 4
