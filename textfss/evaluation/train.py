"""Make a small, calibrated linear model from raw text or a table, and say how good it is."""

import sys
from dataclasses import dataclass, replace

import numpy as np

from textfss.arrays.sparse import Sparse
from textfss.data.dataset import Dataset
from textfss.data.order import order_of, row_hashes
from textfss.data.packed import Packed
from textfss.data.report import Report
from textfss.evaluation.emphasis import opened, without_unused_tokens
from textfss.evaluation.held_out import Exam, Result
from textfss.evaluation.scoring import is_beyond_luck
from textfss.evaluation.task import Task, tuned_on, tuning_sample
from textfss.evaluation.tuning import encoder
from textfss.learning.labelled import Labelled
from textfss.learning.leaks import seen_labels
from textfss.learning.linear.calibration import decisions
from textfss.learning.linear.examples import Examples
from textfss.learning.linear.model import Linear
from textfss.learning.metrics import ACCURACY, BALANCED, MACRO_F1, NAMES, has_rare_class
from textfss.options.method import Method
from textfss.options.registry import DEFAULT_FOLDS, DEFAULT_MODEL_TERMS, TRAIN
from textfss.options.text import TextOptions
from textfss.runtime import notes
from textfss.runtime.errors import listed
from textfss.runtime.parallel import ordered_map, serial_blas
from textfss.selection.certainty import point_out_leaks
from textfss.selection.ranking import kept_columns
from textfss.selection.select import Select
from textfss.text.passes import with_columns

_LEAST_COST = 0.1  # to which the many rows outside a sample may lower it


@dataclass(frozen=True)
class Trained:
    model: Linear
    fitted: Dataset  # It has the whole recipe, and no rows.
    accuracy: float  # on held-out rows
    majority: float

    def report(self) -> Report:
        return self.model.table(self.fitted.columns)


@serial_blas()
def train(dataset: Dataset, method: Method, text: TextOptions, top: int | None = None) -> Trained:
    """Every choice is made on `dataset` alone. `text` has just what the user gave."""
    chooses_tokens = dataset.kind == "corpus" and not (text.tokens or dataset.recipe.roles.is_split)
    data = Labelled(_as_counts(with_columns(dataset, opened(dataset, text))), method)
    data.require_classes()
    task, dataset = Task.of(data, method), data.dataset
    if not data.multilabel:
        point_out_leaks(data, data.problems(task.names if task.rest else ()))
    membership = data.membership_in(dataset.batches)
    order = order_of(hashes := row_hashes(dataset.batches), method.seed)
    order = order[np.diff(membership.indptr)[order] > 0]
    sample = tuning_sample(data, membership, order, hashes)
    kept = kept_columns(dataset, text.keep or (), top)
    # Tokens that came split or counted are as fixed as those that an option names.
    text = text if chooses_tokens else replace(text, tokens=())
    most = top or (DEFAULT_MODEL_TERMS if dataset.columns.terms else sys.maxsize)
    with notes.progress("training", 2, "step") as advance:
        tuned, exam, encoding, used = tuned_on(task, sample, method, text, most, kept)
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


def _sum_up(task: Task, result: Result, exam: Exam) -> None:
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
