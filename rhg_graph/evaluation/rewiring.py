"""Random copies of a graph in which every node keeps its degree (Maslov and Sneppen, 2002)."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree

from rhg_graph.core import limits
from rhg_graph.core.arrays import Integers
from rhg_graph.core.graphs import UndirectedGraph, WordGraph, unweighted
from rhg_graph.evaluation._rewire_kernels import mark_edges, swap_ends

_OFFERS_PER_EDGE = 10


def rewired(graph: UndirectedGraph, random: np.random.Generator) -> WordGraph:
    """Swap the ends of random pairs of edges, wherever that makes no loop or double edge.

    The copy has the graph's components. One that joined or split them would differ from the graph,
    however random that is. Two sides are kept too.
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
    sided = graph if isinstance(graph, WordGraph) and graph.sides is not None else None
    edges = np.column_stack(sided.arcs() if sided else graph.ends).astype(np.int64)
    count, labels = connected_components(graph.adjacency(), directed=False)
    component = labels[graph.source]
    edges, sizes = edges[np.argsort(component, kind="stable")], np.bincount(component)
    stop = 2 * np.cumsum(sizes).repeat(sizes)
    start = stop - 2 * sizes.repeat(sizes)
    table = np.zeros(slots, np.int64)
    mark_edges(table, width, edges)
    for _ in range(_OFFERS_PER_EDGE):
        swap_ends(table, width, edges, random.integers(start, stop) | bool(sided))
    links = sparse.csr_array((random.permutation(len(edges)) + 1.0, edges.T), shape=(size, size))
    pieces, piece_of = connected_components(links, directed=False)
    if pieces > count:
        # The weights are all different, so they tell which edges a random forest has taken.
        is_spare = ~np.isin(links[edges[:, 0], edges[:, 1]], minimum_spanning_tree(links).data)
        _rejoin(edges, labels[edges[:, 0]], piece_of[edges[:, 0]], is_spare, random)
    copy = unweighted([""] * size, *np.sort(edges, axis=1).astype(np.int32).T)
    return replace(copy, attributes=sided.attributes) if sided else copy


def _rejoin(
    edges: Integers,
    component: Integers,
    piece: Integers,
    is_spare: np.ndarray,
    random: np.random.Generator,
) -> None:
    """Join each component's pieces again. The other arrays have an entry for each edge.

    An edge `is_spare` if it closes a cycle. Swapping one with a needed edge of another piece joins
    the two. Pieces with spare edges go first, so those never run out.
    """
    spares: dict[int, list[int]] = defaultdict(list)
    for edge in np.flatnonzero(is_spare).tolist():
        spares[piece[edge]].append(edge)
    needed = random.permutation(np.flatnonzero(~is_spare))
    one_each = needed[np.unique(piece[needed], return_index=True)[1]].tolist()
    pools: dict[int, list[int]] = {}
    for edge in sorted(one_each, key=lambda edge: piece[edge] not in spares):
        if pool := pools.get(component[edge]):
            other = pool.pop(random.integers(len(pool)))
            edges[[edge, other], 1] = edges[[other, edge], 1]
        pools.setdefault(component[edge], []).extend(spares[piece[edge]])
