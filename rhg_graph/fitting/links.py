"""Each node with the nodes that it should lie near, and a hierarchy's order and closure."""

from dataclasses import replace
from itertools import chain, pairwise

import numpy as np
from scipy import sparse

from rhg_graph.core import limits
from rhg_graph.core.arrays import Integers
from rhg_graph.core.graphs import Graph, Hierarchy, WordGraph, shares_below
from rhg_graph.core.names import path_text
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError

_BYTES_PER_LINK = 100
_SHALLOW = 100


def links_of(graph: Graph) -> sparse.csr_array:
    """A row for each node, in ascending order: a child's ancestors, or a word's neighbours."""
    if isinstance(graph, WordGraph):
        # Mid-ranks with a mean of 1, so that one learning rate suits weights in any unit.
        ranks = np.add(*shares_below(graph.pmi)).astype(np.float32)
        links = graph.links(ranks) if graph.is_directed else graph.adjacency(ranks)
    else:
        ones = np.ones(graph.edge_count, np.float32)
        links = sparse.csr_array((ones, graph.ends), shape=(len(graph),) * 2)
    links.sort_indices()
    return links


def kernel_rows(links: sparse.csr_array) -> tuple[Integers, Integers]:
    """As the kernels take them: node u links to `target[start[u]:start[u + 1]]`."""
    return links.indptr.astype(np.int64), links.indices.astype(np.int32)


def deepest_parents(hierarchy: Hierarchy) -> tuple[Integers, Integers]:
    """Each node's deepest ancestor (−1 for a root), and its longest distance to a root."""
    links = links_of(hierarchy)
    below = _lists(links.T.tocsr())
    waiting = np.diff(links.indptr).tolist()
    parent, depth = [-1] * len(hierarchy), [0] * len(hierarchy)
    ready = [node for node, count in enumerate(waiting) if not count]
    for node in ready:
        for child in below[node]:
            waiting[child] -= 1
            if not waiting[child]:
                parent[child], depth[child] = node, depth[node] + 1
                ready.append(child)
    if len(ready) < len(hierarchy):
        import networkx as nx

        stuck = [(a, b) for a, b in zip(*links.nonzero(), strict=True) if waiting[b]]
        cycle = [child for child, _ in nx.find_cycle(nx.DiGraph(stuck))]
        path = path_text(hierarchy.words, [*cycle, cycle[0]])
        raise InputError(f"The hierarchy has a cycle, {path}. Remove one of those edges.")
    return np.array(parent), np.array(depth)


def transitive_closure(hierarchy: Hierarchy, most: int | None = None) -> Hierarchy:
    """The hierarchy with an edge from each node to every ancestor, or to the `most` deepest."""
    _, depth = deepest_parents(hierarchy)
    above = _lists(links_of(hierarchy))
    ancestors: list[set[int]] = [set() for _ in above]
    total = checked = 0
    _check_room(int(np.minimum(depth, most or len(depth)).sum()))
    order = np.argsort(depth)
    rank = np.argsort(order).tolist()
    for node in order.tolist():
        for parent in above[node]:
            if parent not in ancestors[node]:
                ancestors[node] |= ancestors[parent]
                ancestors[node].add(parent)
        if most and len(ancestors[node]) > most:
            ancestors[node] = set(sorted(ancestors[node], key=rank.__getitem__)[-most:])
        total += len(ancestors[node])
        if total > 2 * checked:
            _check_room(checked := total)
    child = np.repeat(np.arange(len(above), dtype=np.int32), list(map(len, ancestors)))
    ancestor = np.fromiter(chain.from_iterable(map(sorted, ancestors)), np.int32, total)
    return replace(hierarchy, child=child, ancestor=ancestor)


def is_shallow(hierarchy: Hierarchy) -> bool:
    """Whether its closure is of a size with it. That of a long chain grows as its square."""
    return bool(deepest_parents(hierarchy)[1].mean() <= _SHALLOW)


def direct_links(above: sparse.csr_array) -> sparse.csr_array:
    """The links that no two others imply. In a transitive closure, those are to parents."""
    reach = above > 0
    return (reach > reach @ reach).astype(np.float32).sorted_indices()


def _check_room(links: int) -> None:
    job = f"A transitive closure of {links:,} edges or more"
    limits.check_memory(_BYTES_PER_LINK * links, job, f"Fit without {argument('closure')}.")


def _lists(links: sparse.csr_array) -> list[list[int]]:
    target = links.indices.tolist()
    return [target[low:high] for low, high in pairwise(links.indptr.tolist())]
