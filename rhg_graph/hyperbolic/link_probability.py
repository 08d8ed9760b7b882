"""The chance that two random points of the disc are close, or joined, by quadrature."""

import math

import numpy as np

from rhg_graph.arrays import Floats
from rhg_graph.hyperbolic.graph import DiscModel
from rhg_graph.hyperbolic.quadrature import nodes


def radial_pdf(r: Floats, model: DiscModel) -> Floats:
    """ρ(r) = α sinh αr / (cosh αR − 1), for r in [0, R]."""
    rim = math.sinh(model.alpha * model.radius / 2)
    return model.alpha * np.sinh(model.alpha * r) / (2 * rim**2)


def radial_cdf(r: Floats, model: DiscModel) -> Floats:
    inside = np.clip(r, 0, model.radius)
    return (np.sinh(model.alpha * inside / 2) / math.sinh(model.alpha * model.radius / 2)) ** 2


def within(x: Floats | float, r: Floats, model: DiscModel, order: int) -> Floats:
    """P(X ≤ x) for the distance X from a point at radius r to a random point.

    Points inside radius x − r are near enough at any angle. At radius s the angle may be up to γ:
    tan²(γ/2) = sinh ζ(x+r−s)/2 · sinh ζ(x−r+s)/2 / (sinh ζ(r+s+x)/2 · sinh ζ(r+s−x)/2).
    """
    radius = model.radius
    s, weights = nodes(np.minimum(abs(x - r), radius), np.minimum(x + r, radius), order)
    reach, own = np.asarray(x)[..., None], r[..., None]

    def root(length: Floats) -> Floats:
        return np.sqrt(np.sinh(model.zeta / 2 * np.maximum(length, 0)))

    angle = 2 * np.arctan2(
        root(reach + own - s) * root(reach - own + s), root(own + s + reach) * root(own + s - reach)
    )
    return radial_cdf(x - r, model) + (weights * radial_pdf(s, model) * angle).sum(-1) / math.pi


def edge_density(model: DiscModel, order: int) -> float:
    """The chance that two random points are joined, from `order` nodes on each axis."""
    r, weights = nodes(0, model.radius, order)
    return float(weights * radial_pdf(r, model) @ within(model.radius, r, model, order))
