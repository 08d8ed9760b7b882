"""Distances between Cartesian points, along the last axis. Arguments broadcast."""

import numpy as np
from numpy.typing import ArrayLike

from rhg_graph.arrays import Floats
from rhg_graph.errors import InputError


def poincare_distance(first: ArrayLike, second: ArrayLike) -> Floats:
    """The distance d in the Poincaré ball: sinh²(d/2) = ‖u − v‖² / ((1 − ‖u‖²)(1 − ‖v‖²)).

    >>> round(float(poincare_distance([0, 0], [0.5, 0])), 4)
    1.0986
    """
    u, v = np.asarray(first, np.float64), np.asarray(second, np.float64)
    return 2 * np.arcsinh(np.linalg.norm(u - v, axis=-1) / np.sqrt(room(u) * room(v)))


def poincare_similarity(first: ArrayLike, second: ArrayLike) -> Floats:
    """Minus the distance, so that larger is closer."""
    return -poincare_distance(first, second)


def room(points: Floats) -> Floats:
    """1 − ‖x‖², which is positive inside the ball."""
    left = 1 - np.vecdot(points, points)
    if not (left > 0).all():
        raise InputError("Poincaré coordinates must lie inside the unit ball. Fit them again.")
    return left
