"""The figures of the tests that the thesis lacks."""

import textwrap
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties

from rhg_graph.plotting import style
from rhg_graph.plotting.style import BLUE, INK, LITERAL, MUTED, ORANGE, PURPLE, one_line
from rhg_graph.thesis.findings import Benchmark, Findings
from rhg_graph.thesis.published import TUNING_SETS
from rhg_graph.thesis.rows import DISC_COUNTS, JUDGED_BALL, SPACE_DIMS
from rhg_graph.thesis.theory_figures import plain_ticks
from rhg_graph.thesis.verdicts import deciding_sets
from rhg_graph.vectors.options import DEFAULT_DIM

NETWORKS = {
    "words": "Word graph",
    "rewired": "Word graph, rewired",
    "rhg": "The thesis's RHG",
    "fitted": "Fitted RHG",
}
FEWEST_DISCS = f"discs-{DISC_COUNTS[0]}"
_COLOURS = {"words": ORANGE, "rewired": style.AMBER, "rhg": BLUE, "fitted": style.GREEN}
_BASELINES = {"sgns": ("SGNS (word2vec)", INK, "--"), "ppmi": ("PPMI + SVD", PURPLE, ":")}
_SERIES_LOOKS: Any = {"color": BLUE, "marker": "o"}, {"color": ORANGE, "marker": "s"}
_MOST_PANELS = 3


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
