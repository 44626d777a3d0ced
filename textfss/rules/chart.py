"""Fits the charts of a nomogram, each of which sets one class against the rest."""

from dataclasses import dataclass, replace

import numpy as np

from textfss.arrays.strings import string_array
from textfss.data.order import best_first
from textfss.learning.labelled import Labelled
from textfss.learning.leaks import seen_labels
from textfss.learning.problem import Problem
from textfss.native import Array
from textfss.options.method import Method
from textfss.rules.calibration import Calibration, calibrations
from textfss.rules.lines import Candidates
from textfss.rules.stream_sample import Sample, sample_of
from textfss.runtime import notes
from textfss.runtime.errors import DataError, listed
from textfss.runtime.locks import cached_property
from textfss.runtime.parallel import map_all, serial_blas

SAMPLE_CELLS = 1 << 21
LEAST_ROWS = 1_000
MOST_ROWS = 50_000, 10_000  # for one chart, and for several
MAX_CALIBRATED = 128  # charts
NEAREST = 9
SHORTLIST = 300  # terms beyond those of a chart, among which its folds choose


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


@serial_blas()
def charts_for(
    data: Labelled, numbers: list[int], shared: Problem, method: Method, top: int, asked: list[int]
) -> list[Chart]:
    """Chart these classes, by the cuts of `shared`. Lines name their columns in the data."""
    names, index = string_array(data.columns.names), shared.value_index
    sample = None if method.textbook else _sample(data, numbers)
    indicators = sample and index.indicators(sample.features)
    tried = _spread(data, numbers) if sample and method.by == "lor" else []
    charts, shortlists, copies = [], dict[int, Array](), list[int]()
    for number in numbers:
        if shared.has_target or data.columns.terms:
            tables = data.against_rest(number).tables_by(index)
        else:
            tables = shared.tables.against_rest(number)
        candidates = Candidates(tables, shared, names)
        if sample and indicators:
            best, repeats = candidates.distinct(top, indicators, sample.has_class(number))
            copies += repeats
        else:
            best = candidates.best(top)
        lines = _lines(candidates, np.union1d(best, asked).astype(int), method.by)
        prior = float(data.sizes[number] / data.rows)
        charts.append(Chart(data.classes[number], data.rest_of(number), prior, lines))
        if data.columns.terms and number in tried:
            shortlists[number] = np.union1d(candidates.likely(top + SHORTLIST), asked).astype(int)
    if not any(chart.lines for chart in charts):
        raise DataError(
            f"{data.dataset.name}: no feature tells the target from the rest; try --bins 4"
        )
    _name_copies(data, [at for at in dict.fromkeys(copies) if at not in asked])
    if not (sample and tried):
        return charts
    sample = sample if len(tried) == len(numbers) else _sample(data, tried)
    found = _calibrations(shared, sample, tried, shortlists, top, np.array(asked, int))
    _doubt(data, [data.classes[number] for number, fit in found.items() if not fit.tells])
    return [
        replace(chart, slopes=_slopes(number, found, data.sizes))
        for chart, number in zip(charts, numbers, strict=True)
    ]


def _spread(data: Labelled, numbers: list[int]) -> list[int]:
    """Return the classes to calibrate: all of them, or of very many some of every size."""
    if len(numbers) <= MAX_CALIBRATED:
        return numbers
    by_size = sorted(numbers, key=lambda number: (data.sizes[number], number))
    return [by_size[at] for at in np.linspace(0, len(numbers) - 1, MAX_CALIBRATED).astype(int)]


def _slopes(number: int, found: dict[int, Calibration], sizes: Array) -> tuple[float, float]:
    """Return a class's own slopes, or else the medians of those of the classes nearest in size."""
    if number in found:
        return found[number].slopes
    nearest = sorted(found, key=lambda other: abs(sizes[other] - sizes[number]))[:NEAREST]
    below, above = np.median([found[other].slopes for other in nearest], axis=0).tolist()
    return below, above


def _sample(data: Labelled, numbers: list[int]) -> Sample:
    terms = data.columns.terms
    cells_per_row = sum(terms.docs) / terms.documents if terms else len(data.columns)
    size = np.clip(SAMPLE_CELLS / max(cells_per_row, 1), LEAST_ROWS, MOST_ROWS[len(numbers) > 1])
    return sample_of(data, numbers, int(size))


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
    shortlists: dict[int, Array],
    top: int,
    asked: Array,
) -> dict[int, Calibration]:
    """A table's charts share each fold's cuts. Terms need none, and each chart has its own few."""

    def of_terms(number: int) -> Calibration:
        y, terms = sample.has_class(number), shortlists[number]
        problem = Problem.of(sample.features.take_columns(terms.tolist()), y, ["rest", "class"])
        return calibrations(problem, [y], top, np.searchsorted(terms, asked))[0]

    if shared.columns.terms:
        return dict(zip(numbers, map_all(of_terms, numbers), strict=True))
    ys = list(map(sample.has_class, numbers))
    y = ys[0] if shared.has_target else sample.membership.indices
    problem = Problem.of(sample.features, y, shared.classes, shared.method)
    return dict(zip(numbers, calibrations(problem, ys, top, asked), strict=True))


def _name_copies(data: Labelled, copies: list[int]) -> None:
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
    if seen_labels(data.dataset):
        notes.notice(
            f"{data.dataset.name}: an earlier stage saw all these labels, so the probabilities may "
            "be too sure; for calibrated ones, run nomogram on the raw data"
        )
