"""Measures accuracy against the number of features, fitting everything inside each fold."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from time import perf_counter

import numpy as np

from textfss.data.dataset import Dataset
from textfss.data.labels import Classes, labels_per_row
from textfss.data.report import Cell, Report, from_rows
from textfss.data.spelling import with_classes
from textfss.evaluation import splits
from textfss.evaluation.auto import auto_top
from textfss.evaluation.scoring import NO_BETTER, Outcome, Record, smallest_as_good, verdict
from textfss.evaluation.splits import Split, in_memory
from textfss.evaluation.trial import MAJORITY, NONE, Fold
from textfss.io.sheets.options import ReadOptions
from textfss.io.sheets.roles import LABEL_NAMES, refuse_second_role
from textfss.learning.confusion import confusion_report
from textfss.learning.labelled import Labelled
from textfss.learning.leaks import refuse_seen_labels
from textfss.learning.metrics import ACCURACY, AUC, BALANCED, MACRO_F1, NAMES, with_metric
from textfss.learning.quantity import as_classes, class_order
from textfss.options.method import Method
from textfss.options.registry import (
    AUTO,
    BOILERPLATE,
    CRITERIA,
    DEFAULT_FOLDS,
    PROJECTIONS,
    TEXT_LEARNER,
    TRAIN,
    default_learner,
)
from textfss.options.text import TextOptions
from textfss.runtime import notes
from textfss.runtime.errors import DataError, UsageError, counted, listed
from textfss.text.dedupe import dedupe
from textfss.text.passes import as_fitted, term_counts, with_columns
from textfss.text.tfidf import tokenizer_of

TERM_SIZES = (10, 25, 50, 100, 200)
TABLE_SIZES = (1, 2, 3, 5, 10, 20, 50, 100)
SELF = "search"  # the size at which a search stops by itself
ALL = "all"
Size = int | str
Key = tuple[str, str, Size]  # the method, the learner and the size


@dataclass(frozen=True)
class Plan:
    """Says what to evaluate on which rows. With `split`, the ids hold that column."""

    methods: Sequence[str] = ("infogain",)
    top: Sequence[Size] = ()
    learners: Sequence[str] = ()
    folds: int | None = None
    repeats: int | None = None
    split: str | None = None

    def reading(self, options: ReadOptions) -> ReadOptions:
        """Read the split column in place of the ids, which an evaluation never shows."""
        if not (column := self.split):
            return options
        labels = [options.label] if options.label else LABEL_NAMES
        refuse_second_role("--split", column, labels, options.text or ["text"])
        ignored = [*options.ignore, *([options.id] if options.id and options.id != column else [])]
        return replace(options, id=column, id_option="--split", ignore=ignored)


@dataclass(frozen=True)
class Evaluation:
    classes: list[str]
    records: dict[Key, Record]
    metric: str

    def picks(self) -> list[Key]:
        """For each method and learner with several sizes, pick the smallest that is as good."""
        curves: dict[tuple[str, str], dict[int, Record]] = defaultdict(dict)
        for (by, learner, size), record in self.records.items():
            if isinstance(size, int):
                curves[by, learner][size] = record
        several = {key: curve for key, curve in curves.items() if len(curve) > 1}
        return [(*key, smallest_as_good(curve, self.metric)) for key, curve in several.items()]

    def confusion(self) -> Report:
        """Count the first repeat's rows by label and prediction, for the report's best row."""
        _, *tried = self.records
        by, learner, size = best = max(tried, key=lambda key: self.records[key].level(self.metric))
        if len(tried) > 1:
            top = f" --top {_shown(size)}" * (size != SELF)
            notes.notice(f"--confusion is of the best row: --by {by}{top} with {learner}")
        return confusion_report(self.records[best].confusion)

    def report(self, per_class: bool = False) -> Report:
        header = ["method", "top", "accuracy", "macro_f1", "accuracy_sd", "macro_f1_sd", "learner"]
        header += ["features", "seconds", "pick"]
        header += ["class", "precision", "recall", "f1", "rows"] * per_class
        rows: list[list[Cell]] = []
        picks = self.picks()
        for (by, learner, size), record in self.records.items():
            features = round(float(np.mean(record.features)), 1)
            top = round(features) if by in (NONE, MAJORITY) or (by, size) == (TRAIN, SELF) else size
            row: list[Cell] = [by, _shown(top), record.level(ACCURACY), record.level(MACRO_F1)]
            row += [record.spread(ACCURACY), record.spread(MACRO_F1), learner, features]
            row += [round(record.seconds, 3), "yes" if (by, learner, size) in picks else None]
            last = record.level(BALANCED), None if np.isnan(auc := record.level(AUC)) else auc
            figures = zip(self.classes, *(part.tolist() for part in record.by_class()), strict=True)
            rows += [[*row, *of_class, *last] for of_class in (figures if per_class else [()])]
        return from_rows([*header, "balanced_accuracy", "auc"], rows)


def evaluate(
    dataset: Dataset, plan: Plan, method: Method, text: TextOptions, test: Dataset | None = None
) -> Evaluation:
    """Test by folds, by the plan's split, or on `test`. `method` has the shared settings."""
    _check_options(plan, method, test is not None)
    if TRAIN in plan.methods and (plan.learners or text.weight or text.normalize is False):
        notes.notice("--by train does not use --learner, --weight or --no-normalize")
    if test is None:
        _check_recipe(dataset)
    if dataset.kind == "corpus" and (BOILERPLATE in (text.strip or ()) or TRAIN in plan.methods):
        dataset, text = dedupe(dataset) if text.dedupe else dataset, replace(text, dedupe=None)
    else:  # Pass 1 then fits nothing, so it runs once for all the folds.
        dataset = with_columns(dataset, text) if dataset.has_columns else term_counts(dataset, text)
        text = text.after_first_pass()
    dataset = in_memory(with_classes(in_memory(dataset)))
    data = Labelled(dataset, method)
    data.require_classes()
    dataset, problem = in_memory(data.dataset), data.one_problem(method.target)
    sizes_of_classes = data.sizes
    if method.target:
        size = data.sizes[data.class_number(method.target[0])]
        sizes_of_classes = np.array([data.rows - size, size])
    given, classes, method = method, problem.classes, with_metric(method, [sizes_of_classes])
    learners = plan.learners or [default_learner(dataset.is_text, len(classes), plan.methods)]
    relabel = partial(splits.against_rest, classes[0], classes[1]) if method.target else None
    if relabel:
        dataset = in_memory(dataset.map(relabel))
        classes, method = sorted(classes), replace(method, target=())
    parts: Iterable[Split]
    if test is None and not plan.split:
        count, repeats = plan.folds or DEFAULT_FOLDS, plan.repeats or 1
        parts = splits.by_folds(dataset, count, repeats, method)
        total = count * repeats
    else:
        only = _fixed_split(dataset, plan, test)
        if test is not None:
            _check_classes(only.test, data.classes)
        only = replace(only, test=only.test.map(relabel)) if relabel else only
        _point_out_copies(only, method)
        only, classes = _with_labels(only, classes)
        parts, total = [only], 1
    records: dict[Key, Record] = defaultdict(Record)
    sizes: dict[str, list[Size]] = {}
    with notes.progress("evaluating", total, "fold") as advance:
        for number, split in enumerate(parts):
            with notes.muted(notices=number > 0):  # Later folds would say the same again.
                fold = Fold(split, classes, text, method)
                sizes = sizes or {by: _sizes(by, plan, fold) for by in (MAJORITY, *plan.methods)}
                for by, wanted in sizes.items():
                    for learner in {MAJORITY: [""], TRAIN: [TEXT_LEARNER]}.get(by, learners):
                        metric = given.metric if by == TRAIN else method.metric
                        tried = replace(method, by=by, learner=learner, metric=metric)
                        for size, outcome in _outcomes(fold, tried, wanted).items():
                            records[by, str(learner), size].add(outcome, split.repeat)
            advance(1)
    majority, *others = records.values()
    result = Evaluation(classes, dict(records), majority.usable(str(method.metric)))
    figures, is_clear = verdict(others, majority, result.metric)
    if not is_clear:
        notes.notice(f"the best row has {figures}; {NO_BETTER}")
    if picks := [
        f"--top {_shown(size)} for {by} with {learner}" for by, learner, size in result.picks()
    ]:
        notes.tally(picked=f"{', '.join(picks)}, by {NAMES[result.metric]}")
    return result


