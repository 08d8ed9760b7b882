"""The distribution of degrees: equations 6 and 7."""

import math

import numpy as np
from scipy import special
from scipy.interpolate import CubicSpline

from rhg_graph.core.arrays import Floats
from rhg_graph.hyperbolic.link_probability import nodes
from rhg_graph.hyperbolic.model import DiscModel
from rhg_graph.hyperbolic.radial_law import radial_pdf

_ORDER = 161


def poisson(k: Floats, mean: Floats) -> Floats:
    return np.exp(special.xlogy(k, mean) - mean - special.gammaln(k + 1))


def poisson_mixture(k: Floats, log_degree: CubicSpline, model: DiscModel) -> Floats:
    """Equation 6, P(k) = ∫ Poisson(k; k̄(r)) ρ(r) dr, from a spline of log k̄ that spans [0, R]."""
    # For a large k the integrand is a narrow peak where k̄(r) = k, so split the range there.
    peak = np.interp(-np.log(k + 0.5), -log_degree(log_degree.x), log_degree.x)
    ends = np.stack(np.broadcast_arrays(0, peak, model.radius), axis=-1)
    r, weights = nodes(ends[..., :-1], ends[..., 1:], _ORDER)
    law = poisson(k[..., None, None], np.exp(log_degree(r)))
    return (weights * radial_pdf(r, model) * law).sum((-2, -1))


def pareto_mixture(k: Floats, mean_degree: float, shape: float) -> Floats:
    """Equation 7 for any s = 2α/ζ > 1: P(k) = s·m^s·Γ(k − s, m) / k!, where m = k̄(s − 1)/s.

    At α = ζ this is the printed k̄²/2 · Γ(k − 2, k̄/2) / k!.
    """
    least = mean_degree * (shape - 1) / shape
    order = k - shape
    result = np.empty_like(k)
    above = order > least
    result[above] = special.gammaincc(order[above], least) * np.exp(
        shape * math.log(least) + special.gammaln(order[above]) - special.gammaln(k[above] + 1)
    )
    # SciPy's Γ(a, m) needs a > 0 and underflows for a ≪ m. With t = m·e^v it is
    # m^a e^−m ∫ exp(av − m(e^v − 1)) dv, whose integrand is negligible past `end`.
    a = order[~above]
    end = min(10 / math.sqrt(least), 5 + math.log1p(50 / least))
    v, weights = nodes(0, 50 / np.maximum(least - a, 50 / end), _ORDER)
    integral = (weights * np.exp(a[:, None] * v - least * np.expm1(v))).sum(-1)
    result[~above] = poisson(k[~above], np.asarray(least)) * integral
    return shape * result
