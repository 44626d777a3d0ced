"""Measures what axes do to distances, and what samples do to accuracy, for docs/axes.md."""

from dataclasses import replace
from functools import partial

import numpy as np
from bench import inputs, loaded
from scipy.spatial.distance import pdist
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import MinMaxScaler

from textfss.learning.folds import stratified_folds
from textfss.learning.one_hot import OneHot
from textfss.options.method import Method
from textfss.options.registry import PROJECTIONS, SAMPLERS
from textfss.sampling.sample import sample

FOLDS = 5
MEASURED_ROWS = 1_500
NEWS = "text/reuters-r8.jsonl.gz"
FOR_AXES = "tables/diabetes.arff", "tables/segment.arff", "tables/ionosphere.arff", NEWS
TABLES = ["credit-g", "diabetes", "ionosphere", "kc1", "segment", "soybean", "vote"]
FOR_SAMPLES = *(f"tables/{name}.arff" for name in TABLES), NEWS


def heading(*names):
    print(f"\n| {' | '.join(names)} |\n{'|---' * len(names)}|")


def row(path, figures):
    name = path.split("/")[-1].split(".")[0]
    print(f"| {name} | {' | '.join(f'{100 * figure:.1f}' for figure in figures)} |", flush=True)
    return figures


def stress(data, by, dims):
    """Returns the root mean square error of the distances, over their own root mean square."""
    values, is_table = loaded.arrays(data)[0], not data.columns.terms
    if is_table:
        spread = values.std(axis=0)
        values = values / np.where(spread > 0, spread, 1)
    rows = np.random.default_rng(0).permutation(values.shape[0])[:MEASURED_ROWS]
    true = euclidean_distances(values[rows])[np.triu_indices(len(rows), 1)]
    placed = PROJECTIONS[by](data, min(dims, values.shape[1]), is_table).whole().cells
    return np.linalg.norm(pdist(placed[rows]) - true) / np.linalg.norm(true)


def numbers(train):
    """Returns a function from a dataset to its points: a table's columns get a range of 1."""
    if train.columns.terms:
        return lambda data: data.values(data.whole()).to_scipy()
    encoding = OneHot.fit(train.columns.level_counts(), [train.whole().cells])
    scaler = MinMaxScaler().fit(encoding.encode(train.whole().cells).dense())
    return lambda data: scaler.transform(encoding.encode(data.whole().cells).dense())


def labels(data):
    return np.array(data.whole().labels.flatten().to_pylist())


def accuracies(data, counts):
    """Scores k-NN for each k in `counts`, with all the training rows and each sampler's tenth."""
    whole, y = data.whole(), np.unique(labels(data), return_inverse=True)[1]
    order = np.random.default_rng(0).permutation(len(y))
    folds, right = stratified_folds(y[order], FOLDS), np.zeros((len(counts), 1 + len(SAMPLERS)))
    for fold in range(FOLDS):
        parts = order[folds != fold], order[folds == fold]
        train, test = (replace(data, batches=[whole.take(rows)]) for rows in parts)
        tenth, points = partial(sample, train, rows=len(parts[0]) // 10), numbers(train)
        for column, kept in enumerate([train, *map(tenth, map(Method, SAMPLERS))]):
            for at, count in enumerate(counts):
                model = KNeighborsClassifier(count).fit(points(kept), labels(kept))
                right[at, column] += np.count_nonzero(model.predict(points(test)) == labels(test))
    return right / len(y)


def run(bench):
    if bench.wants("distances"):
        settings = [(by, dims) for dims in (2, 5, 10) for by in ("pca", "fastmap")]
        heading("error, %", *(f"`{by}` {dims}" for by, dims in settings))
        for path in FOR_AXES:
            data = loaded.dataset(inputs.DATA / path)
            row(path, [stress(data, *setting) for setting in settings])
    if bench.wants("samples"):
        counts = 1, 5
        found = {p: accuracies(loaded.dataset(inputs.DATA / p), counts) for p in FOR_SAMPLES}
        for at, count in enumerate(counts):
            heading(f"{count}-NN, % right", "all rows", *(f"`{by}`" for by in SAMPLERS))
            row("mean", np.mean([row(path, right[at]) for path, right in found.items()], axis=0))
