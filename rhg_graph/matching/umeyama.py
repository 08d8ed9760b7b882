"""Umeyama's (1988) spectral matcher, as in section 3.5 of the thesis."""

import numpy as np

from rhg_graph import limits, progress
from rhg_graph.arrays import Floats, Integers
from rhg_graph.graphs import UndirectedGraph
from rhg_graph.matching.auction import best_assignment
from rhg_graph.threads import thread_map
from rhg_graph.vectors.lanczos import all_eigenpairs
from rhg_graph.vectors.svd import one_blas_thread


def umeyama(graph: UndirectedGraph, target: UndirectedGraph) -> Integers:
    """The permutation nearest to P̃. Minimising ‖P − P̃‖² is maximising ⟨P, P̃⟩."""
    limits.check_memory(
        40 * (len(graph) ** 2 + len(target) ** 2),
        f"Matching {len(graph):,} words by umeyama",
        "Use the method align, or keep fewer words.",
    )
    with progress.stage("Matching by umeyama"):
        return best_assignment(relaxed_permutation(graph, target))


def relaxed_permutation(graph: UndirectedGraph, target: UndirectedGraph) -> Floats:
    """P̃ = |U_A|·|U_B|ᵀ, from the full SVDs of the two adjacency matrices.

    With spare points, U_B keeps its first columns, as if A were padded with isolated nodes.
    """
    with one_blas_thread():
        left, right = thread_map(absolute_singular_vectors, [graph, target])
        return left @ right[:, : len(graph)].T


def absolute_singular_vectors(graph: UndirectedGraph) -> Floats:
    """|U| of the adjacency matrix's full SVD, largest singular value first."""
    return np.abs(all_eigenpairs(graph.adjacency().astype(np.float64).toarray())[1])
