"""The law of a point's radius in D dimensions, whose density is ∝ sinh^m(αr), m = D − 1.

With x = αr, the mass within x is V(x) = ∫₀ˣ sinh^m. In a ball it overflows a double at once, so
only its logarithm is formed, from the ratio G(x) = V(x) / sinh^m(x), which lies between 0 and 1/m.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from rhg_graph.core.arrays import Floats
from rhg_graph.hyperbolic.model import DiscModel

_TERMS = 50
_NEWTON_STEPS = 5
# Keeps logarithms finite at the centre.
_TINY = 1e-300


def radial_pdf(r: Floats, model: DiscModel) -> Floats:
    """ρ(r), for r in [0, R]. On a disc it is α sinh αr / (cosh αR − 1)."""
    if model.space_dim == 2:
        return model.alpha * np.sinh(model.alpha * r) / (2 * _half_rim(model) ** 2)
    m, x = model.space_dim - 1, np.clip(model.alpha * r, _TINY, model.alpha * model.radius)
    return model.alpha * np.exp(m * np.log(np.sinh(x)) - _log_mass(model.alpha * model.radius, m))


def radial_cdf(r: Floats, model: DiscModel) -> Floats:
    if model.space_dim == 2:
        return (np.sinh(model.alpha * np.clip(r, 0, model.radius) / 2) / _half_rim(model)) ** 2
    m, rim = model.space_dim - 1, model.alpha * model.radius
    return np.exp(_log_mass(np.clip(model.alpha * r, _TINY, rim), m) - _log_mass(rim, m))


def radii_at(shares: Floats, model: DiscModel) -> Floats:
    """The inverse of `radial_cdf`: in a ball, by Newton's method on log V, whose slope is 1/G.

    log V is concave, so steps from below never overshoot. The start is below, because V is less
    than both sinh^m / m and sinh^(m+1) / (m + 1).
    """
    if model.space_dim == 2:
        radii = 2 / model.alpha * np.arcsinh(np.sqrt(shares) * _half_rim(model))
        return np.minimum(radii, model.radius)
    m = model.space_dim - 1
    wanted = np.log(np.maximum(shares, _TINY)) + _log_mass(model.alpha * model.radius, m)
    x = np.arcsinh(np.exp(np.maximum(*((wanted + np.log(k)) / k for k in (m, m + 1)))))
    for _ in range(_NEWTON_STEPS):
        ratio = _ratio(x, m)
        x += (wanted - m * np.log(np.sinh(x)) - np.log(ratio)) * ratio
    return np.minimum(x / model.alpha, model.radius)


def _half_rim(model: DiscModel) -> float:
    return math.sinh(model.alpha * model.radius / 2)


def _log_mass(x: ArrayLike, m: int) -> Floats:
    return m * np.log(np.sinh(x)) + np.log(_ratio(np.asarray(x, np.float64), m))


def _ratio(x: Floats, m: int) -> Floats:
    """G, by parts: G_m = (coth x − (m − 1)·G_(m−2) / sinh² x) / m, with G₀ = x, G₁ = tanh(x/2).

    That cancels where sinh x < 1. There G = tanh x · ₂F₁(1/2, 1; (m + 3)/2; tanh² x) / (m + 1),
    whose terms at least halve.
    """
    result, inner = np.empty_like(x), np.sinh(x) < 1
    tanh = np.tanh(x[inner])
    k = np.arange(_TERMS)
    terms = np.cumprod([1, *((k + 0.5) / (k + (m + 3) / 2))])
    result[inner] = tanh * np.polyval(terms[::-1], tanh**2) / (m + 1)
    outer = x[~inner]
    ratio = np.tanh(outer / 2) if m % 2 else outer
    coth, square = 1 / np.tanh(outer), np.sinh(outer) ** 2
    for power in range(2 + m % 2, m + 1, 2):
        ratio = (coth - (power - 1) * ratio / square) / power
    result[~inner] = ratio
    return result
