"""Fits nomograms (Možina et al. 2004), which show naive Bayes as points to add up."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from textfss.arrays.strings import string_array
from textfss.data.columns import DateKind, positions
from textfss.data.dataset import DateOrder, Recipe
from textfss.data.labels import tidy
from textfss.data.report import Cell, Report, from_rows
from textfss.io.sheets.numbers import parse_numbers
from textfss.learning.best import targets
from textfss.learning.discretize import Discretize
from textfss.learning.labelled import Labelled
from textfss.learning.range_names import range_names
from textfss.native import Array
from textfss.options.method import Method
from textfss.options.registry import DEFAULT_FEATURES
from textfss.rules.chart import Chart, Line, charts_for
from textfss.rules.model import Inputs, Model
from textfss.runtime import notes
from textfss.runtime.errors import DataError, UsageError, listed
from textfss.selection.certainty import point_out_leaks
from textfss.text.tfidf import tokenizer_of

_PRESENCE = {"present": 1, "yes": 1, "true": 1, "1": 1, "absent": 0, "no": 0, "false": 0, "0": 0}


@dataclass(frozen=True)
class Fact:
    column: int
    code: int  # its range, or -1 for a value that is in none
    name: str  # of that range, or else of the value


@dataclass(frozen=True)
class Nomogram(Model):
    kind = "nomogram"

    by: str
    charts: list[Chart]

    def __post_init__(self) -> None:
        lines = [line for chart in self.charts for line in chart.lines]
        sizes = self.inputs.range_counts()
        fits = all(len(line.scores) == sizes.get(line.column) for line in lines)
        has_scales = all(0 < chart.prior < 1 and min(chart.slopes) >= 0 for chart in self.charts)
        if not (fits and self.charts and has_scales):
            raise ValueError("the nomogram does not fit the columns")

    def describe(self) -> str:
        targets = listed([chart.target for chart in self.charts])
        return f"for {targets}, on {len(self.inputs.columns):,} features"

    def classify(self, codes: Array) -> Report:
        chances = []
        for chart in self.charts:
            scores = (np.append(line.scores, 0)[codes[line.column]] for line in chart.lines)
            chances.append(chart.probability(sum(scores, np.zeros(codes.shape[1]))))
        names = [chart.target for chart in self.charts]
        extra: Report = {}
        if len(self.charts) == 1:
            extra = {"target_probability": chances[0].tolist()}
            names, chances = [*names, self.charts[0].rest], [chances[0], 1 - chances[0]]
        predicted = np.array(names, object)[np.argmax(chances, axis=0)].tolist()
        return {"predicted": predicted, "probability": np.max(chances, axis=0).tolist(), **extra}

    def table(self) -> Report:
        """Report each range's points, and the probability where nothing else is known."""
        rows = [
            self._row(chart, line.column, name, line.scores[code], line.scores[code])
            for chart in self.charts
            for line in chart.lines
            for code, name in self.inputs.shown(line.column).items()
        ]
        return from_rows(self._header(), rows)

    def what_if(self, facts: Sequence[Fact]) -> Report:
        """Report the probability after each fact in turn, and what that fact gained."""
        rows = []
        for chart in self.charts:
            lines, total = {line.column: [*line.scores, 0.0] for line in chart.lines}, 0.0
            for fact in facts:
                score = lines[fact.column][fact.code]
                gain = chart.probability(total + score) - chart.probability(total)
                total += score
                more = float(gain) if self.by == "lor" else None, total * chart.scale
                rows.append([*self._row(chart, fact.column, fact.name, score, total), *more])
        return from_rows([*self._header(), "gain", "total_points"], rows)

    def _header(self) -> list[str]:
        word = ["word"] if self.inputs.words else []
        return ["feature", "range", "points", "probability", "class", self.by, *word]

    def _row(self, chart: Chart, column: int, name: str, score: float, total: float) -> list[Cell]:
        probability = float(chart.probability(total)) if self.by == "lor" else None
        word = self.inputs.words[column : column + 1] if self.inputs.words else []
        feature = self.inputs.columns.names[column]
        return [feature, name, score * chart.scale, probability, chart.target, score, *word]


