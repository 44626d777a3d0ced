"""Times new axes for the 18,846 x 10,000 terms of 20 Newsgroups, in process unless a row says not.

"Off" is the worst relative error among the singular values. Both sides fit and place the rows.
"""

import time
from dataclasses import replace
from functools import partial

import numpy as np
from bench import inputs, loaded
from bench.timing import PEER, TEXTFSS, Process
from scipy.io import mmwrite
from scipy.sparse import save_npz
from scipy.sparse.linalg import svds
from sklearn.decomposition import PCA, TruncatedSVD

from textfss.options.registry import PROJECTIONS

DIMS = 100
ALLOWED_ERROR = 0.01


def ours(by, data, dims):
    return lambda: list(PROJECTIONS[by](data, dims).batches)


def by_estimator(kind, values, **settings):
    model = kind(DIMS, random_state=0, **settings)
    model.fit_transform(values)
    return model.singular_values_


def by_svds(values, **settings):
    return svds(values, DIMS, rng=0, **settings)[1]


def setting(name, function, values, **settings):
    """Returns the name of a peer's setting, and a job that gives its singular values."""
    words = [f"`{name}`", str(values.dtype), *(f"`{k}={v}`" for k, v in settings.items())]
    return " ".join(words), partial(function, values, **settings)


def lsi_settings(values):
    """Lists the exact setting, the default, and then the others."""
    single = values.astype(np.float32)
    scipy = partial(setting, "svds", by_svds)
    scikit = partial(setting, "TruncatedSVD", partial(by_estimator, TruncatedSVD))
    return [
        scipy(values, solver="propack"),
        scikit(values),
        *(
            scipy(single, solver=s, tol=tol)
            for s in ("propack", "arpack")
            for tol in (0.1, 0.3, 0.5)
        ),
        *(
            scikit(single, n_iter=passes, n_oversamples=spare)
            for passes, spare in [(13, 10), (8, 28), (7, 44), (6, 60), (4, 120)]
        ),
    ]


def pca_settings(values):
    """The default is exact. Its only other solver for sparse rows forms the whole covariance."""
    single = values.astype(np.float32)
    scikit = partial(setting, "PCA", partial(by_estimator, PCA))
    default = scikit(values)
    return [default, default, *(scikit(single, tol=tol) for tol in (0.01, 0.03, 0.1, 0.3))]


def compare_decompositions(bench, by, data, settings):
    if not bench.wants(job := f"`{by} --dims {DIMS}`"):
        return
    jobs, seconds, found = dict(settings), {}, {}
    for name, peer in jobs.items():
        start = time.perf_counter()
        found[name] = np.sort(peer())[::-1]
        seconds[name] = time.perf_counter() - start
    (exact, _), (default, _) = settings[:2]

    def error(singular_values):
        return np.abs(singular_values / found[exact] - 1).max()

    fastest = min((name for name in jobs if error(found[name]) <= ALLOWED_ERROR), key=seconds.get)
    roles = {default: "the default", fastest: "the fastest within 1%"}
    peers = {f"{role}: {n}, {error(found[n]):.2%} off": jobs[n] for n, role in roles.items()}
    our_error = error(np.linalg.norm(PROJECTIONS[by](data, DIMS).whole().cells, axis=0))
    bench.compare(f"{job}, {our_error:.2%} off", ours(by, data, DIMS), peers)


@inputs.made_once("terms-x10.tfss")
def tenfold(path):
    Process(f"{TEXTFSS} tfidf {inputs.repeated(path.parent, 10)} -o {path}")()


@inputs.made_once("terms-x10.{}")
def tenfold_for_gensim(path, ending):
    values = loaded.arrays(loaded.dataset(tenfold(path.parent)))[0]
    with open(path, "wb") as file:
        if ending == "npz":
            save_npz(file, values, compressed=False)
        else:
            mmwrite(file, values, precision=7, symmetry="general")


def run(bench):
    data = loaded.dataset(inputs.repeated(bench.work, 1))
    values = loaded.arrays(data)[0]
    compare_decompositions(bench, "lsi", data, lsi_settings(values))
    compare_decompositions(bench, "pca", data, pca_settings(values))

    if bench.wants(job := "`lsi`, ten times the rows, whole process"):
        peers = {
            f"gensim, {how}": f"{PEER} gensim {tenfold_for_gensim(bench.work, ending)} {DIMS}"
            for how, ending in [("streaming", "mtx"), ("in memory", "npz")]
        }
        command = f"{TEXTFSS} lsi {tenfold(bench.work)} --dims {DIMS}"
        bench.compare(job, command, peers)

    fastmap = ours("fastmap", data, 10)
    others = {f"`{by} --dims 10`": ours(by, data, 10) for by in ("lsi", "pca")}
    bench.compare("`fastmap --dims 10`", fastmap, others)
    longer = {n: ours("fastmap", replace(data, batches=data.batches * n), 10) for n in (3, 9)}
    job = "`fastmap --dims 10`, nine times the rows"
    bench.compare(job, longer[9], {"three times": longer[3], "once": fastmap})
