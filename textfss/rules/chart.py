"""Fits the charts of a nomogram, each of which sets one class against the rest."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from textfss.arrays.strings import string_array
from textfss.data.order import best_first
from textfss.learning.labelled import Labelled
from textfss.learning.problem import Problem
from textfss.native import Array
from textfss.options.method import Method
from textfss.rules.calibration import Calibration, calibrations
from textfss.rules.lines import Candidates
from textfss.rules.stream_sample import Sample, sample_of
from textfss.runtime import notes
from textfss.runtime.errors import DataError, listed
from textfss.runtime.locks import cached_property

SAMPLE_CELLS = 1 << 21
SAMPLE_ROWS = 1_000, 10_000  # the least and the most
SHORTLIST = 500  # terms beyond those of a chart, among which its folds choose


@dataclass(frozen=True)
class Line:
    column: int
    scores: list[float]  # for each of its ranges


@dataclass(frozen=True)
class Chart:
    """A chart sets one class against the rest. Its lines come in order of influence."""

    target: str
    rest: str
    prior: float
    lines: list[Line]
    slopes: tuple[float, float] = (1.0, 1.0)  # what a sum below 0, and one above, is worth

    @cached_property
    def scale(self) -> float:
        """Return the points that a score of 1 is worth."""
        return 100 / (max((abs(s) for line in self.lines for s in line.scores), default=0) or 1)

    def probability(self, total: Array | float) -> Array:
        """Return the target's probability, given a sum of log odds ratios."""
        moved = total * np.where(total < 0, *self.slopes)
        return np.exp(-np.logaddexp(0, -np.log(self.prior / (1 - self.prior)) - moved))

    def total_for(self, log_odds: Array) -> Array:
        """Return the sums of log odds ratios that give the target these log odds."""
        moved = log_odds - np.log(self.prior / (1 - self.prior))
        return np.asarray(moved / np.maximum(np.where(moved < 0, *self.slopes), 1e-9))

    def reach(self) -> tuple[float, float]:
        """Return the least and the greatest sum of scores. An unknown value adds 0."""
        lines = [line.scores for line in self.lines]
        return sum(min(*line, 0) for line in lines), sum(max(*line, 0) for line in lines)


def charts_for(
    data: Labelled, numbers: list[int], shared: Problem, method: Method, top: int, asked: list[int]
) -> list[Chart]:
    """Chart these classes, by the cuts of `shared`. Lines name their columns in the data."""
    names, index = string_array(data.columns.names), shared.value_index
    sample = None if method.textbook else sample_of(data, numbers, _sample_size(data))
    indicators = sample and index.indicators(sample.features)
    charts, shortlists, copies = [], [], dict[int, int]()
    for number in numbers:
        if shared.has_target or data.columns.terms:
            tables = data.against_rest(number).tables_by(index)
        else:
            tables = shared.tables.against_rest(number)
        candidates = Candidates(tables, shared, names)
        if sample and indicators:
            best, repeats = candidates.distinct(top, indicators, sample.has_class(number))
            copies |= {copy: of for copy, of in repeats.items() if copy not in asked}
        else:
            best = candidates.best(top)
        lines = _lines(candidates, np.union1d(best, asked).astype(int), method.by)
        prior = float(data.sizes[number] / data.rows)
        charts.append(Chart(data.classes[number], data.rest_of(number), prior, lines))
        if sample and data.columns.terms:
            shortlists.append(np.union1d(candidates.likely(top + SHORTLIST), asked).astype(int))
    if not any(chart.lines for chart in charts):
        raise DataError(
            f"{data.dataset.name}: no feature tells the target from the rest; try --bins 4"
        )
    _name_copies(data, copies)
    if not sample or method.by != "lor":
        return charts
    found = list(_calibrations(shared, sample, numbers, shortlists, top, np.array(asked, int)))
    _doubt(data, [c.target for c, fit in zip(charts, found, strict=True) if not fit.tells])
    return [replace(chart, slopes=fit.slopes) for chart, fit in zip(charts, found, strict=True)]


def _sample_size(data: Labelled) -> int:
    terms = data.columns.terms
    cells_per_row = sum(terms.docs) / terms.documents if terms else len(data.columns)
    return int(np.clip(SAMPLE_CELLS / max(cells_per_row, 1), *SAMPLE_ROWS))


def _lines(candidates: Candidates, chosen: Array, by: str) -> list[Line]:
    index = candidates.tables.coding
    scores = candidates.log_odds_ratios if by == "lor" else candidates.scores(by)
    starts, ends = index.starts, index.starts[1:] - index.has_missing
    lines = [Line(f, scores[starts[f] : ends[f]].tolist()) for f in chosen.tolist()]
    spans = np.array([np.ptp(line.scores) for line in lines])
    return [lines[at] for at in best_first(spans, candidates.names.take(chosen))]


def _calibrations(
    shared: Problem,
    sample: Sample,
    numbers: list[int],
    shortlists: list[Array],
    top: int,
    asked: Array,
) -> Iterator[Calibration]:
    """A table's charts share each fold's cuts. Terms need none, and each chart has its own few."""
    ys = map(sample.has_class, numbers)
    if shared.columns.terms:
        for y, terms in zip(ys, shortlists, strict=True):
            problem = Problem.of(sample.features.take_columns(terms.tolist()), y, ["rest", "class"])
            yield from calibrations(problem, [y], top, np.searchsorted(terms, asked))
    else:
        y = sample.has_class(numbers[0]) if shared.has_target else sample.membership.indices
        yield from calibrations(shared.with_rows(sample.features, y), list(ys), top, asked)


def _name_copies(data: Labelled, copies: dict[int, int]) -> None:
    if copies:
        names = data.columns.terms.words if data.columns.terms else data.columns.names
        notes.notice(
            f"left out near copies of better features: {listed([names[at] for at in copies], 25)}; "
            "--textbook keeps them"
        )


def _doubt(data: Labelled, untold: list[str]) -> None:
    if untold:
        notes.notice(
            f"on held-out rows no feature tells {listed(untold)} from the rest better than chance, "
            "so the probabilities are drawn towards the prior"
        )
    if any(step.uses_labels for step in data.dataset.recipe.steps):
        notes.notice(
            f"{data.dataset.name}: an earlier stage saw all these labels, so the probabilities may "
            "be too sure; for calibrated ones, run nomogram on the raw data"
        )
