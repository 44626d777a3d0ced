"""Times `select` by every method with its defaults, in process, on a wide input and a tall one."""

from bench import inputs, loaded

from textfss.options.method import Method
from textfss.options.registry import CRITERIA, SCORES
from textfss.selection.ranking import choose


def run(bench):
    methods = {by: Method(by) for by in [*SCORES, *CRITERIA] if by != "tfidf"}
    methods |= {f"wrapper, {n}": Method("wrapper", learner=n) for n in ("knn", "tree", "logistic")}
    for name, path in [
        ("18,846 x 10,000 terms", inputs.repeated(bench.work, 1)),
        ("100,000 x 100 table", inputs.table(bench.work, 100_000, 100)),
    ]:
        data = loaded.dataset(path)
        for by, method in methods.items():
            bench.once(f"{name}: {by}", lambda data=data, method=method: choose(data, method))
