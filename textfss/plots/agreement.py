"""Draws the result of `compare`."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from textfss.evaluation.compare import Comparison, spearman
from textfss.plots.style import COLOURS, HEADING, RING, percent

MAX_VECTORS = 200  # points in a panel; more become a bitmap, which keeps SVG and PDF small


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
        axes.plot(merits[pick], result.accuracies[pick], clip_on=False, **RING)
        axes.set_title("constant" if rho is None else f"Spearman {rho:.2f}", size=9)
        axes.set(xlabel=name, ylabel="" if number % across else "accuracy")
        axes.xaxis.set_major_locator(MaxNLocator(4))
        axes.yaxis.set_major_formatter(percent)
        axes.tick_params(labelleft=not number % across)
        axes.grid()
    if np.ptp(sizes):
        ticks = MaxNLocator(integer=True)
        figure.colorbar(dots, ax=figure.axes, label="columns", ticks=ticks, aspect=15 * down)
    title = f"{len(sizes):,} subsets; a ring marks the criterion's choice"
    title += f"\nguessing the majority class gets {result.majority:.1%}"
    figure.suptitle(title, **HEADING)
    return figure
