"""Distances and geodesics in hyperbolic space: in polar coordinates, and in the Poincaré ball."""

import numpy as np
from numpy.typing import ArrayLike

from rhg_graph.core.arrays import Floats
from rhg_graph.core.points import Points
from rhg_graph.errors import InputError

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
    return _distance(r1, r2, np.sin(np.subtract(theta1, theta2, dtype=np.float64) / 2), zeta)


def _distance(r1: ArrayLike, r2: ArrayLike, half_sine: Floats, zeta: float) -> Floats:
    first, second = np.asarray(r1, np.float64), np.asarray(r2, np.float64)
    radial = np.sinh(zeta * (first - second) / 2)
    scale = np.sqrt(np.sinh(zeta * first)) * np.sqrt(np.sinh(zeta * second))
    return 2 / zeta * np.arcsinh(np.hypot(radial, scale * half_sine))


def poincare_coordinates(r: ArrayLike, theta: ArrayLike, *, zeta: float = 1.0) -> Floats:
    """Cartesian (x, y) in the Poincaré disc, along a new last axis.

    The norm is tanh(ζr/2), held below 1 where that would round to 1 (from about ζr = 35).
    """
    norm = np.minimum(np.tanh(zeta * np.asarray(r, np.float64) / 2), _RIM)
    angle = np.asarray(theta, np.float64)
    return np.stack([norm * np.cos(angle), norm * np.sin(angle)], axis=-1)


def room(points: Floats) -> Floats:
    """1 − ‖x‖², which is positive inside the ball."""
    left = 1 - np.vecdot(points, points)
    if not (left > 0).all():
        raise InputError("Poincaré coordinates must lie inside the unit ball. Fit them again.")
    return left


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
    return _radius(np.hypot(x, y)), np.arctan2(y, x) % (2 * np.pi)


def distances(first: Points, second: Points, *, zeta: float = 1.0) -> Floats:
    """`distance` in any dimension. Between unit directions a and b, sin(Δθ/2) = ‖a − b‖/2.

    Unlike the cosine a·b, which rounds to 1 from Δθ = 10⁻⁸, the chord keeps its digits.
    """
    if first.space_dim == 2:
        return distance(first.r, first.theta, second.r, second.theta, zeta=zeta)
    chord = first.bearing - second.bearing
    return _distance(first.r, second.r, np.sqrt(np.vecdot(chord, chord)) / 2, zeta)


def in_ball(points: Points, *, zeta: float = 1.0) -> Floats:
    """Cartesian coordinates in the Poincaré ball, as by `poincare_coordinates`."""
    if points.space_dim == 2:
        return poincare_coordinates(points.r, points.theta, zeta=zeta)
    return np.minimum(np.tanh(zeta * points.r / 2), _RIM)[..., None] * points.bearing


def in_half_space(points: Points) -> Floats:
    """Rows (x, y) of the upper half-space, where sinh²(d/2) = ‖u − v‖² / (4·y_u·y_v).

    The height y is last. It keeps its digits at any radius, which the ball's 1 − ‖x‖² does not.
    For a direction b whose first axis is e, 1/y = exp(−r) + sinh r · ‖b + e‖²/2.
    """
    if points.space_dim == 2:
        facing, across = 2 * np.cos(points.theta / 2) ** 2, np.sin(points.theta)[:, None]
    else:
        across = points.bearing[:, 1:]
        facing = ((points.bearing[:, 0] + 1) ** 2 + np.vecdot(across, across)) / 2
    height = 1 / (np.exp(-points.r) + np.sinh(points.r) * facing)
    return np.column_stack([(np.sinh(points.r) * height)[:, None] * across, height])


def in_tangent_space(points: Points) -> Floats:
    """The logarithms at the origin: each point's direction, as long as its distance from there."""
    return points.r[:, None] * points.directions


def from_ball(points: Floats) -> Points:
    """The polar coordinates of rows of the Poincaré ball.

    >>> {key: column.tolist() for key, column in from_ball(np.zeros((1, 3))).columns().items()}
    {'r': [0.0], 'direction': [[1.0, 0.0, 0.0]]}
    """
    if points.shape[1] == 2:
        return Points(*polar(points))
    norm = np.linalg.norm(points, axis=1, keepdims=True)
    direction = np.where(norm > 0, points / np.where(norm > 0, norm, 1), np.eye(1, points.shape[1]))
    return Points(_radius(norm[:, 0]), direction)


def _radius(norm: Floats) -> Floats:
    return 2 * np.arctanh(np.minimum(norm, np.nextafter(1, 0)))
