"""Runs a rule learner on each class, and puts what it finds into one list."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from heapq import heappop, heappush

import numpy as np

from textfss.data.report import Report, from_rows
from textfss.learning.best import targets
from textfss.learning.counts import cuts
from textfss.learning.counts.cuts import Cuts
from textfss.learning.counts.value_index import ValueIndex
from textfss.learning.features import Features
from textfss.learning.labelled import Labelled
from textfss.learning.leaks import columns_offered, is_made_from_labels
from textfss.learning.learners.learner import Learner
from textfss.learning.problem import Problem
from textfss.native import Array
from textfss.options.method import Method
from textfss.options.registry import RULE_LEARNERS
from textfss.rules.bits import as_bits, as_mask, without
from textfss.rules.conditions import Conditions, Ranges
from textfss.rules.effort import efforts
from textfss.rules.finder import Finder
from textfss.rules.luck import Guard
from textfss.rules.model import Inputs
from textfss.rules.ruleset import RuleSet, Test, Verdict, rule_text, smoothed
from textfss.runtime import notes
from textfss.runtime.errors import DataError, UsageError, counted
from textfss.selection.certainty import point_out_leaks

_CACHED_CLASSES = 64


@dataclass(frozen=True)
class _Found:
    label: int
    ranges: Ranges
    is_doubtful: bool = False  # chance would give one such rule, or more
    covered: int = 0  # the rows that reach it in the list, and how many of them have its class
    correct: int = 0


@dataclass(frozen=True)
class Learned:
    rules: RuleSet
    columns: list[int]  # the positions of the rules' inputs in the problem
    labels: Array  # the position of each rule's class in the problem
    trace: Report
    dropped: int  # rules that were found, but that chance would give
    doubtful: int  # such rules that are in the list all the same

    def fired(self, features: Features) -> Array:
        return self.rules.fired(self.rules.inputs.codes(features.take_columns(self.columns)))

    def predict(self, features: Features) -> Array:
        return self.labels[self.fired(features)]


class RuleLearner(Learner):
    """Classifies with the rule learner that `method.learner` names, at its defaults."""

    def __init__(self, problem: Problem, method: Method) -> None:
        method = replace(method, by=method.learner or "ripper")
        self._learned = learn(problem, method)
        model = self._learned.rules
        places = {name: place for place, name in enumerate(model.outcomes)}
        self._chances = model.chances[:, [places[name] for name in problem.classes]]

    def predict(self, features: Features) -> Array:
        return self._learned.predict(features)

    def scores(self, features: Features) -> Array:
        return self._chances[self._learned.fired(features)]


def rules(data: Labelled, method: Method) -> Learned:
    if method.objective == "effort" and not method.effort:
        raise UsageError("--objective effort needs --effort COLUMN")
    data.require_classes()
    problem = data.one_problem(targets(data.dataset, method.target))
    if method.effort and len(problem.classes) > 2:
        raise DataError(f"{data.dataset.name}: --effort looks for one class; name it with --target")
    point_out_leaks(data, [problem])
    if is_made_from_labels(data.dataset):
        notes.notice(
            f"{data.dataset.name}: an earlier stage made these data from all the labels, so the "
            "rules may fit these rows better than new ones; for a fair test, use evaluate --learner"
        )
    learned = learn(problem, method, columns_offered(data.dataset))
    count, right = len(learned.rules.rules) - 1, sum(rule.correct for rule in learned.rules.rules)
    if learned.dropped:
        notes.notice(
            f"left out {counted(learned.dropped, 'rule')} that did no better than chance; "
            "--textbook keeps such rules"
        )
    if learned.doubtful:
        notes.notice(
            f"{learned.doubtful:,} of the rules did no better than chance could on {data.rows:,} "
            "rows, given how many were tried"
        )
    if not count:
        notes.notice(
            f"{method.by} found no rule that holds; `ranges` shows what sets a class apart"
        )
    notes.tally(
        rules=count,
        right_on_these_rows=f"{right / data.rows:.1%}",
        majority=f"{problem.sizes.max() / data.rows:.1%}",
    )
    return learned


def learn(problem: Problem, method: Method, offered: int = 0) -> Learned:
    """An earlier stage may have chosen the problem's columns among so many `offered` ones."""
    kind: type[Finder] = RULE_LEARNERS[method.by]
    negation = kind.negation if method.negation is None else method.negation
    # Rules are found without copies, unless each takes its effort, but count all the rows.
    once = problem.distinct() if problem.is_inflated and not method.effort else problem
    value_index = _value_index(once, kind.bins, method.bins)

    def posed(part: Problem) -> tuple[Conditions, Array, Callable[[int], int]]:
        keys = efforts(part.features, method.effort) if method.effort else part.y
        order = np.argsort(keys, kind="stable")
        y = part.y[order]
        # With many classes or rules, the bits of them all would not fit in memory.
        rows_of = lru_cache(_CACHED_CLASSES)(lambda label: as_bits(y == label))
        return Conditions(part, value_index, order, negation), y, rows_of

    tests, y, rows_of = posed(once)
    described = _described(problem, kind)

    found: list[_Found] = []
    tries = tests.effective_among(offered)
    traces, rows, guard = {}, tests.everything, Guard(method, len(y), len(described), tries)
    for label in notes.each(method.by, described, "class"):
        random = np.random.default_rng([method.seed, label])
        finder = kind(tests, rows, rows_of(label), method, random)
        for ranges, is_doubtful in guard.admitted(finder, finder.find() if finder.target else []):
            found.append(_Found(label, ranges, is_doubtful))
            if kind.is_ordered:
                rows = without(rows, tests.within(ranges, rows))
        traces[problem.classes[label]] = finder.trace

    if not guard.holds:
        found = [] if guard.may_drop else [replace(rule, is_doubtful=True) for rule in found]
    if once is not problem:
        tests, y, rows_of = posed(problem)
    listed, rest = _listed(found, rows_of, tests, kind.is_ordered)
    with_rules = described if listed or method.textbook else []
    listed.append(_default(problem, with_rules, y[as_mask(rest, len(y))]))
    wording = _Wording(problem, tests.value_index, (rule.ranges for rule in listed))
    verdicts = [
        Verdict(problem.classes[rule.label], wording.tests(rule.ranges), rule.covered, rule.correct)
        for rule in listed
    ]
    sizes = dict(zip(problem.classes, problem.sizes.tolist(), strict=True))
    if len(sizes) == 2 and (problem.has_target or problem.sizes[1] <= problem.sizes[0]):
        sizes = dict(reversed(sizes.items()))
    model = RuleSet(wording.inputs, method.by, verdicts, sizes)
    labels = [rule.label for rule in listed]
    trace = _trace_report(problem, tests, traces)
    doubts = guard.offered - len(found), sum(rule.is_doubtful for rule in listed)
    return Learned(model, wording.columns, np.array(labels), trace, *doubts)


