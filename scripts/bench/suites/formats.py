"""Times each reader and writer, in this process, against the fastest library calls for its format.

The peers do less in several of these. We checksum and validate .tfss, weigh and sort the cells of
.npz, read or write the companion files, and find fastText's labels anywhere in a line.
"""

import csv
from functools import cache

import orjson
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.csv
import pyarrow.json
import pyarrow.parquet as pq
import scipy.io
import scipy.sparse
from bench import inputs
from python_calamine import CalamineWorkbook
from sklearn.datasets import dump_svmlight_file, load_svmlight_file

from textfss.data.dataset import Dataset
from textfss.io.files.target import Outputs
from textfss.io.formats.reading import read
from textfss.io.formats.writing import dataset_format, write
from textfss.io.sheets.options import ReadOptions
from textfss.options.text import TextOptions
from textfss.text.passes import weighted_terms

TABLE_SHAPE = 50_000, 100
SLOW_ROWS = 2_000  # for the formats whose libraries take microseconds for a cell


def load(path):
    dataset = read([str(path)], ReadOptions())
    return in_memory(dataset, dataset.batches)


def in_memory(dataset, batches):
    return Dataset(dataset.name, dataset.kind, list(batches), dataset.columns, dataset.recipe)


def save(dataset, path):
    with Outputs() as outputs:
        write(dataset, outputs.open(str(path)), dataset_format(str(path), None))
    return path


def first_rows(dataset):
    return in_memory(dataset, [dataset.whole()[:SLOW_ROWS]])


def read_arrow(path):
    with pa.OSFile(str(path)) as file:
        return pa.ipc.open_stream(file).read_all()


def write_arrow(table, path):
    with pa.ipc.new_stream(str(path), table.schema) as stream:
        stream.write_table(table)


def read_arrow_csv(path):
    parsing = pyarrow.csv.ParseOptions(newlines_in_values=True)
    return pyarrow.csv.read_csv(path, parse_options=parsing)


def read_workbook(path):
    return CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()


@inputs.made_once("20ng.json")
def json_array(path):
    path.write_bytes(orjson.dumps(inputs.newsgroups()))


@inputs.made_once("20ng-lines.txt")
def lines(path):
    path.write_text("".join(" ".join(r["text"].split()) + "\n" for r in inputs.newsgroups()))


@inputs.made_once("20ng-folder")
def folder(path):
    for number, record in enumerate(inputs.newsgroups()):
        (path / record["label"]).mkdir(parents=True, exist_ok=True)
        (path / record["label"] / f"{number}.txt").write_text(record["text"])


@inputs.made_once("20ng-fasttext.txt")
def fasttext(path):
    words = ([f"__label__{r['label']}", *r["text"].split()] for r in inputs.newsgroups())
    path.write_text("".join(" ".join(line) + "\n" for line in words))


def read_fasttext(path):
    return pl.read_lines(path).to_series().str.splitn(" ", 2)


@inputs.made_once("20ng-parts")
def partitions(path):
    pd.DataFrame(inputs.newsgroups()).to_parquet(path, partition_cols=["label"])


@inputs.made_once("table.xlsx")
def workbook(path):
    pd.read_csv(inputs.table(path.parent, *TABLE_SHAPE), nrows=SLOW_ROWS).to_excel(
        path, index=False
    )


@inputs.made_once("table.arff")
def plain_arff(path):
    """Writes ARFF without string attributes, which scipy cannot read."""
    with open(inputs.table(path.parent, *TABLE_SHAPE)) as file:
        *features, label = next(csv.reader(file))
        header = "".join(f"@attribute {name} numeric\n" for name in features)
        rows = "".join(file.readlines()[:SLOW_ROWS])
    path.write_text(f"@relation t\n{header}@attribute {label} {{c0,c1,c2,c3,c4}}\n@data\n{rows}")


