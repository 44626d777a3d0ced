"""Times scores and subset searches, warm and in process unless a row says "whole process"."""

import numpy as np
import quitefastmst
from bench import inputs, loaded, weka
from bench.timing import TEXTFSS
from fast_select import CFS, ReliefF
from sklearn.feature_selection import SequentialFeatureSelector, mutual_info_classif
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier

from textfss.options.method import Method
from textfss.selection.ranking import choose


def ours(data, top=None, **method):
    return lambda: choose(data, Method(**method), top)


def sequential(model, values, y, top):
    selector = SequentialFeatureSelector(model, n_features_to_select=top, n_jobs=-1)
    return {"`SequentialFeatureSelector`": lambda: selector.fit(values, y)}


def forward_by_trees(values, y, top):
    values, chosen = (values - values.min(axis=0)) / np.ptp(values, axis=0), []

    def crossings(feature):
        # It refuses a single column, and a second copy gives the same tree.
        points = np.ascontiguousarray(values[:, [*(chosen or [feature]), feature]])
        ends = quitefastmst.mst_euclid(points)[1]
        return np.count_nonzero(y[ends[:, 0]] != y[ends[:, 1]])

    for _ in range(top):
        chosen.append(min(set(range(values.shape[1])) - set(chosen), key=crossings))


def run(bench):
    terms = loaded.dataset(inputs.repeated(bench.work, 1))
    weights, topics = loaded.arrays(terms)
    present = (weights > 0).astype(np.int32)
    peer = {
        "`mutual_info_classif`": lambda: mutual_info_classif(
            present, topics, discrete_features=True
        )
    }
    bench.compare("InfoGain, 10,000 terms of 20 Newsgroups", ours(terms), peer)

    path = inputs.DATA / "tables/madelon.csv"
    madelon = loaded.dataset(path)
    hundred = madelon.take(list(range(100)))
    values, y = loaded.arrays(madelon)
    relieff = ReliefF(n_features_to_select=20, n_neighbors=10, backend="cpu")
    peer = {"fast-select": lambda: relieff.fit(values, y)}
    bench.compare("ReliefF, madelon", ours(madelon, by="relieff"), peer)
    peer = {"fast-select": lambda: CFS(backend="cpu").fit(values, y)}
    bench.compare("CFS, madelon", ours(madelon, by="cfs"), peer)
    evaluator = "weka.attributeSelection.ConsistencySubsetEval -s weka.attributeSelection.BestFirst"
    peer = {"Weka": f"{weka.JAVA} {evaluator} -i {weka.as_arff(bench.work, path)}"}
    command = f"{TEXTFSS} select {path} --by consistency"
    bench.compare("consistency, madelon, whole process", command, peer)
    job = ours(madelon, 5, by="wrapper", search="forward")
    bench.compare("naive Bayes wrapper, 5 of 500", job, sequential(GaussianNB(), values, y, 5))
    job = ours(hundred, 3, by="wrapper", search="forward", learner="knn")
    peer = sequential(KNeighborsClassifier(), values[:, :100], y, 3)
    bench.compare("k-NN wrapper, 3 of 100", job, peer)
    job = ours(hundred, 10, by="friedman-rafsky", search="forward")
    peer = {"quitefastmst": lambda: forward_by_trees(values[:, :100], y, 10)}
    bench.compare("`friedman-rafsky` forward, 10 of 100", job, peer)
