"""Tanh-sinh quadrature (Takahasi and Mori, 1974) on many intervals at once.

Its nodes crowd towards the ends of an interval, which is where the disc's integrands have their
square-root singularities and their thin layers.
"""

import math
from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from rhg_graph.arrays import Floats
from rhg_graph.hyperbolic.graph import DiscModel

_NODES_AT_ONCE = 100_000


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


def blockwise(function: Callable[[Floats], Floats], cost: int) -> Callable[[Floats], Floats]:
    """`function` for any shape in little memory, if it takes a vector and `cost` nodes a value."""

    def apply(values: Floats) -> Floats:
        blocks = np.array_split(values.ravel(), 1 + values.size * cost // _NODES_AT_ONCE)
        return np.concatenate([function(block) for block in blocks]).reshape(values.shape)[()]

    return apply


@cache
def _unit_rule(count: int) -> tuple[Floats, Floats]:
    # A rule of few nodes cannot afford to spend them on the last digits.
    reach = 2.5 if count < 50 else 3.3
    t = np.linspace(-reach, reach, count)
    stretched = math.pi / 2 * np.sinh(t)
    weights = np.cosh(t) / np.cosh(stretched) ** 2
    return 1 / (1 + np.exp(-2 * stretched)), weights / weights.sum()