def _shown(size: Size) -> Size:
    return ALL if size == sys.maxsize else size


def _check_options(plan: Plan, method: Method, has_test: bool) -> None:
    given: dict[str, object] = {"--test": has_test, "--split": plan.split, "--group": method.group}
    given |= {"--folds": plan.folds, "--repeats": plan.repeats}
    names = [name for name, value in given.items() if value]
    if len(names) > 1 and names[0] in ("--test", "--split"):
        raise UsageError(f"{names[0]} fixes the test rows, so {names[1]} does not apply")


def _check_classes(test: Dataset, known: list[str]) -> None:
    found = Classes.of((batch.labels for batch in test.batches), known)
    if unseen := found.ordered()[len(known) :]:
        message = f"{test.name}: no training row has the labels {listed(unseen, 5)}"
        if not found.sizes[: len(known)].any():
            raise DataError(f"{message}; write them as it does: {listed(known, 5)}")
        notes.notice(message)


def _check_recipe(dataset: Dataset) -> None:
    refuse_seen_labels(dataset)
    if any(step.kind in ("tfidf", "discretize", "project") for step in dataset.recipe.steps):
        notes.notice(
            f"{dataset.name}: its columns were fitted on all its rows; raw data is a stricter test"
        )
    elif dataset.recipe.reads_text and tokenizer_of(dataset.recipe).boilerplate:
        notes.notice(
            f"{dataset.name}: its boilerplate was fitted on all its rows; text is a stricter test"
        )


