"""Draws a nomogram. Everything is placed in points, so that labels can be kept apart."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from textfss.plots.style import COLOURS, FAINT, INK, short, width_of
from textfss.rules.chart import Chart
from textfss.rules.nomogram import Fact, Nomogram
from textfss.runtime.errors import UsageError

WIDTH = 560
TIER = 11  # the height of a row of labels
LABEL_SIZE = 8
MAX_TIERS = 8  # on each side of a line
MAX_LINES = 200
BAND, PADDING = "#F1F1F1", 8  # Every other feature has a band, which holds all its labels.
_TICKS = MaxNLocator(12, steps=[1, 2, 5, 10])
_PROBABILITIES = (0.5, 0.1, 0.9, 0.01, 0.99, 0.3, 0.7, 0.2, 0.8, 0.05, 0.95, 0.4, 0.6, 0.001, 0.999)


def draw(model: Nomogram, facts: Sequence[Fact]) -> Figure:
    if sum(len(chart.lines) for chart in model.charts) > MAX_LINES:
        raise UsageError(
            f"--plot draws at most {MAX_LINES} lines; pass --target, or a smaller --top"
        )
    figure = Figure()
    sheet = _Sheet(figure.add_axes((0, 0, 1, 1)))
    for chart in model.charts:
        _draw_chart(sheet, model, chart, {fact.column: fact.code for fact in facts})
    sheet.axes.set(xlim=(0, WIDTH), ylim=(sheet.y, 0))
    sheet.axes.axis("off")
    figure.set_size_inches(WIDTH / 72, sheet.y / 72)
    return figure


def _draw_chart(sheet: "_Sheet", model: Nomogram, chart: Chart, given: dict[int, int]) -> None:
    lines = [(line, shown) for line in chart.lines if (shown := model.inputs.shown(line.column))]
    points = [np.array(line.scores)[list(shown)] * chart.scale for line, shown in lines]
    if not points:
        return
    measure = "log odds ratios" if model.by == "lor" else "B-squared"
    sheet.title(f"{short(chart.target)} (prior {chart.prior:.3g}), by {measure}")
    ticks = _TICKS.tick_values(min(0, *map(min, points)), max(1, *map(max, points)))
    sheet.use_scale(ticks[0], ticks[-1])
    top = sheet.scale("Points", {float(tick): f"{tick:g}" for tick in ticks})
    total = 0.0
    for (line, shown), line_points in zip(lines, points, strict=True):
        name = (model.inputs.words or model.inputs.columns.names)[line.column]
        code = given.get(line.column, -1)
        place = list(shown).index(code) if code >= 0 else -1
        total += line_points[place] if code >= 0 else 0
        sheet.feature(short(name), line_points, list(shown.values()), place)
    sheet.axes.plot([sheet.x(0)] * 2, [top, sheet.y], color=FAINT, lw=0.7, ls=":", zorder=0)
    low, high = np.multiply(chart.reach(), chart.scale)
    if model.by == "lor":
        reach = chart.total_for(np.log([1 / 1999, 1999])) * chart.scale
        low, high = min(max(low, reach[0]), total, 0), max(min(high, reach[1]), total, 1)
    ticks = _TICKS.tick_values(low, max(high, low + 1))
    sheet.use_scale(ticks[0], ticks[-1])
    sheet.y += TIER
    reading = total if given else None
    sheet.scale("Total points", {float(at): f"{at:g}" for at in ticks}, reading, f"{total:.0f}")
    if model.by == "lor":
        totals = chart.total_for(np.log([p / (1 - p) for p in _PROBABILITIES]))
        pairs = zip((totals * chart.scale).tolist(), _PROBABILITIES, strict=True)
        labels = {at: f"{p:g}" for at, p in pairs if ticks[0] <= at <= ticks[-1]}
        if len(labels) < 3:  # A flat scale passes few round probabilities.
            labels = {float(at): f"{chart.probability(at / chart.scale):.3f}" for at in ticks}
        sheet.scale("Probability", labels, reading, f"{chart.probability(total / chart.scale):.3f}")
    sheet.y += 2 * TIER


class _Sheet:
    """Draws from the top down."""

    def __init__(self, axes: Any) -> None:
        self.axes, self.y, self._is_shaded = axes, 0.0, False
        self._low, self._high = 0.0, 1.0

    def use_scale(self, low: float, high: float) -> None:
        self._low, self._high = low, high

    def x(self, points: Any) -> Any:
        return 20 + (points - self._low) / (self._high - self._low) * (WIDTH - 40)

    def title(self, text: str) -> None:
        self.y += 14
        self.axes.text(0, self.y, text, size=11, weight="bold", va="bottom")
        self.y, self._is_shaded = self.y + 6, False

    def scale(
        self, name: str, labels: dict[float, str], reading: float | None = None, text: str = ""
    ) -> float:
        """Draw a ruler, less the labels that would touch earlier ones, and return its y."""
        y, taken = self.y + 2 * TIER, list[tuple[float, float]]()
        self._rule(name, y, self.x(self._low), self.x(self._high), "bold")
        for points, label in labels.items():
            if _claim(taken, self.x(points), width_of(label, LABEL_SIZE)):
                self.axes.plot([self.x(points)] * 2, [y - 3, y], color=INK, lw=0.8)
                self._label(label, self.x(points), y - TIER + 1)
        if reading is not None:
            self._diamond(self.x(reading), y)
            self._label(text, self.x(reading), y + TIER, color=COLOURS[3], weight="bold")
        self.y = y + TIER * (1 if reading is None else 1.5)
        return y

    def feature(self, name: str, points: Any, ranges: list[str], given: int) -> None:
        """Draw a feature's line. Each label takes the nearest free tier, above it or below."""
        tiers: list[list[tuple[float, float]]] = [[] for _ in range(2 * MAX_TIERS)]
        placed = []
        for code in sorted(
            range(len(points)), key=lambda code: (code != given, -abs(points[code]))
        ):
            label = short(ranges[code], 32)
            width = width_of(label, LABEL_SIZE) * (1.15 if code == given else 1)
            x = float(np.clip(self.x(points[code]), width / 2, WIDTH - width / 2))
            tier = next((at for at, taken in enumerate(tiers) if _claim(taken, x, width)), None)
            if tier is not None:
                placed.append((code, label, x, (tier // 2 + 1) * (1 if tier % 2 else -1)))
        y = self.y + PADDING - TIER * min(level for *_, level in placed)
        bottom = y + PADDING + TIER * max(0, *(level for *_, level in placed))
        self._is_shaded = not self._is_shaded
        paper = BAND if self._is_shaded else "white"
        self.axes.fill_between([0, WIDTH], self.y, bottom, color=paper, lw=0, zorder=-1)
        hidden = f" ({len(points) - len(placed)} unnamed)" if len(placed) < len(points) else ""
        self._rule(name + hidden, y, self.x(points.min()), self.x(points.max()), "normal")
        self.axes.plot(self.x(points), [y] * len(points), "o", ms=3.5, color=COLOURS[0])
        for code, label, x, level in placed:
            ends = [self.x(points[code])] * 2, [y, y + level * TIER - np.sign(level) * 4]
            self.axes.plot(*ends, color="#888888", lw=0.5, zorder=1)
            emphasis = {"color": COLOURS[3], "weight": "bold"} if code == given else {}
            self._label(label, x, y + level * TIER, paper, **emphasis)
        if given >= 0:
            self._diamond(self.x(points[given]), y)
        self.y = bottom

    def _rule(self, name: str, y: float, start: float, end: float, weight: str) -> None:
        self.axes.text(-8, y, name, ha="right", va="center", weight=weight)
        self.axes.plot([start, end], [y, y], color=INK, lw=1)

    def _label(self, text: str, x: float, y: float, paper: str = "white", **style: str) -> None:
        backing = {"facecolor": paper, "edgecolor": "none", "pad": 0.3}
        self.axes.text(x, y, text, ha="center", va="center", size=LABEL_SIZE, bbox=backing, **style)

    def _diamond(self, x: float, y: float) -> None:
        self.axes.plot([x], [y], "D", ms=5.5, color=COLOURS[3], zorder=5)


def _claim(taken: list[tuple[float, float]], middle: float, width: float) -> bool:
    start, end = middle - width / 2 - 3, middle + width / 2 + 3
    if any(start < other_end and other_start < end for other_start, other_end in taken):
        return False
    taken.append((start, end))
    return True
