"""Random copies of a graph in which every node keeps its degree (Maslov and Sneppen, 2002)."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import connected_components

from rhg_graph.core import limits
from rhg_graph.core.graphs import UndirectedGraph
from rhg_graph.evaluation._rewire_kernels import mark_edges, swap_ends

_OFFERS_PER_EDGE = 10


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class RewiredGraph(UndirectedGraph):
    size: int

    def __len__(self) -> int:
        return self.size


def rewired(graph: UndirectedGraph, random: np.random.Generator) -> RewiredGraph:
    """Swap the ends of random pairs of edges, wherever that makes no loop or double edge.

    Both edges are of one component. A copy that joined the components would differ from any graph
    that has several, however random each is.
    """
    size, slots = len(graph), 4 << graph.edge_count.bit_length()
    width = size // 64 + 1
    # The matrix is quicker, but only a dense graph can afford it.
    width, slots = (width, size * width) if size * width <= slots else (0, slots)
    limits.check_memory(
        8 * slots + 80 * graph.edge_count,
        f"Rewiring {graph.edge_count:,} edges",
        "Use a smaller graph.",
    )
    edges = np.column_stack([graph.source, graph.target]).astype(np.int64)
    component = connected_components(graph.adjacency(), directed=False)[1][graph.source]
    edges, sizes = edges[np.argsort(component, kind="stable")], np.bincount(component)
    stop = 2 * np.cumsum(sizes).repeat(sizes)
    start = stop - 2 * sizes.repeat(sizes)
    table = np.zeros(slots, np.int64)
    mark_edges(table, width, edges)
    for _ in range(_OFFERS_PER_EDGE):
        swap_ends(table, width, edges, random.integers(start, stop))
    ends = np.sort(edges, axis=1).astype(np.int32)
    return RewiredGraph(source=ends[:, 0], target=ends[:, 1], size=size)
