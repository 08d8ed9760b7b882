"""Word graphs and hierarchies in one form: each node with the nodes that it should lie near."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from rhg_graph.arrays import Floats, Integers
from rhg_graph.corpus.word_graph import Hierarchy, WordGraph


@dataclass(frozen=True, eq=False, repr=False)
class Links:
    """Node u links to `target[start[u]:start[u + 1]]`, in ascending order."""

    start: Integers
    target: Integers
    weight: Floats

    @property
    def nodes(self) -> int:
        return len(self.start) - 1

    def degrees(self) -> Integers:
        return np.diff(self.start)

    def sources(self) -> Integers:
        return np.repeat(np.arange(self.nodes, dtype=np.int32), self.degrees())

    def matrix(self) -> sparse.csr_array:
        return sparse.csr_array((self.weight, self.target, self.start), shape=(self.nodes,) * 2)

    def reversed(self) -> "Links":
        return _from_matrix(self.matrix().T.tocsr())


def links_of(graph: WordGraph | Hierarchy) -> Links:
    """A child links to its ancestors, and a word to its neighbours."""
    if isinstance(graph, Hierarchy):
        ones = np.ones(len(graph.child), np.float32)
        matrix = sparse.csr_array((ones, (graph.child, graph.ancestor)), shape=(len(graph),) * 2)
    else:
        matrix = graph.adjacency(_rank_weights(graph.pmi))
    return _from_matrix(matrix)


def _from_matrix(matrix: sparse.csr_array) -> Links:
    matrix.sort_indices()
    return Links(matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32), matrix.data)


def _rank_weights(weights: Floats) -> Floats:
    """Mid-ranks scaled to a mean of 1, so that one learning rate suits weights in any unit."""
    _, group, counts = np.unique(weights, return_inverse=True, return_counts=True)
    return ((2 * np.cumsum(counts) - counts)[group] / len(weights)).astype(np.float32)
