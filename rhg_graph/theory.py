"""The formulas of the random hyperbolic graph, numbered as in the thesis, misprints corrected.

A `DiscModel` holds R, α, ζ and the temperature; a generated graph has one as `graph.model`.
Radii, distances and degrees may be numbers or arrays, and the result has their shape. A formula
that does not apply raises `InputError`. The exact forms, but for `distance_density`, also hold for
a model whose `space_dim` is above 2.

>>> model = DiscModel(radius=16.55)
>>> print(f"{mean_degree(10_000, model):.2f}")
6.48
"""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from scipy.interpolate import CubicSpline
from scipy.special import exprel

from rhg_graph.core.arrays import Floats
from rhg_graph.core.limits import check_integer, check_number
from rhg_graph.errors import InputError
from rhg_graph.hyperbolic import degree_laws, link_probability
from rhg_graph.hyperbolic.link_probability import blockwise, order_for
from rhg_graph.hyperbolic.model import MIN_RADIUS, DiscModel
from rhg_graph.hyperbolic.radial_law import radial_pdf
from rhg_graph.hyperbolic.radius import expected_edges, expected_radius

__all__ = [
    "DiscModel",
    "circle_length",
    "degree_distribution",
    "degree_exponent",
    "degree_law",
    "disc_area",
    "distance_density",
    "expected_degree",
    "mean_degree",
    "radial_density",
    "radius_for_degree",
]

_MAX_COUNT = 10**12
_TABLE_SIZE = 200


def disc_area(r: ArrayLike, *, zeta: float = 1.0) -> Floats:
    """A(r) = 2π (cosh ζr − 1) / ζ².

    Args:
        r: A distance from the centre, or an array of them.
        zeta: The curvature is −zeta².

    >>> print(disc_area([0, 1, 10]).round(2).tolist())
    [0.0, 3.41, 69191.9]
    """
    return math.pi * (2 * np.sinh(zeta * _radii_in_plane(r, zeta) / 2) / zeta) ** 2


def circle_length(r: ArrayLike, *, zeta: float = 1.0) -> Floats:
    """L(r) = 2π sinh(ζr) / ζ.

    Args:
        r: A distance from the centre, or an array of them.
        zeta: The curvature is −zeta².

    >>> print(f"{circle_length(1):.3f}")
    7.384
    """
    return math.tau * np.sinh(zeta * _radii_in_plane(r, zeta)) / zeta


def radial_density(r: ArrayLike, model: DiscModel) -> Floats:
    """ρ(r) = α sinh αr / (cosh αR − 1), and 0 off the disc.

    Args:
        r: A distance from the centre, or an array of them.
        model: The disc's parameters.

    >>> print(radial_density([5, 10, 11], DiscModel(radius=10)).round(4))
    [0.0067 1.0001 0.    ]
    """
    return _zero_outside(lambda at: radial_pdf(at, model), "r", r, model.radius)


def distance_density(x: ArrayLike, model: DiscModel) -> Floats:
    """Equation 2: the density of the distance between two random points, and 0 outside [0, 2R].

    Args:
        x: A distance between two points, or an array of them.
        model: The disc's parameters.

    >>> print(f"{distance_density(14, DiscModel(radius=8)):.3f}")
    0.230
    """
    if model.space_dim > 2:
        raise InputError("Equation 2 holds in 2 dimensions only. Measure a graph's distances.")
    order = order_for(model)
    pdf = partial(link_probability.distance_pdf, model=model, order=order)
    return _zero_outside(lambda at: blockwise(pdf, at, order**2), "A distance", x, 2 * model.radius)