def run(bench):
    work = bench.work
    scratch = work / "formats"
    scratch.mkdir(exist_ok=True)

    def reading(job, path, **peers):
        calls = {name: lambda peer=peer: peer(path) for name, peer in peers.items()}
        bench.compare(f"read {job}", lambda: load(path), calls)

    def both(job, dataset, ending, as_peer, writers, readers):
        """`as_peer` turns our file into what the peers' writers start from."""
        if not (bench.wants(f"write {job}") or bench.wants(f"read {job}")):
            return
        ours, theirs = save(dataset(), scratch / f"ours{ending}"), scratch / f"theirs{ending}"
        held = {name: start(ours) for name, start in as_peer.items()}
        calls = {n: lambda n=n, peer=peer: peer(held[n], theirs) for n, peer in writers.items()}
        bench.compare(f"write {job}", lambda: save(dataset(), ours), calls)
        reading(job, ours, **readers)

    corpus = cache(lambda: load(inputs.repeated(work, 1)))
    table = cache(lambda: load(inputs.table(work, *TABLE_SHAPE)))

    @cache
    def terms():
        weighted = weighted_terms(corpus(), TextOptions())
        return in_memory(weighted, weighted.batches)

    for kind, dataset in ("corpus", corpus), ("table", table):
        readers = {"pyarrow": read_arrow_csv, "polars": pl.read_csv}
        writers = {"pyarrow": pyarrow.csv.write_csv, "polars": pl.DataFrame.write_csv}
        both(f"CSV, {kind}", dataset, ".csv", readers, writers, readers)
        readers = {"pyarrow": pq.read_table, "polars": pl.read_parquet}
        writers = {"pyarrow": pq.write_table, "polars": pl.DataFrame.write_parquet}
        both(f"Parquet, {kind}", dataset, ".parquet", readers, writers, readers)
    readers = {"pyarrow": pyarrow.json.read_json, "polars": pl.read_ndjson}
    writers = {"polars": pl.DataFrame.write_ndjson}
    both("JSON Lines", corpus, ".jsonl", {"polars": pl.read_ndjson}, writers, readers)
    for kind, dataset in ("corpus", corpus), ("table", table), ("terms", terms):
        readers = {"pyarrow": read_arrow}
        both(f".tfss, {kind}", dataset, ".tfss", readers, {"pyarrow": write_arrow}, readers)

    readers = {"scipy": lambda path: scipy.io.mmread(path).tocsr()}
    writers = {"scipy": lambda matrix, path: scipy.io.mmwrite(path, matrix)}
    both("Matrix Market", terms, ".mtx", readers, writers, readers)
    readers = {"scipy": scipy.sparse.load_npz}
    writers = {"scipy": lambda matrix, path: scipy.sparse.save_npz(path, matrix, compressed=False)}
    both(".npz", terms, ".npz", readers, writers, readers)
    readers = {"scikit-learn": lambda path: load_svmlight_file(str(path))}
    writers = {"scikit-learn": lambda pair, path: dump_svmlight_file(*pair, str(path))}
    both("svmlight", cache(lambda: first_rows(terms())), ".svm", readers, writers, readers)
    # No library here writes ARFF, but its dense rows are those of CSV.
    frames = {"polars, as CSV": lambda _: pl.read_csv(inputs.table(work, *TABLE_SHAPE))}
    both("ARFF", table, ".arff", frames, {"polars, as CSV": pl.DataFrame.write_csv}, {})

    reading("ARFF, 2,000 rows", plain_arff(work), scipy=scipy.io.arff.loadarff)
    reading("xlsx", workbook(work), calamine=read_workbook)
    parse = {"orjson": lambda path: orjson.loads(path.read_bytes()), "polars": pl.read_json}
    reading("JSON array", json_array(work), **parse)
    reading("lines", lines(work), polars=pl.read_lines)
    reading("folder", folder(work), Python=lambda top: [f.read_text() for f in top.glob("*/*")])
    reading("fastText", fasttext(work), polars=read_fasttext)
    reading("partitioned Parquet", partitions(work), pyarrow=pq.read_table, polars=pl.read_parquet)
