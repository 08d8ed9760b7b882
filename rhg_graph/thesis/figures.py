"""The thesis's own figures, with theory over simulation, and those of the tests that it lacks."""

import io
import textwrap
from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import Circle
from matplotlib.ticker import LogLocator, NullLocator

from rhg_graph.hyperbolic.geometry import poincare_arc
from rhg_graph.plotting import style
from rhg_graph.plotting.style import AMBER, BLUE, FAINT, INK, LITERAL, MUTED, ORANGE, SKY, one_line
from rhg_graph.thesis.findings import Benchmark, Curve, Findings
from rhg_graph.thesis.published import TUNING_SETS
from rhg_graph.thesis.rows import DISC_COUNTS, JUDGED_BALL, SPACE_DIMS
from rhg_graph.thesis.verdicts import deciding_sets
from rhg_graph.vectors.options import DEFAULT_DIM

_THEORY_LINES = ((INK, "-"), (ORANGE, "--"))
_NEARLY_RIM = 1 - 1e-6
QUALITY, BY_DIMENSION = "quality-by-discs.png", "quality-by-dimension.png"
NETWORKS = {
    "words": "Word graph",
    "rewired": "Word graph, rewired",
    "rhg": "The thesis's RHG",
    "fitted": "Fitted RHG",
}
FEWEST_DISCS = f"discs-{DISC_COUNTS[0]}"
_COLOURS = {"words": ORANGE, "rewired": AMBER, "rhg": BLUE, "fitted": style.GREEN}
_BASELINES = {"sgns": ("SGNS (word2vec)", INK, "--"), "ppmi": ("PPMI + SVD", style.PURPLE, ":")}
_SERIES_LOOKS: Any = {"color": BLUE, "marker": "o"}, {"color": ORANGE, "marker": "s"}
_MOST_PANELS = 3


def geodesics(figure: Figure, findings: Findings) -> None:
    axes = figure.subplots()
    axes.add_patch(Circle((0, 0), 1, facecolor="none", edgecolor=MUTED))
    for radius in (1, 2, 3):
        axes.add_patch(Circle((0, 0), np.tanh(radius / 2), facecolor="none", edgecolor=FAINT))
    ends = _NEARLY_RIM * np.exp(1j * np.radians([215, 325]))
    _draw_line(axes, ends, color=ORANGE, linewidth=2.2, label="a line")
    # Diameters, carried by the isometry z ↦ (z + p)/(1 + p̄z) to lines through p.
    point = 0.3j
    for number, angle in enumerate(np.radians([-44, -22, 0, 22, 44])):
        diameter = _NEARLY_RIM * np.exp(1j * angle) * np.array([1, -1])
        ends = (diameter + point) / (1 + np.conj(point) * diameter)
        label = None if number else "lines through one point that never meet it"
        _draw_line(axes, ends, color=BLUE, linewidth=1.3, label=label)
    axes.plot(point.real, point.imag, "o", color=INK)
    axes.set(xlim=(-1.03, 1.03), ylim=(-1.03, 1.03), aspect="equal")
    axes.set_axis_off()
    axes.set_title("Geodesics on the Poincaré disc", loc="center")
    figure.legend(loc="outside lower center", ncols=2)


def distances(figure: Figure, findings: Findings) -> None:
    axes = figure.subplots()
    axes.set(title="Distances in the RHG", xlabel="distance X between two points", ylabel="density")
    _draw_curve(axes, findings.simulations.distances)


def pmi_and_distance(figure: Figure, findings: Findings) -> None:
    axes, both = figure.subplots(), findings.pmi
    width = both.x[1] - both.x[0]
    axes.bar(both.x, both.pmi, width, color=AMBER, alpha=0.75, label="PMI of the pairs that met")
    axes.plot(both.x, both.closeness, color=INK, label="R − X, eq. 2")
    axes.plot(both.x + both.shift, both.closeness, ":", color=INK, label="R − X, medians aligned")
    axes.set(xlabel="PMI, or R − X", ylabel="density", xlim=(both.x[0], both.x[-1]))
    axes.set_title(f"PMI against R − X: {one_line(findings.corpus, 28)}", **LITERAL)
    axes.legend()


def degree_by_radius(figure: Figure, findings: Findings) -> None:
    curves = findings.simulations.degree_by_radius
    for axes, curve in zip(figure.subplots(1, len(curves)), curves, strict=True):
        axes.set(title="Degree against radius", xlabel="radius r", ylabel="mean degree")
        axes.set(yscale="log")
        _draw_curve(axes, curve, dots=6)
        plain_ticks(axes.yaxis)


