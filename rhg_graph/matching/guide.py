"""The vectors that tell a matcher which words are alike. They never reach the result directly."""

import numpy as np
from scipy import sparse

from rhg_graph import progress
from rhg_graph.arrays import Floats
from rhg_graph.corpus.word_graph import WordGraph
from rhg_graph.vectors.svd import eigenpairs

RANK = 320
NEGATIVE = 0.5
POWER = 0.25
# Only the span of the leading vectors matters, so the last ones need not be sharp.
_TOLERANCE = 0.1


def guide_vectors(graph: WordGraph) -> Floats:
    """A unit vector for each word, from the SVD of the evened-out PPMI matrix."""
    matrix = graph.adjacency(_weights(graph))
    # Without this, the few rows with many large entries would take most of the dimensions.
    squares = np.maximum(matrix.power(2).sum(axis=1), 1e-30)
    scale = sparse.diags_array(squares**-0.25)
    values, vectors = eigenpairs(scale @ matrix @ scale, RANK, tolerance=_TOLERANCE)
    weights = np.abs(values) ** POWER * np.where(values < 0, NEGATIVE**0.5, 1)
    return directions(vectors * weights.astype(np.float32))


def unit_rows(vectors: Floats) -> Floats:
    """Each row at length 1. A row of zeros stays one."""
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors / np.where(lengths > 0, lengths, 1)


def directions(vectors: Floats) -> Floats:
    """Unit rows, less what all of them have in common. A row of zeros stays one."""
    rows = unit_rows(vectors)
    present = rows.any(axis=1)
    if present.any():
        rows[present] -= rows[present].mean(axis=0)
    return unit_rows(rows)


def _weights(graph: WordGraph) -> Floats:
    weights = np.maximum(graph.pmi, 0, dtype=np.float64)
    if not weights.any():
        if graph.edge_count:
            progress.note("No edge has a positive weight, so all edges count alike.")
        return np.ones(graph.edge_count, np.float32)
    if graph.pair_counts is not None:
        # PMI overrates pairs seen once or twice (Pantel and Lin 2002).
        weights *= graph.pair_counts / (graph.pair_counts + 1)
    return (weights / weights.max()).astype(np.float32)
