"""Degree and clustering as measured, with the RHG's theory over them."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from rhg_graph import theory
from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.kinds import Kind
from rhg_graph.hyperbolic.model import DiscModel
from rhg_graph.plotting.expected_clustering import clustering_by_degree
from rhg_graph.plotting.style import BLUE, INK, MUTED, ORANGE, saved_figure

Layer = dict[str, Any]
Layers = dict[str, Layer]

_POINTS = "points (RHG)", ORANGE, "s"
_BINS, _CURVE_POINTS = 28, 160
# The clustering curve stops where fewer points than this are expected near a degree.
_RARELY = 0.01


def draw_statistics(
    measured: Layers, kind: Kind, model: DiscModel | None, path: str | Path
) -> None:
    """`measured` is the result of `store.statistics.measure`. A hierarchy has no `model`."""
    with saved_figure(path, 10, 4.3) as figure:
        compose(figure, measured, kind, model)


def compose(figure: Figure, measured: Layers, kind: Kind, model: DiscModel | None) -> None:
    left, right = figure.subplots(1, 2)
    left.set(title="Degree distribution", ylabel="share of nodes, $P(k)$", yscale="log")
    right.set(title="Clustering by degree", ylabel="mean clustering, $c(k)$", ylim=(-0.02, 1.03))
    degrees = [row["degree"] for layer in measured.values() for row in layer["by_degree"]]
    low = min(filter(None, degrees), default=1)
    high = max([low, *degrees])
    for axes in (left, right):
        axes.set(xscale="log", xlabel="degree, $k$", xlim=(low / 1.25, high * 1.25))
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 200 * low else (1,)))
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.xaxis.set_minor_formatter(NullFormatter())
    edges = _whole_steps(low, high + 1, _BINS + 1)
    for key, layer in measured.items():
        own = f"{kind.node}s, by their {kind.edge}s", BLUE, "o"
        _draw_layer(left, right, layer, edges, *(_POINTS if key == "rhg" else own))
    left.set_ylim(left.get_ylim())  # the theory's tails fall far below anything measured
    points = measured.get("rhg", {}).get("nodes", 0)
    if model is not None and points > low:
        k = _whole_steps(low, min(high, points - 1), _CURVE_POINTS)
        shares = theory.degree_distribution(k, points, model)
        left.plot(k, shares, c=INK, lw=1, label="RHG theory")
        if model.space_dim == 2:
            k = k[(k > 1) & (points * k * shares > _RARELY)]
            right.plot(k, clustering_by_degree(k, points, model), c=INK, lw=1)
        else:
            note = f"no curve: the theory is for 2 dimensions, not {model.space_dim}"
            right.annotate(note, (0.98, 0.95), xycoords=right, ha="right", size=8, color=MUTED)
    figure.legend(*left.get_legend_handles_labels(), loc="outside lower center", ncols=3)


def _draw_layer(left: Axes, right: Axes, layer: Layer, edges: Integers, *series: str) -> None:
    name, colour, marker = series
    degree, nodes, clustering, error = (
        np.array([row[column] or 0 for row in layer["by_degree"]], float)
        for column in ("degree", "nodes", "clustering", "clustering_error")
    )
    if isolated := int(nodes[degree == 0].sum()):
        name += f", and {isolated:,} of degree 0"

    def binned(values: Floats) -> Floats:
        return np.histogram(degree, edges - 0.5, weights=values)[0]

    look: Any = {"color": colour, "marker": marker, "ms": 4.5, "ls": "none", "alpha": 0.85}
    filled = binned(nodes) > 0
    sizes = binned(nodes)[filled]
    share = sizes / np.diff(edges)[filled] / layer["nodes"]
    left.plot(binned(nodes * degree)[filled] / sizes, share, label=name, **look)

    # Clustering needs two neighbours. Hoeffding's bounds add in squares.
    nodes *= degree > 1
    filled = binned(nodes) > 0
    sums = binned(nodes * degree), binned(nodes * clustering), binned((nodes * error) ** 2) ** 0.5
    k, mean, bound = (total[filled] / binned(nodes)[filled] for total in sums)
    right.errorbar(k, mean, bound if bound.any() else None, elinewidth=0.6, **look)
    if bound.any():
        right.set_title("bars: sampling error, 99%", loc="right", size=8, weight=400, color=MUTED)


def _whole_steps(low: int, high: int, count: int) -> Integers:
    return np.unique(np.geomspace(low, high, count).round().astype(int))
