"""Ranks a dataset's columns, or finds the best subset of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa

from textfss.arrays.interning import StringTable
from textfss.arrays.strings import string_array
from textfss.data.columns import positions
from textfss.data.dataset import Dataset
from textfss.data.order import best_first
from textfss.data.report import Report, stacked
from textfss.learning.favour import class_docs, favoured_classes, speak_against
from textfss.learning.labelled import Labelled
from textfss.learning.problem import Problem, best_columns, on_columns
from textfss.native import Array
from textfss.options.method import Method
from textfss.options.registry import CRITERIA, DEFAULT_TOP, ORDERINGS, SCORES, SELECTORS
from textfss.runtime import notes
from textfss.runtime.errors import DataError, UsageError, counted, listed
from textfss.selection.certainty import certainty, point_out, point_out_chance
from textfss.selection.groups import Parts
from textfss.text.tfidf import Tfidf, entries_of, find_terms

_FEW_CLASSES = 10
_HELD_SHARE = 0.25  # of its InfoGain that must hold across groups, for a search to try a column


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
    q: Array | None = None  # (chosen,) if they were tested; NaN where they cannot be
    stability: Array | None = None  # (chosen,)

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
            classes = self.classes or favoured_classes(self.data, self.chosen)
            report |= {"word": terms.words, "class": classes, "docs": terms.docs}
            report |= {
                "tfidf": terms.tfidf,
                "class_docs": class_docs(self.data, self.chosen, classes),
            }
        elif self.classes is not None:
            report["class"] = self.classes
        for name, figures in ("q", self.q), ("stability", self.stability):
            if figures is not None:
                report[name] = [None if math.isnan(x) else x for x in figures.tolist()]
        return report


def rank(
    dataset: Dataset | Labelled,
    method: Method,
    top: int | None = None,
    keep: Sequence[str] = (),
    tested: bool = False,
) -> list[Ranking]:
    """Rank the columns once, or for each class. A criterion ranks by forward selection.

    If they are `tested` against chance, they get their `q`, and doubts get a notice.
    """
    return _rankings(dataset, method, top, keep, tested, in_order=True)


def choose(
    dataset: Dataset | Labelled,
    method: Method,
    top: int | None = None,
    keep: Sequence[str] = (),
    tested: bool = False,
) -> Ranking:
    """Choose `top` columns, or let a search stop by itself. Per class, they take turns."""
    top = top or (None if method.by in CRITERIA else DEFAULT_TOP)
    rankings = _rankings(dataset, method, top, keep, tested, in_order=False)
    if not method.per_class:
        return rankings[0]
    data, classes = rankings[0].data, [name for r in rankings for name in r.classes or ()]
    if not classes:
        raise DataError(f"{data.dataset.name}: no feature is commoner in a class than in the rest")
    features = np.concatenate([ranking.chosen for ranking in rankings])
    scores = np.concatenate([ranking.scores for ranking in rankings])
    turns = np.concatenate([np.arange(len(ranking.chosen)) for ranking in rankings])
    order = np.lexsort((-scores, turns))
    order = order[np.sort(np.unique(features[order], return_index=True)[1])]
    kept = np.isin(features[order], kept_columns(data.dataset, keep, top))
    order = order[kept | (np.cumsum(~kept) <= (top or len(kept)) - kept.sum())]
    return replace(
        rankings[0],
        chosen=features[order],
        scores=scores[order],
        classes=[classes[at] for at in order.tolist()],
        trace=traces(rankings),
        q=np.concatenate([r.q for r in rankings if r.q is not None])[order] if tested else None,
    )


def traces(rankings: Sequence[Ranking]) -> Report:
    return stacked([ranking.trace for ranking in rankings if ranking.trace] or [{}])


def kept_columns(dataset: Dataset, keep: Sequence[str], top: int | None) -> Array:
    """Return the positions of the columns that `keep` names, or that pass 2 was told to keep."""
    names = dataset.columns.names
    if dataset.columns.terms and dataset.recipe.reads_text:
        table = StringTable.of(string_array(names))
        earlier = [t for step in dataset.recipe.steps if isinstance(step, Tfidf) for t in step.keep]
        docs = np.array(dataset.columns.terms.docs)
        named = find_terms(entries_of(dataset, keep), table, docs, "--keep")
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
    given: Dataset | Labelled,
    method: Method,
    top: int | None,
    keep: Sequence[str],
    tested: bool,
    in_order: bool,
) -> list[Ranking]:
    dataset = given.dataset if isinstance(given, Labelled) else given
    traits = SELECTORS.entry(method.by)
    data = given if isinstance(given, Labelled) else Labelled(dataset, method, traits.needs_labels)
    kept = kept_columns(dataset, keep, top)
    if traits.needs_labels:
        data.require_classes(otherwise="--by salience" if dataset.columns.terms else "")
    elif method.group and tested:
        raise UsageError(f"--group needs a method that uses labels, not --by {method.by}")
    groups = Parts(data) if method.group and traits.needs_labels else None
    if groups and tested:  # A fold that is left with one group just ranks in that.
        groups.require_several(dataset.name)
    repeats = len(data.class_numbers(method.target)) if data.multilabel or method.per_class else 1
    if repeats > _FEW_CLASSES and traits.is_costly:
        notes.notice(
            f"{method.by} runs once for each of {repeats:,} classes, which may take long; "
            "name a few with --target, or use --by infogain or --by cfs"
        )
    if "metric" in traits.uses:
        from textfss.selection.subsets.wrapper import settled

        posed = data.problems(method.target or (data.classes if method.per_class else ()))
        method = settled(method, posed)

    if not traits.needs_labels:
        scores = SCORES[method.by](data.as_given, method)
        chosen = best_first(scores, string_array(dataset.columns.names), top, kept)
        ranking = Ranking(data, chosen, scores[chosen], all_scores=scores)
        return [_with_q(ranking, certainty(data)) if tested else ranking]
    if not method.per_class:
        problems = data.problems(method.target)
        ranking = _ranked(data, problems, method, top, kept, in_order, groups)
        return [_with_q(ranking, point_out(data, problems)) if tested else ranking]
    rankings, numbers = [], data.class_numbers(method.target)
    lists = len(numbers) if data.multilabel or len(data.classes) > 2 else 1
    best, least_q = None, np.nan  # Only the extremes are kept, since there may be many classes.
    for number in notes.each("each class", numbers, "class"):
        problems, name = [data.against_rest(number)], data.classes[number]
        barred = None if method.textbook else speak_against(data, number)
        ranking = _ranked(data, problems, method, top, kept, in_order, groups, barred)
        if tested:
            ranking = _with_q(ranking, q := certainty(data, problems, lists))
            least_q = np.fmin(least_q, q.min())
        trace = ranking.trace and ranking.trace | {"class": [name] * len(ranking.trace["step"])}
        if ranking.all_scores is not None:
            best = ranking.all_scores if best is None else np.maximum(best, ranking.all_scores)
        classes = [name] * len(ranking.chosen)
        rankings.append(replace(ranking, classes=classes, trace=trace, all_scores=None))
    point_out_chance(data, least_q)
    return [replace(ranking, all_scores=best) for ranking in rankings]


def _with_q(ranking: Ranking, q: Array) -> Ranking:
    return replace(ranking, q=q[ranking.chosen])


def _ranked(
    data: Labelled,
    problems: list[Problem],
    method: Method,
    top: int | None,
    kept: Array,
    in_order: bool,
    groups: Parts | None,
    barred: Array | None = None,
) -> Ranking:
    """Run a method that uses labels. Only `kept` can bring in a column that is `barred`."""
    is_open = np.ones(len(data.columns), bool) if barred is None else ~barred
    if groups and method.by not in SCORES:
        is_open &= holds_across(groups, problems, method)
    is_open[kept] = True
    if method.by in SCORES:
        scores, whole = _scores(problems, method, groups)
        if len(scores) > 1 and not whole.any() and not method.per_class:
            order = "name" if data.columns.terms or method.textbook else "their best cut, or name"
            notes.notice(f"{data.dataset.name}: every column scores 0, so they go by {order}")
        elif whole.any() and not (scores > 0).any() and not method.per_class:
            notes.notice(f"{data.dataset.name}: nothing holds in most groups, so all rows decide")
        allowed = np.where(is_open, scores, -np.inf)
        if groups:
            chosen = best_first(
                allowed, pa.array(np.argsort(best_columns(problems, whole))), top, kept
            )
        else:
            chosen = best_columns(problems, allowed, top, kept)
        return Ranking(data, chosen, scores[chosen], all_scores=scores)
    columns = np.flatnonzero(is_open)
    if not is_open.any():
        return Ranking(data, columns, np.zeros(0))
    if not is_open.all():
        problems, kept = on_columns(problems, columns), np.searchsorted(columns, kept)
    if method.by in ORDERINGS:
        chosen, scores = ORDERINGS[method.by](problems, method, top, kept)
        return Ranking(data, columns[chosen], scores)
    from textfss.selection.subsets import runner

    found = (runner.forward_order if in_order else runner.search)(problems, method, top, kept)
    return Ranking(data, columns[found.chosen], found.merits, trace=found.trace)


def holds_across(groups: Parts, problems: list[Problem], method: Method) -> Array:
    """Mask the columns that a method which weighs them together may try."""
    held, whole = _scores(problems, replace(method, by="infogain"), groups)
    return (held >= _HELD_SHARE * whole) | (not held.any())


def _scores(problems: list[Problem], method: Method, groups: Parts | None) -> tuple[Array, Array]:
    """Return the problems' mean scores as they hold across any groups, and on all the rows."""

    def score(problem: Problem) -> Array:
        return SCORES[method.by](problem, method)

    sums = np.zeros((2, len(problems[0].columns)))
    for problem in problems:
        whole = score(problem)
        sums += groups.holding(problem, score, whole) if groups else whole, whole
    return sums[0] / len(problems), sums[1] / len(problems)
