"""Make a small, calibrated linear model from raw text or a table, and say how good it is."""

import sys
from dataclasses import dataclass, replace

import numpy as np

from textfss.arrays.sparse import Sparse, take_rows
from textfss.data.dataset import Dataset
from textfss.data.order import content_hashes, order_of, row_hashes, row_order, shuffled
from textfss.data.packed import Packed
from textfss.data.report import Report
from textfss.evaluation.emphasis import Emphasis, opened, without_unused_tokens
from textfss.evaluation.held_out import Exam, Result
from textfss.evaluation.scoring import is_beyond_luck
from textfss.evaluation.splits import fold_numbers, in_memory
from textfss.evaluation.tuning import Space, Trial, Tuned, encoder, tune
from textfss.learning.best import targets
from textfss.learning.copies import copies_in
from textfss.learning.features import Features
from textfss.learning.folds import stratified_sample
from textfss.learning.labelled import Labelled
from textfss.learning.leaks import seen_labels
from textfss.learning.linear.calibration import decisions
from textfss.learning.linear.encoding import Encoding
from textfss.learning.linear.examples import Examples
from textfss.learning.linear.learner import refuse_too_many
from textfss.learning.linear.model import Linear
from textfss.learning.metrics import ACCURACY, BALANCED, MACRO_F1, NAMES, has_rare_class
from textfss.learning.quantity import as_classes
from textfss.native import Array
from textfss.options.method import Method
from textfss.options.registry import DEFAULT_FOLDS, DEFAULT_MODEL_TERMS, TRAIN
from textfss.options.text import TextOptions
from textfss.runtime import notes
from textfss.runtime.errors import DataError, UsageError, listed
from textfss.runtime.parallel import ordered_map, serial_blas
from textfss.selection.certainty import point_out_leaks
from textfss.selection.groups import Parts
from textfss.selection.ranking import holds_across, kept_columns
from textfss.selection.select import Select
from textfss.text.passes import with_columns

TUNING_CELLS, TUNING_ROWS = 10_000_000, 100_000  # Beyond either, a sample makes the choices.
ENOUGH_HELD_OUT = 3_000  # No further fold is tried once so many rows have been held out.
_HELD_OUT_SCORES, _LEAST_HELD_OUT = 1_000_000, 1_000  # Among many classes, fewer rows are scored.
_LEAST_COST = 0.1  # to which the many rows outside a sample may lower it


@dataclass(frozen=True)
class Trained:
    model: Linear
    fitted: Dataset  # It has the whole recipe, and no rows.
    accuracy: float  # on held-out rows
    majority: float

    def report(self) -> Report:
        return self.model.table(self.fitted.columns)


@dataclass(frozen=True)
class _Task:
    """Each of the classes in `numbers` gets a machine. With a `rest` there is just one."""

    data: Labelled
    numbers: list[int]
    rest: str | None

    @classmethod
    def of(cls, data: Labelled, method: Method) -> "_Task":
        numbers = data.class_numbers(named := targets(data.dataset, method.target))
        if named and len(numbers) > 1 and not data.multilabel:
            raise UsageError("train takes one --target, or none for every class")
        refuse_too_many(len(numbers))
        if not named and len(numbers) == 2 and not data.multilabel:
            numbers = [int(1 - data.sizes[::-1].argmin())]
        if len(numbers) == 1 and data.sizes[numbers[0]] == data.rows:
            raise DataError(f"{data.dataset.name}: every row has the target class")
        if len(numbers) > 1 and data.multilabel and method.metric == BALANCED:
            raise UsageError(
                "--metric balanced would give most rows most labels; use --metric macro-f1"
            )
        return cls(data, numbers, data.rest_of(numbers[0]) if len(numbers) == 1 else None)

    @property
    def names(self) -> list[str]:
        return [self.data.classes[number] for number in self.numbers]

    @property
    def multilabel(self) -> bool:
        return self.data.multilabel and self.rest is None


