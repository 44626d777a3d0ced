"""Draws ranked columns."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, StrMethodFormatter

from textfss.data.dataset import Dataset
from textfss.learning.favour import favoured_classes
from textfss.native import Array
from textfss.options.registry import CRITERIA, ORDERINGS
from textfss.plots.style import COLOURS, FAINT, HEADING, colours_for, look, short
from textfss.runtime.errors import counted
from textfss.selection.ranking import Ranking

MAX_BARS = 100
PANEL_BARS = 50
MAX_CLASSES, CLASS_BARS = 24, 10  # where each class has a ranking of its own
LABEL_SIZE = 8
_CURVE_POINTS = 1_000


def ranking(rankings: Sequence[Ranking], by: str) -> Figure:
    """Draw one ranking as bars, or one for each class."""
    if by in CRITERIA:
        rankings = [replace(ranked, scores=_gains(ranked)) for ranked in rankings]
    first = rankings[0]
    noun = "term" if first.data.columns.terms else "column"
    if len(rankings) > 1:
        panels = [(ranked, slice(CLASS_BARS)) for ranked in rankings[:MAX_CLASSES]]
        title = f"The best {noun}s for {_part(len(panels), len(rankings), 'class')}, by {by}"
    else:
        count = min(len(first.chosen), MAX_BARS)
        step = count if count <= PANEL_BARS else -(-count // 2)
        starts = range(0, count, step) if count else [0]
        panels = [(first, slice(start, start + step)) for start in starts]
        title = f"The best {_part(count, len(first.chosen), noun)}, by {by}"
    across = min(len(panels), 4)
    down, bars = -(-len(panels) // across), max(len(r.chosen[part]) for r, part in panels)
    size = max(6.5, across * (3 if len(rankings) > 1 else 4.6)), down * (0.18 * bars + 0.6) + 0.5
    figure = Figure(size, layout="constrained")
    scores = np.concatenate([[0], *(ranked.scores[part] for ranked, part in panels)])
    scores = scores[np.isfinite(scores)]
    for number, (ranked, part) in enumerate(panels):
        axes = figure.add_subplot(down, across, number + 1)
        _bars(axes, ranked, part, len(rankings) > 1)
        axes.set(ylim=(bars - 0.3, -0.7), xlim=(scores.min() * 1.04, scores.max() * 1.04 or 1))
        if number >= len(panels) - across:
            added = f"the {by} merit of the first, and what each other adds"
            axes.set_xlabel(textwrap.fill(added, 70 // across + 14) if by in CRITERIA else by)
    if by in CRITERIA or by in ORDERINGS:
        title += ", in the order of choice"
    figure.suptitle(title, **HEADING)
    return figure


def falloff(terms: Dataset) -> Figure:
    """Draw corpus Tf*IDF against rank, and name the terms at ranks 1, 10, 100 and so on."""
    figures = terms.columns.terms
    assert figures
    order = np.argsort(-np.array(figures.tfidf), kind="stable")
    scores = np.array(figures.tfidf)[order]
    figure = Figure((6.5, 3.8), layout="constrained")
    axes = figure.add_subplot()
    ranks = np.unique(np.geomspace(1, len(scores), _CURVE_POINTS).round().astype(int))
    axes.plot(ranks, scores[ranks - 1], color=COLOURS[0])
    for rank in 10 ** np.arange(len(str(len(scores)))):
        spot = rank, scores[rank - 1]
        axes.plot(*spot, "o", color=COLOURS[0], ms=4, clip_on=False)
        axes.annotate(
            short(figures.words[order[rank - 1]], 20), spot, (4, 5), "data", "offset points"
        )
    axes.set(xscale="log", xlabel="rank", ylabel="corpus Tf*IDF")
    if scores[-1] > 0:  # on a plain scale, one common term flattens all the rest
        axes.set_yscale("log")
        steps = (1,) if scores[0] > 50 * scores[-1] else (1, 2, 5)
        axes.yaxis.set_major_locator(LogLocator(subs=steps))
        axes.yaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axes.margins(0.07)
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.minorticks_off()
    axes.set_title(f"Tf*IDF of the best {counted(len(scores), 'term')}", weight="bold")
    axes.grid()
    return figure


def _gains(ranking: Ranking) -> Array:
    """Turn the merits of the list so far into what each feature adds. Classes may take turns."""
    owners, gains = np.array(ranking.classes or [""] * len(ranking.scores)), ranking.scores * 1.0
    for owner in np.unique(owners):
        gains[owners == owner] = np.diff(gains[owners == owner], prepend=0)
    return gains


def _bars(axes: Any, ranking: Ranking, part: slice, has_one_class: bool) -> None:
    data, chosen, scores = ranking.data, ranking.chosen[part], ranking.scores[part]
    terms, places = data.columns.terms, np.arange(len(chosen))
    names = [short((terms.words if terms else data.columns.names)[at], 28) for at in chosen]
    classes: Sequence[str | None] = [None] * len(chosen)
    if ranking.classes or terms:
        classes = ranking.classes[part] if ranking.classes else favoured_classes(data, chosen)
    numbers = {name: number for number, name in enumerate(data.classes)}
    palette = colours_for(data.dataset.recipe)
    colours = [look(numbers.get(name or "", 0), palette)[0] for name in classes]
    lengths = np.nan_to_num(scores, posinf=0, neginf=0)
    axes.barh(places, lengths, 0.72, color=colours)
    axes.set_yticks(places, names, size=LABEL_SIZE)
    axes.tick_params(axis="y", length=0)
    axes.xaxis.set_major_locator(MaxNLocator(4))
    axes.spines["left"].set_color(FAINT)
    axes.grid(axis="x")
    if has_one_class:
        axes.set_title(short(classes[0] or "", 26) if len(classes) else "")
    elif any(classes):
        # Each bar names its class, since nobody can match twenty colours to a legend.
        for place, (name, end) in enumerate(zip(classes, lengths.clip(0), strict=True)):
            style = {"size": LABEL_SIZE - 1, "va": "center", "color": "#555555"}
            axes.annotate(
                short(name or "", 26), (end, place), (3, 0), "data", "offset points", **style
            )


def _part(shown: int, whole: int, noun: str) -> str:
    return counted(whole, noun) if shown == whole else f"{shown:,} of {counted(whole, noun)}"
