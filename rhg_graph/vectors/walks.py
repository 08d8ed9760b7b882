"""Features of a network's nodes: the factors of the positive PMI of short random walks.

With P the matrix of one step and π each node's share of all weight, the PMI of i and j is the log
of mean(P, P², … P¹⁰)ᵢⱼ / πⱼ (Qiu et al. 2018). That is dense, so it is estimated from a bounded
number of walks from each node, which also bounds its entries whatever the degrees are.
"""

import numpy as np
from scipy import sparse

from rhg_graph.core import limits, progress
from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.graphs import WordGraph
from rhg_graph.errors import InputError
from rhg_graph.linalg.eigenpairs import rough_eigenpairs, threaded_product
from rhg_graph.linalg.threads import one_blas_thread, spans, thread_map
from rhg_graph.vectors.embedding import dimensions_for

STEPS = 10
# The nodes share so many walks, within the bounds for one node.
_ALL_WALKS, _FEWEST_WALKS, _MOST_WALKS = 2_000_000, 20, 200
_WALKS_PER_TASK = 50_000
# What an edge without a positive weight counts for, beside one with.
_LAST_RESORT = 1e-6


def walk_vectors(
    graph: WordGraph, *, dim: int | None = None, power: float = 0.5, seed: int = 0
) -> Floats:
    """(P + P²)/2 · U·S^power, less the direction that all nodes share.

    The two exact steps average away the noise of sampling. One is odd and one even, so the two
    sides of a bipartite network share one space. A node without edges gets zeros.
    """
    size, rank = len(graph), dimensions_for(len(graph), dim)
    if not graph.edge_count:
        raise InputError("The graph has no edges to walk along. Use one that has some.")
    walks = int(np.clip(_ALL_WALKS // size, _FEWEST_WALKS, _MOST_WALKS))
    limits.check_memory(
        size * (48 * min(walks * STEPS, size) + 24 * rank) + 100 * graph.edge_count,
        f"Factorising the walks of {graph.kind.nodes(size)}",
        "Ask for fewer dimensions, or use the method bpmi.",
    )
    links = graph.adjacency(step_weights(graph.pmi))
    values, vectors = rough_eigenpairs(walk_ppmi(links, walks, limits.check_seed(seed)), rank + 1)
    step = threaded_product(_transitions(links).astype(np.float32))
    near = step(vectors * np.abs(values) ** power)
    vectors = _without_mean((near + step(near)) / 2, links.sum(axis=1))
    return np.pad(vectors, ((0, 0), (0, rank - vectors.shape[1])))


def step_weights(weights: Floats) -> Floats:
    """−log of the share of edges that are heavier, with half of the ties.

    Only the order of the weights counts, so units do not, and no huge weight can trap a walk.

    >>> step_weights(np.array([1, 1, 2, 1e30])).round(2)
    array([0.29, 0.29, 0.98, 2.08])
    """
    _, level, ties = np.unique(weights, return_inverse=True, return_counts=True)
    heavier = 1 - (ties.cumsum() - ties / 2) / len(weights)
    return -np.log(heavier)[level] * np.where(weights > 0, 1, _LAST_RESORT)


def walk_ppmi(links: sparse.csr_array, walks: int, seed: int) -> sparse.csr_array:
    """The positive PMI, as `walks` walks from each node estimate it.

    Walks from i to j and from j to i measure the same ratio, so they are pooled. A pair with a hub
    is then judged by the many walks that reach the hub, and not by the few that leave it.
    """
    visits = _visits(links, walks, seed)
    visits = visits + visits.T
    chance = (links.sum(axis=1) * (walks * STEPS / links.sum())).astype(np.float32)
    visits.data /= chance[visits.indices] + chance.repeat(np.diff(visits.indptr))
    np.log(np.maximum(visits.data, 1), out=visits.data)
    visits.eliminate_zeros()
    return visits


def _without_mean(vectors: Floats, strengths: Floats) -> Floats:
    """One column fewer. Where walks mix quickly, the mean's direction would drown all others.

    To subtract the mean instead would make all the small components alike.
    """
    with one_blas_thread():
        mean = strengths.astype(np.float32) @ vectors
        return vectors @ np.linalg.qr(mean[:, None], mode="complete").Q[:, 1:]


def _transitions(links: sparse.csr_array) -> sparse.csr_array:
    chances = links.data / links.sum(axis=1).repeat(np.diff(links.indptr))
    return sparse.csr_array((chances, links.indices, links.indptr), links.shape)


def _visits(links: sparse.csr_array, walks: int, seed: int) -> sparse.csr_array:
    """How often the walks from each row's node reach each column's."""
    size, degrees = links.shape[0], np.diff(links.indptr)
    # Each node's edges share one unit of this scale, in proportion to their chances.
    scale = None if np.ptp(links.data) == 0 else np.append(0, _transitions(links).data.cumsum())

    def step(at: Integers, draws: Floats) -> Integers:
        first = links.indptr[at]
        if scale is None:
            return links.indices[first + (draws * degrees[at]).astype(first.dtype)]
        edges = scale.searchsorted(scale[first] + draws, "right") - 1
        return links.indices[np.minimum(edges, first + degrees[at] - 1)]

    def walk(span: tuple[int, int]) -> sparse.csr_array:
        random, joined = np.random.default_rng([seed, span[0]]), degrees[slice(*span)] > 0
        at = np.arange(*span)[joined].repeat(walks)
        reached = np.empty((len(at), STEPS), np.int32)
        for column in reached.T:
            column[:] = at = step(at, random.random(len(at)))
        starts = np.append(0, joined.cumsum() * walks * STEPS).astype(np.int32)
        ones = np.ones(reached.size, np.float32)
        rows = sparse.csr_array((ones, reached.ravel(), starts), (len(joined), size))
        rows.sum_duplicates()
        advance(len(joined))
        return rows

    with progress.stage("Walking", size) as advance:
        return sparse.vstack(thread_map(walk, spans(size, _WALKS_PER_TASK // walks)), "csr")
