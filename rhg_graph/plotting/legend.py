"""The legend of a figure's colours: a column to the right of the disc. Lengths are in points."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from rhg_graph.plotting.colouring import Colouring
from rhg_graph.plotting.style import INK, MUTED, one_line

_BAR_HEIGHT, _BAR_WIDTH = 180, 12
_LONGEST_TEXT = 26
_LOOK: Any = {"ncols": 2, "alignment": "left", "fontsize": 11, "labelspacing": 0.8}
_LOOK |= {"columnspacing": 0, "handlelength": 1, "borderpad": 0, "borderaxespad": 0}
_LOOK |= {"title_fontproperties": {"size": 12, "weight": "bold"}}


def draw_legend(axes: Axes, colouring: Colouring, left: float) -> float:
    """Draw from x = `left`, centred on y = 0, and return the x at which the legend ends."""
    title, entries, top = one_line(str(colouring.attribute), _LONGEST_TEXT), colouring.entries, 0.0
    if colouring.scale is not None:
        top = -_BAR_HEIGHT / 2
        bar = axes.inset_axes((left, top, _BAR_WIDTH, _BAR_HEIGHT), transform=axes.transData)
        bar.imshow(colouring.scale[:, None], origin="lower", extent=(0, 1, 0, 1), aspect="auto")
        bar.set_title(title, size=12, pad=12)
        bar.set(xticks=[], frame_on=False)
        bar.tick_params(left=False, labelleft=False, right=True, labelright=True, grid_alpha=0)
        bar.set_yticks(*zip(*colouring.ticks, strict=True), size=11, color=INK)
    if entries:
        # The second column has no swatches, and holds the counts.
        colours = [*(colouring.palette[each.shade] for each in entries), *["none"] * len(entries)]
        axes.legend(
            [Line2D([], [], ls="", marker="o", ms=9, mew=0, c=colour) for colour in colours],
            [one_line(x.text, _LONGEST_TEXT) for x in entries] + [f"{x.count:,}" for x in entries],
            title=None if top else title,
            loc="upper left" if top else "center left",
            bbox_to_anchor=(left, top - _BAR_WIDTH),
            bbox_transform=axes.transData,
            labelcolor=[INK] * len(entries) + [MUTED] * len(entries),
            **_LOOK,
        )
    corner = (axes.get_tightbbox() or axes.bbox).max
    return float(axes.transData.inverted().transform(corner)[0])
