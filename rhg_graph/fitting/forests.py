"""Rooted forests: one that spans any graph, and the tree that a graph may have to be."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from rhg_graph.core.arrays import Integers
from rhg_graph.core.graphs import Graph, Hierarchy, WordGraph
from rhg_graph.core.names import path_text, shown
from rhg_graph.errors import InputError
from rhg_graph.fitting.links import deepest_parents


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


def spanning_forest(graph: Graph) -> Forest:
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


def tree_of(graph: Graph) -> Forest:
    """The graph as a tree. A hierarchy may also link nodes to their remote ancestors."""
    forest = spanning_forest(graph)
    fault = _second_parent(graph, forest) if isinstance(graph, Hierarchy) else _cycle(graph, forest)
    if not fault and len(roots := forest.levels[0]) > 1:
        fault = f"no path joins {shown(graph.words[roots[0]])} and {shown(graph.words[roots[1]])}"
    if fault:
        raise InputError(
            f"Sarkar's construction needs a tree, but {fault}. "
            "Make it a tree, or use the method poincare."
        )
    return forest


def centred(tree: Forest) -> Forest:
    """The same tree, rooted at the middle of a longest path, which makes it shallowest."""
    child = np.flatnonzero(tree.parent >= 0)
    ends = child.astype(np.int32), tree.parent[child].astype(np.int32)
    edges = sparse.csr_array((np.ones(len(child)), ends), shape=(len(tree),) * 2)
    from_end = forest_from(edges, tree.levels[-1][:1])
    path = _way_up(from_end, int(from_end.depth.argmax()))
    return forest_from(edges, np.array([path[len(path) // 2]]))


def cut_at(tree: Forest, depth: int) -> Forest:
    kept = tree.depth <= depth
    parent = tree.parent[kept]
    return Forest(np.where(parent < 0, -1, (np.cumsum(kept) - 1)[parent]), tree.depth[kept])


def _second_parent(graph: Hierarchy, forest: Forest) -> str | None:
    offset = forest.places[graph.child] - forest.places[graph.ancestor]
    stray = np.flatnonzero((offset < 0) | (offset >= forest.sizes[graph.ancestor]))
    if not len(stray):
        return None
    # The shallowest such child is where the branches meet; its descendants only inherit that.
    depths = -forest.depth[graph.ancestor[stray]], forest.depth[graph.child[stray]]
    edge = stray[np.lexsort(depths)[0]]
    nodes = graph.child[edge], forest.parent[graph.child[edge]], graph.ancestor[edge]
    return "{} has two parents, {} and {}".format(*(shown(graph.words[node]) for node in nodes))


def _cycle(graph: WordGraph, forest: Forest) -> str | None:
    source, target = graph.source, graph.target
    stray = np.flatnonzero((forest.parent[source] != target) & (forest.parent[target] != source))
    if not len(stray):
        return None
    up, down = _way_up(forest, source[stray[0]]), _way_up(forest, target[stray[0]])
    shared = len(set(up) & set(down))
    cycle = [*up[: len(up) - shared + 1], *reversed(down[:-shared]), up[0]]
    return f"there is a cycle, {path_text(graph.words, cycle)}"


def _way_up(forest: Forest, node: int) -> list[int]:
    path = [int(node)]
    while forest.parent[path[-1]] >= 0:
        path.append(int(forest.parent[path[-1]]))
    return path
