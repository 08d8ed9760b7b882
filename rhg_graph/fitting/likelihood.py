"""The points under which an RHG with temperature makes a network likeliest."""

import math
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from rhg_graph.core import limits, progress
from rhg_graph.core.arrays import Floats
from rhg_graph.core.graphs import Graph, NeighbourGraph, WordGraph
from rhg_graph.core.points import Points
from rhg_graph.errors import warn
from rhg_graph.fitting._likelihood_kernels import Law
from rhg_graph.fitting.annealing import MAX_TEMPERATURE, Annealer
from rhg_graph.fitting.circle import angles_by_community
from rhg_graph.fitting.network import Network, points_at
from rhg_graph.fitting.options import FitOptions

_FIRST_HEAT, _LAST_HEAT = 1.0, 0.02
_SWEEPS = 48
_REFIT_EVERY = 4
# Enough to reach any T, though one changes it only so far.
_REFITS_OF_A_START = 6
# Steps of a lazy random walk.
_RING_SMOOTHING, _LIFT_SMOOTHING = 4, 24
_BYTES_PER_EDGE, _BYTES_PER_COORDINATE = 200, 200


def by_likelihood(
    graph: Graph,
    options: FitOptions,
    start: Points | None,
    random: np.random.Generator,
    *,
    new_only: bool = False,
) -> tuple[Points, dict[str, Any]]:
    """Isolated nodes go to the rim, and a copy of a vector takes its original's point.

    The `start` has no point for a node whose radius there is NaN. With `new_only`, just those move.
    """
    dim = start.space_dim if start else options.dim or 2
    limits.check_memory(
        _BYTES_PER_EDGE * graph.edge_count + _BYTES_PER_COORDINATE * len(graph) * dim,
        f"A map of {len(graph):,} nodes and {graph.edge_count:,} edges",
        "Use a smaller graph.",
    )
    whole, sweeps = Network.of(graph), options.epochs or _SWEEPS
    [linked] = np.nonzero(whole.degrees.sum(axis=0))
    network = whole.among(linked)
    is_new = np.isnan(start.r[linked]) if start else np.ones(len(linked), bool)
    if start is None or is_new.all():
        r, directions, law = _afresh(network, dim, random)
    else:
        r, directions, law = _carried_on(network, start[linked], random)
    # Nodes that are close on the circle are then close in memory.
    order = np.argsort(np.arctan2(directions[:, 1], directions[:, 0]) % (2 * np.pi))
    linked, is_free = linked[order], is_new[order] | (not new_only)
    annealer = Annealer(network.among(order), r[:, order], directions[order], law, is_free)
    loss = _anneal(annealer, sweeps, random)
    if math.isclose(annealer.temperature, MAX_TEMPERATURE, rel_tol=1e-3) and not annealer.law.decay:
        warn(
            f"The temperature reached its cap of {MAX_TEMPERATURE:g}, so the angles say little. "
            "`geometry` tests whether they show more than the degrees do."
        )
    r, directions = np.zeros(whole.degrees.shape), _unit(random.standard_normal((len(graph), dim)))
    r[:, linked], directions[linked] = annealer.polar()
    points = _points(graph, r, directions, whole.degrees > 0)
    if start and new_only:
        _restore(points, start)
    return points[graph.originals] if isinstance(graph, NeighbourGraph) else points, {
        "radius": annealer.law.radius,
        "temperature": annealer.temperature,
        **({} if whole.bounds is None else {"weight_decay": annealer.law.decay}),
        "epochs": sweeps,
        "holdout": options.holdout or 0.0,
        "seed": options.seed,
        "loss": loss,
    }


def _anneal(annealer: Annealer, sweeps: int, random: np.random.Generator) -> float:
    annealer.refit()
    with progress.stage("Annealing", sweeps) as advance:
        for done in range(sweeps):
            if done % _REFIT_EVERY == 0:
                annealer.refit()
            cooled = min(1, (done + 1) / sweeps / 0.95)
            annealer.sweep(_FIRST_HEAT + (_LAST_HEAT - _FIRST_HEAT) * cooled, random)
            advance(1)
    return annealer.refit()