def _described(problem: Problem, kind: type[Finder]) -> list[int]:
    """Return the classes to find rules for, rarest first."""
    if problem.has_target:
        return [1]
    labels = [c for c in np.argsort(problem.sizes, kind="stable").tolist() if problem.sizes[c]]
    spares_commonest = kind.is_ordered or (len(labels) == 2 and not kind.describes_commonest)
    return labels[:-1] if spares_commonest or len(labels) == 1 else labels


def _listed(
    found: list[_Found], rows_of: Callable[[int], int], tests: Conditions, is_ordered: bool
) -> tuple[list[_Found], int]:
    """Return the rules in order, each with its counts, and the rows that none of them covers.

    Unordered rules go surest first. One that no row of its class reaches is left out.
    """
    rows = tests.everything

    def tried(at: int) -> tuple[tuple[float, int], _Found, int]:
        reached = tests.within(found[at].ranges, rows)
        covered, correct = reached.bit_count(), (reached & rows_of(found[at].label)).bit_count()
        priority = 0 if is_ordered else -smoothed(correct, covered), at
        return priority, replace(found[at], covered=covered, correct=correct), reached

    listed, waiting = [], sorted(tried(at)[0] for at in range(len(found)))
    while waiting:
        before = heappop(waiting)
        now, rule, reached = tried(before[1])
        if now > before:  # Earlier rules took its better rows.
            heappush(waiting, now)
        elif rule.correct:
            listed.append(rule)
            rows ^= reached
    return listed, rows


def _default(problem: Problem, described: list[int], rest: Array) -> _Found:
    """Make the last rule: the commonest class left, but not one that alone has rules."""
    counts = np.bincount(rest, minlength=len(problem.classes)).tolist()
    choices = [label for label in range(len(counts)) if [label] != described]
    label = max(choices, key=lambda label: (counts[label], problem.sizes[label]))
    return _Found(label, {}, covered=len(rest), correct=counts[label])


class _Wording:
    """Restates rules over only the columns that they use, as a model holds them."""

    def __init__(self, problem: Problem, value_index: ValueIndex, rules: Iterable[Ranges]) -> None:
        self.columns = sorted({feature for ranges in rules for feature in ranges}) or [0]
        self.inputs = Inputs.of(problem, value_index, self.columns)
        self._places = {feature: place for place, feature in enumerate(self.columns)}

    def tests(self, ranges: Ranges) -> list[Test]:
        return [Test(self._places[feature], sorted(codes)) for feature, codes in ranges.items()]


def _trace_report(
    problem: Problem, tests: Conditions, traces: dict[str, list[tuple[float, Ranges]]]
) -> Report:
    wording = _Wording(
        problem, tests.value_index, (ranges for trace in traces.values() for _, ranges in trace)
    )
    rows = [
        (label, number, score, rule_text(wording.inputs, wording.tests(ranges)))
        for label, trace in traces.items()
        for number, (score, ranges) in enumerate(trace, 1)
    ]
    return from_rows(("class", "round", "score", "rule"), rows)


def _value_index(problem: Problem, more_bins: int | None, bins: int | None) -> ValueIndex:
    """Return the problem's ranges, with finer ones for a learner that picks among them itself."""
    value_index = problem.value_index
    if value_index.cuts is None or bins or not more_bins:
        return value_index
    levels = problem.columns.level_counts()
    finer = cuts.by_frequency(problem.sorted_columns, levels, more_bins)
    merged = [
        sorted({*value_index.cuts[column], *finer[column]})
        for column in range(len(problem.columns))
    ]
    telling = value_index.missing_is_value
    index = ValueIndex.of_table(levels, value_index.has_missing | telling, Cuts.of(merged), telling)
    if (pooled := value_index.pooled) is None:
        return index
    return index.pooling(index.starts[value_index.feature_of[pooled]] + value_index.codes[pooled])
