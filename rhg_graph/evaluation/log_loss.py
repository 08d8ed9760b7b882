"""How likely a map makes its network, when a pair at distance d is linked with probability

p = 1 / (1 + exp((d − R) / 2T))
"""

from dataclasses import dataclass

import numpy as np

from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.graphs import WordGraph
from rhg_graph.core.points import Points
from rhg_graph.evaluation._distance_kernels import BINS, DROPPED_BITS, FINITE_BINS, count_distances
from rhg_graph.evaluation.ring import Ring
from rhg_graph.hyperbolic.geometry import in_half_space
from rhg_graph.linalg.regression import logistic_regression
from rhg_graph.linalg.threads import thread_count, thread_map

# In coordinates compared. In the plane, every pair of 31,000 nodes is counted.
_MOST_WORK = 1e9
_LEAST_OFFSETS = 256
_BLOCK = 2048
_PENALTY = 1e-9


@dataclass(frozen=True, kw_only=True)
class LogLoss:
    """−log(likelihood) of all pairs for each edge, in nats, at the best `radius` and `temperature`.

    Those two are None unless links thin out with distance.
    """

    log_loss: float
    log_loss_sampled: bool
    radius: float | None = None
    temperature: float | None = None


def log_loss(graph: WordGraph, points: Points, random: np.random.Generator) -> LogLoss:
    """Over ordered pairs if the graph is directed, and else over those across any two sides."""
    size = len(points)
    offsets = max(_LEAST_OFFSETS, int(_MOST_WORK / size / points.space_dim))
    ring = Ring.of(points, offsets, random, is_ordered=graph.is_one_way)
    starts, ends = _columns(points.leaving[ring.order]), _columns(points.arriving[ring.order])
    if graph.sides is not None and not graph.is_directed:
        # A pair that cannot be linked is endlessly far apart, which no bin counts.
        starts[-1, graph.sides[ring.order]] = ends[-1, ~graph.sides[ring.order]] = np.inf

    def count(runs: Integers) -> Integers:
        keys, counts = np.empty(_BLOCK), np.zeros(BINS, np.int64)
        count_distances(starts, ends, np.ascontiguousarray(runs), keys, keys.view(np.int64), counts)
        return counts[:FINITE_BINS]

    arcs = graph.arcs()
    places, ones = ring.place[np.array(arcs)], np.ones_like(graph.source)
    runs, shares = _runs(ring), thread_count()
    linked = count(np.column_stack([*places, ones, ones]))
    unlinked = np.sum(thread_map(count, [runs[share::shares] for share in range(shares)]), axis=0)
    unlinked -= count(np.column_stack([*places, ones, ring.weight(*arcs)]))
    if not unlinked.any():
        return LogLoss(log_loss=0.0, log_loss_sampled=not ring.is_whole)
    is_linked, bins = np.nonzero(counts := np.stack([unlinked, linked]))
    (intercept, slope), loss = logistic_regression(
        _middles(bins)[:, None], is_linked == 1, counts[is_linked, bins], penalty=_PENALTY
    )
    thins_out = slope < -_PENALTY
    return LogLoss(
        log_loss=loss / graph.edge_count,
        log_loss_sampled=not ring.is_whole,
        radius=float(-intercept / slope) if thins_out else None,
        temperature=float(-0.5 / slope) if thins_out else None,
    )


def _columns(points: Points) -> Floats:
    rows = in_half_space(points)
    return np.ascontiguousarray(np.vstack([rows.T, 0.5 / rows[:, -1]]))


def _runs(ring: Ring) -> Integers:
    """Two for each offset: the pairs up to the ring's seam, and those across it."""
    size, offsets, weights = len(ring.order), ring.offsets, ring.weights
    zeros = np.zeros_like(offsets)
    before = np.column_stack([zeros, offsets, size - offsets, weights])
    across = np.column_stack([size - offsets, zeros, offsets, weights])
    return np.concatenate([before, across[(2 * offsets < size) | ring.is_ordered]])


def _middles(bins: Integers) -> Floats:
    """The distance in the middle of each bin. A key is sinh²(d/2)."""
    keys = ((2 * bins + 1) << (DROPPED_BITS - 1)).view(np.float64)
    return 2 * np.arcsinh(np.sqrt(keys))
