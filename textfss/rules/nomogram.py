"""Fits nomograms (Možina et al. 2004), which show naive Bayes as points to add up."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from textfss.arrays.offsets import offsets_of
from textfss.arrays.sparse import Sparse
from textfss.arrays.strings import string_array
from textfss.data.columns import DateKind, positions
from textfss.data.dataset import Dataset, DateOrder, Recipe
from textfss.data.labels import tidy
from textfss.data.report import Cell, Report, from_rows
from textfss.io.sheets.numbers import parse_numbers
from textfss.learning.because import because
from textfss.learning.best import targets
from textfss.learning.discretize import Discretize
from textfss.learning.labelled import Labelled
from textfss.learning.model import is_model, model_of
from textfss.learning.range_names import range_names
from textfss.native import Array
from textfss.options.method import Method
from textfss.options.registry import DEFAULT_FEATURES
from textfss.rules.chart import Chart, Line, charts_for
from textfss.rules.model import Inputs, RangeModel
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
class Nomogram(RangeModel):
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

    @property
    def sides(self) -> tuple[str, str] | None:
        return (self.charts[0].target, self.charts[0].rest) if len(self.charts) == 1 else None

    @property
    def outcomes(self) -> list[str]:
        return list(self.sides or (chart.target for chart in self.charts))

    def classify(self, codes: Array, target: str | None, explain: int = 0) -> Report:
        chances = []
        for chart in self.charts:
            scores = (np.append(line.scores, 0)[codes[line.column]] for line in chart.lines)
            chances.append(chart.probability(sum(scores, np.zeros(codes.shape[1]))))
        chances += [1 - chances[0]] if self.sides else []
        best = np.argmax(chances, axis=0)
        report: Report = {"predicted": string_array(self.outcomes).take(best)}
        report["probability"] = np.max(chances, axis=0).tolist()
        if target is not None:
            report["target_probability"] = chances[self.outcomes.index(target)].tolist()
        report["label"] = []
        return report | ({"because": self._because(codes, best, explain)} if explain else {})

    def _because(self, codes: Array, best: Array, count: int) -> pa.Array:
        """Weigh each row's ranges by its class's chart. The rest has the target's, negated."""
        starts = offsets_of(np.array(list(self.inputs.range_counts().values())))
        scores = np.zeros((len(self.charts), starts[-1] + 1))
        for of_chart, chart in zip(scores, self.charts, strict=True):
            for line in chart.lines:
                of_chart[starts[line.column] : starts[line.column + 1]] = line.scores
        ranges = np.where(codes < 0, starts[-1], codes + starts[:-1, None]).T
        parts = Sparse.over(np.vstack([scores, -scores])[best[:, None], ranges])
        names = string_array(self.inputs.facts)
        return because(parts, count, lambda cells: names.take(ranges.ravel()[cells]))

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
                score = lines[fact.column][fact.code] if fact.column in lines else 0.0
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
    asked = _asked(data.dataset, given)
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


def charted(
    dataset: Dataset, method: Method, top: int | None, given: Sequence[str]
) -> tuple[Nomogram, list[Fact], Dataset]:
    """Fit a nomogram, unless the dataset is a saved one. Also return what `--save` writes."""
    if is_model(dataset) and not sum(map(len, (dataset := dataset.stored()).batches)):
        model, facts = _saved(dataset, method, top, given)
        steps = (*dataset.recipe.steps[:-1], model)
        return model, facts, replace(dataset, recipe=replace(dataset.recipe, steps=steps))
    model, facts = nomogram(data := Labelled(dataset, method), method, top, given)
    return model, facts, model.saved(data.dataset)


def _saved(
    fitted: Dataset, method: Method, top: int | None, given: Sequence[str]
) -> tuple[Nomogram, list[Fact]]:
    """Return the charts that a file holds, or those of the targets, with the facts in them."""
    if not isinstance(model := model_of(fitted), Nomogram):
        raise DataError(f"{fitted.name}: it holds a {model.kind} model, and no nomogram")
    if top or method.bins or method.textbook or method.by != model.by:
        raise UsageError(
            f"{fitted.name} is fitted already, so --top, --by, --bins and --textbook do not apply"
        )
    names = [chart.target for chart in model.charts]
    found = positions(names, list(map(tidy, method.target)))
    if None in found:
        unknown = method.target[found.index(None)]
        raise DataError(f"{fitted.name}: no chart for {unknown!r}; there are {listed(names, 25)}")
    charts = [model.charts[at] for at in dict.fromkeys(found) if at is not None]
    asked = _asked(fitted, given).items()
    facts = [_fact(model.inputs, column, value, fitted.recipe) for column, value in asked]
    return replace(model, charts=charts or model.charts), facts


def _asked(dataset: Dataset, given: Sequence[str]) -> dict[int, str]:
    if len(asked := dict(_feature_and_value(dataset, fact) for fact in given)) < len(given):
        raise UsageError("--given names a feature twice")
    return asked


def _feature_and_value(data: Dataset, fact: str) -> tuple[int, str]:
    """A name and a value may both hold `=`. For a term, the value may be left out."""
    names, terms = data.columns.names, data.columns.terms
    splits = [(fact[:at], fact[at + 1 :]) for at, char in enumerate(fact) if char == "="]
    for name, value in splits or ([(fact, "present")] if terms else []):
        wanted = [tidy(name)]
        if terms and wanted[0] not in names:
            wanted = tokenizer_of(data.recipe).terms_of(wanted)[0]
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
