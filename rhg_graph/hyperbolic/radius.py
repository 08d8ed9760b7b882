"""Solving for the disc's radius. Edges grow fewer as the radius grows."""

import math
from collections.abc import Callable
from dataclasses import replace

from rhg_graph.hyperbolic.graph import DiscModel
from rhg_graph.hyperbolic.link_probability import edge_density

_MAX_STEPS = 60
# A disc this small, relative to the largest, is flat: shrinking it further changes nothing.
_SMALLEST_SHARE = 1e-5
_ORDER = 41


def expected_edges(n: int, model: DiscModel) -> float:
    """A quick estimate, good to about 0.1%."""
    return n * (n - 1) / 2 * edge_density(model, _ORDER)


def expected_radius(n: int, edges: float, shape: DiscModel) -> float:
    """The radius at which `n` points have `edges` on average, the rest of `shape` being kept."""
    # Equation 5 of the thesis at α = ζ, as a place to start.
    start = 2 / shape.zeta * math.log(max(4 / math.pi * n * n / edges, 2))
    return search_radius(
        lambda model: expected_edges(n, model), edges, shape, start=start, slack=1e-4 * edges
    )


def search_radius(
    edges_of: Callable[[DiscModel], float],
    wanted: float,
    shape: DiscModel,
    *,
    start: float,
    slack: float,
) -> float:
    """The first radius tried that gives `wanted` ± `slack` edges, or else the nearest one tried.

    Secant steps on the logarithm of the count, which is nearly linear in the radius. The count
    may be a step function, so steps that stall are doubled, or replaced by bisection.
    """
    smallest, largest = _SMALLEST_SHARE * shape.largest_radius, shape.largest_radius
    too_small, too_large = -math.inf, math.inf
    radius = min(max(start, smallest), largest)
    slope = min(shape.zeta / 2, shape.alpha)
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
