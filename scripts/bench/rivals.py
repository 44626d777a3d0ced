"""Runs scikit-learn's nearest match to each command, on data in memory or as a process.

    rivals.py NAME PATH

A process loads its file with polars, the fastest reader that we know, and writes no result.
"""

import pickle
import sys
from pathlib import Path

TERM_SIZES, TABLE_SIZES = [10, 50, 200], [2, 5, 10]
CENTRES = 500


def load(path):
    """Loads texts, or a table as numbers: nominals get codes, and missing values the mean."""
    import polars as pl

    if path.endswith(".jsonl"):
        frame = pl.read_ndjson(path)
        return frame["text"].to_list(), frame["label"].cast(pl.Categorical).to_physical().to_numpy()
    frame = pl.read_csv(path).with_columns(
        pl.col(name).cast(pl.Categorical(pl.Categories(name))).to_physical()
        for name, kind in pl.scan_csv(path).collect_schema().items()
        if kind == pl.String
    )
    return frame.drop("label").fill_null(strategy="mean").to_numpy(), frame["label"].to_numpy()


def describe(path):
    import polars as pl

    return pl.read_csv(path).describe()


def to_parquet(path):
    import polars as pl

    scan = pl.scan_ndjson if path.endswith(".jsonl") else pl.scan_csv
    scan(path).sink_parquet(f"{path}.parquet")


def counts(texts, y):
    from sklearn.feature_extraction.text import CountVectorizer

    return CountVectorizer(stop_words="english").fit_transform(texts)


def _vectorizer():
    from sklearn.feature_extraction.text import TfidfVectorizer

    return TfidfVectorizer(stop_words="english", max_features=10_000)


def _is_text(X):
    return isinstance(X, list)


def _steps(X, *steps):
    from sklearn.pipeline import make_pipeline

    return make_pipeline(*[_vectorizer()] * _is_text(X), *steps)


def _best(X):
    from sklearn.feature_selection import SelectKBest, chi2, f_classif

    return SelectKBest(chi2, k=100) if _is_text(X) else SelectKBest(f_classif, k=10)


def _bins(strategy):
    from sklearn.preprocessing import KBinsDiscretizer

    return KBinsDiscretizer(10, encode="ordinal", strategy=strategy, subsample=None)


def tfidf(texts, y):
    return _vectorizer().fit_transform(texts)


def best(X, y):
    return _steps(X, _best(X)).fit_transform(X, y)


def scores(X, y):
    return _steps(X, _best(X)).fit(X, y)


def quantiles(X, y):
    return _bins("quantile").fit_transform(X)


def widths(X, y):
    return _bins("uniform").fit_transform(X)


def svd(X, y):
    from sklearn.decomposition import TruncatedSVD

    return _steps(X, TruncatedSVD(100 if _is_text(X) else 10)).fit_transform(X)


def pca(X, y, dims=10):
    from sklearn.decomposition import PCA
    from sklearn.preprocessing import StandardScaler

    return _steps(X, *[StandardScaler()] * (not _is_text(X)), PCA(dims)).fit_transform(X)


def plane(X, y):
    from sklearn.decomposition import PCA

    return _steps(X, PCA(2)).fit_transform(X)


def lda(X, y):
    """scikit-learn's LDA takes no sparse rows, so text goes through 100 axes."""
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    X = svd(X, y) if _is_text(X) else X
    return LinearDiscriminantAnalysis(solver="eigen", shrinkage=1e-6).fit_transform(X, y)


def stratified(X, y):
    from sklearn.model_selection import train_test_split

    X = tfidf(X, y) if _is_text(X) else X
    return train_test_split(X, train_size=0.1, stratify=y)[0]


def kmeans(X, y):
    import numpy as np
    from sklearn.cluster import KMeans
    from sklearn.preprocessing import minmax_scale

    X = tfidf(X, y) if _is_text(X) else minmax_scale(X)
    for label, size in zip(*np.unique(y, return_counts=True), strict=True):
        count = min(max(round(CENTRES * size / len(y)), 1), size)
        KMeans(count, max_iter=30, tol=1e-3).fit(X[y == label])


def bayes(X, y):
    """Counts ranges by class, which is what `ranges` and `nomogram` stand on."""
    from sklearn.naive_bayes import BernoulliNB, CategoricalNB

    steps = [BernoulliNB()] if _is_text(X) else [_bins("quantile"), CategoricalNB()]
    return _steps(X, *steps).fit(X, y)


def tree(X, y):
    """scikit-learn has no rule learner. The `rules` suite has Weka's, on smaller data."""
    from sklearn.tree import DecisionTreeClassifier

    return _steps(X, DecisionTreeClassifier(max_leaf_nodes=100)).fit(X, y)


def search(X, y):
    from sklearn.model_selection import GridSearchCV
    from sklearn.naive_bayes import GaussianNB
    from sklearn.svm import LinearSVC

    steps = _steps(X, _best(X), LinearSVC() if _is_text(X) else GaussianNB())
    sizes = {"selectkbest__k": TERM_SIZES if _is_text(X) else TABLE_SIZES}
    return GridSearchCV(steps, sizes, cv=5, n_jobs=-1, refit=False).fit(X, y)


def spanning_tree(X, y):
    """Builds the tree of as many rows as `twosample` takes."""
    from quitefastmst import mst_euclid

    X = X[:20_000]
    return mst_euclid((X - X.min(axis=0)) / (X.max(axis=0) - X.min(axis=0)))


def transform(X, y, model):
    return model.transform(X)


def predict(X, y, model):
    return model.predict_proba(X)


if __name__ == "__main__":
    import warnings

    warnings.simplefilter("ignore")
    name, path, *pickled = sys.argv[1:]
    if name in ("describe", "to_parquet"):
        globals()[name](path)
    else:
        globals()[name](*load(path), *(pickle.loads(Path(p).read_bytes()) for p in pickled))
