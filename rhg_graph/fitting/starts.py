"""Where points start. Far from the origin a step barely turns a point, so early tangles stay."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components, dijkstra

from rhg_graph.core.arrays import Floats
from rhg_graph.core.graphs import Graph, WordGraph
from rhg_graph.fitting.forests import Forest, spanning_forest
from rhg_graph.linalg.threads import one_blas_thread

# The gap to the boundary, times the number of nodes. A circle has least room, so it starts widest.
_PLANE_GAP = 5.0
_GAP = 50.0
_LEAST_NORM = 0.5
_JITTER = 1e-3
# As a share of the gap to the boundary, which makes it about a hyperbolic length.
_NUDGE = 0.3
_SIZE_POWER = 0.7
_WALK = 10
_MOST_WALKS = 10
_WALK_WORK = 5e8

_TREE_LIKE_DEGREE = 2.2


def along_forest(forest: Forest, dim: int, generator: np.random.Generator) -> Floats:
    """Points on a sphere, each subtree in a patch of its own.

    The first two coordinates go round a circle in depth-first order. In the others a node is its
    parent plus a random vector, which is longer for a larger subtree.
    """
    size = len(forest)
    points = generator.standard_normal((size, dim)) * forest.sizes[:, None] ** _SIZE_POWER
    for level in forest.levels[1:]:
        points[level] += points[forest.parent[level]]
    points = _unit(points - points.mean(axis=0))
    angle = 2 * np.pi * (forest.places + forest.sizes / 2) / size
    points[:, :2] = np.column_stack([np.cos(angle), np.sin(angle)])[:, :dim]
    points += generator.uniform(-_JITTER, _JITTER, (size, dim)) / size
    return _unit(points) * max(_LEAST_NORM, 1 - (_PLANE_GAP if dim <= 2 else _GAP) / size)


def by_diffusion(graph: WordGraph, dim: int, generator: np.random.Generator) -> Floats:
    """Random directions, averaged along a lazy random walk until neighbours point alike."""
    size, adjacency = len(graph), graph.adjacency()
    degrees = np.maximum(graph.degrees(), 1).astype(np.float32)[:, None]
    _, component = connected_components(adjacency, directed=False)
    members = sparse.csr_array((degrees[:, 0], (component, np.arange(size))))
    points = generator.standard_normal((size, min(dim, size)), np.float32)
    walks = np.clip(round(_WALK_WORK / (_WALK * (adjacency.nnz + size) * dim)), 1, _MOST_WALKS)
    with one_blas_thread():
        for _ in range(walks):
            for _ in range(_WALK):
                points = (points + adjacency @ points / degrees) / 2
                # Otherwise each component would shrink to one point.
                points -= (members @ points / members.sum(axis=1)[:, None])[component]
            points = np.linalg.qr(points)[0]
    start = generator.uniform(-_JITTER, _JITTER, (size, dim)) / np.sqrt(size)
    start[:, : points.shape[1]] += points
    return _unit(start) * _LEAST_NORM


def at_heights(points: Floats, heights: Floats) -> Floats:
    """The points moved along their rays to those radii, if there are any."""
    if not len(heights):
        return points
    return _unit(points) * np.tanh(np.maximum(heights, _JITTER) / 2)[:, None]


def beside_placed(
    links: sparse.csr_array, known: Floats, heights: Floats, generator: np.random.Generator
) -> Floats:
    """Fill in the rows of NaN, each a little beyond its outermost relative that has a place."""
    points, relatives = known.copy(), links + links.T
    norms = np.linalg.norm(points, axis=1)
    usual, [new] = np.nanmedian(norms), np.nonzero(np.isnan(norms))
    hops = dijkstra(relatives, indices=np.flatnonzero(norms >= 0), min_only=True)
    for node in new[np.argsort(hops[new], kind="stable")]:
        near = relatives.indices[relatives.indptr[node] : relatives.indptr[node + 1]]
        near = near[norms[near] >= 0]
        direction, norms[node] = _unit(generator.standard_normal((1, known.shape[1]))), usual
        if len(near):
            beside = near[norms[near].argmax()]
            gap = 1 - norms[beside]
            direction = _unit(points[beside] + _NUDGE * gap * direction)
            norms[node] = 1 - (1 - _NUDGE) * gap
        if len(heights):
            norms[node] = np.tanh(heights[node] / 2)
        points[node] = direction[0] * norms[node]
    return points


def _unit(points: Floats) -> Floats:
    return points / np.linalg.norm(points, axis=1, keepdims=True)


def start_for(graph: Graph, dim: int, generator: np.random.Generator) -> Floats:
    if isinstance(graph, WordGraph) and not is_tree_like(graph):
        return by_diffusion(graph, dim, generator)
    return along_forest(spanning_forest(graph), dim, generator)


def is_tree_like(graph: Graph) -> bool:
    linked = int(np.count_nonzero(graph.degrees()))
    return graph.is_directed or 2 * graph.edge_count <= _TREE_LIKE_DEGREE * linked