def degree_at_radius(figure: Figure, findings: Findings) -> None:
    axes = figure.subplots()
    axes.set(title="Degree of a point at r = 11", xlabel="degree k", ylabel="probability")
    _draw_curve(axes, findings.simulations.degree_at_radius)


def degree_distribution(figure: Figure, findings: Findings) -> None:
    axes = figure.subplots(subplot_kw={"xscale": "log", "yscale": "log"})
    axes.set(title="The RHG's degree distribution", xlabel="degree k", ylabel="P(k)")
    _draw_curve(axes, findings.simulations.degrees, dots=4)
    plain_ticks(axes.xaxis)


def plain_ticks(axis: Axis) -> None:
    """Label a logarithmic axis 1, 2, 5, 10, …: powers of ten alone are too few on a short one."""
    axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axis.set_major_formatter("{x:g}")
    axis.set_minor_locator(NullLocator())


def _draw_line(axes: Axes, ends: np.ndarray, **look: object) -> None:
    start, end = np.column_stack([ends.real, ends.imag])
    axes.plot(*poincare_arc(start, end, steps=200).T, **look)  # type: ignore[arg-type]


def _draw_curve(axes: Axes, curve: Curve, dots: float = 0) -> None:
    """The simulation as bars, or as `dots` of that size, under its theories."""
    x, y, model = curve.x, curve.simulated, curve.model
    if dots:
        axes.plot(x[y > 0], y[y > 0], "o", color=SKY, ms=dots, label="simulation")
    else:
        axes.bar(x, y, x[1] - x[0], color=SKY, label="simulation")
    for (name, values), (colour, dashes) in zip(curve.theory.items(), _THEORY_LINES, strict=False):
        axes.plot(x, values, dashes, color=colour, linewidth=1.4, label=name)
    sizes = f"N = {curve.points:,}, R = {model.radius:.4g}\nα = {model.alpha:g}, ζ = {model.zeta:g}"
    axes.legend(title=sizes, title_fontsize=9, alignment="left")


def drawn_sets(findings: Findings, row: str) -> list[Benchmark]:
    """The sets that get a panel in a figure about `row`."""
    scored = findings.scores.get(row, {})
    return [each for each in deciding_sets(findings) if each.name in scored][:_MOST_PANELS]


def quality_by_discs(figure: Figure, findings: Findings) -> None:
    discs = {1: "align"} | {count: f"discs-{count}" for count in DISC_COUNTS}
    planes = {count: f"gaussian-{count}" for count in DISC_COUNTS}
    series = {
        f"hyperbolic discs ({DEFAULT_DIM} dimensions in all)": discs,
        "control: Gaussian planes (2 dimensions each)": planes,
    }
    sets = drawn_sets(findings, FEWEST_DISCS)
    _quality(figure, findings, sets, series, "number of discs", f"{len(findings.seeds)} seeds")


def quality_by_dimension(figure: Figure, findings: Findings) -> None:
    series = {
        "one hyperbolic ball": {2: "cooled"} | {dim: f"ball-{dim}" for dim in SPACE_DIMS},
        "control: a sphere of as many dimensions": {d: f"sphere-{d}" for d in (2, *SPACE_DIMS)},
    }
    sets = drawn_sets(findings, JUDGED_BALL)
    _quality(figure, findings, sets, series, "dimensions of the space", "seeds")
    if sparser := [str(dim) for dim, ball in findings.balls.items() if ball.is_sparser]:
        note = f"At {', '.join(sparser)} dimensions no ball is as dense as the word graph."
        figure.legends[0].set_title(note, prop=FontProperties(size=9))


