"""Pass 3's choice, where the number of features may be left to cross-validation."""

from collections.abc import Sequence

from textfss.data.dataset import Dataset
from textfss.options.method import Method
from textfss.selection import ranking


def choose(
    dataset: Dataset, method: Method, top: int | str | None, keep: Sequence[str] = ()
) -> ranking.Ranking:
    """`ranking.choose`, where `top` may also be "auto"."""
    if not isinstance(top, str):
        return ranking.choose(dataset, method, top, keep)
    from textfss.evaluation.auto import auto_top  # a plain run does not pay to load these
    from textfss.evaluation.trial import selecting

    dataset = dataset.stored()
    return ranking.choose(dataset, selecting(method), auto_top(dataset, method, keep), keep)
