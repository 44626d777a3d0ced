"""Ranks and chooses as the commands do: tested against chance, and with what takes resampling."""

from collections.abc import Sequence

from textfss.data.dataset import Dataset
from textfss.options.method import Method
from textfss.options.registry import DEFAULT_TOP
from textfss.selection import ranking
from textfss.selection.stability import with_stability
from textfss.selection.templates import point_out_templates


def choose(
    dataset: Dataset,
    method: Method,
    top: int | str | None,
    keep: Sequence[str] = (),
    stability: int | None = None,
) -> ranking.Ranking:
    """Choose as `ranking.choose` does, where `top` may also be "auto"."""
    if isinstance(top, str):
        from textfss.evaluation.auto import auto_top  # A plain command does not pay to load this.

        top = auto_top(dataset := dataset.stored(), method, keep)
    found = ranking.choose(dataset, method, top, keep, tested=True)
    point_out_templates(found)
    if not stability:
        return found
    size = top or DEFAULT_TOP
    return with_stability(
        [found], lambda half, again: [ranking.choose(half, again, size, keep)], size, stability
    )[0]


def rank(
    dataset: Dataset,
    method: Method,
    top: int | None,
    keep: Sequence[str] = (),
    stability: int | None = None,
) -> list[ranking.Ranking]:
    found = ranking.rank(dataset, method, top, keep, tested=True)
    if not stability:
        return found
    size = top or DEFAULT_TOP
    return with_stability(
        found, lambda half, again: ranking.rank(half, again, size, keep), size, stability
    )
