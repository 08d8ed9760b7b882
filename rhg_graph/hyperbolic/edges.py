"""The edges between given points, in time and memory linear in the points and the edges.

Points are sorted into rings and then by angle, so that a point's neighbours lie in short runs. The
idea of radial bands is from von Looz, Özdayi, Laue and Meyerhenke (2016). A ball's points go into a
k-d tree. In many dimensions that rules out less and less, and the time nears that of all pairs.
"""

import math
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np

from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.limits import MAX_EDGES, check_memory
from rhg_graph.core.points import Points
from rhg_graph.errors import InputError
from rhg_graph.hyperbolic import _ball_kernels, _edge_kernels, _thermal_kernels
from rhg_graph.hyperbolic.geometry import distances
from rhg_graph.hyperbolic.model import DiscModel
from rhg_graph.hyperbolic.sampling import edge_key
from rhg_graph.linalg.threads import spans, thread_map

_BYTES_PER_EDGE = 8
_SPARE_EDGES = 1 << 18
# Points a job. Smaller jobs would not repay the threads' start.
_THRESHOLD_JOB, _KEEPING_JOB = 8192, 512
# Within a node of the tree, the angle that a point reaches may vary by this factor.
_REACH_RATIO = 1.5
_NO_EDGES = np.empty(0, np.int32)


def connect(
    r: Floats, bearing: Floats, model: DiscModel, *, seed: int = 0
) -> tuple[Integers, Integers]:
    """The edges (source < target) between points with 0 ≤ r ≤ R and 0 ≤ θ ≤ 2π, or a direction.

    At temperature 0 they are exactly the pairs whose `distance` is at most R. Otherwise each pair
    is drawn independently, from `seed`. Nothing depends on the number of threads.
    """
    return count_edges(r, bearing, model, seed=seed).edges()


def count_edges(r: Floats, bearing: Floats, model: DiscModel, *, seed: int) -> "EdgeCount":
    """The first half of `connect`: the result knows its `total`, and gives its `edges()`."""
    points = Points(np.ascontiguousarray(r, np.float64), np.ascontiguousarray(bearing, np.float64))
    # The kernels check no index, and would write outside their arrays.
    angles = [("theta", points.theta, math.tau)] if model.space_dim == 2 else []
    for name, values, most in ("r", points.r, model.radius), *angles:
        if not (values.min(initial=0) >= 0 and values.max(initial=0) <= most):
            raise InputError(f"Every point's {name} must be a number from 0 to {most:g}.")
    if _keeps_edges(model):
        return _KeepingCount(points, model, seed)
    return _ThresholdCount(points, model)


def _keeps_edges(model: DiscModel) -> bool:
    """Whether counting the edges also stores them."""
    return bool(model.temperature) or model.space_dim > 2


def check_edge_count(count: float, model: DiscModel, other_bytes: float = 0) -> None:
    remedy = "Use fewer points, a lower mean degree or a larger radius."
    if count > MAX_EDGES:
        raise InputError(
            f"The hyperbolic graph would have about {count:,.0f} edges, "
            f"and the limit is {MAX_EDGES:,}. {remedy}"
        )
    copies = 2 if _keeps_edges(model) else 1
    job = f"A hyperbolic graph of {count:,.0f} edges"
    check_memory(copies * _BYTES_PER_EDGE * count + other_bytes, job, remedy)


