"""Draws rows as points: on a projection's axes, or on a subset's with its spanning tree."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Wedge
from matplotlib.transforms import ScaledTranslation

from textfss.arrays.offsets import offsets_of
from textfss.data.dataset import Dataset
from textfss.evaluation.twosample import two_samples
from textfss.learning.labelled import Labelled
from textfss.learning.problem import Problem
from textfss.native import Array
from textfss.options.method import Method
from textfss.options.registry import DEFAULT_SEED
from textfss.plots.style import COLOURS, FAINT, INK, colours_for, look, short
from textfss.plots.views import TREE_ROWS, Axis, View, map_view, sampled, shown_problem, subset_view
from textfss.runtime.errors import DataError, counted
from textfss.selection.ranking import Ranking

MAX_CLASSES = 20  # the largest; the rest are grey
MAX_VECTORS = 1_500  # more points become one bitmap, which keeps SVG and PDF small
MAX_LEVELS = 30  # named on an axis
_LAYERS = 12
_ACROSS = 5


class _Group(NamedTuple):
    name: str
    rows: Array
    colour: str
    marker: str


def projection(placed: Dataset, seed: int = DEFAULT_SEED) -> Figure:
    """Draw the rows on their axes. If classes outnumber colours, each also gets a small map."""
    view = map_view(placed, seed)
    groups = _groups(view)
    is_flat = len(view.axes) == 2 and not view.axes[1].levels
    down = -(-len(groups) // _ACROSS) if is_flat and len(groups) > len(COLOURS) else 0
    figure = Figure((8.5 if down else 7, 5 + 1.25 * down), layout="constrained")
    parts: Any = figure.subfigures(2, height_ratios=[5, 1.25 * down]) if down else [figure]
    axes = parts[0].add_subplot(projection="3d" if len(view.axes) == 3 else None)
    _points(axes, view, groups)
    outside = _frame(axes, view, trim=len(view.axes) == 2)
    more = f" ({outside:,} far out, not shown)" if outside else ""
    axes.set_title(f"{counted(len(view.y), 'row')}{more}", weight="bold")
    if view.classes and not view.axes[1].levels:
        _legend(axes, groups)
    if down:
        for number, group in enumerate(groups):
            _small_map(parts[1].add_subplot(down, _ACROSS, number + 1), axes, view, group)
    return figure


def subset(ranking: Ranking, method: Method) -> Figure:
    if not len(ranking.chosen):
        raise DataError(
            f"{ranking.data.dataset.name}: no column was chosen, so --plot has none; pass --top"
        )
    problem = shown_problem(ranking.data, method).take_columns(ranking.chosen.tolist())
    return tree(
        problem, COLOURS if problem.has_target else colours_for(ranking.data.dataset.recipe)
    )


def twosample(data: Labelled, targets: Sequence[str]) -> Figure:
    return tree(two_samples(data, targets))


def tree(problem: Problem, colours: Sequence[str] = COLOURS) -> Figure:
    """Draw the tree on one column and the class, on two columns, or on more by principal axes."""
    view = replace(subset_view(sampled(problem, TREE_ROWS)), colours=colours)
    assert view.tree
    figure = Figure((7.5, 5), layout="constrained")
    axes, groups = figure.add_subplot(), _groups(view)
    edges = np.stack([axis.values for axis in view.axes], axis=1)[view.tree.ends]
    crosses = view.tree.crosses(view.y)
    keys = []
    kinds = ("within a class", ~crosses, FAINT), ("between classes", crosses, INK)
    for name, mask, colour in kinds:
        width = 0.9 if mask.sum() < 200 else 0.5
        axes.add_collection(LineCollection(list(edges[mask]), colors=colour, lw=width, zorder=1))
        keys.append(Line2D([], [], color=colour, label=f"{counted(mask.sum(), 'edge')} {name}"))
    _points(axes, view, groups)
    if _pies(axes, view, groups):
        keys.append(Line2D([], [], ls="", label="a pie is the rows on one spot"))
    _frame(axes, view)
    _legend(axes, groups, keys)
    rows = counted(len(problem.y), "row")
    rows = rows if len(view.y) == len(problem.y) else f"a sample of {len(view.y):,} of {rows}"
    columns = counted(len(problem.columns), "term" if problem.columns.terms else "column")
    axes.set_title(f"The spanning tree of {rows}, on {columns}", weight="bold")
    return figure


def _groups(view: View) -> list[_Group]:
    sizes = np.bincount(view.y[view.y >= 0], minlength=len(view.classes))
    most = MAX_CLASSES - (len(sizes) > MAX_CLASSES)
    named = np.sort(np.argsort(-sizes, kind="stable")[:most])
    groups = [
        _Group(
            short(view.classes[number], 26),
            np.flatnonzero(view.y == number),
            *look(place, view.colours),
        )
        for place, number in enumerate(named)
    ]
    if len(rest := np.flatnonzero(~np.isin(view.y, named))):
        name = "the rest" if len(named) < len(sizes) else "no label"
        groups.append(_Group(name, rest, FAINT if groups else COLOURS[0], "o"))
    return groups


def _points(axes: Any, view: View, groups: list[_Group]) -> None:
    count = len(view.y)
    size, opacity = (np.interp(np.log10(count), (2, 5), ends) for ends in ((5.5, 0.8), (0.9, 0.5)))
    # The classes are drawn in turns, so that the last does not bury the others.
    for layer in range(_LAYERS):
        for group in groups:
            if len(rows := group.rows[layer::_LAYERS]):
                spots = (axis.values[rows] for axis in view.axes)
                _dots(axes, spots, group.colour, group.marker, size, opacity, count > MAX_VECTORS)


def _pies(axes: Any, view: View, groups: list[_Group]) -> bool:
    """Cover the rows that share a spot with a pie of their classes. Tell whether there are any."""
    places = np.column_stack([axis.values for axis in view.axes])
    cells = np.round(places / np.maximum(np.ptp(places, axis=0), 1e-300), 6)
    _, firsts, spots, sizes = np.unique(
        cells, axis=0, return_index=True, return_inverse=True, return_counts=True
    )
    counts = np.array([np.bincount(spots[g.rows].ravel(), minlength=len(sizes)) for g in groups])
    for spot in np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes > 1)]:
        inches = np.sqrt(0.03**2 + min(0.03**2, 0.25**2 / sizes.max()) * (sizes[spot] - 1))
        across, up = places[firsts[spot]]
        place = axes.figure.dpi_scale_trans + ScaledTranslation(across, up, axes.transData)
        angles = 90 + 360 * offsets_of(counts[:, spot]) / sizes[spot]
        for group, start, end in zip(groups, angles, angles[1:], strict=False):
            if end > start:
                style: dict[str, Any] = {
                    "color": group.colour,
                    "lw": 0,
                    "clip_on": False,
                    "zorder": 3,
                }
                axes.add_artist(Wedge((0, 0), inches, start, end, transform=place, **style))
    axes.margins(0.05 + 0.03 * (sizes.max() > 20))
    return bool(sizes.max() > 1)


def _dots(
    axes: Any, spots: Any, colour: str, marker: str, size: float, opacity: float, as_bitmap: bool
) -> None:
    style = {"color": colour, "marker": marker, "ms": size, "alpha": opacity}
    axes.plot(*spots, ls="", mew=0, rasterized=as_bitmap, **style)


def _small_map(axes: Any, main: Any, view: View, group: _Group) -> None:
    for rows, colour in (np.arange(len(view.y)), "#DDDDDD"), (group.rows, group.colour):
        spots = (axis.values[rows[:5_000]] for axis in view.axes)
        _dots(axes, spots, colour, "o", 1.3 if len(rows) > 200 else 2.5, 0.8, True)
    axes.set(xlim=main.get_xlim(), ylim=main.get_ylim(), xticks=[], yticks=[])
    axes.set_title(short(group.name, 24), size=8, pad=2)
    axes.spines[:].set_color(FAINT)


def _frame(axes: Any, view: View, trim: bool = False) -> int:
    """Name the axes, and return how many far rows were trimmed lest they squash the others."""
    outside = np.zeros(len(view.y), bool)
    for letter, axis in zip("xyz", view.axes, strict=False):
        axes.set(**{f"{letter}label": short(axis.title, 60)})
        if axis.levels:
            _name_levels(getattr(axes, f"{letter}axis"), axis, letter == "x")
        elif axis.ticks:
            getattr(axes, f"{letter}axis").set_ticks(*zip(*axis.ticks, strict=True))
        elif trim and len(view.y) > 1_000:
            low, high = np.quantile(axis.values, (0.005, 0.995))
            least = max(low - (high - low) / 2, axis.values.min())
            most = min(high + (high - low) / 2, axis.values.max())
            if high > low:
                outside |= (axis.values < least) | (axis.values > most)
                margin = (most - least) * 0.02
                axes.set(**{f"{letter}lim": (least - margin, most + margin)})
    if len(view.axes) == 3:
        axes.set_box_aspect(None, zoom=0.88)
        axes.locator_params(nbins=5)
    return int(outside.sum())


def _name_levels(ruler: Any, axis: Axis, is_horizontal: bool) -> None:
    places = range(0, len(axis.levels), -(-len(axis.levels) // MAX_LEVELS))
    names = [short(axis.levels[place], 24) for place in places]
    slant = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
    is_crowded = is_horizontal and len(names) * max(map(len, names)) > 55
    ruler.set_ticks(places, names, **(slant if is_crowded else {}))


def _legend(axes: Any, groups: list[_Group], more: Any = ()) -> None:
    keys = [Line2D([], [], ls="", color=g.colour, marker=g.marker, mew=0) for g in groups]
    names = [group.name for group in groups] + [key.get_label() for key in more]
    axes.legend([*keys, *more], names, loc="upper left", bbox_to_anchor=(1.02, 1), fontsize=8)
