"""Compares the accuracy and the number of RIPPER's rules with those of Weka's JRip."""

import re

import numpy as np
from bench import inputs, loaded, weka
from bench.timing import Process

from textfss.learning.folds import stratified_folds
from textfss.learning.labelled import Labelled
from textfss.options.method import Method
from textfss.rules.learn import learn

UCI = [
    *("anneal", "breast-cancer", "credit-g", "diabetes", "glass", "heart-c", "heart-statlog"),
    *("horse-colic", "ionosphere", "iris", "labor", "lymph", "segment", "soybean", "vote", "zoo"),
]
SEEDS = 1, 2, 3


def path_of(name):
    return inputs.DATA / f"tables/{name}.arff"


def splits(problem_of, seeds, count):
    """Yields each fold's seed, training rows and test rows. A seed shuffles the rows."""
    for seed in seeds:
        problem = problem_of(seed)
        folds = stratified_folds(problem.y, count)
        for fold in range(count):
            yield (
                seed,
                *(problem.take_rows(np.flatnonzero(r)) for r in (folds != fold, folds == fold)),
            )


def ours(name, by="ripper"):
    """Returns the accuracy, and the number of rules from all the rows, the default included."""
    data = loaded.dataset(path_of(name))
    problems = {seed: Labelled(data, Method(textbook=True, seed=seed)).single() for seed in SEEDS}
    right = [
        learn(train, Method(by, seed=seed)).predict(test.features) == test.y
        for seed, train, test in splits(problems.get, SEEDS, 10)
    ]
    models = [learn(problems[seed], Method(by, seed=seed)) for seed in SEEDS]
    return 100 * np.concatenate(right).mean(), np.mean([len(m.rules.rules) for m in models])


@inputs.made_once("jrip-{}-{}.txt")
def jrip_output(path, name, seed):
    options = f"-t {path_of(name)} -x 10 -s {seed} -S {seed} -v"
    Process(f"{weka.JAVA} weka.classifiers.rules.JRip {options} > {path}")()


def jrip(work, name):
    outputs = [jrip_output(work, name, seed).read_text() for seed in SEEDS]
    patterns = r"Correctly Classified Instances +\d+ +([\d.]+)", r"Number of Rules : (\d+)"
    return [np.mean([float(re.search(p, text)[1]) for text in outputs]) for p in patterns]


def row(name, figures):
    print(f"| {name} | {' | '.join(f'{figure:.1f}' for figure in figures)} |", flush=True)
    return figures


def run(bench):
    print("| 3 x 10 folds | `ripper`, % right | rules | JRip, % right | rules |")
    print("|---|---|---|---|---|")
    row("mean", np.mean([row(n, [*ours(n), *jrip(bench.work, n)]) for n in UCI], axis=0))