def _points(graph: Graph, r: Floats, directions: Floats, has_links: np.ndarray) -> Points:
    """A role without links goes to the rim. A node lies where the inner of its roles does."""
    rim = r[has_links].max()
    r = np.where(has_links, r, rim)
    is_directed = isinstance(graph, WordGraph) and graph.is_directed
    return points_at(r.min(axis=0), directions, r.T if is_directed else None)


def _restore(points: Points, start: Points) -> None:
    """The old points, to their last bit."""
    is_old = ~np.isnan(start.r)
    points.r[is_old], points.bearing[is_old] = start.r[is_old], start.bearing[is_old]
    if points.radii is not None:
        points.radii[is_old] = np.column_stack([start.leaving.r, start.arriving.r])[is_old]


def _afresh(network: Network, dim: int, random: np.random.Generator) -> tuple[Floats, Floats, Law]:
    adjacency = network.adjacency()
    with progress.stage("Ordering communities"):
        theta = angles_by_community(adjacency, random)
    ring = np.column_stack([np.cos(theta), np.sin(theta)])
    directions = ring if dim == 2 else _lifted(adjacency, ring, dim, random)
    return network.usual_radii(dim), directions, Law(network.usual_reach(dim), 1.0)


def _carried_on(
    network: Network, start: Points, random: np.random.Generator
) -> tuple[Floats, Floats, Law]:
    """New nodes start beside their neighbours, and the laws are those that suit the old ones."""
    dim, is_old = start.space_dim, ~np.isnan(start.r)
    r = np.array([start.leaving.r, start.arriving.r][: len(network.degrees)])
    usual, is_known = network.usual_radii(dim), is_old & (network.degrees > 0)
    shift = float((r - usual)[is_known].mean())
    r, directions = np.where(is_old, r, np.maximum(usual + shift, 0)), start.directions.copy()
    law = Law(max(0.0, network.usual_reach(dim) + 2 * shift), 1.0)
    old = network.among(np.flatnonzero(is_old))
    if old.ends.size:
        settled = Annealer(old, r[:, is_old], directions[is_old], law, np.zeros(old.size, bool))
        for _ in range(_REFITS_OF_A_START):
            settled.refit()
        law = settled.law
    adjacency = network.adjacency()
    _beside_placed(adjacency, directions, is_old, r.min(axis=0), law, random)
    if len(apart := np.flatnonzero(np.isnan(directions[:, 0]))):
        # Components that are wholly new have no neighbour to go by.
        directions[apart] = _afresh(network.among(apart), dim, random)[1]
    return r, directions, law


def _beside_placed(
    adjacency: sparse.csr_array, directions: Floats, is_old: np.ndarray, r: Floats, law: Law,
    random: np.random.Generator,
) -> None:  # fmt: skip
    """Give each new node about the direction of the nearest old one that a path leads to.

    A path through a hub counts as long, since a hub's neighbours lie anywhere.
    """
    lengths = adjacency.tocoo()
    lengths.data = np.diff(adjacency.indptr)[lengths.row] / lengths.data
    *_, nearest = dijkstra(
        lengths.tocsr(), indices=np.flatnonzero(is_old), min_only=True, return_predecessors=True
    )
    [new] = np.nonzero(~is_old & (nearest >= 0))
    reach = np.minimum(1, np.exp((law.radius - r[new] - r[nearest[new]]) / 2))
    noise = reach[:, None] * random.standard_normal(directions[new].shape)
    directions[~is_old] = np.nan
    directions[new] = _unit(directions[nearest[new]] + noise / 2)


def _lifted(
    matrix: sparse.csr_array, ring: Floats, dim: int, random: np.random.Generator
) -> Floats:
    """Spread the circle over the sphere, along further axes on which neighbours agree.

    Sweeps alone would leave the nodes near the circle, since a community cannot move as one.
    """
    degree = matrix.sum(axis=1)[:, None]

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
