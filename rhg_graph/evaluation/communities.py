"""Whether a network has communities beyond those that chance gives any graph.

A sparse random graph can be cut to a modularity of 0.5 or more (Guimerà et al. 2004), so that
figure alone shows nothing.
"""

from collections.abc import Callable, Sequence

import numpy as np
from graspologic_native import leiden_csr
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.special import entr, rel_entr

from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.graphs import WordGraph, strengths
from rhg_graph.evaluation.geometric import SIGNIFICANCE, chance_of, copies_for
from rhg_graph.evaluation.rewiring import rewired
from rhg_graph.fitting.starts import is_tree_like

# Among fewer nodes, chance gives nearly any division, so a test would deny real ones.
FEWEST_TESTED = 20
# The copies of a large graph differ so little that a trifle would be significant.
_LEAST_ERROR = 0.005


def has_communities(graph: WordGraph, groups: Integers, seed: int) -> bool:
    """Whether the `groups` or the components prove it, or else the modularity beats that of copies.

    The graph is undirected. Its edges and its weights are shuffled in turn, since either may hold
    the communities while the other blurs them. A tree passes untested: its copies have branches
    too, and yet a branch is a true part of it.
    """
    if np.count_nonzero(graph.degrees()) < FEWEST_TESTED or is_tree_like(graph):
        return True
    links, random = graph.adjacency(), np.random.default_rng(seed)
    pieces = connected_components(links, directed=False)[1]
    if _saves_description(graph, groups) or _saves_description(graph, pieces):
        return True

    def beats(own: sparse.csr_array, copy: Callable[[], sparse.csr_array]) -> bool:
        copies = [communities(copy(), seed)[0] for _ in range(copies_for(graph.edge_count))]
        return stands_out(communities(own, seed)[0], copies)

    if graph.is_weighted:
        weights = strengths(graph.pmi)
        if beats(graph.adjacency(weights), lambda: graph.adjacency(random.permutation(weights))):
            return True
    return beats(links, lambda: rewired(graph, random).adjacency())


def communities(links: sparse.csr_array, seed: int) -> tuple[float, Integers]:
    """The modularity of Leiden's communities, and their sizes."""
    arrays = links.indptr.astype(np.int64), links.indices.astype(np.int32), links.data.astype(float)
    modularity, found = leiden_csr(*arrays, links.shape[0], seed=seed)
    return modularity, np.bincount(list(found.values()))


def stands_out(own: float, copies: Sequence[float] | Floats) -> bool:
    """Whether a figure is higher than chance would give one more of the copies."""
    lead, spread = own - float(np.mean(copies)), float(np.std(copies, ddof=1))
    return chance_of(lead, spread, len(copies), _LEAST_ERROR) < SIGNIFICANCE


def _saves_description(graph: WordGraph, groups: Integers) -> bool:
    """Whether the groups tell more about the edges than it takes to give each node's group.

    The first is the gain in log-likelihood of a planted partition, and the second is the logarithm
    of the number of such divisions. So no search is likely to find one in a random graph.
    """
    degrees = graph.degrees()
    inside = np.mean(groups[graph.source] == groups[graph.target])
    chance = ((np.bincount(groups, degrees) / degrees.sum()) ** 2).sum()
    gain = graph.edge_count * rel_entr([inside, 1 - inside], [chance, 1 - chance]).sum()
    sizes = np.bincount(groups[degrees > 0])
    cost = sizes.sum() * entr(sizes / sizes.sum()).sum() - np.log(SIGNIFICANCE)
    return bool(inside > chance and gain > cost)