def _quality(
    figure: Figure,
    findings: Findings,
    sets: list[Benchmark],
    series: dict[str, dict[int, str]],
    axis: str,
    seeds: str,
) -> None:
    """A panel for each set. `series` gives the row at each x: first the RHG's, then a control's."""
    panels = figure.subplots(1, len(sets), sharey=True, squeeze=False)[0]
    ticks = list(next(iter(series.values())))
    for axes, each in zip(panels, sets, strict=True):
        scores = {name: row[each.name] for name, row in findings.scores.items() if each.name in row}
        for name, (label, colour, dashes) in _BASELINES.items():
            if name in scores:
                axes.axhline(scores[name].mean, color=colour, linestyle=dashes, label=label)
        for (label, names), look in zip(series.items(), _SERIES_LOOKS, strict=True):
            found = {x: scores[name] for x, name in names.items() if name in scores}
            means = [score.mean for score in found.values()]
            spreads = [score.spread or 0 for score in found.values()]
            axes.errorbar(list(found), means, spreads, ms=4.5, capsize=2.5, label=label, **look)
        axes.set(xscale="log", xlabel=axis)
        axes.set_xticks(ticks, list(map(str, ticks)))
        axes.minorticks_off()
        tuned = ", tuned" if each.known_as in TUNING_SETS else ""
        name = each.known_as or one_line(each.name, 16)
        axes.set_title(f"{name} ({each.used:,} pairs{tuned})", fontsize=10, **LITERAL)
    panels[0].set_ylabel("Spearman's correlation")
    title = f"Quality against {axis}: {one_line(findings.corpus, 28)} (mean ± s.d. of {seeds})"
    figure.suptitle(title, fontweight="bold", fontsize=11, **LITERAL)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)


def premise(figure: Figure, findings: Findings) -> None:
    left, right = figure.subplots(1, 2, width_ratios=(3, 2))
    _degree_tails(left, findings)
    keys = [key for key in NETWORKS if key in findings.networks]
    names = [textwrap.fill(NETWORKS[key], 13) for key in keys]
    means = [findings.networks[key].mean_clustering for key in keys]
    bars = right.barh(names, means, height=0.6, color=[_COLOURS[key] for key in keys])
    right.bar_label(bars, fmt="%.3f", padding=3)
    right.invert_yaxis()
    right.grid(visible=False, axis="y")
    right.set(xlim=(0, 1.1), title="Mean clustering")


def _degree_tails(axes: Axes, findings: Findings) -> None:
    for key in ("words", "rhg", "fitted"):
        if key not in findings.networks:
            continue
        network = findings.networks[key]
        size, tail, label = len(network.degrees), network.tail, NETWORKS[key]
        degrees, below = np.unique(np.sort(network.degrees), return_index=True)
        if tail:
            label += f", γ = {tail.exponent:.2f}"
            ends = np.array([tail.start, tail.end])
            law = tail.size / size * (ends / tail.start) ** (1 - tail.exponent)
            axes.plot(ends, law, "--", color=_COLOURS[key], linewidth=1)
        shares = 1 - below[degrees > 0] / size
        axes.plot(degrees[degrees > 0], shares, ".", color=_COLOURS[key], ms=3.5, label=label)
    axes.plot([], "--", color=MUTED, linewidth=1, label="power law fitted to the tail")
    axes.set(xscale="log", yscale="log", xlabel="degree k", ylabel="share with degree ≥ k")
    plain_ticks(axes.xaxis)
    axes.set_ylim(0.5 / size, 1.5)
    axes.set_title(f"Degrees: {one_line(findings.corpus, 28)}", **LITERAL)
    axes.legend(loc="lower left", markerscale=2)


# Each figure's drawing, and its width and height in inches.
FIGURES: dict[str, tuple[Callable[[Figure, Findings], None], float, float]] = {
    QUALITY: (quality_by_discs, 9, 4.2),
    BY_DIMENSION: (quality_by_dimension, 9, 4.2),
    "premise.png": (premise, 9, 3.8),
    "pmi-and-distance.png": (pmi_and_distance, 6, 3.8),
    "geodesics.png": (geodesics, 6, 3.8),
    "distances.png": (distances, 6, 3.8),
    "degree-by-radius.png": (degree_by_radius, 9, 3.6),
    "degree-at-radius.png": (degree_at_radius, 6, 3.8),
    "degree-distribution.png": (degree_distribution, 6, 3.8),
}
# These figures are left out unless this row has a score.
_NEEDED_ROWS = {QUALITY: FEWEST_DISCS, BY_DIMENSION: JUDGED_BALL}


def draw_figures(findings: Findings) -> dict[str, bytes]:
    """Each figure that has something to show, as PNG."""
    names = [findings.corpus, *(each.name for each in findings.benchmarks)]
    images = {}
    for name, (draw, width, height) in FIGURES.items():
        if name not in _NEEDED_ROWS or drawn_sets(findings, _NEEDED_ROWS[name]):
            with style.new_figure(width, height) as figure, io.BytesIO() as image:
                # The page spells these names out too, so a letter that no font has is no harm.
                style.use_fonts_for(names, embedded=False)
                draw(figure, findings)
                figure.savefig(image, format="png")
                images[name] = image.getvalue()
    return images
