"""The `embed` step, and the factorisations that are an SVD."""

import math

import numpy as np

from rhg_graph.core import progress
from rhg_graph.core.arrays import Floats
from rhg_graph.core.graphs import WordGraph
from rhg_graph.core.points import Assignment
from rhg_graph.errors import InputError
from rhg_graph.hyperbolic.model import HyperbolicGraph
from rhg_graph.linalg.eigenpairs import svd_vectors
from rhg_graph.vectors.disc_columns import assigned_vectors, column_counts, disc_parts
from rhg_graph.vectors.options import DEFAULT_DIM, FACTORISATIONS, LEAST_COLUMNS, SVD, EmbedOptions


def embed_words(
    source: WordGraph | tuple[HyperbolicGraph, Assignment], options: EmbedOptions, *, seed: int = 0
) -> Floats:
    """A row for each word. The source is a disc and its assignment if `options.of_assignment`."""
    method = FACTORISATIONS[options.method_name]
    inputs = source if isinstance(source, tuple) else (source,)
    settings = options.taken_by(method) | ({"seed": seed} if method.seeded else {})
    return method.run(*inputs, **settings)


def rhg_vectors(
    disc: HyperbolicGraph, assignment: Assignment, *, dim: int | None = None, power: float = 0.5
) -> Floats:
    """U·S^power of PBPᵀ, where B is the graph of the assigned points. Row i is word i's.

    Several discs share the dimensions evenly, in order, and each part is scaled by its disc's
    weight. The word graph is no argument, so nothing of it can reach the vectors another way.
    """
    points, words, discs = assignment.points, len(assignment.points), len(assignment.discs)
    if discs == 1:
        return assigned_vectors(disc, points, dimensions_for(words, dim), power=power)
    EmbedOptions(dim=dim, power=power).check_suits(discs, assignment.readout)
    if assignment.readout == SVD:
        most = discs * max(LEAST_COLUMNS, words - 1)
        dim = dimensions_for(words, dim or sum(column_counts(discs)), most)
    parts = disc_parts(disc, assignment, dim, power)
    weights = assignment.weights.astype(np.float32)
    return np.hstack([weight * part for weight, part in zip(weights, parts, strict=True)])


def ppmi_vectors(graph: WordGraph, *, dim: int | None = None, power: float = 0.5) -> Floats:
    """U·S^power of the word graph's positive weights."""
    # Edges keep their own PMI, so a graph built with a shift gives shifted PPMI here.
    weights = np.maximum(graph.pmi - math.log(graph.settings.get("shift", 1)), 0)
    check_weights(graph, weights)
    if not 1e-15 < weights.max() < 1e15:
        raise InputError(
            f"Weights that reach {weights.max():g} do not fit single-precision vectors. "
            "Rescale them, or use the method bpmi."
        )
    matrix = graph.adjacency(weights.astype(np.float32))
    return svd_vectors(matrix, dimensions_for(len(graph), dim), power=power)


def bpmi_vectors(graph: WordGraph, *, dim: int | None = None, power: float = 0.5) -> Floats:
    """U·S^power of the word graph's edges."""
    return svd_vectors(graph.adjacency(), dimensions_for(len(graph), dim), power=power)


def check_edges(graph: WordGraph) -> None:
    if not graph.edge_count:
        raise InputError("The graph has no edges to factorise. Use one that has some.")


def check_weights(graph: WordGraph, weights: Floats) -> None:
    check_edges(graph)
    if not weights.any():
        raise InputError("No edge has a positive weight to factorise. Use the method bpmi.")


def dimensions_for(words: int, dim: int | None, most: int | None = None) -> int:
    """`dim` or the default, cut with a note to `most`, which is by default the number of words."""
    dim, most = dim or DEFAULT_DIM, most or words
    if dim > most:
        progress.note(f"{words:,} vectors fill only {most:,} dimensions, not {dim:,}.")
    return min(dim, most)
