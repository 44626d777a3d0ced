"""Times `reduce --top 100`, as a whole process."""

import tempfile
from pathlib import Path

from bench import inputs
from bench.timing import PEER, PYTHON, TEXTFSS, Process

from textfss.options.registry import STRIPS

BUGS = Path(__file__).parents[3] / "fixtures/bugs.csv"


def reduce(path, options=""):
    return f"{TEXTFSS} reduce {path} --top 100 {options}"


def first_run():
    with tempfile.TemporaryDirectory() as empty:
        Process(f"TEXTFSS_CACHE={empty} {reduce(BUGS)}")()


def run(bench):
    work = bench.work
    once, large = inputs.repeated(work, 1), inputs.repeated(work, 10)
    peers = {
        "scikit-learn": f"{PEER} sklearn {large}",
        "polars, the job's counts": f"{PEER} polars {large} documents",
        "DuckDB, the job's counts": f"{PEER} duckdb {large} documents",
        "polars, word counts alone": f"{PEER} polars {large} words",
        "DuckDB, word counts alone": f"{PEER} duckdb {large} words",
        "`wc -w`": f"wc -w {large}",
    }
    bench.compare("20 Newsgroups x 10 (387 MB)", reduce(large), peers)
    thrice = reduce(inputs.repeated(work, 30))
    bench.compare("20 Newsgroups x 30", thrice, {"x 10": reduce(large)})
    for job, path, options in [
        ("20 Newsgroups once", once, ""),
        ("Zipf corpus, 300 MB, 2 million words", inputs.zipf(work), ""),
        ("Cyrillic, 200 MB", inputs.cyrillic(work), "--language russian"),
        ("a million short messages", inputs.messages(work), ""),
        ("20 Newsgroups x 10 as CSV", inputs.repeated_csv(work, 10), ""),
        ("200 documents", BUGS, ""),
    ]:
        bench.compare(job, reduce(path, options), {"scikit-learn": f"{PEER} sklearn {path}"})
    click = {"`import click`": f"{PYTHON} -c 'import click'"}
    bench.compare("`--help`", f"{TEXTFSS} --help", click)
    matrix = work / "top.tfss"
    pipe = f"{TEXTFSS} tokenize {large} | {TEXTFSS} tfidf | {TEXTFSS} select --top 100 -o {matrix}"
    whole = {"`reduce --matrix`": reduce(large, f"--matrix {matrix}")}
    bench.compare("the three-command pipe, x 10", pipe, whole)
    parquet = reduce(inputs.repeated_parquet(work, 10))
    bench.compare("20 Newsgroups x 10 as Parquet", parquet, {"JSON Lines": reduce(large)})
    for longest in 2, 3:
        vectorizer = {"`CountVectorizer`": f"{PEER} ngrams {once} {longest}"}
        ours = reduce(once, f"--ngrams {longest}")
        bench.compare(f"`--ngrams {longest}`, 20 Newsgroups once", ours, vectorizer)
    for path, size in (once, "once"), (large, "x 10"):
        plain = {"plain `reduce`": reduce(path)}
        for strip in STRIPS:
            bench.compare(f"`--strip {strip}`, {size}", reduce(path, f"--strip {strip}"), plain)
        for term in "hockey", "not", "'loss of data'":
            hits = f"{TEXTFSS} concordance {term} {path}"
            bench.compare(f"`concordance {term}`, {size}", hits, plain)
    bench.compare("200 documents, first run (compiles kernels)", first_run)
