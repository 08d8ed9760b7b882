"""Each topic's share by a field, in a panel of its own."""

import re
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from rhg_graph.plotting import style
from rhg_graph.plotting.style import BLUE, LITERAL, one_line

_PERIOD = re.compile(r"[12]\d{3}(-(0[1-9]|1[0-2])(-[0-3]\d)?)?")
_COLUMNS, _MOST_PANELS, _MOST_CATEGORIES = 4, 48, 20


def draw_shares(rows: list[dict[str, Any]], field: str, noun: str, path: str | Path) -> None:
    """Numbers and dates get a line in a band, and other values a dot on a bar each."""
    topics = [list(own) for _, own in groupby(rows, lambda row: row["topic"])]
    values = [row["value"] for row in topics[0]]
    is_series = len(values) > 3 and all(_is_ordered(value) for value in values)
    sizes = np.array([row["documents"] for row in topics[0]])
    shown = np.sort(np.argsort(-sizes, kind="stable")[: None if is_series else _MOST_CATEGORIES])
    largest = sorted(topics, key=lambda own: -sizes @ [row["share"] for row in own])[:_MOST_PANELS]
    columns = min(_COLUMNS, len(largest))
    lines, height = -(-len(largest) // columns), 1.7 if is_series else 0.8 + 0.2 * len(shown)
    with style.saved_figure(path, 1 + 2.7 * columns, 0.7 + height * lines) as figure:
        texts = [field, *map(str, values), *(own[0]["topic"] for own in largest)]
        style.use_fonts_for(texts, embedded=Path(path).suffix.lower() == ".png")
        panels = figure.subplots(lines, columns, sharex=True, sharey=True, squeeze=False).ravel()
        for axes, own in zip(panels, largest, strict=False):
            axes.set_title(one_line(own[0]["topic"], 32), fontsize=9.5, **LITERAL)
            (_draw_series if is_series else _draw_categories)(axes, [own[at] for at in shown])
            axes.tick_params(labelbottom=True, labelsize=8)
        for axes in panels[len(largest) :]:
            axes.set_axis_off()
        title = f"Each topic's share of the {noun}s, by {one_line(field, 40)}, with 95% intervals"
        if len(largest) < len(topics) or len(shown) < len(values):
            title += f"\nThe largest {len(largest)} topics, and the commonest {len(shown)} values"
        figure.suptitle(title, x=0.01, ha="left", weight="bold", fontsize=11, **LITERAL)


def _is_ordered(value: Any) -> bool:
    """Dates come as 2020, 2020-12 or 2020-12-31."""
    return not isinstance(value, str) or bool(_PERIOD.fullmatch(value))


def _figures(rows: list[dict[str, Any]]) -> np.ndarray:
    return np.array([[row[key] for row in rows] for key in ("share", "low", "high")])


def _draw_series(axes: Axes, rows: list[dict[str, Any]]) -> None:
    values, (share, low, high) = [row["value"] for row in rows], _figures(rows)
    is_dated = isinstance(values[0], str) and len(values[0]) > 4
    places = np.array(values, "datetime64[D]" if is_dated else float)
    axes.fill_between(places, low, high, color=BLUE, alpha=0.18, lw=0)
    axes.plot(places, share, color=BLUE, lw=1.3, marker="o", ms=2)
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    if is_dated:
        axes.tick_params("x", labelrotation=45)
    else:
        axes.xaxis.set_major_locator(MaxNLocator(4, integer=not (places % 1).any()))


def _draw_categories(axes: Axes, rows: list[dict[str, Any]]) -> None:
    (share, low, high), places = _figures(rows), -np.arange(len(rows))
    axes.errorbar(share, places, xerr=[share - low, high - share], fmt="o", ms=4, color=BLUE)
    axes.set_yticks(places, [one_line(str(row["value"]), 20) for row in rows], **LITERAL)
    axes.set_ylim(places[-1] - 0.6, 0.6)
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
