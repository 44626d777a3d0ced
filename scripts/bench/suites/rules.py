"""Times ranges and rules. Both sides count learning alone, unless a row says "whole process"."""

import re
import subprocess

import numpy as np
import pandas as pd
from bench import inputs, loaded, weka
from bench.timing import TEXTFSS, Process, Seconds

from textfss.learning.labelled import Labelled
from textfss.options.method import Method
from textfss.rules.learn import rules


@inputs.made_once("nominal.csv")
def nominal(path):
    """Writes 10,000 rows of 20 four-valued columns. Six decide the class, but for 5% noise."""
    random = np.random.default_rng(0)
    values = random.integers(0, 4, (10_000, 20))
    y = (values[:, 0] == values[:, 1]) + (values[:, 2:6].sum(axis=1) > 7) * 1
    y = np.where(random.random(len(y)) < 0.05, random.integers(0, 3, len(y)), y)
    frame = pd.DataFrame(np.array(list("pqrs"))[values], columns=[f"x{n}" for n in range(20)])
    frame.assign(label=[f"c{n}" for n in y]).to_csv(path, index=False)


@inputs.made_once("20ng-terms.tfss")
def terms(path):
    corpus = inputs.DATA / "text/20ng.jsonl.gz"
    Process(f"{TEXTFSS} tfidf {corpus} --top 10000 -o {path}")()


def ours(data, by):
    return lambda: rules(Labelled(data, Method(textbook=True)), Method(by, textbook=True))


def wekas(learner, path):
    def job():
        command = f"{weka.JAVA} weka.classifiers.rules.{learner} -t {path} -no-cv"
        output = subprocess.check_output(command, shell=True, text=True)
        return Seconds(re.search(r"Time taken to build model: ([\d.]+)", output)[1])

    return {f"Weka's {learner}": job}


def run(bench):
    path = inputs.DATA / "tables/madelon.csv"
    peer = wekas("JRip", weka.as_arff(bench.work, path))
    bench.compare("`ripper`, madelon", ours(loaded.dataset(path), "ripper"), peer)
    path = inputs.DATA / "tables/jm1.arff"
    bench.compare("`ripper`, jm1", ours(loaded.dataset(path), "ripper"), wekas("JRip", path))
    path = nominal(bench.work)
    peer = wekas("Prism", weka.as_arff(bench.work, path))
    bench.compare("`prism`, 10,000 x 20 nominal", ours(loaded.dataset(path), "prism"), peer)

    path = terms(bench.work)
    peer = {"`rank`": f"{TEXTFSS} rank {path}"}
    job = "`ranges`, 10,000 terms and 20 classes, whole process"
    bench.compare(job, f"{TEXTFSS} ranges {path}", peer)
    for by in "ripper", "which":
        command = f"{TEXTFSS} select {path} --top 1000 | {TEXTFSS} rules --by {by}"
        bench.once(f"`{by}`, 20 newsgroups from 1,000 terms, whole process", Process(command))
