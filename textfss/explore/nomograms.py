"""Prepares the nomograms. The page adds up points, and reads the probability off their rulers."""

from dataclasses import replace

import numpy as np

from textfss.explore.html import Content, rounded
from textfss.learning.labelled import Labelled
from textfss.options.method import Method
from textfss.rules.chart import Chart
from textfss.rules.nomogram import Nomogram, nomogram
from textfss.runtime.errors import DataError

MAX_CHARTS = 30  # for the largest classes
MAX_RANGES = 100_000  # in all charts; beyond it fewer are offered, though at least two
_LOG_ODDS = np.array([-10, 10])  # the ruler need not go beyond these
_STEP = 0.08  # over so many log odds, a straight line errs by under 0.0001


def charts(data: Labelled, method: Method) -> Content:
    numbers = [n for n in data.class_numbers(method.target) if data.sizes[n] < data.rows]
    largest = sorted(numbers, key=lambda number: -data.sizes[number])[:MAX_CHARTS]
    # Of two classes, the rarer is the one of interest.
    ordered = largest[::-1] if len(largest) == 2 else sorted(largest)
    targets = [data.classes[number] for number in ordered]
    try:
        model = nomogram(data, replace(method, by="lor", target=targets))[0]
    except DataError as error:  # the rest of the page is still of use
        return {"charts": [], "note": str(error)}
    ranges = max(
        sum(len(model.inputs.shown(line.column)) for line in chart.lines) for chart in model.charts
    )
    offered = {data.classes[number] for number in largest[: max(MAX_RANGES // ranges, 2)]}
    note = (
        f"Only the {len(offered)} largest classes are offered." if numbers[len(offered) :] else ""
    )
    shown = [_chart(model, chart) for chart in model.charts if chart.target in offered]
    return {"charts": shown, "note": note, "calibrated": not method.textbook}


def _chart(model: Nomogram, chart: Chart) -> Content:
    inputs, step = model.inputs, _STEP / max(*chart.slopes, _STEP)
    # The scale bends at a total of 0, so that is one of the ruler's marks.
    low, high = np.clip(chart.total_for(_LOG_ODDS), *chart.reach()) / step
    totals = np.arange(np.floor(low) - 1, np.ceil(high) + 1) * step
    return {
        "target": chart.target,
        "prior": chart.prior,
        "lines": [
            {
                "name": (inputs.words or inputs.columns.names)[line.column],
                "ranges": list(shown.values()),
                "points": [rounded(line.scores[code] * chart.scale) for code in shown],
            }
            for line in chart.lines
            if (shown := inputs.shown(line.column))
        ],
        "ruler": {
            "low": totals[0] * chart.scale,
            "high": totals[-1] * chart.scale,
            "probabilities": list(map(rounded, chart.probability(totals).tolist())),
        },
    }