def nomogram(
    data: Labelled, method: Method, top: int | None = None, given: Sequence[str] = ()
) -> tuple[Nomogram, list[Fact]]:
    """Fit a nomogram on the `top` features by InfoGain, and on those that `given` names.

    Without a target it is for the rarer of two classes, or for each of many. Unless the method is
    `textbook`, near copies of a feature are passed over, and probabilities are calibrated.
    """
    data.require_classes()
    named = targets(data.dataset, method.target)
    numbers = data.class_numbers(named)
    if not named and len(numbers) == 2 and not data.multilabel:
        numbers = [int(1 - data.sizes[::-1].argmin())]
        notes.notice(f"the target is the rarer class, {data.classes[numbers[0]]!r}; see --target")
    if (data.sizes[numbers] == data.rows).any():
        raise DataError(
            f"{data.dataset.name}: every row has the target class; name another --target"
        )
    asked = dict(_feature_and_value(data, fact) for fact in given)
    if len(asked) < len(given):
        raise UsageError("--given names a feature twice")
    # All charts of a table must read it by the same cuts.
    shared = (
        data.against_rest(numbers[0]) if len(numbers) == 1 or data.multilabel else data.single()
    )
    point_out_leaks(data, [shared])
    fitted = charts_for(data, numbers, shared, method, top or DEFAULT_FEATURES, list(asked))
    used = sorted({line.column for chart in fitted for line in chart.lines})
    inputs = Inputs.of(shared, shared.value_index, used)
    places = {column: place for place, column in enumerate(used)}
    charts = [
        replace(chart, lines=[Line(places[line.column], line.scores) for line in chart.lines])
        for chart in fitted
    ]
    if len(charts) == 1:
        notes.tally(prior=f"{charts[0].prior:.4g}")
    facts = [
        _fact(inputs, places[column], value, data.dataset.recipe) for column, value in asked.items()
    ]
    return Nomogram(inputs, method.by, charts), facts


def _feature_and_value(data: Labelled, fact: str) -> tuple[int, str]:
    """A name and a value may both hold `=`. For a term, the value may be left out."""
    names, terms = data.columns.names, data.columns.terms
    splits = [(fact[:at], fact[at + 1 :]) for at, char in enumerate(fact) if char == "="]
    for name, value in splits or ([(fact, "present")] if terms else []):
        wanted = [tidy(name)]
        if terms and wanted[0] not in names:
            wanted = tokenizer_of(data.dataset.recipe).terms_of(wanted)[0]
        if len(wanted) == 1 and (column := positions(names, wanted)[0]) is not None:
            return column, tidy(value)
    if terms:
        raise UsageError(f"--given {fact!r} is not one of the terms, which are {listed(names)}")
    raise UsageError(f"--given {fact!r} is not FEATURE=VALUE with one of {listed(names)}")


def _fact(inputs: Inputs, column: int, value: str, recipe: Recipe) -> Fact:
    name, ranges = inputs.columns.names[column], inputs.ranges(column)
    code = _PRESENCE.get(value.lower()) if inputs.words else positions(ranges, [value])[0]
    if code is None and (numeric := _as_numbers(inputs, column, recipe)):
        cuts, kind = numeric
        if not np.isnan(number := _number(value, kind, recipe.roles.dates.get(name, "ymd"))):
            code = int(np.searchsorted(cuts, number))
            if name in inputs.columns.levels:
                code = ranges.index(range_names(cuts, kind)[code])
    if code is None and not value:
        code = inputs.missing_code(column)
    if code is not None and code not in inputs.pooled.get(name, ()):
        if len(ranges) == 1:
            notes.notice(f"{name!r} has only one range, so it adds 0 points; --bins cuts numbers")
        return Fact(column, code, ranges[code])
    if inputs.unseen_code(column) < 0:
        notes.notice(
            f"{name!r} has no value {value!r}, so it adds 0; it has {listed(ranges)}"
            if code is None
            else f"the value {value!r} of {name!r} tells no more than chance, so it adds 0"
        )
    return Fact(column, inputs.unseen_code(column), value)


def _as_numbers(
    inputs: Inputs, column: int, recipe: Recipe
) -> tuple[list[float], DateKind | None] | None:
    """Return the cuts and any kind of date of a column of numbers, which a stage may have cut."""
    name = inputs.columns.names[column]
    if not inputs.words and name not in inputs.columns.levels:
        return inputs.cuts[column], inputs.columns.dates.get(name)
    for step in reversed(recipe.steps):
        if isinstance(step, Discretize) and name in set(step.columns.names) - {
            *step.columns.levels
        }:
            return step.cuts[step.columns.names.index(name)], step.columns.dates.get(name)
    return None


def _number(value: str, kind: DateKind | None, order: DateOrder) -> float:
    if kind is None:
        return float(parse_numbers(string_array([value])).values[0, 0])
    from textfss.io.sheets.dates import parse_date

    seconds = parse_date(value, kind, order)
    return np.nan if seconds is None else seconds
