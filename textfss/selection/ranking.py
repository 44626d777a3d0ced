"""Ranks a dataset's columns, or finds the best subset of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import zip_longest

import numpy as np

from textfss.arrays.interning import StringTable
from textfss.arrays.strings import string_array
from textfss.data.columns import positions
from textfss.data.dataset import Dataset
from textfss.data.order import best_first
from textfss.data.report import Report, stacked
from textfss.learning.labelled import Labelled
from textfss.learning.problem import Problem
from textfss.native import Array
from textfss.options.method import Method
from textfss.options.registry import CRITERIA, DEFAULT_TOP, ORDERINGS, SCORES, SELECTORS
from textfss.runtime import notes
from textfss.runtime.errors import DataError, counted, listed
from textfss.text.tfidf import Tfidf, find_terms

_FEW_CLASSES = 10


@dataclass(frozen=True)
class Ranking:
    """Holds the chosen columns, best first. Under a criterion, a score is a prefix's merit."""

    data: Labelled
    chosen: Array  # (chosen,) positions among the columns of `data`
    scores: Array  # (chosen,)
    classes: list[str] | None = None  # the class that each was chosen for, with --per-class
    trace: Report = field(default_factory=dict)
    # A method may score the columns not chosen too. Per class, each has its best for any class.
    all_scores: Array | None = None  # (columns,)

    def scores_by_column(self) -> Array:
        """Return a score for every column, in the data's order. It is NaN where there is none."""
        if self.all_scores is not None:
            return self.all_scores
        scores = np.full(len(self.data.columns), np.nan)
        scores[self.chosen] = self.scores
        return scores

    def report(self) -> Report:
        columns = self.data.columns.take(self.chosen.tolist())
        report: Report = {
            "rank": list(range(1, len(columns) + 1)),
            "feature": columns.names,
            "score": self.scores.tolist(),
        }
        if terms := columns.terms:
            report["word"] = terms.words
            report["class"] = self.data.favoured_classes(self.chosen)
            report["docs"], report["tfidf"] = terms.docs, terms.tfidf
        return report if self.classes is None else report | {"class": self.classes}


def rank(
    dataset: Dataset | Labelled, method: Method, top: int | None = None, keep: Sequence[str] = ()
) -> list[Ranking]:
    """Rank the columns once, or for each class. A criterion ranks by forward selection."""
    return _rankings(dataset, method, top, keep, in_order=True)


def choose(
    dataset: Dataset | Labelled, method: Method, top: int | None = None, keep: Sequence[str] = ()
) -> Ranking:
    """Choose `top` columns, or let a search stop by itself. Per class, they take turns."""
    top = top or (None if method.by in CRITERIA else DEFAULT_TOP)
    rankings = _rankings(dataset, method, top, keep, in_order=False)
    if not method.per_class:
        return rankings[0]
    turns = (
        zip(r.chosen.tolist(), r.scores.tolist(), r.classes or (), strict=True) for r in rankings
    )
    first: dict[int, tuple[int, float, str]] = {}
    for turn in zip_longest(*turns):
        for entry in sorted(filter(None, turn), key=lambda entry: -entry[1]):
            first.setdefault(entry[0], entry)
    features, scores, classes = map(np.array, zip(*first.values(), strict=True))
    kept = np.isin(features, kept_columns(rankings[0].data.dataset, keep, top))
    taken = kept | (np.cumsum(~kept) <= (top or len(kept)) - kept.sum())
    trace = stacked([ranking.trace for ranking in rankings])
    chosen = features[taken], scores[taken], classes[taken].tolist()
    return Ranking(rankings[0].data, *chosen, trace, rankings[0].all_scores)


def kept_columns(dataset: Dataset, keep: Sequence[str], top: int | None) -> Array:
    """Return the positions of the columns that `keep` names, or that pass 2 was told to keep."""
    names = dataset.columns.names
    if dataset.columns.terms and dataset.recipe.reads_text:
        table = StringTable.of(string_array(names))
        earlier = [t for step in dataset.recipe.steps if isinstance(step, Tfidf) for t in step.keep]
        named = find_terms(dataset, table, keep, "--keep")
        kept = np.setdiff1d(np.append(named, table.find(string_array(earlier))), [-1])
    else:
        found = positions(names, keep)
        if missing := [name for name, at in zip(keep, found, strict=True) if at is None]:
            raise DataError(f"{dataset.name}: --keep names no such columns: {listed(missing)}")
        kept = np.unique(np.array(found, int))
    if top is not None and len(kept) > top:
        notes.notice(f"--keep holds {counted(len(kept), 'feature')}, more than --top; all stay")
    return kept


def _rankings(
    given: Dataset | Labelled, method: Method, top: int | None, keep: Sequence[str], in_order: bool
) -> list[Ranking]:
    dataset = given.dataset if isinstance(given, Labelled) else given
    data = given if isinstance(given, Labelled) else Labelled(dataset, method)
    kept = kept_columns(dataset, keep, top)
    traits = SELECTORS.entry(method.by)
    if traits.needs_labels:
        data.require_classes(otherwise="--by tfidf" if dataset.columns.terms else "")
    repeats = len(data.class_numbers(method.target)) if data.multilabel or method.per_class else 1
    if repeats > _FEW_CLASSES and traits.is_costly:
        notes.notice(
            f"{method.by} runs once for each of {repeats:,} classes, which may take long; "
            "name a few with --target, or use --by infogain or --by cfs"
        )

    def ranked(problems: Callable[[], list[Problem]]) -> Ranking:
        if method.by in CRITERIA:
            from textfss.selection.subsets import runner

            search = runner.forward_order if in_order else runner.search
            found = search(problems(), method, top, kept)
            return Ranking(data, found.chosen, found.merits, trace=found.trace)
        if method.by in ORDERINGS:
            return Ranking(data, *ORDERINGS[method.by](problems(), method, top, kept))
        if not traits.needs_labels:
            scores = SCORES[method.by](dataset, method)
        else:
            each = problems()
            scores = np.divide(sum(SCORES[method.by](one, method) for one in each), len(each))
        if len(scores) > 1 and not scores.any() and not method.per_class:
            notes.notice(f"{dataset.name}: every column scores 0, so they go by name")
        chosen = best_first(scores, string_array(dataset.columns.names), top, kept)
        return Ranking(data, chosen, scores[chosen], all_scores=scores)

    if not method.per_class:
        return [ranked(lambda: data.problems(method.target))]
    rankings, names = [], [data.classes[number] for number in data.class_numbers(method.target)]
    best = None  # Only the maximum is kept, since there may be very many classes.
    for name in notes.each("each class", names, "class"):
        ranking = ranked(partial(data.problems, [name]))
        trace = ranking.trace and ranking.trace | {"class": [name] * len(ranking.trace["step"])}
        if ranking.all_scores is not None:
            best = ranking.all_scores if best is None else np.maximum(best, ranking.all_scores)
        classes = [name] * len(ranking.chosen)
        rankings.append(replace(ranking, classes=classes, trace=trace, all_scores=None))
    return [replace(ranking, all_scores=best) for ranking in rankings]
