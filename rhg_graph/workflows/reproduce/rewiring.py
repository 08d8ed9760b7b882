"""A random graph with a given graph's degrees (Maslov and Sneppen 2002)."""

from dataclasses import dataclass

import numpy as np

from rhg_graph import limits
from rhg_graph.graphs import UndirectedGraph
from rhg_graph.workflows.reproduce._rewire_kernels import mark_edges, swap_ends

_OFFERS_PER_EDGE = 10


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class RewiredGraph(UndirectedGraph):
    size: int

    def __len__(self) -> int:
        return self.size


def rewired(graph: UndirectedGraph, random: np.random.Generator) -> RewiredGraph:
    """Swap the ends of random pairs of edges, wherever that makes no loop or double edge."""
    size = len(graph)
    limits.check_memory(
        size**2 / 8 + 32 * graph.edge_count,
        f"Rewiring a graph of {size:,} words",
        "Raise --min-count to keep fewer words.",
    )
    edges = np.column_stack([graph.source, graph.target]).astype(np.int32)
    bits = np.zeros((size, size // 8 + 1), np.uint8)
    mark_edges(bits, edges)
    for _ in range(_OFFERS_PER_EDGE):
        swap_ends(bits, edges, random.integers(2 * len(edges), size=len(edges)))
    return RewiredGraph(source=np.minimum(*edges.T), target=np.maximum(*edges.T), size=size)
