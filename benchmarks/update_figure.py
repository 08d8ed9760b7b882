"""Draw one gradient step by each update, with the trainer's own arithmetic.

python -m benchmarks.update_figure docs/images/updates.png
"""

import argparse
from pathlib import Path

import numpy as np
from matplotlib.patches import Circle

from rhg_graph.fitting._training_kernels import EXPONENTIAL, PROJECTED, move
from rhg_graph.plotting.style import BLUE, INK, MUTED, ORANGE, saved_figure

TINY_RUNS = ["updates.png"]
POINT = np.array([-0.35, 0.45])
DIRECTION = np.array([np.cos(0.12), np.sin(0.12)])


def moved(length: float, mode: int) -> np.ndarray:
    ahead, radial = move(length, POINT @ DIRECTION, 1 - POINT @ POINT, mode)
    return POINT + ahead * DIRECTION + radial * POINT


def draw(axes, length: float) -> None:
    geodesic = np.array([moved(part, EXPONENTIAL) for part in np.linspace(0, length, 100)])
    added = moved(length, PROJECTED)
    landed = added / max(1, np.linalg.norm(added))
    axes.add_patch(Circle((0, 0), 1, facecolor="#f5f6f9", edgecolor=MUTED))
    axes.plot(*geodesic.T, color=ORANGE, label="exponential: follow the geodesic")
    axes.plot(*np.array([POINT, added]).T, color=BLUE, label="project: add the gradient")
    if np.linalg.norm(added) > 1:
        axes.plot(*np.array([added, (0, 0)]).T, color=MUTED, linewidth=0.5)
        axes.plot(*np.array([added, landed]).T, ":", color=BLUE, label="then pull back inside")
    for point, colour in ((POINT, INK), (geodesic[-1], ORANGE), (landed, BLUE)):
        axes.plot(*point, "o", color=colour, markersize=5)
    axes.plot(0, 0, "+", color=MUTED)
    axes.annotate("u", POINT, (-12, -4), textcoords="offset points", style="italic")
    axes.set(xlim=(-1.05, 1.4), ylim=(-1.05, 1.05), aspect=1, title=f"A step of length {length:g}")
    axes.set_axis_off()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    with saved_figure(parser.parse_args().output, 7.5, 3.8) as figure:
        short, long = figure.subplots(1, 2)
        draw(short, 0.6)
        draw(long, 5)
        figure.legend(*long.get_legend_handles_labels(), loc="outside lower center", ncols=3)


if __name__ == "__main__":
    main()