@serial_blas()
def train(dataset: Dataset, method: Method, text: TextOptions, top: int | None = None) -> Trained:
    """Every choice is made on `dataset` alone. `text` has just what the user gave."""
    chooses_tokens = dataset.kind == "corpus" and not (text.tokens or dataset.recipe.roles.is_split)
    data = Labelled(_as_counts(with_columns(dataset, opened(dataset, text))), method)
    data.require_classes()
    task, dataset = _Task.of(data, method), data.dataset
    if not data.multilabel:
        point_out_leaks(data, data.problems(task.names if task.rest else ()))
    membership = data.membership_in(dataset.batches)
    order = order_of(hashes := row_hashes(dataset.batches), method.seed)
    order = order[np.diff(membership.indptr)[order] > 0]
    sample = _sample(data, membership, order, hashes)
    kept = kept_columns(dataset, text.keep or (), top)
    text = text if chooses_tokens else replace(text, tokens=())
    most = top or (DEFAULT_MODEL_TERMS if dataset.columns.terms else sys.maxsize)
    with notes.progress("training", 2, "step") as advance:
        tuned, exam, encoding, used = _tuned(task, sample, method, text, most, kept)
        advance(1)
        # What suited a sample would let many more rows, or their copies, outweigh the penalty.
        cost = tuned.penalty.cost
        cost = max(cost * sum(map(len, sample.batches)) / len(order), min(cost, _LEAST_COST))
        encode = encoder(encoding, tuned.columns)
        cells = Sparse.stack([*ordered_map(lambda b: encode(b.cells), dataset.batches)])[order]
        examples = Examples(cells, membership[order].take_columns(task.numbers))
        calibration = tuned.result.calibration
        weights = calibration.scaled(examples.weights(replace(tuned.penalty, cost=cost)))
    accuracy, majority = tuned.result.level(ACCURACY), exam.majority
    model = Linear(
        task.names,
        task.rest,
        encoding and encoding.take(tuned.columns),
        Packed.of(weights[:-1].clip(-6e4, 6e4).astype(np.float32 if encoding else np.float16)),
        weights[-1].tolist(),
        calibration.below / calibration.above,
        calibration.offsets.tolist(),
        tuned.result.leanings.tolist(),
        f"held-out accuracy {accuracy:.1%}, against {majority:.1%} for the majority",
        task.multilabel,
    )
    kind = "columns_kept" if encoding else "terms_kept"
    notes.tally(**{kind: f"{len(tuned.columns):,}{used and f' ({used})'}"}, C=f"{cost:.3g}")
    _sum_up(task, tuned.result, exam)
    chosen = Select(TRAIN, dataset.columns.take(tuned.columns.tolist()).plain())
    fitted = model.saved(dataset if encoding else chosen.apply(dataset))
    fitted = without_unused_tokens(fitted, dataset.columns) if chooses_tokens else fitted
    return Trained(model, fitted, accuracy, majority)


def _as_counts(dataset: Dataset) -> Dataset:
    """A model weighs counts in its own way, whatever pass 2 was told."""
    if not (terms := dataset.columns.terms):
        return dataset
    plain = replace(terms, weight="count", normalize=False)
    return replace(dataset, columns=replace(dataset.columns, terms=plain))


def _sample(data: Labelled, membership: Sparse, order: Array, hashes: Array) -> Dataset:
    """Load the labelled rows to tune on. If they are too many, copies go first, unless empty."""
    terms, dataset = data.columns.terms, data.dataset
    if terms and dataset.recipe.reads_text:
        cells_per_row = sum(terms.docs) / terms.documents
    else:
        stored = (b.cells.data if isinstance(b.cells, Sparse) else b.cells for b in dataset.batches)
        cells_per_row = sum(map(np.count_nonzero, stored)) / len(hashes)
    size = int(np.clip(TUNING_CELLS / max(cells_per_row, 1), 2 * len(data.classes), None))
    size = min(size, max(TUNING_ROWS, 2 * len(data.classes)))
    if terms and len(order) > size:
        is_kept = np.hstack([np.diff(Sparse.over(b.cells).indptr) == 0 for b in dataset.batches])
        is_kept[order[np.unique(hashes[order], return_index=True)[1]]] = True
        order = order[is_kept[order]]
    wanted = np.zeros(len(hashes), bool)
    wanted[order[stratified_sample(membership.indices[membership.indptr[order]], size)]] = True
    return in_memory(dataset if wanted.all() else dataset.where(wanted))