class _KeepingCount:
    """Finding an edge here costs far more than copying it, so counting keeps what it finds."""

    def __init__(self, points: Points, model: DiscModel, seed: int) -> None:
        self.points, self.model = points, model
        settings = model.zeta * model.radius, model.temperature, edge_key(model, seed)
        if model.space_dim > 2:
            scan = partial(_ball_kernels.ball_edges, *_sort_into_tree(points, model), *settings)
        else:
            bands = sort_into_bands(points.r, points.theta, model)
            scan = partial(_thermal_kernels.thermal_edges, *bands, *settings)

        def find(span: tuple[int, int]) -> list[Integers]:
            start, stop = span
            buffer = np.empty((2, len(points) + _SPARE_EDGES), np.int32)
            pieces: list[Integers] = []
            while start < stop:
                count, doubts, start = scan(start, stop, *buffer)
                piece = buffer[:, :count].copy()
                if doubts:
                    piece = np.delete(piece, _too_long(points, model, *piece), axis=1)
                pieces.append(piece)
            return pieces

        jobs = thread_map(find, spans(len(points), _KEEPING_JOB))
        self._pieces = [piece for pieces in jobs for piece in pieces]
        self.total = sum(piece.shape[1] for piece in self._pieces)

    def edges(self) -> tuple[Integers, Integers]:
        source, target = np.concatenate([np.empty((2, 0), np.int32), *self._pieces], axis=1)
        return source, target


class _ThresholdCount:
    """One pass counts the edges without storing them, and a second writes them in place."""

    def __init__(self, points: Points, model: DiscModel) -> None:
        self.points, self.model = points, model
        bands = sort_into_bands(points.r, points.theta, model)
        limit = math.sinh(model.zeta * model.radius / 2) ** 2
        self._scan = partial(_edge_kernels.threshold_edges, *bands, limit)
        self._jobs = spans(len(points), _THRESHOLD_JOB)
        counts = thread_map(lambda job: self._scan(*job, _NO_EDGES, _NO_EDGES), self._jobs)
        self._offsets = np.cumsum([0, *(count for count, _ in counts)])
        self._doubts = [doubts for _, doubts in counts]
        self.total = int(self._offsets[-1])

    def edges(self) -> tuple[Integers, Integers]:
        check_edge_count(self.total, self.model)
        source, target = np.empty(self.total, np.int32), np.empty(self.total, np.int32)

        def fill(job: int) -> Integers:
            """Returns the edges that prove too long."""
            first, last = self._offsets[job : job + 2]
            ends = source[first:last], target[first:last]
            self._scan(*self._jobs[job], *ends)
            if not self._doubts[job]:
                return _NO_EDGES
            return first + _too_long(self.points, self.model, *ends)

        too_long = np.concatenate([_NO_EDGES, *thread_map(fill, range(len(self._jobs)))])
        if len(too_long):
            return np.delete(source, too_long), np.delete(target, too_long)
        return source, target


EdgeCount: TypeAlias = _KeepingCount | _ThresholdCount


def _too_long(points: Points, model: DiscModel, source: Integers, target: Integers) -> Integers:
    """`distances` has the last word where a kernel met a pair within rounding of R."""
    found: list[Integers] = [_NO_EDGES]
    for start, stop in spans(len(source), 1 << 16):
        lengths = distances(points[source[start:stop]], points[target[start:stop]], zeta=model.zeta)
        found.append(start + np.flatnonzero(lengths > model.radius))
    return np.concatenate(found)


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


def _sort_into_tree(
    points: Points, model: DiscModel
) -> tuple[Floats, Floats, Floats, Integers, Integers, Floats, Floats]:
    """The ball kernel's view of the points. `order[p]` is the node at sorted position p."""
    rows = np.column_stack([points.bearing, np.expm1(model.zeta * points.r)])
    order = np.arange(len(rows), dtype=np.int32)
    # Every leaf is at least a quarter full.
    most = 8 * len(rows) // _ball_kernels.LEAF + 1
    runs, (low, high) = np.empty((most, 3), np.int64), np.empty((2, most, rows.shape[1]))
    # The reach falls as e^(−ζr/2), and a hot graph's probabilities as e^(−ζr/2T).
    band = math.pow(_REACH_RATIO, 2 * max(model.temperature, 1))
    count = _ball_kernels.build_tree(rows, order, band, runs, low, high)
    columns = np.ascontiguousarray(rows.T)
    u = columns[-1]
    return columns[:-1], u, 1 / (1 + u), order, runs[:count], low[:count], high[:count]
