"""Runs a peer's version of a whole job as a process: `peers.py NAME ARGUMENT...`.

Where they differ from ours, they do less: none stems, and polars and DuckDB only count: either
`words` alone, or also the `documents` of each class that hold each word, as the job needs.
"""

import csv
import json
import os
import sys


def read_corpus(path):
    if os.path.isdir(path):
        from sklearn.datasets import load_files

        files = load_files(path, encoding="utf-8", shuffle=False)
        return files.data, files.target
    csv.field_size_limit(2**30)
    with open(path, newline="", encoding="utf-8") as file:
        records = csv.DictReader(file) if path.endswith(".csv") else map(json.loads, file)
        texts, labels = zip(*((r["text"], r["label"]) for r in records), strict=True)
    return texts, labels


def sklearn(path, **options):
    import numpy as np
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.feature_selection import mutual_info_classif

    texts, labels = read_corpus(path)
    vectorizer = CountVectorizer(**options or {"stop_words": "english"})
    counts = vectorizer.fit_transform(texts)
    occurrences = np.asarray(counts.sum(axis=0)).ravel()
    docs = np.bincount(counts.indices, minlength=counts.shape[1])
    top = np.argsort(-occurrences * np.log(len(texts) / docs))[:100]
    classes = np.unique(labels, return_inverse=True)[1]
    scores = mutual_info_classif(counts[:, top] > 0, classes, discrete_features=True)
    print(vectorizer.get_feature_names_out()[top[np.argsort(-scores)]])


def characters(path):
    sklearn(path, analyzer="char", ngram_range=(1, 2))


def anova(path):
    import pandas as pd
    from sklearn.feature_selection import f_classif

    frame = pd.read_csv(path)
    labels = frame.pop("label")
    scores = pd.Series(f_classif(frame, labels)[0], frame.columns)
    print(scores.sort_values(ascending=False).to_csv())


def ngrams(path, longest):
    from sklearn.feature_extraction.text import CountVectorizer

    vectorizer = CountVectorizer(stop_words="english", ngram_range=(1, int(longest)))
    print(vectorizer.fit_transform(read_corpus(path)[0]).shape)


def pipeline_search(path):
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.feature_selection import SelectKBest, chi2
    from sklearn.model_selection import GridSearchCV
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    steps = TfidfVectorizer(stop_words="english"), SelectKBest(chi2), LinearSVC()
    sizes = {"selectkbest__k": [10, 25, 50, 100, 200]}
    search = GridSearchCV(make_pipeline(*steps), sizes, cv=5, n_jobs=-1, refit=False)
    print(search.fit(*read_corpus(path)).cv_results_["mean_test_score"])


def linear_svm(path, longest, model):
    import pickle

    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    vectorizer = TfidfVectorizer(sublinear_tf=True, ngram_range=(1, int(longest)))
    with open(model, "wb") as file:
        pickle.dump(make_pipeline(vectorizer, LinearSVC()).fit(*read_corpus(path)), file)


def classify(model, path):
    import pickle

    with open(model, "rb") as file:
        print("\n".join(pickle.load(file).predict(read_corpus(path)[0])))


def fasttext(path):
    """Its text is prepared beforehand, and it saves no model."""
    from fasttext import train_supervised

    train_supervised(path, epoch=25, lr=0.5, wordNgrams=2, thread=len(os.sched_getaffinity(0)))


def polars(path, counts):
    import polars as pl

    words = pl.col("text").str.to_lowercase().str.extract_all(r"\w\w+")
    if counts == "words":
        totals = pl.scan_ndjson(path).select(words).explode("text").group_by("text").len()
    else:
        rows = pl.scan_ndjson(path).select("label", words)
        every = rows.select("text").explode("text").group_by("text").len()
        once = rows.with_columns(pl.col("text").list.unique()).explode("text")
        totals = once.group_by("text", "label").len().join(every, on="text")
    print(totals.collect(engine="streaming").height)


def duckdb(path, counts):
    import duckdb

    words = r"unnest(regexp_extract_all(lower(text), '\w\w+')) as word"
    query = f"select word, count(*) from (select {words} from read_json(?)) group by all"
    if counts == "documents":
        rows = "(select row_number() over () as row, label, text from read_json(?))"
        cells = f"select row, label, word, count(*) n from (select *, {words} from {rows})"
        query = f"select word, label, count(*), sum(n) from ({cells} group by all) group by all"
    print(len(duckdb.execute(query, [path]).fetchall()))


def gensim(path, dims):
    """It streams a Matrix Market file, and holds an .npz file in memory. It places no rows."""
    from gensim.corpora import MmCorpus
    from gensim.models import LsiModel
    from scipy.sparse import csc_matrix, load_npz

    corpus = MmCorpus(path) if path.endswith(".mtx") else csc_matrix(load_npz(path).T)
    terms = corpus.num_terms if path.endswith(".mtx") else corpus.shape[0]
    print(LsiModel(corpus, int(dims), dict(enumerate(range(terms)))).projection.s)


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
