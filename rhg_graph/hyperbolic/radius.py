"""Solving for the disc's radius. Edges grow fewer as the radius grows."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from rhg_graph.hyperbolic.link_probability import edge_density
from rhg_graph.hyperbolic.model import DiscModel

_MAX_STEPS = 60
_MAX_DRAWS = 500
# A disc this small, relative to the largest, is flat: shrinking it further changes nothing.
_SMALLEST_SHARE = 1e-5
_ORDER = 25

_Count = Callable[[DiscModel], float]


def expected_edges(n: int, model: DiscModel) -> float:
    """A quick estimate, good to about 0.1%."""
    return n * (n - 1) / 2 * edge_density(model, _ORDER)


def expected_radius(n: int, edges: float, shape: DiscModel, *, error: float = 1e-4) -> float:
    """The radius at which `n` points have `edges` on average, the rest of `shape` being kept."""
    # Equation 5 of the thesis at α = ζ, as a place to start.
    start = 2 / shape.zeta * math.log(max(4 / math.pi * n * n / edges, 2))
    start *= max(shape.temperature, 1 / (shape.space_dim - 1))
    edges_of = partial(expected_edges, n)
    return search_radius(edges_of, n, edges, shape, start=start, slack=error * edges)


def _smallest_radius(n: int, edges: float, shape: DiscModel) -> float:
    """Where the search for `edges` must stop shrinking the disc.

    At a temperature, a vanishing disc joins each pair with probability 1/2, so the density has a
    peak above that. It matters only to a graph that is about as dense.
    """
    flat = _SMALLEST_SHARE * shape.largest_radius
    if not shape.temperature or edges < 0.45 * n * (n - 1) / 2:
        return flat
    radii = np.geomspace(flat, shape.largest_radius / 30, 25).tolist()
    return max(radii, key=lambda radius: expected_edges(n, replace(shape, radius=radius)))


def search_radius(
    edges_of: _Count, n: int, wanted: float, shape: DiscModel, *, start: float, slack: float
) -> float:
    """The first radius tried that gives `wanted` ± `slack` edges, or else the nearest one tried.

    Secant steps on the logarithm of the count, which is nearly linear in the radius. The count
    may be a step function, so steps that stall are doubled, or replaced by bisection.
    """
    smallest, largest = _smallest_radius(n, wanted, shape), shape.largest_radius
    too_small, too_large = -math.inf, math.inf
    radius = min(max(start, smallest), largest)
    angles = shape.space_dim - 1
    slope = min(shape.zeta / 2 / max(shape.temperature, 1 / angles), angles * shape.alpha)
    previous: tuple[float, float] | None = None
    errors: dict[float, float] = {}
    for attempt in range(_MAX_STEPS):
        count = edges_of(replace(shape, radius=radius))
        errors[radius] = abs(count - wanted)
        if errors[radius] <= slack:
            break
        if count > wanted:
            too_small = radius
        else:
            too_large = radius
        excess = math.log((count + slack) / (wanted + slack))
        if previous is not None:
            secant = (previous[1] - excess) / (radius - previous[0])
            slope = secant if secant > 0 else slope / 2
        previous = radius, excess
        step = radius + excess / slope
        bracketed = math.isfinite(too_large - too_small)
        if bracketed and (not too_small < step < too_large or (attempt > 4 and attempt % 2)):
            step = (too_small + too_large) / 2
        radius = min(max(step, radius / 4, smallest), largest)
        if radius in errors:
            break
    return min(reversed(errors), key=errors.__getitem__)


def search_radius_by_draws(
    draw: _Count, n: int, wanted: float, shape: DiscModel, *, start: float, slack: float
) -> float:
    """`search_radius` for a count with fresh noise at each radius, which no bracket can hold.

    Newton steps of falling gain (Robbins and Monro, 1951), on the slope of the expected count.
    """
    near, far = (edge_density(replace(shape, radius=x), _ORDER) for x in (0.99 * start, start))
    slope = max(100 * math.log(near / far), 0.01) / start
    radius, smallest = start, _smallest_radius(n, wanted, shape)
    errors: dict[float, float] = {}
    while radius not in errors and len(errors) < _MAX_DRAWS:
        count = draw(replace(shape, radius=radius))
        errors[radius] = abs(count - wanted)
        if errors[radius] <= slack:
            break
        step = math.log((count + slack) / (wanted + slack)) / slope / math.sqrt(len(errors))
        radius = min(max(radius + step, radius / 4, smallest), 4 * radius, shape.largest_radius)
    return min(reversed(errors), key=errors.__getitem__)
