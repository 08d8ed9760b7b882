"""The chance that two random points of the disc are close, or joined.

The integrals use tanh-sinh quadrature (Takahasi and Mori, 1974). Its nodes crowd towards the ends
of an interval, where the disc's integrands have their square-root singularities and thin layers.
"""

import math
from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from rhg_graph.core.arrays import Floats
from rhg_graph.hyperbolic.model import DiscModel
from rhg_graph.hyperbolic.radial_law import radial_cdf, radial_pdf

# The logistic density at this many scales from its centre is e^−700, near the least double.
_NOISE_RANGE = 700
_NODES_AT_ONCE = 100_000


def within(x: Floats | float, r: Floats, model: DiscModel, order: int) -> Floats:
    """P(X ≤ x) for the distance X from a point at radius r to a random point.

    Points inside radius x − r are near enough at any angle. At radius s the angle may be up to γ:
    tan²(γ/2) = sinh ζ(x+r−s)/2 · sinh ζ(x−r+s)/2 / (sinh ζ(r+s+x)/2 · sinh ζ(r+s−x)/2).
    In D dimensions, the share of directions within γ is the incomplete beta function
    I(sin²(γ/2); (D−1)/2, (D−1)/2), which in the plane is γ/π.
    """
    radius = model.radius
    s, weights = nodes(np.minimum(abs(x - r), radius), np.minimum(x + r, radius), order)
    reach, own = np.asarray(x)[..., None], r[..., None]

    def root(length: Floats) -> Floats:
        return np.sqrt(np.sinh(model.zeta / 2 * np.maximum(length, 0)))

    angle = 2 * np.arctan2(
        root(reach + own - s) * root(reach - own + s), root(own + s + reach) * root(own + s - reach)
    )
    inside, mass = radial_cdf(x - r, model), weights * radial_pdf(s, model)
    if model.space_dim == 2:
        return inside + (mass * angle).sum(-1) / math.pi
    from scipy.special import betainc  # Slow to import, and a disc does not need it.

    half = (model.space_dim - 1) / 2
    return inside + (mass * betainc(half, half, np.sin(angle / 2) ** 2)).sum(-1)


def link_probability(r: Floats, model: DiscModel, order: int) -> Floats:
    """The chance that a point at radius r is joined to a random point (equation 3, over N).

    With a temperature, an edge is X ≤ R + ε for logistic noise ε of scale 2T/ζ, so the result is
    `within` averaged over that noise.
    """
    radius, scale = model.radius, 2 * model.temperature / model.zeta
    if scale < 1e-9 * radius:
        return within(radius, r, model, order)
    # In units of `scale` from R. The pieces end where `within` has kinks, or the noise its peak.
    ends = np.stack(np.broadcast_arrays(-radius, -r, r - radius, 0, r), axis=-1)
    ends = np.clip(np.sort(ends) / scale, -_NOISE_RANGE, _NOISE_RANGE)
    noise, weights = nodes(ends[..., :-1], ends[..., 1:], order)
    reach = np.maximum(radius + scale * noise, 0)
    near = within(reach, r[..., None, None], model, order)
    always = 1 / (1 + np.exp(ends[..., -1]))
    return always + (weights / (4 * np.cosh(noise / 2) ** 2) * near).sum((-2, -1))


def edge_density(model: DiscModel, order: int) -> float:
    """The chance that two random points are joined, from `order` nodes on each axis."""
    r, weights = nodes(0, model.radius, order)
    return float(weights * radial_pdf(r, model) @ link_probability(r, model, order))


def distance_pdf(x: Floats, model: DiscModel, order: int) -> Floats:
    """Equation 2: the density of the distance between two random points, for x in [0, 2R].

    Its √(1 − A²) sinh ζr sinh ζs is twice the root of the four sinh in `within`. Three of them
    vanish at an end of the range of s, so they are built from the offsets to those ends.
    """
    radius, zeta = model.radius, model.zeta
    ends = np.stack(np.broadcast_arrays(0, abs(radius - x), np.minimum(x, radius), radius), -1)
    ends = np.sort(ends)
    r, outer_weights = nodes(ends[..., :-1], ends[..., 1:], order)
    x = x[..., None, None]
    low, high = np.minimum(abs(x - r), radius), np.minimum(x + r, radius)
    offset, weights = nodes(0, high - low, order)
    s = low[..., None] + offset
    sides = (
        (x + r - high)[..., None] + offset[..., ::-1],
        2 * np.maximum(x - r, 0)[..., None] + offset,
        2 * np.maximum(r - x, 0)[..., None] + offset,
        (x + r)[..., None] + s,
    )
    root = math.prod(np.sqrt(np.sinh(zeta / 2 * side)) for side in sides)
    ratio = np.divide(np.sinh(zeta * x)[..., None], root, out=np.zeros_like(s), where=root > 0)
    inner = (weights * radial_pdf(s, model) * ratio).sum(-1)
    return zeta / math.tau * (outer_weights * radial_pdf(r, model) * inner).sum((-2, -1))


def nodes(low: ArrayLike, high: ArrayLike, count: int) -> tuple[Floats, Floats]:
    """Points and weights along a new last axis. Where high ≤ low the weights are 0."""
    start = np.asarray(low, np.float64)[..., None]
    width = np.maximum(np.asarray(high, np.float64)[..., None] - start, 0)
    fractions, weights = _unit_rule(count)
    return start + width * fractions, width * weights


def order_for(model: DiscModel) -> int:
    """Enough nodes for about seven digits. Layers are 1/α or 1/ζ thick, in a range of R."""
    thinness = max(model.alpha, model.zeta) * model.radius
    return 2 * math.ceil(20 + 6 * math.log(3 + thinness)) + 1


def blockwise(function: Callable[[Floats], Floats], values: Floats, cost: int) -> Floats:
    """`function` of any shape in little memory, if it takes a vector and `cost` nodes a value."""
    blocks = np.array_split(values.ravel(), 1 + values.size * cost // _NODES_AT_ONCE)
    return np.concatenate([function(block) for block in blocks]).reshape(values.shape)[()]


@cache
def _unit_rule(count: int) -> tuple[Floats, Floats]:
    # A rule of few nodes cannot afford to spend them on the last digits.
    reach = 2.5 if count < 50 else 3.3
    t = np.linspace(-reach, reach, count)
    stretched = math.pi / 2 * np.sinh(t)
    weights = np.cosh(t) / np.cosh(stretched) ** 2
    return 1 / (1 + np.exp(-2 * stretched)), weights / weights.sum()
