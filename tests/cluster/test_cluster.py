import gzip
import json
import os
import signal
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from tests.cluster import servers
from tests.cluster.support import documents, shard_files
from tests.support import BUGS, BUILDS, NEW_BUGS, corpus, fails, run, table
from textfss.arrays.sparse import as_dense
from textfss.cluster import inputs, shards, tasks
from textfss.io.formats.reading import read
from textfss.io.sheets.options import ReadOptions

needs_dask = pytest.mark.skipif(not find_spec("distributed"), reason="Dask is not installed")
HAS_S3 = all(map(find_spec, ["s3fs", "moto", "flask", "flask_cors"]))


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    distributed = pytest.importorskip("distributed")
    folder, s3_port = tmp_path_factory.mktemp("cluster"), servers.free_port()
    with servers.Servers(folder) as started, pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("AWS_", "FSSPEC_"))]:
            patch.delenv(name)
        for name, value in servers.s3_settings(s3_port, folder).items():
            patch.setenv(name, value)
        started.scheduler()
        workers = {name: started.worker(name) for name in ("one", "two")}
        if HAS_S3:
            started.s3(s3_port)
        with distributed.Client(started.address, timeout=60, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
            yield SimpleNamespace(
                on=("--scheduler", started.address), client=client, workers=workers, s3_port=s3_port
            )


@pytest.fixture
def files(monkeypatch):
    """Write six shards or more, with one file in several parts, for a tree of several levels."""
    monkeypatch.setattr(inputs, "PART_BYTES", 5000)
    monkeypatch.setattr(tasks, "FAN_IN", 2)
    texts, labels = documents(150, unique_words=4)
    texts[60], labels[:20], labels[140:] = "", [None] * 20, ["late"] * 10
    return shard_files(texts, labels, [20, 130])


def contents(*paths):
    dataset = read([str(path) for path in paths], ReadOptions())
    whole = dataset.whole()
    values = np.asarray(as_dense(dataset.values(whole))).tolist()
    return dataset.columns, dataset.recipe, whole.ids.to_pylist(), whole.labels.to_pylist(), values


def parts(folder):
    return sorted(Path(folder).iterdir())


def test_the_terms_and_the_matrix_equal_a_local_run(cluster, files):
    Path("keep.txt").write_text(documents(1, unique_words=4)[0][0].split()[-1])
    job = "reduce", *files, "--ngrams", 2, "--vocab", 500, "--keep", "keep.txt"
    local = run(*job, "--matrix", "local.tfss")
    there = run(*job, *cluster.on, "--matrix", "out/part-*.tfss")
    assert there.out == local.out
    assert there.err.splitlines()[-1] == local.err.splitlines()[-1]
    assert "1 row with no text" in there.err
    assert len(parts("out")) > len(files)
    assert contents(*parts("out")) == contents("local.tfss")
    assert "there already" in fails(*job, *cluster.on, "--matrix", "out/part-*.tfss")


def test_each_stage_and_apply(cluster, files):
    run("tokenize", *files, *cluster.on, "-o", "counts/*.tfss")
    run("tfidf", *parts("counts"), *cluster.on, "-o", "terms/*.tfss")
    run("select", *parts("terms"), *cluster.on, "--by", "chi2", "-o", "top.tfss")
    run("select", *files, "--by", "chi2", "-o", "local.tfss")
    assert contents("top.tfss") == contents("local.tfss")
    run("apply", "top.tfss", *files, *cluster.on, "-o", "new/*.csv")
    rows = [row for path in parts("new") for row in path.read_text().splitlines()[1:]]
    assert rows == run("apply", "top.tfss", *files, "--to", "csv").out.splitlines()[1:]


def test_apply_runs_any_recipe(cluster):
    run("lsi", BUGS, "--dims", 2, "-o", "axes.tfss")
    for new in NEW_BUGS, corpus([]):
        job = "apply", "axes.tfss", new, "--to", "csv"
        assert run(*job, *cluster.on).out == run(*job).out


def test_predict(cluster, files):
    run("train", *files, "--save", "model.tfss")
    job = "predict", "model.tfss", *files, "--explain", 2
    local = run(*job, "--confusion", "local.tsv")
    there = run(*job, *cluster.on, "--confusion", "there.tsv")
    assert there.out == local.out
    assert there.err.splitlines()[-1] == local.err.splitlines()[-1]
    in_parts = run(*job, *cluster.on, "-o", "out/*.tsv", "--confusion", "parts.tsv")
    rows = [row for path in parts("out") for row in path.read_text().splitlines()[1:]]
    assert rows == local.out.splitlines()[1:]
    assert in_parts.err.splitlines()[-1] == local.err.splitlines()[-1]
    assert len({Path(f"{name}.tsv").read_text() for name in ("local", "there", "parts")}) == 1


def test_several_labels_and_a_method_that_needs_the_rows(cluster):
    texts, labels = documents(60, unique_words=1)
    labels = [[label, f"d{n % 2}"][: n % 3] for n, label in enumerate(labels)]
    files = shard_files(texts, labels, [1, 30])
    for by in "infogain", "relieff":
        assert run("reduce", *files, "--by", by, *cluster.on) == run("reduce", *files, "--by", by)


@pytest.fixture(scope="module")
def s3(cluster):
    from textfss.io.files.urls import locate

    if not HAS_S3:
        pytest.skip("s3fs or moto is not installed")
    servers.wait_until(lambda: servers.is_listening(cluster.s3_port))
    s3, _ = locate("s3://bucket")
    assert s3.s3.meta.endpoint_url == f"http://{servers.HOST}:{cluster.s3_port}"
    s3.mkdir("bucket")
    return s3


def test_s3(cluster, s3, files):
    for file in files:
        s3.pipe(f"bucket/{file}.gz", gzip.compress(Path(file).read_bytes()))
    pattern = "s3://bucket/part-*.jsonl.gz"
    local = run("reduce", *files, "--matrix", "local.tfss")
    run("reduce", pattern, *cluster.on, "--matrix", "s3://bucket/out/*.tfss", "-o", "s3://bucket/t")
    assert s3.cat("bucket/t") == local.data
    assert s3.find("bucket/out") == [f"bucket/out/0000{number}.tfss" for number in range(3)]
    assert contents("s3://bucket/out/*.tfss") == contents("local.tfss")

    s3.put(files[1], f"bucket/{files[1]}")  # large enough to be cut into parts
    job = "apply", "local.tfss", "--to", "csv"
    assert run(*job, f"s3://bucket/{files[1]}", *cluster.on).data == run(*job, files[1]).data
    run("convert", "local.tfss", "-o", "s3://bucket/matrix.mtx")
    assert contents("s3://bucket/matrix.mtx")[0].names == contents("local.tfss")[0].names

    before = s3.find("bucket")
    assert "no file matches" in fails("reduce", "s3://bucket/none-*.csv")
    assert "no such" in fails("reduce", *files, "-o", "s3://no-bucket/terms.tsv")
    assert "also an input" in fails(
        "tokenize", pattern, "--to", "tfss", "-o", pattern.replace("*", "0")
    )
    assert "table" in fails("reduce", BUILDS, "-o", "s3://bucket/failed.tsv")
    assert s3.find("bucket") == before


def test_brackets_are_literal_in_s3(cluster, s3):
    s3.mkdir("names")
    s3.pipe_file("names/run[1]/a?.csv", BUGS.read_bytes())
    for decoy in "run1/ab.csv", "run[1]/ab.csv", "out1/0.tfss", "out[1]/_SUCCESS":
        s3.pipe_file(f"names/{decoy}", b"not data")
    before, pattern = s3.find("names"), "s3://names/run[1]/*?.csv"
    run("tokenize", pattern, *cluster.on, "--to", "tfss", "-o", "s3://names/out[1]/*")
    assert s3.find("names") == sorted([*before, "names/out[1]/00000"])
    assert run("reduce", "s3://names/out[1]/*").out == run("reduce", BUGS).out
    assert "also an input" in fails("convert", pattern, "-o", "s3a://names/run[1]/a?.csv")
    run("convert", pattern, "-o", "s3://names/run1/ab.csv")


STOPPED = """
import os, signal, sys, time, s3fs
from textfss.cli.main import run
from textfss.cluster import parts, tasks
from textfss.io.files import target, urls

def stop_after(owner, name, when=lambda *_: True):
    def stopping(*arguments, original=getattr(owner, name), **options):
        result = original(*arguments, **options)
        if when(*arguments):
            setattr(owner, name, original)
            os.kill(os.getpid(), signal.{name})
            time.sleep(0.2)
        return result

    setattr(owner, name, stopping)

def leave_an_upload(cluster, futures, task):
    if task == "writing":
        system, folder = urls.locate("s3://{bucket}")
        key = system.find(folder)[0].partition("/")[2]
        return system.call_s3("create_multipart_upload", Bucket=folder, Key=key)

signal.signal(signal.SIGINT, signal.SIG_DFL)
stop_after({moment})
run()
"""


@pytest.mark.parametrize(
    ("name", "moment", "output"),
    [
        ("SIGINT", "s3fs.S3File, '_call_s3'", "all.tfss"),  # before we learn the upload's id
        ("SIGTERM", "target.Upload, 'finish'", "all.tfss"),
        ("SIGTERM", "tasks.Cluster, 'wait', leave_an_upload", "out/*.tfss"),
        ("SIGINT", "parts, 'move'", "out/*.tfss"),
    ],
    ids=["starting", "sent", "parts", "moving"],
)
def test_a_signal_leaves_nothing_in_s3(cluster, s3, name, moment, output, request):
    s3.mkdir(bucket := request.node.callspec.id)
    s3.call_s3("create_multipart_upload", Bucket=bucket, Key="out/another's")
    code = STOPPED.format(name=name, moment=moment, bucket=bucket)
    job = "tokenize", BUGS, NEW_BUGS, "-o", f"s3://{bucket}/{output}", *cluster.on * ("*" in output)
    done = subprocess.run([sys.executable, "-c", code, *job], capture_output=True)
    assert (done.returncode, done.stderr) == (-signal.Signals[name], b"")
    assert [upload["Key"] for upload in s3.list_multipart_uploads(bucket)] == ["out/another's"]
    assert s3.find(bucket) == []


def test_a_worker_with_another_python_is_named(cluster, monkeypatch):
    monkeypatch.setattr(tasks, "_RELEASE", "textfss 0.1.0 on Python 3.99")
    message = fails("reduce", BUGS, *cluster.on)
    assert f"on Python 3.{sys.version_info.minor}; it needs textfss 0.1.0 on Python 3.99" in message


def test_a_failed_run_leaves_nothing(cluster, files, monkeypatch):
    job = "reduce", *cluster.on, "--matrix", "out/*.tfss", "-o", "terms.tsv"
    Path("broken.jsonl").write_text('{"text": "fine"}\n{"text": \n')
    assert "broken.jsonl, line 2: not valid JSON" in fails(*job, *files, "broken.jsonl")
    assert not Path("out").exists()

    wait = tasks.Cluster.wait

    def fail_after_writing(self, futures, task):
        wait(self, futures, task)
        if task == "writing":
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(tasks.Cluster, "wait", fail_after_writing)
    assert "No space" in fails(*job, *files)
    assert parts("out") == []
    assert not Path("terms.tsv").exists()


def test_what_a_cluster_refuses(cluster):
    assert "standard input" in fails("reduce", *cluster.on, stdin="text\ndog", status=2)
    assert "is a table" in fails("select", BUILDS, *cluster.on, status=2)
    assert "--dedupe" in fails("reduce", BUGS, "--dedupe", *cluster.on, status=2)
    assert "one *" in fails("tfidf", BUGS, "-o", "*/part.tfss", *cluster.on, status=2)
    run("tokenize", BUGS, "-o", "a.tfss")
    run("tokenize", BUGS, "--ngrams", 2, "-o", "b.tfss")
    assert "different settings" in fails("reduce", "a.tfss", "b.tfss", *cluster.on)


def test_a_killed_worker_changes_nothing(cluster, files, monkeypatch):
    """The worker dies between passes 1 and 2, holding the only copy of some shards' counts."""
    fold_in_partitions = shards.Spread.fold_in_partitions

    def kill_first(self, *functions):
        holders = cluster.client.scheduler_info()["workers"]
        held = cluster.client.who_has()
        alone = [held[f.key][0] for f in self.sources if len(held.get(f.key, ())) == 1]
        cluster.workers[holders[alone[0]]["name"]].kill()
        return fold_in_partitions(self, *functions)

    local = run("reduce", *files, "--matrix", "local.tfss")
    monkeypatch.setattr(shards.Spread, "fold_in_partitions", kill_first)
    assert run("reduce", *files, *cluster.on, "--matrix", "out/*.tfss").out == local.out
    assert contents(*parts("out")) == contents("local.tfss")
    assert len(cluster.client.nthreads()) == 1


@needs_dask
def test_an_unreachable_scheduler_is_a_prompt_error(monkeypatch):
    monkeypatch.setattr(tasks, "CONNECT_SECONDS", 0.3)
    address, started = f"tcp://{servers.HOST}:{servers.free_port()}", time.monotonic()
    message = fails("reduce", BUGS, "--scheduler", address, "-o", "terms.tsv")
    assert f"{address}: no Dask scheduler answers" in message
    assert time.monotonic() - started < 20
    assert not Path("terms.tsv").exists()


@pytest.mark.parametrize("address", ["", "8786", ":8786", "127.0.0.1", "inproc://127.0.0.1/1:1"])
def test_only_a_full_address_is_taken(address):
    assert "not an address" in fails("reduce", BUGS, "--scheduler", address, status=2)


def test_a_local_run_imports_none_of_it():
    code = (
        "import sys; from textfss.cli.main import main; main(sys.argv[1:]); "
        "print([m for m in sys.modules if m.startswith(('dask', 'fsspec', 'textfss.cluster'))])"
    )
    command = [sys.executable, "-c", code, "reduce", BUGS, "-o", "terms.tsv"]
    assert subprocess.run(command, capture_output=True, check=True).stdout == b"[]\n"


@pytest.mark.parametrize("size", [7, 40, 41, 500])
@pytest.mark.parametrize("indent", [None, 1])
def test_parts_of_a_file_hold_each_record_once(size, indent, monkeypatch):
    monkeypatch.setattr(inputs, "PART_BYTES", size)
    monkeypatch.setattr(inputs, "_SEARCH_BYTES", 5)
    records = [{"id": f"r{n}" * (n % 2), "text": "é\n{" * n} for n in range(12)]
    lines = (json.dumps(r, ensure_ascii=False, indent=indent) + "\r\n\n" for r in records)
    Path(corpus([])).write_bytes("".join(lines).strip().encode())
    ids, texts = [], []
    for shard in inputs.plan(["corpus.jsonl"], ReadOptions()):
        dataset, before = shard.read(ReadOptions()), len(ids)
        for batch in dataset.batches if dataset else ():
            ids += shard.renumbered(batch, before).ids.to_pylist()
            texts += batch.cells.to_pylist()
    assert texts == [record["text"] for record in records]
    assert ids == [record["id"] or f"corpus.jsonl:{n}" for n, record in enumerate(records, 1)]


@pytest.mark.parametrize(
    "options",
    [("--strip", "boilerplate"), ("--by", "salience"), ("--group", "team"), ("--no-label",)],
)
def test_what_needs_the_whole_corpus_equals_a_local_run(cluster, options):
    texts, labels = documents(60, unique_words=1)
    for shard in range(3):  # The form is in too few documents of any one shard.
        forms = ["the kindly form\n" * (at < 4) + texts[20 * shard + at] for at in range(20)]
        table(f"{shard}.csv", text=forms, label=labels[:20], team="xxyy" * 5)
    job = "reduce", "0.csv", "1.csv", "2.csv", *options, "--top", 500
    local = run(*job)
    assert run(*job, *cluster.on).out == local.out
    assert ("kindly" in local.out) == ("--strip" not in options)
