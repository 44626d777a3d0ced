"""Draws the results of `evaluate` and `compare`."""

from collections import defaultdict
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from textfss.evaluation.compare import Comparison, spearman
from textfss.evaluation.evaluate import SELF, Evaluation, Size
from textfss.evaluation.scoring import Record
from textfss.evaluation.trial import MAJORITY, NONE
from textfss.learning.metrics import ACCURACY, BALANCED, NAMES
from textfss.plots.style import COLOURS, HEADING, INK, look, short

MAX_VECTORS = 200  # points in a panel; more become a bitmap, which keeps SVG and PDF small
_RING: dict[str, Any] = {"marker": "o", "ms": 12, "mfc": "none", "mec": INK, "ls": ""}


def accuracy(result: Evaluation) -> Figure:
    """Draw a line for each method and learner, with one standard error on each side."""
    curves: dict[tuple[str, str], dict[Size, Record]] = defaultdict(dict)
    for (by, learner, size), record in result.records.items():
        curves[by, learner][size] = record
    figure = Figure((7.5, 4.2), layout="constrained")
    axes, picks, metric = figure.add_subplot(), result.picks(), result.metric
    keys: list[Line2D] = []
    counts: set[int] = set()
    methods = [key for key in curves if key[0] != MAJORITY]
    for (by, learner), records in curves.items():
        if by == MAJORITY:
            level = records[SELF].level(metric)
            keys.append(axes.axhline(level, color="#777777", ls=":", label="the majority class"))
            continue
        colour, marker = look(methods.index((by, learner)))
        name = short(f"{'all features' if by == NONE else by}, {learner}")
        if by == NONE:
            keys.append(
                axes.axhline(records[SELF].level(metric), color=colour, ls="--", label=name)
            )
            continue
        style: dict[str, Any] = {"color": colour, "marker": marker, "ms": 5}
        places = {size: _place(size, record) for size, record in records.items()}
        if sizes := sorted(size for size in records if isinstance(size, int)):
            points = [places[size] for size in sizes], [records[size] for size in sizes]
            keys.append(_curve(axes, *points, name, style, metric))
        for size, record in records.items():
            counts.add(round(count := places[size]))
            if isinstance(size, str):
                hollow = style | {"mfc": "white", "ms": 7, "ls": ""}
                keys.append(_curve(axes, [count], [record], f"{name} ({size})", hollow, metric))
            elif (by, learner, size) in picks:
                axes.plot(count, record.level(metric), **_RING)
    if picks:
        keys.append(Line2D([], [], label="the fewest that are as good", **_RING))
    axes.set(xscale="log", xlabel="features", ylabel=NAMES[metric])
    ticks = _apart(sorted(counts))
    axes.set_xticks(ticks, [f"{tick:,}" for tick in ticks])
    axes.minorticks_off()
    if metric in (ACCURACY, BALANCED):
        axes.yaxis.set_major_formatter(_percent)
    axes.grid()
    title = NAMES[metric][0].upper() + NAMES[metric][1:]
    axes.set_title(f"{title} on unseen rows, ± one standard error", weight="bold")
    axes.legend(
        keys,
        [str(key.get_label()) for key in keys],
        loc="upper left",
        bbox_to_anchor=(1.02, 1),
        fontsize=8,
        labelspacing=0.7,
    )
    return figure


def agreement(result: Comparison) -> Figure:
    """Draw a panel for each criterion, with a point for each subset."""
    across = min(len(result.merits), 4)
    down = -(-len(result.merits) // across)
    figure = Figure((max(2.5 * across + 1, 5.5), 2.4 * down + 0.8), layout="constrained")
    sizes = np.array([len(subset) for subset in result.subsets])
    order = np.random.default_rng(0).permutation(len(sizes))  # or large subsets would hide small
    shade: dict[str, Any] = {"c": sizes[order], "cmap": "viridis"}
    shade = shade if np.ptp(sizes) else {"color": COLOURS[0]}
    shade |= {"s": 20 if len(sizes) < 100 else 8, "lw": 0, "rasterized": len(sizes) > MAX_VECTORS}
    for number, (name, merits) in enumerate(result.merits.items()):
        axes = figure.add_subplot(down, across, number + 1)
        dots = axes.scatter(merits[order], result.accuracies[order], **shade)
        pick, rho = result.pick(merits), spearman(merits, result.accuracies)
        axes.plot(merits[pick], result.accuracies[pick], clip_on=False, **_RING)
        axes.set_title("constant" if rho is None else f"Spearman {rho:.2f}", size=9)
        axes.set(xlabel=name, ylabel="" if number % across else "accuracy")
        axes.xaxis.set_major_locator(MaxNLocator(4))
        axes.yaxis.set_major_formatter(_percent)
        axes.tick_params(labelleft=not number % across)
        axes.grid()
    if np.ptp(sizes):
        ticks = MaxNLocator(integer=True)
        figure.colorbar(dots, ax=figure.axes, label="columns", ticks=ticks, aspect=15 * down)
    title = f"{len(sizes):,} subsets; a ring marks the criterion's choice"
    title += f"\nguessing the majority class gets {result.majority:.1%}"
    figure.suptitle(title, **HEADING)
    return figure


def _place(size: Size, record: Record) -> float:
    """Return the number of features to draw a size at. There may be fewer than were asked for."""
    used = min(size, max(record.features)) if isinstance(size, int) else np.mean(record.features)
    return max(float(used), 1)


def _curve(
    axes: Any, counts: Any, records: list[Record], name: str, style: dict[str, Any], metric: str
) -> Any:
    levels, noise = [r.level(metric) for r in records], [r.noise(metric) for r in records]
    axes.errorbar(counts, levels, noise, fmt="none", color=style["color"], lw=0.8, capsize=2)
    return axes.plot(counts, levels, label=name, **style)[0]


def _percent(share: float, place: object) -> str:
    return f"{round(100 * share, 6):g}%"


def _apart(counts: list[int]) -> list[int]:
    """Keep the counts whose labels do not touch on a log scale."""
    kept = counts[:1]
    for count in counts[1:]:
        if count / kept[-1] > (counts[-1] / counts[0]) ** (1 / 12):
            kept.append(count)
    return kept
