"""Times every command as a whole process, at three sizes, against the nearest peer."""

import pickle

from bench import jobs, rivals
from bench.timing import PYTHON, TEXTFSS, Process


def run(bench):
    for kind, make, sizes, kind_jobs in jobs.KINDS:
        for job in kind_jobs:
            if bench.wants(name := f"{kind}: `{job.command}`"):
                paths = [make(bench.work, size) for size in sizes]
                models = _fitted(bench.work, job, make) if job.fits else ("", "")
                bench.at_sizes(name, [_sides(job, path, *models) for path in paths])


def _sides(job, path, model, pickled):
    rival = job.rival and f"{PYTHON} {rivals.__file__} {job.rival.__name__} {path} {pickled}"
    return f"{TEXTFSS} {job.command} {model} {path}", rival


def _fitted(work, job, make):
    (command, fit), path = job.fits, make(work, jobs.FITTED_ROWS)
    model, pickled = work / "model.tfss", work / "model.pickle"
    Process(f"{TEXTFSS} {command} {model} {path}")()
    pickled.write_bytes(pickle.dumps(fit(*rivals.load(str(path)))))
    return model, pickled
