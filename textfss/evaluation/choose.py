"""Makes pass 3's choice, where the number of features may be left to cross-validation."""

from collections.abc import Sequence

from textfss.data.dataset import Dataset
from textfss.options.method import Method
from textfss.selection import ranking


def choose(
    dataset: Dataset, method: Method, top: int | str | None, keep: Sequence[str] = ()
) -> ranking.Ranking:
    """Choose as `ranking.choose` does, where `top` may also be "auto"."""
    if not isinstance(top, str):
        return ranking.choose(dataset, method, top, keep)
    from textfss.evaluation.auto import auto_top  # A plain command does not pay to load this.

    dataset = dataset.stored()
    return ranking.choose(dataset, method, auto_top(dataset, method, keep), keep)
