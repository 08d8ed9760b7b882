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
from rhg_graph.core.graphs import WordGraph, strengths, with_edges
from rhg_graph.evaluation.geometric import SIGNIFICANCE, chance_of, copies_for
from rhg_graph.evaluation.rewiring import rewired

# Among fewer nodes, chance gives nearly any division, so a test would deny real ones.
FEWEST_TESTED = 20
# The copies of a large graph differ so little that a trifle would be significant.
_LEAST_ERROR = 0.005
# A random graph of any mean degree has about 0.1 cycles and specks a node, or more.
_MOST_FLAWS = 0.04
_LARGEST_SPECK = 4
# One whose largest component has this share of its nodes has about 0.2 cycles a node, or more.
_NEARLY_ALL, _MOST_CYCLES = 0.9, 0.1


def has_communities(graph: WordGraph, groups: Integers, seed: int) -> bool:
    """Whether the `groups` or the components prove it, or else the modularity beats that of copies.

    The graph is undirected. Its edges and its weights are shuffled in turn, since either may hold
    the communities while the other blurs them.

    A forest passes untested: its copies have branches too, and yet a branch is a true part of it.
    """
    links, random = graph.adjacency(), np.random.default_rng(seed)
    pieces = connected_components(links, directed=False)[1]
    sizes = np.bincount(pieces)
    cycles = np.bincount(pieces[graph.source], minlength=len(sizes)) - sizes + 1
    if sizes[sizes > 1].sum() < FEWEST_TESTED or _is_nearly_a_forest(sizes, cycles):
        return True
    # Chance leaves many small trees, which would drown the evidence of the other components.
    cyclic = with_edges(graph, cycles[pieces[graph.source]] > 0)
    if _saves_description(graph, groups) or (cycles.any() and _saves_description(cyclic, pieces)):
        return True

    def beats(own: sparse.csr_array, copy: Callable[[], sparse.csr_array]) -> bool:
        copies = [_modularities(copy(), seed) for _ in range(copies_for(graph.edge_count))]
        return stands_out(_modularities(own, seed), copies)

    if graph.is_weighted:
        weights = strengths(graph.pmi)
        if beats(graph.adjacency(weights), lambda: graph.adjacency(random.permutation(weights))):
            return True
    return beats(links, lambda: rewired(graph, random).adjacency())


def communities(
    links: sparse.csr_array, seed: int, resolution: float = 1
) -> tuple[float, Integers]:
    """The modularity of Leiden's communities, and their sizes."""
    arrays = links.indptr.astype(np.int64), links.indices.astype(np.int32), links.data.astype(float)
    modularity, found = leiden_csr(*arrays, links.shape[0], resolution=resolution, seed=seed)
    return modularity, np.bincount(list(found.values()))


def stands_out(own: float, copies: Sequence[float] | Floats) -> bool:
    """Whether a figure is higher than chance would give one more of the copies."""
    lead, spread = own - float(np.mean(copies)), float(np.std(copies, ddof=1))
    return chance_of(lead, spread, len(copies), _LEAST_ERROR) < SIGNIFICANCE


def _is_nearly_a_forest(sizes: Integers, cycles: Integers) -> bool:
    """By its components. A sparse random graph seldom is, for its cycles and specks of nodes."""
    linked, specks = sizes[sizes > 1].sum(), ((sizes > 1) & (sizes <= _LARGEST_SPECK)).sum()
    if sizes.max() >= _NEARLY_ALL * linked:
        return bool(cycles.sum() <= _MOST_CYCLES * linked)
    return bool(cycles.sum() + specks <= _MOST_FLAWS * linked)


def _modularities(links: sparse.csr_array, seed: int) -> float:
    """The sum at two resolutions. A sparse graph's many branches would hide a few large groups."""
    return sum(communities(links, seed, resolution)[0] for resolution in (1, 1 / 3))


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
