"""Word vectors from the SVD of a graph."""

import numpy as np

from rhg_graph import limits, progress
from rhg_graph.arrays import Floats
from rhg_graph.corpus.word_graph import WordGraph
from rhg_graph.errors import InputError
from rhg_graph.hyperbolic.graph import HyperbolicGraph
from rhg_graph.matching.assignment import Assignment
from rhg_graph.vectors.disc_columns import (
    DEFAULT_DIM,
    LEAST_COLUMNS,
    all_disc_columns,
    assigned_vectors,
    column_counts,
)
from rhg_graph.vectors.svd import svd_vectors

WORD_GRAPH_METHODS = ("ppmi", "bpmi")


def rhg_vectors(
    disc: HyperbolicGraph, assignment: Assignment, *, dim: int | None = None, power: float = 0.5
) -> Floats:
    """U·S^power of PBPᵀ, where B is the graph of the assigned points. Row i is word i's.

    Several discs share the dimensions evenly, in order, and each part is scaled by its disc's
    weight. The word graph is no argument, so nothing of it can reach the vectors another way.
    """
    points, (words, discs) = assignment.points, assignment.disc_r.shape
    if discs == 1:
        return assigned_vectors(disc, points, _dimensions(dim, words, words), power=power)
    least = LEAST_COLUMNS * discs
    most = discs * max(LEAST_COLUMNS, words - 1)
    dim = _dimensions(max(DEFAULT_DIM, least) if dim is None else dim, words, most)
    if dim < least:
        raise InputError(
            f"{discs:,} discs need at least {least:,} dimensions, not {dim:,}. "
            "Ask for more dimensions, or match fewer discs."
        )
    further = list(zip(assignment.disc_r.T, assignment.disc_theta.T, strict=True))[1:]
    parts = all_disc_columns(disc, points, further, column_counts(discs, dim), power=power)
    weights = assignment.disc_weights.astype(np.float32)
    return np.hstack([weight * part for weight, part in zip(weights, parts, strict=True)])


def word_graph_vectors(
    graph: WordGraph, *, method: str, dim: int | None = None, power: float = 0.5
) -> Floats:
    """U·S^power of the word graph: of its positive weights (`ppmi`) or its edges (`bpmi`)."""
    limits.check_choice("The embedding method", method, WORD_GRAPH_METHODS)
    dim = _dimensions(dim, len(graph), len(graph))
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


def _dimensions(dim: int | None, words: int, most: int) -> int:
    dim = DEFAULT_DIM if dim is None else dim
    dim = limits.check_integer("The number of dimensions", dim, 1, limits.MAX_DIMENSIONS)
    if dim > most:
        progress.note(f"{words:,} words fill only {most:,} dimensions, not {dim:,}.")
    return min(dim, most)
