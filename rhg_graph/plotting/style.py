"""The look of every figure. Figures are made without pyplot, so none opens a window or lingers."""

import io
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib import font_manager, style
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text
from numpy.typing import ArrayLike

from rhg_graph.core.arrays import Floats
from rhg_graph.errors import warn
from rhg_graph.io.writing import check_extension, written_whole

FIGURE_EXTENSIONS = (".png", ".svg")

INK = "#1c2333"
MUTED = "#6b7385"
FAINT = "#e2e5ec"
# Okabe and Ito's colours, which stay apart for colour-blind readers.
BLUE, ORANGE, GREEN, PURPLE = "#0072b2", "#d55e00", "#009e73", "#cc79a7"
AMBER, SKY = "#e69f00", "#56b4e9"
_HUES = ["#e0526b", "#e2762d", "#c09a12", "#55a63f", "#00a596", "#1f93dc", "#6f76e8", "#bd5cc6"]
_WHEEL = LinearSegmentedColormap.from_list("wheel", [*_HUES, _HUES[0]])

_LOOK: Any = {
    "axes.edgecolor": MUTED,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.labelcolor": INK,
    "axes.prop_cycle": f"cycler(color={[BLUE, ORANGE, GREEN, PURPLE, AMBER, SKY]})",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "figure.dpi": 160,
    "font.size": 10,
    "grid.color": FAINT,
    "grid.linewidth": 0.6,
    "legend.fontsize": 9,
    "legend.frameon": False,
    "svg.fonttype": "none",  # words stay text: searchable, and shown in the viewer's fonts
    "svg.hashsalt": "rhg-graph",  # the same figure gives the same bytes
    "text.color": INK,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
}

# Keywords for any text that holds a user's words, in which `$` must not start a formula.
LITERAL: dict[str, Any] = {"parse_math": False}
_BUNDLED = "DejaVu Sans"


class _NotebookFigure(Figure):
    """A notebook shows a plain Figure only once pyplot has been used."""

    def _repr_png_(self) -> bytes:
        with io.BytesIO() as image:
            self.savefig(image, format="png")
            return image.getvalue()


@contextmanager
def new_figure(width: float, height: float, *, layout: Any = "constrained") -> Iterator[Figure]:
    """An empty figure, sized in inches. The look holds inside the block."""
    with style.context("default"), matplotlib.rc_context(_LOOK), warnings.catch_warnings():
        # matplotlib warns once a character; `use_fonts_for` warns once a figure.
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not")
        figure = _NotebookFigure(figsize=(width, height), layout=layout)
        FigureCanvasAgg(figure)
        yield figure


@contextmanager
def saved_figure(
    path: str | Path, width: float, height: float, *, layout: Any = "constrained"
) -> Iterator[Figure]:
    """A `new_figure` that is written whole to `path` when the block ends."""
    extension = check_extension(path, FIGURE_EXTENSIONS, "a figure")
    with new_figure(width, height, layout=layout) as figure:
        yield figure
        with written_whole(path) as temporary:
            figure.savefig(temporary, metadata={"Date": None} if extension == ".svg" else None)


def angle_colours(theta: ArrayLike) -> Floats:
    """RGB rows around a wheel of even lightness, so that a sector of the disc has one colour."""
    return _WHEEL(np.asarray(theta) / (2 * np.pi) % 1)[..., :3]


def use_fonts_for(texts: Iterable[str], *, embedded: bool) -> None:
    """In a `new_figure`, use the bundled font, then installed ones that add letters of `texts`.

    A picture with its letters `embedded` cannot borrow the viewer's fonts, so gaps are reported.
    """
    missing = set(map(ord, "".join(texts)))
    regular = {
        font.name: font.fname
        for font in font_manager.fontManager.ttflist
        if font.style == "normal" and font.weight == 400 and not font.name.startswith("Last Resort")
    }
    families = []
    for name in [_BUNDLED, *sorted(regular, key=lambda name: ("Sans" not in name, name))]:
        if not missing:
            break
        if found := missing & FT2Font(regular[name]).get_charmap().keys():
            families.append(name)
            missing -= found
    if missing and embedded:
        warn(
            f"No font known to matplotlib has {chr(min(missing))!r}, so some letters are drawn as "
            "boxes. Write .svg or .html, which use the viewer's fonts."
        )
    matplotlib.rcParams["font.family"] = [*families, "sans-serif"]


def size_of(text: Text) -> Floats:
    """Its width and height, in points."""
    return np.maximum(text.get_window_extent().size * 72 / _LOOK["figure.dpi"], 1)


def one_line(text: str, length: int) -> str:
    r"""At most `length` characters, and none that would break a line or an SVG file.

    >>> one_line("a\nb", 9), one_line("abcdef", 4)
    ('a�b', 'abc…')
    """
    short = text if len(text) <= length else text[: length - 1] + "…"
    return "".join("�" if c < " " or c in "\ufffe\uffff" else c for c in short)
