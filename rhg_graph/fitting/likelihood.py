"""The points under which an RHG with temperature makes a network likeliest."""

import math
from typing import Any

import numpy as np
from scipy import sparse

from rhg_graph.core import limits, progress
from rhg_graph.core.arrays import Floats
from rhg_graph.core.graphs import Graph, NeighbourGraph
from rhg_graph.core.points import Points
from rhg_graph.errors import warn
from rhg_graph.fitting._likelihood_kernels import MAX_RADIUS
from rhg_graph.fitting.annealing import MAX_TEMPERATURE, Annealer
from rhg_graph.fitting.circle import angles_by_community
from rhg_graph.fitting.links import links_of
from rhg_graph.fitting.options import FitOptions

_FIRST_HEAT, _LAST_HEAT = 1.0, 0.02
_SWEEPS = 48
_REFIT_EVERY = 4
# The least radius at which the greatest hub starts.
_INMOST = 5.0
# Steps of a lazy random walk.
_RING_SMOOTHING, _LIFT_SMOOTHING = 4, 24
_BYTES_PER_EDGE, _BYTES_PER_COORDINATE = 200, 200


def by_likelihood(
    graph: Graph,
    options: FitOptions,
    start: Floats | None,
    random: np.random.Generator,
) -> tuple[Points, dict[str, Any]]:
    """Edges count in both directions and without their weights. Isolated nodes go to the rim.

    Among vectors, mutual neighbours count double, and a copy takes its original's point.
    """
    dim, sweeps = options.dim or 2, options.epochs or _SWEEPS
    limits.check_memory(
        _BYTES_PER_EDGE * graph.edge_count + _BYTES_PER_COORDINATE * len(graph) * dim,
        f"A map of {len(graph):,} nodes and {graph.edge_count:,} edges",
        "Use a smaller graph.",
    )
    if isinstance(graph, NeighbourGraph):
        matrix, placed_as = graph.shares(), graph.originals
    else:
        matrix, placed_as = links_of(graph), np.arange(len(graph))
        matrix = (matrix + matrix.T).tocsr()
        matrix.data[:] = 1
    [linked] = np.nonzero(np.diff(matrix.indptr))
    with progress.stage("Ordering communities"):
        theta = angles_by_community(matrix[linked][:, linked], random)
    # Nodes that are close on the circle are then close in memory.
    order = np.argsort(theta)
    linked = linked[order]
    annealer = _started(matrix[linked][:, linked], theta[order], dim, random)
    with progress.stage("Annealing", sweeps) as advance:
        for done in range(sweeps):
            if done % _REFIT_EVERY == 0:
                annealer.refit()
            cooled = min(1, (done + 1) / sweeps / 0.95)
            annealer.sweep(_FIRST_HEAT + (_LAST_HEAT - _FIRST_HEAT) * cooled, random)
            advance(1)
    loss = annealer.refit()
    if math.isclose(annealer.temperature, MAX_TEMPERATURE, rel_tol=1e-3):
        warn(
            f"The temperature reached its cap of {MAX_TEMPERATURE:g}, so the angles say little. "
            "`geometry` tests whether they show more than the degrees do."
        )
    placed = annealer.polar()
    r = np.full(len(graph), placed[0].max())
    directions = _unit(random.standard_normal((len(graph), dim)))
    r[linked], directions[linked] = placed
    bearing = directions if dim > 2 else np.arctan2(*directions.T[::-1]) % (2 * np.pi)
    return Points(r, bearing)[placed_as], {
        "radius": annealer.law.radius,
        "temperature": annealer.temperature,
        "epochs": sweeps,
        "holdout": options.holdout or 0.0,
        "seed": options.seed,
        "loss": loss,
    }


def _started(
    matrix: sparse.csr_array, theta: Floats, dim: int, random: np.random.Generator
) -> Annealer:
    """Radii and an R that give each node about its degree, at T = ½."""
    degree, scale = np.diff(matrix.indptr), 2 / (dim - 1)
    hub = float(degree.max())
    # Moving every node outwards, and R by twice as much, leaves far pairs as likely as they were.
    # Sweeps are slow to make that move, so the start settles it.
    excess = scale * math.log(2 * hub**2 / matrix.nnz) - 2
    inmost = max(_INMOST, -excess)
    r = np.minimum(inmost + scale * np.log(hub / degree), MAX_RADIUS)
    ring = np.column_stack([np.cos(theta), np.sin(theta)])
    directions = ring if dim == 2 else _lifted(matrix, ring, dim, random)
    annealer = Annealer(matrix, r, directions, 2 * inmost + excess)
    annealer.refit()
    return annealer


def _lifted(
    matrix: sparse.csr_array, ring: Floats, dim: int, random: np.random.Generator
) -> Floats:
    """Spread the circle over the sphere, along further axes on which neighbours agree.

    Sweeps alone would leave the nodes near the circle, since a community cannot move as one.
    """
    degree = np.diff(matrix.indptr)[:, None]

    def smoothed(values: Floats, steps: int) -> Floats:
        for _ in range(steps):
            values = (values + matrix @ values / degree) / 2
        return values

    ring = smoothed(ring, _RING_SMOOTHING)
    noise = random.standard_normal((len(ring), dim - 2))
    axes, _ = np.linalg.qr(
        np.column_stack([np.ones(len(ring)), ring, smoothed(noise, _LIFT_SMOOTHING)])
    )
    lift = 0.01 * noise
    # A graph of few nodes has fewer such axes than were asked for.
    lift[:, : axes[:, 3:].shape[1]] += axes[:, 3:] * math.sqrt(len(ring) / 2)
    return _unit(np.column_stack([ring, lift]))


def _unit(rows: Floats) -> Floats:
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)
