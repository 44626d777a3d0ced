"""Sets one look for all figures, and colours for the page, which needs no matplotlib."""

from collections.abc import Sequence
from typing import Any

from textfss.data.dataset import Recipe
from textfss.learning.quantity import label_step
from textfss.runtime.errors import printable

# Colour-blind readers can tell these colours of Okabe and Ito's apart. Shapes differ too.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#000000")
SHADES = ("#440154", "#3B528B", "#21918C", "#5EC962", "#E5CF10")  # from viridis, for a quantity
MARKERS = "os^Dv<>PX*"
INK, FAINT = "#222222", "#BBBBBB"
FONT_SIZE = 9
HEADING: dict[str, Any] = {"x": 0.01, "ha": "left", "size": 10, "weight": "bold"}
RING: dict[str, Any] = {"marker": "o", "ms": 12, "mfc": "none", "mec": INK, "ls": ""}
_FALLBACKS = (
    "Noto Sans CJK",
    "Source Han Sans",
    "WenQuanYi",
    "PingFang",
    "Microsoft YaHei",
    "Noto Sans",
)


def settings() -> dict[Any, Any]:
    from matplotlib import font_manager

    installed = sorted({font.name for font in font_manager.fontManager.ttflist})
    others = [name for start in _FALLBACKS for name in installed if name.startswith(start)]
    return {
        "font.family": ["DejaVu Sans", *others[:40], "sans-serif"],
        "font.size": FONT_SIZE,
        "text.parse_math": False,  # users' text stays text
        "text.usetex": False,
        "svg.fonttype": "none",
        "svg.hashsalt": "textfss",
        "savefig.dpi": 150,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": INK,
        "axes.titlelocation": "left",
        "axes.titlesize": 10,
        "axes.axisbelow": True,
        "grid.color": "#E8E8E8",
        "legend.frameon": False,
    }


def colours_for(recipe: Recipe) -> Sequence[str]:
    """Return the classes' colours. The ranges of a quantity go from dark to light."""
    if not (step := label_step(recipe)):
        return COLOURS
    return [SHADES[at * (len(SHADES) - 1) // len(step.cuts)] for at in range(len(step.cuts) + 1)]


def look(number: int, colours: Sequence[str] = COLOURS) -> tuple[str, str]:
    """Return a class's colour and marker. No two of the first 70 share both."""
    return colours[number % len(colours)], MARKERS[number % len(MARKERS)]


def short(text: str, limit: int = 40) -> str:
    text = printable(text)
    return text if len(text) <= limit else f"{text[: limit // 2]}…{text[1 - limit // 2 :]}"


def percent(share: float, place: object) -> str:
    return f"{round(100 * share, 6):g}%"


def width_of(text: str, size: float = FONT_SIZE) -> float:
    """Return the width of the text in points."""
    from matplotlib import rcParams
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import text_to_path

    font = FontProperties(family=rcParams["font.family"], size=size)
    return text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]