def expected_degree(r: ArrayLike, n: int, model: DiscModel, *, approximate: bool = False) -> Floats:
    """k̄(r): the expected degree of a point at radius `r`, in a graph of `n` points.

    The exact value is equation 3 over the n − 1 other points, at any temperature. `approximate`
    is equation 4: n [2ξ/π · e^(−ζr/2) − (2ξ/π − 1) e^(−αr)], where ξ = α / (α − ζ/2).

    Args:
        r: A distance from the centre, or an array of them.
        n: The number of points.
        model: The disc's parameters.
        approximate: Use the thesis's closed form instead of the exact integral.

    >>> model = DiscModel(radius=16.55)
    >>> print(expected_degree([0, 11], 10_000, model).round(1).tolist())
    [9999.0, 52.0]
    >>> print(f"{expected_degree(11, 10_000, model, approximate=True):.1f}")
    52.0
    """
    n, radii = _point_count(n), _numbers("r", r, 0, model.radius)
    if not approximate:
        return (n - 1) * _link_probability(radii, model)
    _require_threshold("Equation 4", model)
    # ξ(e^(−ζr/2) − e^(−αr)), written so that it has no pole at α = ζ/2.
    alpha, half_zeta = model.alpha, model.zeta / 2
    difference = alpha * radii * np.exp(-half_zeta * radii) * exprel((half_zeta - alpha) * radii)
    return n * (2 / math.pi * difference + np.exp(-alpha * radii))


def mean_degree(n: int, model: DiscModel, *, approximate: bool = False) -> float:
    """k̄: the expected mean degree of a graph of `n` points, at any temperature.

    `approximate` is equation 5, 2/π · ξ² n e^(−ζR/2), or its counterpart at α = ζ/2. It is far
    off in a dense graph.

    Args:
        n: The number of points.
        model: The disc's parameters.
        approximate: Use the thesis's closed form instead of the exact integral.

    >>> model = DiscModel(radius=5)
    >>> round(mean_degree(3479, model)), round(mean_degree(3479, model, approximate=True))
    (606, 727)
    """
    n = _point_count(n)
    if not approximate:
        return (n - 1) * link_probability.edge_density(model, order_for(model))
    _require_threshold("Equation 5", model)
    half = model.zeta * model.radius / 2
    if math.isclose(2 * model.alpha, model.zeta):
        # At the pole, the integral of equation 4 against αe^(α(r−R)).
        return n * half * (1 + half / math.pi) * math.exp(-half)
    if 2 * model.alpha < model.zeta:
        raise InputError("Equation 5 needs alpha of at least zeta/2. Use the exact mean degree.")
    xi = model.alpha / (model.alpha - model.zeta / 2)
    density = 2 / math.pi * xi**2 * math.exp(-half)
    if density > 1:
        raise InputError(
            "Equation 5 gives more neighbours than there are points: it needs a large "
            "(alpha − zeta/2)·R. Use the exact mean degree."
        )
    return n * density


def radius_for_degree(
    n: int, *, mean_degree: float, alpha: float = 1.0, zeta: float = 1.0, temperature: float = 0.0
) -> float:
    """The R at which a graph of `n` points has this mean degree on average, within 0.1%.

    Args:
        n: The number of points.
        mean_degree: The mean degree wanted.
        alpha: The rate of the radial density.
        zeta: The curvature is −zeta².
        temperature: Above 0, distance only makes an edge likelier.

    >>> print(f"{radius_for_degree(10_000, mean_degree=6.48):.2f}")
    16.55
    """
    n = _point_count(n)
    edges = check_number("The mean degree", mean_degree, 1e-12, n - 1, allow_low=True) * n / 2
    shape = DiscModel(radius=MIN_RADIUS, alpha=alpha, zeta=zeta, temperature=temperature)
    radius = expected_radius(n, edges, shape, error=1e-8)
    nearest = expected_edges(n, replace(shape, radius=radius))
    if not math.isclose(nearest, edges, rel_tol=1e-4):
        raise InputError(
            f"No radius gives {n:,} points a mean degree of {mean_degree:g} with these "
            f"parameters. The nearest is {2 * nearest / n:.4g}."
        )
    return radius


def degree_law(k: ArrayLike, r: float, n: int, model: DiscModel) -> Floats:
    """g(k | r): the Poisson probability, of mean k̄(r), that a point at radius `r` has degree `k`.

    Args:
        k: A degree, or an array of them.
        r: The distance of the point from the centre.
        n: The number of points.
        model: The disc's parameters.

    >>> print(f"{degree_law(52, 11, 10_000, DiscModel(radius=16.55)):.4f}")
    0.0552
    """
    return degree_laws.poisson(_degrees(k), expected_degree(r, n, model))


