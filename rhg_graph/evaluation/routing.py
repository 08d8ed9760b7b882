"""Greedy routing: each node forwards to its neighbour nearest the goal (Boguñá et al., 2010)."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.graphs import WordGraph
from rhg_graph.core.points import Points
from rhg_graph.evaluation._route_kernels import route_pairs, shortest_hops
from rhg_graph.fitting.links import kernel_rows
from rhg_graph.hyperbolic.geometry import in_half_space
from rhg_graph.linalg.threads import thread_map

_ROUTES = 20_000
_TASKS = 8
# In links looked at. Only hubs with tens of thousands of links use it up.
_MOST_WORK = 1_000_000_000


@dataclass(frozen=True, kw_only=True)
class Routing:
    """The share of `routes` that arrive, and their mean length over that of a shortest path.

    A route fails when it comes back to a node. With no arrival, the stretch is None. Where so few
    pairs have a directed path that none was drawn, the share is None too.
    """

    greedy_success: float | None
    stretch: float | None
    routes: int
    routes_sampled: bool


def greedy_routing(graph: WordGraph, points: Points, random: np.random.Generator) -> Routing:
    """Route between ordered pairs that some path joins: all of them, or a uniform sample."""
    matrix, size = graph.links() if graph.is_directed else graph.adjacency(), len(points)
    rows, links = (
        (in_half_space(points.leaving), in_half_space(points.arriving)),
        kernel_rows(matrix),
    )
    back = kernel_rows(matrix.T.tocsr()) if graph.is_directed else links
    starts, targets = (links[0], back[0]), (links[1], back[1])
    budget = _MOST_WORK // _TASKS

    def shortest(pairs: Integers, most: Integers) -> Integers:
        scratch = np.zeros((3, size), np.int32)
        shortest_hops(starts, targets, pairs, budget, scratch[0], scratch[1:], most)
        return most

    def route(pairs: Integers) -> tuple[int, int, Floats]:
        if graph.is_directed:
            pairs = pairs[shortest(pairs, np.full(len(pairs), size)) > 0]
        hops = np.zeros(len(pairs), np.int64)
        route_pairs(*rows, *links, pairs, budget, np.zeros(size, np.int32), hops)
        arrived = hops > 0
        least = shortest(pairs[arrived], hops[arrived])
        ratios = hops[arrived][least > 0] / least[least > 0]
        return int(np.count_nonzero(hops)), int(arrived.sum()), ratios

    pairs, total = _joined_pairs(matrix, random)
    parts = np.array_split(pairs, _TASKS)
    tried, arrived, ratios = zip(*thread_map(route, parts), strict=True)
    return Routing(
        greedy_success=sum(arrived) / sum(tried) if sum(tried) else None,
        stretch=float(np.concatenate(ratios).mean()) if sum(arrived) else None,
        routes=sum(tried),
        routes_sampled=(len(pairs) if graph.is_directed else sum(tried)) < total,
    )


def _joined_pairs(adjacency: sparse.csr_array, random: np.random.Generator) -> tuple[Integers, int]:
    """Pairs drawn by their numbers, without repeats, and how many there are in all."""
    _, component = connected_components(adjacency, directed=False)
    order, sizes = np.argsort(component, stable=True), np.bincount(component)
    first, others = np.repeat(np.cumsum(sizes) - sizes, sizes), np.repeat(sizes - 1, sizes)
    ends = np.cumsum(others)
    numbers = random.choice(ends[-1], min(ends[-1], _ROUTES), replace=False)
    source = np.searchsorted(ends, numbers, "right")
    goal = first[source] + ends[source] - 1 - numbers
    return order[np.column_stack([source, goal + (goal >= source)])].astype(np.int32), int(ends[-1])
