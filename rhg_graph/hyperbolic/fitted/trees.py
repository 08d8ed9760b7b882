"""Graphs that must be trees."""

import numpy as np
from scipy import sparse

from rhg_graph.corpus.word_graph import Hierarchy, WordGraph
from rhg_graph.errors import InputError
from rhg_graph.files.cells import shown
from rhg_graph.hyperbolic.fitted.forests import Forest, forest_from, spanning_forest
from rhg_graph.hyperbolic.fitted.hierarchies import path_text


def tree_of(graph: WordGraph | Hierarchy) -> Forest:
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
