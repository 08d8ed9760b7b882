"""Points sorted into rings and then by angle, so that a point's neighbours lie in short runs.

The idea of radial bands is from von Looz, Özdayi, Laue and Meyerhenke (2016).
"""

import math
from typing import NamedTuple

import numpy as np

from rhg_graph.arrays import Floats, Integers
from rhg_graph.hyperbolic import _edge_kernels
from rhg_graph.hyperbolic.graph import DiscModel


class Bands(NamedTuple):
    """The kernels' view of the points. `order[p]` is the node at sorted position p."""

    u: Floats
    w: Floats
    theta: Floats
    order: Integers
    band_start: Integers
    cell_start: Integers
    bounds: Floats


def sort_into_bands(r: Floats, theta: Floats, model: DiscModel) -> Bands:
    """At a temperature the order within a band is by angle exactly, and otherwise only by cell."""
    if not model.temperature:
        return _sort_into_cells(r, theta, model)
    by_angle = np.argsort(theta, stable=True).astype(np.int32)
    bands = _sort_into_cells(r.take(by_angle), theta.take(by_angle), model)
    return bands._replace(order=by_angle.take(bands.order))


def _sort_into_cells(r: Floats, theta: Floats, model: DiscModel) -> Bands:
    count = _band_count(len(r), model)
    band = np.minimum((r * (count / model.radius)).astype(np.int32), count - 1)
    band_start = np.concatenate([[0], np.cumsum(np.bincount(band, minlength=count))])
    u = np.expm1(model.zeta * r)
    cell_start = np.zeros(len(r) + 2, np.int32)
    order = np.empty(len(r), np.int32)
    bounds = np.tile([np.inf, 0.0], (count, 1))
    _edge_kernels.sort_into_cells(band, theta, u, band_start, cell_start, order, bounds)
    u = u.take(order)
    return Bands(u, 1 / (1 + u), theta.take(order), order, band_start, cell_start, bounds)


def _band_count(n: int, model: DiscModel) -> int:
    """Each band costs a point a fixed amount, and a wider one costs it more tests an edge."""
    # Above temperature 1, probabilities change only over lengths of T/ζ.
    scaled_radius = model.zeta * model.radius / max(model.temperature, 1)
    rough_degree = max(8.0, n * math.exp(-scaled_radius / 2))
    return max(8, math.ceil(scaled_radius * rough_degree ** (1 / 3) / 2.4))