def _point_out_copies(split: Split, method: Method) -> None:
    if seen := splits.seen_in_training(split, method.textbook):
        rows = counted(sum(map(len, split.test.batches)), "test row")
        notes.notice(
            f"{split.test.name}: the training rows hold copies of {seen:,} of its {rows}, "
            "which flatters the result"
        )


def _fixed_split(dataset: Dataset, plan: Plan, test: Dataset | None) -> Split:
    if test is None:
        return splits.by_ids(dataset, plan.split or "")
    return Split(dataset, in_memory(as_fitted(test, dataset)))


def _with_labels(split: Split, classes: list[str]) -> tuple[Split, list[str]]:
    """Drop the test rows that have no label, and add the classes that only test rows have."""
    for side, part in ("training", split.train), ("test", split.test):
        if not any(len(batch.labels.flatten()) for batch in part.batches):
            raise DataError(f"{part.name}: no {side} row has a label")
    known = [
        batch.take(np.flatnonzero(labels_per_row(batch.labels))) for batch in split.test.batches
    ]
    test = in_memory(replace(split.test, batches=known))
    with notes.muted():
        tested = Labelled(as_classes(test)).single().classes
    return replace(split, test=test), sorted({*classes, *tested}, key=class_order(test.recipe))


def _sizes(by: str, plan: Plan, fold: Fold) -> list[Size]:
    if by in (NONE, MAJORITY) or ((by == TRAIN or by in CRITERIA) and not plan.top):
        return [SELF]
    if by == TRAIN:
        if AUTO in plan.top:
            raise UsageError("--by train takes numbers for --top, or all, but not auto")
        return list(dict.fromkeys(plan.top))
    columns = fold.train.columns
    most = len(columns)
    if by in PROJECTIONS:  # They see a column for each value of a nominal.
        most += sum(len(levels) - 1 for levels in columns.levels.values())
    if by == "lda":
        most = min(most, max(len(fold.data.classes) - 1, 1))
    wanted = plan.top or (TERM_SIZES if columns.terms else TABLE_SIZES)
    return list(
        dict.fromkeys(min(size, most) if isinstance(size, int) else size for size in wanted)
    )


def _outcomes(fold: Fold, method: Method, sizes: list[Size]) -> dict[Size, Outcome]:
    method = method if method.by in CRITERIA else replace(method, search=None)
    numbers = [size for size in sizes if isinstance(size, int)]
    found: dict[Size, Outcome] = {}
    if numbers:
        found.update(zip(numbers, fold.outcomes(method, numbers), strict=True))
    if SELF in sizes:
        found[SELF] = fold.outcomes(method, [None])[0]
    if AUTO in sizes:
        started, top = perf_counter(), 1
        if len(fold.data.classes) > 1:
            with notes.muted():
                top = auto_top(fold.train, method, fold.keep)
        found[AUTO] = replace(fold.outcomes(method, [top])[0], seconds=perf_counter() - started)
    return {size: found[size] for size in sizes}
