"""Fits each class's nomogram as `nomogram --target` does. The page adds up the points."""

from dataclasses import replace

from textfss.explore.packing import Content
from textfss.learning.labelled import Labelled
from textfss.options.method import Method
from textfss.rules.nomogram import nomogram
from textfss.runtime.errors import DataError
from textfss.runtime.parallel import ordered_map

MAX_CHARTS, LEAST_CHARTS = 200, 2
MAX_CELLS = 400_000_000  # read by all the charts, each of which reads the data anew
MAX_RANGES = 100_000  # in all the charts


def charts(data: Labelled, method: Method) -> Content:
    """Chart the largest classes, as many as are quick to fit and small to hold."""
    terms = data.columns.terms
    cells = sum(terms.docs) if terms else data.rows * len(data.columns)
    numbers = sorted(data.class_numbers(method.target), key=lambda number: -data.sizes[number])
    numbers = numbers[: min(max(MAX_CELLS // cells, LEAST_CHARTS), MAX_CHARTS)]
    found, ranges = list[Content](), 0
    for chart in ordered_map(lambda number: _chart(data, method, number), numbers):
        ranges += sum(len(line["ranges"]) for line in chart["lines"])
        if ranges > MAX_RANGES and len(found) >= LEAST_CHARTS:
            break
        found.append(chart)
    return {"charts": found, "isCalibrated": not method.textbook}


def _chart(data: Labelled, method: Method, number: int) -> Content:
    try:
        model = nomogram(data, replace(method, by="lor", target=[data.classes[number]]))[0]
    except DataError:  # No feature tells this class from the rest.
        return {"target": number, "lines": []}
    inputs, (chart,) = model.inputs, model.charts
    lines = [
        {
            "name": (inputs.words or inputs.columns.names)[line.column],
            "ranges": list(shown.values()),
            "scores": [round(line.scores[code], 7) for code in shown],
        }
        for line in chart.lines
        if (shown := inputs.shown(line.column))
    ]
    scales = {"prior": chart.prior, "scale": chart.scale, "slopes": chart.slopes}
    return {"target": number, "lines": lines, **scales}
