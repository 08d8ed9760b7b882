"""The vectors that tell a matcher which words are alike. They never reach the result directly."""

from typing import Any, NamedTuple

import numpy as np

from rhg_graph.core import progress
from rhg_graph.core.arrays import Floats
from rhg_graph.core.graphs import WordGraph, trusted_weights
from rhg_graph.core.names import Lookup, shown
from rhg_graph.core.reuse import reusable
from rhg_graph.errors import InputError, warn
from rhg_graph.io.vector_objects import checked_vectors
from rhg_graph.io.vector_readers import vectors_from
from rhg_graph.linalg.eigenpairs import eigenpairs
from rhg_graph.matching.options import GUIDES
from rhg_graph.vectors.logistic import logistic_vectors
from rhg_graph.vectors.neighbours import unit_rows
from rhg_graph.vectors.options import DEFAULT_DIM

_RANK = 320
# Only the span of the leading vectors matters, so the last ones need not be sharp.
_TOLERANCE = 0.1


class Guide(NamedTuple):
    """A unit vector for each word, twice over.

    One disc gives each word points near those of its nearest in `for_neighbours`. Many discs
    reproduce the cosines of `for_cosines`.
    """

    for_neighbours: Floats
    for_cosines: Floats


def guide_for(graph: WordGraph, guide: Any) -> Guide:
    """`guide` is a key of GUIDES, a vector file, vectors by word, or a matrix, a row a word."""
    if isinstance(guide, str) and guide in GUIDES:
        return GUIDES[guide].run(graph)
    rows = directions(_own_rows(graph, guide))
    return Guide(rows, rows)


@reusable
def ppmi_guide(graph: WordGraph) -> Guide:
    """The leading eigenpairs of the evened-out PPMI matrix.

    Eigenvectors with λ > 0 make words alike that share neighbours and also meet, as adding word
    and context vectors does (Levy, Goldberg and Dagan 2015). Those with λ < 0 make words alike that
    stand in for each other and do not meet. Neighbours come from a flat spectrum with the negative
    part halved, and cosines from U·√Λ of the positive part.
    """
    if graph.edge_count and graph.pmi.max() <= 0:
        progress.note("No edge has a positive weight, so all edges count alike.")
    matrix = graph.adjacency(trusted_weights(graph))
    # Without this, the few rows with many large entries would take most of the dimensions.
    scale = np.maximum(matrix.power(2).sum(axis=1), 1e-30) ** -0.25
    matrix.data *= scale[matrix.indices] * scale.repeat(np.diff(matrix.indptr))
    values, vectors = eigenpairs(matrix, _RANK, tolerance=_TOLERANCE)
    flattened = np.abs(values) ** 0.25
    flattened[values < 0] *= 0.5**0.5
    positive = values > 0
    positive[0] = True  # A graph without edges still gets a column, of zeros.
    return Guide(
        directions(vectors * flattened),
        directions(vectors[:, positive] * np.abs(values[positive]) ** 0.5),
    )


@reusable
def logistic_guide(graph: WordGraph) -> Guide:
    rows = unit_rows(logistic_vectors(graph, dim=min(DEFAULT_DIM, len(graph))))
    return Guide(rows, rows)


def directions(vectors: Floats) -> Floats:
    """Unit rows, less what all of them have in common. A row of zeros stays one."""
    rows = unit_rows(vectors)
    present = rows.any(axis=1)
    if present.any():
        rows[present] -= rows[present].mean(axis=0)
    return unit_rows(rows)


def _own_rows(graph: WordGraph, guide: Any) -> Floats:
    """The user's vectors in the graph's order, with zeros for the words that they lack."""
    if isinstance(guide, np.ndarray | list):
        vectors = checked_vectors(graph.words, guide, "The guide")
    else:
        vectors = vectors_from(guide)
    found = map(Lookup(vectors.words).find, graph.words)
    rows = np.array([-1 if row is None else row for row in found])
    matrix = np.where(rows[:, None] < 0, 0, unit_rows(vectors.matrix[rows])).astype(np.float32)
    lacking = np.flatnonzero(~matrix.any(axis=1))
    if len(lacking) == len(graph):
        raise InputError("The guide has a vector for none of the graph's words. Choose another.")
    if len(lacking):
        warn(
            f"The guide has no vector for {len(lacking):,} of {len(graph):,} words, such as "
            f"{shown(graph.words[lacking[0]])}. Their points say nothing of their meaning."
        )
    return matrix
