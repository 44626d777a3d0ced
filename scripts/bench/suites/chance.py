"""Counts the discoveries that shuffled labels give, and tries `Selector` on regression."""

import numpy as np
from bench import inputs
from sklearn import datasets
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.feature_selection import mutual_info_regression
from sklearn.model_selection import KFold, cross_val_score

import textfss
from textfss.learning.counts.chance import q_values
from textfss.learning.labelled import Labelled
from textfss.sklearn import Selector

SHUFFLES = 1000
CORPORA = "20ng.jsonl.gz", "reuters-r8.jsonl.gz", "ReutersCorn-train.arff"
TABLES = "colon.csv.gz", "soybean.arff", "credit-g.arff"


def discoveries(problem):
    return np.count_nonzero(q_values(problem.p_values()) < 0.05)


def shuffled_row(name, data):
    problem, random = Labelled(data.dataset).single(), np.random.default_rng(0)
    labels = (random.permutation(problem.y) for _ in range(SHUFFLES))
    false = np.mean([discoveries(problem.with_rows(problem.features, y)) > 0 for y in labels])
    found = f"{discoveries(problem):,} of {len(problem.columns):,}"
    print(f"| {name.partition('.')[0]} | {found} | {false:.1%} |", flush=True)


def regression_tables():
    housing = textfss.read(inputs.DATA / "tables/cal-housing.arff.gz")
    yield "cal-housing", housing.matrix(), np.array(housing.labels, float), 3
    yield "scikit-learn's diabetes", *datasets.load_diabetes(return_X_y=True), 3
    yield "Friedman 1", *datasets.make_friedman1(1000, 30, noise=1, random_state=0), 5
    yield "linear", *datasets.make_regression(20_000, 50, noise=5, random_state=0), 5


def regression_row(bench, name, X, y, top):
    def explained(columns):
        forest, folds = (
            ExtraTreesRegressor(30, random_state=0),
            KFold(3, shuffle=True, random_state=0),
        )
        return cross_val_score(forest, X[:, np.sort(columns)], y, cv=folds).mean()

    def theirs():
        return np.argsort(-mutual_info_regression(X, y, random_state=0, n_jobs=-1))[:top]

    def ours():
        return Selector(top).fit(X, y).ranking_

    job = f"{top} of {name}, {len(X):,} x {X.shape[1]}"
    job += f": R² {explained(ours()):.3f} against {explained(theirs()):.3f}"
    bench.compare(job, ours, {"`mutual_info_regression`": theirs})


def run(bench):
    print("| Data | q < 0.05 with its own labels | Shuffles with any q < 0.05 |\n|---|---|---|")
    for name in filter(bench.wants, CORPORA):
        shuffled_row(name, textfss.read(inputs.DATA / "text" / name).tfidf())
    for name in filter(bench.wants, TABLES):
        shuffled_row(name, textfss.read(inputs.DATA / "tables" / name))
    print()
    for table in regression_tables():
        regression_row(bench, *table)
