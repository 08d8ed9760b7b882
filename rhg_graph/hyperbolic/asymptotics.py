"""Closed forms for the expected degree in a large disc: equations 4 and 5 of the thesis."""

import math

import numpy as np
from scipy import special

from rhg_graph.arrays import Floats
from rhg_graph.errors import InputError
from rhg_graph.hyperbolic.graph import DiscModel


def degree_at(r: Floats, n: int, model: DiscModel) -> Floats:
    """Equation 4, with ξ(e^(−ζr/2) − e^(−αr)) written so that it has no pole at α = ζ/2."""
    require_threshold("Equation 4", model)
    alpha, half_zeta = model.alpha, model.zeta / 2
    difference = alpha * r * np.exp(-half_zeta * r) * special.exprel((half_zeta - alpha) * r)
    return n * (2 / math.pi * difference + np.exp(-alpha * r))


def mean_degree(n: int, model: DiscModel) -> float:
    """Equation 5. At its pole α = ζ/2, the integral of equation 4 against αe^(α(r−R))."""
    require_threshold("Equation 5", model)
    half = model.zeta * model.radius / 2
    if math.isclose(2 * model.alpha, model.zeta):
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


def require_threshold(formula: str, model: DiscModel) -> None:
    if model.temperature:
        raise InputError(f"{formula} holds at temperature 0 only. Use the exact form.")
