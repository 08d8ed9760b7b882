"""Word vectors from the SVD of a graph."""

import numpy as np

from rhg_graph import limits, progress
from rhg_graph.arrays import Floats
from rhg_graph.corpus.word_graph import WordGraph
from rhg_graph.errors import InputError
from rhg_graph.hyperbolic.graph import HyperbolicGraph
from rhg_graph.matching.assignment import Assignment
from rhg_graph.vectors.svd import svd_vectors

DEFAULT_DIM = 200
WORD_GRAPH_METHODS = ("ppmi", "bpmi")


def rhg_vectors(
    disc: HyperbolicGraph, assignment: Assignment, *, dim: int | None = None, power: float = 0.5
) -> Floats:
    """U·S^power of PBPᵀ, where B is the graph of the assigned points. Row i is word i's."""
    points = assignment.points
    # Factorising B in the points' own order makes a point's vector the same whoever holds it.
    used = np.sort(points)
    matrix = disc.adjacency()
    if len(used) < len(disc):
        matrix = matrix[used][:, used]
    vectors = svd_vectors(matrix, _dimensions(dim, len(points)), power=power)
    return vectors[np.searchsorted(used, points)]


def word_graph_vectors(
    graph: WordGraph, *, method: str, dim: int | None = None, power: float = 0.5
) -> Floats:
    """U·S^power of the word graph: of its positive weights (`ppmi`) or its edges (`bpmi`)."""
    limits.check_choice("The embedding method", method, WORD_GRAPH_METHODS)
    dim = _dimensions(dim, len(graph))
    if method == "bpmi":
        return svd_vectors(graph.adjacency(), dim, power=power)
    weights = np.maximum(graph.pmi, 0)
    if not weights.any():
        raise InputError("No edge has a positive weight to factorise. Use the method bpmi.")
    if not 1e-15 < weights.max() < 1e15:
        raise InputError(
            f"Weights that reach {weights.max():g} do not fit single-precision vectors. "
            "Rescale them, or use the method bpmi."
        )
    return svd_vectors(graph.adjacency(weights.astype(np.float32)), dim, power=power)


def _dimensions(dim: int | None, words: int) -> int:
    dim = DEFAULT_DIM if dim is None else dim
    dim = limits.check_integer("The number of dimensions", dim, 1, limits.MAX_DIMENSIONS)
    if dim > words:
        progress.note(f"{words:,} words span only {words:,} dimensions, so {dim:,} became that.")
    return min(dim, words)
