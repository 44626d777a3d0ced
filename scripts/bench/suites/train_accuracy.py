"""Tests `train` beside a linear SVM on every word, and measures how well it is calibrated."""

import numpy as np
from bench import corpora
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import textfss


def calibration_error(chances, are_right):
    """Sums, over ten bins of equal width, how far the rows that are right differ from the claim."""
    bins = np.minimum(10 * chances, 9).astype(int)
    return np.abs(np.bincount(bins, chances - are_right)).sum() / len(bins)


def figures(splits):
    baseline = make_pipeline(TfidfVectorizer(sublinear_tf=True), LinearSVC(random_state=0))
    found = [np.mean([baseline.fit(*train).score(*test) for train, test in splits])]
    for top in None, "all":
        reports = [textfss.read(*train).train(top).data.predict(*test) for train, test in splits]
        are_right = np.hstack([np.equal(r["predicted"], r["label"]) for r in reports])
        chances = np.hstack([report["probability"] for report in reports])
        found += [are_right.mean(), calibration_error(chances, are_right)]
    return found


def run(bench):
    corpora.print_table(["baseline", "`train`", "error", "`--top all`", "error"], figures)
