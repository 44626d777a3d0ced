"""Compares `joint`, `rfe` and InfoGain, by the accuracy of logistic regression on term presence."""

from itertools import product

import numpy as np
from bench import corpora
from sklearn.linear_model import LogisticRegression

import textfss

TRIES = list(product([25, 100, 1000], ["joint", "rfe", "infogain"]))


def accuracy(train, test, top, by):
    terms = textfss.read(*train).reduce(top, by=by).data
    model = LogisticRegression(max_iter=500).fit(terms.matrix() > 0, train[1])
    return model.score(terms.apply(test[0]).matrix() > 0, test[1])


def figures(splits):
    return [np.mean([accuracy(*split, *tried) for split in splits]) for tried in TRIES]


def run(bench):
    corpora.print_table([f"`{by}` {top:,}" for top, by in TRIES], figures)
