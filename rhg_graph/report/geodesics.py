"""Shortest paths in the hyperbolic plane of curvature −1, as lines to draw."""

import numpy as np
from numpy.typing import ArrayLike

from rhg_graph.arrays import Floats
from rhg_graph.hyperbolic.geometry import distance, poincare_coordinates


def geodesic(
    r1: ArrayLike, theta1: ArrayLike, r2: ArrayLike, theta2: ArrayLike, *, steps: int = 48
) -> tuple[Floats, Floats]:
    """Polar coordinates along the geodesic, on a new last axis. Arguments broadcast.

    On the hyperboloid, the point s along a geodesic of length d is
    (sinh(d − s)·P₁ + sinh(s)·P₂) / sinh d. With angles taken from the bisector of the two ends,
    nothing cancels, so this holds at radii where Cartesian coordinates have lost all precision.
    """
    r1, theta1, r2, theta2 = (
        np.asarray(value, np.float64)[..., None] for value in (r1, theta1, r2, theta2)
    )
    turn = theta2 - theta1
    half = (turn - 2 * np.pi * np.round(turn / (2 * np.pi))) / 2
    length = np.maximum(distance(r1, 0, r2, 2 * half), 1e-12)
    # The path bends where it passes the centre, so that is where the steps are shortest.
    bend = (r1 - r2 + length) / 2
    share = np.linspace(0, 1, steps)
    along = bend + np.sinh(share * np.arcsinh(length - bend) - (1 - share) * np.arcsinh(bend))
    along[..., 0], along[..., -1] = 0, length[..., 0]
    first = np.sinh(length - along) / np.sinh(length) * np.sinh(r1)
    second = np.sinh(along) / np.sinh(length) * np.sinh(r2)
    x, y = (first + second) * np.cos(half), (second - first) * np.sin(half)
    return np.arcsinh(np.hypot(x, y)), theta1 + half + np.arctan2(y, x)


def poincare_arc(start: ArrayLike, end: ArrayLike, *, steps: int = 48) -> Floats:
    """The geodesic between Cartesian points (..., 2) of the Poincaré disc, as (..., steps, 2).

    >>> poincare_arc([0.5, 0], [0, 0.5], steps=3).round(3).tolist()
    [[0.5, 0.0], [0.219, 0.219], [0.0, 0.5]]
    """
    return poincare_coordinates(*geodesic(*polar(start), *polar(end), steps=steps))


def polar(points: ArrayLike) -> tuple[Floats, Floats]:
    """(r, θ) of Cartesian points (..., 2) of the Poincaré disc."""
    x, y = np.moveaxis(np.asarray(points, np.float64), -1, 0)
    norm = np.minimum(np.hypot(x, y), np.nextafter(1, 0))
    return 2 * np.arctanh(norm), np.arctan2(y, x) % (2 * np.pi)