def degree_distribution(
    k: ArrayLike, n: int, model: DiscModel, *, approximate: bool = False
) -> Floats:
    """P(k): the probability that a point has degree `k`.

    This is equation 6, ∫ g(k | r) ρ(r) dr, with the exact k̄(r). `approximate` is the closed form
    of equation 7, extended to every α > ζ/2, with k̄ from equation 5.

    Args:
        k: A degree, or an array of them.
        n: The number of points.
        model: The disc's parameters.
        approximate: Use the thesis's closed form instead of the exact integral.

    >>> model = DiscModel(radius=16.55)
    >>> print(degree_distribution([3, 10], 10_000, model).round(3))
    [0.137 0.029]
    """
    degrees, n = _degrees(k), _point_count(n)
    if approximate:
        _require_threshold("Equation 7", model)
        shape = 2 * model.alpha / model.zeta
        if shape < 1 or math.isclose(shape, 1):
            raise InputError("Equation 7 needs alpha above zeta/2. Use equation 6, the exact form.")
        mean = mean_degree(n, model, approximate=True)
        return blockwise(lambda at: degree_laws.pareto_mixture(at, mean, shape), degrees, 200)
    r = model.radius * np.sin(np.linspace(0, math.pi / 2, _TABLE_SIZE)) ** 2
    log_degree = CubicSpline(r, np.log(expected_degree(r, n, model)))
    return blockwise(lambda at: degree_laws.poisson_mixture(at, log_degree, model), degrees, 200)


def degree_exponent(*, alpha: float = 1.0, zeta: float = 1.0, temperature: float = 0.0) -> float:
    """γ in P(k) ∝ k^−γ: 2α/ζ + 1.

    Above temperature 1, α is multiplied by the temperature. Where the formula would give less
    than 2, as for α < ζ/2, the exponent stays 2.

    Args:
        alpha: The rate of the radial density.
        zeta: The curvature is −zeta².
        temperature: Above 0, distance only makes an edge likelier.

    >>> degree_exponent(alpha=0.75)
    2.5
    """
    model = DiscModel(radius=MIN_RADIUS, alpha=alpha, zeta=zeta, temperature=temperature)
    return max(2.0, 2 * model.alpha * max(model.temperature, 1) / model.zeta + 1)


def _require_threshold(formula: str, model: DiscModel) -> None:
    if model.space_dim > 2:
        raise InputError(f"{formula} holds in 2 dimensions only. Use the exact form.")
    if model.temperature:
        raise InputError(f"{formula} holds at temperature 0 only. Use the exact form.")


def _link_probability(r: Floats, model: DiscModel) -> Floats:
    order = order_for(model)
    cost = order**2 if model.temperature else order
    return blockwise(lambda at: link_probability.link_probability(at, model, order), r, cost)


def _zero_outside(
    density: Callable[[Floats], Floats], name: str, given: ArrayLike, high: float
) -> Floats:
    values = _numbers(name, given, -math.inf, math.inf)
    inside = np.clip(values, 0, high)
    return density(inside) * (values == inside)


def _radii_in_plane(r: ArrayLike, zeta: float) -> Floats:
    return _numbers("r", r, 0, DiscModel(radius=MIN_RADIUS, zeta=zeta).largest_radius)


def _point_count(n: int) -> int:
    return check_integer("The number of points", n, 2, _MAX_COUNT)


def _degrees(k: ArrayLike) -> Floats:
    degrees = _numbers("A degree", k, 0, _MAX_COUNT)
    if (degrees % 1).any():
        raise InputError("A degree must be a whole number.")
    return degrees


def _numbers(name: str, given: ArrayLike, low: float, high: float) -> Floats:
    try:
        values = np.asarray(given, np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name} must be a number or an array of numbers.") from error
    outside = values[~((low <= values) & (values <= high))]
    if outside.size:
        raise InputError(f"{name} must be a number from {low:g} to {high:g}, not {outside[0]:g}.")
    return values
