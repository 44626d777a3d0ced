"""Draws the result of `evaluate`: each method's curve against the number of features."""

import math
from collections import defaultdict
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import offset_copy

from textfss.evaluation.evaluate import SELF, Evaluation, Size
from textfss.evaluation.scoring import Record
from textfss.evaluation.trial import MAJORITY, NONE
from textfss.learning.metrics import ACCURACY, BALANCED, NAMES
from textfss.plots.style import HEADING, RING, look, percent, short, width_of

MAX_CURVES = 3  # in one plot; more get a panel for each method, or each learner of a lone method
DODGE = 7  # points, over which curves are spread that would otherwise hide each other
_ACROSS = 3
Key = tuple[str, str]  # the method and the learner
Curve = dict[Size, Record]


def accuracy(result: Evaluation) -> Figure:
    """Draw a line for each method and learner, with one standard error on each side."""
    curves: dict[Key, Curve] = defaultdict(dict)
    for (by, learner, size), record in result.records.items():
        curves[by, learner][size] = record
    majority = curves.pop((MAJORITY, ""))[SELF].level(result.metric)
    wholes = {key: curves.pop(key)[SELF] for key in list(curves) if key[0] == NONE}
    panels = _panels(list(curves))
    down = math.ceil(len(panels) / _ACROSS)
    across = math.ceil(len(panels) / down)
    width, height = (5.4, 3.7) if len(panels) == 1 else (3.0, 2.6)
    figure = Figure((across * width + 2.2, down * height + 0.5), layout="constrained")
    grid = figure.subplots(down, across, sharex=True, sharey=True, squeeze=False).ravel()
    names = list(dict.fromkeys(name for panel in panels.values() for name in panel.values()))
    keys: dict[str, Any] = {}
    for axes, (title, panel) in zip(grid, panels.items(), strict=False):
        for key in (key for key in curves if key not in panel):
            counts, records = _line(curves[key])
            axes.plot(counts, [r.level(result.metric) for r in records], color="#D5D5D5", lw=1)
        for at, (key, name) in enumerate(panel.items()):
            shift = DODGE * ((at + 0.5) / len(panel) - 0.5)
            place = offset_copy(axes.transData, figure, shift, units="points")
            keys |= _draw(axes, result, key, curves[key], name, names.index(name), place)
        for at, ((_, learner), record) in enumerate(wholes.items()):
            if not panel or learner in (key[1] for key in panel):
                colour = look(names.index(learner) if learner in names else len(names) + at)[0]
                line = axes.axhline(record.level(result.metric), color=colour, ls="--", lw=1)
                keys[short(f"all features, {learner}")] = line
        axes.set(title=short(title, 30), xscale="log")
        axes.tick_params(labelbottom=True)
        axes.grid()
    for axes in grid[len(panels) :]:
        axes.remove()
    keys |= _frame(grid[: len(panels)], result.metric, majority)
    _name_sizes(grid[0], [pair for curve in curves.values() for pair in curve.items()], width)
    if len(panels) > 1:
        keys["the other panels"] = Line2D([], [], color="#D5D5D5")
    if result.picks():
        keys["the fewest that are as good"] = Line2D([], [], **RING)
    figure.legend(keys.values(), keys, loc="outside right center", fontsize=8, labelspacing=0.7)
    figure.supxlabel("features", size=9, x=across * width / 2 / (across * width + 2.2) + 0.04)
    title = NAMES[result.metric][0].upper() + NAMES[result.metric][1:]
    figure.suptitle(f"{title} on unseen rows, ± one standard error", **HEADING)
    return figure


def _panels(keys: list[Key]) -> dict[str, dict[Key, str]]:
    """Return each panel's title, and the names of its curves."""
    if len(keys) <= MAX_CURVES:
        return {"": {key: short(", ".join(key)) for key in keys}}
    side = int(len({by for by, _ in keys}) == 1)
    panels: dict[str, dict[Key, str]] = defaultdict(dict)
    for key in keys:
        panels[key[side]][key] = short(key[1 - side])
    return panels


def _draw(
    axes: Any, result: Evaluation, key: Key, curve: Curve, name: str, number: int, place: Any
) -> dict[str, Any]:
    """Draw the sizes that were asked for as a line, and one that was chosen as a hollow point."""
    colour, marker = look(number)
    parts = [(name, *_line(curve), colour)]
    chosen = ((size, record) for size, record in curve.items() if isinstance(size, str))
    parts += [(f"{name} ({size})", [_place(size, one)], [one], "white") for size, one in chosen]
    drawn = {}
    for label, counts, records, face in (part for part in parts if part[1]):
        levels = np.array([record.level(result.metric) for record in records])
        noise = np.array([record.noise(result.metric) for record in records])
        style = {"color": colour, "transform": place}
        axes.vlines(counts, levels - noise, levels + noise, lw=0.8, **style)
        style |= {"marker": marker, "mfc": face, "ls": "-" if face == colour else ""}
        (drawn[label],) = axes.plot(counts, levels, label=label, ms=5, **style)
        axes.update_datalim(np.column_stack([[*counts] * 2, [*levels - noise, *levels + noise]]))
    for size in (size for *picked, size in result.picks() if tuple(picked) == key):
        spot = _place(size, curve[size]), curve[size].level(result.metric)
        axes.plot(*spot, transform=place, clip_on=False, **RING)
    return drawn


def _frame(panels: Any, metric: str, majority: float) -> dict[str, Any]:
    """Draw the majority's level, unless it is so far down that it would squash the curves."""
    first = panels[0]
    first.autoscale()
    low, high = first.get_ylim()
    is_share, is_near = metric in (ACCURACY, BALANCED), low - majority < (high - low) / 2
    for axes in panels if is_near else ():
        axes.axhline(majority, color="#777777", ls=":")
    if is_share:
        first.yaxis.set_major_formatter(percent)
    first.set_ylabel(NAMES[metric])
    label = (
        f"the majority class: {majority:.1%}" if is_share else f"the majority class: {majority:.3f}"
    )
    return {label: Line2D([], [], color="#777777", ls=":" if is_near else "")}


def _name_sizes(axes: Any, sizes: list[tuple[Size, Record]], inches: float) -> None:
    """Name the sizes whose labels do not touch on a log scale, and first those asked for."""
    ticks: list[int] = []
    points = 60 * inches / np.log(np.divide(*axes.get_xlim()[::-1]))
    for _, count in sorted(
        (isinstance(size, str), round(_place(size, one))) for size, one in sizes
    ):
        gaps = (points * abs(np.log(count / at)) - width_of(f"{count:,}{at:,}") / 2 for at in ticks)
        if all(gap > 5 for gap in gaps):
            ticks.append(count)
    axes.set_xticks(ticks, [f"{tick:,}" for tick in ticks])
    axes.minorticks_off()


def _line(curve: Curve) -> tuple[list[float], list[Record]]:
    sizes = sorted(size for size in curve if isinstance(size, int))
    return [_place(size, curve[size]) for size in sizes], [curve[size] for size in sizes]


def _place(size: Size, record: Record) -> float:
    """Return the number of features to draw a size at. There may be fewer than were asked for."""
    used = min(size, max(record.features)) if isinstance(size, int) else np.mean(record.features)
    return max(float(used), 1)
