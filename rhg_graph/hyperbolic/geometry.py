"""The hyperbolic plane of curvature −ζ², in polar coordinates about the disc's centre."""

import numpy as np
from numpy.typing import ArrayLike

from rhg_graph.arrays import Floats

# Far enough below 1 that x² + y² < 1 survives the rounding of cos, sin and the squares.
_RIM = 1 - 1e-15


def distance(
    r1: ArrayLike, theta1: ArrayLike, r2: ArrayLike, theta2: ArrayLike, *, zeta: float = 1.0
) -> Floats:
    """The distance d between points in polar coordinates. Arguments broadcast.

    sinh²(ζd/2) = sinh²(ζ(r₁−r₂)/2) + sinh ζr₁ · sinh ζr₂ · sin²(Δθ/2)

    This is the law of cosines as a sum of positive terms, so that nothing cancels.

    >>> round(float(distance(20, 0, 20, 1e-8)), 4)
    2.0484
    """
    first, second = np.asarray(r1, np.float64), np.asarray(r2, np.float64)
    radial = np.sinh(zeta * (first - second) / 2)
    angular = np.sin(np.subtract(theta1, theta2, dtype=np.float64) / 2)
    scale = np.sqrt(np.sinh(zeta * first)) * np.sqrt(np.sinh(zeta * second))
    return 2 / zeta * np.arcsinh(np.hypot(radial, scale * angular))


def poincare_coordinates(r: ArrayLike, theta: ArrayLike, *, zeta: float = 1.0) -> Floats:
    """Cartesian (x, y) in the Poincaré disc, along a new last axis.

    The norm is tanh(ζr/2), held below 1 where that would round to 1 (from about ζr = 35).
    """
    norm = np.minimum(np.tanh(zeta * np.asarray(r, np.float64) / 2), _RIM)
    angle = np.asarray(theta, np.float64)
    return np.stack([norm * np.cos(angle), norm * np.sin(angle)], axis=-1)
