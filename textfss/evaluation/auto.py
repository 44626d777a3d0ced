"""Picks the number of features by cross-validation."""

from collections.abc import Sequence
from dataclasses import replace

from textfss.data.dataset import Dataset
from textfss.evaluation.scoring import NO_BETTER, Record, verdict
from textfss.evaluation.splits import by_folds, in_memory
from textfss.evaluation.trial import MAJORITY, Fold
from textfss.learning.labelled import Labelled
from textfss.learning.leaks import seen_labels
from textfss.learning.metrics import AUC
from textfss.options.method import Method
from textfss.options.registry import CRITERIA, DEFAULT_FOLDS, default_learner
from textfss.options.text import TextOptions
from textfss.runtime import notes
from textfss.runtime.errors import UsageError
from textfss.selection.subsets.wrapper import settled

EVERY_SIZE = 40  # up to so many columns, each number is tried
LADDER = (1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 150, 200, 300, 500, 700, 1000)
MAX_ORDERED = 300  # where each pick costs more than the last
MAX_COSTLY = 30  # for a criterion that is slow to rank many


def auto_top(dataset: Dataset, method: Method, keep: Sequence[str] = ()) -> int:
    """Return the number of features on which the learner does best, and of equals the least.

    The ranking is made again inside each fold. A criterion ranks by forward selection.
    """
    dataset = in_memory(dataset)
    data = Labelled(dataset, method)
    data.require_classes()
    if data.multilabel or method.per_class or method.target:
        raise UsageError("--top auto needs one label in each row, and no --per-class or --target")
    sizes = _sizes(len(dataset.columns), method)
    method = replace(method, search=None) if method.by in CRITERIA else method
    if dataset.columns.terms and not method.learner:
        method = replace(method, learner=default_learner(True, len(data.classes), [method.by]))
    method = settled(method, [data.single()])
    metric, records, majority = str(method.metric), {size: Record() for size in sizes}, Record()
    with notes.progress("choosing --top", DEFAULT_FOLDS, "fold") as advance, notes.muted():
        for split in by_folds(in_memory(data.dataset), DEFAULT_FOLDS, 1, method):
            fold = Fold(split, data.classes, TextOptions(keep=keep), method, metric == AUC)
            for size, outcome in zip(sizes, fold.outcomes(method, sizes), strict=True):
                records[size].add(outcome, 0)
            majority.add(fold.outcomes(replace(method, by=MAJORITY), [None])[0], 0)
            advance(1)
    metric = majority.usable(metric)
    top = max(max(sizes, key=lambda size: records[size].level(metric)), len(fold.kept))
    figures, is_clear = verdict(list(records.values()), majority, metric)
    caveat = "the best of several sizes flatters" if is_clear else NO_BETTER
    if is_clear and seen_labels(dataset):
        caveat = "an earlier stage saw all these labels, so even noise would do well"
    notes.notice(f"--top auto chose {top:,}, with {figures}; {caveat}")
    return top


def _sizes(columns: int, method: Method) -> list[int]:
    if columns <= EVERY_SIZE:
        return list(range(1, columns + 1))
    most = MAX_ORDERED if method.by == "joint" else LADDER[-1]
    if method.by in CRITERIA:
        from textfss.selection.subsets.runner import criterion_type

        most = most if criterion_type(method).columns is None else MAX_COSTLY
    return sorted({min(size, columns, most) for size in LADDER})
