"""Rooted forests, and one that spans a graph."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from rhg_graph.arrays import Integers
from rhg_graph.corpus.word_graph import Hierarchy, WordGraph
from rhg_graph.hyperbolic.fitted.hierarchies import deepest_parents


@dataclass(frozen=True, eq=False, repr=False)
class Forest:
    """A root has the parent −1 and the depth 0."""

    parent: Integers
    depth: Integers

    def __len__(self) -> int:
        return len(self.parent)

    @cached_property
    def levels(self) -> list[Integers]:
        """The nodes at each depth."""
        order = np.argsort(self.depth, kind="stable")
        return np.split(order, np.cumsum(np.bincount(self.depth))[:-1])

    @cached_property
    def sizes(self) -> Integers:
        """The number of nodes in each node's subtree, itself included."""
        sizes = np.ones(len(self), np.int64)
        for level in self.levels[:0:-1]:
            np.add.at(sizes, self.parent[level], sizes[level])
        return sizes

    @cached_property
    def places(self) -> Integers:
        """Positions in a depth-first walk: u's subtree fills `sizes[u]` of them from its own."""
        order = np.argsort(self.parent, kind="stable")
        before = np.cumsum(self.sizes[order]) - self.sizes[order]
        places = np.empty(len(self), np.int64)
        places[order] = before - before[np.searchsorted(self.parent[order], self.parent[order])]
        for level in self.levels[1:]:
            places[level] += places[self.parent[level]] + 1
        return places


def spanning_forest(graph: WordGraph | Hierarchy) -> Forest:
    """A node hangs from its deepest ancestor, or on a shortest path to its component's hub."""
    if isinstance(graph, Hierarchy):
        return Forest(*deepest_parents(graph))
    adjacency = graph.adjacency()
    _, component = csgraph.connected_components(adjacency, directed=False)
    by_degree = np.argsort(-graph.degrees(), kind="stable")
    return forest_from(adjacency, by_degree[np.unique(component[by_degree], return_index=True)[1]])


def forest_from(edges: sparse.csr_array, roots: Integers) -> Forest:
    """Shortest paths to the nearest of `roots`, along edges in either direction."""
    depth, parent, _ = csgraph.dijkstra(
        edges,
        directed=False,
        indices=roots,
        unweighted=True,
        min_only=True,
        return_predecessors=True,
    )
    return Forest(np.maximum(parent, -1).astype(np.int64), depth.astype(np.int64))