def _tuned(
    task: _Task, sample: Dataset, method: Method, text: TextOptions, top: int, kept: Array
) -> tuple[Tuned, Exam, Encoding | None, str]:
    whole, columns = sample.whole(), sample.columns
    sample = replace(sample, batches=[whole])
    order = row_order([whole], method.seed)
    cells, members = take_rows(whole.cells, order), task.data.membership_in([whole])[order]
    emphasis, encoding, compared = None, None, sample
    if columns.terms:
        docs = np.bincount(Sparse.from_matrix(cells).indices, minlength=len(columns))
        emphasis, is_open = Emphasis(sample, text, docs, kept), docs > 0
        if text.min_docs is None:  # A lone phrase predicts nothing, and would quote its document.
            is_open = docs > [" " in name for name in columns.names]
        # Texts that differ only in a ticket's number or a date are copies too.
        words = in_memory(sample.take(emphasis.plain_words().tolist()))
        if len(np.unique(content_hashes(words.whole().cells))) >= 2 * len(task.data.classes) + 2:
            compared = words
    else:
        encoding = Encoding.fit(Features(columns, cells))
        is_open = encoding.tells_rows_apart()
    space = Space(cells, members.take_columns(task.numbers), encoding)
    [folds] = fold_numbers(compared, DEFAULT_FOLDS, 1, method)
    # A stock message would fill its fold, and so decide everything. It is tested once instead.
    copies = copies_in(compared.whole().cells, is_text=compared.is_text)[order]
    keys = shuffled(copies.astype(np.uint64), 0) + content_hashes(space.members)
    counted = np.sort(np.unique(keys, return_index=True)[1])

    def trial(is_held: Array, most: int) -> Trial:
        allowed = is_open & _believable(task, sample, ~is_held, method)
        allowed = np.union1d(np.flatnonzero(allowed if allowed.any() else ~allowed), kept)
        fitted = space.take_rows(np.flatnonzero(~is_held[order])) if is_held.any() else space
        return Trial(fitted, space.take_rows(counted[is_held[order[counted]]][:most]), allowed)

    held_out = np.cumsum(np.bincount(folds[order[counted]]))
    count = len(held_out) if method.group else np.count_nonzero(held_out[:-1] < ENOUGH_HELD_OUT) + 1
    most = max(_HELD_OUT_SCORES // len(task.numbers), _LEAST_HELD_OUT) // int(count)
    everything = trial(np.zeros(len(whole), bool), 0)
    with notes.muted():
        trials = [trial(folds == fold, most) for fold in range(count)]
    truth = Sparse.stack([trial.test.members for trial in trials]).dense()
    sizes = np.bincount(space.members[counted].indices, minlength=len(task.numbers))
    exam = Exam(truth, sizes, len(counted), task.multilabel, method.metric)
    tuned = tune(everything, trials, exam, emphasis, top, kept)
    return tuned, exam, encoding, emphasis.used(tuned.columns) if emphasis else ""


def _believable(task: _Task, sample: Dataset, is_fitted: Array, method: Method) -> Array | bool:
    """Mask the columns that are no noise of many values in these rows, and hold across groups."""
    if not (method.group or sample.columns.levels):
        return True
    with notes.muted():
        data = Labelled(as_classes(sample.where(is_fitted)), method)
    names = [name for name in task.names if name in data.classes]
    if len(data.classes) < 2 or not names:
        return True
    problems = data.problems(names if task.rest or task.multilabel else ())
    is_open = ~np.all([problem.noise for problem in problems], axis=0)
    if not method.group:
        return is_open
    groups = Parts(data)
    if is_fitted.all():
        groups.require_several(sample.name)
    return is_open & holds_across(groups, problems, method)


def _sum_up(task: _Task, result: Result, exam: Exam) -> None:
    name, sizes = task.data.dataset.name, task.data.sizes[task.numbers]
    notes.tally(
        held_out_rows=len(exam.truth),
        held_out_accuracy=f"{result.level(ACCURACY):.1%}",
        majority=f"{exam.majority:.1%}",
    )
    sizes = np.append(sizes, task.data.rows - sizes) if task.rest else sizes
    metric = exam.metric or (BALANCED if has_rare_class(sizes) else ACCURACY)
    metric = MACRO_F1 if exam.multilabel and not exam.metric else metric
    if metric != ACCURACY:
        notes.tally(**{NAMES[metric]: f"{result.level(metric):.3f}"})
    chosen = decisions(result.scores, exam.is_softmax)
    is_missed = (exam.truth.sum(axis=0) >= DEFAULT_FOLDS) & ~chosen.any(axis=0)
    if not is_beyond_luck(*result.over_guessing(), tries=2):
        notes.notice(f"{name}: on held-out rows the model is not clearly better than guessing")
    elif is_missed.any() and not exam.metric:
        missed = [task.names[at] for at in np.flatnonzero(is_missed)]
        notes.notice(
            f"{name}: no held-out row was predicted {listed(missed, 5)}; "
            f"--metric {MACRO_F1 if exam.multilabel else BALANCED} gives rare classes their turn"
        )
    if warning := seen_labels(task.data.dataset):
        notes.notice(warning)
