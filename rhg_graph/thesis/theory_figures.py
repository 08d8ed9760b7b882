"""The thesis's own figures, with theory drawn over simulation."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.patches import Circle
from matplotlib.ticker import LogLocator, NullLocator

from rhg_graph.hyperbolic.geometry import poincare_arc
from rhg_graph.plotting.style import AMBER, BLUE, FAINT, INK, LITERAL, MUTED, ORANGE, SKY, one_line
from rhg_graph.thesis.findings import Curve, Findings

_THEORY_LINES = ((INK, "-"), (ORANGE, "--"))
_NEARLY_RIM = 1 - 1e-6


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
