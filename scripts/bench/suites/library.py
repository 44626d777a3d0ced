"""Times the commands' jobs from Python, warm, on a list of texts or a numpy array."""

import warnings
from functools import cache, partial

import numpy as np
from bench import jobs, rivals

import textfss

CLASSES = np.array(["on time", "late", "returned", "lost"])


def run(bench):
    warnings.simplefilter("ignore")
    for kind, make, sizes, kind_jobs in jobs.KINDS:
        load = cache(lambda size, make=make: rivals.load(str(make(bench.work, size))))
        for job in kind_jobs:
            if job.call and bench.wants(name := f"{kind}: `{job.command}`"):
                sides = _with_models(job, *load(jobs.FITTED_ROWS)) if job.fits else _fitting
                bench.at_sizes(name, [sides(job, *load(size)) for size in sizes])


def _fitting(job, X, y):
    labels = CLASSES[y] if "--target" in job.command else y
    return lambda: job.call(textfss.read(X, labels)), job.rival and partial(job.rival, X, y)


def _with_models(job, X, y):
    data, (command, fit) = textfss.read(X, y), job.fits
    ours = (
        data.rules().data if command.startswith("rules") else data.select(int(command.split()[2]))
    )
    theirs = fit(X, y)
    return lambda job, X, y: (partial(job.call, ours, X), partial(job.rival, X, y, theirs))
