"""Farah's experiment: how well does each subset criterion agree with a classifier?"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from time import perf_counter

import numpy as np

from textfss.arrays.strings import string_array
from textfss.data.order import ROUNDING, best_first, tied_for_best
from textfss.data.report import Report, from_rows
from textfss.evaluation.scoring import NO_BETTER, beside, is_beyond_luck, sampling_error
from textfss.learning.counts.contingency import Tables
from textfss.learning.folds import Limit
from textfss.learning.labelled import Labelled
from textfss.learning.leaks import refuse_seen_labels
from textfss.learning.metrics import ACCURACY
from textfss.learning.problem import Problem
from textfss.native import Array
from textfss.options.method import Method
from textfss.options.registry import CRITERIA, DEFAULT_JUDGE, DEFAULT_SUBSETS
from textfss.runtime import notes
from textfss.runtime.errors import listed
from textfss.selection.certainty import certainty, point_out_chance
from textfss.selection.subsets.criterion import Subset
from textfss.selection.subsets.runner import criterion_type

ROWS = Limit(2_000, 1_000)
COLUMNS = Limit(40, 20)
MAX_DRAWN_SIZE = 10
BEST = "best"


@dataclass(frozen=True)
class Comparison:
    """Subsets of the problem's columns, smallest first, and what each judge makes of them."""

    problem: Problem
    subsets: list[Subset]
    accuracies: Array  # (subsets,)
    merits: dict[str, Array]  # (subsets,) for each criterion
    seconds: dict[str, float]

    @property
    def majority(self) -> float:
        """Return the accuracy of guessing the commonest class."""
        return float(self.problem.sizes.max() / self.problem.sizes.sum())

    def report(self) -> Report:
        """Give a row for each criterion, and one for the classifier's best subset."""
        rows = []
        for name, merits in (self.merits | {BEST: self.accuracies}).items():
            pick = self.pick(merits)
            members = ", ".join(self.problem.columns.names[column] for column in self.subsets[pick])
            accuracy, seconds = float(self.accuracies[pick]), round(self.seconds[name], 3)
            lost = round(float(self.accuracies.max()) - accuracy, 12)
            rows.append(
                (
                    name,
                    spearman(merits, self.accuracies),
                    members,
                    accuracy,
                    seconds,
                    len(self.subsets[pick]),
                    lost,
                    self.majority,
                )
            )
        header = "criterion", "spearman", "subset", "accuracy", "seconds", "size", "shortfall"
        return from_rows((*header, "majority"), rows)

    @staticmethod
    def pick(merits: Array) -> int:
        return int(tied_for_best(merits)[0])


def compare(
    data: Labelled,
    method: Method,
    by: Sequence[str] = (),
    size: int | None = None,
    count: int = DEFAULT_SUBSETS,
) -> Comparison:
    """Compare on all subsets, or all of one size. If there are more than `count`, draw so many."""
    refuse_seen_labels(data.dataset)
    data.require_classes()
    whole = data.one_problem(method.target).distinct()
    problem = narrowed(whole, method)
    if len(problem.columns) < len(whole.columns):  # The best of many columns of noise do well.
        point_out_chance(data, certainty(data, [whole]).min())
    subsets = subsets_to_try(len(problem.columns), size, count, np.random.default_rng(method.seed))
    result = _judged(problem, method, by, subsets)
    best, guessed = float(result.accuracies.max()), result.majority
    error = sampling_error(ACCURACY, (best + guessed) / 2, problem.sizes)
    if not is_beyond_luck(best - guessed, error, len(subsets)):
        notes.notice(f"the best subset has {beside(ACCURACY, best, guessed)}; {NO_BETTER}")
    return result


def narrowed(problem: Problem, method: Method) -> Problem:
    """Cut a problem down to the rows and columns that every judge gets, with columns by name."""
    names = string_array(problem.columns.names)
    chosen = np.arange(len(names))
    if (width := method.shortlist or COLUMNS.of(len(names))) < len(names):
        notes.notice(
            f"subsets are of the best {width:,} of {len(names):,} columns by InfoGain, which "
            "flatters their accuracies; --shortlist changes that"
        )
        chosen = best_first(problem.scored(Tables.information), names, width)
    problem = problem.take_columns(sorted(chosen.tolist(), key=problem.columns.names.__getitem__))
    return problem.sampled(method.rows, ROWS, "the comparison")


def _judged(
    problem: Problem, method: Method, by: Sequence[str], subsets: list[Subset]
) -> Comparison:
    names = list(by) or [name for name in CRITERIA if name != "wrapper"]
    judges = {name: replace(method, by=name, learner=None) for name in names}
    if slow := [n for n in names if not by and not criterion_type(judges[n]).suits(problem)]:
        notes.notice(f"left out {listed(slow)}: too slow with so many classes or nominal values")
        judges = {name: judge for name, judge in judges.items() if name not in slow}
    learner = method.learner or DEFAULT_JUDGE
    judges[BEST] = replace(method, by="wrapper", learner=learner, metric=ACCURACY)
    merits, seconds = {}, {}
    with notes.progress("comparing", len(judges) * len(subsets), "subset") as advance:
        for name, judge in judges.items():
            started = perf_counter()
            criterion, merits[name] = criterion_type(judge)(problem, judge), np.empty(len(subsets))
            for position, subset in enumerate(subsets):
                merits[name][position] = criterion.merit(subset)
                advance(1)
            seconds[name] = perf_counter() - started
    notes.tally(subsets=len(subsets))
    return Comparison(problem, subsets, merits.pop(BEST), merits, seconds)


def spearman(one: Array, other: Array) -> float | None:
    """Return Spearman's rank correlation of two vectors, or None where either is constant."""
    ranks = [_centred_ranks(values) for values in (one, other)]
    scale = math.sqrt((ranks[0] @ ranks[0]) * (ranks[1] @ ranks[1]))
    return float(ranks[0] @ ranks[1] / scale) if scale else None


def _centred_ranks(values: Array) -> Array:
    """Values that differ only by rounding share their mean rank."""
    order = np.argsort(values)
    rises = np.diff(values[order]) > ROUNDING * np.abs(values[order][1:])
    tier = np.append(0, np.cumsum(rises))
    sizes, ranks = np.bincount(tier), np.empty(len(values))
    ranks[order] = (np.cumsum(sizes) - sizes / 2)[tier]
    return ranks - len(values) / 2


def subsets_to_try(
    columns: int, size: int | None, count: int, random: np.random.Generator
) -> list[Subset]:
    sizes = [min(size, columns)] if size else list(range(1, columns + 1))
    if sum(math.comb(columns, k) for k in sizes[:64]) <= count:
        return [subset for k in sizes for subset in combinations(range(columns), k)]
    if not size and sum(math.comb(columns, k) for k in sizes[:MAX_DRAWN_SIZE]) > 2 * count:
        sizes = sizes[:MAX_DRAWN_SIZE]
    notes.notice(f"a sample of {count:,} subsets is compared; --subsets changes that")
    drawn: set[Subset] = set()
    while len(drawn) < count:
        drawn.add(
            tuple(sorted(random.choice(columns, random.choice(sizes), replace=False).tolist()))
        )
    return sorted(drawn, key=lambda subset: (len(subset), subset))
