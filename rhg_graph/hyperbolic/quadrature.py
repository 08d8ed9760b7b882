"""Tanh-sinh quadrature (Takahasi and Mori, 1974) on many intervals at once.

Its nodes crowd towards the ends of an interval, which is where the disc's integrands have their
square-root singularities and their thin layers.
"""

import math
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from rhg_graph.arrays import Floats


def nodes(low: ArrayLike, high: ArrayLike, count: int) -> tuple[Floats, Floats]:
    """Points and weights along a new last axis. Where high ≤ low the weights are 0."""
    start = np.asarray(low, np.float64)[..., None]
    width = np.maximum(np.asarray(high, np.float64)[..., None] - start, 0)
    fractions, weights = _unit_rule(count)
    return start + width * fractions, width * weights


@cache
def _unit_rule(count: int) -> tuple[Floats, Floats]:
    t = np.linspace(-3, 3, count)
    stretched = math.pi / 2 * np.sinh(t)
    weights = np.cosh(t) / np.cosh(stretched) ** 2
    return 1 / (1 + np.exp(-2 * stretched)), weights / weights.sum()
